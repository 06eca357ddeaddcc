//! The stones that a node must consider: all that do not lose to a threat on the
//! board, or to the null-move threat, the win that the opponent would have if the
//! mover skipped its turn.

use crate::rules::PointSet;
use crate::threat::{Board, Effort, Vcf};

/// Every turn that does not lose holds one of these points. In a turn of several
/// stones another point may well come first, with one of these after it: it is
/// left out as a repetition, and is not itself lost.
#[derive(Clone, Copy)]
pub(super) struct MoveSet {
    pub(super) points: PointSet,
    /// The turns within which a turn without any of them loses, if there is a threat.
    pub(super) others_lose_in: Option<u8>,
    pub(super) may_pass: bool,
}

impl MoveSet {
    /// The blocks if there is a threat on the board, else every legal point.
    pub(super) fn plain(board: &Board) -> MoveSet {
        let (points, others_lose_in) = match board.blocks() {
            Some(blocks) => (blocks.iter().copied().collect(), Some(1)),
            None => (board.allowed(*board.empty()), None),
        };
        MoveSet {
            points,
            others_lose_in,
            may_pass: board.rules().allows_pass() && others_lose_in.is_none(),
        }
    }

    /// The blocks, or else the zone of a null-move threat, if there is either.
    pub(super) fn forced(board: &mut Board, vcf: &mut Vcf, effort: Effort) -> Option<MoveSet> {
        if board.is_under_threat() {
            return Some(MoveSet::plain(board));
        }
        let threat = vcf.null_move_threat(board, effort)?;
        Some(MoveSet {
            points: board.allowed(threat.zone),
            others_lose_in: Some(threat.turns),
            may_pass: false,
        })
    }

    /// The fewest points that `effort` can justify.
    pub(super) fn narrowest(board: &mut Board, vcf: &mut Vcf, effort: Effort) -> MoveSet {
        MoveSet::forced(board, vcf, effort).unwrap_or_else(|| MoveSet::plain(board))
    }
}
