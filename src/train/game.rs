//! One self-play game, and its relabelling once the end is known.
//!
//! A short search overlooks wins by threes. So after a win VCF and VCT go back through the
//! game, and what they prove replaces what the search had thought. Where they stop, the loser
//! may take its stone back and defend better. The positions before then learn from the better
//! play, and the game goes on from one that was misjudged.

use std::sync::Arc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::data::{Branch, Episode, Step};
use super::openings::Opening;
use crate::eval::Weights;
use crate::rules::{Color, Outcome, Point, Position};
use crate::search::{Explorer, Overrides, Params, Settings, Target};
use crate::threat::{Board, Vcf, VcfTt};

/// The stones after the opening that are drawn from the policy target.
const SAMPLED_STONES: usize = 8;
/// The share of the steps whose branches are kept, at the cost of further playouts.
const BRANCHING_STEPS: f64 = 0.05;
/// A game this long is called a draw: its rest would teach little.
const MAX_STEPS: usize = 140;
/// So is one of this many steps that the search gives this chance of a draw. One game in
/// three is patient, so that the network also sees how drawish positions turn out.
const HASTY_DRAW: (usize, f32) = (30, 0.7);
const PATIENT_DRAW: (usize, f32) = (70, 0.92);
/// The nodes for VCF and VCT at each position, for each playout of a step.
const PROOF_NODES: u64 = 40;
const TAKE_BACKS: usize = 2;
/// A defence that looks worse than this is not worth playing out.
const HOPELESS: f32 = -0.8;
/// These keep a game's line within the limit of the data format.
const MAX_BRANCHES: usize = 2000;
const MAX_POLICY: usize = 24;

pub(super) fn explorer(weights: &Weights) -> Explorer {
    Explorer::new(&Settings {
        hash_mb: 4,
        weights: weights.clone(),
        ..Settings::default()
    })
}

/// A stone, the position before it, and what to learn there.
struct Played {
    position: Position,
    point: Point,
    target: Target,
}

pub(super) struct Game<'a> {
    /// One for both colours, or Black's and White's. With two, the result is to show which
    /// is stronger, so no stone is random or taken back.
    explorers: &'a mut [Explorer],
    playouts: u32,
    rng: &'a mut Xoshiro256PlusPlus,
    line: Vec<Played>,
    branches: Vec<Branch>,
}

impl<'a> Game<'a> {
    pub(super) fn new(
        explorers: &'a mut [Explorer],
        playouts: u32,
        rng: &'a mut Xoshiro256PlusPlus,
    ) -> Game<'a> {
        Game {
            explorers,
            playouts,
            rng,
            line: Vec::new(),
            branches: Vec::new(),
        }
    }

    pub(super) fn play(mut self, number: u64, (mut position, opening): Opening) -> Episode {
        let rules = *position.rules();
        let is_patient = self.rng.random_ratio(1, 3);
        let draw = if is_patient { PATIENT_DRAW } else { HASTY_DRAW };
        let mut take_backs = if self.is_match() { 0 } else { TAKE_BACKS };
        let winner = loop {
            let Some(winner) = self.play_out(position, draw) else {
                break None;
            };
            let blunder = self.relabel(winner).filter(|_| take_backs > 0);
            match blunder.and_then(|at| self.take_back(at)) {
                Some(defended) => (position, take_backs) = (defended, take_backs - 1),
                None => break Some(winner),
            }
        };
        let mut episode = Episode {
            number,
            size: (rules.width(), rules.height()),
            opening: opening.into_iter().map(code).collect(),
            result: winner.map_or(0, |winner| [1, -1][winner]),
            ..Episode::default()
        };
        for (at, played) in self.line.iter().enumerate() {
            let stored = branch(at, &played.target);
            (episode.steps).push(Step(code(played.point), stored.value, stored.policy));
            episode.draws.push(stored.draw);
        }
        self.branches.truncate(MAX_BRANCHES);
        episode.branches = self.branches;
        episode
    }

    fn is_match(&self) -> bool {
        self.explorers.len() > 1
    }

    /// Plays on from `position`, and returns the winner.
    fn play_out(&mut self, mut position: Position, draw: (usize, f32)) -> Option<Color> {
        let mut vcf = Vcf::new(Arc::new(VcfTt::new(1 << 14)));
        // The game ends where this finds a win, since the network is never asked about such a position.
        let decided = Params::new(position.rules(), &Overrides::default()).leaf();
        let sampled = if self.is_match() { 0 } else { SAMPLED_STONES };
        loop {
            let at = self.line.len();
            if position.outcome().is_some() || at >= MAX_STEPS {
                return position.outcome().and_then(Outcome::winner);
            }
            let (mover, mut board) = (position.to_move(), Board::new(&position));
            if vcf.search(&mut board, decided).win().is_some() {
                return Some(mover);
            }
            let explorer = &mut self.explorers[mover as usize % self.explorers.len()];
            let playouts = self.playouts / if board.is_under_threat() { 4 } else { 1 };
            let target = explorer.explore(&position, playouts.max(1), self.rng);
            let drawn = target.policy.choose_weighted(self.rng, |&(_, share)| share);
            let drawn = drawn.ok().filter(|_| at < sampled);
            let point = drawn.map(|&(point, _)| point).or(target.best)?;
            if self.rng.random_bool(BRANCHING_STEPS) {
                let branches = explorer.branches(&position, point);
                self.branches.extend(branches.iter().map(|b| branch(at, b)));
            }
            let is_drawn = (at >= draw.0 && target.evaluation.draw > draw.1)
                || (target.is_proved && target.evaluation.value == 0.0);
            let before = position.clone();
            position.place(point).ok()?;
            self.line.push(Played {
                position: before,
                point,
                target,
            });
            if is_drawn {
                return None;
            }
        }
    }

    /// Proves the win as far back as it can. Returns the step before that, if it is the loser's.
    fn relabel(&mut self, winner: Color) -> Option<usize> {
        let explorer = &mut self.explorers[winner as usize % self.explorers.len()];
        let nodes = PROOF_NODES * u64::from(self.playouts);
        for (at, played) in self.line.iter_mut().enumerate().rev() {
            let is_winning = played.position.to_move() == winner;
            if !played.target.is_proved {
                played.target = explorer.prove(&played.position, nodes, is_winning, self.rng);
            }
            let value = played.target.evaluation.value;
            if !played.target.is_proved || value != [-1.0, 1.0][usize::from(is_winning)] {
                return (!is_winning).then_some(at);
            }
        }
        None
    }

    /// Replaces the stone of step `at` by a better one, if there is one, and returns the
    /// position after it. The line that it refutes is kept as branches.
    fn take_back(&mut self, at: usize) -> Option<Position> {
        let blunder = &mut self.line[at];
        let better = blunder.target.best.filter(|&best| best != blunder.point)?;
        let mut position = blunder.position.clone();
        if blunder.target.evaluation.value < HOPELESS || position.place(better).is_err() {
            return None;
        }
        let mut path = vec![std::mem::replace(&mut blunder.point, better)];
        self.branches.retain(|branch| branch.at <= at);
        for played in self.line.drain(at + 1..) {
            let target = Target {
                path: path.clone(),
                ..played.target
            };
            self.branches.push(branch(at, &target));
            path.push(played.point);
        }
        Some(position)
    }
}

fn code(point: Point) -> u16 {
    point.index() as u16
}

/// `target` as it is stored, for the search before step `at`.
fn branch(at: usize, target: &Target) -> Branch {
    let thousandths = |share: f32| (1000.0 * share).round();
    let policy = target.policy.iter();
    let mut policy: Vec<(u16, u16)> = policy
        .map(|&(point, share)| (code(point), thousandths(share) as u16))
        .filter(|&(_, weight)| weight > 0)
        .collect();
    policy.sort_by_key(|&(_, weight)| !weight);
    policy.truncate(MAX_POLICY);
    Branch {
        at,
        path: target.path.iter().copied().map(code).collect(),
        value: thousandths(target.evaluation.value) as i16,
        policy,
        draw: thousandths(target.evaluation.draw) as u16,
    }
}
