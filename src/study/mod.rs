//! Studying games with the engine: reviews, which say where a game went wrong, the
//! editing of a game tree, even openings and puzzles.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use inarow::engine::{Engine, Query};
//! use inarow::notation::{Collection, NodeId};
//! use inarow::rules::Rules;
//! use inarow::study::{Mark, Reviewer};
//!
//! let file = Collection::from_bytes(b"B2 B3 A3 C1 A1 A2 C3")?;
//! let tree = file.tree(1, &Rules::TICTACTOE)?.tree;
//! let mut reviewer = Reviewer::new(&tree, tree.line_end(NodeId::ROOT), &Query::default())?;
//! let (mut engine, stop) = (Engine::default(), AtomicBool::new(false));
//! while reviewer.step(&mut engine, &stop)?.is_some() {}
//! assert_eq!(reviewer.finish().turns[1].mark, Some(Mark::Blunder));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cursor;
#[cfg(database)]
mod grow;
mod openings;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod puzzles;
mod review;

pub(crate) use cursor::Cursor;
#[cfg(database)]
pub(crate) use grow::{Grower, Growth};
pub(crate) use openings::{BalanceError, Balancer};
pub(crate) use review::Report;
pub use review::{Mark, Review, ReviewError, Reviewer, TurnReview};
