//! Finding the turns that may force the defender to spend every stone on blocks.
//!
//! Threats are estimated lane by lane, which can only overcount. The prover
//! counts exactly once it has played a turn.

use super::lane::{Lane, bits};
use super::{Board, Turn};
use crate::rules::{Color, Point, PointSet};

/// Placements tried for a stone that the threats do not need.
const SPARE_CHOICES: usize = 3;
/// Puts turns that seem unstoppable before all others.
const DECISIVE: i32 = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub(super) turn: Turn,
    pub(super) score: i32,
    /// It builds on the attacker's recent stones, or answers a counter-threat.
    pub(super) follows_on: bool,
}

/// A point and how many threats a stone there would add.
type Gain = (Point, usize);

/// Generates attacks onto a stack that the prover's recursion shares.
#[derive(Default)]
pub(super) struct Attacks {
    pub(super) stack: Vec<Attack>,
    gains: Vec<Gain>,
    /// First stones whose turns have all been generated.
    tried: PointSet,
}

impl Attacks {
    /// Pushes the attacks of the side to move, best last. With `anywhere` off,
    /// only those that follow on from its `recent` stones.
    pub(super) fn generate(&mut self, board: &mut Board, recent: Turn, anywhere: bool) {
        let start = self.stack.len();
        let color = board.to_move();
        let reach = board.rules().p() + board.left();
        let mut related = PointSet::EMPTY;
        for (lane, bit) in recent.iter().flat_map(|&point| Lane::through(point)) {
            let windows = board.windows(color, lane, reach) & board.covering(bit);
            if windows != 0 {
                let gaps = board.gaps(lane, windows);
                lane.points(gaps).for_each(|point| related.insert(point));
            }
        }
        self.tried = PointSet::EMPTY;
        let mut attack = Attack {
            turn: Turn::default(),
            score: 0,
            follows_on: true,
        };
        if board.is_hot(!color) {
            self.extend(board, attack, None);
        } else {
            if !related.is_empty() {
                self.extend(board, attack, Some(&related));
            }
            if anywhere {
                attack.follows_on = false;
                self.extend(board, attack, None);
            }
        }
        self.stack[start..].sort_by_key(|attack| attack.score);
    }

    /// Adds every useful next stone to `attack`, from `among` if that is given.
    fn extend(&mut self, board: &mut Board, attack: Attack, among: Option<&PointSet>) {
        let start = self.gains.len();
        let (color, p) = (board.to_move(), board.rules().p());
        let hot_lanes = board.lanes(color, p);
        let threats: usize = hot_lanes
            .map(|lane| board.lane_threats(board.windows(color, lane, p), board.vacant(lane)))
            .sum();
        let blocks = board.blocks();
        match blocks {
            Some(blocks) => self.gains.extend(blocks.iter().map(|&point| (point, 0))),
            None => self.push_stones(board, p.saturating_sub(threats)),
        }
        for i in start..self.gains.len() {
            let (point, gain) = self.gains[i];
            let is_last = board.left() == 1;
            let too_weak = is_last && blocks.is_none() && threats + gain < p;
            let unwanted = among.is_some_and(|among| !among.contains(point));
            if too_weak || unwanted || self.tried.contains(point) || !board.allows(point) {
                continue;
            }
            let mut next = Attack {
                turn: attack.turn.with(point),
                score: attack.score + promise(board, color, point),
                ..attack
            };
            if is_last {
                next.score += if threats + gain > p { DECISIVE } else { 0 };
                self.stack.push(next);
            } else {
                board.place(point);
                self.extend(board, next, None);
                board.remove(point);
            }
            // A stone that makes no threat by itself was only paired along its own lane.
            if attack.turn.is_empty() && (gain > 0 || board.left() <= 2) {
                self.tried.insert(point);
            }
        }
        self.gains.truncate(start);
    }

    /// Pushes the stones that can help to make `needed` more threats in this turn.
    fn push_stones(&mut self, board: &Board, needed: usize) {
        let start = self.gains.len();
        let (color, p) = (board.to_move(), board.rules().p());
        let mut add = |point: Point, gain: usize| {
            match self.gains[start..].iter_mut().find(|old| old.0 == point) {
                Some(old) => old.1 += gain,
                None => self.gains.push((point, gain)),
            };
        };
        for lane in board.lanes(color, p + 1) {
            let near = board.windows(color, lane, p + 1);
            if near != 0 {
                let (hot, vacant) = (board.windows(color, lane, p), board.vacant(lane));
                let before = board.lane_threats(hot, vacant);
                for bit in bits(board.gaps(lane, near)) {
                    let windows = hot | near & board.covering(bit);
                    let after = board.lane_threats(windows, vacant & !(1 << bit));
                    if after > before {
                        add(lane.point(bit), after - before);
                    }
                }
            }
            if board.left() == 2 && needed > 0 {
                let openers = pair_openers(board, lane, needed);
                lane.points(openers).for_each(|point| add(point, 0));
            }
        }
        if needed == 0 || board.left() > 2 {
            spare_stones(board).iter().for_each(|&point| add(point, 0));
        }
    }
}

/// The lower points of the pairs in `lane` that together add `needed` threats.
fn pair_openers(board: &Board, lane: Lane, needed: usize) -> u32 {
    let (color, p) = (board.to_move(), board.rules().p());
    let [hot, near, far] = [0, 1, 2].map(|extra| board.windows(color, lane, p + extra));
    if far & far.wrapping_sub(1) == 0 && (far == 0 || needed > 1) {
        return 0;
    }
    let vacant = board.vacant(lane);
    let wanted = board.lane_threats(hot, vacant) + needed;
    let opens = |&low: &u32| {
        let with_low = near | far & board.covering(low);
        let hot = hot | near & board.covering(low);
        let partners = board.gaps(lane, far & board.covering(low)) & !1 << low;
        bits(partners).any(|high| {
            let windows = hot | with_low & board.covering(high);
            board.lane_threats(windows, vacant & !(1 << low | 1 << high)) >= wanted
        })
    };
    let lows = bits(board.gaps(lane, far));
    lows.filter(opens).map(|low| 1 << low).sum()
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

/// How much a stone of `color` on `point` prepares later threats. A lane in
/// which it threatens at once will be blocked, so it counts for little.
pub(super) fn promise(board: &Board, color: Color, point: Point) -> i32 {
    let p = board.rules().p();
    let of_lane = |(lane, bit): (Lane, u32)| {
        let covering = board.covering(bit);
        let [near, far, remote] = [1, 2, 3].map(|n| board.windows(color, lane, p + n) & covering);
        let several = |windows: u32| i32::from(windows & windows.wrapping_sub(1) != 0);
        match (near, far, remote) {
            (1.., _, _) => 8,
            (0, 1.., _) => 6 + 8 * several(far),
            (0, 0, 1..) => 1 + 3 * several(remote),
            (0, 0, 0) => 0,
        }
    };
    Lane::through(point).map(of_lane).iter().sum()
}
