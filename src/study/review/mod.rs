//! A review: each turn of a game against the best that the engine finds.

mod annotate;
mod comment;
mod deepening;
mod html;
mod judge;
mod report;
mod reviewer;
mod svg;
mod variation;

use crate::engine::Verdict;
use crate::notation::{NodeId, move_word, move_words};
use crate::rules::{Color, Move, Position};
pub(super) use annotate::Annotation;
pub(super) use comment::remark_in;
pub(crate) use report::Report;
pub use reviewer::{ReviewError, Reviewer};

/// A game is even while the expected score is within this of a half.
const EVEN: f32 = 0.15;

/// What is wrong with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Mark {
    /// It gave up 0.1 of the expected score or more.
    Inaccuracy,
    /// It gave up 0.2 or more.
    Mistake,
    /// It gave up 0.3 or more.
    Blunder,
    /// It gave up 0.1 or more where the mover had a forced win.
    MissedWin,
}

impl Mark {
    const ALL: [Mark; 4] = [
        Mark::Blunder,
        Mark::Mistake,
        Mark::Inaccuracy,
        Mark::MissedWin,
    ];

    /// `inaccuracy`, `mistake`, `blunder` or `missed-win`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn words(self) -> String {
        self.name().replace('-', " ")
    }

    fn for_drop(drop: f32) -> Option<Mark> {
        let steps = [
            (0.3, Mark::Blunder),
            (0.2, Mark::Mistake),
            (0.1, Mark::Inaccuracy),
        ];
        let reached = steps.into_iter().find(|&(least, _)| drop >= least);
        reached.map(|(_, mark)| mark)
    }
}

/// One whole turn, judged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TurnReview {
    /// The index of its first stone in the line, from 0. Set-up stones and passes count.
    pub at: usize,
    /// The tree's node for each of `played`.
    pub nodes: Vec<NodeId>,
    /// The position before it, with its colour to play.
    pub position: Position,
    /// Its stones, or its pass.
    pub played: Vec<Move>,
    /// The best turn found; `played` if none was better.
    pub best: Vec<Move>,
    /// The expected moves, starting with `best`.
    pub line: Vec<Move>,
    /// The mover's expected score with `best`, from 0 to 1, with a draw as a half.
    pub before: f32,
    /// The same with `played`. It is never more than `before`.
    pub after: f32,
    /// The mover's result with `best`, if proved.
    pub verdict: Option<Verdict>,
    /// What is wrong with it, if anything.
    pub mark: Option<Mark>,
}

impl TurnReview {
    /// Who played it.
    pub fn color(&self) -> Color {
        self.position.to_move()
    }

    fn was_even(&self) -> bool {
        (self.before - 0.5).abs() <= EVEN
    }

    /// `move 12, White H9`.
    fn title(&self) -> String {
        format!(
            "move {}, {} {}",
            self.at + 1,
            self.color(),
            move_words(&self.played)
        )
    }
}

/// The judged turns of one line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// In the order played. A review that was stopped lacks the first ones.
    pub turns: Vec<TurnReview>,
}

impl Review {
    /// The last turn before which the mover's expected score was from 0.35 to 0.65.
    pub fn last_even(&self) -> Option<&TurnReview> {
        let mut turns = self.turns.iter();
        turns.rfind(|turn| turn.was_even())
    }

    /// The turns that have this mark.
    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = &TurnReview> {
        let turns = self.turns.iter();
        turns.filter(move |turn| turn.mark == Some(mark))
    }
}

fn words(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|played| move_word(played.point)).collect()
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

/// Black's expected score, from that of `mover`.
fn for_black(mover: Color, score: f32) -> f32 {
    [score, 1.0 - score][mover]
}
