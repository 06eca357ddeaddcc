//! The playing search: best-first (PUCT) over a graph of positions, one stone a step.
//!
//! Each playout walks down the most promising stones to a new position, looks for
//! a forced win there, else asks the evaluator for a value, and carries the answer
//! back up. Proved results are carried exactly, so they spread to the root.

mod analysis;
mod choice;
mod correction;
mod estimate;
mod history;
mod main_thread;
mod mcts;
mod move_set;
mod node;
mod params;
mod playout;
mod proofs;
mod report;
mod request;
mod root;
mod root_threats;
mod searcher;
mod skill;
mod targets;
#[cfg(test)]
mod tests;
mod threads;
mod threat_search;
mod time;
mod tt;
mod vct;

pub use analysis::{Analysis, Candidate, Verdict};
pub(crate) use params::{Overrides, Param, Params};
pub(crate) use proofs::{Only, ShortestWin};
pub(crate) use request::MAX_LEVEL;
pub(crate) use request::{Limits, Observer, Request, Scope, Settings, TimeBudget, is_raised};
pub(crate) use searcher::{Found, Searcher};
pub(crate) use targets::{Explorer, Target};
