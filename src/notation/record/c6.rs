//! The Chinese championships' Connect6 form: `{[C6][black][white][result][date][event];B(J,10);...}`.

use nom::bytes::complete::{tag_no_case, take_till, take_while};
use nom::character::complete::{char, multispace0 as blank, one_of, u16 as number};
use nom::combinator::{consumed, opt};
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::draft::{Cell, Draft, letter};
use super::{Fault, GameResult, Parsed};
use crate::notation::quoted;
use crate::rules::{Color, Rules};

fn opening(input: &str) -> IResult<&str, (), ()> {
    (char('{'), blank, tag_no_case("[C6]"))
        .map(drop)
        .parse(input)
}

fn field(input: &str) -> IResult<&str, &str, ()> {
    delimited((blank, char('[')), take_till(|c| c == ']'), char(']'))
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

/// What may stand between stones: separators and a move's rating.
fn gap(input: &str) -> &str {
    let separators = || take_while(|c: char| c.is_whitespace() || ";；".contains(c));
    let rating = opt((tag_no_case("MARK"), field));
    let skipped = (separators(), rating, separators()).parse(input);
    skipped.map_or(input, |(rest, _)| rest)
}

pub(super) fn find(text: &str) -> Option<usize> {
    let mut starts = text.match_indices('{').map(|(start, _)| start);
    starts.find(|&start| opening(&text[start..]).is_ok())
}

pub(super) fn read(text: &str) -> Parsed<'_, (Draft<'_>, &str)> {
    let mut draft = Draft::new(text);
    draft.named = Some(Rules::CONNECT6);
    let (mut rest, fields) = preceded(opening, many_m_n(0, 32, field))
        .parse(text)
        .map_err(|_| draft.fault("the C6 header is damaged"))?;
    let nth = |index: usize| fields.get(index).copied().unwrap_or_default().to_owned();
    let info = &mut draft.info;
    (info.black, info.white, info.date, info.event) = (nth(0), nth(1), nth(3), nth(4));
    // Writers leave fields out, so the result is known by its words; a name may be "B".
    let spelled = |(index, field): (usize, &&str)| {
        GameResult::parse(field).filter(|_| index >= 2 || !field.is_ascii())
    };
    info.result = fields.iter().enumerate().find_map(spelled);
    loop {
        rest = gap(rest);
        if let Some(after) = rest.strip_prefix('}') {
            return Ok((draft, after));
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
