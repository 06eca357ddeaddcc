//! Why a turn was chosen, as data and as a sentence.

use std::fmt;

use crate::rules::Point;

/// Why a turn was chosen. It prints as one plain sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason(pub(super) Grounds);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Grounds {
    /// Each stone had a motive of its own.
    Stones(Vec<(Point, Motive)>),
    NoLegalPoint,
}

/// Why a simple strategy placed one stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motive {
    Completes,
    /// It belongs to a line that a later stone of the turn completes.
    Prepares,
    Blocks,
    Centre,
    /// It lies in the opponent's most advanced open line, which has this many stones.
    Hinders(usize),
    /// It lies in the mover's best open line, which had this many stones.
    Extends(usize),
    Random,
}

/// `1 stone`, `2 stones`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Motive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Motive::Completes => f.write_str("completes a line"),
            Motive::Prepares => f.write_str("extends a line that this turn can finish"),
            Motive::Blocks => f.write_str("blocks a line that the opponent could finish"),
            Motive::Centre => f.write_str("takes the centre"),
            Motive::Hinders(stones) => write!(
                f,
                "blocks the opponent's most advanced open line ({})",
                counted(stones, "stone")
            ),
            Motive::Extends(0) => f.write_str("starts an open line"),
            Motive::Extends(stones) => {
                let stones = counted(stones, "stone");
                write!(f, "extends the best open line ({stones})")
            }
            Motive::Random => f.write_str("is a random choice"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Grounds::Stones(stones) => {
                let clauses: Vec<String> = stones
                    .iter()
                    .map(|(point, motive)| format!("{point} {motive}"))
                    .collect();
                write!(f, "{}.", clauses.join("; "))
            }
            Grounds::NoLegalPoint => f.write_str("Every empty point is forbidden."),
        }
    }
}
