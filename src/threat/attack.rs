//! Finding the turns that may force the defender to spend every stone on blocks.
//!
//! Threats are estimated lane by lane, which can only overcount. The VCF search
//! counts exactly once it has played a turn.

use super::lane::{Lane, bits};
use super::potential::Potentials;
use super::{Board, Turn};
use crate::rules::{Color, Point, PointSet};

/// Placements tried for a stone that the threats do not need.
const FEW_SPARES: usize = 2;
const MANY_SPARES: usize = 5;
/// The worth of such a stone within the threat itself, on the scale of [`promise`].
const NARROWING: i32 = 9;
/// Puts turns that seem unstoppable before all others.
const DECISIVE: i32 = 1 << 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    pub(super) score: i32,
    /// It neither builds on the attacker's recent stones nor answers a counter-threat.
    pub(super) is_detour: bool,
}

/// A point that may be one of the turn's last two stones.
#[derive(Clone, Copy)]
struct Stone {
    point: Point,
    /// By direction: the threats that it adds and, once an attack has asked, what it prepares.
    gains: Parts,
    promises: Option<Parts>,
    /// It may come first of two.
    opens: bool,
    /// It is among the best uses of a stone that the threats do not need.
    is_spare: bool,
    is_related: bool,
}

/// A small number for each direction, one to a byte.
#[derive(Clone, Copy)]
struct Parts(u32);

impl Parts {
    fn total(self) -> u32 {
        self.0.wrapping_mul(0x0101_0101) >> 24
    }

    fn with(self, direction: usize, part: u32) -> Parts {
        Parts(self.0 & !(0xFF << (8 * direction)) | part << (8 * direction))
    }
}

/// Generates attacks onto a stack that the VCF search's recursion shares.
#[derive(Default)]
pub(super) struct Attacks {
    pub(super) stack: Vec<Attack>,
    pub(super) is_thorough: bool,
    potentials: Potentials,
    stones: Vec<Stone>,
    /// The points that build on the attacker's last turn, unless anything goes.
    related: Option<PointSet>,
    detours: u8,
    /// The threats that an attack must make.
    needed: u32,
}

impl Attacks {
    /// Pushes the attacks of the side to move, best last. With no `detours` left,
    /// only those that build on its `last` turn; with two `turns`, only decisive ones.
    pub(super) fn generate(&mut self, board: &mut Board, last: Turn, turns: u8, detours: u8) {
        let start = self.stack.len();
        self.detours = detours;
        // A single threat is decisive too if its block is a foul.
        let is_last = turns == 2 && !board.rules().has_fouls(!board.to_move());
        self.needed = board.rules().p() as u32 + u32::from(is_last);
        self.related = (!board.is_under_threat()).then(|| related_points(board, last));
        if detours > 0 || self.related.is_none_or(|related| !related.is_empty()) {
            self.extend(board, Turn::default(), 0);
            self.stack[start..].sort_by_key(|attack| attack.score);
        }
    }

    /// Completes `turn`, whose stones so far have this `score`, in every useful way.
    fn extend(&mut self, board: &mut Board, turn: Turn, score: i32) {
        let blocks = board.blocks();
        match blocks
            .or_else(|| (board.left() > 2).then(|| spare_stones(board, FEW_SPARES).collect()))
        {
            Some(points) if board.left() > 1 => {
                for &point in points.iter() {
                    let score = score + promise(board, board.to_move(), point);
                    board.place(point);
                    self.extend(board, turn.with(point), score);
                    board.remove(point);
                }
            }
            Some(points) if points.is_empty() => {}
            _ => {
                let threats = self.survey(board);
                let base = Attack {
                    turn,
                    score,
                    is_detour: true,
                };
                if board.left() == 2 {
                    self.add_two_stones(board, base, threats);
                } else {
                    self.add_last_stone(board, base, threats, blocks);
                }
            }
        }
    }

    #[inline]
    fn is_related(&self, point: Point) -> bool {
        (self.related.as_ref()).is_none_or(|related| related.contains(point))
    }

    /// The index of `point` among the stones, added if it is new.
    #[inline]
    fn stone(&mut self, point: Point) -> usize {
        let known = self.stones.iter().position(|stone| stone.point == point);
        known.unwrap_or_else(|| {
            self.stones.push(Stone {
                point,
                gains: Parts(0),
                promises: None,
                opens: false,
                is_spare: false,
                is_related: self.is_related(point),
            });
            self.stones.len() - 1
        })
    }

    #[inline]
    fn promises(&mut self, board: &Board, stone: usize) -> Parts {
        let Stone {
            point,
            promises: known,
            ..
        } = &mut self.stones[stone];
        *known.get_or_insert_with(|| promises(board, board.to_move(), *point))
    }

    /// Lists the stones that add threats or open a pair, and returns the threats already there.
    fn survey(&mut self, board: &Board) -> u32 {
        let (color, reach) = (board.to_move(), board.rules().p() + board.left());
        self.stones.clear();
        let mut threats = 0;
        // A pair must make two threats by itself unless some lane already has one.
        let pair_size = usize::from(!board.is_hot(color));
        for lane in board.lanes(color, reach) {
            let windows = board.windows(color, lane, reach);
            if windows == 0 {
                continue;
            }
            let potential = self.potentials.of(board, lane, windows, 0);
            threats += potential.threats;
            let pairs = if board.left() == 2 {
                potential.pairs[pair_size]
            } else {
                0
            };
            for bit in bits(potential.singles[0] | pairs) {
                let i = self.stone(lane.point(bit));
                self.stones[i].gains = self.stones[i]
                    .gains
                    .with(lane.direction() as usize, potential.gain(bit));
                self.stones[i].opens = true;
            }
        }
        let best_gain = self.stones.iter().map(|stone| stone.gains.total()).max();
        let before_last = if board.left() == 2 {
            best_gain.unwrap_or(0)
        } else {
            0
        };
        if threats + before_last >= self.needed {
            for point in spare_stones(
                board,
                if self.is_thorough {
                    MANY_SPARES
                } else {
                    FEW_SPARES
                },
            ) {
                let i = self.stone(point);
                self.stones[i].is_spare = true;
                self.stones[i].opens |= threats >= self.needed;
            }
        }
        threats
    }

    fn add_last_stone(&mut self, board: &Board, base: Attack, threats: u32, blocks: Option<Turn>) {
        if let Some(blocks) = blocks {
            self.stones.retain(|stone| blocks.contains(&stone.point));
            for &point in blocks.iter() {
                self.stone(point);
            }
        }
        for i in 0..self.stones.len() {
            let stone = self.stones[i];
            let threats = threats + stone.gains.total();
            if self.admits(threats, stone.is_related) && board.allows(stone.point) {
                let attack = Attack {
                    turn: base.turn.with(stone.point),
                    score: base.score + self.promises(board, i).total() as i32,
                    is_detour: !stone.is_related,
                };
                self.push(board, attack, threats);
            }
        }
    }

    fn add_two_stones(&mut self, board: &Board, base: Attack, threats: u32) {
        let (color, reach) = (board.to_move(), board.rules().p() + 2);
        let surveyed = self.stones.len();
        for i in 0..surveyed {
            let first = self.stones[i];
            let threats = threats + first.gains.total();
            let lanes = Lane::through(first.point);
            let mut partners = [None; 4];
            for (direction, (lane, bit)) in lanes.into_iter().enumerate() {
                let windows = board.windows(color, lane, reach);
                if !first.opens || windows & board.covering(bit) == 0 {
                    continue;
                }
                let potential = self.potentials.of(board, lane, windows, 1 << bit);
                partners[direction] = Some(potential.singles[0]);
                for other in bits(potential.singles[0]) {
                    let j = self.stone(lane.point(other));
                    let second = self.stones[j];
                    if j > i || !second.opens {
                        let gains = second.gains.with(direction, potential.gain(other));
                        self.add_pair(
                            board,
                            base,
                            [i, j],
                            Some(direction),
                            threats + gains.total(),
                        );
                    }
                }
            }
            if first.gains.total() == 0 && !first.is_spare {
                continue;
            }
            for j in i + 1..surveyed {
                let mut second = self.stones[j];
                // A shared lane can only lower the count, so most pairs fail before one is sought.
                if !self.admits(
                    threats + second.gains.total(),
                    first.is_related || second.is_related,
                ) {
                    continue;
                }
                let shared = (0..4).find_map(|lane| Some((lane, lanes[lane].0.bit(second.point)?)));
                if let Some((lane, bit)) = shared
                    && let Some(partners) = partners[lane]
                {
                    if partners >> bit & 1 != 0 {
                        continue;
                    }
                    // The first stone has already made this lane's threat.
                    second.gains = second.gains.with(lane, 0);
                }
                if second.gains.total() > 0 || second.is_spare {
                    let shared = shared.map(|(lane, _)| lane);
                    self.add_pair(board, base, [i, j], shared, threats + second.gains.total());
                }
            }
        }
    }

    /// Whether stones that leave so many `threats` are worth scoring.
    #[inline(always)]
    fn admits(&self, threats: u32, is_related: bool) -> bool {
        threats >= self.needed && (is_related || self.detours > 0)
    }

    /// Adds the attack by two of the stones, which may lie in a `shared` direction.
    #[inline(always)]
    fn add_pair(
        &mut self,
        board: &Board,
        base: Attack,
        pair: [usize; 2],
        shared: Option<usize>,
        threats: u32,
    ) {
        let [first, second] = pair.map(|i| &self.stones[i]);
        let (turn, is_related) = (
            base.turn.with(first.point).with(second.point),
            first.is_related || second.is_related,
        );
        if self.admits(threats, is_related) {
            let both = Parts(self.promises(board, pair[0]).0 + self.promises(board, pair[1]).0);
            // A lane that both stones share is the one that will be blocked.
            let promise = shared.map_or(both, |lane| both.with(lane, 0)).total();
            let attack = Attack {
                turn,
                score: base.score + promise as i32,
                is_detour: !is_related,
            };
            self.push(board, attack, threats);
        }
    }

    #[inline(always)]
    fn push(&mut self, board: &Board, mut attack: Attack, threats: u32) {
        if threats > board.rules().p() as u32 {
            attack.score += DECISIVE;
        }
        // Without a detour to follow it, an attack that prepares nothing is a dead end.
        let detours = u8::from(attack.is_detour) + u8::from(attack.score < FOLLOW_UP);
        if detours <= self.detours && !board.bars(&attack.turn) {
            self.stack.push(attack);
        }
    }
}

/// The gaps of the windows through `stones` that the side to move could make hot.
fn related_points(board: &Board, stones: Turn) -> PointSet {
    let (color, reach) = (board.to_move(), board.rules().p() + board.left());
    let mut related = PointSet::EMPTY;
    for &point in stones.iter() {
        for (lane, bit) in Lane::through(point) {
            let windows = board.windows(color, lane, reach) & board.covering(bit);
            for gap in lane.points(board.gaps(lane, windows)) {
                related.insert(gap);
            }
        }
    }
    related
}

/// The most promising points for a stone that is free to go anywhere, best first.
fn spare_stones(board: &Board, count: usize) -> impl Iterator<Item = Point> + use<> {
    let (color, p) = (board.to_move(), board.rules().p());
    let mut points = board.all_gaps(color, p + 2);
    if points.is_empty() {
        points = *board.empty();
    }
    // A stone among the threat's own points leaves the defender fewer ways to block it.
    let narrowing = board.all_gaps(color, p + board.left() - 1);
    let mut best = [None; MANY_SPARES];
    for point in points.iter() {
        let bonus = if narrowing.contains(point) {
            NARROWING
        } else {
            0
        };
        let mut entry = Some((promise(board, color, point) + bonus, point));
        for place in &mut best[..count] {
            if entry > *place {
                std::mem::swap(place, &mut entry);
            }
        }
    }
    best.into_iter().flatten().map(|(_, point)| point)
}

/// The least promise of a stone that gives the next turn something to attack with.
const FOLLOW_UP: i32 = 4;

/// How much a stone of `color` on `point` prepares later threats.
#[inline]
pub(crate) fn promise(board: &Board, color: Color, point: Point) -> i32 {
    promises(board, color, point).total() as i32
}

#[inline]
fn promises(board: &Board, color: Color, point: Point) -> Parts {
    let mut promises = Parts(0);
    for (direction, (lane, bit)) in Lane::through(point).into_iter().enumerate() {
        promises = promises.with(direction, lane_promise(board, color, lane, bit) as u32);
    }
    promises
}

/// A lane in which the stone threatens at once will be blocked, so it counts for nothing.
#[inline(always)]
fn lane_promise(board: &Board, color: Color, lane: Lane, bit: u32) -> i32 {
    let (p, covering) = (board.rules().p(), board.covering(bit));
    let windows = |extra| board.windows(color, lane, p + extra) & covering;
    let (near, far, remote) = (windows(1), windows(2), windows(3));
    let several = |windows: u32| i32::from(windows & windows.wrapping_sub(1) != 0);
    // With one stone a turn, a remote window is still two turns from a threat.
    let of_remote = several(remote) * if p > 1 { FOLLOW_UP } else { 1 };
    let worth = if far != 0 {
        6 + 8 * several(far)
    } else {
        of_remote
    };
    if near != 0 { 0 } else { worth }
}
