//! What a search has found.

use std::time::Duration;

use crate::rules::{Color, Point};

/// A proved result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Verdict {
    /// It completes a line within this many of its own turns, the current one included.
    Win(u32),
    /// The opponent completes a line within this many of its turns.
    Loss(u32),
    /// Best play draws.
    Draw,
}

/// One possible next stone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Candidate {
    /// Where the stone goes.
    pub point: Point,
    /// How many lines the search followed through it.
    pub visits: u64,
    /// The mover's expected score, 0 to 1, with a draw as a half.
    pub win_rate: f32,
    /// The chance of a draw, 0 to 1.
    pub draw_rate: f32,
    /// The share of attention that it had before any search, 0 to 1.
    pub prior: f32,
    /// Its result, if proved.
    pub verdict: Option<Verdict>,
    /// The expected stones, starting with this one.
    pub line: Vec<(Color, Point)>,
}

/// The state of a search, while it runs or at its end.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Analysis {
    /// The next stones that were considered, best first.
    pub candidates: Vec<Candidate>,
    /// The position's result, if proved.
    pub verdict: Option<Verdict>,
    /// Stones placed on the search's board.
    pub nodes: u64,
    /// Walks down the tree to a new position, of which most end in an evaluation.
    pub playouts: u64,
    /// Time since the search was ordered.
    pub elapsed: Duration,
}
