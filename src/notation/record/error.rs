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
}

impl RecordError {
    pub(super) fn new(cause: impl ToString) -> RecordError {
        RecordError {
            path: None,
            place: None,
            cause: cause.to_string(),
        }
    }

    pub(super) fn no_game() -> RecordError {
        RecordError::new("it holds no game: expected SGF, .psq, C6, a table or a list of moves")
    }

    pub(super) fn in_file(self, path: &Path) -> RecordError {
        let path = Some(path.to_owned());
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
#[derive(Debug)]
pub(super) struct Fault<'a> {
    /// Always a slice of the decoded text.
    at: &'a str,
    pub(super) cause: String,
}

pub(super) type Parsed<'a, T> = Result<T, Fault<'a>>;

impl<'a> Fault<'a> {
    pub(super) fn new(at: &'a str, cause: impl ToString) -> Fault<'a> {
        let cause = cause.to_string();
        Fault { at, cause }
    }

    pub(super) fn locate(self, text: &str) -> RecordError {
        let before = &text[..text.offset(self.at)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        RecordError {
            place: Some((line, column)),
            ..RecordError::new(self.cause)
        }
    }
}
