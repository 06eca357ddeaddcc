//! Tables with a header row, separated by tabs, semicolons, bars or commas.
//!
//! Fields are slices of the text, so that an error can point at one, and spaces may stand
//! around their quotes, as people type them.

use std::iter;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{all_consuming, recognize};
use nom::multi::{many0_count, separated_list1};
use nom::sequence::delimited;
use nom::{Offset, Parser};

use super::text::is_fence;

/// In bytes.
const MAX_ROW: usize = 1 << 20;
const MAX_HEADER: usize = 4096;
/// How far down the header may be, below titles and comments.
const TITLE_LINES: usize = 32;
/// The most lines that the quotes of one row may span.
const ROW_LINES: usize = 64;

#[derive(Clone)]
pub(crate) struct Table<'a> {
    text: &'a str,
    header: &'a str,
    separator: char,
    names: Vec<&'a str>,
}

/// The fields of a row, without their outer quotes. `None` if a quote is not closed.
fn split(row: &str, separator: char) -> Option<Vec<&str>> {
    let pad = || take_while(|c| c == ' ');
    let inside = recognize(many0_count(alt((is_not::<_, _, ()>("\""), tag("\"\"")))));
    let in_quotes = delimited((pad(), char('"')), inside, (char('"'), pad()));
    let bare = take_till(|c| c == separator || c == '\n')
        .map_opt(|field: &str| (!field.trim().starts_with('"')).then_some(field));
    let field = alt((in_quotes, bare)).map(str::trim);
    let parsed = all_consuming(separated_list1(char(separator), field)).parse(row);
    parsed.ok().map(|(_, fields)| fields)
}

/// The row at the start of `text`: one line, or more if a quoted field goes on.
fn first_row(text: &str, separator: char) -> &str {
    let ends = text
        .match_indices('\n')
        .map(|(end, _)| end)
        .chain([text.len()]);
    let mut rows = ends.take(ROW_LINES).map(|end| &text[..end]).peekable();
    let line = rows.peek().copied().unwrap_or(text);
    let is_whole =
        |row: &&str| row.len() > MAX_ROW || !row.contains('"') || split(row, separator).is_some();
    rows.find(is_whole).unwrap_or(line)
}

impl<'a> Table<'a> {
    /// The table whose header has a column of one of these names, and ends by the offset `limit`.
    pub(crate) fn find(text: &'a str, wanted: &[&str], limit: usize) -> Option<Table<'a>> {
        let is_within =
            |line: &&str| line.len() < MAX_HEADER && text.offset(line) + line.len() <= limit;
        let mut heads = text.lines().take(TITLE_LINES).filter(is_within);
        heads.find_map(|header| {
            let mut separators = ['\t', ';', '|', ','].into_iter();
            let separator = separators.find(|&c| header.contains(c)).unwrap_or('\t');
            let names = split(header, separator)?;
            let table = Table {
                text,
                header,
                separator,
                names,
            };
            table.column(wanted).map(|_| table)
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.names.len()
    }

    /// The place of the column with the first of these names that any has.
    pub(crate) fn column(&self, wanted: &[&str]) -> Option<usize> {
        let place = |wanted: &&str| {
            self.names
                .iter()
                .position(|n| n.eq_ignore_ascii_case(wanted))
        };
        wanted.iter().find_map(place)
    }

    /// Each row with the number of its line. Blank ones, comments and repeated headers are left out.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let (header, separator) = (self.header, self.separator);
        let (titles, mut rest) = self.text.split_at(self.text.offset(header));
        let mut line = 1 + titles.lines().count();
        let rows = iter::from_fn(move || {
            let (number, row) = (
                line,
                first_row(Some(rest).filter(|r| !r.is_empty())?, separator),
            );
            line += 1 + row.matches('\n').count();
            rest = rest.get(row.len() + 1..).unwrap_or_default();
            Some((number, row))
        });
        rows.filter(move |&(_, row)| {
            let is_blank = row
                .chars()
                .all(|c| c.is_whitespace() || c == separator || c == '"');
            !is_blank && !row.trim_start().starts_with('#') && !is_fence(row) && row != header
        })
    }

    /// The fields of a row, which must have at least `least` of them.
    pub(crate) fn fields(&self, row: &'a str, least: usize) -> Result<Vec<&'a str>, String> {
        if row.len() > MAX_ROW {
            return Err("a row may have at most 1 MiB".to_owned());
        }
        let fields = split(row, self.separator).ok_or("a quote is not closed")?;
        // Surplus fields mean that a list of moves holds the separator, and would be cut short.
        let has_surplus = fields.iter().skip(self.width()).any(|f| !f.is_empty());
        if has_surplus || fields.len() < least {
            let (due, found) = (self.width(), fields.len());
            return Err(format!(
                "the header has {due} fields and this row has {found}"
            ));
        }
        Ok(fields)
    }
}
