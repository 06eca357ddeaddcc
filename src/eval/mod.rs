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
mod outputs;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

use fearless_simd::Level;

use crate::rules::PointSet;
use crate::threat::Board;
pub use file::WeightsError;
use inference::Inference;
#[cfg(not(target_family = "wasm"))]
pub(crate) use kernels::simd_levels;
use network::Network;
pub(crate) use outputs::{Evaluation, Ranked};
#[cfg(feature = "web")]
pub(crate) use weights::EMBEDDED;
pub use weights::Weights;
pub(crate) use weights::calibration;

/// The logit of points far from every stone, before their distance from the centre.
const REMOTE_LOGIT: f32 = -1000.0;

/// One thread's evaluator. It may be shown any boards in any order, and is
/// fastest when each differs little from the last.
#[derive(Clone)]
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

    /// Values the position, and appends a logit for each of the empty `points`. Those that
    /// cannot be among the best `count` may be left out.
    pub(crate) fn evaluate(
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

    /// Appends a logit for each of `points`, in a position under threat. It has so few blocks
    /// that their order is not worth a run of the network.
    pub(crate) fn rank_blocks(&self, board: &Board, points: &PointSet, ranked: &mut Vec<Ranked>) {
        let trust = match self {
            Evaluator::Classical => 1.0,
            // Its values tell the blocks apart better than these terms do.
            Evaluator::Network(_) => 0.45,
        };
        ranked.extend(
            points
                .iter()
                .map(|p| (trust * classical::logit(board, p), p)),
        );
    }
}
