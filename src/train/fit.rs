//! The training loop.

use std::fmt;

use fearless_simd::{Level, dispatch};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::adam::Update;
use super::model::Model;
use super::samples::{Example, Sample, Samples};
use crate::eval::Weights;

const BATCH: usize = 512;
/// The share of the steps over which the rate rises to its peak; it then falls to zero.
const WARM_UP: f32 = 0.02;

/// What to train, how long and how fast.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) epochs: u32,
    /// The most positions in an epoch, which draws them at random.
    pub(crate) positions: usize,
    pub(crate) peak_rate: f32,
    pub(crate) seed: u64,
    /// The network's mixing blocks.
    pub(crate) blocks: usize,
}

/// Mean divergences from the targets, in nats.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MeanLoss {
    pub(crate) value: f64,
    pub(crate) policy: f64,
}

impl fmt::Display for MeanLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "value {:.4} policy {:.4}", self.value, self.policy)
    }
}

impl MeanLoss {
    fn add(&mut self, other: MeanLoss, weight: f64) {
        self.value += weight * other.value;
        self.policy += weight * other.policy;
    }
}

/// A network being trained.
pub(crate) struct Fit {
    samples: Samples,
    schedule: Schedule,
    model: Model,
    rng: Xoshiro256PlusPlus,
    steps: u32,
}

impl Fit {
    pub(crate) fn new(samples: Samples, schedule: Schedule) -> Fit {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(schedule.seed);
        Fit {
            model: Model::new(samples.game(), schedule.blocks, &mut rng),
            samples,
            schedule,
            rng,
            steps: 0,
        }
    }

    /// Replaces the random first weights by those of a file, which may be of another game,
    /// or by this game's embedded ones. Returns false if `weights` has neither.
    pub(crate) fn start_from(&mut self, weights: &Weights) -> bool {
        let game = weights.game().unwrap_or(self.samples.game());
        let network = weights.network(&game);
        network.inspect(|n| self.model.start_from(n)).is_some()
    }

    /// One pass over the training positions. `on_batch` is told how many more are done.
    pub(crate) fn epoch(&mut self, mut on_batch: impl FnMut(usize)) -> MeanLoss {
        let mut order = self.samples.training.clone();
        order.shuffle(&mut self.rng);
        order.truncate(self.schedule.positions);
        let all_steps = order.len().div_ceil(BATCH) as f32 * self.schedule.epochs as f32;
        let mut mean = MeanLoss::default();
        for batch in order.chunks(BATCH) {
            let progress = (self.steps as f32 + 0.5) / all_steps;
            self.steps += 1;
            let update = Update {
                rate: self.schedule.peak_rate * (progress / WARM_UP).min(1.0 - progress),
                scale: 1.0 / BATCH as f32,
                count: self.steps,
            };
            mean.add(self.pass(batch, Some(update)), 1.0 / order.len() as f64);
            on_batch(batch.len());
        }
        mean
    }

    /// The loss on the games that training never sees, if there are any.
    pub(crate) fn held_out_loss(&mut self) -> Option<MeanLoss> {
        let samples = self.samples.held_out.clone();
        let mut mean = MeanLoss::default();
        mean.add(self.pass(&samples, None), 1.0 / samples.len() as f64);
        (!samples.is_empty()).then_some(mean)
    }

    /// The summed losses of `samples`, learning from them if there is an `update`.
    fn pass(&mut self, samples: &[Sample], update: Option<Update>) -> MeanLoss {
        let (mut sum, mut example) = (MeanLoss::default(), Example::default());
        for &sample in samples {
            dispatch!(Level::new(), _simd => self.samples.describe(sample, &mut example));
            let losses = self.model.run(&example, update.is_some());
            sum.value += f64::from(losses.value);
            sum.policy += f64::from(losses.policy);
        }
        if let Some(update) = update {
            dispatch!(Level::new(), _simd => self.model.step(update));
        }
        sum
    }

    /// The weights file of the network as it stands.
    pub(crate) fn weights_file(&self) -> Vec<u8> {
        self.model.quantise().to_bytes()
    }
}
