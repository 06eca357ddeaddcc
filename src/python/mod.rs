//! `inarow._native`, the compiled part of the Python package in `python/`.
//!
//! Arguments are read from their `str()` by the parsers that the commands use, so all bad input is
//! a `ValueError` in the same words. Results with many fields go as the commands' JSON.

mod arrays;
mod batch;
mod bot;
mod engine;
mod game;
mod records;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::notation::{parse_game, parse_size};
use crate::rules::Rules;

type Object<'py> = Bound<'py, PyAny>;

fn refusal(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn text(value: &Object) -> PyResult<String> {
    Ok(value.str()?.to_string_lossy().into_owned())
}

fn parsed<T, E: ToString>(value: &Object, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<T> {
    parse(&value.str()?.to_string_lossy()).map_err(refusal)
}

/// `15`, `"20x15"` or `(20, 15)`.
fn board_size(size: &Object) -> PyResult<(usize, usize)> {
    size.extract().or_else(|_| parsed(size, parse_size))
}

fn rules(game: Option<&Object>, size: Option<&Object>) -> PyResult<Rules> {
    let rules = game.map_or(Ok(Rules::CONNECT6), |game| parsed(game, parse_game))?;
    match size.map(board_size).transpose()? {
        Some((width, height)) => rules.with_size(width, height).map_err(refusal),
        None => Ok(rules),
    }
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::bot::serve;
    #[pymodule_export]
    use super::engine::Searcher;
    #[pymodule_export]
    use super::game::Game;
    #[pymodule_export]
    use super::records::{Games, explore, read, selfplay};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
