//! Spending time where the choice is hard.

use std::time::Duration;

use super::TimeBudget;
use super::estimate::Status;
use super::node::Edge;

/// The least and the most of its target that a turn takes.
const CLEAR: f32 = 0.45;
const UNCLEAR: f32 = 1.5;
/// The stretch while a less visited stone looks better than the favourite.
const DISPUTED: f32 = 2.2;

/// How long to think, given the root's stones from best to worst.
pub(super) fn allowance(budget: TimeBudget, ranking: &[Edge]) -> Duration {
    // A fixed time for each turn cannot be saved for later.
    if budget.target >= budget.maximum {
        return budget.maximum;
    }
    let open = || ranking.iter().filter(|edge| edge.status == Status::Open);
    let Some(best) = open().next() else {
        return budget.target;
    };
    let is_rival = |edge: &Edge| edge.value > best.value + 0.02 && edge.visits > best.visits / 8;
    let share = best.visits as f32 / open().map(|edge| edge.visits as f32).sum::<f32>();
    let factor = if open().any(is_rival) {
        DISPUTED
    } else {
        UNCLEAR + (CLEAR - UNCLEAR) * share
    };
    let wanted = Duration::try_from_secs_f32(budget.target.as_secs_f32() * factor);
    wanted.map_or(budget.maximum, |wanted| wanted.min(budget.maximum))
}
