//! The network in floating point: its loss, its gradient and its conversion to integers.
//!
//! Everything is inlined into the trainer's `dispatch!`, which vectorises it. Sums
//! keep a fixed order, so the weights do not depend on the instruction set.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::adam::{Parameters, Update};
use super::factors::Factors;
use super::samples::Example;
use crate::eval::features::{self, ROWS};
use crate::eval::network::{
    self, CHANNELS, HIDDEN, LAYERS, MAX_ACTIVATION, MAX_BIAS, MAX_EMBEDDING, MAX_POINT, MAX_WEIGHT,
    Network, ONE, POOL_DIVISOR, WEIGHT_ONE,
};
use crate::rules::Rules;

/// The value's weight in the loss, against the policy's 1.
pub(super) const VALUE_WEIGHT: f32 = 2.0;
const DECAY: f32 = 0.02;
/// A row's own part learns slower and fades faster than what it shares, against overfitting.
const OWN_RATE: f32 = 0.5;
const OWN_DECAY: f32 = 0.3;
const POINT_CEILING: f32 = MAX_POINT as f32 / ONE as f32;
const CEILING: f32 = MAX_ACTIVATION as f32 / ONE as f32;
const EMBEDDING_LIMIT: f32 = MAX_EMBEDDING as f32 / ONE as f32;

type Vector = [f32; CHANNELS];

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for i in 0..16 {
            lanes[i] += a[i] * b[i];
        }
    }
    for width in [8, 4, 2, 1] {
        for i in 0..width {
            lanes[i] += lanes[i + width];
        }
    }
    lanes[0]
}

#[inline(always)]
fn clamped<const N: usize>(mut values: [f32; N], floor: f32, ceiling: f32) -> [f32; N] {
    for value in &mut values {
        *value = value.clamp(floor, ceiling);
    }
    values
}

/// The gradient before a clamp, from the one after it.
#[inline(always)]
fn gated<const N: usize>(
    mut slopes: [f32; N],
    outputs: &[f32; N],
    floor: f32,
    ceiling: f32,
) -> [f32; N] {
    for (slope, &output) in slopes.iter_mut().zip(outputs) {
        *slope = if (output > floor) & (output < ceiling) {
            *slope
        } else {
            0.0
        };
    }
    slopes
}

/// A dense layer; the weights are indexed `[output][input]`.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) weights: Parameters,
    pub(super) biases: Parameters,
}

impl Layer {
    #[inline(always)]
    fn forward<const IN: usize, const OUT: usize>(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = [0.0; OUT];
        for (i, weights) in self.weights.values.as_chunks().0.iter().enumerate() {
            outputs[i] = self.biases.values[i] + dot(weights, inputs);
        }
        outputs
    }

    /// Adds to the layer's gradient, and to `back` the gradient of its inputs.
    #[inline(always)]
    fn backward<const IN: usize>(
        &mut self,
        inputs: &[f32; IN],
        slopes: &[f32],
        back: &mut [f32; IN],
    ) {
        for (i, &slope) in slopes.iter().enumerate() {
            self.biases.gradient[i] += slope;
            add_scaled(
                &mut self.weights.gradient.as_chunks_mut().0[i],
                slope,
                inputs,
            );
            add_scaled(back, slope, &self.weights.values.as_chunks().0[i]);
        }
    }

    fn dequantise(&mut self, dense: &network::Dense) {
        let inputs = self.weights.values.len() / self.biases.values.len();
        for (i, weight) in self.weights.values.iter_mut().enumerate() {
            let integer = dense.weights[dense.index(i % inputs, i / inputs)];
            *weight = f32::from(integer) / WEIGHT_ONE as f32;
        }
        for (value, &bias) in self.biases.values.iter_mut().zip(&dense.biases) {
            *value = bias as f32 / (ONE * WEIGHT_ONE) as f32;
        }
    }

    fn quantise(&self, dense: &mut network::Dense) {
        let inputs = self.weights.values.len() / self.biases.values.len();
        for (i, weight) in self.weights.values.iter().enumerate() {
            let index = dense.index(i % inputs, i / inputs);
            dense.weights[index] = (weight * WEIGHT_ONE as f32).round() as i16;
        }
        for (bias, value) in dense.biases.iter_mut().zip(&self.biases.values) {
            *bias = (value * (ONE * WEIGHT_ONE) as f32).round() as i32;
        }
    }
}

/// One example's losses: each is the divergence from its target, in nats.
#[derive(Clone, Copy, Default)]
pub(super) struct Losses {
    pub(super) value: f32,
    pub(super) policy: f32,
}

/// A vector on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Vector);

#[derive(Clone)]
pub(super) struct Model {
    game: Rules,
    factors: std::rc::Rc<Factors>,
    /// The fixed part of the embedding, to which the learned parts are added.
    base: Vec<Aligned>,
    pub(super) own: Parameters,
    pub(super) shared: Parameters,
    pub(super) heads: Vec<[Layer; 4]>,
    /// The embedding, summed from its parts, and its gradient.
    table: Vec<Aligned>,
    table_gradient: Vec<Aligned>,
    /// Working space: each point's activations, and the gradient of its logit.
    points: Vec<Aligned>,
    d_logits: Vec<f32>,
}

impl Model {
    pub(super) fn new(game: Rules, rng: &mut Xoshiro256PlusPlus) -> Model {
        let factors = Factors::new(game.k());
        let mut uniform = |length, bound: f32| {
            Parameters::new(length, || bound * (2.0 * rng.random::<f32>() - 1.0))
        };
        let shared = uniform(factors.groups * CHANNELS, 0.1);
        let mut layer = |(inputs, outputs): (usize, usize)| Layer {
            weights: uniform(inputs * outputs, (1.0 / inputs as f32).sqrt()),
            biases: Parameters::new(outputs, || 0.05),
        };
        let zeros = vec![Aligned([0.0; CHANNELS]); ROWS];
        let mut model = Model {
            game,
            heads: (0..features::head_count(&game))
                .map(|_| LAYERS.map(&mut layer))
                .collect(),
            own: Parameters::new(ROWS * CHANNELS, || 0.0),
            shared,
            factors: factors.into(),
            base: zeros.clone(),
            table: zeros.clone(),
            table_gradient: zeros,
            d_logits: Vec::new(),
            points: Vec::new(),
        };
        model.sum_factors();
        model
    }

    /// Takes over the weights of `network`. If it has fewer heads, they are repeated.
    pub(super) fn start_from(&mut self, network: &Network) {
        for (row, integers) in self.base.iter_mut().zip(&network.embedding) {
            row.0 = integers.0.map(|value| f32::from(value) / ONE as f32);
        }
        self.shared.values.fill(0.0);
        let layers = network.heads.iter().flatten().cycle();
        for (layer, dense) in self.heads.iter_mut().flatten().zip(layers) {
            layer.dequantise(dense);
        }
        self.sum_factors();
    }

    #[inline(always)]
    pub(super) fn sum_factors(&mut self) {
        let (own, shared) = (
            self.own.values.as_chunks().0,
            self.shared.values.as_chunks().0,
        );
        let parts = self.base.iter().zip(own).zip(&self.factors.of_row);
        for (row, ((&Aligned(mut sum), own), groups)) in self.table.iter_mut().zip(parts) {
            add_scaled(&mut sum, 1.0, own);
            for &group in groups {
                add_scaled(&mut sum, 1.0, &shared[group]);
            }
            row.0 = clamped(sum, -EMBEDDING_LIMIT, EMBEDDING_LIMIT);
        }
    }

    /// Moves the summed table's gradient to the parts that it was summed from.
    #[inline(always)]
    pub(super) fn share_gradient(&mut self) {
        let own = self.own.gradient.as_chunks_mut().0;
        let shared = self.shared.gradient.as_chunks_mut().0;
        for ((row, own), groups) in self
            .table_gradient
            .iter_mut()
            .zip(own)
            .zip(&self.factors.of_row)
        {
            *own = std::mem::replace(&mut row.0, [0.0; CHANNELS]);
            for &group in groups {
                add_scaled(&mut shared[group], 1.0, own);
            }
        }
    }

    /// Applies the gradient gathered since the last step.
    #[inline(always)]
    pub(super) fn step(&mut self, update: Update) {
        self.share_gradient();
        let slow = Update {
            rate: update.rate * OWN_RATE,
            ..update
        };
        self.own.step(slow, OWN_DECAY, EMBEDDING_LIMIT);
        self.shared.step(update, DECAY, EMBEDDING_LIMIT);
        for layer in self.heads.iter_mut().flatten() {
            layer
                .weights
                .step(update, DECAY, f32::from(MAX_WEIGHT) / WEIGHT_ONE as f32);
            layer
                .biases
                .step(update, 0.0, (MAX_BIAS / (ONE * WEIGHT_ONE)) as f32);
        }
        self.sum_factors();
    }

    /// The losses on `example`. With `learn`, their gradient is gathered too.
    #[inline(always)]
    pub(super) fn run(&mut self, example: &Example, learn: bool) -> Losses {
        let mut pool = [0.0; CHANNELS];
        self.points.clear();
        for rows in &example.points {
            let mut sum = [0.0; CHANNELS];
            for &row in rows {
                add_scaled(&mut sum, 1.0, &self.table[usize::from(row)].0);
            }
            let point = clamped(sum, 0.0, POINT_CEILING);
            add_scaled(&mut pool, 1.0 / POOL_DIVISOR as f32, &point);
            self.points.push(Aligned(point));
        }
        let [trunk, value, output, policy] = &mut self.heads[example.head];
        let pool = clamped(pool, 0.0, CEILING);
        let summary: [f32; HIDDEN] = clamped(trunk.forward(&pool), 0.0, CEILING);
        let hidden: [f32; HIDDEN] = clamped(value.forward(&summary), 0.0, CEILING);
        let [advantage] = output.forward(&hidden);
        let taste: Vector = clamped(policy.forward(&summary), -CEILING, CEILING);
        let predicted = libm::tanhf(advantage);
        let losses = Losses {
            value: value_loss(predicted, example.value),
            policy: policy_loss(&self.points, &mut self.d_logits, &taste, &example.policy),
        };
        if !learn {
            return losses;
        }

        let (mut d_hidden, mut d_summary) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        let (mut d_taste, mut d_pool) = ([0.0; CHANNELS], [0.0; CHANNELS]);
        for (Aligned(point), d_logit) in self.points.iter().zip(&self.d_logits) {
            add_scaled(&mut d_taste, *d_logit, point);
        }
        output.backward(
            &hidden,
            &[VALUE_WEIGHT * (predicted - example.value)],
            &mut d_hidden,
        );
        value.backward(
            &summary,
            &gated(d_hidden, &hidden, 0.0, CEILING),
            &mut d_summary,
        );
        policy.backward(
            &summary,
            &gated(d_taste, &taste, -CEILING, CEILING),
            &mut d_summary,
        );
        trunk.backward(
            &pool,
            &gated(d_summary, &summary, 0.0, CEILING),
            &mut d_pool,
        );
        let mut d_each = [0.0; CHANNELS];
        add_scaled(
            &mut d_each,
            1.0 / POOL_DIVISOR as f32,
            &gated(d_pool, &pool, 0.0, CEILING),
        );
        for (rows, (Aligned(point), d_logit)) in example
            .points
            .iter()
            .zip(self.points.iter().zip(&self.d_logits))
        {
            let mut d_point = d_each;
            add_scaled(&mut d_point, *d_logit, &taste);
            let d_sum = gated(d_point, point, 0.0, POINT_CEILING);
            for &row in rows {
                add_scaled(&mut self.table_gradient[usize::from(row)].0, 1.0, &d_sum);
            }
        }
        losses
    }

    pub(super) fn quantise(&self) -> Network {
        let mut network = Network::zeroed(self.game);
        for (integers, row) in network.embedding.iter_mut().zip(&self.table) {
            integers.0 = row.0.map(|value| (value * ONE as f32).round() as i16);
        }
        for (dense, layer) in network
            .heads
            .iter_mut()
            .flatten()
            .zip(self.heads.iter().flatten())
        {
            layer.quantise(dense);
        }
        network
    }
}

/// One term of a Kullback-Leibler divergence.
fn divergence(target: f32, predicted: f32) -> f32 {
    if target > 0.0 {
        target * libm::logf(target / predicted.max(1e-12))
    } else {
        0.0
    }
}

fn value_loss(predicted: f32, target: f32) -> f32 {
    let term = |sign: f32| divergence((1.0 + sign * target) / 2.0, (1.0 + sign * predicted) / 2.0);
    term(1.0) + term(-1.0)
}

/// The softmax loss. Leaves the gradient of each point's logit in `slopes`.
#[inline(always)]
fn policy_loss(
    points: &[Aligned],
    slopes: &mut Vec<f32>,
    taste: &Vector,
    targets: &[(usize, f32)],
) -> f32 {
    slopes.clear();
    slopes.resize(points.len(), 0.0);
    let (mut top, mut total, mut loss) = (f32::MIN, 0.0, 0.0);
    for &(i, _) in targets {
        slopes[i] = dot(&points[i].0, taste);
        top = top.max(slopes[i]);
    }
    for &(i, _) in targets {
        slopes[i] = libm::expf((slopes[i] - top).max(-30.0));
        total += slopes[i];
    }
    for &(i, target) in targets {
        let chance = slopes[i] / total;
        loss += divergence(target, chance);
        slopes[i] = chance - target;
    }
    loss
}
