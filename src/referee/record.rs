//! One finished game, as a line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use crate::engine::{Claim, Verdict};
use crate::rules::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    Black,
    White,
    Draw,
}

impl Winner {
    pub(super) fn of(winner: Option<Color>) -> Winner {
        winner.map_or(Winner::Draw, |color| [Winner::Black, Winner::White][color])
    }

    /// The half points that `color` earned: 0, 1 or 2.
    pub(crate) fn half_points(self, color: Color) -> usize {
        match self {
            Winner::Draw => 1,
            result => 2 * usize::from(result == Winner::of(Some(color))),
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Reason {
    Line,
    Full,
    /// Two passes in a row, in Renju.
    Passes,
    Resign,
    Adjudication,
    Illegal,
    Time,
    Crash,
    /// The loser refused a valid command or broke the framing.
    Protocol,
    /// A reason in a file that something else wrote.
    #[serde(other)]
    Other,
}

impl Reason {
    /// Whether the loser misbehaved, so that its process is not to be trusted again.
    pub(crate) fn is_forfeit(self) -> bool {
        use Reason::{Crash, Illegal, Protocol, Time};
        matches!(self, Illegal | Time | Crash | Protocol)
    }
}

/// Thinking time, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeUsed {
    pub(super) total: f64,
    /// The longest turn.
    pub(super) longest: f64,
    pub(super) turns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Times {
    pub(super) black: TimeUsed,
    pub(super) white: TimeUsed,
}

/// An engine's reply to the recorded command, straight after one of its turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    /// The index in `moves`, from 0, at which the turn starts.
    pub(super) at: usize,
    pub(crate) color: String,
    pub(crate) reply: String,
    /// The reply to `explain_json`, from an engine that has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) claim: Option<Claim>,
}

impl Note {
    /// What the engine claimed. Notes of release 0.2.0 have that only as `explain` worded it.
    pub(crate) fn claim(&self) -> Option<Claim> {
        let after = |words| {
            let digits = self
                .reply
                .split_once(words)?
                .1
                .split(|c: char| !c.is_ascii_digit());
            digits.take(1).find_map(|digits| digits.parse::<u32>().ok())
        };
        (self.claim)
            .or_else(|| after("Forced win in ").map(|turns| Verdict::Win(turns).into()))
            .or_else(|| {
                after("opponent has a forced win within ").map(|turns| Verdict::Loss(turns).into())
            })
            .or_else(|| {
                after("win rate of ").map(|percent| Claim::estimate(percent as f32 / 100.0))
            })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    /// Its place in the schedule, from 1. Games 2n-1 and 2n are a pair.
    pub(crate) id: Option<u64>,
    pub(crate) black: String,
    pub(crate) white: String,
    /// The engine that began, under an opening rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) first: Option<String>,
    pub(crate) result: Winner,
    pub(crate) reason: Reason,
    /// What a forfeiting engine did, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<String>,
    /// Which opening, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) opening: Option<u64>,
    /// How many of the moves are the opening's.
    #[serde(default)]
    pub(super) opening_stones: usize,
    /// Those of an opening rule, as GTP's `opening_play` takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) actions: Vec<String>,
    pub(super) moves: Vec<String>,
    #[serde(default)]
    pub(super) time: Times,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<Note>,
}
