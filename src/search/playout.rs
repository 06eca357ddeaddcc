//! Playouts: down the graph to a new position, and its estimate back up.
//!
//! No lock is held while a position is evaluated or searched for a proof.

use std::sync::Arc;

use super::Params;
use super::correction::Corrections;
use super::estimate::{Estimate, Status};
use super::history::History;
use super::move_set::MoveSet;
use super::node::{Edge, FIRST_EDGES, Node, Selection};
use super::skill::Skill;
use super::threads::Shared;
use super::tt::{Slot, Tt};
use crate::eval::{Evaluation, Evaluator, Ranked};
use crate::rules::{Color, Position};
use crate::threat::{Board, Effort, ForcedWin, Vcf, VcfTt};

/// The nodes that a thread may search before it tells the others.
const UNREPORTED_NODES: u64 = 512;

/// What makes one best-first search differ from another: the question that its nodes answer.
pub(super) trait Expansion: Copy {
    /// Whether its nodes have their priors corrected by the thread's history.
    const HAS_HISTORY: bool;

    /// The key of the position's node.
    fn key(self, board: &Board) -> u64;

    fn cpuct(self, board: &Board, visits: u32, params: &Params) -> f32;

    fn temperature(self, params: &Params) -> f32;

    /// The node for a new position, which has this `key`.
    fn expand(self, thread: &mut Thread, key: u64) -> Node;

    /// The stones among which a node that wants more may find them.
    fn moves(self, thread: &mut Thread, node: &Summary) -> MoveSet;

    /// Learns from `node`, which is on the thread's board, and has just been proved or doubled its visits.
    fn learn(self, thread: &mut Thread, node: &Node);

    /// When the probe after the one due at `visits` is due.
    fn next_probe(self, _visits: u32, _params: &Params) -> u32 {
        u32::MAX
    }

    /// Searches the node in `slot` for a proof, as suits its `probe_at`.
    fn probe(self, _thread: &mut Thread, _slot: &Slot, _node: &Summary) {}

    /// Sees each estimate of the thread's position on its way up.
    fn back_up(self, _thread: &mut Thread, estimate: Estimate) -> Estimate {
        estimate
    }
}

/// What is needed of a node while it is unlocked.
pub(super) struct Summary {
    pub(super) estimate: Estimate,
    pub(super) probe_at: u32,
    pub(super) is_threatened: bool,
}

impl Summary {
    fn of(node: &Node) -> Summary {
        Summary {
            estimate: node.estimate,
            probe_at: node.probe_at,
            is_threatened: node.is_threatened(),
        }
    }
}

/// What one thread keeps from search to search.
pub(super) struct Worker {
    pub(super) vcf: Vcf,
    pub(super) evaluator: Evaluator,
    pub(super) corrections: Corrections,
    pub(super) ranked: Vec<Ranked>,
    /// A side whose chances are lowered, and by what log-odds.
    pub(super) handicap: Option<(Color, f32)>,
}

impl Worker {
    pub(super) fn new(vcf_tt: Arc<VcfTt>) -> Worker {
        Worker {
            vcf: Vcf::new(vcf_tt),
            evaluator: Evaluator::Classical,
            corrections: Corrections::new(),
            ranked: Vec::new(),
            handicap: None,
        }
    }
}

/// One thread's part in one search.
pub(super) struct Thread<'a> {
    pub(super) tt: &'a Tt,
    pub(super) params: &'a Params,
    pub(super) skill: Skill,
    pub(super) worker: &'a mut Worker,
    pub(super) board: Board,
    pub(super) history: History,
    shared: &'a Shared<'a>,
    /// The board's nodes that `shared` knows of, and the playouts that it does not.
    reported_nodes: u64,
    playouts: u64,
    is_stopped: bool,
    /// The key of the position after the latest pass on the way down.
    after_pass: Option<u64>,
}

impl<'a> Thread<'a> {
    pub(super) fn new(shared: &'a Shared, worker: &'a mut Worker, position: &Position) -> Self {
        let mut board = Board::new(position);
        board.bar_for_the_turn(shared.barred_for_the_turn);
        worker.corrections.move_to(&board);
        Thread {
            tt: shared.tt,
            params: &shared.params,
            skill: shared.skill,
            worker,
            board,
            history: History::default(),
            shared,
            reported_nodes: 0,
            playouts: 0,
            is_stopped: false,
            after_pass: None,
        }
    }

    /// Adds its work to the search's counts, and returns their nodes and playouts.
    pub(super) fn report(&mut self) -> (u64, u64) {
        let nodes = self.board.nodes() - self.reported_nodes;
        self.reported_nodes += nodes;
        self.shared.count(nodes, std::mem::take(&mut self.playouts))
    }

    /// Whether the hard limits allow more work.
    pub(super) fn may_go_on(&mut self) -> bool {
        if self.board.nodes() - self.reported_nodes > UNREPORTED_NODES {
            self.report();
        }
        self.is_stopped |= !(self.shared).may_go_on(self.board.nodes() - self.reported_nodes);
        !self.is_stopped
    }

    /// The mover's VCF, within `effort` and the skill's foresight.
    pub(super) fn vcf(&mut self, effort: Effort) -> Option<ForcedWin> {
        let effort = self.skill.limit(effort);
        self.worker.vcf.search(&mut self.board, effort).win()
    }

    /// The node for `win`. A turn is read off the graph stone by stone, so each
    /// position within this one is given a node in the table.
    pub(super) fn won(&mut self, win: ForcedWin) -> Node {
        if let [first, rest @ ..] = &*win.turn
            && !rest.is_empty()
            && win.turns > 1
        {
            self.board.place(*first);
            let turn = rest.iter().copied().collect();
            let node = self.won(ForcedWin { turn, ..win });
            self.tt.insert(node);
            self.board.remove(*first);
        }
        let first = win.turn.first().copied();
        Node::proved(self.board.key(), Status::Win(win.turns), first)
    }

    /// A node with the best `count` of `moves`.
    pub(super) fn node<E: Expansion>(
        &mut self,
        key: u64,
        moves: &MoveSet,
        count: usize,
        temp: f32,
    ) -> Node {
        // One more tells the node what it has left out.
        let mut node = Node::new(key, self.rank::<E>(moves, count + 1));
        node.widen(moves, &mut self.worker.ranked, count, (temp, self.params));
        node
    }

    /// Leaves in the worker the logits of the best `count` of `moves`, and perhaps of others.
    /// Values the position unless it is under threat.
    fn rank<E: Expansion>(&mut self, moves: &MoveSet, count: usize) -> Option<Evaluation> {
        let Worker {
            evaluator,
            ranked,
            handicap,
            ..
        } = self.worker;
        ranked.clear();
        let evaluation = if self.board.is_under_threat() {
            evaluator.rank_blocks(&self.board, &moves.points, ranked);
            None
        } else {
            let evaluation = evaluator.evaluate(&self.board, &moves.points, count, ranked);
            Some(handicap.map_or(evaluation, |(color, log_odds)| {
                evaluation.handicapped(log_odds, color == self.board.to_move())
            }))
        };
        if E::HAS_HISTORY {
            self.history.correct(&self.board, ranked);
        }
        evaluation
    }

    /// A node of the table, under `key`, with the best few of `moves`.
    pub(super) fn leaf<E: Expansion>(&mut self, expansion: E, key: u64, moves: &MoveSet) -> Node {
        self.node::<E>(key, moves, FIRST_EDGES, expansion.temperature(self.params))
    }

    /// Spends up to `playouts` on the board's position, and returns its estimate.
    pub(super) fn search(&mut self, expansion: impl Expansion, playouts: u32) -> Estimate {
        self.descend(expansion, playouts, u32::MAX)
    }

    /// Spends up to `playouts` below `edge`, and returns its estimate for the side to move.
    pub(super) fn follow(&mut self, how: impl Expansion, edge: Edge, playouts: u32) -> Estimate {
        let mover = self.board.to_move();
        let earlier = self.history.last.replace(edge.point);
        self.board.place(edge.point);
        let mut estimate = self.descend(how, playouts, edge.visits);
        if self.board.to_move() != mover {
            estimate = estimate.for_previous_turn();
        }
        self.board.remove(edge.point);
        self.history.last = earlier;
        estimate
    }

    /// Spends up to `playouts` below a Renju pass, and returns its estimate for the side to move.
    #[inline(never)]
    fn follow_pass(&mut self, how: impl Expansion, playouts: u32) -> Estimate {
        if self.after_pass == Some(self.board.key()) {
            return Estimate::proved(Status::Draw);
        }
        let pass = self.board.skip_turn();
        let earlier = self.after_pass.replace(self.board.key());
        let estimate = self.descend(how, playouts, u32::MAX);
        self.after_pass = earlier;
        self.board.take_back(pass);
        estimate.for_previous_turn()
    }

    /// Enters the board's position by an edge that now has `edge_visits`.
    fn descend(&mut self, expansion: impl Expansion, playouts: u32, edge_visits: u32) -> Estimate {
        let (tt, key) = (self.tt, expansion.key(&self.board));
        let known = tt.find(key).and_then(|slot| {
            let node = slot.open(key)?;
            // Other paths have already done the work that this edge asks for.
            let is_ahead = node.visits >= edge_visits.max(self.params.catch_up as u32);
            Some((slot, node.estimate, is_ahead))
        });
        let (slot, mut estimate, is_done) = known.unwrap_or_else(|| {
            let node = expansion.expand(self, key);
            let estimate = node.estimate;
            (tt.insert(node), estimate, true)
        });
        // A position under threat has no value until a playout has gone on through a block.
        if estimate.status == Status::Unseen || !(is_done || estimate.status.is_proved()) {
            estimate = self.search_node(expansion, slot, key, playouts);
        } else {
            self.playouts += u64::from(known.is_none());
            self.may_go_on();
        }
        expansion.back_up(self, estimate)
    }

    /// Spends up to `playouts`, and at least one, below the node of `key` in `slot`.
    pub(super) fn search_node<E: Expansion>(
        &mut self,
        expansion: E,
        slot: &Slot,
        key: u64,
        mut playouts: u32,
    ) -> Estimate {
        let (mut estimate, mut news) = (Estimate::default(), None);
        // The slot may be recycled whenever it is unlocked.
        while let Some(mut node) = slot.open(key) {
            node.age = self.tt.age();
            if let Some((point, result, has_doubled)) = news.take() {
                node.record(point, result, self.params);
                if has_doubled || node.estimate.status.is_proved() {
                    expansion.learn(self, &node);
                }
                if playouts == 0 || self.is_stopped {
                    return node.estimate;
                }
            }
            estimate = node.estimate;
            if estimate.status.is_proved() {
                break;
            }
            if node.visits >= node.probe_at {
                let summary = Summary::of(&node);
                node.probe_at = expansion.next_probe(node.probe_at, self.params);
                drop(node);
                expansion.probe(self, slot, &summary);
                continue;
            }
            let cpuct = expansion.cpuct(&self.board, node.visits, self.params);
            match node.select(cpuct, playouts, self.params) {
                Selection::Follow(edge, batch) => {
                    let has_doubled =
                        (node.visits - batch).checked_ilog2() < node.visits.checked_ilog2();
                    drop(node);
                    news = Some((edge.point, self.follow(expansion, edge, batch), has_doubled));
                    playouts -= batch;
                }
                Selection::Widen => {
                    let summary = Summary::of(&node);
                    drop(node);
                    let moves = expansion.moves(self, &summary);
                    self.widen(expansion, slot, key, &moves);
                }
                Selection::Exhausted if node.rests_on_a_pass() => {
                    drop(node);
                    let result = self.follow_pass(expansion, playouts);
                    return slot.open(key).map_or(estimate, |mut node| {
                        node.record_pass(result, self.params);
                        node.estimate
                    });
                }
                Selection::Exhausted => break,
            }
        }
        estimate
    }

    /// Doubles a node's stones. Few nodes need it, so they do not keep all their logits.
    #[inline(never)]
    fn widen<E: Expansion>(&mut self, expansion: E, slot: &Slot, key: u64, moves: &MoveSet) {
        self.rank::<E>(moves, usize::MAX);
        let Some(mut node) = slot.open(key) else {
            return;
        };
        let (before, held) = (node.spilled_bytes(), node.edges.len());
        let count = held.max(FIRST_EDGES.saturating_sub(held));
        let temperature = expansion.temperature(self.params);
        node.widen(
            moves,
            &mut self.worker.ranked,
            count,
            (temperature, self.params),
        );
        self.tt.count_spill(node.spilled_bytes() - before);
        drop(node);
        self.tt.trim(slot);
    }
}

impl Drop for Thread<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
