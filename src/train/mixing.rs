//! One mixing block in training: what the points tell each other, and its gradient.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::embedding::Variant;
use super::layer::Layer;
use super::vector::{Aligned, add_scaled, clamped, gated};
use crate::eval::features::{GATE_ROWS, GRID, Inputs, cell};
use crate::eval::network::{CHANNELS, MAX_MESSAGE, MESSAGE, ONE};
use crate::rules::Point;

const CEILING: f32 = MAX_MESSAGE as f32 / ONE as f32;
const PARTS: usize = CHANNELS / MESSAGE;

type Grid = Box<[Aligned<MESSAGE>; GRID]>;

/// What a block remembers of an example between its two passes.
pub(super) struct Mixing {
    /// Which block it is, and so which channels are its messages.
    block: usize,
    /// Zero but for the cells of `speakers`.
    messages: Grid,
    speakers: Vec<Point>,
    d_messages: Grid,
    aggregates: Vec<Aligned<MESSAGE>>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], part: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[part * MESSAGE..][..MESSAGE])
}

#[inline(always)]
fn add<S: Simd>(simd: S, values: &mut [f32], part: usize, terms: f32x16<S>) {
    (load(simd, values, part) + terms).store_slice(&mut values[part * MESSAGE..][..MESSAGE]);
}

/// Runs `$body` for the near and far half of each ray, unrolled so that every cell is
/// a constant away from the point's.
macro_rules! for_each_half_ray {
    (|$ray:ident, $half:ident| $body:block) => {
        for_each_half_ray!($ray, $half, $body, 0 1 2 3 4 5 6 7)
    };
    ($ray:ident, $half:ident, $body:block, $($number:literal)*) => {{$(
        let $ray = $number;
        for $half in [0, 1] $body
    )*}};
}

#[inline(always)]
fn cells(point: Point, ray: usize, half: usize) -> [usize; 2] {
    let first = 2 * half as isize + 1;
    [cell(point, ray, first), cell(point, ray, first + 1)]
}

impl Mixing {
    pub(super) fn new(block: usize) -> Mixing {
        Mixing {
            block,
            messages: Box::new([Aligned::ZERO; GRID]),
            speakers: Vec::new(),
            d_messages: Box::new([Aligned::ZERO; GRID]),
            aggregates: Vec::new(),
        }
    }

    /// Adds to each of `sums` what `layer` makes of its point's aggregate of messages.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(
        &mut self,
        simd: S,
        (gates, layer): (&Variant<{ 2 * MESSAGE }>, &Layer),
        points: &[Inputs],
        sums: &mut [Aligned<CHANNELS>],
    ) {
        for point in self.speakers.drain(..) {
            self.messages[cell(point, 0, 0)] = Aligned::ZERO;
        }
        for (&Inputs { point, .. }, sum) in points.iter().zip(&*sums) {
            let part = sum.0.as_chunks().0[self.block];
            self.messages[cell(point, 0, 0)].0 = clamped(part, 0.0, CEILING);
            self.speakers.push(point);
        }
        let gates = &gates.rows[..GATE_ROWS];
        self.aggregates.clear();
        for inputs in points {
            let mut aggregate = [f32x16::splat(simd, 0.0); 2];
            for_each_half_ray!(|ray, half| {
                let ([own, other], [a, b]) = (inputs.gates(ray), cells(inputs.point, ray, half));
                let message =
                    load(simd, &self.messages[a].0, 0) + load(simd, &self.messages[b].0, 0);
                let gate = load(simd, &gates[own].0, half) + load(simd, &gates[other].0, half);
                aggregate[half] = message.mul_add(gate, aggregate[half]);
            });
            self.aggregates
                .push(Aligned((aggregate[0] + aggregate[1]).to_array()));
        }
        let mut columns = [Aligned::<CHANNELS>::ZERO; MESSAGE];
        for (i, &weight) in layer.weights.values.iter().enumerate() {
            columns[i % MESSAGE].0[i / MESSAGE % CHANNELS] = weight;
        }
        let biases = &layer.biases.values[..CHANNELS];
        for (aggregate, sum) in self.aggregates.iter().zip(sums) {
            let mut parts = [f32x16::splat(simd, 0.0); PARTS];
            for (&input, column) in aggregate.0.iter().zip(&columns) {
                for (i, part) in parts.iter_mut().enumerate() {
                    *part = load(simd, &column.0, i).mul_add(input, *part);
                }
            }
            for (i, part) in parts.into_iter().enumerate() {
                add(simd, &mut sum.0, i, part + load(simd, biases, i));
            }
        }
    }

    /// Turns `slopes` from the gradient after the block into that before it, and adds
    /// to the gradients of `gates` and `layer`.
    #[inline(always)]
    pub(super) fn backward<S: Simd>(
        &mut self,
        simd: S,
        (gates, layer): (&mut Variant<{ 2 * MESSAGE }>, &mut Layer),
        points: &[Inputs],
        slopes: &mut [Aligned<CHANNELS>],
    ) {
        self.gather_layer_gradient(simd, layer, slopes);
        // Only these cells are read below. The others gather what nobody needs.
        for &point in &self.speakers {
            self.d_messages[cell(point, 0, 0)] = Aligned::ZERO;
        }
        let (rows, d_rows) = (&gates.rows[..GATE_ROWS], &mut gates.gradient[..GATE_ROWS]);
        let mut weights = [Aligned::<MESSAGE>::ZERO; CHANNELS];
        for (row, values) in weights.iter_mut().zip(layer.weights.values.as_chunks().0) {
            row.0 = *values;
        }
        for (inputs, slopes) in points.iter().zip(&*slopes) {
            let mut parts = [f32x16::splat(simd, 0.0); 4];
            for (slopes, weights) in slopes.0.chunks_exact(4).zip(weights.chunks_exact(4)) {
                for (i, part) in parts.iter_mut().enumerate() {
                    *part = load(simd, &weights[i].0, 0).mul_add(slopes[i], *part);
                }
            }
            let d_heard = (parts[0] + parts[1]) + (parts[2] + parts[3]);
            for_each_half_ray!(|ray, half| {
                let ([own, other], [a, b]) = (inputs.gates(ray), cells(inputs.point, ray, half));
                let message =
                    load(simd, &self.messages[a].0, 0) + load(simd, &self.messages[b].0, 0);
                let gate = load(simd, &rows[own].0, half) + load(simd, &rows[other].0, half);
                add(simd, &mut d_rows[own].0, half, d_heard * message);
                add(simd, &mut d_rows[other].0, half, d_heard * message);
                add(simd, &mut self.d_messages[a].0, 0, d_heard * gate);
                add(simd, &mut self.d_messages[b].0, 0, d_heard * gate);
            });
        }
        for (&point, slopes) in self.speakers.iter().zip(slopes) {
            let at = cell(point, 0, 0);
            let d_part = gated(self.d_messages[at].0, &self.messages[at].0, 0.0, CEILING);
            add_scaled(&mut slopes.0.as_chunks_mut().0[self.block], 1.0, &d_part);
        }
    }

    #[inline(always)]
    fn gather_layer_gradient<S: Simd>(
        &self,
        simd: S,
        layer: &mut Layer,
        slopes: &[Aligned<CHANNELS>],
    ) {
        let gradients = layer.weights.gradient.chunks_exact_mut(4 * MESSAGE);
        for (group, gradient) in gradients.enumerate().take(CHANNELS / 4) {
            let mut parts = [f32x16::splat(simd, 0.0); 4];
            for (aggregate, slopes) in self.aggregates.iter().zip(slopes) {
                for (i, part) in parts.iter_mut().enumerate() {
                    *part = load(simd, &aggregate.0, 0).mul_add(slopes.0[4 * group + i], *part);
                }
            }
            for (i, part) in parts.into_iter().enumerate() {
                add(simd, gradient, i, part);
            }
        }
        let mut biases = [0.0; CHANNELS];
        for slopes in slopes {
            add_scaled(&mut biases, 1.0, &slopes.0);
        }
        add_scaled(
            &mut layer.biases.gradient.as_chunks_mut().0[0],
            1.0,
            &biases,
        );
    }
}
