//! Relevance zones: where a side must play to have any hope against a forced win.
//!
//! Suppose that the attacker wins if the defender skips its `n` stones. The same
//! moves still win unless one of those stones lands on a point that the attack
//! uses, in one of its hot windows, or in a window that the `n` stones and the
//! forced blocks would together make hot for the defender. The argument replays
//! the proof and never assumes that a stone helps its owner, so it holds under
//! exact-k rules too. In Renju the stone may also change a ruling that the win needs,
//! and in Caro it may lie at an end of a hot window.

use super::vcf::replies;
use super::{Board, Effort, Turn, Vcf};
use crate::rules::{Color, Point, PointSet, renju};

/// The opponent's forced win, were the side to move to skip its turn.
pub(crate) struct NullMoveThreat {
    /// The opponent's turns to a line.
    pub(crate) turns: u8,
    /// Empty points, one of which every turn that avoids this win contains.
    pub(crate) zone: PointSet,
}

/// One entry of a win by continuous threats that is written out in pre-order.
#[derive(Clone, Copy)]
pub(crate) enum Ply {
    /// Unless it makes a line, the defences follow.
    Attack(Turn),
    /// The attack that beats it follows.
    Defence(Turn),
    /// The latest open attack has no other defence.
    End,
}

/// Nodes allowed for walking a proof, as a multiple of those for finding it.
const WALK_FACTOR: u64 = 4;

impl Vcf {
    /// The null-move search. The board is left as it was.
    pub(crate) fn null_move_threat(
        &mut self,
        board: &mut Board,
        effort: Effort,
    ) -> Option<NullMoveThreat> {
        Walk::new(self, board, effort, None).after_null_move(board)
    }

    /// The null-move threat, with the win that it rests on.
    pub(crate) fn null_move_proof(
        &mut self,
        board: &mut Board,
        effort: Effort,
    ) -> Option<(NullMoveThreat, Vec<Ply>)> {
        let mut plies = Vec::new();
        let threat = Walk::new(self, board, effort, Some(&mut plies)).after_null_move(board)?;
        Some((threat, plies))
    }

    /// A win of the side to move, written out.
    pub(crate) fn proof(&mut self, board: &mut Board, effort: Effort) -> Option<Vec<Ply>> {
        let mut plies = Vec::new();
        Walk::new(self, board, effort, Some(&mut plies)).attack(board, effort.turns)?;
        Some(plies)
    }
}

struct Walk<'a> {
    vcf: &'a mut Vcf,
    effort: Effort,
    /// The stones that the defender skipped.
    extra: usize,
    node_limit: u64,
    zone: PointSet,
    plies: Option<&'a mut Vec<Ply>>,
}

impl<'a> Walk<'a> {
    fn new(
        vcf: &'a mut Vcf,
        board: &Board,
        effort: Effort,
        plies: Option<&'a mut Vec<Ply>>,
    ) -> Walk<'a> {
        Walk {
            vcf,
            effort,
            extra: board.left(),
            node_limit: board.nodes() + (WALK_FACTOR + 1) * effort.nodes,
            zone: PointSet::EMPTY,
            plies,
        }
    }

    fn after_null_move(mut self, board: &mut Board) -> Option<NullMoveThreat> {
        let skipped = board.skip_turn();
        let turns = self.attack(board, self.effort.turns);
        board.take_back(skipped);
        Some(NullMoveThreat {
            turns: turns?,
            zone: self.zone & *board.empty(),
        })
    }

    fn note(&mut self, ply: Ply) {
        if let Some(plies) = &mut self.plies {
            plies.push(ply);
        }
    }

    /// Adds the zone of a win within `turns`, and returns the turns of the win walked.
    fn attack(&mut self, board: &mut Board, turns: u8) -> Option<u8> {
        if board.nodes() > self.node_limit {
            return None;
        }
        let effort = Effort {
            turns,
            ..self.effort
        };
        let win = self.vcf.search(board, effort).win()?;
        self.note(Ply::Attack(win.turn));
        for &point in win.turn.iter() {
            self.zone.insert(point);
        }
        if win.turns == 1 {
            self.zone |= hot_ends(board, board.to_move());
            return Some(1);
        }
        for &point in win
            .turn
            .iter()
            .filter(|&&point| board.ruling(point).recursive)
        {
            self.zone |= overruling(board, point, Color::White);
        }
        let past = board.place_all(win.turn);
        let rest = self.defend(board, win.turns - 1);
        board.take_back(past);
        rest.map(|_| win.turns)
    }

    fn defend(&mut self, board: &mut Board, turns: u8) -> Option<()> {
        let (defender, p) = (board.to_move(), board.rules().p());
        let threats = board.all_gaps(!defender, p);
        self.zone |=
            threats | hot_ends(board, !defender) | board.all_gaps(defender, p + self.extra);
        for point in threats.iter().filter(|&point| !board.allows(point)) {
            self.zone |= overruling(board, point, Color::Black);
        }
        let mut defences = Vec::new();
        replies(board, self.effort.generous, &mut |turn| defences.push(turn)).then_some(())?;
        defences.into_iter().try_for_each(|defence| {
            self.note(Ply::Defence(defence));
            let past = board.place_all(defence);
            let rest = self.attack(board, turns);
            board.take_back(past);
            rest.map(drop)
        })?;
        self.note(Ply::End);
        Some(())
    }
}

/// In Caro, the empty points just beyond the hot windows of `color`.
fn hot_ends(board: &Board, color: Color) -> PointSet {
    match board.rules().ends_block() {
        true => board.gather(color, 1, |lane, windows| board.ends(lane, windows)),
        false => PointSet::EMPTY,
    }
}

fn overruling(board: &Board, point: Point, color: Color) -> PointSet {
    renju::overruling(board.stones(Color::Black), board.empty(), point, color)
}
