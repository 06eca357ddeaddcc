//! The solver on the command line.
