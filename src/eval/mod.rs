//! Static evaluation: how good a position is, and which points deserve a look.
//!
//! A game with trained weights uses the network; any other uses the classical,
//! hand-written terms.

mod classical;
pub(crate) mod features;
mod file;
mod inference;
mod kernels;
pub(crate) mod network;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

use fearless_simd::Level;

use crate::rules::{Point, PointSet};
use crate::threat::Board;
pub use file::WeightsError;
use inference::Inference;
pub(crate) use kernels::simd_levels;
use network::Network;
pub use weights::Weights;

/// A point and its logit: the log of its unnormalised chance of being the best stone.
pub(crate) type Ranked = (f32, Point);

/// What a position promises the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Evaluation {
    /// The chance of a win less that of a loss.
    pub(crate) value: f32,
    /// The chance of a draw.
    pub(crate) draw: f32,
}

impl Evaluation {
    /// From the network's two outputs. `libm` gives the same bits on every platform,
    /// which the system's library does not.
    pub(crate) fn from_logits(advantage: f32, draw: f32) -> Evaluation {
        // Below this, the chance is exactly 0 rather than a slow, subnormal number.
        const NO_DRAW: f32 = -30.0;
        let draw = f32::from(draw > NO_DRAW) / (1.0 + libm::expf(-draw.max(NO_DRAW)));
        let value = (1.0 - draw) * libm::tanhf(advantage);
        Evaluation { value, draw }
    }
}

/// The logit of points far from every stone, before their distance from the centre.
const REMOTE_LOGIT: f32 = -1000.0;

/// One thread's evaluator. It may be shown any boards in any order, and is
/// fastest when each differs little from the last.
pub(crate) enum Evaluator {
    Classical,
    Network(Box<Inference>),
}

impl Evaluator {
    pub(crate) fn new(network: Option<Arc<Network>>) -> Evaluator {
        Evaluator::with_simd(network, Level::new())
    }

    pub(crate) fn with_simd(network: Option<Arc<Network>>, level: Level) -> Evaluator {
        network.map_or(Evaluator::Classical, |network| {
            Evaluator::Network(Box::new(Inference::new(network, level)))
        })
    }

    /// Values the position, and appends a logit for each of the empty `points`.
    pub(crate) fn evaluate(
        &mut self,
        board: &Board,
        points: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> Evaluation {
        self.evaluate_best(board, points, usize::MAX, ranked)
    }

    /// The same, but points that cannot be among the best `count` may be left out.
    pub(crate) fn evaluate_best(
        &mut self,
        board: &Board,
        points: &PointSet,
        count: usize,
        ranked: &mut Vec<Ranked>,
    ) -> Evaluation {
        let before = ranked.len();
        let near = features::near_points(board);
        let (points, remote) = (*points & near, *points - near);
        let evaluation = match self {
            Evaluator::Classical => {
                ranked.extend(points.iter().map(|p| (classical::logit(board, p), p)));
                Evaluation::from_logits(classical::advantage(board), f32::MIN)
            }
            Evaluator::Network(inference) => inference.evaluate(board, &near, &points, ranked),
        };
        if ranked.len() - before >= count {
            return evaluation;
        }
        let centre = board.rules().centre();
        ranked.extend(remote.iter().map(|point| {
            let distance = point.x().abs_diff(centre.x()) + point.y().abs_diff(centre.y());
            (REMOTE_LOGIT - distance as f32, point)
        }));
        evaluation
    }
}
