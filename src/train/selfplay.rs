//! Games of the search against itself, each decided by the seed and its number alone.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::data::{DataError, Episode, Recipe, ShardFile, Step};
use crate::eval::Weights;
use crate::notation::game_name;
use crate::rules::{Color, Outcome, Point, Position, Rules, zobrist};
use crate::search::{Candidate, Searcher, Settings, Verdict};
use crate::threat::{Board, Effort, Memo, Prover};

/// Random openings tried for one that the search thinks even.
const OPENING_TRIES: usize = 10;
const OPENING_PLAYOUTS: u64 = 24;
const EVEN_ENOUGH: f32 = 0.4;
/// The stones after the opening that are drawn in proportion to their visits.
const SAMPLED_STONES: usize = 8;
/// A game this long is called a draw: its rest would teach little.
const MAX_STEPS: usize = 140;
/// A game ends where this finds a win, since the network is never asked about such a position.
const DECIDED: Effort = Effort {
    turns: 2,
    detours: 1,
    nodes: 30,
    generous: true,
};

/// A run of self-play.
pub(crate) struct SelfPlay {
    /// One game on one or more boards; each game draws one of them.
    pub(crate) boards: Vec<Rules>,
    pub(crate) seed: u64,
    pub(crate) playouts: u64,
    pub(crate) weights: Weights,
}

impl SelfPlay {
    /// Opens the file at `path` and says which of `numbers` it still lacks.
    pub(crate) fn resume(
        &self,
        path: &Path,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<(ShardFile, Vec<u64>), DataError> {
        let recipe = Recipe {
            game: game_name(&self.boards[0]),
            sizes: self
                .boards
                .iter()
                .map(|b| (b.width(), b.height()))
                .collect(),
            seed: self.seed,
            playouts: self.playouts,
            weights: self
                .weights
                .network(&self.boards[0])
                .map(|n| n.fingerprint()),
        };
        let shard = ShardFile::open(path, &recipe)?;
        let missing = numbers
            .filter(|number| !shard.done.contains(number))
            .collect();
        Ok((shard, missing))
    }

    /// Plays these games on `threads` threads, writing each as it ends.
    pub(crate) fn run(
        &self,
        shard: &mut ShardFile,
        numbers: Vec<u64>,
        threads: usize,
        mut on_game: impl FnMut(),
    ) -> Result<(), DataError> {
        let queue = Mutex::new(numbers.into_iter());
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(threads);
            for _ in 0..threads {
                let (sender, queue) = (sender.clone(), &queue);
                scope.spawn(move || {
                    let numbers = std::iter::from_fn(|| queue.lock().ok()?.next());
                    numbers
                        .map(|number| self.play(number))
                        .try_for_each(|e| sender.send(e))
                });
            }
            drop(sender);
            finished
                .into_iter()
                .try_for_each(|episode| shard.append(&episode).map(|()| on_game()))
        })
    }

    pub(super) fn play(&self, number: u64) -> Episode {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(zobrist::scatter(self.seed) ^ number);
        let rules = self.boards[rng.random_range(0..self.boards.len())];
        let mut searcher = Searcher::new(&Settings {
            hash_mb: 4,
            weights: self.weights.clone(),
            ..Settings::default()
        });
        let mut prover = Prover::new(Arc::new(Memo::new(1 << 14)));
        let (mut position, opening) = even_opening(rules, &mut searcher, &mut rng);
        let mut steps = Vec::new();
        let winner = loop {
            if position.outcome().is_some() || steps.len() == MAX_STEPS {
                break position.outcome().and_then(Outcome::winner);
            }
            let (mover, mut board) = (position.to_move(), Board::new(&position));
            if prover.search(&mut board, DECIDED).win().is_some() {
                break Some(mover);
            }
            let playouts = self.playouts / if board.is_hot(!mover) { 4 } else { 1 };
            let analysis = searcher.explore(&position, playouts.max(1), &mut rng);
            let sampled = steps.len() < SAMPLED_STONES;
            let Some((point, step)) = step(&analysis.candidates, sampled, &mut rng) else {
                break matches!(analysis.verdict, Some(Verdict::Loss(_))).then_some(!mover);
            };
            steps.push(step);
            if position.place(point).is_err() || analysis.verdict == Some(Verdict::Draw) {
                break None;
            }
        };
        Episode {
            number,
            size: (rules.width(), rules.height()),
            opening: opening.into_iter().map(code).collect(),
            steps,
            result: winner.map_or(0, |winner| if winner == Color::Black { 1 } else { -1 }),
        }
    }
}

fn code(point: Point) -> u16 {
    point.index() as u16
}

/// The stone to play and the targets to learn from.
fn step(
    candidates: &[Candidate],
    sampled: bool,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<(Point, Step)> {
    let best = candidates.first()?;
    let targets: Vec<(Point, u16)> = match best.verdict {
        Some(Verdict::Loss(_)) => Vec::new(),
        Some(_) => vec![(best.point, 1)],
        None => candidates
            .iter()
            .filter(|candidate| candidate.verdict.is_none())
            // The first visit goes to a stone for its prior or the noise, not its merit.
            .filter(|candidate| candidate.visits > 1 || candidate.point == best.point)
            .map(|c| (c.point, u16::try_from(c.visits).unwrap_or(u16::MAX)))
            .collect(),
    };
    let drawn = targets.choose_weighted(rng, |&(_, visits)| u32::from(visits));
    let point = drawn
        .ok()
        .filter(|_| sampled)
        .map_or(best.point, |&(point, _)| point);
    let value = (1000.0 * best.value).round() as i16;
    let targets = targets
        .into_iter()
        .map(|(point, visits)| (code(point), visits));
    Some((point, Step(code(point), value, targets.collect())))
}

/// The most even of a few random openings.
fn even_opening(
    rules: Rules,
    searcher: &mut Searcher,
    rng: &mut Xoshiro256PlusPlus,
) -> (Position, Vec<Point>) {
    let mut best = (f32::MAX, (Position::new(rules), Vec::new()));
    for _ in 0..OPENING_TRIES {
        let opening = random_opening(rules, rng);
        let analysis = searcher.explore(&opening.0, OPENING_PLAYOUTS, rng);
        let bias = analysis.candidates.first().map_or(1.0, |c| c.value.abs());
        if bias < best.0 {
            best = (bias, opening);
        }
        if best.0 < EVEN_ENOUGH {
            break;
        }
    }
    best.1
}

/// A few stones around a spot, which is usually central but may be anywhere.
fn random_opening(rules: Rules, rng: &mut Xoshiro256PlusPlus) -> (Position, Vec<Point>) {
    let distance = |a: Point, b: Point| a.x().abs_diff(b.x()).max(a.y().abs_diff(b.y()));
    let drift = [0, 2, 4, Point::MAX_SIDE][rng.random_range(0..4)];
    let spots = rules
        .points()
        .filter(|&p| distance(p, rules.centre()) <= drift);
    let spot = spots.choose(rng).unwrap_or(rules.centre());
    let radius = [1, 2, 2, 3, 4][rng.random_range(0..5)];
    let (mut position, mut stones) = (Position::new(rules), Vec::new());
    for _ in 0..rng.random_range(1..=rules.k() + 1).min(rules.area() / 3) {
        let is_quiet = |point| position.line_through(position.to_move(), point).is_none();
        let near = position
            .legal_points()
            .filter(|&p| distance(p, spot) <= radius && is_quiet(p));
        if let Some(point) = near.choose(rng)
            && position.place(point).is_ok()
        {
            stones.push(point);
        }
    }
    (position, stones)
}
