//! ShowRenju's `.bdt`, a game a line: `event,year=[black,white,result,moves,fifth,swap,comment]`.

use nom::Offset;

use super::draft::{Cell, Draft};
use super::reader::{Drafts, filled_lines};
use super::{Fault, GameResult, Parsed, WinBy};
use crate::notation::quoted;
use crate::rules::Color;

fn games(text: &str) -> impl Iterator<Item = &str> {
    filled_lines(text).filter(|line| !line.starts_with('#') || line.contains("=["))
}

/// The text before `=[`, and the fields after it.
fn split(line: &str) -> Option<(&str, Vec<&str>)> {
    let (title, rest) = line.split_once("=[")?;
    let rest = rest.strip_suffix(']').unwrap_or(rest);
    let fields: Vec<&str> = rest.splitn(7, ',').map(str::trim).collect();
    (fields.len() > 3).then_some((title, fields))
}

fn is_hex(moves: &str) -> bool {
    moves.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn find(text: &str) -> Option<usize> {
    let mut lines = games(text).filter(|line| split(line).is_some());
    let first = lines.next()?;
    // A damaged first game is to be reported, not skipped.
    let mut lines = std::iter::once(first).chain(lines);
    let is_sound = |line| split(line).is_some_and(|(_, fields)| is_hex(fields[3]));
    lines.any(is_sound).then(|| text.offset(first))
}

pub(super) fn drafts(text: &str) -> Drafts<'_> {
    Box::new(games(text).map(draft))
}

fn draft(line: &str) -> Parsed<'_, Draft<'_>> {
    let mut draft = Draft::of_five(line, 15);
    let Some((title, fields)) = split(line).filter(|_| line.ends_with(']')) else {
        let form = "event,year=[black,white,result,moves,fifth,swap,comment]";
        return Err(draft.fault(format!("the line is cut or damaged: expected {form}")));
    };
    let moves = fields[3];
    if !is_hex(moves) || moves.len() % 2 == 1 {
        let cause = format!("{} is not two hex digits for each move", quoted(moves));
        return Err(Fault::new(moves, cause));
    }
    for start in (0..moves.len()).step_by(2) {
        let text = &moves[start..start + 2];
        let cell = match i32::from_str_radix(text, 16).unwrap_or_default() {
            0 => Cell::Pass,
            code => Cell::FromBottom(code / 16 - 1, code % 16 - 1),
        };
        draft.alternate(text, cell)?;
    }
    let (event, year) = title.rsplit_once(',').unwrap_or((title, ""));
    let info = &mut draft.info;
    (info.event, info.date) = (event.trim().to_owned(), year.trim().to_owned());
    (info.black, info.white) = (fields[0].to_owned(), fields[1].to_owned());
    info.comment = fields.get(6).copied().unwrap_or_default().to_owned();
    info.result = match fields[2] {
        "+" => Some(GameResult::Win(Color::Black, WinBy::Line)),
        "-" => Some(GameResult::Win(Color::White, WinBy::Line)),
        "=" => Some(GameResult::Draw),
        _ => None,
    };
    Ok(draft)
}
