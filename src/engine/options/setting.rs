//! Options as typed values.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use super::{OptionError, Options};
use crate::eval::Weights;
use crate::notation::Book;
use crate::rules::{OpeningRule, Rules};
use crate::search::MAX_LEVEL;
use crate::strategy::StrategyKind;

pub(super) const LEVELS: RangeInclusive<u64> = 1..=MAX_LEVEL as u64;
pub(super) const MOVE_SECONDS: RangeInclusive<f64> = 0.0001..=1e6;
pub(super) const NODES: RangeInclusive<u64> = 1..=1_000_000_000_000_000;
pub(super) const THREADS: RangeInclusive<u64> = 1..=256;
pub(super) const HASH_MIB: RangeInclusive<u64> = 1..=65_536;
pub(super) const LAG_SECONDS: RangeInclusive<f64> = 0.0..=60.0;

/// A further thread's stack and evaluator.
const THREAD_MIB: usize = 3;
/// The address space that glibc reserves for a thread's heap, for up to eight threads a core.
const ARENA_MIB: usize = if cfg!(all(unix, target_env = "gnu")) {
    64
} else {
    0
};

/// One option with its value, for [`Options::apply`] and [`Engine::apply`](crate::engine::Engine::apply).
///
/// ```
/// use inarow::engine::{Options, Setting};
/// use inarow::rules::Rules;
///
/// let options = Options::of([Setting::Game(Rules::RENJU), Setting::Nodes(Some(1000))])?;
/// assert_eq!(options.nodes(), Some(1000));
/// assert!(Options::of([Setting::Level(7)]).is_err());
/// # Ok::<(), inarow::engine::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The game, with its board.
    Game(Rules),
    /// The board's width and height. Until a game is named, they also pick one.
    Size(usize, usize),
    /// How a game starts. It must fit the game.
    OpeningRule(OpeningRule),
    /// How turns are chosen.
    Strategy(StrategyKind),
    /// The strength of the search, from 1 to 6.
    Level(u8),
    /// The time for one whole turn.
    MoveTime(Option<Duration>),
    /// The node limit for one turn.
    Nodes(Option<u64>),
    /// The seed of every random choice, or one from the system.
    Seed(Option<u64>),
    /// Search threads, from 1 to 256.
    Threads(usize),
    /// Memory for the search's tables, in MiB.
    Hash(usize),
    /// The evaluation. A file must be for the game.
    Weights(Weights),
    /// A record file whose moves are played without a search.
    Book(Option<PathBuf>),
    /// The time that a clock is assumed to lose on each reply.
    Lag(Duration),
    /// Whether to think during the opponent's turn.
    Ponder(bool),
    /// Whether a move out of turn is allowed.
    FreeOrder(bool),
}

impl Setting {
    /// The option's name, as [`Options::set`] takes it.
    pub fn name(&self) -> &'static str {
        match self {
            Setting::Game(_) => "game",
            Setting::Size(..) => "size",
            Setting::OpeningRule(_) => "opening-rule",
            Setting::Strategy(_) => "strategy",
            Setting::Level(_) => "level",
            Setting::MoveTime(_) => "move-time",
            Setting::Nodes(_) => "nodes",
            Setting::Seed(_) => "seed",
            Setting::Threads(_) => "threads",
            Setting::Hash(_) => "hash",
            Setting::Weights(_) => "weights",
            Setting::Book(_) => "book",
            Setting::Lag(_) => "lag",
            Setting::Ponder(_) => "ponder",
            Setting::FreeOrder(_) => "free-order",
        }
    }
}

pub(super) type Cause = Box<dyn std::error::Error>;

fn check<T: PartialOrd + Debug>(value: T, range: RangeInclusive<T>) -> Result<(), Cause> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!(
        "{value:?} is not from {:?} to {:?}",
        range.start(),
        range.end()
    )
    .into())
}

/// A failed allocation inside the search would abort the process, so the address space that it
/// may need is tried here, without touching it.
fn check_memory(hash_mib: usize, threads: usize) -> Result<(), Cause> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let helper = |index| THREAD_MIB + if index < 8 * cores { ARENA_MIB } else { 0 };
    let pieces: Vec<usize> = std::iter::once(hash_mib)
        .chain((1..threads).map(helper))
        .collect();
    let reserve = |mib: &usize| {
        let mut trial = Vec::<u8>::new();
        trial
            .try_reserve_exact(mib.saturating_mul(1 << 20))
            .map(|()| trial)
    };
    if std::hint::black_box(pieces.iter().map(reserve).collect::<Result<Vec<_>, _>>()).is_ok() {
        return Ok(());
    }
    let total: usize = pieces.iter().sum();
    let parts =
        (threads > 1).then(|| format!(" for {threads} threads and {hash_mib} MiB of tables"));
    Err(format!(
        "this machine cannot spare {total} MiB{}",
        parts.unwrap_or_default()
    )
    .into())
}

impl Options {
    /// The defaults, changed by each setting in order.
    pub fn of(settings: impl IntoIterator<Item = Setting>) -> Result<Options, OptionError> {
        let mut options = Options::default();
        settings
            .into_iter()
            .try_for_each(|setting| options.apply(setting))?;
        Ok(options)
    }

    /// Sets one option.
    pub fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        let name = setting.name();
        self.take(setting).map_err(|cause| OptionError::Value {
            name,
            cause: cause.to_string(),
        })
    }

    /// Changes nothing when it fails.
    pub(super) fn take(&mut self, setting: Setting) -> Result<(), Cause> {
        match setting {
            Setting::Game(rules) => self.name_game(rules),
            Setting::Size(width, height) => self.resize(width, height)?,
            Setting::OpeningRule(rule) => self.set_opening_rule(rule)?,
            Setting::Strategy(kind) => self.strategy = kind,
            Setting::Level(level) => {
                check(level.into(), LEVELS)?;
                self.settings.level = level;
            }
            Setting::MoveTime(time) => {
                time.map_or(Ok(()), |time| check(time.as_secs_f64(), MOVE_SECONDS))?;
                self.move_time = time;
            }
            Setting::Nodes(nodes) => {
                nodes.map_or(Ok(()), |nodes| check(nodes, NODES))?;
                self.nodes = nodes;
            }
            Setting::Seed(seed) => self.seed = seed,
            Setting::Threads(threads) => {
                check(threads as u64, THREADS)?;
                check_memory(self.settings.hash_mb, threads)?;
                self.settings.threads = threads;
            }
            Setting::Hash(mib) => {
                check(mib as u64, HASH_MIB)?;
                check_memory(mib, self.settings.threads)?;
                self.settings.hash_mb = mib;
            }
            Setting::Weights(weights) => {
                weights.check(&self.rules)?;
                self.settings.weights = weights;
            }
            Setting::Book(path) => {
                let open = |path: PathBuf| Book::open(&path, self.charset, self.rules);
                self.book = path.map(open).transpose()?;
            }
            Setting::Lag(lag) => {
                check(lag.as_secs_f64(), LAG_SECONDS)?;
                self.lag = lag;
            }
            Setting::Ponder(is_on) => self.ponder = is_on,
            Setting::FreeOrder(is_on) => self.free_order = is_on,
        }
        Ok(())
    }
}
