//! One playout: down the graph to a new position, and its estimate back up.

use std::sync::Arc;

use super::node::{EDGES, Estimate, Node, Options, Status};
use super::tree::{Slot, Tree};
use crate::eval::{Evaluator, Ranked};
use crate::rules::PointSet;
use crate::threat::{Board, Effort, ForcedWin, Memo, Prover};

const fn effort(turns: u8, nodes: u64) -> Effort {
    Effort {
        turns,
        detours: 1,
        nodes,
        generous: true,
    }
}

/// At a new position, for either side. The evaluation has learned to expect longer
/// wins, and asking it is cheaper than proving them.
const GLANCE: Effort = effort(2, 6);
/// For the side to move, when a position gets its node.
const ATTACK: Effort = effort(16, 200);
/// For the opponent after a null move, once a node has this many visits.
const DEFENCE: Effort = effort(16, 300);
const DEFENCE_VISITS: u32 = 24;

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

    fn limited(&self, effort: Effort) -> Effort {
        Effort {
            turns: effort.turns.min(self.foresight),
            ..effort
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
        if node.visits == DEFENCE_VISITS
            && !board.is_hot(!board.to_move())
            && let Some(menace) = self.prover.menace(board, self.limited(DEFENCE))
        {
            node.exclude_outside(&menace.zone, menace.turns);
        }
        if node.wants_refill() {
            let effort = if node.visits < DEFENCE_VISITS {
                GLANCE
            } else {
                DEFENCE
            };
            node.refill(self.options(board, effort).1);
        }
        let (edge, estimate) = (node.select(noise), node.estimate);
        drop(node);
        let Some(edge) = edge else {
            return estimate;
        };

        let mover = board.to_move();
        board.place(edge.point);
        // A position under threat has few replies and no meaningful static value.
        let forced = board.is_hot(!board.to_move());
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
    fn assess(&mut self, tree: &Tree, board: &mut Board) -> Estimate {
        let key = board.key();
        if let Some(node) = tree.find(key).and_then(|slot| slot.open(key)) {
            return node.estimate;
        }
        if let Some(win) = self.prover.search(board, self.limited(GLANCE)).win() {
            Estimate::proved(Status::Win(win.turns))
        } else if board.is_dead() {
            Estimate::proved(Status::Draw)
        } else {
            Estimate::open(self.evaluator.value(board))
        }
    }

    #[inline(never)]
    fn expand<'t>(&mut self, tree: &'t Tree, board: &mut Board) -> (&'t Slot, Estimate) {
        if let Some(win) = self.prover.search(board, self.limited(ATTACK)).win() {
            return store_win(tree, board, win);
        }
        let node = if board.is_dead() {
            Node::proved(board.key(), Status::Draw, None)
        } else {
            let key = board.key();
            let (value, options) = self.options(board, GLANCE);
            Node::new(key, value, options)
        };
        let estimate = node.estimate;
        (tree.insert(node), estimate)
    }

    /// The static value, and the stones that do not lose to a threat or to the
    /// forced win that the opponent would have after a null move.
    #[inline(never)]
    fn options(&mut self, board: &mut Board, effort: Effort) -> (f32, Options<'_>) {
        let (mut points, others_lose_in): (PointSet, _) = if let Some(blocks) = board.blocks() {
            (blocks.iter().copied().collect(), Some(1))
        } else if let Some(menace) = self.prover.menace(board, self.limited(effort)) {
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
