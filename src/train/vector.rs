//! Arithmetic on short arrays, in forms that the compiler vectorises.

/// An array on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Aligned<const N: usize>(pub(super) [f32; N]);

impl<const N: usize> Aligned<N> {
    pub(super) const ZERO: Aligned<N> = Aligned([0.0; N]);
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for i in 0..16 {
            lanes[i] += a[i] * b[i];
        }
    }
    for width in [8, 4, 2, 1] {
        for i in 0..width {
            lanes[i] += lanes[i + width];
        }
    }
    lanes[0]
}

#[inline(always)]
pub(super) fn clamped<const N: usize>(mut values: [f32; N], floor: f32, ceiling: f32) -> [f32; N] {
    for value in &mut values {
        *value = value.clamp(floor, ceiling);
    }
    values
}

/// The gradient before a clamp, from the one after it.
#[inline(always)]
pub(super) fn gated<const N: usize>(
    mut slopes: [f32; N],
    outputs: &[f32; N],
    floor: f32,
    ceiling: f32,
) -> [f32; N] {
    for (slope, &output) in slopes.iter_mut().zip(outputs) {
        *slope = if (output > floor) & (output < ceiling) {
            *slope
        } else {
            0.0
        };
    }
    slopes
}
