//! The network's inputs, shared by the engine and the trainer.
//!
//! Each empty point near a stone selects rows of the embedding table. For each colour they
//! are its [pattern](pattern) in each of the four lanes, the four threats that a stone there
//! would make, and the count of its stones a knight's move away. One more row gives the
//! distances to the edges. All ignore reflection, so the network is the same under every
//! symmetry of the board.
//!
//! Each of the point's eight *rays* also selects a row of the gate table for each
//! colour: the pattern again, one point shorter, with the ray's side told from the other. Few
//! *pairs* of those rows can occur, so the engine adds each pair once and for all.

mod pattern;

use pattern::{GATES, Line, PATTERNS, Patterns, RAY_SIDES, RAYS, REACH, THREATS, padded};
pub(crate) use pattern::{RAY, Strip};

use crate::rules::{Color, Point, PointSet, Rules};
use crate::threat::{Board, Lane, Lanes, bits};

/// Pattern rows come in four blocks: the mover's and the opponent's on straight
/// lanes, then the same on diagonals.
pub(crate) const PATTERN_ROWS: usize = 4 * PATTERNS;
const KNIGHT_COUNTS: usize = 9;
/// The rows that follow those of the knights are not in the first two versions of the file.
pub(crate) const THREAT_ROWS: usize = PATTERN_ROWS + 2 * KNIGHT_COUNTS;
/// Unordered sets of four threats.
pub(crate) const THREAT_SETS: usize = THREATS * (THREATS + 1) * (THREATS + 2) * (THREATS + 3) / 24;
pub(crate) const EDGE_ROWS: usize = THREAT_ROWS + 2 * THREAT_SETS;
/// Unordered pairs of distances, from 0 to `REACH`.
pub(crate) const ROWS: usize = EDGE_ROWS + (REACH + 1) * (REACH + 2) / 2;
/// The mover's, then the opponent's.
pub(crate) const GATE_ROWS: usize = 2 * GATES;
/// The pairs of those that a ray can select, with some spare numbers.
pub(super) const GATE_PAIRS: usize = RAYS * RAYS;

const ROW: isize = Point::at(0, 1).index() as isize;
/// What one step up each direction's lane adds to a point's index.
const STEPS: [isize; 4] = [1, ROW, ROW + 1, 1 - ROW];
const KNIGHT_MOVES: [isize; 4] = [ROW - 2, ROW + 2, 2 * ROW - 1, 2 * ROW + 1];
/// Keeps the rays of every point within a grid of [`GRID`] cells.
const MARGIN: usize = RAY * STEPS[2] as usize;
pub(crate) const GRID: usize = Point::INDICES + 2 * MARGIN;

/// The points that count as near a stone: two steps any way, or three along a lane.
const NEAR: [u32; 7] = [
    0b1001001, 0b0111110, 0b0111110, 0b1111111, 0b0111110, 0b0111110, 0b1001001,
];

/// The four threats of a point, in three bits each.
const THREAT_CODES: usize = THREATS.pow(4);

/// For each code, the number of its set.
static THREAT_TABLE: [u16; THREAT_CODES] = {
    let mut table = [0; THREAT_CODES];
    let mut code = 0;
    while code < THREAT_CODES {
        // Taken in rising order, the threats are a number in the combinatorial system.
        let (mut threat, mut taken) = (0, 0);
        while threat < THREATS {
            let mut lane = 0;
            while lane < 4 {
                if code >> (3 * lane) & 7 == threat {
                    let (mut term, mut i) = (1, 0);
                    while i <= taken {
                        term = term * (threat + i) / (i + 1);
                        i += 1;
                    }
                    table[code] += term as u16;
                    taken += 1;
                }
                lane += 1;
            }
            threat += 1;
        }
        code += 1;
    }
    table
};

/// Every set of four threats, highest first, in the order of their rows.
pub(crate) fn threat_sets() -> impl Iterator<Item = [u32; 4]> {
    let up_to = |threat: u32| 0..=threat;
    up_to(THREATS as u32 - 1).flat_map(move |a| {
        up_to(a).flat_map(move |b| up_to(b).flat_map(move |c| up_to(c).map(move |d| [a, b, c, d])))
    })
}

/// What a point's four lanes select, as one colour sees it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lines([Line; 4]);

/// The number of a set of threats.
#[inline(always)]
fn threat_set(threats: [u8; 4]) -> u16 {
    let bytes = u32::from_le_bytes(threats);
    let pairs = (bytes | bytes >> 5) & 0x3f_003f;
    THREAT_TABLE[(pairs | pairs >> 10) as usize % THREAT_CODES]
}

/// What a point has besides its lines.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Surroundings {
    /// By colour and lane.
    threats: [[u8; 4]; 2],
    /// By colour.
    knights: [u8; 2],
    edge_row: u16,
}

/// All that one point selects, as the side to move sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inputs {
    lines: Lines,
    others: [u16; 5],
    pub(crate) point: Point,
}

impl Inputs {
    /// Its rows of the embedding.
    #[inline(always)]
    pub(crate) fn rows(&self) -> [usize; 13] {
        let mut rows = [0; 13];
        for (lane, line) in self.lines.0.iter().enumerate() {
            for (side, &row) in line.rows.iter().enumerate() {
                rows[4 * side + lane] = (lane / 2 * 2 + side) * PATTERNS + usize::from(row);
            }
        }
        for (row, &other) in rows[8..].iter_mut().zip(&self.others) {
            *row = other.into();
        }
        rows
    }

    /// The pair of gate rows of the ray with this number, from 0 to 7.
    #[inline(always)]
    pub(super) fn gate_pair(&self, ray: usize) -> usize {
        self.lines.0[ray / 2].gate_pairs[ray % 2].into()
    }

    /// The rows in that pair.
    #[inline(always)]
    pub(crate) fn gates(&self, ray: usize) -> [usize; 2] {
        gate_rows(self.gate_pair(ray))
    }
}

/// The mover's and the opponent's gate row in the pair with this number.
#[inline(always)]
pub(super) fn gate_rows(pair: usize) -> [usize; 2] {
    let (ray, opposite) = (RAY_SIDES[pair / RAYS], RAY_SIDES[pair % RAYS]);
    let row = |side: usize| usize::from(ray[side]) << (RAY + 1) | usize::from(opposite[side]);
    [row(0), GATES + row(1)]
}

/// The inputs of every empty point, kept up to date incrementally.
///
/// The update is lazy. It compares the board with the one last seen, so the many stones
/// that the VCF search places and takes back cost the network nothing.
#[derive(Clone)]
pub(crate) struct Features {
    rules: Rules,
    patterns: Patterns,
    /// Those of the board last seen, if there was one.
    stones: Option<[PointSet; 2]>,
    /// By point and colour.
    lines: Box<[[Lines; 2]; Point::INDICES]>,
    /// By cell.
    surroundings: Box<[Surroundings; GRID]>,
    /// Working space, left zero: the bits of each lane that need a look.
    stale: [u32; Lane::COUNT],
}

impl Features {
    /// For boards of these rules alone.
    pub(crate) fn new(rules: Rules) -> Features {
        let mut surroundings = Box::new([Surroundings::default(); GRID]);
        for point in rules.points() {
            let margin = |at: usize, side: usize| at.min(side - 1 - at).min(REACH);
            let x = margin(point.x(), rules.width());
            let y = margin(point.y(), rules.height());
            surroundings[cell(point, 0, 0)].edge_row =
                (EDGE_ROWS + x.max(y) * (x.max(y) + 1) / 2 + x.min(y)) as u16;
        }
        Features {
            rules,
            patterns: Patterns::new(&rules),
            stones: None,
            lines: Box::new([Default::default(); Point::INDICES]),
            surroundings,
            stale: [0; Lane::COUNT],
        }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Replaces `inputs` by those of the empty `points` of `board`.
    #[inline(always)]
    pub(crate) fn gather(&mut self, board: &Board, points: &PointSet, inputs: &mut Vec<Inputs>) {
        self.update(board);
        let mover = board.to_move();
        inputs.resize(points.len(), Inputs::default());
        for (inputs, point) in inputs.iter_mut().zip(points.iter()) {
            let Surroundings {
                threats,
                knights,
                edge_row,
            } = &self.surroundings[cell(point, 0, 0)];
            (inputs.lines, inputs.point) = (self.lines[point.index()][mover], point);
            inputs.others = [
                PATTERN_ROWS as u16 + u16::from(knights[mover]),
                (PATTERN_ROWS + KNIGHT_COUNTS) as u16 + u16::from(knights[!mover]),
                THREAT_ROWS as u16 + threat_set(threats[mover]),
                (THREAT_ROWS + THREAT_SETS) as u16 + threat_set(threats[!mover]),
                *edge_row,
            ];
        }
    }

    #[inline(always)]
    fn update(&mut self, board: &Board) {
        let stones = [*board.stones(Color::Black), *board.stones(Color::White)];
        let mut lanes = Lanes::default();
        let mut mark = |point: Point| {
            for (lane, bit) in Lane::through(point) {
                self.stale[lane.index()] |= (((2u64 << (2 * REACH)) - 1) << bit >> REACH) as u32;
                lanes.set(lane, true);
            }
        };
        let old = self.stones.replace(stones).unwrap_or_else(|| {
            self.rules.points().for_each(&mut mark);
            Default::default()
        });
        for color in Color::BOTH {
            for point in (stones[color] ^ old[color]).iter() {
                mark(point);
                let change = if old[color].contains(point) { -1 } else { 1 };
                for step in KNIGHT_MOVES.into_iter().flat_map(|step| [step, -step]) {
                    let at = cell(point, 0, 0).wrapping_add_signed(step);
                    let count = &mut self.surroundings[at].knights;
                    count[color] = count[color].wrapping_add_signed(change);
                }
            }
        }
        for lane in lanes {
            let ([black, white], inside) = board.contents(lane);
            let contents = [padded(black, inside), padded(white, inside)];
            let direction = lane.direction() as usize;
            for bit in bits(std::mem::take(&mut self.stale[lane.index()]) & board.vacant(lane)) {
                let (point, (lines, threats)) = (lane.point(bit), self.patterns.at(contents, bit));
                for color in 0..2 {
                    self.lines[point.index()][color].0[direction] = lines[color];
                    self.surroundings[cell(point, 0, 0)].threats[color][direction] = threats[color];
                }
            }
        }
    }
}

/// The cell of the grid that lies `distance` points along a ray of `point`.
#[inline(always)]
pub(crate) fn cell(point: Point, ray: usize, distance: isize) -> usize {
    let step = STEPS[ray / 2] * (2 * (ray % 2) as isize - 1);
    (point.index() + MARGIN).wrapping_add_signed(step * distance)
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
