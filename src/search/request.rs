//! What a caller gives a search: its settings, its limits and a way to watch and stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use web_time::Instant;

use super::{Analysis, Overrides};
use crate::eval::Weights;
use crate::rules::PointSet;

/// The strongest `level`, which holds nothing back.
pub(crate) const MAX_LEVEL: u8 = 6;

/// The resources and strength of a search.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    /// Memory for all tables together, in MiB.
    pub(crate) hash_mb: usize,
    pub(crate) threads: usize,
    /// From 1, a beginner's opponent, to [`MAX_LEVEL`].
    pub(crate) level: u8,
    pub(crate) weights: Weights,
    pub(crate) overrides: Overrides,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            hash_mb: 256,
            threads: 1,
            level: MAX_LEVEL,
            weights: Weights::default(),
            overrides: Overrides::default(),
        }
    }
}

/// Time for one whole turn, counted from [`Request::start`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeBudget {
    /// What an ordinary position should take. Easy ones take less and hard ones more.
    pub(crate) target: Duration,
    /// Never exceeded.
    pub(crate) maximum: Duration,
}

impl TimeBudget {
    /// A time that is neither saved nor stretched.
    pub(crate) fn fixed(time: Duration) -> TimeBudget {
        TimeBudget {
            target: time,
            maximum: time,
        }
    }
}

/// When a search ends by itself. With neither limit it runs until it is stopped
/// or the result is proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) time: Option<TimeBudget>,
    /// Stones placed on the search's board.
    pub(crate) nodes: Option<u64>,
}

impl Limits {
    /// With a time that is neither saved nor stretched.
    pub(crate) fn fixed(time: Option<Duration>, nodes: Option<u64>) -> Limits {
        let time = time.map(TimeBudget::fixed);
        Limits { time, nodes }
    }
}

/// Receives a search's findings while it runs.
pub(crate) struct Observer<'a> {
    pub(crate) interval: Duration,
    pub(crate) report: &'a mut dyn FnMut(&Analysis),
}

/// What an analyst wants to know of the next stones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope {
    /// Points that may not be the next stone. At least one legal point must be left.
    pub(crate) barred: PointSet,
    /// Those of them that may not be a later stone of the turn either.
    pub(crate) barred_for_the_turn: PointSet,
    /// How many stones get a fair share of the search, however poor they look.
    pub(crate) candidates: usize,
    /// The stones that the solver has shown to lose, to draw and to win.
    pub(crate) solved: [PointSet; 3],
}

/// Whether a search has been told to stop. A Web Worker has no other thread to tell it, so it asks.
#[inline]
pub(crate) fn is_raised(stop: &AtomicBool) -> bool {
    #[cfg(worker)]
    stop.fetch_or(crate::host::is_interrupted(), Ordering::Relaxed);
    stop.load(Ordering::Relaxed)
}

/// One order to search.
pub(crate) struct Request<'a> {
    pub(crate) start: Instant,
    pub(crate) limits: Limits,
    /// Set for analysis, which wants values even where the turn is obvious.
    pub(crate) scope: Option<Scope>,
    /// Set by another thread to get the best turn so far at once.
    pub(crate) stop: &'a AtomicBool,
    pub(crate) rng: &'a mut Xoshiro256PlusPlus,
    pub(crate) observer: Option<Observer<'a>>,
}

impl<'a> Request<'a> {
    /// A search for a turn that starts now, and that nobody watches.
    pub(crate) fn new(
        limits: Limits,
        stop: &'a AtomicBool,
        rng: &'a mut Xoshiro256PlusPlus,
    ) -> Request<'a> {
        Request {
            start: Instant::now(),
            limits,
            scope: None,
            stop,
            rng,
            observer: None,
        }
    }

    /// One that only its node limit ends.
    #[cfg(test)]
    pub(crate) fn of_nodes(nodes: u64, rng: &'a mut Xoshiro256PlusPlus) -> Request<'a> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let nodes = Some(nodes);
        Request::new(Limits { time: None, nodes }, &NEVER, rng)
    }
}
