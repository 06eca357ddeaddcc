//! The engine on a pipe.
