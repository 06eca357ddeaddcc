//! Yixin's `.sav`: height, width and the number of stones, then a `row column` line for each.

use super::draft::{Cell, Draft, Family};
use super::reader::{TITLE_LINES, filled_lines};
use super::{Fault, Parsed};
use crate::notation::quoted;
use crate::rules::Point;

fn stone(line: &str) -> Option<Cell> {
    let (row, column) = line.split_once(char::is_whitespace)?;
    let number = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    Some(Cell::FromTop(number(column)?, number(row)?))
}

/// The game, if the text has this form.
pub(super) fn read(text: &str) -> Option<Parsed<'_, Draft<'_>>> {
    let lines = filled_lines(text).filter(|line| !line.starts_with('#'));
    let mut head = lines.clone().take(TITLE_LINES);
    let titles = head.position(|line| !line.contains(char::is_alphabetic))?;
    let mut lines = lines.skip(titles).peekable();
    let mut draft = Draft::new(lines.peek()?);
    let mut number = || lines.next()?.parse::<usize>().ok();
    let (height, width, count) = (number()?, number()?, number()?);
    let is_side = |side| (5..=Point::MAX_SIDE).contains(&side);
    if !(is_side(height) && is_side(width) && lines.peek().is_none_or(|l| stone(l).is_some())) {
        return None;
    }
    (draft.size, draft.family) = (Some((width, height)), Family::Five);
    let read = || {
        for line in lines {
            let cause = || {
                format!(
                    "{} is not a move: expected a row and a column",
                    quoted(line)
                )
            };
            draft.alternate(line, stone(line).ok_or_else(|| Fault::new(line, cause()))?)?;
        }
        match draft.moves.len() {
            found if found == count => Ok(draft),
            found => Err(draft.fault(format!(
                "this Yixin .sav announces {count} stones and holds {found}"
            ))),
        }
    };
    Some(read())
}
