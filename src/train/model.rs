//! The network in floating point: its loss, its gradient and its conversion to integers.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rand::rngs::Xoshiro256PlusPlus;

use super::adam::Update;
use super::embedding::{Embedding, Gates};
use super::head::Head;
use super::loss::Losses;
use super::mixing::Mixing;
use super::samples::Example;
use super::vector::{Aligned, add_scaled};
use crate::eval::features;
use crate::eval::network::{CHANNELS, Network};
use crate::rules::Rules;

/// The network of one game.
pub(super) struct Member {
    game: Rules,
    /// Its variants of each table.
    pub(super) variants: Range<usize>,
    pub(super) heads: Vec<Head>,
}

pub(super) struct Model {
    pub(super) embedding: Embedding,
    pub(super) gates: Vec<Gates>,
    pub(super) members: Vec<Member>,
    /// Working space: each point's activations, which become their gradient.
    points: Vec<Aligned<CHANNELS>>,
    mixings: Vec<Mixing>,
}

impl Model {
    pub(super) fn new(games: &[Rules], blocks: usize, rng: &mut Xoshiro256PlusPlus) -> Model {
        let (k, mut variants) = (games[0].k() as u32, 0);
        let mut member = |&game: &Rules| {
            let first = variants;
            variants += features::table_count(&game);
            let heads = (0..features::head_count(&game)).map(|_| Head::new(blocks, rng));
            Member {
                game,
                variants: first..variants,
                heads: heads.collect(),
            }
        };
        let members = games.iter().map(&mut member).collect();
        Model {
            embedding: Embedding::for_lines_of(k, variants, rng),
            gates: (0..blocks)
                .map(|_| Gates::for_lines_of(k, variants, rng))
                .collect(),
            members,
            points: Vec::new(),
            mixings: (0..blocks).map(Mixing::new).collect(),
        }
    }

    /// Gives one member the weights of `network`, as far as it has blocks.
    pub(super) fn start_from(&mut self, member: usize, network: &Network) {
        let member = &mut self.members[member];
        for (variant, old) in member.variants.clone().zip(&network.tables) {
            self.embedding.start_from(variant, &old.embedding);
            for (gates, old) in self.gates.iter_mut().zip(&old.gates) {
                gates.start_from(variant, old);
            }
        }
        for (head, old) in member.heads.iter_mut().zip(&network.heads) {
            head.start_from(old);
        }
    }

    /// Readies one member to run. A step of any member changes the tables of all.
    pub(super) fn prepare(&mut self, member: usize) {
        let variants = &self.members[member].variants;
        dispatch!(Level::new(), _simd => {
            self.embedding.sum_parts(variants.clone());
            for gates in &mut self.gates {
                gates.sum_parts(variants.clone());
            }
        });
    }

    pub(super) fn quantise(&mut self, member: usize) -> Network {
        self.prepare(member);
        let member = &self.members[member];
        let mut network = Network::zeroed(member.game, self.mixings.len());
        for (new, variant) in network.tables.iter_mut().zip(member.variants.clone()) {
            new.embedding = self.embedding.quantise(variant);
            new.gates = self.gates.iter().map(|g| g.quantise(variant)).collect();
        }
        for (new, head) in network.heads.iter_mut().zip(&member.heads) {
            head.quantise(new);
        }
        network
    }

    /// Applies the gradient that one member has gathered since the last step.
    #[inline(always)]
    pub(super) fn step(&mut self, member: usize, update: Update) {
        let member = &mut self.members[member];
        self.embedding.step(member.variants.clone(), update);
        for gates in &mut self.gates {
            gates.step(member.variants.clone(), update);
        }
        for head in &mut member.heads {
            head.step(update);
        }
    }

    /// The losses of a prepared member on `example`. With `learn`, their gradient is gathered too.
    pub(super) fn run(&mut self, member: usize, example: &Example, learn: bool) -> Losses {
        let member = &mut self.members[member];
        let variant = member.variants.start + example.table;
        let (embedding, head) = (
            &mut self.embedding.variants[variant],
            &mut member.heads[example.head],
        );
        let (level, points) = (Level::new(), &mut self.points);
        dispatch!(level, _simd => embed(&embedding.rows, example, points));
        for (b, mixing) in self.mixings.iter_mut().enumerate() {
            let weights = (&self.gates[b].variants[variant], &head.mixes[b]);
            dispatch!(level, simd => mixing.forward(simd, weights, &example.points, points));
        }
        let losses = dispatch!(level, _simd => head.conclude(example, points, learn));
        if learn {
            for (b, mixing) in self.mixings.iter_mut().enumerate().rev() {
                let weights = (&mut self.gates[b].variants[variant], &mut head.mixes[b]);
                dispatch!(level, simd => mixing.backward(simd, weights, &example.points, points));
            }
            dispatch!(level, _simd => {
                for (inputs, &Aligned(slopes)) in example.points.iter().zip(&*points) {
                    for row in inputs.rows() {
                        add_scaled(&mut embedding.gradient[row].0, 1.0, &slopes);
                    }
                }
            });
        }
        losses
    }
}

#[inline(always)]
fn embed(rows: &[Aligned<CHANNELS>], example: &Example, points: &mut Vec<Aligned<CHANNELS>>) {
    points.clear();
    for inputs in &example.points {
        let mut sum = [0.0; CHANNELS];
        for row in inputs.rows() {
            add_scaled(&mut sum, 1.0, &rows[row].0);
        }
        points.push(Aligned(sum));
    }
}
