//! Runs the strategy: on the caller's thread for a turn, on a worker thread to ponder.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use web_time::Instant;

use super::EngineError;
use crate::rules::Position;
use crate::search::{Limits, Request, Settings};
use crate::strategy::{Decision, Strategy, StrategyKind};

/// As much as a main thread usually has.
const WORKER_STACK: usize = 8 << 20;

/// Everything that a strategy is built from.
pub(super) type Recipe = (StrategyKind, Settings);

/// Keeps one strategy, with its tables, for as long as its recipe is asked for.
#[derive(Default)]
pub(super) struct Ponderer {
    recipe: Recipe,
    /// `None` before the first use, after a panic, and while the worker has it.
    strategy: Option<Box<dyn Strategy>>,
    worker: Option<Worker>,
}

struct Worker {
    stop: Arc<AtomicBool>,
    thread: JoinHandle<Box<dyn Strategy>>,
}

/// A generator for searches that play nothing, so that they leave the seeded one alone.
pub(super) fn spare_rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(0)
}

impl Ponderer {
    /// Runs one search. A panic in it is an error, and the next search starts afresh.
    pub(super) fn decide(
        &mut self,
        recipe: Recipe,
        position: &Position,
        request: &mut Request<'_>,
    ) -> Result<Decision, EngineError> {
        if let (StrategyKind::Search, settings) = &recipe {
            let fits = settings.weights.check(position.rules());
            fits.map_err(|error| EngineError::Weights(error.to_string()))?;
        }
        let mut strategy = self.take(recipe);
        let decision = catch_unwind(AssertUnwindSafe(|| strategy.decide(position, request)))
            .map_err(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                EngineError::Internal(text.unwrap_or("the search panicked").to_owned())
            })?;
        self.strategy = Some(strategy);
        Ok(decision)
    }

    /// Searches `position` in the background, to fill the tables, until the next call.
    pub(super) fn ponder(&mut self, recipe: Recipe, position: Position) {
        let mut strategy = self.take(recipe);
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        let search = move || {
            let mut request = Request {
                start: Instant::now(),
                limits: Limits::default(),
                scope: None,
                stop: &flag,
                rng: &mut spare_rng(),
                observer: None,
            };
            strategy.decide(&position, &mut request);
            strategy
        };
        let builder = thread::Builder::new().name("ponder".to_owned());
        match builder.stack_size(WORKER_STACK).spawn(search) {
            Ok(thread) => self.worker = Some(Worker { stop, thread }),
            Err(error) => log::warn!("cannot ponder: {error}"),
        }
    }

    /// Ends any pondering.
    pub(super) fn rest(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.stop.store(true, Ordering::Relaxed);
            self.strategy = worker.thread.join().ok();
        }
    }

    fn take(&mut self, recipe: Recipe) -> Box<dyn Strategy> {
        self.rest();
        let kept = self.strategy.take().filter(|_| self.recipe == recipe);
        self.recipe = recipe;
        kept.unwrap_or_else(|| self.recipe.0.build(&self.recipe.1))
    }
}

impl Drop for Ponderer {
    fn drop(&mut self) {
        self.rest();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rules;

    struct Broken;

    impl Strategy for Broken {
        fn decide(&mut self, _: &Position, _: &mut Request<'_>) -> Decision {
            panic!("out of order")
        }
    }

    #[test]
    fn a_panic_is_an_error_and_the_next_search_works() {
        let mut ponderer = Ponderer::default();
        ponderer.strategy = Some(Box::new(Broken));
        let mut request = Request {
            start: Instant::now(),
            limits: Limits::default(),
            scope: None,
            stop: &AtomicBool::new(true),
            rng: &mut spare_rng(),
            observer: None,
        };
        let position = Position::new(Rules::TICTACTOE);
        let mut decide = || ponderer.decide(Recipe::default(), &position, &mut request);
        assert_eq!(decide(), Err(EngineError::Internal("out of order".into())));
        assert_eq!(decide().unwrap().turn.len(), 1);
    }
}
