//! Tables with one game a row.

use super::draft::Draft;
use super::move_list::Columns;
use super::reader::Drafts;
use super::{Fault, GameResult, Parsed, WinBy, sgf};
use crate::notation::info::is_half;
use crate::notation::{Table, quoted};
use crate::rules::{Color, Rules};

const MOVES: [&str; 3] = ["moves", "record", "stones"];

/// What the bare numbers in a column of results mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scale {
    /// There is no other than 0, which is SGF's draw.
    Words,
    /// Tables differ on whether 0 is then a draw or White's win.
    Unclear,
    /// A half shows that they are Black's score.
    Score,
}

impl Scale {
    fn shown_by(result: &str) -> Scale {
        match number(result) {
            _ if is_half(result) => Scale::Score,
            None | Some(0.0) => Scale::Words,
            Some(_) => Scale::Unclear,
        }
    }

    fn read(self, result: &str) -> Option<GameResult> {
        match (self, number(result)) {
            (Scale::Score, Some(1.0)) => Some(GameResult::Win(Color::Black, WinBy::Line)),
            (Scale::Score, Some(0.0)) => Some(GameResult::Win(Color::White, WinBy::Line)),
            (Scale::Unclear, Some(_)) => None,
            _ => GameResult::parse(result),
        }
    }
}

fn number(text: &str) -> Option<f32> {
    text.replace(',', ".").parse().ok()
}

struct Layout<'a> {
    table: Table<'a>,
    moves: usize,
    result: Option<usize>,
}

impl<'a> Layout<'a> {
    /// The moves of a row, and its result if it gives one.
    fn fields(&self, row: &'a str) -> Parsed<'a, (&'a str, Option<&'a str>)> {
        let least = 1 + self.moves.max(self.result.unwrap_or(0));
        let fields = self.table.fields(row, least);
        let fields = fields.map_err(|cause| Fault::new(row, cause))?;
        let result = self.result.map(|index| fields[index]);
        let result = result.filter(|text| !["", "?", "-", "*"].contains(text));
        Ok((fields[self.moves], result))
    }

    fn draft(&self, row: &'a str, columns: &Columns, scale: Scale) -> Parsed<'a, Draft<'a>> {
        let (moves, result) = self.fields(row)?;
        if moves.is_empty() {
            return Err(Fault::new(moves, "this row has no moves"));
        }
        let mut draft = match sgf::find(moves) {
            Some(start) => sgf::read(&moves[start..])?.0?,
            None => columns.draft(moves)?,
        };
        if let Some(result) = result {
            let cause = || {
                format!(
                    "{} is not a result: use black, white or draw",
                    quoted(result)
                )
            };
            draft.info.result = Some(
                scale
                    .read(result)
                    .ok_or_else(|| Fault::new(result, cause()))?,
            );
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
    let table = Table::find(text, &MOVES, first_record.unwrap_or(text.len()));
    // "Moves" above a record is a title.
    let table = table.filter(|table| table.width() > 1)?;
    let layout = Layout {
        moves: table.column(&MOVES)?,
        result: table.column(&["winner", "result"]),
        table,
    };
    let sound = || (layout.table.rows()).filter_map(|(_, row)| layout.fields(row).ok());
    let lists = sound().map(|(list, _)| list);
    let columns = Columns::of(text, lists.filter(|list| sgf::find(list).is_none()), rules);
    let scales = layout
        .result
        .into_iter()
        .flat_map(|_| sound().filter_map(|row| row.1));
    let scale = scales.map(Scale::shown_by).max().unwrap_or(Scale::Words);
    let rows = layout.table.rows();
    Some(Box::new(
        rows.map(move |(_, row)| layout.draft(row, &columns, scale)),
    ))
}
