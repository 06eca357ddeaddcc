//! Relevance zones: where a side must play to have any hope against a forced win.
//!
//! Suppose that the attacker wins if the defender skips its `n` stones. The same
//! moves still win unless one of those stones lands on a point that the attack
//! uses, in one of its hot windows, or in a window that the `n` stones and the
//! forced blocks would together make hot for the defender. The argument replays
//! the proof and never assumes that a stone helps its owner, so it holds under
//! exact-k rules too.

use super::forced::replies;
use super::{Board, Effort, Prover};
use crate::rules::PointSet;

/// The opponent's forced win, were the side to move to skip its turn.
pub(crate) struct Menace {
    /// The opponent's turns to a line.
    pub(crate) turns: u8,
    /// Empty points, one of which every turn that avoids this win contains.
    pub(crate) zone: PointSet,
}

/// Nodes allowed for walking a proof, as a multiple of those for finding it.
const WALK_FACTOR: u64 = 4;

impl Prover {
    /// The null-move search. The board is left as it was.
    pub(crate) fn menace(&mut self, board: &mut Board, effort: Effort) -> Option<Menace> {
        let mut walk = Walk {
            prover: self,
            effort,
            extra: board.left(),
            node_limit: board.nodes() + (WALK_FACTOR + 1) * effort.nodes,
            zone: PointSet::EMPTY,
        };
        let skipped = board.skip_turn();
        let turns = walk.attack(board, effort.turns);
        board.take_back(skipped);
        Some(Menace {
            turns: turns?,
            zone: walk.zone & *board.empty(),
        })
    }
}

struct Walk<'a> {
    prover: &'a mut Prover,
    effort: Effort,
    /// The stones that the defender skipped.
    extra: usize,
    node_limit: u64,
    zone: PointSet,
}

impl Walk<'_> {
    /// Adds the zone of a win within `turns`, and returns the turns of the win walked.
    fn attack(&mut self, board: &mut Board, turns: u8) -> Option<u8> {
        if board.nodes() > self.node_limit {
            return None;
        }
        let effort = Effort {
            turns,
            ..self.effort
        };
        let win = self.prover.search(board, effort).win()?;
        for &point in win.turn.iter() {
            self.zone.insert(point);
        }
        if win.turns == 1 {
            return Some(1);
        }
        // Renju's rulings can turn on a stone anywhere, so one that matters voids the zone.
        if win.turn.iter().any(|&point| board.ruling(point).recursive) {
            self.zone = board.rules().board();
        }
        let past = board.place_all(win.turn);
        let rest = self.defend(board, win.turns - 1);
        board.take_back(past);
        rest.map(|_| win.turns)
    }

    fn defend(&mut self, board: &mut Board, turns: u8) -> Option<()> {
        let (defender, p) = (board.to_move(), board.rules().p());
        let threats = board.all_gaps(!defender, p);
        self.zone |= threats | board.all_gaps(defender, p + self.extra);
        if board.rules().has_fouls(defender) && threats.iter().any(|point| !board.allows(point)) {
            self.zone = board.rules().board();
        }
        let mut defences = Vec::new();
        replies(board, self.effort.generous, &mut |turn| defences.push(turn));
        defences.into_iter().try_for_each(|defence| {
            let past = board.place_all(defence);
            let rest = self.attack(board, turns);
            board.take_back(past);
            rest.map(drop)
        })
    }
}
