//! Tables with a header row and one game a row, separated by tabs, commas or semicolons.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{all_consuming, recognize};
use nom::multi::{many0_count, separated_list1};
use nom::sequence::delimited;
use nom::{Offset, Parser};

use super::draft::Draft;
use super::move_list::Columns;
use super::reader::{Drafts, TITLE_LINES};
use super::{Fault, GameResult, Parsed, sgf};
use crate::notation::quoted;
use crate::rules::Rules;

/// In bytes.
const MAX_ROW: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Layout {
    separator: char,
    fields: usize,
    moves: usize,
    result: Option<usize>,
}

/// The fields of a row, without their outer quotes. `None` if a quote is not closed.
fn split(row: &str, separator: char) -> Option<Vec<&str>> {
    let pad = || take_while(|c| c == ' ');
    let inside = recognize(many0_count(alt((is_not::<_, _, ()>("\""), tag("\"\"")))));
    let in_quotes = delimited((pad(), char('"')), inside, (char('"'), pad()));
    let bare = take_till(|c| c == separator)
        .map_opt(|field: &str| (!field.trim().starts_with('"')).then_some(field));
    let field = alt((in_quotes, bare)).map(str::trim);
    let parsed = all_consuming(separated_list1(char(separator), field)).parse(row);
    parsed.ok().map(|(_, fields)| fields)
}

impl Layout {
    fn of_header(line: &str) -> Option<Layout> {
        let separator = ['\t', ';', '|', ',']
            .into_iter()
            .find(|&c| line.contains(c));
        let separator = separator.unwrap_or('\t');
        let names = split(line, separator)?;
        let column = |wanted: &[&str]| {
            let is_called = |wanted: &&str| {
                names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(wanted))
            };
            wanted.iter().find_map(is_called)
        };
        Some(Layout {
            separator,
            fields: names.len(),
            moves: column(&["moves", "record", "stones"])?,
            result: column(&["winner", "result"]),
        })
    }

    fn fields<'a>(&self, row: &'a str) -> Parsed<'a, Vec<&'a str>> {
        if row.len() > MAX_ROW {
            return Err(Fault::new(row, "a row may have at most 1 MiB"));
        }
        let fields =
            split(row, self.separator).ok_or_else(|| Fault::new(row, "a quote is not closed"))?;
        // Surplus fields mean that a move list holds the separator and would be cut short.
        let has_surplus = fields
            .iter()
            .skip(self.fields)
            .any(|field| !field.is_empty());
        if has_surplus || fields.len() <= self.moves.max(self.result.unwrap_or(0)) {
            let cause = format!(
                "the header has {} fields and this row has {}",
                self.fields,
                fields.len()
            );
            return Err(Fault::new(row, cause));
        }
        Ok(fields)
    }

    fn draft<'a>(&self, row: &'a str, columns: &Columns) -> Parsed<'a, Draft<'a>> {
        let fields = self.fields(row)?;
        let moves = fields[self.moves];
        if moves.is_empty() {
            return Err(Fault::new(moves, "this row has no moves"));
        }
        let mut draft = match sgf::find(moves) {
            Some(start) => sgf::read(&moves[start..])?.0?,
            None => columns.draft(moves)?,
        };
        let result = self.result.map(|index| fields[index]);
        if let Some(result) = result.filter(|text| !["", "?", "-", "*"].contains(text)) {
            let unknown = || {
                Fault::new(
                    result,
                    format!(
                        "{} is not a result: use black, white or draw",
                        quoted(result)
                    ),
                )
            };
            draft.info.result = Some(GameResult::parse(result).ok_or_else(unknown)?);
        }
        Ok(draft)
    }
}

/// The games of a table, if the text has a header before the offset `first_record`.
pub(super) fn drafts<'a>(
    text: &'a str,
    first_record: Option<usize>,
    rules: &Rules,
) -> Option<Drafts<'a>> {
    let mut heads = text.lines().take(TITLE_LINES).filter(|line| {
        line.len() < 4096
            && first_record.is_none_or(|start| text.offset(line) + line.len() <= start)
    });
    let (header, layout) = heads.find_map(|line| Some((line, Layout::of_header(line)?)))?;
    // "Moves" above a record is a title.
    if layout.fields == 1 {
        return None;
    }
    let is_game = move |row: &&str| {
        let is_blank = row
            .chars()
            .all(|c| c.is_whitespace() || c == layout.separator || c == '"');
        !is_blank && !row.trim_start().starts_with('#') && *row != header
    };
    let rows = text[text.offset(header)..].lines().filter(is_game);
    let lists = rows
        .clone()
        .filter_map(|row| Some(layout.fields(row).ok()?[layout.moves]));
    let columns = Columns::of(text, lists.filter(|list| sgf::find(list).is_none()), rules);
    Some(Box::new(rows.map(move |row| layout.draft(row, &columns))))
}
