//! Making network weights: self-play data, the trainer and quantisation.
//! `docs/training.md` describes the method.

mod adam;
mod data;
mod factors;
mod fit;
mod model;
mod samples;
mod selfplay;
#[cfg(test)]
mod tests;

pub(crate) use fit::{Fit, Schedule};
pub(crate) use samples::Samples;
pub(crate) use selfplay::SelfPlay;
