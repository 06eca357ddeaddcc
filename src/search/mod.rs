//! The playing search: best-first (PUCT) over a graph of positions, one stone a step.
//!
//! Each playout walks down the most promising stones to a new position, asks the
//! prover for a forced win there, else the evaluator for a value, and carries the
//! answer back up. Proved results are carried exactly, so they spread to the root.

mod analysis;
mod choice;
mod clock;
mod crew;
mod estimate;
mod lead;
mod manner;
mod node;
mod playout;
mod pursuit;
mod report;
mod request;
mod root_prover;
mod searcher;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;

pub use analysis::{Analysis, Candidate, Verdict};
pub(crate) use request::MAX_LEVEL;
pub(crate) use request::{Limits, Observer, Request, Settings, TimeBudget};
pub(crate) use searcher::{Found, Searcher};
