//! Searches, on a thread of their own so that Python runs meanwhile and Ctrl-C is heard.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::game::Game;
use super::{Object, parsed, refusal, text};
use crate::engine::{Engine, Options, Query, Setting, Watch, seconds, whole};
use crate::notation::{GameTree, Lettering, NodeId, parse_vertex, turn_words};
use crate::protocol::analysis::{Answer, DEFAULT_CANDIDATES, DEFAULT_TIME};
use crate::rules::{MoveError, Point};
use crate::study::{Report, Reviewer};

/// How often Python may look for a signal.
const TICK: Duration = Duration::from_millis(20);
/// As much as the executable's main thread has.
const STACK: usize = 8 << 20;

pub(super) fn settings(given: &Bound<PyDict>) -> PyResult<Vec<Setting>> {
    let setting = |(name, value): (Object, Object)| {
        let value = value
            .extract::<bool>()
            .map_or_else(|_| text(&value), |is_on| Ok(is_on.to_string()))?;
        Setting::parse(&text(&name)?.replace('_', "-"), &value).map_err(refusal)
    };
    given
        .iter()
        .filter(|(_, value)| !value.is_none())
        .map(setting)
        .collect()
}

fn game(given: &Object) -> PyResult<Game> {
    let game = given
        .cast::<Game>()
        .map_err(|_| refusal(format!("expected a Game, not {}", given.get_type())))?;
    Ok(game.try_borrow()?.clone())
}

/// What `inarow.Engine` wraps.
#[pyclass(module = "inarow._native", frozen)]
pub(super) struct Searcher(Mutex<Engine>);

impl Searcher {
    fn run(
        &self,
        given: &Object,
        work: impl FnOnce(&mut Engine, &AtomicBool) -> anyhow::Result<String> + Send,
    ) -> PyResult<String> {
        let (py, game, caller) = (given.py(), game(given)?.game, thread::current());
        let (stop, is_done) = (AtomicBool::new(false), AtomicBool::new(false));
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, || {
                    let mut engine = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                    engine.load(game);
                    let answer = work(&mut engine, &stop);
                    is_done.store(true, Ordering::Relaxed);
                    caller.unpark();
                    answer
                })?;
            let mut signal = Ok(());
            while signal.is_ok() && !is_done.load(Ordering::Relaxed) && !worker.is_finished() {
                py.detach(|| thread::park_timeout(TICK));
                signal = py.check_signals();
            }
            stop.store(true, Ordering::Relaxed);
            let answer = py.detach(|| worker.join());
            signal?;
            answer
                .map_err(|_| PyRuntimeError::new_err("internal error"))?
                .map_err(refusal)
        })
    }
}

#[pymethods]
impl Searcher {
    #[new]
    fn new(options: &Bound<PyDict>) -> PyResult<Searcher> {
        Ok(Searcher(
            Engine::new(Options::of(settings(options)?).map_err(refusal)?).into(),
        ))
    }

    fn best_turn(&self, game: &Object) -> PyResult<String> {
        self.run(game, |engine, stop| {
            let color = engine.game().position().to_move();
            Ok(turn_words(
                &engine
                    .hint_with(color, &Query::default(), Watch::until(stop))?
                    .turn,
            ))
        })
    }

    fn best_action(&self, game: &Object) -> PyResult<String> {
        self.run(game, |engine, stop| {
            Ok(engine.play_action(Watch::until(stop))?.to_string())
        })
    }

    fn analyze(
        &self,
        game: &Object,
        candidates: Option<&Object>,
        allow: Option<Vec<Object>>,
        avoid: Vec<Object>,
    ) -> PyResult<String> {
        let rules = *self::game(game)?.game.rules();
        let point = |word: &Object| match parsed(word, parse_vertex)? {
            point if rules.contains(point) => Ok(point),
            point => Err(refusal(MoveError::OffBoard(point))),
        };
        let points = |words: Vec<Object>| words.iter().map(point).collect::<PyResult<Vec<Point>>>();
        let (allow, avoid) = (allow.map(points).transpose()?, points(avoid)?);
        let count = |text: &str| {
            whole(text, 1..=u32::MAX.into()).map_err(|cause| format!("invalid candidates: {cause}"))
        };
        let asked = candidates.map(|given| parsed(given, count)).transpose()?;
        let asked = asked
            .map(|count| count as usize)
            .or(allow.as_ref().map(Vec::len));
        self.run(game, |engine, stop| {
            let (color, mut query) = (
                engine.game().position().to_move(),
                Query::within(engine.options()),
            );
            query.time = query.time.or((!query.is_limited()).then_some(DEFAULT_TIME));
            (query.allow, query.avoid, query.candidates) =
                (allow, avoid, asked.unwrap_or(0).min(rules.area()));
            let mut found = engine
                .query(color, &query, Watch::until(stop))?
                .analysis
                .unwrap_or_default();
            found
                .candidates
                .truncate(asked.unwrap_or(DEFAULT_CANDIDATES));
            Ok(serde_json::to_string(&Answer::new(
                &serde_json::Value::Null,
                color,
                &found,
            ))?)
        })
    }

    fn solve(&self, game: &Object, time: Option<&Object>) -> PyResult<String> {
        let limit =
            |text: &str| seconds(text, 0.0..=1e9).map_err(|cause| format!("invalid time: {cause}"));
        let time = time.map(|time| parsed(time, limit)).transpose()?;
        self.run(game, |engine, stop| {
            Ok(serde_json::to_string(
                &engine.solve(time, Watch::until(stop)),
            )?)
        })
    }

    fn review(&self, game: &Object) -> PyResult<String> {
        self.run(game, |engine, stop| {
            let tree = GameTree::from_game(engine.game(), &Default::default());
            let mut reviewer = Reviewer::new(
                &tree,
                tree.line_end(NodeId::ROOT),
                &Query::within(engine.options()),
            )?;
            while !stop.load(Ordering::Relaxed) && reviewer.step(engine, stop)?.is_some() {}
            Ok(Report {
                file: "",
                number: 1,
                tree: &tree,
                review: &reviewer.finish(),
                lettering: Lettering::Gtp,
            }
            .json())
        })
    }
}
