//! What every strategy gives.

use super::reason::{Grounds, Purpose, Reason};
use crate::rules::Point;
use crate::search::Analysis;

/// A chosen turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The stones left in the turn, or fewer if one of them ends the game.
    /// Empty for a Renju pass.
    pub turn: Vec<Point>,
    /// Why it was chosen; it prints as one plain sentence.
    pub reason: Reason,
    /// What the search found, if the strategy searches.
    pub analysis: Option<Analysis>,
}

impl Decision {
    /// Stones of an opening, which no single search has chosen.
    pub(crate) fn for_purpose(turn: Vec<Point>, purpose: Purpose) -> Decision {
        Decision {
            turn,
            reason: Reason(Grounds::Opening(purpose)),
            analysis: None,
        }
    }
}
