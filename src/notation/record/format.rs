//! Recognising a file's format by its content.

use std::iter;

use super::draft::Draft;
use super::move_list::{self, Lines};
use super::{Parsed, c6, psq, sgf, table};
use crate::rules::Rules;

pub(super) type Drafts<'a> = Box<dyn Iterator<Item = Parsed<'a, Draft<'a>>> + 'a>;

/// Reads one game from the start of a text, and returns the text after it.
type Reader = for<'a> fn(&'a str) -> Parsed<'a, (Draft<'a>, &'a str)>;
/// Finds the offset at which a game starts.
type Finder = fn(&str) -> Option<usize>;

const MARKED: [(Finder, Reader); 4] = [
    (sgf::find, sgf::read),
    (sgf::find_bare, sgf::read),
    (c6::find, c6::read),
    (psq::find, psq::read),
];

/// The games of a text, each parsed only when it is asked for.
pub(super) fn drafts<'a>(text: &'a str, rules: &Rules, lines: Lines) -> Drafts<'a> {
    // The earliest mark decides, since a record's comments may quote any other.
    let marked = MARKED
        .into_iter()
        .filter_map(|(find, read)| Some((find(text)?, find, read)))
        .min_by_key(|&(start, ..)| start);
    if let Some(drafts) = table::drafts(text, marked.map(|(start, ..)| start), rules) {
        return drafts;
    }
    let Some((_, find, read)) = marked else {
        return move_list::drafts(text, rules, lines);
    };
    let mut rest = Some(text);
    Box::new(iter::from_fn(move || {
        let text = rest.take()?;
        Some(read(&text[find(text)?..]).map(|(draft, after)| {
            rest = Some(after);
            draft
        }))
    }))
}
