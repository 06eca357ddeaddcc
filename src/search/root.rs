//! The root: a node outside the table, with every stone that the caller may choose.

use std::sync::MutexGuard;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::estimate::{Estimate, Status};
use super::mcts::Mcts;
use super::move_set::MoveSet;
use super::node::{Edge, Node, Rest};
use super::playout::Thread;
use super::tt::Slot;
use super::{Params, Scope};
use crate::rules::{Color, Point, PointSet, Position, Rules, Symmetry};
use crate::threat::{Board, ForcedWin};

/// The most playouts between a thread's looks at the root.
const MAX_BATCH: u32 = 64;
/// The stones that were asked for share one visit in this many, and each gets at least a few.
const WANTED_SHARE: u32 = 3;
const WANTED_VISITS: u32 = 3;
/// With more empty points than this, some stone does its owner no harm, so if all lose, so does a pass.
const CROWDED: usize = 16;

pub(super) struct Root {
    slot: Slot,
    rules: Rules,
    /// Those that leave the position, and the barred points, as they are.
    symmetries: Vec<Symmetry>,
    barred: PointSet,
    is_crowded: bool,
    /// The stones that get visits whatever their PUCT score.
    pub(super) wanted: Vec<Point>,
}

/// The stones that the root holds, and those of them that are known to lose.
fn stones(board: &Board, needed: &MoveSet, scope: &Scope) -> (PointSet, PointSet) {
    let legal = board.allowed(*board.empty());
    if scope.barred.is_empty() && needed.points.len() >= scope.candidates.max(1) {
        return (needed.points, PointSet::EMPTY);
    }
    let blocks = board.desperate_blocks();
    let points = if scope.barred.is_empty() && blocks.len() >= scope.candidates.max(1) {
        blocks
    } else {
        legal - scope.barred
    };
    // Another stone may start a longer turn, with a needed one to follow.
    let others_lose = board.left() == 1 || needed.points.is_empty();
    let lost = others_lose.then(|| points - needed.points);
    (points, lost.unwrap_or_default())
}

impl Root {
    /// The root for `position`, which is on the thread's board, with all that the table
    /// knows of its stones. `rng` chooses among mirror images.
    pub(super) fn new(
        thread: &mut Thread,
        position: &Position,
        scope: &Scope,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Root {
        let (params, key) = (thread.params, thread.board.key());
        let finish = thread.board.finish();
        let needed = match finish {
            Some(_) => MoveSet {
                points: thread.board.allowed(*thread.board.empty()),
                others_lose_in: None,
                may_pass: position.rules().allows_pass(),
            },
            None => {
                let effort = thread.skill.limit(params.defence());
                MoveSet::narrowest(&mut thread.board, &mut thread.worker.vcf, effort)
            }
        };
        let (points, lost) = stones(&thread.board, &needed, scope);
        let moves = MoveSet { points, ..needed };
        let mut node = thread.node::<Mcts>(key, &moves, points.len(), params.root_temperature);
        node.probe_at = u32::MAX;
        if !scope.barred.is_empty() {
            node.rest = Rest::Unknown;
        } else if position.just_passed() {
            node.rest = Rest::Draw;
        }
        let [black, white] = Color::BOTH.map(|color| position.stones(color));
        let mut root = Root {
            slot: Slot::default(),
            rules: *position.rules(),
            symmetries: Symmetry::keeping(position.rules(), &[black, white, &scope.barred]),
            barred: scope.barred,
            is_crowded: thread.board.empty().len() <= CROWDED,
            wanted: Vec::new(),
        };
        recall(thread, &mut node);
        for edge in &mut node.edges {
            // The board must not be given a stone that ends the game.
            let mover = position.to_move();
            if finish.is_some() && position.line_through(mover, edge.point).is_some() {
                edge.set(Estimate::proved(Status::Win(1)));
            } else if let Some(turns) = needed.others_lose_in.filter(|_| lost.contains(edge.point))
            {
                edge.set(Estimate::proved(Status::Loss(turns)));
            }
        }
        take_in(&thread.board, scope.solved, &mut node);
        root.drop_mirror_images(&mut node, rng);
        node.visits = (node.edges.iter()).fold(0, |sum, edge| sum.saturating_add(edge.visits));
        node.update(params);
        let hopeful = node.edges.iter().filter(|edge| edge.status.rank() >= 0);
        root.wanted = hopeful.take(scope.candidates).map(|e| e.point).collect();
        *root.node() = node;
        if let Some(win) = thread.vcf(params.attack()) {
            root.record_win(thread, win);
        }
        root
    }

    pub(super) fn node(&self) -> MutexGuard<'_, Node> {
        self.slot.lock()
    }

    fn images(&self, point: Point) -> impl Iterator<Item = Point> + '_ {
        let images = self.symmetries.iter();
        images.map(move |symmetry| symmetry.apply(&self.rules, point))
    }

    /// Keeps the best known of each set of mirror images or, failing that, the one in a random sector.
    fn drop_mirror_images(&mut self, node: &mut Node, rng: &mut Xoshiro256PlusPlus) {
        if self.symmetries.len() == 1 {
            return;
        }
        self.symmetries.shuffle(rng);
        let sector = |edge: &Edge| self.symmetries[0].apply(&self.rules, edge.point);
        let mut order = node.edges.to_vec();
        order.sort_by_key(|e| (!e.status.is_proved(), !e.visits, sector(e)));
        let mut dropped = PointSet::EMPTY;
        for Edge { point, .. } in order {
            if !dropped.contains(point) {
                dropped |= self.images(point).filter(|&image| image != point).collect();
            }
        }
        node.edges.retain(|edge| !dropped.contains(edge.point));
    }

    /// Takes in a win that another search has proved, unless it starts on a barred point.
    pub(super) fn record_win(&self, thread: &mut Thread, win: ForcedWin) {
        let Some(&point) = win.turn.first().filter(|&&p| !self.barred.contains(p)) else {
            return;
        };
        let status = Status::Win(win.turns);
        if status.rank() <= self.node().estimate.status.rank() {
            return;
        }
        let won = thread.won(win);
        thread.tt.insert(won);
        let mut node = self.node();
        // The proof holds for this image of the stone alone.
        let is_image = |edge: &&mut Edge| self.images(point).any(|image| image == edge.point);
        if let Some(edge) = node.edges.iter_mut().find(is_image) {
            edge.point = point;
        }
        let edge = node.edge_for(point);
        edge.set(Estimate::proved(status));
        edge.visits = edge.visits.max(1);
        node.update(thread.params);
    }

    /// Spends up to `most` playouts, and returns how many. With nothing left to learn, none.
    pub(super) fn search(&self, thread: &mut Thread, most: u32) -> u32 {
        let mut node = self.node();
        let share = node.visits / (WANTED_SHARE * self.wanted.len().max(1) as u32);
        let is_neglected = |edge: &Edge| {
            !edge.status.is_proved()
                && edge.visits < share.max(WANTED_VISITS)
                && self.wanted.contains(&edge.point)
        };
        let neglected = node
            .edges
            .iter()
            .enumerate()
            .filter(|(_, e)| is_neglected(e));
        if let Some((index, _)) = neglected.min_by_key(|(_, edge)| edge.visits) {
            let edge = node.visit(index, 1);
            drop(node);
            let estimate = thread.follow(Mcts, edge, 1);
            self.node().record(edge.point, estimate, thread.params);
            return 1;
        }
        if node.is_settled() {
            return 0;
        }
        let (key, playouts) = (node.key, (node.visits / 8).clamp(1, MAX_BATCH.min(most)));
        drop(node);
        thread.search_node(Mcts, &self.slot, key, playouts);
        playouts
    }

    /// Whether every other way to finish the turn is proved to lose.
    pub(super) fn is_forced(&self, thread: &mut Thread) -> bool {
        let node = self.node().clone();
        let is_unique = |edge: &Edge| self.images(edge.point).all(|image| image == edge.point);
        let mut playable = node.edges.iter().filter(|edge| edge.status.rank() >= 0);
        playable.all(is_unique) && is_forced(thread, &node)
    }

    /// Whether a Renju pass is better than every stone.
    pub(super) fn should_pass(&self, params: &Params) -> bool {
        let node = self.node();
        let Some(best) = node.ranking(params).first().copied() else {
            return true;
        };
        match node.rest {
            Rest::Draw => best.value <= 0.0,
            Rest::Unknown => self.is_crowded && self.barred.is_empty() && best.status.rank() < 0,
            Rest::Untried(_) | Rest::Lost => false,
        }
    }
}

/// Gives each stone what the table knows of it.
fn recall(thread: &Thread, root: &mut Node) {
    let (tt, board) = (thread.tt, &thread.board);
    for old in tt.get(board.key()).iter().flat_map(|old| &old.edges) {
        let held = root.edges.iter_mut().find(|edge| edge.point == old.point);
        if let Some(edge) = held.filter(|_| old.status != Status::Unseen) {
            *edge = Edge {
                prior: edge.prior,
                ..*old
            };
        }
    }
    for edge in root.edges.iter_mut().filter(|e| !e.status.is_proved()) {
        let key = board.key_after(edge.point);
        let Some(child) = tt.find(key).and_then(|slot| slot.open(key)) else {
            continue;
        };
        let is_fresher = child.estimate.status == Status::Open && child.visits >= edge.visits;
        if is_fresher || child.estimate.status.is_proved() {
            edge.visits = edge.visits.max(child.visits.saturating_add(1));
            edge.set(match board.left() {
                1 => child.estimate.for_previous_turn(),
                _ => child.estimate,
            });
        }
    }
}

/// Gives the open stones the results that are `solved`. Nothing is known of how long they
/// take, except that the game ends when the board is full.
fn take_in(board: &Board, solved: [PointSet; 3], root: &mut Node) {
    let (rules, empty) = (board.rules(), board.empty().len());
    let stones_a_round = if rules.allows_pass() {
        1
    } else {
        2 * rules.p()
    };
    let Ok(turns) = u8::try_from(1 + empty.saturating_sub(1).div_ceil(stones_a_round)) else {
        return;
    };
    let statuses = [Status::Loss(turns), Status::Draw, Status::Win(turns)];
    for edge in root.edges.iter_mut().filter(|e| !e.status.is_proved()) {
        if let Some(index) = solved.iter().position(|set| set.contains(edge.point)) {
            edge.set(Estimate::proved(statuses[index]));
            edge.visits = edge.visits.max(1);
        }
    }
}

fn is_forced(thread: &mut Thread, node: &Node) -> bool {
    let playable = node.edges.iter().find(|edge| edge.status.rank() >= 0);
    match playable {
        _ if !node.is_forced() => false,
        Some(edge) if thread.board.left() > 1 && !node.estimate.status.is_proved() => {
            thread.board.place(edge.point);
            let next = thread.tt.get(thread.board.key());
            let forced = next.is_some_and(|next| is_forced(thread, &next));
            thread.board.remove(edge.point);
            forced
        }
        _ => thread.board.left() == 1,
    }
}
