//! What one or two more stones would threaten within a single lane.
//!
//! The same few shapes recur all through a search, so each is worked out once,
//! by trying its empty points, and then looked up.

use super::Board;
use super::lane::{Lane, bits};
use crate::rules::{Rules, zobrist};

const CACHE_BITS: u32 = 11;

/// Points are bits of the lane. Index 0 is for one more threat, 1 for two or more.
#[derive(Clone, Copy, Default)]
pub(super) struct Potential {
    /// The lane's own threat count.
    pub(super) threats: u32,
    /// The points where one stone adds that many.
    pub(super) singles: [u32; 2],
    /// The lower points of the pairs that add that many.
    pub(super) pairs: [u32; 2],
}

impl Potential {
    /// The threats that one stone at `bit` adds.
    #[inline]
    pub(super) fn gain(&self, bit: u32) -> u32 {
        (self.singles[0] >> bit & 1) + (self.singles[1] >> bit & 1)
    }
}

pub(super) struct Potentials {
    entries: Box<[(u64, Potential); 1 << CACHE_BITS]>,
}

impl Default for Potentials {
    fn default() -> Potentials {
        Potentials {
            entries: Box::new([Default::default(); 1 << CACHE_BITS]),
        }
    }
}

impl Potentials {
    /// The potential of these open `windows`, were their owner to have stones on `extra` too.
    #[inline]
    pub(super) fn of(&mut self, board: &Board, lane: Lane, windows: u32, extra: u32) -> Potential {
        let rules = board.rules();
        let shift = windows.trailing_zeros();
        let (windows, gaps) = (
            windows >> shift,
            (board.gaps(lane, windows) & !extra) >> shift,
        );
        let game = (rules.k() << 3 | rules.p()) as u64;
        let key = game << 56 | u64::from(windows) << 28 | u64::from(gaps);
        let entry = &mut self.entries[(zobrist::scatter(key) >> (64 - CACHE_BITS)) as usize];
        if entry.0 != key {
            *entry = (key, work_out(rules, windows, gaps));
        }
        Potential {
            threats: entry.1.threats,
            singles: entry.1.singles.map(|points| points << shift),
            pairs: entry.1.pairs.map(|points| points << shift),
        }
    }
}

#[cold]
fn work_out(rules: &Rules, windows: u32, gaps: u32) -> Potential {
    let span = (1u32 << rules.k()) - 1;
    // Within one lane, blocking each hot window at its farthest gap is a smallest defence.
    let threats = |gaps: u32| {
        let (mut count, mut blocks) = (0, 0);
        for window in bits(windows).map(|start| span << start) {
            let missing = gaps & window;
            if blocks & window == 0 && (1..=rules.p() as u32).contains(&missing.count_ones()) {
                blocks |= 1 << missing.ilog2();
                count += 1;
            }
        }
        count
    };
    let mut potential = Potential {
        threats: threats(gaps),
        ..Potential::default()
    };
    for low in bits(gaps) {
        let rest = gaps & !(1 << low);
        let partners = bits(rest & span << low);
        let paired = partners
            .map(|high| threats(rest & !(1 << high)))
            .max()
            .unwrap_or(0);
        for more in 0..2 {
            let wanted = potential.threats + more as u32;
            potential.singles[more] |= u32::from(threats(rest) > wanted) << low;
            potential.pairs[more] |= u32::from(paired > wanted) << low;
        }
    }
    potential
}
