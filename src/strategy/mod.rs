//! Ways to choose a turn, each for any rules and each with a true reason.

mod claim;
mod decision;
mod plain;
mod reason;
mod searching;
mod simple;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::rules::Position;
use crate::search::Request;
pub(crate) use claim::Claim;
pub use decision::Decision;
pub(crate) use reason::Purpose;
pub use reason::{Reason, ReasonKind};
pub(crate) use searching::Searching;

/// The strategies that a user can name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
#[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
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
    /// The name that options use.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn names() -> String {
        <StrategyKind as strum::VariantNames>::VARIANTS.join(", ")
    }

    /// Chooses the rest of the current turn. The game must not be over. Only the search keeps
    /// anything from one call for the next.
    pub(crate) fn decide(
        self,
        search: &mut Searching,
        position: &Position,
        request: &mut Request<'_>,
    ) -> Decision {
        let choose = match self {
            StrategyKind::Search => return search.decide(position, request),
            StrategyKind::Lines => simple::lines,
            StrategyKind::Rules => simple::rules,
            StrategyKind::Random => simple::random,
        };
        simple::stone_by_stone(choose, position.clone(), request.rng)
    }
}
