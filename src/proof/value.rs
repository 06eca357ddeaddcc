//! The value of a position.

use std::fmt;
use std::ops::Neg;

use crate::rules::{Color, Outcome};

/// A proved result for the side to move, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Value {
    /// The opponent can force a line.
    Loss,
    /// Neither side can force a line.
    Draw,
    /// The side to move can force a line.
    Win,
}

impl Value {
    /// The value of a finished game for `color`.
    pub(crate) fn of(outcome: Outcome, color: Color) -> Value {
        match outcome.winner() {
            Some(winner) if winner == color => Value::Win,
            Some(_) => Value::Loss,
            None => Value::Draw,
        }
    }

    /// The claims that make up this value for `mover`: each side named wins or, in a draw,
    /// does not lose.
    pub(crate) fn claimants(self, mover: Color) -> Vec<Color> {
        match self {
            Value::Loss => vec![!mover],
            Value::Draw => Color::BOTH.to_vec(),
            Value::Win => vec![mover],
        }
    }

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
