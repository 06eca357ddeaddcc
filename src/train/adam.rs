//! A block of parameters with its gradient, updated by AdamW.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
/// Large enough to damp the steps of rows that are almost never seen.
const EPSILON: f32 = 1e-6;

/// The factors of one step that all parameters share.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub(super) rate: f32,
    /// Turns a summed gradient into a mean.
    pub(super) scale: f32,
}

impl Update {
    pub(super) fn slowed(self, factor: f32) -> Update {
        let rate = self.rate * factor;
        Update { rate, ..self }
    }
}

pub(super) struct Parameters {
    pub(super) values: Vec<f32>,
    pub(super) gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: u32,
}

impl Parameters {
    pub(super) fn new(length: usize, initial: impl FnMut() -> f32) -> Parameters {
        Parameters {
            values: std::iter::repeat_with(initial).take(length).collect(),
            gradient: vec![0.0; length],
            mean: vec![0.0; length],
            square: vec![0.0; length],
            steps: 0,
        }
    }

    /// Random values within `bound` of zero.
    pub(super) fn uniform(length: usize, bound: f32, rng: &mut Xoshiro256PlusPlus) -> Parameters {
        Parameters::new(length, || bound * (2.0 * rng.random::<f32>() - 1.0))
    }

    /// Takes one step, keeps every value within `limit`, and clears the gradient.
    #[inline(always)]
    pub(super) fn step(&mut self, update: Update, decay: f32, limit: f32) {
        // Added to each moment so that it never becomes subnormal, which is very slow.
        const FLOOR: f32 = 1e-20;
        self.steps += 1;
        let unbias = |beta: f32| 1.0 - libm::powf(beta, self.steps as f32);
        let rate = update.rate * unbias(BETA2).sqrt() / unbias(BETA1);
        let keep = 1.0 - update.rate * decay;
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((value, gradient), (mean, square)) in
            self.values.iter_mut().zip(&mut self.gradient).zip(moments)
        {
            let slope = std::mem::take(gradient) * update.scale;
            *mean = BETA1 * *mean + (1.0 - BETA1) * slope + FLOOR;
            *square = BETA2 * *square + (1.0 - BETA2) * slope * slope + FLOOR;
            let moved = *value * keep - rate * *mean / (square.sqrt() + EPSILON);
            *value = moved.clamp(-limit, limit);
        }
    }
}
