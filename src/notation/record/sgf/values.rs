//! The values of SGF's moves and lists of points.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;

use super::syntax::Property;
use crate::notation::quoted;
use crate::notation::record::draft::{Cell, Entry};
use crate::notation::record::move_list::cells;
use crate::notation::record::{Fault, Parsed};
use crate::rules::Color;

/// More than a board has points.
const MAX_STONES: usize = 10_000;

pub(super) fn is_resignation(value: &str) -> bool {
    value.trim().eq_ignore_ascii_case("resign")
}

/// Reads the properties that hold moves, in the order of the file.
#[derive(Default)]
pub(super) struct MoveReader {
    /// The stones of a Gomoku Quest opening, until a move that is not one of them.
    opening: Vec<(Option<Color>, Cell)>,
}

impl MoveReader {
    /// The stones and passes of a property; `None` if it is of another kind.
    pub(super) fn read<'a>(
        &mut self,
        property: &Property<'a>,
    ) -> Parsed<'a, Option<Vec<Entry<'a>>>> {
        let (colors, is_opening): (&[Color], bool) = match &property.name[..] {
            "B" => (&[Color::Black], false),
            "W" => (&[Color::White], false),
            // Gomoku Quest's stones 1 to 3, and its stone 4.
            "QPR" => (&Color::BOTH, true),
            "QSLW" => (&[Color::White], true),
            _ => return Ok(None),
        };
        let mut cells = turn(property.value.trim())?;
        cells.retain(|&(_, cell)| !is_opening || cell != Cell::Pass);
        let colors = colors.iter().copied().map(Some).cycle();
        let entry = |((text, cell), color)| Entry { text, color, cell };
        let mut entries: Vec<_> = cells.into_iter().zip(colors).map(entry).collect();
        if is_opening {
            let stones = entries.iter().map(|entry| (entry.color, entry.cell));
            self.opening.extend(stones);
            self.opening.truncate(4);
        } else if !self.opening.is_empty() {
            entries.retain(|entry| !self.opening.contains(&(entry.color, entry.cell)));
            if !entries.is_empty() {
                self.opening.clear();
            }
        }
        Ok(Some(entries))
    }
}

/// The cells of a move, each with its own text. Some dialects put a whole turn in one value.
fn turn(value: &str) -> Parsed<'_, Vec<(&str, Cell)>> {
    if value.is_empty() || value.eq_ignore_ascii_case("pass") {
        return Ok(vec![(value, Cell::Pass)]);
    }
    if let Ok(("", cell)) = Cell::letter_pair(value) {
        return Ok(vec![(value, cell)]);
    }
    let mut found = Vec::new();
    for word in value.split([' ', ',']).filter(|word| !word.is_empty()) {
        // Little Golem's swap would otherwise pass for two points.
        let pairs = || cells(word, Cell::letter_pair).filter(|_| word != "swap");
        let cells = cells(word, Cell::lettered).or_else(pairs);
        let cells = cells.filter(|_| found.len() < MAX_STONES);
        found.extend(cells.ok_or_else(|| not_a_point(value))?);
    }
    Ok(found)
}

/// One point, or all those of a range such as `aa:cc`.
pub(super) fn point_list(value: &str) -> Parsed<'_, Vec<Cell>> {
    let text = value.trim();
    let range = (
        Cell::letter_pair,
        opt(preceded(char(':'), Cell::letter_pair)),
    );
    Ok(match all_consuming(range).parse(text) {
        Ok((_, (Cell::FromTop(x0, y0), Some(Cell::FromTop(x1, y1))))) => (y0.min(y1)..=y0.max(y1))
            .flat_map(|y| (x0.min(x1)..=x0.max(x1)).map(move |x| Cell::FromTop(x, y)))
            .collect(),
        Ok((_, (cell, _))) => vec![cell],
        Err(_) => {
            let parsed = all_consuming(Cell::lettered).parse(text);
            vec![parsed.map_err(|_| not_a_point(text))?.1]
        }
    })
}

fn not_a_point(value: &str) -> Fault<'_> {
    let shown = quoted(value);
    let cause = format!("{shown} is not a point: expected two letters, as in hh");
    Fault::new(value, cause)
}
