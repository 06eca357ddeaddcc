//! Piskvork's `.psq`: a size, one `x,y,milliseconds` line a stone, then names.

use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, i64 as integer, one_of, space0, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Offset, Parser};

use super::draft::{Cell, Draft};
use super::{Fault, Parsed};
use crate::notation::quoted;
use crate::rules::{Color, Rules};

fn header(input: &str) -> IResult<&str, (usize, usize), ()> {
    (
        space0,
        tag_no_case("Piskvorky"),
        space0,
        number,
        one_of("xX"),
        number,
    )
        .map(|(.., width, _, height)| (width.into(), height.into()))
        .parse(input)
}

fn stone(line: &str) -> Option<Cell> {
    let comma = || (space0::<_, ()>, char(','), space0);
    let stone = (number, preceded(comma(), number), opt((comma(), integer)));
    let (_, (x, y, _)) = all_consuming(stone).parse(line).ok()?;
    Some(Cell::FromTop(i32::from(x) - 1, i32::from(y) - 1))
}

pub(super) fn find(text: &str) -> Option<usize> {
    let line = text.lines().find(|line| header(line).is_ok())?;
    Some(text.offset(line))
}

pub(super) fn read(text: &str) -> Parsed<'_, (Draft<'_>, &str)> {
    let mut draft = Draft::new(text);
    draft.size = header(text).ok().map(|(_, size)| size);
    let body = &text[text.find('\n').unwrap_or(text.len())..];
    let (body, rest) = body.split_at(find(body).unwrap_or(body.len()));
    let mut lines = body
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .peekable();
    while let Some(cell) = lines.peek().and_then(|line| stone(line)) {
        let color = Color::BOTH[draft.moves.len() % 2];
        draft.push(lines.next().unwrap_or(body), Some(color), cell)?;
    }
    let mut names = Vec::new();
    let mut previous = None;
    for line in lines {
        let is_numeric = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == ',');
        // A damaged stone must not pass for a name and cut the game short.
        if stone(line).is_some() || (previous.is_none() && line.contains(',') && is_numeric(line)) {
            let line = previous.unwrap_or(line);
            return Err(Fault::new(
                line,
                format!("{} is not a move: expected x,y,time", quoted(line)),
            ));
        }
        previous = Some(line);
        match line.split_once(',') {
            Some((code, event)) if is_numeric(code) => draft.info.event = event.to_owned(),
            _ if line.parse::<i64>().is_ok() => {}
            _ if names.len() < 2 => names.push(line),
            _ => {}
        }
    }
    if let [black, white] = names[..] {
        (draft.info.black, draft.info.white) = (black.to_owned(), white.to_owned());
    }
    // Gomocup names its tournaments after their rules.
    let event = draft.info.event.to_ascii_lowercase();
    draft.named = match event.trim_end_matches(|c: char| !c.is_alphabetic()) {
        "renju" => Some(Rules::RENJU),
        "standard" => Some(Rules::GOMOKU_STANDARD),
        "freestyle" | "fastgame" => Some(Rules::GOMOKU),
        "caro" => return Err(draft.fault("Caro is not a game that inarow plays")),
        _ => None,
    };
    Ok((draft, rest))
}
