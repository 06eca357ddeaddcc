//! Finding the turns that may force the defender to spend every stone on blocks.
//!
//! Threats are estimated lane by lane, which can only overcount. The prover
//! counts exactly once it has played a turn.

use super::lane::{Lane, bits};
use super::potential::{Potential, Potentials};
use super::{Board, Turn};
use crate::rules::{Color, Point, PointSet};

/// Placements tried for a stone that the threats do not need.
const SPARE_CHOICES: usize = 2;
/// Puts turns that seem unstoppable before all others.
const DECISIVE: i32 = 1 << 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    pub(super) score: i32,
    /// It neither builds on the attacker's recent stones nor answers a counter-threat.
    pub(super) is_detour: bool,
}

/// A stone that adds `threats` in one lane.
#[derive(Clone, Copy)]
struct Gain {
    point: Point,
    lane: Lane,
    threats: u32,
}

/// Generates attacks onto a stack that the prover's recursion shares.
#[derive(Default)]
pub(super) struct Attacks {
    pub(super) stack: Vec<Attack>,
    potentials: Potentials,
    /// The gains of the position, then those after a first stone.
    gains: Vec<Gain>,
    /// The points that may come first of the last two stones.
    openers: Vec<Point>,
    /// Openers whose turns have all been generated.
    tried: PointSet,
    spare: Option<Turn>,
    detours: u8,
    /// The threats that an attack must make.
    needed: u32,
}

impl Attacks {
    /// Pushes the attacks of the side to move, best last. With no `detours` left,
    /// only those that build on its `recent` stones; with two `turns`, only decisive ones.
    pub(super) fn generate(&mut self, board: &mut Board, recent: Turn, turns: u8, detours: u8) {
        let start = self.stack.len();
        let color = board.to_move();
        self.detours = detours;
        self.needed = board.rules().p() as u32 + u32::from(turns == 2);
        if board.is_hot(!color) {
            self.extend(board, Turn::default(), None);
        } else {
            let reach = board.rules().p() + board.left();
            let (mut related, mut any) = (PointSet::EMPTY, detours > 0);
            for &point in recent.iter() {
                for (lane, bit) in Lane::through(point) {
                    let windows = board.windows(color, lane, reach) & board.covering(bit);
                    if windows != 0 {
                        any = true;
                        lane.points(board.gaps(lane, windows))
                            .for_each(|gap| related.insert(gap));
                    }
                }
            }
            if any {
                self.extend(board, Turn::default(), Some(&related));
            }
        }
        self.stack[start..].sort_by_key(|attack| attack.score);
    }

    /// Completes `turn` in every useful way. Points outside `related` make it a detour.
    fn extend(&mut self, board: &mut Board, turn: Turn, related: Option<&PointSet>) {
        let blocks = board.blocks();
        let early = blocks.or_else(|| (board.left() > 2).then(|| spare_stones(board)));
        match early {
            Some(points) if board.left() > 1 => {
                for &point in points.iter() {
                    board.place(point);
                    self.extend(board, turn.with(point), None);
                    board.remove(point);
                }
            }
            Some(points) => {
                let threats = self.survey(board);
                for &point in points.iter() {
                    let threats = threats + gain_at(&self.gains, point);
                    self.push(board, turn.with(point), threats, false);
                }
            }
            None => {
                let threats = self.survey(board);
                if board.left() == 1 {
                    self.add_last_stone(board, turn, threats, 0, related);
                } else {
                    self.add_two_stones(board, turn, threats, related);
                }
            }
        }
    }

    /// Lists the position's gains and openers, and returns the threats already there.
    fn survey(&mut self, board: &Board) -> u32 {
        let (color, p) = (board.to_move(), board.rules().p());
        let reach = p + board.left();
        self.gains.clear();
        self.openers.clear();
        (self.tried, self.spare) = (PointSet::EMPTY, None);
        let mut threats = 0;
        // Pairs must make two threats by themselves unless a lane already has one.
        let pair_size = usize::from(!board.is_hot(color));
        for lane in board.lanes(color, reach) {
            let windows = board.windows(color, lane, reach);
            if windows != 0 {
                let potential = self.potentials.of(board, lane, windows, 0);
                threats += potential.threats;
                push_gains(&mut self.gains, lane, &potential);
                if board.left() == 2 {
                    let openers = potential.singles[0] | potential.pairs[pair_size];
                    self.openers.extend(lane.points(openers));
                }
            }
        }
        threats
    }

    fn add_two_stones(
        &mut self,
        board: &Board,
        turn: Turn,
        threats: u32,
        related: Option<&PointSet>,
    ) {
        let (color, reach) = (board.to_move(), board.rules().p() + 2);
        let surveyed = self.gains.len();
        if threats as usize >= board.rules().p() {
            self.openers.extend_from_slice(&spare_stones(board));
        }
        // Related openers go first, so that a turn with one such stone is no detour.
        let passes = if self.detours > 0 && related.is_some() {
            2
        } else {
            1
        };
        for is_detour in [false, true].into_iter().take(passes) {
            for i in 0..self.openers.len() {
                let point = self.openers[i];
                let is_related = related.is_none_or(|related| related.contains(point));
                if is_related == is_detour || self.tried.contains(point) {
                    continue;
                }
                self.tried.insert(point);
                let lanes = Lane::through(point);
                for i in 0..surveyed {
                    let gain = self.gains[i];
                    if lanes[gain.lane.direction() as usize].0 != gain.lane {
                        self.gains.push(gain);
                    }
                }
                for (lane, bit) in lanes {
                    let windows = board.windows(color, lane, reach);
                    if windows != 0 {
                        let potential = self.potentials.of(board, lane, windows, 1 << bit);
                        push_gains(&mut self.gains, lane, &potential);
                    }
                }
                let threats = threats + gain_at(&self.gains[..surveyed], point);
                let related = is_detour.then_some(&PointSet::EMPTY);
                self.add_last_stone(board, turn.with(point), threats, surveyed, related);
                self.gains.truncate(surveyed);
            }
        }
    }

    /// Ends `turn` with each of the gains from `first` on, or with a spare stone.
    fn add_last_stone(
        &mut self,
        board: &Board,
        turn: Turn,
        threats: u32,
        first: usize,
        related: Option<&PointSet>,
    ) {
        let is_detour = |point| related.is_some_and(|related| !related.contains(point));
        for i in first..self.gains.len() {
            let point = self.gains[i].point;
            if !self.tried.contains(point) && gain_at(&self.gains[first..i], point) == 0 {
                let threats = threats + gain_at(&self.gains[i..], point);
                self.push(board, turn.with(point), threats, is_detour(point));
            }
        }
        if threats as usize >= board.rules().p() {
            let spare = *self.spare.get_or_insert_with(|| spare_stones(board));
            for &point in spare.iter() {
                if !turn.contains(&point) && gain_at(&self.gains[first..], point) == 0 {
                    self.push(board, turn.with(point), threats, is_detour(point));
                }
            }
        }
    }

    #[inline]
    fn push(&mut self, board: &Board, turn: Turn, threats: u32, is_detour: bool) {
        let (color, p) = (board.to_move(), board.rules().p() as u32);
        if threats < self.needed || (is_detour && self.detours == 0) {
            return;
        }
        let mut score = if threats > p { DECISIVE } else { 0 };
        for &point in turn.iter() {
            for (direction, (lane, bit)) in Lane::through(point).into_iter().enumerate() {
                // A lane that two of the stones share is the one that will be blocked.
                let shares =
                    |&other: &Point| other != point && Lane::through(other)[direction].0 == lane;
                let worth = lane_promise(board, color, lane, bit);
                score += if worth > 0 && turn.iter().any(shares) {
                    0
                } else {
                    worth
                };
            }
        }
        // Without a detour to follow it, an attack that prepares nothing is a dead end.
        let leads_on = score >= FOLLOW_UP || self.detours > u8::from(is_detour);
        if leads_on && board.allows(turn[turn.len() - 1]) {
            self.stack.push(Attack {
                turn,
                score,
                is_detour,
            });
        }
    }
}

#[inline]
fn push_gains(gains: &mut Vec<Gain>, lane: Lane, potential: &Potential) {
    for bit in bits(potential.singles[0]) {
        gains.push(Gain {
            point: lane.point(bit),
            lane,
            threats: 1 + (potential.singles[1] >> bit & 1),
        });
    }
}

#[inline]
fn gain_at(gains: &[Gain], point: Point) -> u32 {
    let here = gains.iter().filter(|gain| gain.point == point);
    here.map(|gain| gain.threats).sum()
}

/// The most promising points for a stone that is free to go anywhere.
fn spare_stones(board: &Board) -> Turn {
    let (color, p) = (board.to_move(), board.rules().p());
    let mut points = board.all_gaps(color, p + 2);
    if points.is_empty() {
        points = *board.empty();
    }
    let mut best = [None; SPARE_CHOICES];
    for point in points.iter() {
        let mut entry = Some((promise(board, color, point), point));
        for place in &mut best {
            if entry > *place {
                std::mem::swap(place, &mut entry);
            }
        }
    }
    best.iter().flatten().map(|&(_, point)| point).collect()
}

/// The least promise of a stone that gives the next turn something to attack with.
const FOLLOW_UP: i32 = 4;

/// How much a stone of `color` on `point` prepares later threats.
#[inline]
pub(super) fn promise(board: &Board, color: Color, point: Point) -> i32 {
    let mut sum = 0;
    for (lane, bit) in Lane::through(point) {
        sum += lane_promise(board, color, lane, bit);
    }
    sum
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
