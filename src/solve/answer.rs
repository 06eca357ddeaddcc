//! What the solver reports.

use std::fmt;
use std::ops::Neg;
use std::time::Duration;

use crate::rules::Point;

/// A proved result for the side to move, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The opponent can force a line.
    Loss,
    /// Neither side can force a line.
    Draw,
    /// The side to move can force a line.
    Win,
}

impl Value {
    /// `loss`, `draw` or `win`.
    pub const fn name(self) -> &'static str {
        match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
        }
    }
}

/// The same result for the other side.
impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Draw => Value::Draw,
            Value::Win => Value::Loss,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The result of one legal move, for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The next stone, or `None` for a Renju pass.
    pub point: Option<Point>,
    /// Its value with best play, the rest of the turn included; `None` if unproved.
    pub value: Option<Value>,
}

/// The solver's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The position's value, or `None` if the solver was stopped first.
    pub value: Option<Value>,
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
