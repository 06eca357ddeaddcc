//! One thread's run of the network, from the accumulated first layer to value and logits.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::accumulator::Accumulator;
use super::features::{self, GRID, cell};
use super::kernels::{self, Message};
use super::network::{
    CHANNELS, GROUP, HIDDEN, Head, MAX_ACTIVATION, Network, ONE, POOL_DIVISOR, SUMMARY, Tables,
    Vector, WEIGHT_ONE,
};
use super::{Evaluation, Ranked};
use crate::rules::{Point, PointSet};
use crate::threat::Board;

pub(crate) struct Inference {
    network: Arc<Network>,
    level: Level,
    /// By the colour to move.
    accumulators: [Accumulator; 2],
    layer: Layer,
}

/// The points near a stone, with their activations as far as they have been computed.
struct Layer {
    points: Vec<Point>,
    activations: Vec<Vector>,
    heard: Vec<Message>,
    /// Zero but for the cells of `points`.
    messages: Box<[Message; GRID]>,
}

impl Inference {
    pub(super) fn new(network: Arc<Network>, level: Level) -> Inference {
        Inference {
            network,
            level,
            accumulators: [Accumulator::new(), Accumulator::new()],
            layer: Layer {
                points: Vec::new(),
                activations: Vec::new(),
                heard: Vec::new(),
                messages: Box::new([Message::default(); GRID]),
            },
        }
    }

    /// Appends the logits of `points`, which must be among `near`.
    pub(super) fn evaluate(
        &mut self,
        board: &Board,
        near: &PointSet,
        points: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> Evaluation {
        let tables = &self.network.tables[features::table(board)];
        let head = &self.network.heads[features::head(board)];
        let (accumulator, layer) = (&mut self.accumulators[board.to_move()], &mut self.layer);
        // One dispatch for each stage keeps the functions small enough to optimise well.
        dispatch!(self.level, simd => {
            accumulator.update(simd, &tables.embedding, board, near);
            layer.start(accumulator, near);
        });
        for block in 0..head.mixes.len() {
            dispatch!(self.level, simd => layer.mix(simd, accumulator, (tables, head), block));
        }
        dispatch!(self.level, simd => layer.conclude(simd, head, points, ranked))
    }
}

impl Layer {
    #[inline(always)]
    fn start(&mut self, accumulator: &Accumulator, near: &PointSet) {
        for point in self.points.drain(..) {
            self.messages[cell(point, 0, 0)] = Message::default();
        }
        self.activations.clear();
        for point in near.iter() {
            self.points.push(point);
            self.activations.push(*accumulator.sum(point));
        }
        self.heard.resize(self.points.len(), Message::default());
    }

    #[inline(always)]
    fn mix<S: Simd>(
        &mut self,
        simd: S,
        accumulator: &Accumulator,
        (tables, head): (&Tables, &Head),
        block: usize,
    ) {
        let gates = tables.gates[block].first_chunk().expect("a whole table");
        for (&point, activations) in self.points.iter().zip(&self.activations) {
            self.messages[cell(point, 0, 0)] = kernels::message(simd, activations, block);
        }
        for (&point, heard) in self.points.iter().zip(&mut self.heard) {
            let inputs = accumulator.inputs(point);
            *heard = kernels::hear(simd, &self.messages, gates, (point, inputs));
        }
        let layer = &head.mixes[block];
        for (heard, activations) in self.heard.iter().zip(&mut self.activations) {
            kernels::mix(simd, layer, heard, activations);
        }
    }

    #[inline(always)]
    fn conclude<S: Simd>(
        &mut self,
        simd: S,
        head: &Head,
        wanted: &PointSet,
        ranked: &mut Vec<Ranked>,
    ) -> Evaluation {
        let [trunk, value, output, policy] = &head.layers;
        let (sum, maximum) = kernels::pool(simd, &mut self.activations);
        let mut pooled = [0; 2 * CHANNELS];
        pooled[..CHANNELS].copy_from_slice(&narrow::<CHANNELS>(&sum, POOL_DIVISOR, 0));
        pooled[CHANNELS..].copy_from_slice(&maximum.0);
        let summary: [_; SUMMARY / GROUP] = kernels::dense(simd, trunk, &pooled);
        let summary = narrow::<SUMMARY>(summary.as_flattened(), WEIGHT_ONE, 0);

        let taste: [_; CHANNELS / GROUP] = kernels::dense(simd, policy, &summary);
        let taste = narrow::<CHANNELS>(taste.as_flattened(), WEIGHT_ONE, -MAX_ACTIVATION);
        for (&point, activations) in self.points.iter().zip(&self.activations) {
            if wanted.contains(point) {
                let logit = kernels::dot(simd, &taste, activations);
                ranked.push((logit as f32 / (ONE * ONE) as f32, point));
            }
        }

        let hidden: [_; HIDDEN / GROUP] = kernels::dense(simd, value, &summary);
        let hidden = narrow::<HIDDEN>(hidden.as_flattened(), WEIGHT_ONE, 0);
        let [outputs] = kernels::dense(simd, output, &hidden);
        let real = |output: i32| output as f32 / (ONE * WEIGHT_ONE) as f32;
        Evaluation::from_logits(real(outputs[0]), real(outputs[1]))
    }
}

/// Divides by a power of two, rounding to nearest, and clamps to an activation from `floor` up.
#[inline(always)]
fn narrow<const N: usize>(sums: &[i32], divisor: i32, floor: i16) -> [i16; N] {
    let mut activations = [0; N];
    for (activation, sum) in activations.iter_mut().zip(sums) {
        let scaled = sum.wrapping_add(divisor / 2) >> divisor.ilog2();
        *activation = scaled.clamp(floor.into(), MAX_ACTIVATION.into()) as i16;
    }
    activations
}
