//! Reading a proof back: a good move for the side that has the result, and all that the
//! other side can try. What the tables have lost is proved again.

use super::Value;
use super::dfpn::EFFORT;
use super::driver::{Driver, Successor, budgets};
use crate::rules::{Color, Point, Position};
use crate::threat::{Board, Effort, ForcedWin, Ply, Turn, Vcf};

/// Enough for any VCF that a search has found at a leaf.
const THOROUGH: Effort = Effort {
    turns: 40,
    nodes: 2000,
    ..EFFORT
};
/// A budget that finds no win which a look at the tables does not.
const TOO_FEW_NODES: u64 = 8;

/// A start of a turn that keeps a position's value.
pub(super) struct Advice {
    /// None for a pass.
    pub(super) stones: Turn,
    /// The most turns that a win takes, if that is known.
    pub(super) turns: Option<u8>,
}

/// What the side that does not have the result can try.
pub(super) struct Defences {
    /// Enough next moves to include a best one.
    pub(super) moves: Vec<Successor>,
    /// If it is under threat, the turns within which it loses without one of them.
    pub(super) others_lose_in: Option<u8>,
    /// The win after a null move, if that is the threat.
    pub(super) null_move: Option<Vec<Ply>>,
}

/// The efforts with which to write out a VCF, the one that gives the smaller proof first.
pub(super) fn efforts(board: &Board) -> impl Iterator<Item = Effort> + use<> {
    let generous = Effort {
        generous: true,
        ..THOROUGH
    };
    let has_long_turns = board.rules().p() > 1;
    has_long_turns
        .then_some(generous)
        .into_iter()
        .chain([THOROUGH])
}

/// `position` after `stones`, or after a pass if there are none.
pub(super) fn after(position: &Position, stones: &[Point]) -> Option<Position> {
    let mut after = position.clone();
    after.play_stones(stones).ok()?;
    Some(after)
}

impl<const N: usize> Driver<'_, N> {
    /// The rest of a turn that keeps the position's `value`.
    pub(super) fn turn(&mut self, position: &Position, value: Value) -> Option<Vec<Point>> {
        let (color, mut position) = (position.to_move(), position.clone());
        // Unless the first player can win, every turn of its draws.
        let any_will_do = value == Value::Draw && position.can_steal();
        let mut turn = Vec::new();
        while value != Value::Loss && position.to_move() == color && position.outcome().is_none() {
            let stones = match any_will_do {
                true => self
                    .successors(&position)
                    .next()?
                    .point
                    .into_iter()
                    .collect(),
                false => self.advice(&position, value)?.stones,
            };
            turn.extend_from_slice(&stones);
            position = after(&position, &stones)?;
        }
        Some(turn)
    }

    /// How the side to move gets at least `goal`, a win or a draw, which it must be able to.
    pub(super) fn advice(&mut self, position: &Position, goal: Value) -> Option<Advice> {
        let (color, wins) = (position.to_move(), goal == Value::Win);
        let attacker = if wins { color } else { !color };
        let by_move = |point: Option<Point>| Advice {
            stones: point.into_iter().collect(),
            turns: None,
        };
        let by_win = |win: ForcedWin| Advice {
            stones: win.turn,
            turns: Some(win.turns),
        };
        if let Some(win) = self.quickest_win(position) {
            return Some(by_win(win));
        }
        if !wins && position.just_passed() {
            return Some(by_move(None));
        }
        if let Some(known) = self.with_worker(position, attacker, |worker| worker.known_move()) {
            return Some(by_move(known.point));
        }
        let mut open: Vec<Successor> = self.successors(position).collect();
        for nodes in budgets() {
            if wins
                && self.search(position, nodes).is_some()
                && let Some(win) = self.quickest_win(position)
            {
                return Some(by_win(win));
            }
            for (rank, next) in (1..).zip(std::mem::take(&mut open)) {
                let is_futile = wins && self.tables.is_open() && nodes / rank < TOO_FEW_NODES;
                let ask = || self.ask_exactly(&next.after, attacker, nodes / rank);
                match (!is_futile).then(ask).flatten() {
                    Some(answer) if answer == wins => return Some(by_move(next.point)),
                    Some(_) => {}
                    None => open.push(next),
                }
            }
            if open.is_empty() || self.account.is_spent() {
                break;
            }
        }
        None
    }

    /// The quickest win by threats that is known or easily found. Any winning turn would do,
    /// but a long way round looks foolish.
    fn quickest_win(&self, position: &Position) -> Option<ForcedWin> {
        let mut board = Board::new(position);
        let mut vcf = Vcf::new(self.tables.vcf_tt.clone());
        let searched = (self.tables.searcher.as_ref()).and_then(|s| s.known_win(&board));
        let known = vcf.known_win(&board).into_iter().chain(searched);
        let known = known.min_by_key(|win| win.turns);
        let effort = Effort {
            turns: known.map_or(THOROUGH.turns, |win| THOROUGH.turns.min(win.turns - 1)),
            ..THOROUGH
        };
        let win = vcf.search(&mut board, effort).win();
        self.account.add(board.nodes());
        win.or(known)
    }

    /// What the side to move can try, for the question about `attacker`.
    pub(super) fn defences(&mut self, position: &Position, attacker: Color) -> Defences {
        self.with_worker(position, attacker, |worker| {
            let (board, mut null_move) = (&mut worker.board, None);
            let threat = match board.blocks() {
                Some(blocks) => Some((blocks.iter().copied().collect(), 1)),
                None => efforts(board).find_map(|effort| {
                    let (threat, plies) = worker.vcf.null_move_proof(board, effort)?;
                    null_move = Some(plies);
                    Some((threat.zone, threat.turns))
                }),
            };
            worker.meter.add(board.nodes());
            let (among, others_lose_in) = threat.unzip();
            let moves = worker.move_gen.moves(board, among).into_iter();
            Defences {
                moves: (moves.filter_map(|next| Successor::of(position, next.point))).collect(),
                others_lose_in,
                null_move,
            }
        })
    }
}
