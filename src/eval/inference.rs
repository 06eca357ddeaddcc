//! One thread's run of the network, from the features to value and logits.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::features::{self, Features, GATE_PAIRS, GRID, Inputs, cell};
use super::kernels::{self, Message};
use super::network::{
    CHANNELS, Dense, GROUP, Gate, HIDDEN, Head, MAX_ACTIVATION, Network, ONE, POOL_DIVISOR, Row,
    SUMMARY, Tables, Vector, WEIGHT_ONE,
};
use super::outputs::{Evaluation, Ranked};
use crate::rules::{Point, PointSet};
use crate::threat::Board;

/// Clones share the weights.
#[derive(Clone)]
pub(crate) struct Inference {
    network: Arc<Network>,
    /// By table and block: the sum of each pair of gate rows.
    gates: Arc<[Vec<Vec<Gate>>]>,
    level: Level,
    features: Option<Features>,
    layer: Layer,
}

/// The points near a stone, with their activations as far as they have been computed.
#[derive(Clone)]
struct Layer {
    points: Vec<Inputs>,
    activations: Vec<Vector>,
    aggregates: Vec<Message>,
    /// Zero between evaluations.
    messages: Box<[Message; GRID]>,
}

impl Inference {
    pub(super) fn new(network: Arc<Network>, level: Level) -> Inference {
        let blocks = |tables: &Tables| tables.gates.iter().map(|rows| paired(rows)).collect();
        Inference {
            gates: network.tables.iter().map(blocks).collect(),
            network,
            level,
            features: None,
            layer: Layer {
                points: Vec::new(),
                activations: vec![Row::ZERO; Point::INDICES],
                aggregates: vec![Message::default(); Point::INDICES],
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
        let table = features::table(board);
        let head = &self.network.heads[features::head(board)];
        self.features.take_if(|f| f.rules() != board.rules());
        let features = (self.features).get_or_insert_with(|| Features::new(*board.rules()));
        let layer = &mut self.layer;
        // One dispatch for each stage keeps the functions small enough to optimise well.
        dispatch!(self.level, _simd => features.gather(board, near, &mut layer.points));
        dispatch!(self.level, simd => layer.embed(simd, &self.network.tables[table].embedding));
        for (block, gates) in self.gates[table].iter().enumerate() {
            dispatch!(self.level, simd => layer.aggregate(simd, gates, block));
            dispatch!(self.level, simd => layer.mix(simd, &head.mixes[block]));
        }
        dispatch!(self.level, simd => layer.conclude(simd, head, points, ranked))
    }
}

/// A table of gates with a row for each pair.
fn paired(rows: &[Gate]) -> Vec<Gate> {
    let sum =
        |[own, other]: [usize; 2]| Row(std::array::from_fn(|i| rows[own].0[i] + rows[other].0[i]));
    (0..GATE_PAIRS).map(features::gate_rows).map(sum).collect()
}

impl Layer {
    #[inline(always)]
    fn embed<S: Simd>(&mut self, simd: S, table: &[Vector]) {
        let table = table.first_chunk().expect("a whole table");
        for (inputs, sum) in self.points.iter().zip(&mut self.activations) {
            kernels::embed(simd, table, inputs, sum);
        }
    }

    #[inline(always)]
    fn aggregate<S: Simd>(&mut self, simd: S, gates: &[Gate], block: usize) {
        let gates = gates.first_chunk().expect("a whole table");
        let messages = &mut *self.messages;
        for (inputs, activations) in self.points.iter().zip(&self.activations) {
            messages[cell(inputs.point, 0, 0)] = kernels::message(simd, activations, block);
        }
        for (inputs, aggregate) in self.points.iter().zip(&mut self.aggregates) {
            *aggregate = kernels::aggregate(simd, messages, gates, inputs);
        }
    }

    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, layer: &Dense) {
        let aggregates = &self.aggregates[..self.points.len()];
        kernels::mix(simd, layer, aggregates, &mut self.activations);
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
        let (sum, maximum) = kernels::pool(simd, &self.activations[..self.points.len()]);
        let mut pooled = [0; 2 * CHANNELS];
        pooled[..CHANNELS].copy_from_slice(&narrow::<CHANNELS>(&sum, POOL_DIVISOR, 0));
        pooled[CHANNELS..].copy_from_slice(&maximum.0);
        let summary: [_; SUMMARY / GROUP] = kernels::dense(simd, trunk, &pooled);
        let summary = narrow::<SUMMARY>(summary.as_flattened(), WEIGHT_ONE, 0);

        let query: [_; CHANNELS / GROUP] = kernels::dense(simd, policy, &summary);
        let query = narrow::<CHANNELS>(query.as_flattened(), WEIGHT_ONE, -MAX_ACTIVATION);
        for (&Inputs { point, .. }, activations) in self.points.iter().zip(&self.activations) {
            self.messages[cell(point, 0, 0)] = Message::default();
            if wanted.contains(point) {
                let logit = kernels::dot(simd, &query, activations);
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
