//! A head in training: the layers that turn the points' activations into a value and a policy.

use rand::rngs::Xoshiro256PlusPlus;

use super::adam::Update;
use super::layer::Layer;
use super::loss::{Losses, policy_loss, policy_weight, value_loss};
use super::samples::{Example, Shares};
use super::vector::{Aligned, add_scaled, clamped, gated};
use crate::eval::Evaluation;
use crate::eval::network::{
    self, AGGREGATE_ONE, CHANNELS, HIDDEN, LAYERS, MAX_ACTIVATION, MAX_POINT, MESSAGE, ONE,
    POOL_DIVISOR, SUMMARY,
};

const POINT_CEILING: f32 = MAX_POINT as f32 / ONE as f32;
const CEILING: f32 = MAX_ACTIVATION as f32 / ONE as f32;
/// Each weight of a layer touches every point, so layers learn slower than tables.
const LAYER_RATE: f32 = 0.4;
const MIX_RATE: f32 = 0.2;
/// Few games are drawn, so the draw's logit starts low.
const FIRST_DRAW: f32 = -2.5;
/// The weights in the loss of an example's spare targets.
pub(super) const SPARE_WEIGHTS: [f32; 4] = [1.0, 0.15, 0.3, 0.3];

type Vector = [f32; CHANNELS];

pub(super) struct Head {
    pub(super) mixes: Vec<Layer>,
    /// The trunk, value and output layers.
    pub(super) layers: [Layer; 3],
    /// The network's own, then those that only training has. These speed the learning of
    /// random weights and do nothing for trained ones.
    pub(super) policies: Vec<Policy>,
}

/// A layer whose output, times a point's activations, is that point's logit.
pub(super) struct Policy {
    pub(super) layer: Layer,
    /// For the current example: that output, and the gradient of each logit.
    output: Vector,
    slopes: Vec<f32>,
}

impl Policy {
    fn new(layer: Layer) -> Policy {
        Policy {
            layer,
            output: [0.0; CHANNELS],
            slopes: Vec::new(),
        }
    }

    #[inline(always)]
    fn loss(
        &mut self,
        summary: &[f32; SUMMARY],
        points: &[Aligned<CHANNELS>],
        targets: &Shares,
    ) -> f32 {
        self.output = clamped(self.layer.forward(summary), -CEILING, CEILING);
        policy_loss(points, &mut self.slopes, &self.output, targets)
    }

    /// Weighs the gradient of the logits, and adds to that of the layer and of the summary.
    #[inline(always)]
    fn backward(
        &mut self,
        (summary, d_summary): (&[f32; SUMMARY], &mut [f32; SUMMARY]),
        points: &[Aligned<CHANNELS>],
        weight: f32,
    ) {
        let mut d_output = [0.0; CHANNELS];
        for (Aligned(point), slope) in points.iter().zip(&mut self.slopes) {
            *slope *= weight;
            add_scaled(&mut d_output, *slope, point);
        }
        let d_output = gated(d_output, &self.output, -CEILING, CEILING);
        self.layer.backward(summary, &d_output, d_summary);
    }
}

impl Head {
    pub(super) fn new(blocks: usize, rng: &mut Xoshiro256PlusPlus) -> Head {
        let [trunk, value, mut output, policy] = LAYERS.map(|shape| Layer::new(shape, ONE, rng));
        output.weights.values[HIDDEN..].fill(0.0);
        output.biases.values[1] = FIRST_DRAW;
        let spares = SPARE_WEIGHTS.map(|_| Layer::zeroed((SUMMARY, CHANNELS), ONE));
        // A new block starts by changing nothing, so it can be added to a trained network.
        let mix = |_| Layer::zeroed((MESSAGE, CHANNELS), AGGREGATE_ONE);
        Head {
            mixes: (0..blocks).map(mix).collect(),
            layers: [trunk, value, output],
            policies: [policy]
                .into_iter()
                .chain(spares)
                .map(Policy::new)
                .collect(),
        }
    }

    /// Takes over `old`, as far as it has blocks.
    pub(super) fn start_from(&mut self, old: &network::Head) {
        self.policies.truncate(1);
        let layers = self.layers.iter_mut().chain([&mut self.policies[0].layer]);
        let mixes = self.mixes.iter_mut().zip(&old.mixes);
        for (layer, old) in mixes.chain(layers.zip(&old.layers)) {
            layer.start_from(old);
        }
    }

    pub(super) fn quantise(&self, new: &mut network::Head) {
        let layers = self
            .mixes
            .iter()
            .chain(&self.layers)
            .chain([&self.policies[0].layer]);
        for (dense, layer) in new.mixes.iter_mut().chain(&mut new.layers).zip(layers) {
            layer.quantise(dense);
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, update: Update) {
        for mix in &mut self.mixes {
            mix.step(update.slowed(MIX_RATE));
        }
        let policies = self.policies.iter_mut().map(|policy| &mut policy.layer);
        for layer in self.layers.iter_mut().chain(policies) {
            layer.step(update.slowed(LAYER_RATE));
        }
    }

    /// The losses, given each point's sum. With `learn`, the sums are replaced by their gradient.
    #[inline(always)]
    pub(super) fn conclude(
        &mut self,
        example: &Example,
        points: &mut [Aligned<CHANNELS>],
        learn: bool,
    ) -> Losses {
        let [trunk, value, output] = &mut self.layers;
        let pools = pool(points);
        let pooled = pools.as_flattened().try_into().expect("two vectors");
        let summary: [f32; SUMMARY] =
            clamped(trunk.forward::<{ 2 * CHANNELS }, _>(pooled), 0.0, CEILING);
        let hidden: [f32; HIDDEN] = clamped(value.forward(&summary), 0.0, CEILING);
        let [advantage, draw] = output.forward(&hidden);
        let predicted = Evaluation::from_logits(advantage, draw);
        let (value_loss, d_outputs) = value_loss(advantage, predicted, example.target);
        let (policy, spares) = self
            .policies
            .split_first_mut()
            .expect("its own comes first");
        let mut losses = Losses {
            value: value_loss,
            policy: policy.loss(&summary, points, &example.policy),
            policy_weight: policy_weight(predicted, example.target),
            spares: 0.0,
        };
        for ((spare, targets), weight) in spares.iter_mut().zip(&example.spares).zip(SPARE_WEIGHTS)
        {
            losses.spares += weight * spare.loss(&summary, points, targets);
        }
        if !learn {
            return losses;
        }

        let (mut d_hidden, mut d_summary) = ([0.0; HIDDEN], [0.0; SUMMARY]);
        output.backward(&hidden, &d_outputs, &mut d_hidden);
        value.backward(
            &summary,
            &gated(d_hidden, &hidden, 0.0, CEILING),
            &mut d_summary,
        );
        let weights = [losses.policy_weight].into_iter().chain(SPARE_WEIGHTS);
        for (policy, weight) in self.policies.iter_mut().zip(weights) {
            policy.backward((&summary, &mut d_summary), points, weight);
        }
        let mut d_pooled = [0.0; 2 * CHANNELS];
        trunk.backward(
            pooled,
            &gated(d_summary, &summary, 0.0, CEILING),
            &mut d_pooled,
        );
        let d_pools: &[Vector] = d_pooled.as_chunks().0;
        let ([sum, maximum], mut d_each, mut d_maximum) = (pools, [0.0; CHANNELS], d_pools[1]);
        add_scaled(
            &mut d_each,
            1.0 / POOL_DIVISOR as f32,
            &gated(d_pools[0], &sum, 0.0, CEILING),
        );
        for (at, Aligned(point)) in points.iter_mut().enumerate() {
            let mut d_point = d_each;
            for policy in &self.policies {
                add_scaled(&mut d_point, policy.slopes[at], &policy.output);
            }
            // The first point to reach a channel's maximum takes its gradient.
            for i in 0..CHANNELS {
                let taken = if point[i] == maximum[i] {
                    d_maximum[i]
                } else {
                    0.0
                };
                d_point[i] += taken;
                d_maximum[i] -= taken;
            }
            *point = gated(d_point, point, 0.0, POINT_CEILING);
        }
        losses
    }
}

/// Clamps the points, and returns their scaled sum and their maximum.
#[inline(always)]
fn pool(points: &mut [Aligned<CHANNELS>]) -> [Vector; 2] {
    let (mut sum, mut maximum) = ([0.0; CHANNELS], [0.0; CHANNELS]);
    for Aligned(point) in points {
        *point = clamped(*point, 0.0, POINT_CEILING);
        add_scaled(&mut sum, 1.0 / POOL_DIVISOR as f32, point);
        for (peak, &x) in maximum.iter_mut().zip(&*point) {
            *peak = if x > *peak { x } else { *peak };
        }
    }
    [clamped(sum, 0.0, CEILING), maximum]
}
