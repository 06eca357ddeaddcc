//! The referee: runs engines as child processes, to play matches and to replay transcripts.

pub(crate) mod atomic_file;
pub(crate) mod check;
mod fault;
mod gtp_link;
mod process;
pub(crate) mod spec;
pub(crate) mod time;
