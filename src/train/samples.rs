//! The positions of a fit, from any number of shards, and each one as the model reads it.

use std::collections::HashSet;
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::shard::{self, Shard};
use crate::eval::Evaluation;
use crate::eval::features::{self, Features, Inputs};
use crate::files::FileError;
use crate::notation::game_name;
use crate::rules::{Point, Position, Rules};
use crate::threat::Board;

/// Of the stones played later, so many are learned, each with this share of the one before.
const FUTURE: (usize, f32) = (24, 0.85);

/// One position, as the model reads it.
#[derive(Default)]
pub(super) struct Example {
    pub(super) table: usize,
    pub(super) head: usize,
    /// Each point near a stone.
    pub(super) points: Vec<Inputs>,
    pub(super) target: Evaluation,
    pub(super) policy: Shares,
    /// For the heads that only training has: the policy made softer, the next position's
    /// policy, and where the mover and the opponent went on to play.
    pub(super) spares: [Shares; 4],
}

/// A head's target for each of the example's points. With none, the example has nothing to
/// teach that head.
pub(super) type Shares = Vec<f32>;

/// The number of a shard, and of a sample in it.
#[derive(Clone, Copy)]
pub(crate) struct Place(u32, u32);

/// A board on which samples are set up.
struct Workbench {
    board: Board,
    placed: Vec<Point>,
    features: Features,
}

#[derive(Default)]
pub(crate) struct Samples {
    /// The games that have a network each.
    members: Vec<Rules>,
    /// Each with the number of its member.
    shards: Vec<(Arc<Shard>, usize)>,
    digests: HashSet<u64>,
    /// One of each game and size that occurs.
    benches: Vec<Workbench>,
    pub(super) training: Vec<Place>,
    pub(super) held_out: Vec<Place>,
}

impl Samples {
    /// None yet, for the networks of these games.
    pub(crate) fn of(members: &[Rules]) -> Samples {
        Samples {
            members: members.to_vec(),
            ..Samples::default()
        }
    }

    /// Reads these files and folders, which are all of one game.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<Samples, FileError> {
        let mut samples = Samples::default();
        for path in paths {
            let [files, _] = if path.is_dir() {
                shard::list(path)?
            } else {
                [vec![path.clone()], Vec::new()]
            };
            if files.is_empty() {
                return Err(FileError::at(path, "the folder holds no .jsonl file"));
            }
            for file in files {
                let shard = Shard::read(&file)?;
                if samples.members.is_empty() {
                    samples.members.extend(shard.game());
                }
                samples
                    .add(shard.into())
                    .map_err(|cause| FileError::at(&file, cause))?;
            }
        }
        if let Some(path) = paths.first().filter(|_| samples.training.is_empty()) {
            return Err(FileError::at(path, "too few games to train on"));
        }
        Ok(samples)
    }

    /// Takes in the games of `shard`, but for those that it already has.
    pub(super) fn add(&mut self, shard: Arc<Shard>) -> Result<(), String> {
        let Some(game) = shard.game() else {
            return Ok(());
        };
        let Some(member) = self.members.iter().position(|known| known.same_game(game)) else {
            let wanted: Vec<String> = self.members.iter().map(game_name).collect();
            return Err(format!(
                "its games are {}, not {}",
                game_name(game),
                wanted.join(" or ")
            ));
        };
        for game in shard
            .games
            .iter()
            .filter(|game| self.digests.insert(game.digest))
        {
            let places = game
                .samples
                .clone()
                .map(|i| Place(self.shards.len() as u32, i as u32));
            match game.is_held_out {
                true => self.held_out.extend(places),
                false => self.training.extend(places),
            }
        }
        self.shards.push((shard, member));
        Ok(())
    }

    /// The numbers of training and held-out positions.
    pub(crate) fn counts(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }

    pub(crate) fn members(&self) -> &[Rules] {
        &self.members
    }

    pub(super) fn member(&self, place: Place) -> usize {
        self.shards[place.0 as usize].1
    }

    /// Fills `example` with the features and targets of a sample, and returns its board.
    pub(super) fn describe(&mut self, place: Place, example: &mut Example) -> &Board {
        let shard = &self.shards[place.0 as usize].0;
        let sample = &shard.samples[place.1 as usize];
        let rules = shard.rules(sample);
        let known = self
            .benches
            .iter()
            .position(|bench| *bench.board.rules() == rules);
        let index = known.unwrap_or_else(|| {
            self.benches.push(Workbench {
                board: Board::new(&Position::new(rules)),
                placed: Vec::new(),
                features: Features::new(rules),
            });
            self.benches.len() - 1
        });
        let Workbench {
            board,
            placed,
            features,
        } = &mut self.benches[index];
        dispatch!(Level::new(), _simd => {
            placed.drain(..).rev().for_each(|point| board.remove(point));
            placed.extend(shard.stones(sample).into_iter().flatten());
            placed.iter().for_each(|&point| board.place(point));
            features.gather(board, &features::near_points(board), &mut example.points);
        });
        (example.table, example.head) = (features::table(board), features::head(board));
        example.target = sample.target;
        let points = &example.points;
        let weight = |&(point, weight): &(Point, u16)| (point, f32::from(weight));
        let [policy, reply] = shard
            .policies(sample)
            .map(|stones| stones.iter().map(weight));
        share(points, policy.clone(), &mut example.policy);
        let [soft, next, later @ ..] = &mut example.spares;
        share(
            points,
            policy.map(|(point, w)| (point, w.sqrt().sqrt())),
            soft,
        );
        share(points, reply, next);
        let (p, fading) = (
            rules.p(),
            iter::successors(Some(1.0), |w| Some(w * FUTURE.1)),
        );
        for (side, shares) in later.iter_mut().enumerate() {
            let stones = shard.future(sample).iter().copied().zip(fading.clone());
            let is_own = |&(i, _): &(usize, _)| (i + p - board.left().min(p)) / p % 2 == side;
            let own = stones.take(FUTURE.0).enumerate().filter(is_own);
            share(points, own.map(|(_, stone)| stone), shares);
        }
        board
    }
}

/// Replaces `shares` by those that `weights` give the `points`.
fn share(points: &[Inputs], weights: impl Iterator<Item = (Point, f32)>, shares: &mut Shares) {
    let mut grid = [0.0; Point::INDICES];
    weights.for_each(|(point, weight)| grid[point.index()] = weight);
    shares.clear();
    shares.extend(points.iter().map(|inputs| grid[inputs.point.index()]));
    let total: f32 = shares.iter().sum();
    if total == 0.0 {
        shares.clear();
    }
    shares.iter_mut().for_each(|share| *share /= total);
}
