//! The network in floating point: its loss, its gradient and its conversion to integers.

use fearless_simd::{Level, dispatch};
use rand::rngs::Xoshiro256PlusPlus;

use super::adam::Update;
use super::embedding::{Embedding, Gates};
use super::layer::Layer;
use super::loss::{Losses, policy_loss, policy_weight, value_loss};
use super::mixing::Mixing;
use super::samples::Example;
use super::vector::{Aligned, add_scaled, clamped, gated};
use crate::eval::network::{
    CHANNELS, HEARD_ONE, HIDDEN, LAYERS, MAX_ACTIVATION, MAX_POINT, MESSAGE, Network, ONE,
    POOL_DIVISOR, SUMMARY,
};
use crate::eval::{Evaluation, features};
use crate::rules::Rules;

const POINT_CEILING: f32 = MAX_POINT as f32 / ONE as f32;
const CEILING: f32 = MAX_ACTIVATION as f32 / ONE as f32;
/// Each weight of a layer touches every point, so layers learn slower than tables.
const LAYER_RATE: f32 = 0.4;
const MIX_RATE: f32 = 0.2;
/// Few games are drawn, so the draw's logit starts low.
const FIRST_DRAW: f32 = -2.5;

type Vector = [f32; CHANNELS];

pub(super) struct Tables {
    pub(super) embedding: Embedding,
    pub(super) gates: Vec<Gates>,
}

pub(super) struct Head {
    pub(super) mixes: Vec<Layer>,
    pub(super) layers: [Layer; 4],
}

pub(super) struct Model {
    game: Rules,
    pub(super) tables: Vec<Tables>,
    pub(super) heads: Vec<Head>,
    /// Working space: each point's activations, which become their gradient, and the
    /// gradient of its logit.
    points: Vec<Aligned<CHANNELS>>,
    d_logits: Vec<f32>,
    mixings: Vec<Mixing>,
}

impl Head {
    fn new(blocks: usize, rng: &mut Xoshiro256PlusPlus) -> Head {
        // A new block starts by changing nothing, so it can be added to a trained network.
        let mix = |_| {
            let mut layer = Layer::new((MESSAGE, CHANNELS), HEARD_ONE, rng);
            layer.weights.values.fill(0.0);
            layer.biases.values.fill(0.0);
            layer
        };
        let mixes = (0..blocks).map(mix).collect();
        let mut layers = LAYERS.map(|shape| Layer::new(shape, ONE, rng));
        let [_, _, output, _] = &mut layers;
        output.weights.values[HIDDEN..].fill(0.0);
        output.biases.values[1] = FIRST_DRAW;
        Head { mixes, layers }
    }
}

impl Model {
    pub(super) fn new(game: Rules, blocks: usize, rng: &mut Xoshiro256PlusPlus) -> Model {
        let k = game.k() as u32;
        let tables = |_| Tables {
            embedding: Embedding::for_lines_of(k, rng),
            gates: (0..blocks).map(|_| Gates::for_lines_of(k, rng)).collect(),
        };
        Model {
            game,
            tables: (0..features::table_count(&game)).map(tables).collect(),
            heads: (0..features::head_count(&game))
                .map(|_| Head::new(blocks, rng))
                .collect(),
            points: Vec::new(),
            d_logits: Vec::new(),
            mixings: (0..blocks).map(Mixing::new).collect(),
        }
    }

    /// Takes over the weights of `network`, as far as it has blocks. If it has fewer
    /// tables or heads, they are repeated.
    pub(super) fn start_from(&mut self, network: &Network) {
        for (tables, old) in self.tables.iter_mut().zip(network.tables.iter().cycle()) {
            tables.embedding.start_from(&old.embedding);
            for (gates, old) in tables.gates.iter_mut().zip(&old.gates) {
                gates.start_from(old);
            }
        }
        for (head, old) in self.heads.iter_mut().zip(network.heads.iter().cycle()) {
            let mixes = head.mixes.iter_mut().zip(&old.mixes);
            for (layer, old) in mixes.chain(head.layers.iter_mut().zip(&old.layers)) {
                layer.start_from(old);
            }
        }
    }

    pub(super) fn quantise(&self) -> Network {
        let mut network = Network::zeroed(self.game, self.mixings.len());
        for (new, tables) in network.tables.iter_mut().zip(&self.tables) {
            new.embedding = tables.embedding.quantise();
            new.gates = tables.gates.iter().map(Gates::quantise).collect();
        }
        for (new, head) in network.heads.iter_mut().zip(&self.heads) {
            let layers = head.mixes.iter().chain(&head.layers);
            for (dense, layer) in new.mixes.iter_mut().chain(&mut new.layers).zip(layers) {
                layer.quantise(dense);
            }
        }
        network
    }

    /// Applies the gradient gathered since the last step.
    #[inline(always)]
    pub(super) fn step(&mut self, update: Update) {
        for tables in &mut self.tables {
            tables.embedding.step(update);
            for gates in &mut tables.gates {
                gates.step(update);
            }
        }
        for head in &mut self.heads {
            for mix in &mut head.mixes {
                mix.step(update.slowed(MIX_RATE));
            }
            for layer in &mut head.layers {
                layer.step(update.slowed(LAYER_RATE));
            }
        }
    }

    /// The losses on `example`. With `learn`, their gradient is gathered too.
    pub(super) fn run(&mut self, example: &Example, learn: bool) -> Losses {
        let (tables, head) = (
            &mut self.tables[example.table],
            &mut self.heads[example.head],
        );
        let (level, points) = (Level::new(), &mut self.points);
        dispatch!(level, _simd => embed(&tables.embedding, example, points));
        for (b, mixing) in self.mixings.iter_mut().enumerate() {
            let weights = (&tables.gates[b], &head.mixes[b]);
            dispatch!(level, simd => mixing.forward(simd, weights, &example.points, points));
        }
        let work = (&mut points[..], &mut self.d_logits);
        let losses = dispatch!(level, _simd => conclude(&mut head.layers, example, work, learn));
        if learn {
            for (b, mixing) in self.mixings.iter_mut().enumerate().rev() {
                let weights = (&mut tables.gates[b], &mut head.mixes[b]);
                dispatch!(level, simd => mixing.backward(simd, weights, &example.points, points));
            }
            dispatch!(level, _simd => {
                for ((_, inputs), &Aligned(slopes)) in example.points.iter().zip(&*points) {
                    for &row in inputs.rows().as_flattened() {
                        let gradient = &mut tables.embedding.gradient[usize::from(row)];
                        add_scaled(&mut gradient.0, 1.0, &slopes);
                    }
                }
            });
        }
        losses
    }
}

#[inline(always)]
fn embed(embedding: &Embedding, example: &Example, points: &mut Vec<Aligned<CHANNELS>>) {
    points.clear();
    for (_, inputs) in &example.points {
        let mut sum = [0.0; CHANNELS];
        for &row in inputs.rows().as_flattened() {
            add_scaled(&mut sum, 1.0, &embedding.rows[usize::from(row)].0);
        }
        points.push(Aligned(sum));
    }
}

/// The losses, given each point's sum. With `learn`, the sums are replaced by their gradient.
#[inline(always)]
fn conclude(
    [trunk, value, output, policy]: &mut [Layer; 4],
    example: &Example,
    (points, d_logits): (&mut [Aligned<CHANNELS>], &mut Vec<f32>),
    learn: bool,
) -> Losses {
    let (mut sum, mut maximum) = ([0.0; CHANNELS], [0.0; CHANNELS]);
    for Aligned(point) in &mut *points {
        *point = clamped(*point, 0.0, POINT_CEILING);
        add_scaled(&mut sum, 1.0 / POOL_DIVISOR as f32, point);
        for (peak, &x) in maximum.iter_mut().zip(&*point) {
            *peak = if x > *peak { x } else { *peak };
        }
    }
    let sum = clamped(sum, 0.0, CEILING);
    let mut pooled = [0.0; 2 * CHANNELS];
    pooled.copy_from_slice([sum, maximum].as_flattened());
    let summary: [f32; SUMMARY] = clamped(trunk.forward(&pooled), 0.0, CEILING);
    let hidden: [f32; HIDDEN] = clamped(value.forward(&summary), 0.0, CEILING);
    let taste: Vector = clamped(policy.forward(&summary), -CEILING, CEILING);
    let [advantage, draw] = output.forward(&hidden);
    let predicted = Evaluation::from_logits(advantage, draw);
    let (value_loss, d_outputs) = value_loss(advantage, predicted, example.target);
    let losses = Losses {
        value: value_loss,
        policy: policy_loss(points, d_logits, &taste, &example.policy),
        policy_weight: policy_weight(predicted, example.target),
    };
    if !learn {
        return losses;
    }

    for slope in &mut *d_logits {
        *slope *= losses.policy_weight;
    }
    let (mut d_hidden, mut d_summary) = ([0.0; HIDDEN], [0.0; SUMMARY]);
    let (mut d_taste, mut d_pooled) = ([0.0; CHANNELS], [0.0; 2 * CHANNELS]);
    for (Aligned(point), &d_logit) in points.iter().zip(&*d_logits) {
        add_scaled(&mut d_taste, d_logit, point);
    }
    output.backward(&hidden, &d_outputs, &mut d_hidden);
    let d_hidden = gated(d_hidden, &hidden, 0.0, CEILING);
    value.backward(&summary, &d_hidden, &mut d_summary);
    let d_taste = gated(d_taste, &taste, -CEILING, CEILING);
    policy.backward(&summary, &d_taste, &mut d_summary);
    let d_summary = gated(d_summary, &summary, 0.0, CEILING);
    trunk.backward(&pooled, &d_summary, &mut d_pooled);
    let d_pooled: &[Vector] = d_pooled.as_chunks().0;
    let (mut d_each, mut d_maximum) = ([0.0; CHANNELS], d_pooled[1]);
    let d_sum = gated(d_pooled[0], &sum, 0.0, CEILING);
    add_scaled(&mut d_each, 1.0 / POOL_DIVISOR as f32, &d_sum);
    for (Aligned(point), &d_logit) in points.iter_mut().zip(&*d_logits) {
        let mut d_point = d_each;
        add_scaled(&mut d_point, d_logit, &taste);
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
