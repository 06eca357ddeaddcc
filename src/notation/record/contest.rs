//! The Chinese contests' C6 for Connect6 and C5 for five in a row:
//! `{[C6][black][white][result][date][event];B(J,10);...}`.

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{char, multispace0 as blank, one_of, u16 as number};
use nom::combinator::consumed;
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::draft::{Cell, Draft, letter};
use super::reader::Next;
use super::{Fault, GameResult, Parsed};
use crate::notation::quoted;
use crate::rules::{Color, Rules};

/// The start of a record, and whether it is of Connect6.
fn opening(input: &str) -> IResult<&str, bool, ()> {
    let five = alt(["[C5]", "{C5}", "C5;"].map(tag_no_case));
    let kind = alt((tag_no_case("[C6]").map(|_| true), five.map(|_| false)));
    preceded((char('{'), blank), kind).parse(input)
}

fn field(input: &str) -> IResult<&str, &str, ()> {
    let between = |open, close| delimited(char(open), take_till(move |c| c == close), char(close));
    preceded(blank, alt((between('[', ']'), between('{', '}'))))
        .map(str::trim)
        .parse(input)
}

fn stone(input: &str) -> IResult<&str, (Color, Cell), ()> {
    let color = one_of("BbWw").map(|c| Color::BOTH[usize::from("Ww".contains(c))]);
    let column = delimited(
        (blank, one_of("(（"), blank),
        letter,
        (blank, one_of(",，"), blank),
    );
    (color, column, number, blank, one_of(")）"))
        .map(|(color, x, row, ..)| (color, Cell::FromBottom(x, i32::from(row) - 1)))
        .parse(input)
}

fn after_separators(input: &str) -> &str {
    input.trim_start_matches(|c: char| c.is_whitespace() || ";；".contains(c))
}

/// Skips to the next stone, and keeps the last one's rating as SGF's good or bad move.
fn gap<'a>(input: &'a str, draft: &mut Draft<'a>) -> &'a str {
    let rating = preceded(tag_no_case("MARK"), field).parse(after_separators(input));
    let (rest, rating) = rating.unwrap_or((input, ""));
    if let Ok(grade @ (-2 | -1 | 1 | 2)) = rating.parse::<i8>() {
        let name = if grade > 0 { "TE" } else { "BM" };
        let property = (draft.moves.len(), name, grade.abs().to_string());
        draft.properties.push(property);
    }
    after_separators(rest)
}

pub(super) fn find(text: &str) -> Option<usize> {
    let mut starts = text.match_indices('{').map(|(start, _)| start);
    starts.find(|&start| opening(&text[start..]).is_ok())
}

pub(super) fn read(text: &str) -> Next<'_> {
    let (body, (is_connect6, fields)) = (opening, many_m_n(0, 32, field))
        .parse(text)
        .map_err(|_| Fault::new(text, "the header is damaged"))?;
    let mut draft = match is_connect6 {
        true => Draft::new(text),
        false => Draft::of_five(text, 15),
    };
    draft.named = is_connect6.then_some(Rules::CONNECT6);
    let nth = |index: usize| fields.get(index).copied().unwrap_or_default().to_owned();
    let info = &mut draft.info;
    (info.black, info.white, info.date, info.event) = (nth(0), nth(1), nth(3), nth(4));
    // Writers leave fields out, so the result is known by its words; a name may be "B".
    let spelled = |(index, field): (usize, &&str)| {
        GameResult::parse(field).filter(|_| index >= 2 || !field.is_ascii())
    };
    info.result = fields.iter().enumerate().find_map(spelled);
    match (read_moves(body, &mut draft), body.split_once('}')) {
        (Ok(rest), _) => Ok((Ok(draft), rest)),
        (Err(fault), Some((_, rest))) => Ok((Err(fault), rest)),
        (Err(fault), None) => Err(fault),
    }
}

/// Returns the text after the record.
fn read_moves<'a>(mut rest: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, &'a str> {
    loop {
        rest = gap(rest, draft);
        if let Some(after) = rest.strip_prefix('}') {
            return Ok(after);
        }
        let (after, (written, (color, cell))) = consumed(stone).parse(rest).map_err(|_| {
            let cause = match rest {
                "" => "the file ends before the record's closing '}'".to_owned(),
                _ => format!("expected a move such as B(J,10), found {}", quoted(rest)),
            };
            Fault::new(rest, cause)
        })?;
        draft.push(written, Some(color), cell)?;
        rest = after;
    }
}
