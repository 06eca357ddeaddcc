//! The value of a position.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use crate::rules::{Color, Outcome};

/// A proved result for the side to move, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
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
    pub fn name(self) -> &'static str {
        self.into()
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
