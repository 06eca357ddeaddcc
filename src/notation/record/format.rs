//! Recognising a text's format by its content.

use std::iter;

use super::move_list::{self, Lines};
use super::reader::{Drafts, Next};
use super::{bdt, contest, csv, playok, psq, rec, rif, sav, sgf};
use crate::rules::Rules;

/// Finds the offset at which a game starts.
type Finder = fn(&str) -> Option<usize>;
/// Reads the games of a text that starts with one.
type Reader = fn(&str) -> Drafts<'_>;

/// The formats that have a mark to know them by.
const MARKED: [(Finder, Reader); 7] = [
    (sgf::find, |text| each(text, sgf::find, sgf::read)),
    (sgf::find_bare, |text| each(text, sgf::find_bare, sgf::read)),
    (contest::find, |text| {
        each(text, contest::find, contest::read)
    }),
    (psq::find, |text| each(text, psq::find, psq::read)),
    (playok::find, |text| each(text, playok::find, playok::read)),
    (rif::find, rif::drafts),
    (bdt::find, bdt::drafts),
];

fn each<'a>(text: &'a str, find: Finder, read: fn(&str) -> Next<'_>) -> Drafts<'a> {
    let mut rest = Some(text);
    Box::new(iter::from_fn(move || {
        let text = rest.take()?;
        Some(match read(&text[find(text)?..]) {
            Ok((draft, after)) => {
                rest = Some(after);
                draft
            }
            Err(fault) => Err(fault.spoiling()),
        })
    }))
}

/// Whether a game of a format that has a mark starts in the text.
pub(super) fn has_mark(text: &str) -> bool {
    MARKED.iter().any(|(find, _)| find(text).is_some())
}

/// The games of a text, each parsed only when it is asked for.
pub(super) fn drafts<'a>(text: &'a str, rules: &Rules, lines: Lines) -> Drafts<'a> {
    // The earliest mark decides, since a record's comments may quote any other.
    let marked = MARKED
        .into_iter()
        .filter_map(|(find, read)| Some((find(text)?, read)))
        .min_by_key(|&(start, _)| start);
    let single = |draft| -> Drafts<'a> { Box::new(iter::once(draft)) };
    csv::drafts(text, marked.map(|(start, _)| start), rules)
        .or_else(|| marked.map(|(start, read)| read(&text[start..])))
        .or_else(|| playok::links(text))
        .or_else(|| sav::read(text).map(single))
        .or_else(|| rec::read(text).map(single))
        .unwrap_or_else(|| move_list::drafts(text, rules, lines))
}
