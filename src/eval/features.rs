//! The network's inputs, shared by the engine and the trainer.
//!
//! Each empty point near a stone selects ten rows of the embedding table. For
//! each of its four lanes and each colour there is a *pattern*: that colour's
//! stones within five points either way, as far as the first enemy stone or edge.
//! The other two rows count each colour's stones a knight's move away. Patterns
//! ignore reflection, so the network is the same under every symmetry of the board.
//!
//! Each of the point's eight *rays* also selects a row of the gate table for each
//! colour: the pattern again, one point shorter, with the ray's side told from the other.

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

/// The points of a ray.
pub(crate) const RAY: usize = 4;
/// A gate row is the colour (0 for the mover), the ray's side and the opposite
/// side, in 1, 5 and 5 bits.
pub(crate) const GATE_ROWS: usize = 1 << (2 * (RAY + 1) + 1);
/// What one step up each [`Direction`]'s lane adds to a point's index.
const STEPS: [isize; 4] = {
    let row = Point::at(0, 1).index() as isize;
    [1, row, row + 1, 1 - row]
};
/// Keeps the rays of every point within a grid of [`GRID`] cells.
const MARGIN: usize = RAY * STEPS[2] as usize;
pub(crate) const GRID: usize = Point::INDICES + 2 * MARGIN;

/// The rows that one lane selects for a point: the mover's, then the opponent's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line {
    pub(crate) rows: [u16; 2],
    /// For the ray that goes down the lane, then for the one that goes up.
    pub(crate) gates: [[u16; 2]; 2],
}

/// All the rows that one point selects.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inputs {
    pub(crate) lines: [Line; 4],
    pub(crate) knights: [u16; 2],
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(board: &Board, point: Point) -> Inputs {
        let mut lines = [Line::default(); 4];
        for (slot, (lane, bit)) in lines.iter_mut().zip(Lane::through(point)) {
            *slot = line(board, lane, bit);
        }
        let knights = knights(board, point);
        Inputs { lines, knights }
    }

    /// Its ten rows of the embedding.
    #[inline(always)]
    pub(crate) fn rows(&self) -> [[u16; 2]; 5] {
        let [a, b, c, d] = &self.lines;
        [a.rows, b.rows, c.rows, d.rows, self.knights]
    }

    /// The gate rows of the ray with this number, from 0 to 7.
    #[inline(always)]
    pub(crate) fn gates(&self, ray: usize) -> [usize; 2] {
        let [own, other] = self.lines[ray / 2].gates[ray % 2];
        [usize::from(own) % GATE_ROWS, usize::from(other) % GATE_ROWS]
    }
}

/// The cell of the grid that lies `distance` points along a ray of `point`.
#[inline(always)]
pub(crate) fn cell(point: Point, ray: usize, distance: isize) -> usize {
    let step = STEPS[ray / 2] * (2 * (ray % 2) as isize - 1);
    (point.index() + MARGIN).wrapping_add_signed(step * distance)
}

pub(super) const KNIGHT: [u32; 5] = [0b01010, 0b10001, 0, 0b10001, 0b01010];

/// The points that count as near a stone: two steps any way, or three along a lane.
const NEAR: [u32; 7] = [
    0b1001001, 0b0111110, 0b0111110, 0b1111111, 0b0111110, 0b0111110, 0b1001001,
];

/// The bits of a lane whose patterns a stone at `bit` can change.
#[inline(always)]
pub(super) fn influence(bit: u32) -> u32 {
    (((2u64 << (2 * REACH)) - 1) << bit >> REACH) as u32
}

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

/// A side cut to the length of a ray.
#[inline(always)]
fn shortened(side: u8) -> u16 {
    let bits = u16::from(side) + 1;
    if bits >> REACH == 0 {
        bits
    } else {
        bits & ((1 << RAY) - 1) | 1 << RAY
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
}

/// The rows of the empty point at `bit` of `lane`, as the side to move sees them.
#[inline(always)]
pub(super) fn line(board: &Board, lane: Lane, bit: u32) -> Line {
    const MASK: u64 = (1 << REACH) - 1;
    let mover = board.to_move();
    let (stones, inside) = board.contents(lane);
    let around = |color: Color| (u64::from(stones[color] | !inside) << REACH | MASK) >> bit;
    let (own, other) = (around(mover), around(!mover));
    let index = |shift: usize| (own >> shift & MASK | (other >> shift & MASK) << REACH) as usize;
    let (below, above) = (SIDE_TABLES[0][index(0)], SIDE_TABLES[1][index(REACH + 1)]);
    let is_diagonal = matches!(lane.direction(), Direction::Rising | Direction::Falling);
    let mut line = Line::default();
    for color in 0..2 {
        let block = 2 * usize::from(is_diagonal) + color;
        line.rows[color] = (block * PATTERNS + pattern(below[color], above[color])) as u16;
        let (down, up) = (shortened(below[color]), shortened(above[color]));
        let row =
            |ray: u16, opposite: u16| ((color as u16) << (RAY + 1) | ray) << (RAY + 1) | opposite;
        (line.gates[0][color], line.gates[1][color]) = (row(down, up), row(up, down));
    }
    line
}

/// The rows that count the stones a knight's move from `point`.
#[inline(always)]
pub(super) fn knights(board: &Board, point: Point) -> [u16; 2] {
    let count = |color: Color| board.stones(color).count_under(point, &KNIGHT);
    let mover = board.to_move();
    [
        (PATTERN_ROWS + count(mover)) as u16,
        (PATTERN_ROWS + KNIGHT_COUNTS + count(!mover)) as u16,
    ]
}

/// The empty points near a stone. Leaving out the rest keeps the network
/// independent of the board's size.
#[inline(always)]
pub(crate) fn near_points(board: &Board) -> PointSet {
    let stones = *board.stones(Color::Black) | *board.stones(Color::White);
    stones.dilated(&NEAR) & *board.empty()
}

/// How many sets of tables a game's network has: one for each colour, if they
/// play by different rules.
pub(crate) fn table_count(rules: &Rules) -> usize {
    1 + usize::from(rules.has_fouls(Color::Black))
}

/// The set of tables that serves this position.
pub(crate) fn table(board: &Board) -> usize {
    board.to_move() as usize % table_count(board.rules())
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
