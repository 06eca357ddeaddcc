//! The playing search.

mod analysis;
mod request;

pub use analysis::{Analysis, Candidate, Verdict};
pub use request::MAX_LEVEL;
pub(crate) use request::{Limits, Observer, Request, Settings, TimeBudget};
