//! SGF and its dialects.
//!
//! A record is read twice: its main line first, to learn the game and the board, and then
//! the whole tree, whose points need that board.

mod build;
mod meaning;
mod ruleset;
mod syntax;
mod values;
mod write;

pub(super) use meaning::read;
pub(super) use syntax::{declared_charset, find, find_bare, is_all};
pub(super) use write::write;

use crate::notation::Shape;
use crate::rules::Color;

/// The private property that gives the version of inarow's own conventions, and that version.
const VERSION_PROPERTY: &str = "INAROW";
const VERSION: u32 = 1;

/// The private property that keeps an `RU` with unknown words, where ours takes its place.
const FOREIGN_RULES: &str = "FILERU";

const MARKS: [(&str, Shape); 4] = [
    ("CR", Shape::Circle),
    ("MA", Shape::Cross),
    ("SQ", Shape::Square),
    ("TR", Shape::Triangle),
];

const SETUPS: [(&str, Option<Color>); 3] = [
    ("AB", Some(Color::Black)),
    ("AW", Some(Color::White)),
    ("AE", None),
];

/// What a table gives for a property's name.
fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let row = table.iter().find(|(known, _)| *known == name);
    row.map(|&(_, meaning)| meaning)
}
