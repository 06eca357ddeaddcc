//! Integer vector kernels, written once and compiled for each instruction set.
//!
//! Integer sums do not depend on their order, so every level gives the same bits.
//! All of these must be inlined into a `dispatch!` to get its instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x16, i16x32, i32x16};

use super::features::{GATE_ROWS, GRID, Inputs, cell};
use super::network::{
    CHANNELS, Dense, GATE_ONE, GROUP, Gate, HEARD_ONE, MAX_MESSAGE, MAX_POINT, MESSAGE, ONE, Row,
    Vector, WEIGHT_ONE,
};
use crate::rules::Point;

const LANES: usize = 32;
const CHUNKS: usize = CHANNELS / LANES;
/// Scales a message so that the high half of its product with a gate is in `HEARD_ONE`s.
const MESSAGE_SHIFT: u32 = (HEARD_ONE * (1 << 16) / (ONE * GATE_ONE)).ilog2();
/// Each product is rounded down. This gives back what they lose on average.
const HEARD_ROUNDING: i16 = 2;
const MIX_SHIFT: u32 = (HEARD_ONE * WEIGHT_ONE / ONE).ilog2();

/// What a point tells those on its rays.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Message([i16; MESSAGE]);

/// The levels that this processor can run, best first, down to the portable fallback.
pub(crate) fn simd_levels() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(
            best.as_avx512()
                .map(|simd| ("AVX-512", Level::Avx512(simd))),
        );
        levels.extend(best.as_avx2().map(|simd| ("AVX2", Level::Avx2(simd))));
        levels.extend(best.as_sse2().map(|simd| ("SSE2", Level::Sse2(simd))));
    }
    #[cfg(target_arch = "aarch64")]
    levels.extend(
        Level::new()
            .as_neon()
            .map(|simd| ("NEON", Level::Neon(simd))),
    );
    levels.push(("scalar", Level::fallback()));
    levels
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[i16], chunk: usize) -> i16x32<S> {
    i16x32::from_slice(simd, &values[chunk * LANES..][..LANES])
}

/// The sum of a point's rows.
#[inline(always)]
pub(super) fn embed<S: Simd>(simd: S, table: &[Vector], inputs: &Inputs, sum: &mut Vector) {
    let mut sums = [i16x32::splat(simd, 0); CHUNKS];
    for &row in inputs.rows().as_flattened() {
        let row = &table[usize::from(row)].0;
        for (chunk, sum) in sums.iter_mut().enumerate() {
            *sum += load(simd, row, chunk);
        }
    }
    for (sum, out) in sums.into_iter().zip(sum.0.chunks_exact_mut(LANES)) {
        sum.store_slice(out);
    }
}

/// Changes `sum` from holding the rows `old` to holding the rows `new`.
#[inline(always)]
pub(super) fn exchange<S: Simd>(
    simd: S,
    table: &[Vector],
    (old, new): ([u16; 2], [u16; 2]),
    sum: &mut Vector,
) {
    for (old, new) in old.into_iter().zip(new) {
        if old != new {
            let (old, new) = (&table[usize::from(old)].0, &table[usize::from(new)].0);
            for (chunk, out) in sum.0.chunks_exact_mut(LANES).enumerate() {
                let change = load(simd, new, chunk) - load(simd, old, chunk);
                (load(simd, out, 0) + change).store_slice(out);
            }
        }
    }
}

#[inline(always)]
pub(super) fn message<S: Simd>(simd: S, point: &Vector, block: usize) -> Message {
    let part = i16x16::from_slice(simd, &point.0[block * MESSAGE..][..MESSAGE]);
    Message((part.max(0).min(MAX_MESSAGE) << MESSAGE_SHIFT).to_array())
}

/// The gated sum of the messages on the rays of `point`.
#[inline(always)]
pub(super) fn hear<S: Simd>(
    simd: S,
    messages: &[Message; GRID],
    gates: &[Gate; GATE_ROWS],
    (point, inputs): (Point, &Inputs),
) -> Message {
    let mut sums = [i16x16::splat(simd, HEARD_ROUNDING); 2];
    // Unrolled, every cell is a constant away from the point's.
    macro_rules! rays {
        ($($ray:literal)*) => {$(
            let [own, other] = inputs.gates($ray);
            for (half, sum) in sums.iter_mut().enumerate() {
                let first = 2 * half as isize + 1;
                let said = i16x16::from_slice(simd, &messages[cell(point, $ray, first)].0)
                    + i16x16::from_slice(simd, &messages[cell(point, $ray, first + 1)].0);
                let gate = i16x16::from_slice(simd, &gates[own].0[half * MESSAGE..][..MESSAGE])
                    + i16x16::from_slice(simd, &gates[other].0[half * MESSAGE..][..MESSAGE]);
                *sum = sum.saturating_add(high_product(simd, said, gate));
            }
        )*};
    }
    rays!(0 1 2 3 4 5 6 7);
    Message(sums[0].saturating_add(sums[1]).to_array())
}

/// The compiler knows this as one instruction.
#[inline(always)]
fn high_product<S: Simd>(simd: S, a: i16x16<S>, b: i16x16<S>) -> i16x16<S> {
    let (mut a, b) = (a.to_array(), b.to_array());
    for (a, b) in a.iter_mut().zip(b) {
        *a = ((i32::from(*a) * i32::from(b)) >> 16) as i16;
    }
    i16x16::from_slice(simd, &a)
}

/// Adds to `point` what `layer` makes of what it has heard.
#[inline(always)]
pub(super) fn mix<S: Simd>(simd: S, layer: &Dense, heard: &Message, point: &mut Vector) {
    let biases = &layer.biases[..CHANNELS];
    let mut sums = [i32x16::splat(simd, 0); CHANNELS / GROUP];
    for (sum, biases) in sums.iter_mut().zip(biases.chunks_exact(GROUP)) {
        *sum = i32x16::from_slice(simd, biases) + (1 << (MIX_SHIFT - 1));
    }
    accumulate(simd, layer, &heard.0, &mut sums);
    for (sums, out) in sums.chunks_exact(2).zip(point.0.chunks_exact_mut(LANES)) {
        let change: i16x32<S> = (sums[0] >> MIX_SHIFT).saturating_narrow(sums[1] >> MIX_SHIFT);
        load(simd, out, 0).saturating_add(change).store_slice(out);
    }
}

/// Clamps the points, and returns their sum and their maximum.
#[inline(always)]
pub(super) fn pool<S: Simd>(simd: S, points: &mut [Vector]) -> ([i32; CHANNELS], Vector) {
    let zeros = [i16x32::splat(simd, 0); CHUNKS];
    let (mut total, mut peaks) = ([0; CHANNELS], zeros);
    for batch in points.chunks_mut((i16::MAX / MAX_POINT) as usize) {
        let mut sums = zeros;
        for point in batch {
            for (chunk, out) in point.0.chunks_exact_mut(LANES).enumerate() {
                let clamped = load(simd, out, 0).max(0).min(MAX_POINT);
                clamped.store_slice(out);
                sums[chunk] += clamped;
                peaks[chunk] = peaks[chunk].max(clamped);
            }
        }
        for (sum, total) in sums.into_iter().zip(total.chunks_exact_mut(LANES)) {
            let (low, high) = sum.widen();
            let (total_low, total_high) = total.split_at_mut(LANES / 2);
            (i32x16::from_slice(simd, total_low) + low).store_slice(total_low);
            (i32x16::from_slice(simd, total_high) + high).store_slice(total_high);
        }
    }
    let mut maximum = Row::ZERO;
    for (peak, out) in peaks.into_iter().zip(maximum.0.chunks_exact_mut(LANES)) {
        peak.store_slice(out);
    }
    (total, maximum)
}

#[inline(always)]
fn accumulate<S: Simd, const IN: usize, const GROUPS: usize>(
    simd: S,
    layer: &Dense,
    inputs: &[i16; IN],
    sums: &mut [i32x16<S>; GROUPS],
) {
    let weights = layer.weights[..IN / 2 * GROUPS].chunks_exact(GROUPS);
    for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
        let pair: i16x32<S> = i32x16::splat(simd, bytemuck::cast::<_, i32>(pair)).bitcast();
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum += pair.pairwise_dot_product(load(simd, &weights.0, 0));
        }
    }
}

/// The layer's outputs, in units of `ONE * WEIGHT_ONE`, filled up to whole groups.
#[inline(always)]
pub(super) fn dense<S: Simd, const IN: usize, const GROUPS: usize>(
    simd: S,
    layer: &Dense,
    inputs: &[i16; IN],
) -> [[i32; GROUP]; GROUPS] {
    let mut sums = [i32x16::splat(simd, 0); GROUPS];
    accumulate(simd, layer, inputs, &mut sums);
    let mut outputs = [[0; GROUP]; GROUPS];
    for (sum, out) in sums.into_iter().zip(&mut outputs) {
        sum.store_slice(out);
    }
    for (output, &bias) in outputs.as_flattened_mut().iter_mut().zip(&layer.biases) {
        *output = output.wrapping_add(bias);
    }
    outputs
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[i16; CHANNELS], b: &Vector) -> i32 {
    let mut sum = i32x16::splat(simd, 0);
    for chunk in 0..CHUNKS {
        sum += load(simd, a, chunk).pairwise_dot_product(load(simd, &b.0, chunk));
    }
    sum.reduce_sum()
}
