//! The exact solver: a proved win, loss or draw for any rules, or no answer.
//!
//! A position's value follows from two yes-or-no questions: can the side to move
//! force a line, and can its opponent? The side asked about is the *attacker*.
//! Three searches share each question:
//!
//! - [`maker_breaker`] tries to show that the defender can block every window even if
//!   it makes no threat of its own. That game is simple enough for strong shortcuts,
//!   but a failure in it proves nothing.
//! - [`dfpn`] is a proof-number search of the real game, which is complete. It
//!   calls the first search and the VCF search at its leaves.
//! - The playing search, whose moves the network orders, finds the wins on open boards.
//!
//! For a win that is too deep for those, [`zones`] follows the playing search's advice and
//! refutes every reply, mostly by its [`precedents`].
//!
//! Estimates only ever order moves or make a search give up. No search keeps its proof
//! whole: [`guide`] reads it back from the tables, and proves again what they have lost.

mod answer;
mod certificate;
mod checkpoint;
mod dfpn;
mod driver;
mod edges;
mod frame;
mod guide;
mod maker_breaker;
mod meter;
mod moves;
mod pairing;
mod part;
mod plan;
mod potential;
mod precedents;
mod proof_writer;
mod solver;
mod split;
mod tables;
mod tape;
#[cfg(test)]
mod tests;
mod tree;
mod tt;
mod zones;

pub use crate::proof::Value;
pub use answer::{MoveValue, Progress, Solution};
pub(crate) use checkpoint::STATE;
pub(crate) use meter::Order;
pub(crate) use part::Part;
pub(crate) use solver::Solver;
pub(crate) use tables::is_worth_trying;
