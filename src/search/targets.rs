//! What a search can teach the network: the value and the policy of its root, and of
//! the well-visited positions below it, which cost little more.

use std::collections::HashSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::estimate::Status;
use super::mcts::Mcts;
use super::node::{Edge, Node};
use super::playout::Thread;
use super::root::Root;
use super::root_threats::RootThreats;
use super::skill::Skill;
use super::threads::Shared;
use super::{MAX_LEVEL, Params, Scope, Searcher, Settings};
use crate::eval::Evaluation;
use crate::rules::{Point, Position};

/// So many random stones among the best few at the root are tried whatever their priors.
const WILD_STONES: usize = 4;
const WILD_AMONG: usize = 32;
/// The visits that make a branch's position worth learning from.
const BRANCH_VISITS: u32 = 32;
/// A stone whose prior alone would earn this many visits is a branch too, and is searched
/// further if need be. Taking only those that proved good would bias the values.
const EXPECTED_VISITS: f32 = 12.0;

/// What to learn of one position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    /// The stones that lead to it from the root.
    pub(crate) path: Vec<Point>,
    pub(crate) evaluation: Evaluation,
    /// Shares that sum to 1, or none if the position is lost.
    pub(crate) policy: Vec<(Point, f32)>,
    /// The stone to play, unless every one loses and a pass may not.
    pub(crate) best: Option<Point>,
    pub(crate) is_proved: bool,
}

/// The searches of one self-play game.
pub(crate) struct Explorer {
    searcher: Searcher,
    /// The latest root, with its constants.
    root: Option<(Node, Params)>,
    /// The keys of the branches given so far.
    seen: HashSet<u64>,
}

fn skill(deep_proofs: bool) -> Skill {
    let mut skill = Skill::of_level(MAX_LEVEL);
    skill.deep_proofs = deep_proofs;
    skill
}

impl Explorer {
    pub(crate) fn new(settings: &Settings) -> Explorer {
        Explorer {
            searcher: Searcher::new(settings),
            root: None,
            seen: HashSet::new(),
        }
    }

    /// Searches `position` for `playouts`.
    pub(crate) fn explore(
        &mut self,
        position: &Position,
        mut playouts: u32,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Target {
        let params = self.searcher.prepare(position.rules());
        let shared = Shared::unlimited(&self.searcher.tt, params, skill(false));
        let thread = &mut Thread::new(&shared, &mut self.searcher.main, position);
        let mut root = Root::new(thread, position, &Scope::default(), rng);
        if playouts >= BRANCH_VISITS {
            let edges = root.node().edges.to_vec();
            let wild = edges[..edges.len().min(WILD_AMONG)].sample(rng, WILD_STONES);
            root.wanted = wild.map(|edge| edge.point).collect();
        }
        while playouts > 0 {
            match root.search(thread, playouts) {
                0 => break,
                spent => playouts -= spent,
            }
        }
        self.root = Some((root.node().clone(), params));
        conclude(thread, &root)
    }

    /// Searches `position` for `nodes`, with the VCF and VCT of play. Going back from
    /// the end of a game, each proof serves the next.
    pub(crate) fn prove(
        &mut self,
        position: &Position,
        nodes: u64,
        expects_win: bool,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Target {
        let params = self.searcher.prepare(position.rules());
        let shared = Shared::unlimited(&self.searcher.tt, params, skill(true));
        let thread = &mut Thread::new(&shared, &mut self.searcher.main, position);
        let root = Root::new(thread, position, &Scope::default(), rng);
        let mut threats = RootThreats::new(expects_win);
        while root.search(thread, u32::MAX) > 0 && thread.board.nodes() < nodes {
            threats.work(thread, &root);
        }
        conclude(thread, &root)
    }

    /// The targets below the latest root, which is `position`, but for those after
    /// `played`, which later searches will know better.
    pub(crate) fn branches(&mut self, position: &Position, played: Point) -> Vec<Target> {
        let Some((root, params)) = self.root.take() else {
            return Vec::new();
        };
        let shared = Shared::unlimited(&self.searcher.tt, params, skill(false));
        let mut harvest = Harvest {
            thread: Thread::new(&shared, &mut self.searcher.main, position),
            seen: &mut self.seen,
            path: Vec::new(),
            targets: Vec::new(),
        };
        harvest.seen.insert(harvest.thread.board.key_after(played));
        harvest.below(&root);
        harvest.targets
    }
}

/// The target of a searched root. A proved one goes into the table.
fn conclude(thread: &Thread, root: &Root) -> Target {
    let mut target = target(&root.node(), Vec::new(), thread.params);
    target.best = target.best.filter(|_| !root.should_pass(thread.params));
    let status = root.node().estimate.status;
    if status.is_proved() {
        (thread.tt).insert(Node::proved(thread.board.key(), status, target.best));
    }
    target
}

struct Harvest<'a> {
    thread: Thread<'a>,
    seen: &'a mut HashSet<u64>,
    path: Vec<Point>,
    targets: Vec<Target>,
}

impl Harvest<'_> {
    fn below(&mut self, node: &Node) {
        let priors: f32 = node.edges.iter().map(|edge| edge.prior).sum();
        for edge in node.edges.iter().filter(|e| e.status != Status::Win(1)) {
            let expected = node.visits as f32 * edge.prior / priors;
            let key = self.thread.board.key_after(edge.point);
            if (edge.visits >= BRANCH_VISITS || expected >= EXPECTED_VISITS)
                && self.seen.insert(key)
            {
                self.thread.board.place(edge.point);
                self.path.push(edge.point);
                self.take(key);
                self.path.pop();
                self.thread.board.remove(edge.point);
            }
        }
    }

    fn take(&mut self, key: u64) {
        let tt = self.thread.tt;
        if tt.estimate(key).is_none() {
            self.thread.search(Mcts, 1);
        }
        let visits = tt.get(key).map_or(0, |node| node.visits);
        if visits < BRANCH_VISITS {
            self.thread.search(Mcts, BRANCH_VISITS - visits);
        }
        let Some(node) = tt.get(key) else { return };
        // The network is not asked about a position under threat.
        if !self.thread.board.is_under_threat() {
            let target = target(&node, self.path.clone(), self.thread.params);
            self.targets.push(target);
        }
        if node.visits > BRANCH_VISITS {
            self.below(&node);
        }
    }
}

fn target(node: &Node, path: Vec<Point>, params: &Params) -> Target {
    let best = node.ranking(params).first().copied();
    let mut evaluation = Evaluation {
        value: node.estimate.value,
        draw: node.estimate.draw,
    };
    let policy = match best {
        Some(best) if best.status == Status::Open => {
            // The node's own estimate is pulled down by the stones that it only explored.
            if let Some(&Edge { value, draw, .. }) = node.favourite() {
                evaluation = Evaluation { value, draw };
            }
            improved_policy(node, params)
        }
        Some(best) if best.status.rank() >= 0 => vec![(best.point, 1.0)],
        _ => Vec::new(),
    };
    Target {
        path,
        evaluation,
        policy,
        best: best.map(|best| best.point),
        is_proved: node.estimate.status.is_proved(),
    }
}

/// The shares that PUCT's visits tend to, given the values as they now stand: each is
/// prior / (level - value), at the level that makes them sum to 1 (Grill et al., 2020).
/// After few visits they are much less noisy than the visits themselves.
fn improved_policy(node: &Node, params: &Params) -> Vec<(Point, f32)> {
    let open = || node.edges.iter().filter(|edge| edge.status == Status::Open);
    let priors: f32 = open().map(|edge| edge.prior).sum();
    let visits: f32 = open().map(|edge| edge.visits as f32).sum();
    let weight = params.cpuct / visits.sqrt();
    let top = open().map(|edge| edge.value).fold(f32::MIN, f32::max);
    let share = |edge: &Edge, gap: f32| weight * edge.prior / priors / (gap + (top - edge.value));
    let (mut low, mut high) = (0.0, weight);
    for _ in 0..20 {
        let gap = (low + high) / 2.0;
        if open().map(|edge| share(edge, gap)).sum::<f32>() > 1.0 {
            low = gap;
        } else {
            high = gap;
        }
    }
    let total: f32 = open().map(|edge| share(edge, high)).sum();
    open().map(|e| (e.point, share(e, high) / total)).collect()
}
