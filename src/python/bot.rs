//! A Python function behind the engine's own protocols.

use std::io::{self, BufRead};
use std::thread;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::engine::settings;
use super::game::Game;
use super::{refusal, text};
use crate::engine::{Bot, Engine, Options, Setting};
use crate::notation::{printable, quoted};
use crate::protocol::Protocol;
use crate::rules::Rules;

/// Waits for the first input, and leaves it unread.
fn is_gomocup() -> bool {
    let input = io::stdin()
        .lock()
        .fill_buf()
        .unwrap_or_default()
        .to_ascii_lowercase();
    ["start", "rectstart", "about", "info", "yx"]
        .iter()
        .any(|word| input.starts_with(word.as_bytes()))
}

/// Answers on stdout until the controller ends the session.
#[pyfunction]
pub(super) fn serve(
    py: Python,
    choose: Py<PyAny>,
    name: &str,
    protocol: Option<&str>,
    options: &Bound<PyDict>,
) -> PyResult<()> {
    let choose = move |game: &_| {
        Python::attach(|py| {
            let answer = choose
                .bind(py)
                .call1((Game::from(crate::rules::Game::clone(game)),));
            answer.and_then(|answer| text(&answer)).map_err(|error| {
                error.display(py);
                printable(&error.to_string())
            })
        })
    };
    let mut settings = settings(options)?;
    let bot = Bot {
        name: printable(name).replace('"', "'"),
        choose: Box::new(choose),
    };
    py.detach(|| {
        let protocol = match protocol {
            None if is_gomocup() => Protocol::Gomocup,
            None | Some("gtp") => Protocol::Gtp(None),
            Some("gomocup") => Protocol::Gomocup,
            Some(other) => {
                return Err(refusal(format!(
                    "unknown protocol {}: use gtp or gomocup",
                    quoted(other)
                )));
            }
        };
        if matches!(protocol, Protocol::Gomocup) {
            settings.insert(0, Setting::Game(Rules::GOMOKU));
        }
        let mut engine = Engine::new(Options::of(settings).map_err(refusal)?);
        engine.bot = Some(bot);
        let (feed, inbox) = protocol.channel();
        // Never joined: after `quit` it may still be waiting for input.
        thread::Builder::new().spawn(move || feed.pump(io::stdin().lock()))?;
        protocol
            .serve(engine, inbox, &mut io::stdout().lock())
            .map_err(refusal)
    })
}
