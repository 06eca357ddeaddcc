//! The playing search: best-first (PUCT) over a graph of positions, one stone a step.
//!
//! Each playout walks down the most promising stones to a new position, asks the
//! prover for a forced win there, else the evaluator for a value, and carries the
//! answer back up. Proved results are carried exactly, so they spread to the root.

mod alphabeta;
mod analysis;
mod choice;
mod clock;
mod manner;
mod node;
mod playout;
mod report;
mod request;
mod root_prover;
mod searcher;
#[cfg(test)]
mod tests;
mod tree;

pub use analysis::{Analysis, Candidate, Verdict};
pub use request::MAX_LEVEL;
pub(crate) use request::{Limits, Observer, Request, Settings, TimeBudget};
pub(crate) use searcher::{Found, Searcher};

pub(crate) fn tune(name: &str, default: f32) -> f32 {
    std::env::var(name)
        .ok()
        .map_or(default, |v| v.parse().unwrap())
}
#[macro_export]
#[doc(hidden)]
macro_rules! t {
    ($name:literal, $d:expr) => {{
        static V: std::sync::LazyLock<f32> =
            std::sync::LazyLock::new(|| $crate::search::tune($name, $d));
        *V
    }};
}
