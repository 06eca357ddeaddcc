//! Training positions: self-play games, checked and given their targets.

use std::fs;
use std::path::{Path, PathBuf};

use super::data::{self, DataError, Episode, Recipe};
use crate::eval::features::{self, Rows};
use crate::notation::parse_game;
use crate::rules::{Color, Point, PointSet, Position, Rules};
use crate::threat::Board;

/// How much of a value target comes from the next position's, rather than from
/// this position's search. Near 1 it is the game's result, which is noisier.
const LAMBDA: f32 = 0.8;
/// One game in this many is held out.
const HELD_OUT: u64 = 25;

/// One position, as the model reads it.
#[derive(Default)]
pub(super) struct Example {
    pub(super) head: usize,
    /// The rows of each point near a stone.
    pub(super) points: Vec<Rows>,
    /// The points that the policy chooses among, by index into `points`, with their targets.
    pub(super) policy: Vec<(usize, f32)>,
    pub(super) value: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Which of the boards.
    board: u32,
    /// Ranges of the shared `stones` and `visits`.
    stones: (u32, u32),
    visits: (u32, u32),
    value: f32,
}

/// All the positions of one game's data.
#[derive(Default)]
pub(crate) struct Samples {
    /// An empty board of each size that occurs.
    boards: Vec<Board>,
    stones: Vec<Point>,
    visits: Vec<(Point, u16)>,
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Sample>,
}

impl Samples {
    /// Reads these files, and every `.jsonl` file in these folders.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<Samples, DataError> {
        let mut samples = Samples::default();
        for path in paths {
            for file in shard_files(path)? {
                data::read(&file, |recipe, episode| samples.add(recipe, &episode))?;
            }
        }
        if let Some(path) = paths.first().filter(|_| samples.training.is_empty()) {
            return Err(DataError::new(path, "too few games to train on"));
        }
        Ok(samples)
    }

    /// The numbers of training and held-out positions.
    pub(crate) fn counts(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }

    pub(super) fn game(&self) -> Rules {
        *self.boards[0].rules()
    }

    fn board_index(&mut self, recipe: &Recipe, size: (usize, usize)) -> Result<usize, String> {
        let game = parse_game(&recipe.game).map_err(|error| error.to_string())?;
        let rules = game
            .with_size(size.0, size.1)
            .map_err(|error| error.to_string())?;
        if !self
            .boards
            .iter()
            .all(|board| board.rules().same_game(&rules))
        {
            return Err(format!(
                "{} is not the game of the earlier data",
                recipe.game
            ));
        }
        let known = self.boards.iter().position(|board| *board.rules() == rules);
        Ok(known.unwrap_or_else(|| {
            self.boards.push(Board::new(&Position::new(rules)));
            self.boards.len() - 1
        }))
    }

    pub(super) fn add(&mut self, recipe: &Recipe, episode: &Episode) -> Result<(), String> {
        let board = self.board_index(recipe, episode.size)?;
        let rules = *self.boards[board].rules();
        let point = |code: u16| {
            let point = rules.point(usize::from(code % 32), usize::from(code / 32));
            point.ok_or(format!("point {code} is off the board"))
        };
        let offset = |length: usize| u32::try_from(length).map_err(|_| "too much data");
        let first = self.stones.len();
        let mut position = Position::new(rules);
        let played = episode.steps.iter().map(|step| &step.0);
        for &code in episode.opening.iter().chain(played) {
            position
                .place(point(code)?)
                .map_err(|error| error.to_string())?;
            self.stones.push(point(code)?);
        }
        // From Black's side, working back from the result.
        let mut target = f32::from(episode.result.signum());
        for (i, step) in episode.steps.iter().enumerate().rev() {
            let count = episode.opening.len() + i;
            let sign = if rules.turn_at(count).0 == Color::Black {
                1.0
            } else {
                -1.0
            };
            let searched = sign * (f32::from(step.1) / 1000.0).clamp(-1.0, 1.0);
            target = searched + LAMBDA * (target - searched);
            let visits = offset(self.visits.len())?;
            for &(code, count) in &step.2 {
                self.visits.push((point(code)?, count));
            }
            let sample = Sample {
                board: board as u32,
                stones: (offset(first)?, offset(first + count)?),
                visits: (visits, offset(self.visits.len())?),
                value: sign * target,
            };
            match episode.number % HELD_OUT {
                0 => self.held_out.push(sample),
                _ => self.training.push(sample),
            }
        }
        Ok(())
    }

    /// Fills `example` with the features and targets of `sample`.
    #[inline(always)]
    pub(super) fn describe(&mut self, sample: Sample, example: &mut Example) {
        let range = |(start, end): (u32, u32)| start as usize..end as usize;
        let (stones, visits) = (
            &self.stones[range(sample.stones)],
            &self.visits[range(sample.visits)],
        );
        let board = &mut self.boards[sample.board as usize];
        stones.iter().for_each(|&point| board.place(point));
        let near = features::near_points(board);
        // Under threat the search offers only these, so the policy ranks only these.
        let options = board
            .blocks()
            .map_or(near, |blocks| blocks.iter().copied().collect());
        let visited: PointSet = visits.iter().map(|&(point, _)| point).collect();
        (example.head, example.value) = (features::head(board), sample.value);
        example.points.clear();
        example.policy.clear();
        for (index, point) in near.iter().enumerate() {
            example.points.push(features::rows(board, point));
            if options.contains(point) {
                let found = visited
                    .contains(point)
                    .then(|| visits.iter().find(|v| v.0 == point));
                example
                    .policy
                    .push((index, found.flatten().map_or(0.0, |v| v.1.into())));
            }
        }
        stones.iter().rev().for_each(|&point| board.remove(point));
        let total: f32 = example.policy.iter().map(|&(_, visits)| visits).sum();
        if total == 0.0 {
            example.policy.clear();
        }
        example
            .policy
            .iter_mut()
            .for_each(|(_, share)| *share /= total);
    }
}

fn shard_files(path: &Path) -> Result<Vec<PathBuf>, DataError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| DataError::new(path, error))?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
    if files.is_empty() {
        return Err(DataError::new(path, "the folder holds no .jsonl file"));
    }
    files.sort();
    Ok(files)
}
