//! The network's inputs, shared by the engine and the trainer.
//!
//! Each empty point near a stone selects ten rows of the embedding table. For
//! each of its four lanes and each colour there is a *pattern*: that colour's
//! stones within five points either way, as far as the first enemy stone or edge.
//! The other two rows count each colour's stones a knight's move away. Patterns
//! ignore reflection, so the network is the same under every symmetry of the board.

use crate::rules::{Color, Direction, Point, PointSet, Rules};
use crate::threat::{Board, Lane};

/// How far a pattern looks to each side.
const REACH: usize = 5;
/// One side of a pattern is up to `REACH` bits under a leading 1, less one.
const SIDES: usize = (2 << REACH) - 1;
/// Unordered pairs of sides.
pub(crate) const PATTERNS: usize = SIDES * (SIDES + 1) / 2;
/// Pattern rows come in four blocks: the mover's and the opponent's on straight
/// lanes, then the same on diagonals.
pub(crate) const PATTERN_ROWS: usize = 4 * PATTERNS;
const KNIGHT_COUNTS: usize = 9;
pub(crate) const ROWS: usize = PATTERN_ROWS + 2 * KNIGHT_COUNTS;

/// The rows that one point selects.
pub(crate) type Rows = [u16; 10];

const KNIGHT: [u32; 5] = [0b01010, 0b10001, 0, 0b10001, 0b01010];

/// The points that count as near a stone: two steps any way, or three along a lane.
const NEAR: [u32; 7] = [
    0b1001001, 0b0111110, 0b0111110, 0b1111111, 0b0111110, 0b0111110, 0b1001001,
];

/// The points whose rows a stone can change.
pub(super) const INFLUENCE: [u32; 2 * REACH + 1] = {
    let mut rows = [0; 2 * REACH + 1];
    let mut i = 0;
    while i < rows.len() {
        rows[i] = 1 << i | 1 << REACH | 1 << (2 * REACH - i);
        if i.abs_diff(REACH) <= 2 {
            rows[i] |= KNIGHT[i + 2 - REACH] << (REACH - 2);
        }
        i += 1;
    }
    rows[REACH] = (2 << (2 * REACH)) - 1;
    rows
};

/// Both colours' sides for five points, indexed by the mover's bits and then
/// the opponent's, with an edge set in both. `[0]` reads downwards, `[1]` upwards.
static SIDE_TABLES: [[[u8; 2]; 1 << (2 * REACH)]; 2] = {
    const fn side(own: u32, other: u32) -> u8 {
        let length = (other | 1 << REACH).trailing_zeros();
        ((1 << length | own & ((1 << length) - 1)) - 1) as u8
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

#[inline(always)]
fn pattern(a: u8, b: u8) -> usize {
    let (low, high) = (usize::from(a.min(b)), usize::from(a.max(b)));
    high * (high + 1) / 2 + low
}

/// Every pattern as a strip of points, in index order: its length, and its stones
/// as bits. The empty point that the pattern belongs to is at the bit returned last.
pub(crate) fn pattern_strips() -> impl Iterator<Item = (u32, u32, u32)> {
    let decode = |side: u32| {
        let length = (side + 1).ilog2();
        (length, side + 1 - (1 << length))
    };
    (0..SIDES as u32).flat_map(move |high| {
        (0..=high).map(move |low| {
            let ((below, low), (above, high)) = (decode(low), decode(high));
            let low = low.reverse_bits().checked_shr(32 - below).unwrap_or(0);
            (below + 1 + above, low | high << (below + 1), below)
        })
    })
}

/// The rows of the empty `point`, as the side to move sees them.
#[inline(always)]
pub(crate) fn rows(board: &Board, point: Point) -> Rows {
    const MASK: u64 = (1 << REACH) - 1;
    let mover = board.to_move();
    let mut rows = Rows::default();
    for (direction, (lane, bit)) in Direction::ALL.into_iter().zip(Lane::through(point)) {
        let (stones, inside) = board.contents(lane);
        let around = |color: Color| (u64::from(stones[color] | !inside) << REACH | MASK) >> bit;
        let (own, other) = (around(mover), around(!mover));
        let index =
            |shift: usize| (own >> shift & MASK | (other >> shift & MASK) << REACH) as usize;
        let (below, above) = (SIDE_TABLES[0][index(0)], SIDE_TABLES[1][index(REACH + 1)]);
        let slot = 2 * direction as usize;
        let block = 2 * usize::from(matches!(direction, Direction::Rising | Direction::Falling));
        rows[slot] = (block * PATTERNS + pattern(below[0], above[0])) as u16;
        rows[slot + 1] = ((block + 1) * PATTERNS + pattern(below[1], above[1])) as u16;
    }
    let knights = |color: Color| board.stones(color).count_under(point, &KNIGHT);
    rows[8] = (PATTERN_ROWS + knights(mover)) as u16;
    rows[9] = (PATTERN_ROWS + KNIGHT_COUNTS + knights(!mover)) as u16;
    rows
}

/// The empty points near a stone. Leaving out the rest keeps the network
/// independent of the board's size.
pub(crate) fn near_points(board: &Board) -> PointSet {
    let mut near = PointSet::EMPTY;
    for point in (*board.stones(Color::Black) | *board.stones(Color::White)).iter() {
        near.stamp(point, &NEAR);
    }
    near & *board.empty()
}

/// How many heads a game's network has: one for each stone of a turn or, where
/// the colours play by different rules, one for each colour.
pub(crate) fn head_count(rules: &Rules) -> usize {
    if rules.has_fouls(Color::Black) {
        2
    } else {
        rules.p()
    }
}

/// The head that serves this position.
pub(crate) fn head(board: &Board) -> usize {
    if board.rules().has_fouls(Color::Black) {
        board.to_move() as usize
    } else {
        board.left().min(board.rules().p()) - 1
    }
}
