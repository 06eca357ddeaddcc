//! A reason as data, which a match's result can bear out or not.

use serde::{Deserialize, Serialize};

use super::reason::{Finding, Grounds, Reason};
use crate::search::Verdict;

/// What the engine says of the turn that it has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The mover's expected score.
    pub(crate) winrate: f32,
    pub(crate) proved: bool,
    /// The most turns that the mover needs to win, this one included.
    pub(crate) wins_within: Option<u32>,
}

impl Claim {
    pub(crate) fn estimate(winrate: f32) -> Claim {
        Claim {
            winrate,
            proved: false,
            wins_within: None,
        }
    }
}

impl From<Verdict> for Claim {
    fn from(verdict: Verdict) -> Claim {
        Claim {
            winrate: verdict.score(),
            proved: true,
            wins_within: match verdict {
                Verdict::Win(turns) => Some(turns),
                Verdict::Loss(_) | Verdict::Draw => None,
            },
        }
    }
}

impl Reason {
    /// The search's proof or win rate, if the reason has one.
    pub(crate) fn claim(&self) -> Option<Claim> {
        match self.0 {
            Grounds::Search {
                finding: Finding::Proved(verdict),
                ..
            } => Some(verdict.into()),
            Grounds::Search {
                finding: Finding::Estimate { win_rate, .. },
                ..
            } => win_rate.map(Claim::estimate),
            _ => None,
        }
    }
}
