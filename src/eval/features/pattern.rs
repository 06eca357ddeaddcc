//! Patterns: one colour's stones along a lane, within five points either way of an empty
//! point and as far as the first enemy stone or edge.

use crate::rules::{Color, Rules};

/// How far a pattern looks to each side.
pub(super) const REACH: usize = 5;
/// One side of a pattern is up to `REACH` bits under a leading 1.
const SIDES: usize = (2 << REACH) - 1;
/// Added to a side that ends at the edge of the board, in games where that matters.
const AT_EDGE: usize = SIDES + 1;
/// Unordered pairs of sides.
pub(super) const PATTERNS: usize = SIDES * (SIDES + 1) / 2;

/// The points of a ray.
pub(crate) const RAY: usize = 4;
/// One colour's gate rows: the ray's side and the opposite side, in 5 bits each.
pub(super) const GATES: usize = 1 << (2 * (RAY + 1));

/// What a stone would make in one lane: no window at all, a lone stone, and then a two, a
/// three and a four, each in one window or in several. With longer turns, a four is
/// whatever must be blocked.
pub(super) const THREATS: usize = 8;

/// What one colour's pattern selects.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Pattern {
    /// Its number, which ignores reflection.
    pub(super) row: u16,
    /// For the ray that goes down the lane, then for the one that goes up.
    pub(super) gates: [u16; 2],
    pub(super) threat: u8,
}

/// Both colours' sides for five points, indexed by Black's bits and then White's, with
/// an edge set in both. `[0]` reads downwards, `[1]` upwards.
static SIDE_TABLES: [[[u8; 2]; 1 << (2 * REACH)]; 2] = {
    const fn side(own: u32, other: u32) -> u8 {
        let end = 1 << (other | 1 << REACH).trailing_zeros();
        (end | own & (end - 1)) as u8 + if own & end == 0 { 0 } else { AT_EDGE as u8 }
    }
    const fn mirrored(bits: u32) -> u32 {
        bits.reverse_bits() >> (32 - REACH)
    }
    let mut tables = [[[0; 2]; 1 << (2 * REACH)]; 2];
    let mut i = 0;
    while i < tables[0].len() {
        let (a, b) = ((i % (1 << REACH)) as u32, (i >> REACH) as u32);
        tables[0][i] = [
            side(mirrored(a), mirrored(b)),
            side(mirrored(b), mirrored(a)),
        ];
        tables[1][i] = [side(a, b), side(b, a)];
        i += 1;
    }
    tables
};

/// Every pattern of one game.
pub(super) struct Patterns {
    /// By colour, the side below and the side above.
    table: Box<[[[Pattern; 2 * AT_EDGE]; 2 * AT_EDGE]; 2]>,
    /// The bits of a side that matter. Only Caro tells the edge from an enemy stone.
    mask: usize,
    /// Whether White needs a table of its own, as a mask on the colour.
    colors: usize,
}

impl Patterns {
    pub(super) fn new(rules: &Rules) -> Patterns {
        let mask = if rules.ends_block() { AT_EDGE } else { 0 } | SIDES;
        let colors = usize::from(rules.has_fouls(Color::Black));
        let table = vec![[[Pattern::default(); 2 * AT_EDGE]; 2 * AT_EDGE]; 2];
        let mut table: Box<[_; 2]> = (table.try_into().ok()).expect("one for each colour");
        let sides = || (1..=mask).filter(|side| side & SIDES != 0);
        for &color in &Color::BOTH[..=colors] {
            for below in sides() {
                for above in sides() {
                    table[color][below][above] = Pattern::new(rules, color, [below, above]);
                }
            }
        }
        Patterns {
            table,
            mask,
            colors,
        }
    }

    /// Each colour's pattern for the point at `bit` of a lane, given as [`padded`] makes it.
    #[inline(always)]
    pub(super) fn at(&self, [black, white]: [u64; 2], bit: u32) -> [Pattern; 2] {
        const MASK: u64 = (1 << REACH) - 1;
        let index =
            |shift: u32| (black >> shift & MASK | (white >> shift & MASK) << REACH) as usize;
        let below = SIDE_TABLES[0][index(bit)];
        let above = SIDE_TABLES[1][index(bit + REACH as u32 + 1)];
        let side = |side: u8| usize::from(side) & self.mask & (AT_EDGE | SIDES);
        let pattern = |c: usize| self.table[c & self.colors][side(below[c])][side(above[c])];
        [pattern(0), pattern(1)]
    }
}

/// A colour's `stones` in a lane, moved up by [`REACH`], with every point off the board set.
#[inline(always)]
pub(super) fn padded(stones: u32, inside: u32) -> u64 {
    u64::from(stones | !inside) << REACH | ((1 << REACH) - 1)
}

impl Pattern {
    fn new(rules: &Rules, color: Color, sides: [usize; 2]) -> Pattern {
        let [below, above] = sides.map(|side| side & SIDES);
        let (low, high) = (below.min(above) - 1, below.max(above) - 1);
        let [down, up] = [below, above].map(|side| match side >> REACH {
            0 => side,
            _ => side & ((1 << RAY) - 1) | 1 << RAY,
        });
        let strip = Strip::of(below as u32, above as u32);
        let is_enclosed = sides.iter().all(|side| side >> REACH == 0);
        let is_capped = rules.ends_block() && is_enclosed && strip.length as usize == rules.k();
        let threat = if is_capped {
            0
        } else {
            strip.threat(rules, color)
        };
        Pattern {
            row: (high * (high + 1) / 2 + low) as u16,
            gates: [down << (RAY + 1) | up, up << (RAY + 1) | down].map(|row| row as u16),
            threat,
        }
    }
}

/// A pattern laid out as a strip of points.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    pub(crate) length: u32,
    pub(crate) stones: u32,
    /// The bit of the empty point that the pattern belongs to.
    pub(crate) centre: u32,
}

impl Strip {
    /// From two sides, each as bits under a leading 1.
    fn of(below: u32, above: u32) -> Strip {
        let decode = |side: u32| (side.ilog2(), side - (1 << side.ilog2()));
        let ((centre, low), (length, high)) = (decode(below), decode(above));
        let low = low.reverse_bits().checked_shr(32 - centre).unwrap_or(0);
        Strip {
            length: centre + 1 + length,
            stones: low | high << (centre + 1),
            centre,
        }
    }

    /// Every pattern, in index order.
    pub(crate) fn of_patterns() -> impl Iterator<Item = Strip> {
        (1..=SIDES as u32).flat_map(|high| (1..=high).map(move |low| Strip::of(low, high)))
    }

    /// One colour's gate rows, in order, with the ray above the centre.
    pub(crate) fn of_gates() -> impl Iterator<Item = Strip> {
        let sides = || (0..2 << RAY).map(|side: u32| side.max(1));
        sides().flat_map(move |ray| sides().map(move |opposite| Strip::of(opposite, ray)))
    }

    /// The bits of each window of `k` points that covers the centre.
    pub(crate) fn windows(self, k: u32) -> impl Iterator<Item = u32> {
        (self.centre.saturating_sub(k - 1)..=self.centre)
            .filter(move |start| start + k <= self.length)
            .map(move |start| ((1 << k) - 1) << start)
    }

    /// Which of the [`THREATS`] a stone of `color` on the centre makes.
    fn threat(self, rules: &Rules, color: Color) -> u8 {
        let is_overlong = |window: u32| self.stones & (window << 1 | window >> 1) & !window != 0;
        let (mut best, mut is_several) = (None, false);
        for window in self.windows(rules.k() as u32) {
            if !(rules.needs_exact(color) && is_overlong(window)) {
                let lacking = (window & !self.stones).count_ones() as usize - 1;
                let stage = Some(3usize.saturating_sub(lacking.saturating_sub(rules.p())));
                if stage >= best {
                    (best, is_several) = (stage, stage == best);
                }
            }
        }
        best.map_or(0, |stage| {
            (2 * stage + usize::from(is_several || stage == 0)) as u8
        })
    }
}
