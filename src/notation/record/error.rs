//! Why a record was refused, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use nom::Offset;

/// Why a file could not be read or written. It prints as one line: file, place and cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RecordError {
    path: Option<PathBuf>,
    /// Line and column, from 1.
    place: Option<(usize, usize)>,
    cause: String,
    spoils_file: bool,
}

impl RecordError {
    /// Whether the fault is of the whole file, so that no game can be read or written after it.
    pub fn spoils_file(&self) -> bool {
        self.spoils_file
    }

    pub(super) fn new(cause: impl ToString) -> RecordError {
        RecordError {
            spoils_file: true,
            ..RecordError::of_game(cause)
        }
    }

    pub(super) fn of_game(cause: impl ToString) -> RecordError {
        RecordError {
            path: None,
            place: None,
            cause: cause.to_string(),
            spoils_file: false,
        }
    }

    pub(super) fn no_game() -> RecordError {
        RecordError::new(
            "it holds no game: expected SGF, .lib, .rif, .psq, .pos, .sav, .rec, .bdt, \
             PlayOK, C5, C6, a table or a list of moves",
        )
    }

    pub(super) fn in_file(self, path: Option<&Path>) -> RecordError {
        let path = path.map(Path::to_owned);
        RecordError { path, ..self }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(
                f,
                "{}: ",
                path.to_string_lossy().replace(char::is_control, "?")
            )?;
        }
        if let Some((line, column)) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// An error whose place is still a slice, so that lines are counted only on failure.
#[derive(Clone, Debug)]
pub(super) struct Fault<'a> {
    /// A slice of the decoded text, if the format is text.
    at: &'a str,
    pub(super) cause: String,
    pub(super) spoils_file: bool,
}

pub(super) type Parsed<'a, T> = Result<T, Fault<'a>>;

impl<'a> Fault<'a> {
    /// A fault of one game.
    pub(super) fn new(at: &'a str, cause: impl ToString) -> Fault<'a> {
        Fault {
            at,
            cause: cause.to_string(),
            spoils_file: false,
        }
    }

    /// The same fault, where the next game cannot be found after it.
    pub(super) fn spoiling(mut self) -> Fault<'a> {
        self.spoils_file = true;
        self
    }
}

/// Gives faults their lines and columns. It counts on from the last one, as a file may have many.
pub(super) struct Locator<'a> {
    /// `None` for a binary format.
    text: Option<&'a str>,
    path: Option<&'a Path>,
    offset: usize,
    place: (usize, usize),
}

impl<'a> Locator<'a> {
    pub(super) fn new(text: Option<&'a str>, path: Option<&'a Path>) -> Locator<'a> {
        Locator {
            text,
            path,
            offset: 0,
            place: (1, 1),
        }
    }

    pub(super) fn locate(&mut self, fault: Fault<'a>) -> RecordError {
        let place = self.text.map(|text| {
            let offset = text.offset(fault.at);
            if offset < self.offset {
                (self.offset, self.place) = (0, (1, 1));
            }
            let step = |(line, column), c| match c {
                '\n' => (line + 1, 1),
                _ => (line, column + 1),
            };
            self.place = text[self.offset..offset].chars().fold(self.place, step);
            self.offset = offset;
            self.place
        });
        RecordError {
            path: self.path.map(Path::to_owned),
            place,
            cause: fault.cause,
            spoils_file: fault.spoils_file,
        }
    }
}
