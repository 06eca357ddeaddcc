//! What the solver reports.

use std::time::Duration;

use crate::proof::Value;
use crate::rules::Point;

/// The result of one legal move, for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The next stone, or `None` for a Renju pass.
    pub point: Option<Point>,
    /// Its value with best play, the rest of the turn included; `None` if unproved.
    pub value: Option<Value>,
}

/// The solver's answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The position's value, or `None` if the solver was stopped first.
    pub value: Option<Value>,
    /// The position is proved to be worth at least this.
    #[serde(default = "worst")]
    pub at_least: Value,
    /// The position is proved to be worth at most this.
    #[serde(default = "best")]
    pub at_most: Value,
    /// After a win or a draw, the stones left in a turn that achieves it, or fewer
    /// if one ends the game. Empty for a Renju pass, and once the game is over.
    pub turn: Vec<Point>,
    /// Every legal move, row by row and a pass last, if they were asked for.
    pub moves: Vec<MoveValue>,
    /// Stones placed on the solver's boards.
    pub nodes: u64,
    /// Time since the solver was ordered to start.
    pub elapsed: Duration,
}

fn worst() -> Value {
    Value::Loss
}

fn best() -> Value {
    Value::Win
}

impl Solution {
    /// That of a game that is over.
    pub(crate) fn evident(value: Value) -> Solution {
        Solution {
            value: Some(value),
            at_least: value,
            at_most: value,
            turn: Vec::new(),
            moves: Vec::new(),
            nodes: 0,
            elapsed: Duration::ZERO,
        }
    }
}

/// The state of an unfinished proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The position is proved to be worth at least this.
    pub at_least: Value,
    /// The position is proved to be worth at most this.
    pub at_most: Value,
    /// How many legal moves have a value so far, if they were asked for.
    pub moves_proved: usize,
    /// Stones placed on the solver's boards.
    pub nodes: u64,
    /// Time since the solver was ordered to start.
    pub elapsed: Duration,
}
