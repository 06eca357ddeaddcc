//! Integer vector kernels, written once and compiled for each instruction set.
//!
//! Integer sums do not depend on their order, so every level gives the same bits.
//! All of these must be inlined into a `dispatch!` to get its instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32, i32x16};

use super::features::Rows;
use super::network::{CHANNELS, Dense, MAX_POINT, Vector};

const LANES: usize = 32;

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

/// A point's activations from its rows.
#[inline(always)]
pub(super) fn embed<S: Simd>(simd: S, table: &[Vector], rows: &Rows) -> Vector {
    let mut sums = [i16x32::splat(simd, 0); CHANNELS / LANES];
    for &row in rows {
        let row = &table[usize::from(row)].0;
        for (chunk, sum) in sums.iter_mut().enumerate() {
            *sum += load(simd, row, chunk);
        }
    }
    let mut point = Vector([0; CHANNELS]);
    for (sum, out) in sums.into_iter().zip(point.0.chunks_exact_mut(LANES)) {
        sum.max(0).min(MAX_POINT).store_slice(out);
    }
    point
}

/// Replaces a point's activations, keeping `pool` the sum over all points.
#[inline(always)]
pub(super) fn replace<S: Simd>(
    simd: S,
    pool: &mut [i32; CHANNELS],
    point: &mut Vector,
    new: &Vector,
) {
    for (chunk, pool) in pool.chunks_exact_mut(LANES).enumerate() {
        let (low, high) = (load(simd, &new.0, chunk) - load(simd, &point.0, chunk)).widen();
        let (pool_low, pool_high) = pool.split_at_mut(LANES / 2);
        (i32x16::from_slice(simd, pool_low) + low).store_slice(pool_low);
        (i32x16::from_slice(simd, pool_high) + high).store_slice(pool_high);
    }
    *point = *new;
}

/// The layer's outputs, in units of `ONE * WEIGHT_ONE`.
#[inline(always)]
pub(super) fn dense<S: Simd, const OUT: usize>(
    simd: S,
    layer: &Dense,
    inputs: &[i16],
) -> [i32; OUT] {
    let mut outputs = [0; OUT];
    for (chunk, out) in outputs.chunks_exact_mut(LANES / 2).enumerate() {
        let mut sum = i32x16::from_slice(simd, &layer.biases[chunk * LANES / 2..][..LANES / 2]);
        for (pair, weights) in inputs
            .chunks_exact(2)
            .zip(layer.weights.chunks_exact(2 * OUT))
        {
            let ([a, b], [c, d]) = (pair[0].to_ne_bytes(), pair[1].to_ne_bytes());
            let pair: i16x32<S> = i32x16::splat(simd, i32::from_ne_bytes([a, b, c, d])).bitcast();
            sum += pair.pairwise_dot_product(load(simd, weights, chunk));
        }
        sum.store_slice(out);
    }
    outputs
}

#[inline(always)]
pub(super) fn dot<S: Simd, const N: usize>(simd: S, a: &[i16; N], b: &[i16]) -> i32 {
    let mut sum = i32x16::splat(simd, 0);
    for chunk in 0..N / LANES {
        sum += load(simd, a, chunk).pairwise_dot_product(load(simd, b, chunk));
    }
    sum.reduce_sum()
}
