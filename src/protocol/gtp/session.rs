//! What a GTP session holds, and the forms of its replies.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;

use super::sandbox::Sandbox;
use crate::engine::{Engine, OptionError, Setting};
use crate::notation::{Provenance, Record};
use crate::protocol::link::Link;
use crate::protocol::reply::Failure;
use crate::rules::{Game, MoveError, Point};
use crate::study::{Cursor, Reviewer};

pub(super) type Reply = Result<String, Failure>;

/// What a command has to say.
pub(super) enum Answer {
    Text(String),
    /// It has sent its own reply.
    Streamed,
}

impl From<String> for Answer {
    fn from(text: String) -> Answer {
        Answer::Text(text)
    }
}

impl From<&str> for Answer {
    fn from(text: &str) -> Answer {
        text.to_owned().into()
    }
}

impl From<()> for Answer {
    fn from((): ()) -> Answer {
        "".into()
    }
}

/// JSON may hold some control characters as they are, and a GTP reply may not.
pub(super) fn json(value: &impl Serialize) -> Reply {
    let mut text = String::new();
    for c in serde_json::to_string(value)?.chars() {
        match c.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false => text.push(c),
        }
    }
    Ok(text)
}

pub(super) fn illegal(cause: impl Display) -> Failure {
    format!("illegal move: {cause}").into()
}

pub(super) fn unacceptable(cause: impl Display) -> Failure {
    format!("unacceptable size: {cause}").into()
}

pub(super) fn lines(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join("\n")
}

pub(super) struct Session<'a, 'w> {
    pub(super) engine: Engine,
    pub(super) link: &'a mut Link<'w>,
    pub(super) sandbox: Option<Sandbox>,
    /// The record from which the game came, for its names and notes.
    pub(super) record: Option<Record>,
    /// What the record or the tree that set the board said of its rules.
    pub(super) provenance: Provenance,
    /// The stone by which Black has lost there. It is not on the board.
    pub(super) foul: Option<Point>,
    /// Every file that has been loaded.
    pub(super) inputs: HashSet<PathBuf>,
    pub(super) study: TreeState,
    /// The controller is GoGui, which knows only square boards.
    pub(super) is_gogui: bool,
    pub(super) has_quit: bool,
}

/// A session's tree, and the work in progress around it.
#[derive(Default)]
pub(super) struct TreeState {
    pub(super) cursor: Option<Cursor>,
    pub(super) upload: Vec<u8>,
    pub(super) reviewer: Option<Reviewer>,
}

impl<'a, 'w> Session<'a, 'w> {
    pub(super) fn new(engine: Engine, link: &'a mut Link<'w>, sandbox: Option<Sandbox>) -> Self {
        Session {
            engine,
            link,
            sandbox,
            record: None,
            provenance: Provenance::default(),
            foul: None,
            inputs: HashSet::new(),
            study: TreeState::default(),
            is_gogui: false,
            has_quit: false,
        }
    }

    pub(super) fn game(&self) -> &Game {
        self.engine.game()
    }

    /// Refuses to go on from a loaded game that a foul has ended, which the board does not show.
    pub(super) fn check_no_foul(&self) -> Result<(), MoveError> {
        self.foul.map_or(Ok(()), |_| Err(MoveError::GameOver))
    }

    /// Refuses to go back into a finished game whose rules were guessed, where they would matter.
    pub(super) fn check_no_guess(&self) -> Result<(), Failure> {
        let refusal = |question| format!("{question}: choose one with 'game', and load it again");
        Ok(self
            .provenance
            .question()
            .map(refusal)
            .map_or(Ok(()), Err)?)
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        self.sandbox
            .map_or(Ok(()), |sandbox| sandbox.admit(name, value))?;
        Ok(self.apply(Setting::parse(name, value)?)?)
    }

    /// Forgets the loaded record, for a caller that is about to clear the board.
    pub(super) fn new_game(&mut self) -> &mut Engine {
        (self.record, self.foul, self.provenance) = (None, None, Provenance::default());
        &mut self.engine
    }

    pub(super) fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        let starts_game = setting.starts_game();
        self.engine.apply(setting)?;
        if starts_game {
            self.new_game();
        }
        Ok(())
    }
}
