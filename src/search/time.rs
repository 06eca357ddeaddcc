//! Spending time where the move is disputed.

use std::time::Duration;

use super::estimate::Status;
use super::node::{Edge, Node};
use super::{Params, TimeBudget};
use crate::rules::Point;

/// By how much a rival must look better than the favourite.
const RIVALRY: f32 = 0.02;

#[derive(Default)]
pub(super) struct TimeManager {
    /// The root's visits at the first look, which earlier searches may have given it.
    first_visits: Option<u32>,
    /// The favourite, and the visits since the first look at which it became so.
    favourite: Option<(Point, u32)>,
}

impl TimeManager {
    /// How long to think, given the root as it now stands.
    pub(super) fn allowance(&mut self, time: TimeBudget, root: &Node, params: &Params) -> Duration {
        // A fixed time for each turn cannot be saved for later.
        if time.target >= time.maximum {
            return time.maximum;
        }
        let Some(best) = root.favourite() else {
            return time.target;
        };
        let visits = root.visits - *self.first_visits.get_or_insert(root.visits);
        self.favourite.take_if(|(point, _)| *point != best.point);
        let (_, changed_at) = *self.favourite.get_or_insert((best.point, visits));

        let open = || root.edges.iter().filter(|edge| edge.status == Status::Open);
        let is_rival = |edge: &Edge| {
            edge.value > best.value + RIVALRY
                && edge.visits as f32 > best.visits as f32 * params.lcb_visits
        };
        let share = best.visits as f32 / open().map(|edge| edge.visits as f32).sum::<f32>();
        let mut factor = params.time_unclear + (params.time_clear - params.time_unclear) * share;
        factor += params.time_unstable * changed_at as f32 / visits.max(1) as f32;
        if open().any(is_rival) {
            factor = factor.max(params.time_disputed);
        }
        let wanted = Duration::try_from_secs_f32(time.target.as_secs_f32() * factor);
        wanted.map_or(time.maximum, |wanted| wanted.min(time.maximum))
    }
}
