//! Early Gomocup's `.rec`: two names, then one `x,y,milliseconds` line a stone, counted from 0.

use super::Parsed;
use super::draft::{Cell, Draft};
use super::psq::{not_a_stone, stone};
use super::reader::{TITLE_LINES, filled_lines};
use crate::rules::Point;

/// No size is written, and Piskvork takes this one.
const SIDE: usize = 20;

/// The game, if the text has this form.
pub(super) fn read(text: &str) -> Option<Parsed<'_, Draft<'_>>> {
    let lines = filled_lines(text).filter(|line| !line.starts_with('#'));
    let mut head = lines.clone().take(TITLE_LINES);
    let first_stone = head.position(|line| stone(line).is_some())?;
    let mut lines = lines.skip(first_stone.checked_sub(2)?);
    let names = [lines.next()?, lines.next()?];
    let is_name = |line: &&str| line.contains(char::is_alphabetic) && line.split(',').count() < 3;
    // Without times, small numbers under a title could as well be offsets from the centre.
    let mut stones = lines.clone().map_while(stone);
    let is_plain = stones.any(|(x, y, has_time)| has_time || x.max(y) >= SIDE as i32 / 2);
    let has_time = |line| Some(stone(line)?.2);
    let ends = [lines.clone().next(), lines.clone().last()];
    let is_cut = ends.map(|line| line.and_then(has_time)) == [Some(true), Some(false)];
    (names.iter().all(is_name) && is_plain).then(|| {
        let mut draft = draft(names, lines)?;
        if is_cut && !text.ends_with('\n') {
            draft.may_be_cut("the .rec record stops inside a move");
        }
        Ok(draft)
    })
}

fn draft<'a>(names: [&'a str; 2], lines: impl Iterator<Item = &'a str>) -> Parsed<'a, Draft<'a>> {
    let (mut draft, mut side) = (Draft::of_five(names[0], SIDE), SIDE);
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        match stone(line) {
            Some((x, y, _)) => {
                side = side.max(x.max(y) as usize + 1).min(Point::MAX_SIDE);
                draft.alternate(line, Cell::FromTop(x, y))?;
            }
            // Piskvork's error code.
            None if lines.peek().is_none() && line.parse::<i64>().is_ok() => {}
            None => return Err(not_a_stone(line)),
        }
    }
    draft.size = Some((side, side));
    [draft.info.black, draft.info.white] = names.map(str::to_owned);
    draft.warnings.push(format!(
        "it was read as a Gomocup .rec on {side}x{side}, with the first name as Black; \
         that format states neither"
    ));
    Ok(draft)
}
