//! Making network weights: self-play data, the trainer and quantisation.
//! `docs/training.md` describes the method.
//!
//! The trainer's arithmetic is inlined into `dispatch!`, which vectorises it. Sums keep
//! a fixed order, so the weights do not depend on the instruction set.

mod adam;
mod data;
mod embedding;
mod fit;
mod game;
mod generations;
mod head;
mod layer;
mod loss;
mod mixing;
mod model;
mod openings;
mod samples;
mod selfplay;
mod shard;
mod stage;
#[cfg(feature = "python")]
mod steps;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use data::SHARD;
pub(crate) use fit::{Fit, Loss, Schedule};
pub(crate) use generations::{Event, Generation, Plan, Run, files_in};
pub(crate) use samples::Samples;
pub(crate) use selfplay::SelfPlay;
pub(crate) use stage::{Stage, on_threads};
#[cfg(feature = "python")]
pub(crate) use steps::each_step;
