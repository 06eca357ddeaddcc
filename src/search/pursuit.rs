//! Wins by threes: the ordinary playouts, with one side allowed only forcing stones.
//!
//! A stone is forcing if it threatens a line, or a win by fours. Left to itself the
//! search is content with a quiet stone that keeps a large lead, after which no proof
//! is in reach. A pursuit counts such a stone as lost, so its wins are proofs and its
//! losses mean nothing. Its nodes share the table under keys of their own.

use super::estimate::Status;
use super::node::Node;
use super::tree::Tree;
use crate::rules::{Color, PointSet, zobrist};
use crate::threat::{Board, ForcedWin, Turn};

/// The status of a defender who faces no threat.
pub(super) const ESCAPED: Status = Status::Win(1);
/// The value that each attacking stone costs. It turns the playouts away from long
/// chases that keep a good position and get no nearer to a win.
pub(super) const TOLL: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Pursuit {
    attacker: Color,
}

impl Pursuit {
    /// One for the side to move, if a turn is one stone. In longer turns no single
    /// stone can be told to be forcing.
    pub(super) fn of(board: &Board) -> Option<Pursuit> {
        let attacker = board.to_move();
        (board.rules().p() == 1 && board.left() == 1).then_some(Pursuit { attacker })
    }

    pub(super) fn key(self, board: &Board) -> u64 {
        board.key() ^ zobrist::attacker(self.attacker)
    }

    pub(super) fn is_defending(self, board: &Board) -> bool {
        board.to_move() != self.attacker
    }

    /// The points that share an open window with a stone of the attacker.
    pub(super) fn attacks(self, board: &Board) -> PointSet {
        board.all_gaps(self.attacker, board.rules().k() - 1)
    }

    /// The node of this position, if it is proved to be the attacker's win.
    pub(super) fn proof(self, tree: &Tree, board: &Board) -> Option<Node> {
        let mover_wins = !self.is_defending(board);
        let is_won = |node: &Node| match node.estimate.status {
            Status::Win(_) => mover_wins,
            Status::Loss(_) => !mover_wins,
            _ => false,
        };
        tree.get(self.key(board)).filter(is_won)
    }

    /// The win that has been proved for the attacker, who is to move.
    pub(super) fn win(self, tree: &Tree, board: &Board) -> Option<ForcedWin> {
        let best = *self.proof(tree, board)?.ranking().first()?;
        let Status::Win(turns) = best.status else {
            return None;
        };
        let turn = Turn::default().with(best.point);
        Some(ForcedWin { turn, turns })
    }
}
