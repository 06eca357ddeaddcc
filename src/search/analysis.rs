//! What a search has found.

use std::time::Duration;

use crate::rules::{Color, Point};

/// A proved result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It completes a line within this many of its own turns, the current one included.
    Win(u32),
    /// The opponent completes a line within this many of its turns.
    Loss(u32),
    /// Best play draws.
    Draw,
}

/// One possible next stone.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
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
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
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

impl Verdict {
    /// `draw`, or the winner and the most turns that it needs: `black:3`.
    pub(crate) fn word(self, mover: Color) -> String {
        match self {
            Verdict::Draw => "draw".to_owned(),
            Verdict::Win(turns) => format!("{}:{turns}", mover.name()),
            Verdict::Loss(turns) => format!("{}:{turns}", (!mover).name()),
        }
    }

    /// The mover's score: 1, 0 or a half.
    pub fn score(self) -> f32 {
        match self {
            Verdict::Win(_) => 1.0,
            Verdict::Loss(_) => 0.0,
            Verdict::Draw => 0.5,
        }
    }
}

impl Analysis {
    /// The mover's expected score with its best stone, from 0 to 1, with a draw as a half.
    /// It is a half if nothing has been searched.
    pub fn win_rate(&self) -> f32 {
        let estimate = self.candidates.first().map_or(0.5, |best| best.win_rate);
        self.verdict.map_or(estimate, Verdict::score)
    }

    /// The chance of a draw with the mover's best stone, from 0 to 1.
    pub fn draw_rate(&self) -> f32 {
        let estimate = self.candidates.first().map_or(0.0, |best| best.draw_rate);
        let proved = |verdict| f32::from(verdict == Verdict::Draw);
        self.verdict.map_or(estimate, proved)
    }
}
