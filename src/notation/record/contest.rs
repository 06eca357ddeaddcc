//! The Chinese contests' C6 for Connect6 and C5 for five in a row:
//! `{[C6][black][white][result][date][event];B(J,10);...}`.

use encoding_rs::GBK;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{alpha0, char, multispace0 as blank, one_of, u16 as number};
use nom::combinator::{consumed, opt};
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::draft::{Cell, Draft, letter};
use super::reader::Next;
use super::{Fault, GameResult, Parsed};
use crate::notation::{Charset, quoted};
use crate::rules::{Color, Rules};

/// More than the header of a record takes.
const HEADER_BYTES: usize = 1024;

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

/// Words between moves, in brackets or up to the next separator. A damaged move is none.
fn remark(input: &str) -> Option<(&str, &str)> {
    let round = delimited(
        one_of("(（"),
        take_till(|c| ")）}".contains(c)),
        one_of(")）"),
    );
    let mut enclosed = alt((preceded(alpha0, field), round));
    let bare = || {
        let is_end = |&(at, c): &(usize, char)| ";；}\n".contains(c) || stone(&input[at..]).is_ok();
        let end = input.char_indices().find(is_end)?.0;
        Some((&input[end..], &input[..end]))
    };
    let (rest, text) = enclosed.parse(input).ok().or_else(bare)?;
    let mut point = (
        alpha0::<_, ()>,
        blank,
        opt(one_of("(（")),
        blank,
        alpha0,
        blank,
        opt(one_of(",，")),
        blank,
        number,
    );
    let is_move = stone(input).is_ok()
        || point
            .parse(text)
            .is_ok_and(|(after, _)| after.trim_matches([')', '）', ' ']).is_empty())
        || (one_of::<_, _, ()>("BbWw"), blank, one_of("(（"))
            .parse(input)
            .is_ok();
    (rest.len() < input.len() && !is_move).then_some((rest, text.trim()))
}

/// Skips to the next stone. The last one's rating is kept as SGF's good or bad move, and any
/// remark as its comment.
fn gap<'a>(mut input: &'a str, draft: &mut Draft<'a>) -> &'a str {
    loop {
        input = after_separators(input);
        let rating = preceded(tag_no_case("MARK"), field).parse(input).ok();
        let Some((rest, text)) = rating.or_else(|| remark(input)) else {
            return input;
        };
        let (name, value) = match text.parse::<i8>().ok().filter(|_| rating.is_some()) {
            Some(0) => ("C", String::new()),
            Some(grade @ (1 | 2)) => ("TE", grade.to_string()),
            Some(grade @ (-2 | -1)) => ("BM", (-grade).to_string()),
            _ => ("C", text.to_owned()),
        };
        if !value.is_empty() {
            draft.properties.push((draft.moves.len(), name, value));
        }
        input = rest;
    }
}

/// GBK, which the contests prescribe, if a record's result is spelled in it.
pub(super) fn declared_charset(bytes: &[u8]) -> Charset {
    // 手胜, 平局 and 和棋.
    const ENDINGS: [&[u8]; 3] = [
        b"\xca\xd6\xca\xa4]",
        b"\xc6\xbd\xbe\xd6]",
        b"\xba\xcd\xc6\xe5]",
    ];
    let mut words = bytes.windows(5).take(HEADER_BYTES);
    words.any(|word| ENDINGS.contains(&word)).then_some(GBK)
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
