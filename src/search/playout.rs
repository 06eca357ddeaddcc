//! One playout: down the graph to a new position, and its estimate back up.

use std::sync::Arc;

use super::estimate::{Estimate, Status};
use super::node::{EDGES, Node, Options};
use super::pursuit::{ESCAPED, Pursuit, TOLL};
use super::tree::{Slot, Tree};
use super::tuning::{DEFENCE_VISITS, FORCING, GLANCE, Tuning};
use crate::eval::{Evaluator, Ranked};
use crate::rules::PointSet;
use crate::threat::{Board, Effort, ForcedWin, Memo, Prover};

/// One thread's working state.
pub(super) struct Worker {
    pub(super) prover: Prover,
    pub(super) evaluator: Evaluator,
    /// The longest forced win that the prover may look for.
    pub(super) foresight: u8,
    /// Set while the playouts serve a pursuit.
    pursuit: Option<Pursuit>,
    ranked: Vec<Ranked>,
}

impl Worker {
    pub(super) fn new(memo: Arc<Memo>) -> Worker {
        Worker {
            prover: Prover::new(memo),
            evaluator: Evaluator::General,
            foresight: u8::MAX,
            pursuit: None,
            ranked: Vec::new(),
        }
    }

    fn limited(&self, effort: Effort) -> Effort {
        Effort {
            turns: effort.turns.min(self.foresight),
            ..effort
        }
    }

    fn key(&self, board: &Board) -> u64 {
        self.pursuit
            .map_or(board.key(), |pursuit| pursuit.key(board))
    }

    fn tuning(&self, board: &Board) -> Tuning {
        match self.pursuit {
            Some(pursuit) if pursuit.is_defending(board) => Tuning::PURSUED,
            Some(_) => Tuning::PURSUING,
            None => Tuning::of(board.rules()),
        }
    }

    fn is_pursued(&self, board: &Board) -> bool {
        self.pursuit
            .is_some_and(|pursuit| pursuit.is_defending(board))
    }

    /// One playout of `pursuit`.
    pub(super) fn pursue(&mut self, pursuit: Pursuit, tree: &Tree, board: &mut Board) -> Estimate {
        self.pursuit = Some(pursuit);
        let estimate = self.playout(tree, board, None);
        self.pursuit = None;
        estimate
    }

    /// Explores below the board's position, giving it a node if it has none.
    pub(super) fn playout(
        &mut self,
        tree: &Tree,
        board: &mut Board,
        noise: Option<&[f32; EDGES]>,
    ) -> Estimate {
        let (key, tuning) = (self.key(board), self.tuning(board));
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
            && self.pursuit.is_none()
            && !board.is_hot(!board.to_move())
            && let Some(menace) = self.prover.menace(board, self.limited(tuning.defence))
        {
            node.exclude_outside(&menace.zone, menace.turns);
        }
        if node.wants_refill() {
            let effort = if node.visits < DEFENCE_VISITS {
                tuning.first_defence
            } else {
                tuning.defence
            };
            node.refill(self.options(board, effort).1);
        }
        let (edge, estimate) = (node.select(tuning.exploration, noise), node.estimate);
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
        if self.is_pursued(board) && result.status == Status::Open {
            result.value += TOLL;
        }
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
        let key = self.key(board);
        if let Some(node) = tree.find(key).and_then(|slot| slot.open(key)) {
            return node.estimate;
        }
        if self.is_pursued(board) && !self.prover.is_menaced(board, FORCING) {
            Estimate::proved(ESCAPED)
        } else if let Some(win) = self.prover.search(board, self.limited(GLANCE)).win() {
            Estimate::proved(Status::Win(win.turns))
        } else if board.is_dead() {
            Estimate::proved(Status::Draw)
        } else {
            Estimate::open(self.evaluator.value(board))
        }
    }

    #[inline(never)]
    fn expand<'t>(&mut self, tree: &'t Tree, board: &mut Board) -> (&'t Slot, Estimate) {
        let (key, tuning) = (self.key(board), self.tuning(board));
        let is_pursued = self.is_pursued(board);
        let node = match self.prover.search(board, self.limited(tuning.attack)).win() {
            Some(win) if self.pursuit.is_none() => return store_win(tree, board, win),
            Some(win) => Node::won(key, win),
            None if board.is_dead() => Node::proved(key, Status::Draw, None),
            None => match self.options(board, tuning.first_defence) {
                (_, options) if is_pursued && options.others_lose_in.is_none() => {
                    Node::proved(key, ESCAPED, None)
                }
                (value, options) => Node::new(key, value, options),
            },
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
        let attack = self.pursuit.filter(|pursuit| !pursuit.is_defending(board));
        if let Some(pursuit) = attack.filter(|_| !board.is_hot(!board.to_move())) {
            points = points & pursuit.attacks(board);
        }
        if board.rules().has_fouls(board.to_move()) {
            points = points.iter().filter(|&point| board.allows(point)).collect();
        }
        self.ranked.clear();
        let value = self.evaluator.evaluate(board, &points, &mut self.ranked);
        let options = Options {
            ranked: &mut self.ranked,
            others_lose_in,
            may_pass: board.rules().allows_pass() && attack.is_none(),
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
    let node = Node::won(board.key(), win);
    let estimate = node.estimate;
    (tree.insert(node), estimate)
}
