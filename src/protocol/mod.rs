//! The line protocols that the engine speaks.
