//! The referee: runs engines as child processes, to play matches, try bots and replay transcripts.
//!
//! A [`plan::Plan`] says what a match is, and [`schedule`] turns it into games.
//! [`runner`] hands them to workers, where [`arbiter`] plays each through two
//! [`client`]s. Finished games go to the [`folder`], and [`report`] counts them.

pub(crate) mod adjudication;
mod arbiter;
pub(crate) mod check;
mod client;
mod fault;
pub(crate) mod folder;
mod gtp_link;
pub(crate) mod ladder;
pub(crate) mod live;
pub(crate) mod openings;
pub(crate) mod plan;
mod process;
pub(crate) mod record;
pub(crate) mod report;
pub(crate) mod runner;
mod schedule;
pub(crate) mod shard;
pub(crate) mod spec;
pub(crate) mod stats;
pub(crate) mod time;
pub(crate) mod trial;
pub(crate) mod tune;
