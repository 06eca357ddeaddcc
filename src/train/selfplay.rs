//! Games of the search against itself, each decided by the seed and its number alone.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::data::{Branch, Episode, Recipe, ShardFile, Step};
use crate::eval::Weights;
use crate::files::FileError;
use crate::notation::game_name;
use crate::rules::{Color, Outcome, Point, Position, Rules, zobrist};
use crate::search::{Explorer, Overrides, Params, Settings, Target};
use crate::threat::{Board, Vcf, VcfTt};

/// Random openings tried for one that the search thinks even.
const OPENING_TRIES: usize = 10;
const OPENING_PLAYOUTS: u32 = 24;
const EVEN_ENOUGH: f32 = 0.4;
/// The stones after the opening that are drawn from the policy target.
const SAMPLED_STONES: usize = 8;
/// The share of the steps whose branches are kept, at the cost of further playouts.
const BRANCHING_STEPS: f64 = 0.1;
/// A game this long is called a draw: its rest would teach little.
const MAX_STEPS: usize = 140;
const DEAD_DRAW: f32 = 0.92;
/// These keep a game's line within the limit of the data format.
const MAX_BRANCHES: usize = 2000;
const MAX_POLICY: usize = 24;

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
    ) -> Result<(ShardFile, Vec<u64>), FileError> {
        let recipe = Recipe {
            game: game_name(&self.boards[0]),
            sizes: self
                .boards
                .iter()
                .map(|b| (b.width(), b.height()))
                .collect(),
            seed: self.seed,
            playouts: self.playouts,
            weights: self.weights.fingerprint(&self.boards[0]),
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
    ) -> Result<(), FileError> {
        let queue = Mutex::new(numbers.into_iter());
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(threads);
            for _ in 0..threads {
                let (sender, queue) = (sender.clone(), &queue);
                scope.spawn(move || {
                    let numbers = std::iter::from_fn(|| queue.lock().ok()?.next());
                    numbers
                        .map(|number| self.play(number))
                        .try_for_each(|e| sender.send(e).ok())
                });
            }
            drop(sender);
            finished
                .into_iter()
                .try_for_each(|episode| shard.journal.append(&episode).map(|()| on_game()))
        })
    }

    fn play(&self, number: u64) -> Episode {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(zobrist::scatter(self.seed) ^ number);
        let rules = self.boards[rng.random_range(0..self.boards.len())];
        let mut explorer = Explorer::new(&Settings {
            hash_mb: 4,
            weights: self.weights.clone(),
            ..Settings::default()
        });
        let mut vcf = Vcf::new(Arc::new(VcfTt::new(1 << 14)));
        // The game ends where this finds a win, since the network is never asked about such a position.
        let decided = Params::new(&rules, &Overrides::default()).leaf();
        let (mut position, opening) = even_opening(rules, &mut explorer, &mut rng);
        let mut episode = Episode {
            number,
            size: (rules.width(), rules.height()),
            opening: opening.into_iter().map(code).collect(),
            ..Episode::default()
        };
        let winner = loop {
            let at = episode.steps.len();
            if position.outcome().is_some() || at == MAX_STEPS {
                break position.outcome().and_then(Outcome::winner);
            }
            let (mover, mut board) = (position.to_move(), Board::new(&position));
            if vcf.search(&mut board, decided).win().is_some() {
                break Some(mover);
            }
            let playouts = self.playouts as u32 / if board.is_hot(!mover) { 4 } else { 1 };
            let target = explorer.explore(&position, playouts.max(1), &mut rng);
            let drawn = target.policy.choose_weighted(&mut rng, |&(_, share)| share);
            let drawn = drawn.ok().filter(|_| at < SAMPLED_STONES);
            let Some(point) = drawn.map(|&(point, _)| point).or(target.best) else {
                break None;
            };
            let Branch {
                value,
                policy,
                draw,
                ..
            } = branch(at, &target);
            episode.steps.push(Step(code(point), value, policy));
            episode.draws.push(draw);
            if rng.random_bool(BRANCHING_STEPS) {
                let room = MAX_BRANCHES - episode.branches.len();
                let branches = explorer.branches(&position, point);
                (episode.branches).extend(branches.iter().take(room).map(|b| branch(at, b)));
            }
            // Once both sides see a dead draw, the rest would teach little.
            let is_dead = target.evaluation.draw > DEAD_DRAW && at >= MAX_STEPS / 2;
            if position.place(point).is_err() || is_dead || (target.is_proved && value == 0) {
                break None;
            }
        };
        episode.result = winner.map_or(0, |winner| if winner == Color::Black { 1 } else { -1 });
        episode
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

/// The most even of a few random openings.
fn even_opening(
    rules: Rules,
    explorer: &mut Explorer,
    rng: &mut Xoshiro256PlusPlus,
) -> (Position, Vec<Point>) {
    let mut best = (f32::MAX, (Position::new(rules), Vec::new()));
    for _ in 0..OPENING_TRIES {
        let opening = random_opening(rules, rng);
        let target = explorer.explore(&opening.0, OPENING_PLAYOUTS, rng);
        let bias = target.evaluation.value.abs();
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
