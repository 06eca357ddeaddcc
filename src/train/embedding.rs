//! A look-up table in training, with sharing between similar patterns.
//!
//! Each row is learned as its own part plus the parts of a few groups that it
//! belongs to, so a rare pattern starts from what its relatives have learned. The
//! parts are summed before the weights are written.

use std::collections::HashMap;

use rand::rngs::Xoshiro256PlusPlus;

use super::adam::{Parameters, Update};
use super::vector::{Aligned, add_scaled, clamped};
use crate::eval::features::{PATTERN_ROWS, ROWS, Strip};
use crate::eval::network::{CHANNELS, GATE_ONE, MAX_EMBEDDING, MAX_GATE, MESSAGE, ONE, Row};

const DECAY: f32 = 0.02;
/// A row's own part learns slower and fades faster than what it shares, against overfitting.
const OWN_RATE: f32 = 0.5;
const OWN_DECAY: f32 = 0.3;
/// Rows are rounded to this grid. Finer bits are noise, which would not compress.
const STEPS_PER_UNIT: f32 = 128.0;

/// The traits that define each of a row's groups.
type Traits = [[u32; 5]; 3];

pub(super) type Embedding = Table<CHANNELS>;
pub(super) type Gates = Table<{ 2 * MESSAGE }>;

pub(super) struct Table<const N: usize> {
    /// The integer that stands for 1, and the largest one allowed.
    one: f32,
    limit: i16,
    groups_of_row: Vec<[usize; 3]>,
    /// The fixed part, to which the learned parts are added.
    base: Vec<Aligned<N>>,
    pub(super) own: Parameters,
    pub(super) shared: Parameters,
    /// The sum of the parts, and its gradient.
    pub(super) rows: Vec<Aligned<N>>,
    pub(super) gradient: Vec<Aligned<N>>,
}

impl Embedding {
    pub(super) fn for_lines_of(k: u32, rng: &mut Xoshiro256PlusPlus) -> Embedding {
        let traits = |block: u32, strip: Strip| {
            let (most, fullest, next) = fullest_windows(k, strip);
            let (below, above) = nearest_stones(strip);
            let [near, far] = [below.min(above), below.max(above)];
            [
                [block, most, fullest.min(2), 0, 0],
                [block % 2, most, fullest, next, 0],
                [block, most, near, far, 0],
            ]
        };
        let patterns = (0..4).flat_map(|block| Strip::of_patterns().map(move |s| traits(block, s)));
        let knights = (1..=(ROWS - PATTERN_ROWS) as u32).map(|row| [[0, 0, 0, 0, row]; 3]);
        Table::new(patterns.chain(knights), (ONE, MAX_EMBEDDING), 0.1, rng)
    }
}

impl Gates {
    pub(super) fn for_lines_of(k: u32, rng: &mut Xoshiro256PlusPlus) -> Gates {
        let traits = |color: u32, strip: Strip| {
            let (most, fullest, _) = fullest_windows(k, strip);
            let (length, stones) = (strip.length - strip.centre, strip.stones >> strip.centre);
            let opposite = strip.stones.count_ones() - stones.count_ones();
            [
                [color, most, fullest.min(2), 0, 0],
                [color, length, stones, 0, 0],
                [color, most, length, stones.count_ones(), opposite],
            ]
        };
        let rows = (0..2).flat_map(|color| Strip::of_gates().map(move |s| traits(color, s)));
        Table::new(rows, (GATE_ONE, MAX_GATE), 0.15, rng)
    }
}

impl<const N: usize> Table<N> {
    fn new(
        rows: impl Iterator<Item = Traits>,
        (one, limit): (i32, i16),
        spread: f32,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Table<N> {
        let mut numbers = HashMap::new();
        let mut number = |group| {
            let next = numbers.len();
            *numbers.entry(group).or_insert(next)
        };
        let groups_of_row: Vec<[usize; 3]> = rows
            .map(|traits| [0, 1, 2].map(|kind| number((kind, traits[kind]))))
            .collect();
        let zeros = vec![Aligned::ZERO; groups_of_row.len()];
        let mut table = Table {
            one: one as f32,
            limit,
            own: Parameters::new(zeros.len() * N, || 0.0),
            shared: Parameters::uniform(numbers.len() * N, spread, rng),
            groups_of_row,
            base: zeros.clone(),
            rows: zeros.clone(),
            gradient: zeros,
        };
        table.sum_parts();
        table
    }

    pub(super) fn start_from(&mut self, rows: &[Row<N>]) {
        for (row, integers) in self.base.iter_mut().zip(rows) {
            row.0 = integers.0.map(|value| f32::from(value) / self.one);
        }
        self.shared.values.fill(0.0);
        self.sum_parts();
    }

    pub(super) fn quantise(&self) -> Vec<Row<N>> {
        let step = self.one / STEPS_PER_UNIT;
        let most = (f32::from(self.limit) / step).floor();
        let integer =
            |value: f32| ((value * STEPS_PER_UNIT).round().clamp(-most, most) * step) as i16;
        self.rows
            .iter()
            .map(|row| Row(row.0.map(integer)))
            .collect()
    }

    #[inline(always)]
    pub(super) fn sum_parts(&mut self) {
        let limit = f32::from(self.limit) / self.one;
        let (own, shared) = (
            self.own.values.as_chunks().0,
            self.shared.values.as_chunks().0,
        );
        let parts = self.base.iter().zip(own).zip(&self.groups_of_row);
        for (row, ((&Aligned(mut sum), own), groups)) in self.rows.iter_mut().zip(parts) {
            add_scaled(&mut sum, 1.0, own);
            for &group in groups {
                add_scaled(&mut sum, 1.0, &shared[group]);
            }
            row.0 = clamped(sum, -limit, limit);
        }
    }

    /// Moves the rows' gradient to the parts that they were summed from.
    #[inline(always)]
    pub(super) fn share_gradient(&mut self) {
        let own = self.own.gradient.as_chunks_mut().0;
        let shared = self.shared.gradient.as_chunks_mut().0;
        for ((row, own), groups) in self.gradient.iter_mut().zip(own).zip(&self.groups_of_row) {
            *own = std::mem::replace(&mut row.0, [0.0; N]);
            for &group in groups {
                add_scaled(&mut shared[group], 1.0, own);
            }
        }
    }

    /// Applies the gradient gathered since the last step.
    #[inline(always)]
    pub(super) fn step(&mut self, update: Update) {
        let limit = f32::from(self.limit) / self.one;
        self.share_gradient();
        self.own.step(update.slowed(OWN_RATE), OWN_DECAY, limit);
        self.shared.step(update, DECAY, limit);
        self.sum_parts();
    }
}

/// How far the nearest stone is below the centre and above it, or 0 for none.
fn nearest_stones(strip: Strip) -> (u32, u32) {
    let below = (strip.stones & ((1 << strip.centre) - 1)).checked_ilog2();
    (
        below.map_or(0, |bit| strip.centre - bit),
        (strip.stones >> strip.centre).trailing_zeros() % u32::BITS,
    )
}

/// Over the windows of a strip that cover its centre: the most stones in one,
/// how many have that many, and how many have one fewer.
fn fullest_windows(k: u32, strip: Strip) -> (u32, u32, u32) {
    let Strip {
        length,
        stones,
        centre,
    } = strip;
    let starts = (centre.saturating_sub(k - 1)..=centre).filter(|start| start + k <= length);
    let counts: Vec<u32> = starts
        .map(|s| (stones >> s & ((1 << k) - 1)).count_ones())
        .collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let holding = |fewer: u32| {
        counts
            .iter()
            .filter(|&&count| count + fewer == most)
            .count() as u32
    };
    (most, holding(0), holding(1))
}
