//! Ways to choose a turn, each for any rules and each with a true reason.

mod plain;
mod reason;
mod searching;
mod simple;
#[cfg(test)]
mod tests;

use crate::rules::{Point, Position};
use crate::search::{Analysis, Request, Settings};
pub(crate) use reason::Purpose;
pub use reason::{Reason, ReasonKind};
use simple::StoneByStone;

/// The strategies that a user can name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum StrategyKind {
    /// Threat-aware search.
    #[default]
    Search,
    /// Complete a line; else block one; else the centre; else a random point.
    Rules,
    /// Play in the most advanced open line.
    Lines,
    /// A uniformly random legal point.
    Random,
}

impl StrategyKind {
    /// Every strategy, the default first.
    pub(crate) const ALL: [StrategyKind; 4] = [
        StrategyKind::Search,
        StrategyKind::Rules,
        StrategyKind::Lines,
        StrategyKind::Random,
    ];

    /// The name that options use.
    pub const fn name(self) -> &'static str {
        match self {
            StrategyKind::Search => "search",
            StrategyKind::Rules => "rules",
            StrategyKind::Lines => "lines",
            StrategyKind::Random => "random",
        }
    }

    /// Cheap: tables are allocated as a search needs them.
    pub(crate) fn build(self, settings: &Settings) -> Box<dyn Strategy> {
        match self {
            StrategyKind::Search => Box::new(searching::Searching::new(settings)),
            StrategyKind::Lines => Box::new(StoneByStone(simple::lines)),
            StrategyKind::Rules => Box::new(StoneByStone(simple::rules)),
            StrategyKind::Random => Box::new(StoneByStone(simple::random)),
        }
    }
}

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
            reason: Reason(reason::Grounds::Opening(purpose)),
            analysis: None,
        }
    }
}

/// Chooses turns. It may keep what it learns from one call for the next.
pub(crate) trait Strategy: Send {
    /// Chooses the rest of the current turn. The game must not be over.
    fn decide(&mut self, position: &Position, request: &mut Request<'_>) -> Decision;
}
