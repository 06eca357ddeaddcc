//! One file of self-play in memory: its games checked, and their positions given targets.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::data::{self, Episode};
use crate::eval::Evaluation;
use crate::files::FileError;
use crate::rules::{Point, Position, Rules};
use crate::search::{Overrides, Params};
use crate::threat::{Board, Vcf, VcfTt};

/// How a game's labels become targets.
#[derive(Clone, Copy)]
struct Targets {
    /// How much of a value comes from the next position's target, rather than from this
    /// position's label. Near 1 it is the game's result, which is noisier.
    lambda: f32,
    /// A draw is decided much later, so its target leans further on the result.
    draw_lambda: f32,
    /// The most branches that are learned for each step.
    branches: f32,
}

/// A game's own positions have the better targets, which know what came later.
const SEARCHED: Targets = Targets {
    lambda: 0.8,
    draw_lambda: 0.95,
    branches: 0.5,
};
/// A teacher plays without a search, so its labels are better than its games.
const TAUGHT: Targets = Targets {
    lambda: 0.0,
    draw_lambda: 0.0,
    branches: f32::INFINITY,
};
/// One game in this many is held out.
const HELD_OUT: u64 = 25;
/// Only so sure a result can be a win that the search finds without the network.
const SURE: f32 = 0.9;
/// A value in thousandths that only a proof has.
const PROVED: u16 = 1000;

/// A range of one of a shard's lists.
type Span = (u32, u32);

/// A position to learn from.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Which of the shard's boards.
    board: u32,
    /// The game's stones, then those of a branch.
    stones: [Span; 2],
    policy: Span,
    /// The next position's policy, and the game's later stones. A branch has neither.
    reply: Span,
    future: Span,
    pub(super) target: Evaluation,
}

/// What is kept of a game besides its samples.
pub(super) struct Summary {
    /// Of its board and stones.
    pub(super) digest: u64,
    pub(super) is_held_out: bool,
    pub(super) samples: Range<usize>,
}

#[derive(Default)]
pub(super) struct Shard {
    /// Its game, on each board that occurs.
    boards: Vec<Rules>,
    stones: Vec<Point>,
    policies: Vec<(Point, u16)>,
    pub(super) samples: Vec<Sample>,
    pub(super) games: Vec<Summary>,
}

impl Shard {
    pub(super) fn read(path: &Path) -> Result<Shard, FileError> {
        let mut shard = Shard::default();
        let mut vcf = Vcf::new(VcfTt::new(1 << 16).into());
        data::read(path, |recipe, episode| {
            let rules = recipe.rules_of(&episode)?;
            let targets = if recipe.playouts == 0 {
                TAUGHT
            } else {
                SEARCHED
            };
            shard.add(rules, &episode, targets, &mut vcf)
        })?;
        Ok(shard)
    }

    /// Its game, unless it is empty.
    pub(super) fn game(&self) -> Option<&Rules> {
        self.boards.first()
    }

    pub(super) fn rules(&self, sample: &Sample) -> Rules {
        self.boards[sample.board as usize]
    }

    pub(super) fn stones(&self, sample: &Sample) -> [&[Point]; 2] {
        sample.stones.map(|span| &self.stones[range(span)])
    }

    /// The stones worth playing with their weights, now and in the next position.
    pub(super) fn policies(&self, sample: &Sample) -> [&[(Point, u16)]; 2] {
        [sample.policy, sample.reply].map(|span| &self.policies[range(span)])
    }

    /// The stones that were played from there on.
    pub(super) fn future(&self, sample: &Sample) -> &[Point] {
        &self.stones[range(sample.future)]
    }

    fn add(
        &mut self,
        rules: Rules,
        episode: &Episode,
        targets: Targets,
        vcf: &mut Vcf,
    ) -> Result<(), String> {
        let board = self.boards.iter().position(|known| *known == rules);
        let board = board.unwrap_or_else(|| {
            self.boards.push(rules);
            self.boards.len() - 1
        }) as u32;
        let played = episode.steps.iter().map(|step| &step.0);
        let mut positions = vec![Position::new(rules)];
        let first = self.stones.len();
        for &code in episode.opening.iter().chain(played) {
            let next = self.extend(&positions[positions.len() - 1], &[code])?;
            positions.push(next);
        }
        let (end, first_sample) = (self.stones.len(), self.samples.len());
        let leaf = Params::new(&rules, &Overrides::default()).leaf();
        // Whether the search would ask the network about a position.
        let mut is_evaluated = |position: &Position, target: Evaluation| {
            let mut board = Board::new(position);
            !board.is_under_threat()
                && (target.value <= SURE || vcf.search(&mut board, leaf).win().is_none())
        };
        // From Black's side, working back from the result.
        let mut target = Evaluation {
            value: episode.result.signum().into(),
            draw: f32::from(episode.result == 0),
        };
        let mut reply = (0, 0);
        // For each step, how much more drawn the game was than its search thought.
        let mut surprises = vec![0.0; episode.steps.len()];
        for (i, step) in episode.steps.iter().enumerate().rev() {
            let count = episode.opening.len() + i;
            let sign = [1.0, -1.0][positions[count].to_move()];
            let searched = sign * thousandths(step.1.into());
            let is_proved = step.1.unsigned_abs() == PROVED;
            if is_proved {
                (target.value, target.draw) = (searched, 0.0);
            }
            target.value = searched + targets.lambda * (target.value - searched);
            if let Some(&draw) = episode.draws.get(i) {
                let searched = thousandths(draw.into());
                target.draw = searched + targets.draw_lambda * (target.draw - searched);
                surprises[i] = target.draw - searched;
            }
            let policy = self.add_policy(&rules, &step.2)?;
            let sample = Sample {
                board,
                stones: [span(first, first + count)?, (0, 0)],
                policy,
                reply: std::mem::replace(&mut reply, policy),
                future: span(first + count, end)?,
                target: possible(sign * target.value, target.draw),
            };
            // A teacher leaves forced stones unlabelled. A proved loss has no policy either, but
            // a network that saw only the proved wins would think too well of every defence.
            let is_labelled = is_proved || !step.2.is_empty();
            if is_labelled && is_evaluated(&positions[count], sample.target) {
                self.samples.push(sample);
            }
        }
        let most = ((episode.steps.len() as f32 * targets.branches).ceil() as usize).max(1);
        let stride = episode.branches.len().div_ceil(most).max(1);
        // Those that are not learned are still checked.
        for (i, branch) in episode.branches.iter().enumerate() {
            let surprise = surprises.get(branch.at).ok_or("a branch leaves no step")?;
            let count = episode.opening.len() + branch.at;
            let (stones, policies) = (self.stones.len(), self.policies.len());
            let position = self.extend(&positions[count], &branch.path)?;
            let draw = thousandths(branch.draw.into()) + surprise / 2.0;
            let sample = Sample {
                board,
                stones: [
                    span(first, first + count)?,
                    span(stones, self.stones.len())?,
                ],
                policy: self.add_policy(&rules, &branch.policy)?,
                reply: (0, 0),
                future: (0, 0),
                target: possible(thousandths(branch.value.into()), draw),
            };
            if i % stride == 0
                && position.outcome().is_none()
                && is_evaluated(&position, sample.target)
            {
                self.samples.push(sample);
            } else {
                self.stones.truncate(stones);
                self.policies.truncate(policies);
            }
        }
        let mut hasher = DefaultHasher::new();
        (rules, &self.stones[first..end]).hash(&mut hasher);
        self.games.push(Summary {
            digest: hasher.finish(),
            is_held_out: episode.number.is_multiple_of(HELD_OUT),
            samples: first_sample..self.samples.len(),
        });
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
}

pub(super) fn point(rules: &Rules, code: u16) -> Result<Point, String> {
    let point = rules.point(usize::from(code % 32), usize::from(code / 32));
    point.ok_or_else(|| format!("point {code} is off the board"))
}

pub(super) fn thousandths(count: f32) -> f32 {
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

/// The `.jsonl` files in `folder`, and the folders in it, each in order.
pub(super) fn list(folder: &Path) -> Result<[Vec<PathBuf>; 2], FileError> {
    let entries = folder
        .read_dir()
        .and_then(|all| all.map(|e| Ok(e?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| FileError::at(folder, error))?;
    entries.sort();
    let (folders, mut files): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|path| path.is_dir());
    files.retain(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
    Ok([files, folders])
}
