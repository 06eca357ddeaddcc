//! Training positions: self-play games, checked and given their targets.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::data::{self, Episode, Recipe};
use crate::eval::Evaluation;
use crate::eval::features::{self, Inputs};
use crate::files::FileError;
use crate::notation::parse_game;
use crate::rules::{Point, PointSet, Position, Rules};
use crate::search::{Overrides, Params};
use crate::threat::{Board, Vcf, VcfTt};

/// How much of a value target comes from the next position's, rather than from
/// this position's search. Near 1 it is the game's result, which is noisier.
const LAMBDA: f32 = 0.8;
/// A draw is decided much later, so its target leans further on the result.
const DRAW_LAMBDA: f32 = 0.95;
/// A game's own positions have the better targets, which know what came later. So only
/// one branch is learned for this many of them.
const STEPS_PER_BRANCH: usize = 2;
/// One game in this many is held out.
const HELD_OUT: u64 = 25;
const SURE: f32 = 0.9;

/// One position, as the model reads it.
#[derive(Default)]
pub(super) struct Example {
    pub(super) table: usize,
    pub(super) head: usize,
    /// Each point near a stone.
    pub(super) points: Vec<(Point, Inputs)>,
    /// The points that the policy chooses among, by index into `points`, with their targets.
    pub(super) policy: Vec<(usize, f32)>,
    pub(super) target: Evaluation,
}

/// A range of one of the shared lists.
type Span = (u32, u32);

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Which of the boards.
    board: u32,
    /// The game's stones, then those of a branch.
    stones: [Span; 2],
    policy: Span,
    target: Evaluation,
}

/// All the positions of one game's data.
#[derive(Default)]
pub(crate) struct Samples {
    /// A board of each size that occurs, and the stones that are on it.
    boards: Vec<Board>,
    placed: Vec<Vec<Point>>,
    vcf: Option<Vcf>,
    stones: Vec<Point>,
    policies: Vec<(Point, u16)>,
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Sample>,
}

impl Samples {
    /// Reads these files, and every `.jsonl` file in these folders.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<Samples, FileError> {
        let mut samples = Samples::default();
        for path in paths {
            for file in shard_files(path)? {
                data::read(&file, |recipe, episode| samples.add(recipe, &episode))?;
            }
        }
        if let Some(path) = paths.first().filter(|_| samples.training.is_empty()) {
            return Err(FileError::at(path, "too few games to train on"));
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
            self.placed.push(Vec::new());
            self.boards.len() - 1
        }))
    }

    pub(super) fn add(&mut self, recipe: &Recipe, episode: &Episode) -> Result<(), String> {
        let board = self.board_index(recipe, episode.size)?;
        let rules = *self.boards[board].rules();
        let played = episode.steps.iter().map(|step| &step.0);
        let mut positions = vec![Position::new(rules)];
        let first = self.stones.len();
        for &code in episode.opening.iter().chain(played) {
            let next = self.extend(&positions[positions.len() - 1], &[code])?;
            positions.push(next);
        }
        let mut samples = Vec::new();
        // From Black's side, working back from the result.
        let mut target = Evaluation {
            value: episode.result.signum().into(),
            draw: f32::from(episode.result == 0),
        };
        // For each step, how much more drawn the game was than its search thought.
        let mut surprises = vec![0.0; episode.steps.len()];
        for (i, step) in episode.steps.iter().enumerate().rev() {
            let count = episode.opening.len() + i;
            let sign = [1.0, -1.0][positions[count].to_move()];
            let searched = sign * thousandths(step.1.into());
            target.value = searched + LAMBDA * (target.value - searched);
            if let Some(&draw) = episode.draws.get(i) {
                let searched = thousandths(draw.into());
                target.draw = searched + DRAW_LAMBDA * (target.draw - searched);
                surprises[i] = target.draw - searched;
            }
            samples.push(Sample {
                board: board as u32,
                stones: [span(first, first + count)?, (0, 0)],
                policy: self.add_policy(&rules, &step.2)?,
                target: possible(sign * target.value, target.draw),
            });
        }
        let most = episode.steps.len().div_ceil(STEPS_PER_BRANCH).max(1);
        let stride = episode.branches.len().div_ceil(most).max(1);
        // Those that are not learned are still checked.
        for (i, branch) in episode.branches.iter().enumerate() {
            let surprise = surprises.get(branch.at).ok_or("a branch leaves no step")?;
            let (count, start) = (episode.opening.len() + branch.at, self.stones.len());
            if self
                .extend(&positions[count], &branch.path)?
                .outcome()
                .is_none()
            {
                let draw = thousandths(branch.draw.into()) + surprise / 2.0;
                let sample = Sample {
                    board: board as u32,
                    stones: [span(first, first + count)?, span(start, self.stones.len())?],
                    policy: self.add_policy(&rules, &branch.policy)?,
                    target: possible(thousandths(branch.value.into()), draw),
                };
                samples.extend((i % stride == 0).then_some(sample));
            }
        }
        samples.retain(|&sample| self.is_evaluated(sample));
        match episode.number % HELD_OUT {
            0 => self.held_out.extend(samples),
            _ => self.training.extend(samples),
        }
        Ok(())
    }

    /// Stores these stones, and returns `position` with them.
    fn extend(&mut self, position: &Position, codes: &[u16]) -> Result<Position, String> {
        let mut position = position.clone();
        for &code in codes {
            let point = point(position.rules(), code)?;
            position.place(point).map_err(|error| error.to_string())?;
            self.stones.push(point);
        }
        Ok(position)
    }

    fn add_policy(&mut self, rules: &Rules, policy: &[(u16, u16)]) -> Result<Span, String> {
        let start = self.policies.len();
        for &(code, weight) in policy {
            self.policies.push((point(rules, code)?, weight));
        }
        span(start, self.policies.len())
    }

    /// The board of `sample`, with its stones. Samples come in any order, but
    /// neighbours in a game keep the stones that they share.
    #[inline(always)]
    pub(super) fn set_up(&mut self, sample: Sample) -> &mut Board {
        let [game, path] = sample.stones.map(|span| &self.stones[range(span)]);
        let (board, placed) = (
            sample.board as usize,
            &mut self.placed[sample.board as usize],
        );
        let stones = || game.iter().chain(path);
        let shared = stones().zip(&*placed).take_while(|(a, b)| a == b).count();
        let board = &mut self.boards[board];
        placed
            .drain(shared..)
            .rev()
            .for_each(|point| board.remove(point));
        placed.extend(stones().skip(shared).inspect(|&&point| board.place(point)));
        board
    }

    /// Whether the search would ask the network about this position.
    fn is_evaluated(&mut self, sample: Sample) -> bool {
        // Only a sure result can be a win that the search finds first.
        let is_sure = sample.target.value > SURE;
        self.set_up(sample);
        let board = &mut self.boards[sample.board as usize];
        let leaf = Params::new(board.rules(), &Overrides::default()).leaf();
        let vcf = (self.vcf).get_or_insert_with(|| Vcf::new(VcfTt::new(1 << 16).into()));
        board.blocks().is_none_or(|blocks| blocks.len() > 1)
            && !(is_sure && vcf.search(board, leaf).win().is_some())
    }

    /// Fills `example` with the features and targets of `sample`.
    #[inline(always)]
    pub(super) fn describe(&mut self, sample: Sample, example: &mut Example) {
        self.set_up(sample);
        let (board, policy) = (
            &self.boards[sample.board as usize],
            &self.policies[range(sample.policy)],
        );
        let near = features::near_points(board);
        // Under threat the search offers only these, so the policy ranks only these.
        let options = board
            .blocks()
            .map_or(near, |blocks| blocks.iter().copied().collect());
        let weighted: PointSet = policy.iter().map(|&(point, _)| point).collect();
        (example.table, example.head) = (features::table(board), features::head(board));
        example.target = sample.target;
        example.points.clear();
        example.policy.clear();
        for (index, point) in near.iter().enumerate() {
            example.points.push((point, Inputs::of(board, point)));
            if options.contains(point) {
                let found = weighted
                    .contains(point)
                    .then(|| policy.iter().find(|v| v.0 == point));
                example
                    .policy
                    .push((index, found.flatten().map_or(0.0, |v| v.1.into())));
            }
        }
        let total: f32 = example.policy.iter().map(|&(_, weight)| weight).sum();
        if total == 0.0 {
            example.policy.clear();
        }
        example
            .policy
            .iter_mut()
            .for_each(|(_, share)| *share /= total);
    }
}

fn point(rules: &Rules, code: u16) -> Result<Point, String> {
    let point = rules.point(usize::from(code % 32), usize::from(code / 32));
    point.ok_or_else(|| format!("point {code} is off the board"))
}

fn thousandths(count: f32) -> f32 {
    (count / 1000.0).clamp(-1.0, 1.0)
}

/// The value, with as much of the chance of a draw as it leaves room for.
fn possible(value: f32, draw: f32) -> Evaluation {
    let draw = draw.min(1.0 - value.abs()).max(0.0);
    Evaluation { value, draw }
}

fn span(start: usize, end: usize) -> Result<Span, String> {
    let end = u32::try_from(end).map_err(|_| "too much data")?;
    Ok((start as u32, end))
}

fn range((start, end): Span) -> Range<usize> {
    start as usize..end as usize
}

fn shard_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| FileError::at(path, error))?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
    if files.is_empty() {
        return Err(FileError::at(path, "the folder holds no .jsonl file"));
    }
    files.sort();
    Ok(files)
}
