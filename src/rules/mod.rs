//! The rules core: Connect(m,n,k,p,q) on rectangles, with no I/O.
//!
//! A *stone* is one placement and a *turn* is the `p` (or, first, `q`) stones
//! that one colour places in a row. [`Rules`] describes a game, [`Position`]
//! judges it, and [`Game`] adds the history that `undo` needs, and any [`OpeningRule`].
//!
//! ```
//! use inarow::rules::{Color, Game, Outcome, Rules};
//!
//! let mut game = Game::new(Rules::TICTACTOE);
//! for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)] {
//!     let point = game.rules().point(x, y).unwrap();
//!     game.play(game.position().to_move(), &[point])?;
//! }
//! assert_eq!(game.position().outcome().and_then(Outcome::winner), Some(Color::Black));
//! # Ok::<(), inarow::rules::MoveError>(())
//! ```

mod cells;
mod color;
mod game;
mod opening;
mod point;
mod position;
pub(crate) mod renju;
mod ruleset;
mod symmetry;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
pub(crate) mod zobrist;

pub(crate) use cells::{Cells, with_cells};
pub use color::Color;
pub use game::{Game, Move, Pass};
pub use opening::{Action, Choice, Opening, OpeningError, OpeningRule, Player};
pub(crate) use opening::{Area, distinct_offers};
pub use point::Point;
pub(crate) use point::{Direction, PointSet};
pub use position::{Line, MoveError, Outcome, Position, SetupError};
pub use renju::Foul;
pub use ruleset::{Rules, RulesError, WinRule};
pub(crate) use symmetry::Symmetry;
