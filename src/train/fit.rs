//! Fitting networks to samples, batch by batch.

use std::fmt;
use std::ops::AddAssign;

use fearless_simd::{Level, dispatch};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::adam::Update;
use super::model::Model;
use super::samples::{Example, Place, Samples};
use crate::eval::network::Network;

const BATCH: usize = 512;
/// The share of the positions over which the rate rises to its peak; it then falls to zero.
const WARM_UP: f32 = 0.02;
const BLOCKS: usize = 2;

/// What to train, how long and how fast.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) epochs: u32,
    /// The most positions in an epoch, which draws them at random.
    pub(crate) positions: usize,
    pub(crate) peak_rate: f32,
    pub(crate) seed: u64,
    /// The mixing blocks. By default none of the start's is lost.
    pub(crate) blocks: Option<usize>,
}

/// Divergences from the targets, in nats, summed over some positions. It prints their means.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loss {
    pub(super) value: f64,
    pub(super) policy: f64,
    positions: f64,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, policy] = [self.value, self.policy].map(|sum| sum / self.positions);
        write!(f, "value {value:.4} policy {policy:.4}")
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Loss) {
        self.value += other.value;
        self.policy += other.policy;
        self.positions += other.positions;
    }
}

/// The networks of the samples' games, being trained.
pub(crate) struct Fit {
    samples: Samples,
    schedule: Schedule,
    model: Model,
    rng: Xoshiro256PlusPlus,
    learned: usize,
}

impl Fit {
    /// `starts` has each game's first weights, or `None` for random ones.
    pub(crate) fn new(samples: Samples, schedule: Schedule, starts: &[Option<Network>]) -> Fit {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(schedule.seed);
        let most = starts
            .iter()
            .flatten()
            .map(Network::blocks)
            .fold(BLOCKS, usize::max);
        let mut model = Model::new(samples.members(), schedule.blocks.unwrap_or(most), &mut rng);
        for (member, start) in starts.iter().enumerate() {
            start
                .iter()
                .for_each(|start| model.start_from(member, start));
        }
        Fit {
            samples,
            schedule,
            model,
            rng,
            learned: 0,
        }
    }

    /// The positions of one epoch. Each batch is of one game.
    pub(crate) fn batches(&mut self) -> Vec<Vec<Place>> {
        let mut order = self.samples.training.clone();
        order.shuffle(&mut self.rng);
        order.truncate(self.schedule.positions);
        order.sort_by_cached_key(|&place| self.samples.member(place));
        let games = order.chunk_by(|&a, &b| self.samples.member(a) == self.samples.member(b));
        let mut batches: Vec<_> = games.flat_map(|g| g.chunks(BATCH)).map(Vec::from).collect();
        batches.shuffle(&mut self.rng);
        batches
    }

    /// Takes one step, and returns the loss before it.
    pub(crate) fn learn(&mut self, batch: &[Place]) -> Loss {
        let each = self.schedule.positions.min(self.samples.training.len());
        let done = self.learned + batch.len() / 2;
        let progress = (done as f32 + 0.5) / (each as f32 * self.schedule.epochs as f32);
        self.learned += batch.len();
        let update = Update {
            rate: self.schedule.peak_rate * (progress / WARM_UP).min(1.0 - progress).max(0.0),
            scale: 1.0 / BATCH as f32,
        };
        let (member, loss) = (self.samples.member(batch[0]), self.pass(batch, true));
        dispatch!(Level::new(), _simd => self.model.step(member, update));
        loss
    }

    /// The loss on the first network's games that training never sees, if there are any.
    pub(crate) fn held_out_loss(&mut self) -> Option<Loss> {
        let mut places = self.samples.held_out.clone();
        places.retain(|&place| self.samples.member(place) == 0);
        (!places.is_empty()).then(|| self.pass(&places, false))
    }

    /// The loss on some positions of one game. With `learn`, its gradient is gathered too.
    fn pass(&mut self, places: &[Place], learn: bool) -> Loss {
        let (mut sum, mut example) = (Loss::default(), Example::default());
        let member = self.samples.member(places[0]);
        self.model.prepare(member);
        for &place in places {
            self.samples.describe(place, &mut example);
            let losses = self.model.run(member, &example, learn);
            sum += Loss {
                value: losses.value.into(),
                policy: losses.policy.into(),
                positions: 1.0,
            };
        }
        sum
    }

    /// The weights file of one game's network as it stands.
    pub(crate) fn weights_file(&mut self, member: usize) -> Vec<u8> {
        self.model.quantise(member).to_bytes()
    }
}
