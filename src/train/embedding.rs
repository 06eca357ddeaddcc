//! A look-up table in training, with sharing between similar patterns.
//!
//! Each row is learned as its own part plus the parts of a few groups that it
//! belongs to, so a rare pattern starts from what its relatives have learned. Games that are
//! fitted together share the groups, and half of each row's own part. The parts are summed
//! before the weights are written.

use std::collections::HashMap;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;

use super::adam::{Parameters, Update};
use super::vector::{Aligned, add_scaled, clamped};
use crate::eval::features::{EDGE_ROWS, PATTERN_ROWS, ROWS, Strip, THREAT_ROWS, threat_sets};
use crate::eval::network::{CHANNELS, GATE_ONE, MAX_EMBEDDING, MAX_GATE, MESSAGE, ONE, Row};

const DECAY: f32 = 0.02;
/// A row's own parts learn slower and fade faster than its groups', against overfitting.
const ROW_RATE: f32 = 0.25;
const ROW_DECAY: f32 = 0.3;
/// Rows are rounded to this grid. Finer bits are noise, which would not compress.
const STEPS_PER_UNIT: f32 = 128.0;

/// The traits that define each of a row's groups.
type Traits = [[u32; 5]; 3];

pub(super) type Embedding = Table<CHANNELS>;
pub(super) type Gates = Table<{ 2 * MESSAGE }>;

/// A table of each network that is being fitted.
pub(super) struct Table<const N: usize> {
    /// The integer that stands for 1, and the largest one allowed.
    one: f32,
    limit: i16,
    groups_of_row: Vec<[usize; 3]>,
    /// What all variants add to each row, and to each group of rows.
    pub(super) common: Parameters,
    pub(super) groups: Parameters,
    pub(super) variants: Vec<Variant<N>>,
}

/// The table of one game or, in Renju, of one colour.
pub(super) struct Variant<const N: usize> {
    /// The fixed part, to which the learned parts are added.
    base: Vec<Aligned<N>>,
    pub(super) own: Parameters,
    /// The sum of the parts, and its gradient.
    pub(super) rows: Vec<Aligned<N>>,
    pub(super) gradient: Vec<Aligned<N>>,
}

impl Embedding {
    pub(super) fn for_lines_of(k: u32, variants: usize, rng: &mut Xoshiro256PlusPlus) -> Embedding {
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
        let alone = |row: usize| [[0, 0, 0, 0, row as u32]; 3];
        let threats = (1..=2).flat_map(|side| {
            let best = move |[a, b, c, _]: [u32; 4]| {
                [
                    [a / 2, b / 2, 0, 0, side],
                    [a, b, 0, 0, side],
                    [a, b, c, 0, side],
                ]
            };
            threat_sets().map(best)
        });
        let rows = patterns
            .chain((PATTERN_ROWS..THREAT_ROWS).map(alone))
            .chain(threats)
            .chain((EDGE_ROWS..ROWS).map(alone));
        Table::new(rows, variants, (ONE, MAX_EMBEDDING), 0.1, rng)
    }
}

impl Gates {
    pub(super) fn for_lines_of(k: u32, variants: usize, rng: &mut Xoshiro256PlusPlus) -> Gates {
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
        Table::new(rows, variants, (GATE_ONE, MAX_GATE), 0.15, rng)
    }
}

impl<const N: usize> Table<N> {
    fn new(
        rows: impl Iterator<Item = Traits>,
        variants: usize,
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
        let zeros = || vec![Aligned::ZERO; groups_of_row.len()];
        let random = Parameters::uniform(numbers.len() * N, spread, rng).values;
        let mut base = zeros();
        for (row, groups) in base.iter_mut().zip(&groups_of_row) {
            for &group in groups {
                add_scaled(&mut row.0, 1.0, &random.as_chunks().0[group]);
            }
        }
        let variant = |_| Variant {
            base: base.clone(),
            own: Parameters::new(base.len() * N, || 0.0),
            rows: zeros(),
            gradient: zeros(),
        };
        Table {
            one: one as f32,
            limit,
            common: Parameters::new(base.len() * N, || 0.0),
            groups: Parameters::new(random.len(), || 0.0),
            variants: (0..variants).map(variant).collect(),
            groups_of_row,
        }
    }

    pub(super) fn start_from(&mut self, variant: usize, rows: &[Row<N>]) {
        for (row, integers) in self.variants[variant].base.iter_mut().zip(rows) {
            row.0 = integers.0.map(|value| f32::from(value) / self.one);
        }
    }

    pub(super) fn quantise(&self, variant: usize) -> Vec<Row<N>> {
        let step = self.one / STEPS_PER_UNIT;
        let most = (f32::from(self.limit) / step).floor();
        let integer =
            |value: f32| ((value * STEPS_PER_UNIT).round().clamp(-most, most) * step) as i16;
        let rows = self.variants[variant].rows.iter();
        rows.map(|row| Row(row.0.map(integer))).collect()
    }

    /// Brings the rows of these variants up to date.
    #[inline(always)]
    pub(super) fn sum_parts(&mut self, variants: Range<usize>) {
        let limit = f32::from(self.limit) / self.one;
        let (common, shared) = (
            self.common.values.as_chunks().0,
            self.groups.values.as_chunks().0,
        );
        for variant in &mut self.variants[variants] {
            let own = variant.own.values.as_chunks().0;
            for (i, groups) in self.groups_of_row.iter().enumerate() {
                let mut sum = variant.base[i].0;
                add_scaled(&mut sum, 1.0, &own[i]);
                add_scaled(&mut sum, 1.0, &common[i]);
                for &group in groups {
                    add_scaled(&mut sum, 1.0, &shared[group]);
                }
                variant.rows[i].0 = clamped(sum, -limit, limit);
            }
        }
    }

    /// Moves the gradient of these variants' rows to the parts that they were summed from.
    #[inline(always)]
    pub(super) fn share_gradient(&mut self, variants: Range<usize>) {
        let common = self.common.gradient.as_chunks_mut().0;
        let shared = self.groups.gradient.as_chunks_mut().0;
        for variant in &mut self.variants[variants] {
            let own = variant.own.gradient.as_chunks_mut().0;
            for (i, groups) in self.groups_of_row.iter().enumerate() {
                own[i] = std::mem::replace(&mut variant.gradient[i].0, [0.0; N]);
                add_scaled(&mut common[i], 1.0, &own[i]);
                for &group in groups {
                    add_scaled(&mut shared[group], 1.0, &own[i]);
                }
            }
        }
    }

    /// Applies the gradient that these variants have gathered since the last step.
    #[inline(always)]
    pub(super) fn step(&mut self, variants: Range<usize>, update: Update) {
        let limit = f32::from(self.limit) / self.one;
        self.share_gradient(variants.clone());
        for variant in &mut self.variants[variants] {
            variant.own.step(update.slowed(ROW_RATE), ROW_DECAY, limit);
        }
        self.common.step(update.slowed(ROW_RATE), ROW_DECAY, limit);
        self.groups.step(update, DECAY, limit);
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
    let held = |window: u32| (strip.stones & window).count_ones();
    let counts: Vec<u32> = strip.windows(k).map(held).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let holding = |fewer: u32| {
        counts
            .iter()
            .filter(|&&count| count + fewer == most)
            .count() as u32
    };
    (most, holding(0), holding(1))
}
