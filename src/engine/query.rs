//! Analysis to order: with its own limits, and of chosen stones.

use std::time::Duration;

use super::{Decision, Engine, EngineError, Watch};
use crate::rules::{Color, Point, PointSet, Position};
use crate::search::{Limits, Scope, TimeBudget};

/// What [`Engine::query`] is to search. The default has no limit and bars nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Query {
    /// The most time to take.
    pub time: Option<Duration>,
    /// The most nodes to search.
    pub nodes: Option<u64>,
    /// If given, the only points for the next stone.
    pub allow: Option<Vec<Point>>,
    /// Points that may not be the next stone.
    pub avoid: Vec<Point>,
    /// How many next stones are searched and reported, however poor they look.
    /// Mirror images count as one.
    pub candidates: usize,
}

impl Query {
    pub(super) fn limits(&self) -> Option<Limits> {
        self.is_limited().then(|| Limits {
            time: self.time.map(TimeBudget::fixed),
            nodes: self.nodes,
        })
    }

    pub(super) fn scope(&self, position: &Position) -> Result<Scope, EngineError> {
        let is_barred = |point: &Point| {
            self.avoid.contains(point) || self.allow.as_ref().is_some_and(|a| !a.contains(point))
        };
        let barred: PointSet = position.legal_points().filter(is_barred).collect();
        if !barred.is_empty() && barred.len() == position.legal_points().count() {
            return Err(EngineError::NothingAllowed);
        }
        Ok(Scope {
            solved: Default::default(),
            barred,
            candidates: self.candidates,
        })
    }
}

impl Engine {
    /// Searches `color`'s turn at full strength until `watch` stops it, a limit of `query`
    /// is reached or the result is proved. Unlike [`Engine::analyze`], it uses its limits
    /// on an obvious turn too. It plays nothing.
    ///
    /// Where points are barred, the position's verdict is given only if it is a win.
    pub fn query(
        &mut self,
        color: Color,
        query: &Query,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let position = self.game.position_for(color)?;
        let limits = query.limits().unwrap_or_default();
        self.search_in_full(&position, limits, Some(query.scope(&position)?), watch)
    }
}
