//! Sharing between similar patterns while training.
//!
//! Each embedding row is learned as its own part plus the parts of a few groups
//! that it belongs to, so a rare pattern starts from what its relatives have
//! learned. The parts are summed before the weights are written.

use std::collections::HashMap;

use crate::eval::features::{PATTERN_ROWS, ROWS, pattern_strips};

pub(super) const GROUPS_PER_ROW: usize = 3;

pub(super) struct Factors {
    /// The groups of each row.
    pub(super) of_row: Vec<[usize; GROUPS_PER_ROW]>,
    pub(super) groups: usize,
}

impl Factors {
    pub(super) fn new(k: usize) -> Factors {
        let mut numbers = HashMap::new();
        let mut number = |traits: [u32; 6]| {
            let next = numbers.len();
            *numbers.entry(traits).or_insert(next)
        };
        let mut of_row = Vec::with_capacity(ROWS);
        for block in 0..4 {
            for (length, stones, centre) in pattern_strips() {
                let (most, fullest, next) = fullest_windows(k as u32, length, stones, centre);
                let below = (stones & ((1 << centre) - 1))
                    .checked_ilog2()
                    .map(|bit| centre - bit);
                let above = Some((stones >> centre).trailing_zeros()).filter(|&gap| gap < length);
                let [near, far] = [below.min(above), below.max(above)].map(|gap| gap.unwrap_or(0));
                of_row.push([
                    number([0, block, most, fullest.min(2), 0, 0]),
                    number([1, block % 2, most, fullest, next, 0]),
                    number([2, block, most, near, far, 0]),
                ]);
            }
        }
        for row in 0..(ROWS - PATTERN_ROWS) as u32 {
            of_row.push([3, 4, 5].map(|kind| number([kind, 0, 0, 0, 0, row])));
        }
        Factors {
            of_row,
            groups: numbers.len(),
        }
    }
}

/// Over the windows of a strip that cover its centre: the most stones in one,
/// how many have that many, and how many have one fewer.
fn fullest_windows(k: u32, length: u32, stones: u32, centre: u32) -> (u32, u32, u32) {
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
