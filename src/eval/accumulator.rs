//! Incremental inference: only the points that a change of stones touches are recomputed.
//!
//! The update is lazy. It compares the board with the one last evaluated, so the
//! many stones that the prover places and takes back cost the network nothing.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::network::{
    CHANNELS, HIDDEN, MAX_ACTIVATION, Network, ONE, POOL_DIVISOR, Vector, WEIGHT_ONE,
};
use super::{Ranked, features, kernels};
use crate::rules::{Color, Point, PointSet, Rules};
use crate::threat::Board;

const ZERO: Vector = Vector([0; CHANNELS]);

/// The first layer as one colour sees it, for the board that it last had to move on.
#[derive(Clone)]
struct View {
    rules: Option<Rules>,
    stones: [PointSet; 2],
    /// The points in `pool`. All others are zero in `points`.
    near: PointSet,
    points: Vec<Vector>,
    pool: [i32; CHANNELS],
}

pub(crate) struct Accumulator {
    network: Arc<Network>,
    level: Level,
    views: [View; 2],
}

impl Accumulator {
    pub(super) fn new(network: Arc<Network>, level: Level) -> Accumulator {
        let last = Point::MAX_SIDE - 1;
        let view = View {
            rules: None,
            stones: Default::default(),
            near: PointSet::EMPTY,
            points: vec![ZERO; Point::at(last, last).index() + 1],
            pool: [0; CHANNELS],
        };
        Accumulator {
            network,
            level,
            views: [view.clone(), view],
        }
    }

    /// The mover's advantage. Appends the logits of `points`, which must be among `near`.
    pub(super) fn evaluate(
        &mut self,
        board: &Board,
        near: &PointSet,
        points: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> f32 {
        let (network, view) = (&*self.network, &mut self.views[board.to_move()]);
        dispatch!(self.level, simd => {
            view.update(simd, network, board, near);
            view.infer(simd, network, features::head(board), points, ranked)
        })
    }
}

impl View {
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, network: &Network, board: &Board, near: &PointSet) {
        let mut stale = *near ^ self.near;
        if self.rules.replace(*board.rules()) != Some(*board.rules()) {
            stale = *near | self.near;
        }
        for color in Color::BOTH {
            for point in (self.stones[color] ^ *board.stones(color)).iter() {
                stale.stamp(point, &features::INFLUENCE);
            }
            self.stones[color] = *board.stones(color);
        }
        let mut pool = self.pool;
        for point in (self.near - *near).iter() {
            kernels::replace(simd, &mut pool, &mut self.points[point.index()], &ZERO);
        }
        for point in (stale & *near).iter() {
            let new = kernels::embed(simd, &network.embedding, &features::rows(board, point));
            kernels::replace(simd, &mut pool, &mut self.points[point.index()], &new);
        }
        (self.pool, self.near) = (pool, *near);
    }

    #[inline(always)]
    fn infer<S: Simd>(
        &self,
        simd: S,
        network: &Network,
        head: usize,
        points: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> f32 {
        let [trunk, value, output, policy] = &network.heads[head];
        let pooled = narrow(&self.pool, POOL_DIVISOR, 0);
        let summary = narrow::<HIDDEN>(&kernels::dense(simd, trunk, &pooled), WEIGHT_ONE, 0);
        if !points.is_empty() {
            let taste = kernels::dense(simd, policy, &summary);
            let taste = narrow::<CHANNELS>(&taste, WEIGHT_ONE, -MAX_ACTIVATION);
            for point in points.iter() {
                let logit = kernels::dot(simd, &taste, &self.points[point.index()].0);
                ranked.push((logit as f32 / (ONE * ONE) as f32, point));
            }
        }
        let hidden = narrow::<HIDDEN>(&kernels::dense(simd, value, &summary), WEIGHT_ONE, 0);
        let advantage = kernels::dot(simd, &hidden, &output.weights) + output.biases[0];
        advantage as f32 / (ONE * WEIGHT_ONE) as f32
    }
}

/// Divides by a power of two, rounding to nearest, and clamps to an activation from `floor` up.
#[inline(always)]
fn narrow<const N: usize>(sums: &[i32; N], divisor: i32, floor: i16) -> [i16; N] {
    let mut activations = [0; N];
    for (activation, sum) in activations.iter_mut().zip(sums) {
        let scaled = (sum + divisor / 2) >> divisor.ilog2();
        *activation = scaled.clamp(floor.into(), MAX_ACTIVATION.into()) as i16;
    }
    activations
}
