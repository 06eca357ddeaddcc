//! The potential of Erdős and Selfridge, in Beck's form for turns of `p` stones.
//!
//! An edge of `n` cells weighs `(p + 1)^(-n / p)`, and a filled one therefore 1.
//! By taking the heaviest cells, the defender removes in one turn at least the
//! weight that the attacker adds in the next. So if all edges together weigh less
//! than 1 at the start of the defender's turn, none is ever filled.

use crate::rules::{Cells, Rules};

/// Weights in units of `1 / Scale::ONE`, rounded up so that no bound is too kind.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    by_size: [u32; 16],
    /// The most that `n` attacking stones add, in 256ths of the heaviest cell's weight.
    growth: [u64; Rules::MAX_TURN + 1],
}

impl Scale {
    pub(super) const ONE: u32 = 1 << 20;

    pub(super) fn new(p: usize) -> Scale {
        let power = |n: f64| libm::pow(p as f64 + 1.0, n / p as f64);
        Scale {
            by_size: std::array::from_fn(|n| {
                (f64::from(Scale::ONE) / power(n as f64)).ceil() as u32
            }),
            growth: std::array::from_fn(|n| (256.0 * (power(n as f64) - 1.0)).ceil() as u64),
        }
    }

    #[inline]
    pub(super) fn edge(&self, size: usize) -> u32 {
        self.by_size[size % 16]
    }

    #[inline]
    pub(super) fn total<const N: usize>(&self, edges: &[Cells<N>]) -> u32 {
        edges.iter().map(|edge| self.edge(edge.len())).sum()
    }

    /// Adds each edge's weight to its cells, and returns the total weight.
    #[inline]
    pub(super) fn spread<const N: usize>(&self, edges: &[Cells<N>], cells: &mut [u32]) -> u32 {
        let mut total = 0;
        for edge in edges {
            let weight = self.edge(edge.len());
            total += weight;
            edge.iter().for_each(|cell| cells[cell] += weight);
        }
        total
    }

    /// Whether the total stays below 1 after the attacker takes `stones` cells, none
    /// of which now weighs more than `heaviest`.
    #[inline]
    pub(super) fn survives(&self, total: u32, heaviest: u32, stones: usize) -> bool {
        let added = (self.growth[stones] * u64::from(heaviest)).div_ceil(256);
        u64::from(total) + added < u64::from(Scale::ONE)
    }
}
