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
/// Bounds the numbers of the rays. Two have the same if both colours' sides are the same.
pub(super) const RAYS: usize = 64;

/// What a stone would make in one lane: no window at all, a lone stone, and then a two, a
/// three and a four, each in one window or in several. With longer turns, a four is
/// whatever must be blocked.
pub(super) const THREATS: usize = 8;

/// What one colour's pattern selects.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Pattern {
    /// Its number, which ignores reflection.
    row: u16,
    threat: u8,
}

/// What one lane selects for a point, as one colour sees it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Line {
    /// The number of that colour's pattern, then of its opponent's.
    pub(super) rows: [u16; 2],
    /// For the ray that goes down the lane, then for the one that goes up: its number times
    /// [`RAYS`], plus the opposite ray's.
    pub(super) gate_pairs: [u16; 2],
}

/// The five points to one side of a point.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Reach {
    /// Each colour's side.
    sides: [u8; 2],
    /// The number of its ray, as each colour sees it.
    rays: [u8; 2],
}

/// The side of `own`, from stones that are listed outwards with an edge set in both.
const fn side(own: u32, other: u32, length: usize) -> u8 {
    let end = 1 << (other | 1 << length).trailing_zeros();
    (end | own & (end - 1)) as u8
}

/// For each ray's number, the sides of a colour and of its opponent. Spare numbers have zeros.
pub(super) static RAY_SIDES: [[u8; 2]; RAYS] = {
    let (mut rays, mut stones) = ([[0; 2]; RAYS], 0);
    while stones < 1 << (2 * RAY) {
        let (own, other) = (stones % (1 << RAY), stones >> RAY);
        rays[ray_number(&rays, own, other)] = [side(own, other, RAY), side(other, own, RAY)];
        stones += 1;
    }
    rays
};

/// The number of the ray with these stones, or else the first spare one.
const fn ray_number(rays: &[[u8; 2]; RAYS], own: u32, other: u32) -> usize {
    let (own, other) = (side(own, other, RAY), side(other, own, RAY));
    let mut number = 0;
    while rays[number][0] != 0 && (rays[number][0] != own || rays[number][1] != other) {
        number += 1;
    }
    number
}

/// Indexed by Black's bits and then White's, with an edge set in both. `[0]` reads downwards,
/// `[1]` upwards.
static REACHES: [[Reach; 1 << (2 * REACH)]; 2] = {
    const fn marked(own: u32, other: u32) -> u8 {
        let side = side(own, other, REACH);
        side + AT_EDGE as u8 * (own >> side.ilog2() & 1) as u8
    }
    const fn mirrored(bits: u32) -> usize {
        (bits.reverse_bits() >> (32 - REACH)) as usize
    }
    let (sides, rays) = ([0; 2], [0; 2]);
    let mut tables = [[Reach { sides, rays }; 1 << (2 * REACH)]; 2];
    let mut i = 0;
    while i < tables[0].len() {
        let (a, b) = ((i % (1 << REACH)) as u32, (i >> REACH) as u32);
        tables[1][i] = Reach {
            sides: [marked(a, b), marked(b, a)],
            rays: [
                ray_number(&RAY_SIDES, a, b) as u8,
                ray_number(&RAY_SIDES, b, a) as u8,
            ],
        };
        tables[0][mirrored(a) | mirrored(b) << REACH] = tables[1][i];
        i += 1;
    }
    tables
};

/// Every pattern of one game.
#[derive(Clone)]
pub(super) struct Patterns {
    /// By colour, the side below and the side above.
    table: Box<[[[Pattern; 2 * AT_EDGE]; 2 * AT_EDGE]; 2]>,
}

impl Patterns {
    pub(super) fn new(rules: &Rules) -> Patterns {
        // Only Caro tells the edge from an enemy stone, and only Renju White from Black. Patterns
        // that differ in no other way are copied, which is quicker than working them out.
        let mask = if rules.ends_block() { AT_EDGE } else { 0 } | SIDES;
        let mut table = Box::new([[[Pattern::default(); 2 * AT_EDGE]; 2 * AT_EDGE]; 2]);
        let sides = || (1..2 * AT_EDGE).filter(|side| side & SIDES != 0);
        for color in Color::BOTH {
            let model = match rules.has_fouls(Color::Black) {
                true => color,
                false => Color::Black,
            };
            for below in sides() {
                for above in sides() {
                    let like = (model, below & mask, above & mask);
                    table[color][below][above] = match like == (color, below, above) {
                        true => Pattern::new(rules, color, [below, above]),
                        false => table[like.0][like.1][like.2],
                    };
                }
            }
        }
        Patterns { table }
    }

    /// Each colour's line and threat for the point at `bit` of a lane, given as [`padded`] makes it.
    #[inline(always)]
    pub(super) fn at(&self, [black, white]: [u64; 2], bit: u32) -> ([Line; 2], [u8; 2]) {
        const MASK: u64 = (1 << REACH) - 1;
        let index =
            |shift: u32| (black >> shift & MASK | (white >> shift & MASK) << REACH) as usize;
        let below = &REACHES[0][index(bit)];
        let above = &REACHES[1][index(bit + REACH as u32 + 1)];
        let side = |side: u8| usize::from(side) % (2 * AT_EDGE);
        let pattern = |c: usize| self.table[c][side(below.sides[c])][side(above.sides[c])];
        let patterns = [pattern(0), pattern(1)];
        let line = |c: usize| {
            let (down, up) = (u16::from(below.rays[c]), u16::from(above.rays[c]));
            Line {
                rows: [patterns[c].row, patterns[1 - c].row],
                gate_pairs: [down * RAYS as u16 + up, up * RAYS as u16 + down],
            }
        };
        ([line(0), line(1)], [patterns[0].threat, patterns[1].threat])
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
