//! Files that release 0.1.0 wrote.
