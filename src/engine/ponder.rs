//! Runs the strategy: on the caller's thread for a turn, on a worker thread to ponder.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::error::EngineError;
use crate::rules::Position;
use crate::search::{Limits, Request, Settings};
use crate::strategy::{Decision, Searching, StrategyKind};

/// As much as a main thread usually has.
const WORKER_STACK: usize = 8 << 20;

/// Keeps the search, with its tables, for as long as its settings are asked for.
#[derive(Default)]
pub(super) struct AsyncSearch {
    /// `None` before the first use, after a panic, and while the worker has it.
    search: Option<Searching>,
    worker: Option<Worker>,
}

struct Worker {
    stop: Arc<AtomicBool>,
    thread: JoinHandle<Searching>,
}

/// A generator for searches that play nothing, so that they leave the seeded one alone.
pub(super) fn spare_rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(0)
}

impl AsyncSearch {
    /// Runs one search. A panic in it is an error, and the next search starts afresh.
    pub(super) fn decide(
        &mut self,
        (kind, settings): (StrategyKind, &Settings),
        position: &Position,
        request: &mut Request<'_>,
    ) -> Result<Decision, EngineError> {
        if kind == StrategyKind::Search {
            let fits = settings.weights.check_ready(position.rules());
            fits.map_err(|error| EngineError::Weights(error.to_string()))?;
        }
        let mut search = self.take(settings);
        let decision = catch_unwind(AssertUnwindSafe(|| {
            kind.decide(&mut search, position, request)
        }))
        .map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            EngineError::Internal(text.unwrap_or("the search panicked").to_owned())
        })?;
        self.search = Some(search);
        Ok(decision)
    }

    /// Searches `position` in the background, to fill the tables, until the next call.
    pub(super) fn ponder(&mut self, settings: &Settings, position: Position) {
        let mut search = self.take(settings);
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        let work = move || {
            let rng = &mut spare_rng();
            search.decide(&position, &mut Request::new(Limits::default(), &flag, rng));
            search
        };
        let builder = thread::Builder::new().name("ponder".to_owned());
        match builder.stack_size(WORKER_STACK).spawn(work) {
            Ok(thread) => self.worker = Some(Worker { stop, thread }),
            Err(error) => log::warn!("cannot ponder: {error}"),
        }
    }

    /// Ends any pondering.
    pub(super) fn stop_pondering(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.stop.store(true, Ordering::Relaxed);
            self.search = worker.thread.join().ok();
        }
    }

    fn take(&mut self, settings: &Settings) -> Searching {
        self.stop_pondering();
        let kept = self
            .search
            .take()
            .filter(|search| search.settings == *settings);
        kept.unwrap_or_else(|| Searching::new(settings))
    }
}

impl Drop for AsyncSearch {
    fn drop(&mut self) {
        self.stop_pondering();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rules;
    use crate::search::Observer;

    #[test]
    fn a_panic_is_an_error_and_the_next_search_works() {
        let (mut search, settings) = (AsyncSearch::default(), Settings::default());
        let (position, mut rng) = (Position::new(Rules::GOMOKU), spare_rng());
        let report = &mut |_: &_| panic!("out of order");
        let mut request = Request::of_nodes(5000, &mut rng);
        let interval = std::time::Duration::ZERO;
        (request.scope, request.observer) = (
            Some(Default::default()),
            Some(Observer { interval, report }),
        );
        let config = (StrategyKind::Search, &settings);
        let failure = EngineError::Internal("out of order".into());
        assert_eq!(search.decide(config, &position, &mut request), Err(failure));
        request.observer = None;
        assert_eq!(
            search
                .decide(config, &position, &mut request)
                .unwrap()
                .turn
                .len(),
            1
        );
    }
}
