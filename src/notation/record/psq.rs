//! Piskvork's `.psq`: a size, one `x,y,milliseconds` line a stone, then names.

use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, i64 as integer, one_of, space0, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Offset, Parser};

use super::draft::{Cell, Draft, Family};
use super::reader::{Next, filled_lines};
use super::{Fault, Parsed};
use crate::notation::{GameTree, printable, quoted};
use crate::rules::{Color, Point, Rules};

/// Gomocup names its tournaments after their rules.
const TOURNAMENTS: [(&str, Rules); 5] = [
    ("Caro", Rules::CARO),
    ("Renju", Rules::RENJU),
    ("Standard", Rules::GOMOKU_STANDARD),
    ("Freestyle", Rules::GOMOKU),
    ("Fastgame", Rules::GOMOKU),
];

const NO_NAME: &str = "?";

fn header(input: &str) -> IResult<&str, (usize, usize), ()> {
    let size = (number, preceded(one_of("xX"), number));
    preceded((space0, tag_no_case("Piskvorky"), space0), size)
        .map(|(width, height)| (width.into(), height.into()))
        .parse(input)
}

/// The column and row of a stone's line, and whether it has a time.
pub(super) fn stone(line: &str) -> Option<(i32, i32, bool)> {
    let comma = || (space0::<_, ()>, char(','), space0);
    let stone = (number, preceded(comma(), number), opt((comma(), integer)));
    let (_, (x, y, time)) = all_consuming(stone).parse(line).ok()?;
    Some((x.into(), y.into(), time.is_some()))
}

pub(super) fn not_a_stone(line: &str) -> Fault<'_> {
    let cause = format!("{} is not a move: expected x,y,time", quoted(line));
    Fault::new(line, cause)
}

fn is_numeric(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c == ',')
}

/// The tournament in a last line such as `1,Renju`.
fn tournament(line: &str) -> Option<&str> {
    let (code, name) = line.split_once(',')?;
    is_numeric(code).then_some(name)
}

pub(super) fn find(text: &str) -> Option<usize> {
    let line = text.lines().find(|line| header(line).is_ok())?;
    Some(text.offset(line))
}

pub(super) fn read(text: &str) -> Next<'_> {
    let (first_line, body) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let (body, rest) = body.split_at(find(body).unwrap_or(body.len()));
    Ok((draft(first_line, body), rest))
}

fn draft<'a>(first_line: &'a str, body: &'a str) -> Parsed<'a, Draft<'a>> {
    let mut draft = Draft::new(first_line);
    draft.size = header(first_line).ok().map(|(_, size)| size);
    draft.family = Family::LikelyFive;
    let mut lines = filled_lines(body).peekable();
    while let Some((x, y, _)) = lines.peek().and_then(|line| stone(line)) {
        draft.alternate(lines.next().unwrap_or(body), Cell::FromTop(x - 1, y - 1))?;
    }
    let (mut names, mut previous, mut is_closed) = (Vec::new(), None, false);
    for line in lines {
        // A damaged stone must not pass for a name and cut the game short.
        if stone(line).is_some() || (previous.is_none() && line.contains(',') && is_numeric(line)) {
            return Err(not_a_stone(previous.unwrap_or(line)));
        }
        if let Some(event) = tournament(line) {
            (draft.info.event, is_closed) = (event.to_owned(), true);
        } else if let Ok(code) = line.parse::<i64>() {
            // A cut can leave a stone's column, which looks like the closing error code.
            is_closed |= code <= 0 || previous.is_some() || !body.ends_with(line);
        } else if names.len() < 2 {
            names.push(line);
        }
        previous = Some(line);
    }
    if !is_closed {
        draft.may_be_cut("the .psq record stops before its closing lines");
    }
    // Names are in the order of the seats, and the header ends with the seat that began.
    if first_line.split(',').nth(2).map(str::trim) == Some("1") {
        names.reverse();
    }
    if let [black, white] = names[..] {
        let known = |name: &str| if name == NO_NAME { "" } else { name }.to_owned();
        (draft.info.black, draft.info.white) = (known(black), known(white));
    }
    let event = draft
        .info
        .event
        .trim_end_matches(|c: char| !c.is_alphabetic());
    let mut known = TOURNAMENTS.into_iter();
    let named = known.find(|(name, _)| event.eq_ignore_ascii_case(name));
    draft.named = named.map(|(_, rules)| rules);
    if named.is_some_and(|(name, _)| name == draft.info.event) {
        // It names only the rules.
        draft.info.event.clear();
    }
    Ok(draft)
}

/// The tournament by which a `.psq` can name the tree's game.
pub(super) fn tournament_of(tree: &GameTree) -> Option<&'static str> {
    let mut known = TOURNAMENTS.iter().filter(|_| tree.choices().is_empty());
    let known = known.find(|(_, known)| known.same_game(tree.rules()));
    known.map(|&(name, _)| name)
}

/// The text of `stones`, which alternate from Black, with the tree's names.
pub(super) fn write(tree: &GameTree, stones: &[Point]) -> String {
    let (rules, info) = (tree.rules(), &tree.info);
    let mut text = format!("Piskvorky {}x{}, 11:11, 0\n", rules.width(), rules.height());
    for point in stones {
        text += &format!("{},{},0\n", point.x() + 1, rules.height() - point.y());
    }
    if !(info.black.is_empty() && info.white.is_empty()) {
        for name in [&info.black, &info.white].map(|name| printable(name)) {
            let name = name.trim();
            let is_misread =
                name.parse::<i64>().is_ok() || tournament(name).is_some() || header(name).is_ok();
            text += &match name {
                "" => format!("{NO_NAME}\n"),
                _ if is_misread || stone(name).is_some() => format!("'{name}'\n"),
                _ => format!("{name}\n"),
            };
        }
    }
    text += "-1\n";
    if let Some(name) = tournament_of(tree) {
        let winner = info.result.and_then(|result| result.winner());
        let seat = winner.map_or(0, |color: Color| [1, 2][color]);
        text += &format!("{seat},{name}\n");
    }
    text
}
