//! The exact solver: a proved win, loss or draw for any rules, or no answer.
//!
//! A position's value follows from two yes-or-no questions: can the side to move
//! force a line, and can its opponent? The side asked about is the *attacker*.
//! Two searches share each question:
//!
//! - [`hold`] tries to show that the defender can block every window even if it
//!   makes no threat of its own. That game is simple enough for strong shortcuts,
//!   but a failure in it proves nothing.
//! - [`numbers`] is a proof-number search of the real game, which is complete. It
//!   calls the first search and the forced-win prover at its leaves.
//!
//! Estimates only ever order moves or make a search give up.

mod answer;
mod cells;
mod edges;
mod frame;
mod hold;
mod inquiry;
mod meter;
mod moves;
mod numbers;
mod pairing;
mod potential;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use answer::{MoveValue, Progress, Solution, Value};
pub(crate) use solver::{Solver, is_worth_trying};
