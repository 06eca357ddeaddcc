//! Analysis to order: with its own limits, and of chosen stones.

use std::time::Duration;

use super::{EngineError, Options};
use crate::rules::{Point, PointSet, Position};
use crate::search::{Limits, Scope};

/// What [`Engine::query`](super::Engine::query) is to search. The default has no limit and bars nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Query {
    /// The most time to take.
    pub time: Option<Duration>,
    /// The most nodes to search.
    pub nodes: Option<u64>,
    /// If given, the only points for the next stone.
    pub allow: Option<Vec<Point>>,
    /// Points that may not be the next stone.
    pub avoid: Vec<Point>,
    /// Points that may be no stone of the turn, unless that completes a line.
    pub bar: Vec<Point>,
    /// How many next stones are searched and reported, however poor they look.
    /// Mirror images count as one.
    pub candidates: usize,
}

impl Query {
    /// A query with the time and node limits of `options`, which may have neither.
    pub fn within(options: &Options) -> Query {
        Query {
            time: options.move_time,
            nodes: options.nodes,
            ..Query::default()
        }
    }

    /// A query with this node limit alone.
    pub(crate) fn of_nodes(nodes: u64) -> Query {
        Query {
            nodes: Some(nodes),
            ..Query::default()
        }
    }

    /// Whether a search would end by itself, short of a proof.
    pub fn is_limited(&self) -> bool {
        self.time.is_some() || self.nodes.is_some()
    }

    pub(crate) fn limits(&self) -> Option<Limits> {
        self.is_limited()
            .then(|| Limits::fixed(self.time, self.nodes))
    }

    pub(super) fn scope(&self, position: &Position) -> Result<Scope, EngineError> {
        let is_barred = |point: &Point| {
            self.avoid.contains(point)
                || self.bar.contains(point)
                || self.allow.as_ref().is_some_and(|a| !a.contains(point))
        };
        let barred: PointSet = position.legal_points().filter(is_barred).collect();
        let barred_for_the_turn: PointSet = barred
            .iter()
            .filter(|point| self.bar.contains(point))
            .collect();
        let leaves_too_few = |set: PointSet, needed| {
            !set.is_empty() && set.len() + needed > position.legal_points().count()
        };
        if leaves_too_few(barred, 1) || leaves_too_few(barred_for_the_turn, position.stones_left())
        {
            return Err(EngineError::NothingAllowed);
        }
        Ok(Scope {
            solved: Default::default(),
            barred,
            barred_for_the_turn,
            candidates: self.candidates,
        })
    }
}
