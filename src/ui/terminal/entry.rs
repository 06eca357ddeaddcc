//! What a person types: a move in one of three forms, or a command.

use std::env;
use std::num::IntErrorKind;
use std::path::PathBuf;

use crate::notation::{Lettering, parse_action, parse_vertex, quoted};
use crate::rules::{Action, Point, Rules};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Stones(Vec<Point>),
    Action(Action),
    Pass,
    Undo,
    Redo,
    Resign,
    /// With the level to set, as it was typed.
    Level(Option<String>),
    Moves,
    Review,
    Hint,
    Board,
    Save(PathBuf),
    /// A file, and which of its games.
    Load(PathBuf, Option<usize>),
    New,
    Help,
    Quit,
}

/// Why a line is neither a move nor a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum EntryError {
    #[error("Not understood: {} is not a move or a command. Type help for both.", quoted(.0))]
    Malformed(String),
    #[error("Not understood: {} names no point, since there is no column I.", quoted(.0))]
    ColumnI(String),
    #[error("Not played: {} is off the board. {}.", quoted(.0), .1)]
    OffBoard(String, String),
    #[error("Not understood: {0}.")]
    Action(String),
    #[error("Name a file, as in: {0} game.sgf")]
    NoFile(&'static str),
}

/// Whether the cells can be typed as 1 to 9.
pub(super) fn has_cell_numbers(rules: &Rules) -> bool {
    (rules.width(), rules.height()) == (3, 3)
}

/// `Some(true)` for a yes and `Some(false)` for a no.
pub(super) fn yes_or_no(line: &str) -> Option<bool> {
    match line.to_ascii_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}

pub(super) fn parse(line: &str, rules: &Rules, lettering: Lettering) -> Result<Entry, EntryError> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Ok(match (word.to_ascii_lowercase().as_str(), rest.trim()) {
        ("pass", "") => Entry::Pass,
        ("undo", "") => Entry::Undo,
        ("redo", "") => Entry::Redo,
        ("resign", "") => Entry::Resign,
        ("level", "") => Entry::Level(None),
        ("level", level) => Entry::Level(Some(level.to_owned())),
        ("moves", "") => Entry::Moves,
        ("review", "") => Entry::Review,
        ("hint", "") => Entry::Hint,
        ("board", "") => Entry::Board,
        ("new", "") => Entry::New,
        ("help" | "?", "") => Entry::Help,
        ("quit" | "exit" | "q", "") => Entry::Quit,
        ("save", "") => return Err(EntryError::NoFile("save")),
        ("load", "") => return Err(EntryError::NoFile("load")),
        ("save", name) => Entry::Save(path(name)),
        ("load", name) => match name
            .rsplit_once(" game ")
            .map(|(file, n)| (file, n.parse()))
        {
            Some((file, Ok(number))) => Entry::Load(path(file.trim_end()), Some(number)),
            _ => Entry::Load(path(name), None),
        },
        ("swap" | "keep" | "place" | "offer" | "pick", _) => action(&lettering.read(line))?,
        _ if line.to_ascii_lowercase().contains(" declare ") => {
            action(&lettering.read(&format!("place {line}")))?
        }
        _ => Entry::Stones(stones(&lettering.read(line), rules)?),
    })
}

fn action(line: &str) -> Result<Entry, EntryError> {
    let action = parse_action(line).map_err(|error| EntryError::Action(error.to_string()));
    action.map(Entry::Action)
}

/// The rest of the line, spaces included. Quotes come with a file dropped on the terminal.
fn path(name: &str) -> PathBuf {
    let unquoted = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
    let name = unquoted('"').or(unquoted('\'')).unwrap_or(name);
    match name.strip_prefix("~/").zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => name.into(),
    }
}

/// A whole number. One that is negative or huge is off every board, not malformed.
fn number(word: &str) -> Option<usize> {
    match word.parse::<isize>() {
        Ok(number) => Some(usize::try_from(number).unwrap_or(usize::MAX)),
        Err(error) => {
            let overflows = [IntErrorKind::PosOverflow, IntErrorKind::NegOverflow];
            overflows.contains(error.kind()).then_some(usize::MAX)
        }
    }
}

fn stones(line: &str, rules: &Rules) -> Result<Vec<Point>, EntryError> {
    let is_gap = |c: char| c.is_whitespace() || ",()".contains(c);
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    let (last_row, last_column) = (rules.height() - 1, rules.width() - 1);
    let from_top = |row: usize, column: usize| rules.point(column, last_row.checked_sub(row)?);
    let off_board = |ranges: String| EntryError::OffBoard(line.to_owned(), ranges);
    let numbers: Option<Vec<usize>> = words.iter().map(|word| number(word)).collect();
    match numbers.as_deref() {
        Some(&[cell]) if has_cell_numbers(rules) => {
            let point = cell
                .checked_sub(1)
                .and_then(|index| from_top(index / 3, index % 3));
            Ok(vec![
                point.ok_or_else(|| off_board("Cells are 1 to 9".to_owned()))?,
            ])
        }
        Some(numbers) if numbers.is_empty() || numbers.len() % 2 == 1 => {
            Err(EntryError::Malformed(line.to_owned()))
        }
        Some(numbers) => {
            let points: Option<_> = numbers
                .chunks(2)
                .map(|pair| from_top(pair[0], pair[1]))
                .collect();
            points.ok_or_else(|| {
                off_board(format!(
                    "Rows are 0 to {last_row} and columns 0 to {last_column}"
                ))
            })
        }
        None => {
            let is_shaped = |word: &&str| {
                let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
                row.is_some_and(|row| {
                    !row.is_empty() && row.bytes().all(|byte| byte.is_ascii_digit())
                })
            };
            if !words.iter().all(is_shaped) {
                return Err(EntryError::Malformed(line.to_owned()));
            }
            words.iter().map(|word| vertex(word, rules)).collect()
        }
    }
}

fn vertex(word: &str, rules: &Rules) -> Result<Point, EntryError> {
    if word.starts_with(['i', 'I']) && rules.width() > 8 {
        return Err(EntryError::ColumnI(word.to_owned()));
    }
    let point = parse_vertex(word)
        .ok()
        .filter(|&point| rules.contains(point));
    point.ok_or_else(|| {
        let corner = Point::at(rules.width() - 1, rules.height() - 1);
        EntryError::OffBoard(word.to_owned(), format!("It runs from A1 to {corner}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::points;

    #[test]
    fn the_three_forms_name_the_same_points() {
        let stones = |line, rules| parse(line, &rules, Lettering::Gtp);
        for line in ["c3", "C3", "0 2", "(0, 2)", "3"] {
            assert_eq!(
                stones(line, Rules::TICTACTOE),
                Ok(Entry::Stones(points("C3")))
            );
        }
        let wide = Rules::new(10, 4, 4, 2, 1).unwrap();
        for line in ["k1 a4", "K1,A4", "3 9 0 0"] {
            assert_eq!(stones(line, wide), Ok(Entry::Stones(points("K1 A4"))));
        }
    }

    #[test]
    fn off_the_board_is_told_from_malformed() {
        let huge = "99999999999999999999999";
        for line in [
            "0", "10", "-1", "3 0", "0 -1", "d1", "a0", "a4", "z99", "i1", huge,
        ] {
            let error = parse(line, &Rules::TICTACTOE, Lettering::Gtp);
            assert!(matches!(error, Err(EntryError::OffBoard(..))), "{line}");
        }
        for line in [",", "b", "b2x", "1 1 1", "1.5", "b 2", "é1", "undo 2"] {
            let error = parse(line, &Rules::TICTACTOE, Lettering::Gtp);
            assert_eq!(error, Err(EntryError::Malformed(line.into())));
        }
        assert_eq!(
            parse("5", &Rules::GOMOKU, Lettering::Gtp),
            Err(EntryError::Malformed("5".into()))
        );
    }
}
