//! VCT, *victory by continuous threats*: a win by threes in Gomoku, or by single threats
//! in Connect6. It is a best-first search in which the attacker must keep threatening,
//! and the policy chooses the attacks.
//!
//! Left to itself the main search is content with a quiet stone that keeps a large lead,
//! after which no proof is in reach. Here such a stone counts as lost, so wins are proofs
//! and losses mean nothing. The nodes share the table under keys of their own, and each
//! proof is copied to the main search's key.

use super::Params;
use super::estimate::{Estimate, Status};
use super::move_set::MoveSet;
use super::node::Node;
use super::playout::{Expansion, Summary, Thread};
use crate::rules::{Color, zobrist};
use crate::threat::{Board, Effort};

/// The status of a defender who faces no threat.
const ESCAPED: Status = Status::Win(1);
/// The status of an attacker who has run out of turns.
const TOO_SLOW: Status = Status::Loss(1);
/// Any shorter win is a VCF.
const LEAST_TURNS: u8 = 3;

#[derive(Clone, Copy)]
pub(super) struct Vct {
    attacker: Color,
    /// The most stones that the attacker may have on the board when it makes its line.
    horizon: Option<usize>,
}

impl Vct {
    /// The search for the side to move.
    pub(super) fn of(board: &Board) -> Vct {
        Vct {
            attacker: board.to_move(),
            horizon: None,
        }
    }

    /// The search for a win of the side to move within `turns`.
    pub(super) fn within(board: &Board, turns: u8) -> Vct {
        let later = usize::from(turns - 1) * board.rules().p();
        Vct {
            horizon: Some(board.stones(board.to_move()).len() + board.left() + later),
            ..Vct::of(board)
        }
    }

    /// The turns that the attacker has left.
    fn turns(self, board: &Board) -> u8 {
        self.horizon.map_or(u8::MAX, |horizon| {
            let stones = horizon.saturating_sub(board.stones(self.attacker).len());
            u8::try_from(stones.div_ceil(board.rules().p())).unwrap_or(u8::MAX)
        })
    }

    fn limit(self, board: &Board, effort: Effort) -> Effort {
        Effort {
            turns: effort.turns.min(self.turns(board)),
            ..effort
        }
    }

    fn is_defending(self, board: &Board) -> bool {
        board.to_move() != self.attacker
    }

    /// Whether `status` is the attacker's win.
    fn is_won(self, board: &Board, status: Status) -> bool {
        status.rank().signum() == if self.is_defending(board) { -1 } else { 1 }
    }

    /// The attacker's stones that may lead to a threat in this turn.
    fn attacks(board: &Board) -> MoveSet {
        let (color, rules) = (board.to_move(), board.rules());
        let mut moves = MoveSet::plain(board);
        moves.may_pass = false;
        if moves.others_lose_in.is_none() && !board.is_hot(color) {
            let gap = match rules.p() {
                1 => rules.k() - 1,
                p => p + board.left(),
            };
            moves.points &= board.all_gaps(color, gap);
        }
        moves
    }

    /// The defender's stones, unless it has nothing to answer. With one stone a turn, the
    /// threat of a VCF is forcing. A longer turn has too many answers to that, so it must
    /// start with a block, and only its free stones are held by such a threat.
    fn defences(self, thread: &mut Thread) -> Option<MoveSet> {
        let effort = self.limit(&thread.board, thread.params.vct_threat());
        let board = &mut thread.board;
        let is_long_turn = board.left() > 1 && board.left() == board.rules().p();
        if is_long_turn && !board.is_under_threat() {
            return None;
        }
        MoveSet::forced(board, &mut thread.worker.vcf, effort)
    }
}

impl Expansion for Vct {
    const HAS_HISTORY: bool = true;

    #[inline]
    fn key(self, board: &Board) -> u64 {
        let horizon = self
            .horizon
            .map_or(0, |stones| zobrist::scatter(stones as u64));
        board.key() ^ zobrist::attacker(self.attacker) ^ horizon
    }

    #[inline]
    fn cpuct(self, board: &Board, _: u32, params: &Params) -> f32 {
        if self.is_defending(board) {
            params.vct_defence_cpuct
        } else {
            params.vct_cpuct
        }
    }

    fn temperature(self, params: &Params) -> f32 {
        params.vct_temperature
    }

    #[inline(never)]
    fn expand(self, thread: &mut Thread, key: u64) -> Node {
        let known = thread.tt.estimate(thread.board.key());
        let turns = self.turns(&thread.board);
        let is_too_slow = |status: Status| match status {
            Status::Win(needed) | Status::Loss(needed) => {
                needed > turns && self.is_won(&thread.board, status)
            }
            _ => false,
        };
        if let Some(known) = known.filter(|e| e.status.is_proved() && !is_too_slow(e.status)) {
            return Node::proved(key, known.status, None);
        }
        if self.is_defending(&thread.board) {
            match self.defences(thread) {
                Some(moves) if thread.vcf(thread.params.leaf()).is_none() => {
                    thread.leaf(self, key, &moves)
                }
                _ => Node::proved(key, ESCAPED, None),
            }
        } else if let Some(win) = thread.vcf(self.limit(&thread.board, thread.params.attack())) {
            let node = thread.won(win);
            thread.tt.insert(node);
            Node::proved(key, Status::Win(win.turns), None)
        } else if turns < LEAST_TURNS {
            Node::proved(key, TOO_SLOW, None)
        } else {
            thread.leaf(self, key, &Vct::attacks(&thread.board))
        }
    }

    fn moves(self, thread: &mut Thread, _: &Summary) -> MoveSet {
        if self.is_defending(&thread.board) {
            self.defences(thread)
                .unwrap_or_else(|| MoveSet::plain(&thread.board))
        } else {
            Vct::attacks(&thread.board)
        }
    }

    fn learn(self, thread: &mut Thread, node: &Node) {
        thread.history.learn(&thread.board, node, thread.params);
    }

    fn back_up(self, thread: &mut Thread, mut estimate: Estimate) -> Estimate {
        let board = &thread.board;
        if self.is_won(board, estimate.status) {
            self.publish(thread, estimate.status);
        } else if estimate.status == Status::Open
            && self.is_defending(board)
            && board.left() == board.rules().p()
        {
            estimate.value += thread.params.vct_toll;
        }
        estimate
    }
}

impl Vct {
    /// Copies the proof of the thread's position to the main search, unless that knows one
    /// as quick. Only its best stone goes with it: an attacker's others are not really lost.
    fn publish(self, thread: &Thread, status: Status) {
        let (tt, key) = (thread.tt, thread.board.key());
        let is_known =
            (tt.estimate(key)).is_some_and(|e| e.status.rank().abs() >= status.rank().abs());
        if !is_known
            && let Some(proof) = tt.get(self.key(&thread.board))
            && self.is_won(&thread.board, proof.estimate.status)
        {
            let best = proof.ranking(thread.params).first().map(|edge| edge.point);
            // A win whose stone has been recycled cannot be played.
            if best.is_some() || self.is_defending(&thread.board) {
                let mut node = Node::proved(key, proof.estimate.status, best);
                node.visits = proof.visits;
                tt.insert(node);
            }
        }
    }
}
