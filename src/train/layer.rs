//! A fully connected layer in training.

use rand::rngs::Xoshiro256PlusPlus;

use super::adam::{Parameters, Update};
use super::vector::{add_scaled, dot};
use crate::eval::network::{Dense, MAX_BIAS, MAX_WEIGHT, WEIGHT_ONE};

const DECAY: f32 = 0.02;
const FIRST_BIAS: f32 = 0.05;

/// The weights are indexed `[output][input]`.
pub(super) struct Layer {
    pub(super) weights: Parameters,
    pub(super) biases: Parameters,
    /// The integer that stands for a bias of 1.
    bias_one: f32,
}

impl Layer {
    /// A random layer, for inputs in which the integer `input_one` will stand for 1.
    pub(super) fn new(shape: (usize, usize), input_one: i32, rng: &mut Xoshiro256PlusPlus) -> Self {
        let (inputs, outputs) = shape;
        Layer {
            weights: Parameters::uniform(inputs * outputs, (1.0 / inputs as f32).sqrt(), rng),
            biases: Parameters::new(outputs, || FIRST_BIAS),
            bias_one: (input_one * WEIGHT_ONE) as f32,
        }
    }

    /// A layer whose outputs are all zero.
    pub(super) fn zeroed((inputs, outputs): (usize, usize), input_one: i32) -> Layer {
        Layer {
            weights: Parameters::new(inputs * outputs, || 0.0),
            biases: Parameters::new(outputs, || 0.0),
            bias_one: (input_one * WEIGHT_ONE) as f32,
        }
    }

    #[inline(always)]
    pub(super) fn forward<const IN: usize, const OUT: usize>(
        &self,
        inputs: &[f32; IN],
    ) -> [f32; OUT] {
        let mut outputs = [0.0; OUT];
        for (i, weights) in self.weights.values.as_chunks().0.iter().enumerate() {
            outputs[i] = self.biases.values[i] + dot(weights, inputs);
        }
        outputs
    }

    /// Adds to the layer's gradient, and to `back` the gradient of its inputs.
    #[inline(always)]
    pub(super) fn backward<const IN: usize>(
        &mut self,
        inputs: &[f32; IN],
        slopes: &[f32],
        back: &mut [f32; IN],
    ) {
        for (i, &slope) in slopes.iter().enumerate().filter(|&(_, &s)| s != 0.0) {
            self.biases.gradient[i] += slope;
            let gradient = &mut self.weights.gradient.as_chunks_mut().0[i];
            add_scaled(gradient, slope, inputs);
            add_scaled(back, slope, &self.weights.values.as_chunks().0[i]);
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, update: Update) {
        let limit = f32::from(MAX_WEIGHT) / WEIGHT_ONE as f32;
        self.weights.step(update, DECAY, limit);
        self.biases
            .step(update, 0.0, MAX_BIAS as f32 / self.bias_one);
    }

    /// Takes over `dense`. An output with no weights, such as version 1 lacks, keeps its
    /// random ones, without which it could not learn.
    pub(super) fn start_from(&mut self, dense: &Dense) {
        let rows = self.weights.values.chunks_exact_mut(dense.inputs);
        for (output, (row, bias)) in rows.zip(&mut self.biases.values).enumerate() {
            if (0..dense.inputs).any(|input| dense.weight(input, output) != 0) {
                *bias = dense.biases[output] as f32 / self.bias_one;
                for (input, weight) in row.iter_mut().enumerate() {
                    *weight = f32::from(dense.weight(input, output)) / WEIGHT_ONE as f32;
                }
            }
        }
    }

    pub(super) fn quantise(&self, dense: &mut Dense) {
        let inputs = dense.inputs;
        for (i, weight) in self.weights.values.iter().enumerate() {
            *dense.weight_mut(i % inputs, i / inputs) = (weight * WEIGHT_ONE as f32).round() as i16;
        }
        for (bias, value) in dense.biases.iter_mut().zip(&self.biases.values) {
            *bias = (value * self.bias_one).round() as i32;
        }
    }
}
