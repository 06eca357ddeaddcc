//! Static evaluation: how good a position is, and which points deserve a look.
//!
//! A game with trained weights uses the network; any other uses the general,
//! hand-written terms.

mod accumulator;
pub(crate) mod features;
mod file;
mod general;
mod kernels;
pub(crate) mod network;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

use fearless_simd::Level;

use crate::rules::{Point, PointSet};
use crate::threat::Board;
use accumulator::Accumulator;
pub use file::WeightsError;
pub(crate) use kernels::simd_levels;
use network::Network;
pub use weights::Weights;

/// A point and its logit: the log of its unnormalised chance of being the best stone.
pub(crate) type Ranked = (f32, Point);

/// The logit of points far from every stone, before their distance from the centre.
const REMOTE_LOGIT: f32 = -1000.0;

/// One thread's evaluator. It may be shown any boards in any order, and is
/// fastest when each differs little from the last.
pub(crate) enum Evaluator {
    General,
    Network(Box<Accumulator>),
}

impl Evaluator {
    pub(crate) fn new(network: Option<Arc<Network>>) -> Evaluator {
        Evaluator::with_simd(network, Level::new())
    }

    pub(crate) fn with_simd(network: Option<Arc<Network>>, level: Level) -> Evaluator {
        network.map_or(Evaluator::General, |network| {
            Evaluator::Network(Box::new(Accumulator::new(network, level)))
        })
    }

    /// The expected result for the side to move, from -1 to 1.
    pub(crate) fn value(&mut self, board: &Board) -> f32 {
        self.evaluate(board, &PointSet::EMPTY, &mut Vec::new())
    }

    /// As [`Evaluator::value`], and appends a logit for each of the empty `points`.
    pub(crate) fn evaluate(
        &mut self,
        board: &Board,
        points: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> f32 {
        let near = features::near_points(board);
        let centre = board.rules().centre();
        ranked.extend((*points - near).iter().map(|point| {
            let distance = point.x().abs_diff(centre.x()) + point.y().abs_diff(centre.y());
            (REMOTE_LOGIT - distance as f32, point)
        }));
        let points = *points & near;
        let advantage = match self {
            Evaluator::General => {
                ranked.extend(points.iter().map(|p| (general::logit(board, p), p)));
                general::advantage(board)
            }
            Evaluator::Network(accumulator) => accumulator.evaluate(board, &near, &points, ranked),
        };
        // `libm` gives the same bits on every platform, which the system's library does not.
        libm::tanhf(advantage)
    }
}
