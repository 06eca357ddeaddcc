//! Files: records, the position database and self-play data.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::{PLANES, action, action_count, array, push_planes};
use super::game::Game;
use super::{Object, board_size, parsed, refusal, rules, text};
use crate::db::{Database, Filter};
use crate::notation::{
    Collection, Preset, RecordError, TreeRecord, parse_encoding, parse_opening_rule,
};
use crate::rules::Rules;
use crate::train::each_step;

/// How many games are read ahead.
const AHEAD: usize = 64;

fn path(given: &Object) -> PyResult<PathBuf> {
    given
        .extract()
        .map_err(|error: PyErr| refusal(error.value(given.py())))
}

/// The main line.
pub(super) fn game_of(read: Result<TreeRecord, RecordError>) -> Result<Game, String> {
    let TreeRecord { tree, .. } = read.map_err(|error| error.to_string())?;
    if let Some(question) = tree.provenance().question() {
        return Err(question + ": choose one with game=");
    }
    let game = tree.main_line().map_err(|error| error.to_string())?.game;
    Ok(Game {
        game,
        info: tree.info,
    })
}

/// The games of a file. One that is damaged raises ValueError, and the rest can still be read.
#[pyclass(module = "inarow", frozen)]
pub(super) struct Games(Mutex<Receiver<Result<Game, String>>>);

#[pymethods]
impl Games {
    fn __iter__(games: Py<Self>) -> Py<Self> {
        games
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Game>> {
        let next = py.detach(|| {
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .recv()
                .ok()
        });
        next.transpose().map_err(refusal)
    }
}

/// Iterates over the games of a record file in any known format. `game` and `size` are for records
/// that do not name their own.
#[pyfunction]
#[pyo3(signature = (file, game=None, *, size=None, encoding=None))]
pub(super) fn read(
    file: &Object,
    game: Option<&Object>,
    size: Option<&Object>,
    encoding: Option<&Object>,
) -> PyResult<Games> {
    let preset = match (game, size.map(board_size).transpose()?) {
        (Some(_), _) => Preset::Game(rules(game, size)?),
        (None, Some((width, height))) => Preset::Board(width, height),
        (None, None) => Preset::Nothing,
    };
    let charset = encoding
        .map(|name| parsed(name, parse_encoding))
        .transpose()?;
    let collection = Collection::open_in(&path(file)?, charset).map_err(refusal)?;
    let (sender, games) = mpsc::sync_channel(AHEAD);
    // The reader borrows the file, so a thread holds both. It ends when the iterator is dropped.
    thread::Builder::new().spawn(move || {
        collection
            .trees(preset)
            .all(|read| sender.send(game_of(read)).is_ok())
    })?;
    Ok(Games(games.into()))
}

/// The JSON of `inarow db query`.
#[pyfunction]
pub(super) fn explore(
    file: &Object,
    game: &Game,
    player: Option<&Object>,
    years: [Option<Object>; 2],
    opening_rule: Option<&Object>,
) -> PyResult<String> {
    let year = |index: usize| {
        years[index]
            .as_ref()
            .map(|year| {
                parsed(year, |text| {
                    text.parse().map_err(|_| format!("{text} is no year"))
                })
            })
            .transpose()
    };
    let filter = Filter {
        player: player.map(text).transpose()?,
        years: [year(0)?, year(1)?],
        opening_rule: opening_rule
            .map(|rule| parsed(rule, parse_opening_rule))
            .transpose()?,
    };
    let database = Database::open(&path(file)?).map_err(refusal)?;
    let explored = database.read(|batch| batch.explore(game.game.position(), &filter));
    serde_json::to_string(&explored.map_err(refusal)?).map_err(refusal)
}

/// The arrays of `inarow.SelfPlay`, by name.
#[pyfunction]
pub(super) fn selfplay<'py>(
    file: &Object<'py>,
    size: Option<&Object>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, file, size) = (file.py(), path(file)?, size.map(board_size).transpose()?);
    let (mut planes, mut policy, mut numbers, mut floats) = (
        Vec::new(),
        Vec::new(),
        [(); 2].map(|()| Vec::new()),
        [(); 2].map(|()| Vec::new()),
    );
    let mut found: Option<Rules> = None;
    let read = py.detach(|| {
        each_step(&file, |step| {
            let (rules, mover) = (step.position.rules(), step.position.to_move());
            if size.is_some_and(|size| size != (rules.width(), rules.height())) {
                return Ok(());
            } else if found.get_or_insert(*rules) != rules {
                return Err("its games are on several boards: choose one with size=".to_owned());
            }
            push_planes(&mut planes, step.position, mover);
            let (start, total) = (
                policy.len(),
                step.policy.iter().map(|stone| stone.1).sum::<f32>(),
            );
            policy.resize(start + action_count(rules), 0.0);
            for &(point, weight) in &step.policy {
                policy[start + action(rules, Some(point))] = weight / total.max(1.0);
            }
            numbers[0].push(step.game as i64);
            numbers[1].push(action(rules, Some(step.played)) as i64);
            floats[0].push(step.value);
            floats[1].push(step.result);
            Ok(())
        })
    });
    read.map_err(refusal)?;
    let rules = found.ok_or_else(|| refusal(format!("{} holds no such game", file.display())))?;
    let (count, arrays) = (floats[0].len(), PyDict::new(py));
    arrays.set_item(
        "observations",
        array(py, [count, PLANES, rules.height(), rules.width()], planes)?,
    )?;
    arrays.set_item(
        "policies",
        array(py, [count, action_count(&rules)], policy)?,
    )?;
    for (name, values) in ["games", "actions"].into_iter().zip(numbers) {
        arrays.set_item(name, array(py, [count], values)?)?;
    }
    for (name, values) in ["values", "results"].into_iter().zip(floats) {
        arrays.set_item(name, array(py, [count], values)?)?;
    }
    Ok(arrays)
}
