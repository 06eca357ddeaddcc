//! One playout: down the graph to a new position, and its estimate back up.

use std::sync::Arc;

use super::node::{EDGES, Estimate, Node, Options, Status};
use super::tree::{Slot, Tree};
use crate::eval::{Evaluator, Ranked};
use crate::rules::PointSet;
use crate::threat::{Board, Effort, ForcedWin, Memo, Prover};

/// One thread's working state.
pub(super) struct Worker {
    pub(super) prover: Prover,
    pub(super) evaluator: Evaluator,
    /// The longest forced win that the prover may look for.
    pub(super) foresight: u8,
    ranked: Vec<Ranked>,
}

impl Worker {
    pub(super) fn new(memo: Arc<Memo>) -> Worker {
        Worker {
            prover: Prover::new(memo),
            evaluator: Evaluator::General,
            foresight: u8::MAX,
            ranked: Vec::new(),
        }
    }

    pub(super) fn effort(&self, detours: f32, nodes: f32) -> Effort {
        Effort {
            turns: self.foresight.min(crate::t!("VT", 16.0) as u8),
            detours: detours as u8,
            nodes: nodes as u64,
            generous: crate::t!("GEN", 1.0) > 0.0,
        }
    }

    /// Explores below the board's position, giving it a node if it has none.
    pub(super) fn playout(
        &mut self,
        tree: &Tree,
        board: &mut Board,
        noise: Option<&[f32; EDGES]>,
    ) -> Estimate {
        let key = board.key();
        let found = tree
            .find(key)
            .and_then(|slot| Some((slot, slot.open(key)?)));
        let (slot, mut node) = match found {
            Some(found) => found,
            None => {
                let (slot, estimate) = self.expand(tree, board);
                match slot.open(key) {
                    Some(node) => (slot, node),
                    None => return estimate,
                }
            }
        };
        node.age = tree.age();
        if node.estimate.status.is_proved() {
            return node.estimate;
        }
        if node.wants_refill() {
            let visits = node.visits;
            node.refill(self.options(board, visits).1);
        }
        if node.visits == crate::t!("DV", 24.0) as u32
            && !board.is_hot(!board.to_move())
            && crate::t!("DN", 300.0) > 0.0
            && let Some(menace) = self
                .prover
                .menace(board, self.effort(1.0, crate::t!("DN", 300.0)))
        {
            node.exclude_outside(&menace.zone, menace.turns);
            if node.wants_refill() {
                let visits = node.visits;
                node.refill(self.options(board, visits).1);
            }
        }
        let (edge, estimate) = (node.select(noise), node.estimate);
        drop(node);
        let Some(edge) = edge else {
            return estimate;
        };

        let mover = board.to_move();
        board.place(edge.point);
        // A position under threat has few replies and no meaningful static value.
        let forced = board.is_hot(!board.to_move()) && crate::t!("EXT", 1.0) > 0.0;
        let mut result = if edge.status == Status::Unseen && !forced {
            self.assess(tree, board)
        } else {
            self.playout(tree, board, None)
        };
        if board.to_move() != mover {
            result = result.for_previous_turn();
        }
        board.remove(edge.point);

        slot.open(key).map_or(estimate, |mut node| {
            node.record(edge.point, result);
            node.estimate
        })
    }

    /// The first look at a position. Most get no second, so it stores no node.
    pub(super) fn assess(&mut self, tree: &Tree, board: &mut Board) -> Estimate {
        let key = board.key();
        if let Some(node) = tree.find(key).and_then(|slot| slot.open(key)) {
            return node.estimate;
        }
        let mut effort = self.effort(crate::t!("LD", 1.0), crate::t!("LN", 6.0));
        effort.turns = effort.turns.min(crate::t!("LT", 16.0) as u8);
        if let Some(win) = self.prover.search(board, effort).win() {
            Estimate::proved(Status::Win(win.turns))
        } else if board.is_dead() {
            Estimate::proved(Status::Draw)
        } else {
            Estimate::open(self.evaluator.value(board))
        }
    }

    #[inline(never)]
    fn expand<'t>(&mut self, tree: &'t Tree, board: &mut Board) -> (&'t Slot, Estimate) {
        let effort = self.effort(crate::t!("ED", 1.0), crate::t!("EN", 130.0));
        if let Some(win) = self.prover.search(board, effort).win() {
            return store_win(tree, board, win);
        }
        let node = if board.is_dead() {
            Node::proved(board.key(), Status::Draw, None)
        } else {
            let key = board.key();
            let (value, options) = self.options(board, 0);
            Node::new(key, value, options)
        };
        let estimate = node.estimate;
        (tree.insert(node), estimate)
    }

    /// The static value, and the stones that do not lose to a threat or to the
    /// forced win that the opponent would have after a null move.
    #[inline(never)]
    pub(super) fn options(&mut self, board: &mut Board, visits: u32) -> (f32, Options<'_>) {
        let effort = self.effort(
            crate::t!("ND", 1.0),
            if visits >= crate::t!("DV", 24.0) as u32 {
                crate::t!("DN", 300.0).max(1.0)
            } else {
                crate::t!("NN", 1.0)
            },
        );
        let effort = Effort {
            turns: if effort.nodes <= 1 {
                effort.turns.min(2)
            } else {
                effort.turns
            },
            nodes: effort.nodes.max(4),
            ..effort
        };
        let (mut points, others_lose_in): (PointSet, _) = if let Some(blocks) = board.blocks() {
            (blocks.iter().copied().collect(), Some(1))
        } else if let Some(menace) = self.prover.menace(board, effort) {
            (menace.zone, Some(menace.turns))
        } else {
            (*board.empty(), None)
        };
        if board.rules().has_fouls(board.to_move()) {
            points = points.iter().filter(|&point| board.allows(point)).collect();
        }
        self.ranked.clear();
        let value = self.evaluator.evaluate(board, &points, &mut self.ranked);
        let options = Options {
            ranked: &mut self.ranked,
            others_lose_in,
            may_pass: board.rules().allows_pass(),
        };
        (value, options)
    }
}

/// Gives the position a won node, and so each position within the winning turn,
/// since a turn is read off the graph stone by stone.
pub(super) fn store_win<'t>(
    tree: &'t Tree,
    board: &mut Board,
    win: ForcedWin,
) -> (&'t Slot, Estimate) {
    if let [first, rest @ ..] = &*win.turn
        && !rest.is_empty()
        && win.turns > 1
    {
        board.place(*first);
        let turn = rest.iter().copied().collect();
        store_win(tree, board, ForcedWin { turn, ..win });
        board.remove(*first);
    }
    let node = Node::proved(
        board.key(),
        Status::Win(win.turns),
        win.turn.first().copied(),
    );
    let estimate = node.estimate;
    (tree.insert(node), estimate)
}
