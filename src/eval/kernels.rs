//! Integer vector kernels, written once and compiled for each instruction set.
//!
//! Integer sums do not depend on their order, so every level gives the same bits.
//! All of these must be inlined into a `dispatch!` to get its instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x16, i16x32, i32x16};

use super::features::{GATE_PAIRS, GRID, Inputs, ROWS, cell};
use super::network::{
    AGGREGATE_ONE, CHANNELS, Dense, GATE_ONE, GROUP, Gate, MAX_MESSAGE, MAX_POINT, MESSAGE, ONE,
    Row, Vector, WEIGHT_ONE,
};

const LANES: usize = 32;
const CHUNKS: usize = CHANNELS / LANES;
/// Scales a message so that the high half of its product with a gate is in `AGGREGATE_ONE`s.
const MESSAGE_SHIFT: u32 = (AGGREGATE_ONE * (1 << 16) / (ONE * GATE_ONE)).ilog2();
/// Each product is rounded down. This gives back what they lose on average.
const AGGREGATE_ROUNDING: i16 = 2;
const MIX_SHIFT: u32 = (AGGREGATE_ONE * WEIGHT_ONE / ONE).ilog2();

/// What a point tells those on its rays.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Message([i16; MESSAGE]);

/// The levels that this processor can run, best first, down to the portable fallback.
#[cfg(not(target_family = "wasm"))]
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
pub(super) fn embed<S: Simd>(simd: S, table: &[Vector; ROWS], inputs: &Inputs, sum: &mut Vector) {
    let mut sums = [i16x32::splat(simd, 0); CHUNKS];
    for row in inputs.rows() {
        let row = &table[row].0;
        for (chunk, sum) in sums.iter_mut().enumerate() {
            *sum = sum.saturating_add(load(simd, row, chunk));
        }
    }
    for (sum, out) in sums.into_iter().zip(sum.0.chunks_exact_mut(LANES)) {
        sum.store_slice(out);
    }
}

#[inline(always)]
pub(super) fn message<S: Simd>(simd: S, point: &Vector, block: usize) -> Message {
    let part = i16x16::from_slice(simd, &point.0[block * MESSAGE..][..MESSAGE]);
    Message((part.max(0).min(MAX_MESSAGE) << MESSAGE_SHIFT).to_array())
}

/// The gated sum of the messages on the rays of `point`.
#[inline(always)]
pub(super) fn aggregate<S: Simd>(
    simd: S,
    messages: &[Message; GRID],
    gates: &[Gate; GATE_PAIRS],
    inputs: &Inputs,
) -> Message {
    let mut sum = i16x32::splat(simd, AGGREGATE_ROUNDING);
    // Unrolled, every cell is a constant away from the point's.
    macro_rules! rays {
        ($($ray:literal)*) => {$(
            let [a, b, c, d] = [1, 2, 3, 4].map(|distance| cell(inputs.point, $ray, distance));
            let near = i16x16::from_slice(simd, &messages[a].0) + i16x16::from_slice(simd, &messages[b].0);
            let far = i16x16::from_slice(simd, &messages[c].0) + i16x16::from_slice(simd, &messages[d].0);
            let gate = load(simd, &gates[inputs.gate_pair($ray)].0, 0);
            sum = sum.saturating_add(high_product(simd, near.combine(far), gate));
        )*};
    }
    rays!(0 1 2 3 4 5 6 7);
    let (near, far) = sum.split();
    Message(near.saturating_add(far).to_array())
}

/// The compiler knows this as one instruction.
#[inline(always)]
fn high_product<S: Simd>(simd: S, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    let (mut a, b) = (a.to_array(), b.to_array());
    for (a, b) in a.iter_mut().zip(b) {
        *a = ((i32::from(*a) * i32::from(b)) >> 16) as i16;
    }
    i16x32::from_slice(simd, &a)
}

/// Adds to each of `points` what `layer` makes of its aggregate.
#[inline(always)]
pub(super) fn mix<S: Simd>(simd: S, layer: &Dense, aggregates: &[Message], points: &mut [Vector]) {
    const GROUPS: usize = CHANNELS / GROUP;
    // The weights for one chunk of the channels fit in the registers of AVX-512.
    for chunk in 0..CHUNKS {
        let mut weights = [[i16x32::splat(simd, 0); 2]; MESSAGE / 2];
        let mut biases = [i32x16::splat(simd, 1 << (MIX_SHIFT - 1)); 2];
        for (half, bias) in biases.iter_mut().enumerate() {
            let group = 2 * chunk + half;
            *bias += i32x16::from_slice(simd, &layer.biases[group * GROUP..][..GROUP]);
            for (pair, weights) in weights.iter_mut().enumerate() {
                weights[half] = load(simd, &layer.weights[pair * GROUPS + group].0, 0);
            }
        }
        for (aggregate, point) in aggregates.iter().zip(&mut *points) {
            let mut sums = biases;
            for (&pair, weights) in aggregate.0.as_chunks().0.iter().zip(&weights) {
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum += repeated(simd, pair).pairwise_dot_product(weights);
                }
            }
            let change: i16x32<S> = (sums[0] >> MIX_SHIFT).saturating_narrow(sums[1] >> MIX_SHIFT);
            let out = &mut point.0[chunk * LANES..][..LANES];
            load(simd, out, 0).saturating_add(change).store_slice(out);
        }
    }
}

#[inline(always)]
fn repeated<S: Simd>(simd: S, pair: [i16; 2]) -> i16x32<S> {
    i32x16::splat(simd, bytemuck::cast::<_, i32>(pair)).bitcast()
}

#[inline(always)]
fn clamped<S: Simd>(simd: S, point: &Vector, chunk: usize) -> i16x32<S> {
    load(simd, &point.0, chunk).max(0).min(MAX_POINT)
}

/// The sum and the maximum of the clamped points.
#[inline(always)]
pub(super) fn pool<S: Simd>(simd: S, points: &[Vector]) -> ([i32; CHANNELS], Vector) {
    let zeros = [i16x32::splat(simd, 0); CHUNKS];
    let (mut total, mut peaks) = ([0; CHANNELS], zeros);
    for batch in points.chunks((i16::MAX / MAX_POINT) as usize) {
        let mut sums = zeros;
        for point in batch {
            for chunk in 0..CHUNKS {
                let clamped = clamped(simd, point, chunk);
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

/// The layer's outputs, in units of `ONE * WEIGHT_ONE`, filled up to whole groups.
#[inline(always)]
pub(super) fn dense<S: Simd, const IN: usize, const GROUPS: usize>(
    simd: S,
    layer: &Dense,
    inputs: &[i16; IN],
) -> [[i32; GROUP]; GROUPS] {
    let mut sums = [i32x16::splat(simd, 0); GROUPS];
    let weights = layer.weights[..IN / 2 * GROUPS].chunks_exact(GROUPS);
    for (&pair, weights) in inputs.as_chunks().0.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum += repeated(simd, pair).pairwise_dot_product(load(simd, &weights.0, 0));
        }
    }
    let mut outputs = [[0; GROUP]; GROUPS];
    for (sum, out) in sums.into_iter().zip(&mut outputs) {
        sum.store_slice(out);
    }
    for (output, &bias) in outputs.as_flattened_mut().iter_mut().zip(&layer.biases) {
        *output = output.wrapping_add(bias);
    }
    outputs
}

/// The product of `weights` and the clamped point.
#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, weights: &[i16; CHANNELS], point: &Vector) -> i32 {
    let mut sum = i32x16::splat(simd, 0);
    for chunk in 0..CHUNKS {
        sum += load(simd, weights, chunk).pairwise_dot_product(clamped(simd, point, chunk));
    }
    sum.reduce_sum()
}
