//! Plain lists of moves: `K10 L11`, `j10,i9`, `h8i9j10`, `JJ IIJK` or offsets `0,0, 1,-1`.

use std::iter;

use nom::Parser;
use nom::character::complete::i16 as integer;
use nom::combinator::{all_consuming, consumed};
use nom::multi::many_m_n;
use nom::{IResult, Offset};

use super::draft::{Cell, Draft, letter};
use super::reader::Drafts;
use super::{Fault, GameResult, Parsed};
use crate::notation::text::is_fence;
use crate::notation::{Lettering, VertexError, parse_color, parse_lettered, parse_move, quoted};
use crate::rules::{Color, Point, Rules};

/// The letter I, counted from A = 0.
const I: i32 = 8;
/// More stones than any board has, and so than any word can.
const WORD_STONES: usize = 1000;

/// What a line break means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    /// Nothing, unless the lines are plainly separate games.
    OneGame,
    /// The start of another game.
    GameEach,
}

/// The words of a text, without comments.
fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_gap = |c: char| c.is_whitespace() || ",;\"'[]|，、；".contains(c);
    let lines = text.lines().filter(|line| !is_fence(line));
    let lines = lines.filter_map(|line| line.split('#').next());
    lines
        .flat_map(move |line| line.split(is_gap))
        .flat_map(unchained)
        .filter(|word| !word.is_empty())
}

/// The parts of `h8-i9-j10`. Offsets and results keep their dashes.
fn unchained(word: &str) -> impl Iterator<Item = &str> + Clone {
    let is_link = |c: char| matches!(c, '-' | '–' | '—' | '－' | '→' | '>');
    let is_chain = word.contains(is_link)
        && (word.chars().all(is_link) || Cell::lettered(unnumbered(word)).is_ok());
    word.split(move |c| is_chain && is_link(c))
}

/// Reads the moves that a command is given. They are GTP vertices, unless one text is plainly a
/// list with a column I, as `h8i9j10` and `h8-i9-j10` are.
pub(crate) fn parse_moves(
    texts: &[String],
    lettering: Lettering,
) -> Vec<Result<Option<Point>, VertexError>> {
    let cells_of = |word| lettered(word).unwrap_or_default();
    let shows_i = |text| {
        let has_i = |word| {
            matches!(
                cells_of(word)[..],
                [(_, Cell::FromBottom(I, _))] | [_, _, ..]
            )
        };
        words(text).any(has_i) && words(text).flat_map(cells_of).count() > 1
    };
    let with_i = lettering == Lettering::WithI || texts.iter().map(String::as_str).any(shows_i);
    let read = |word| match lettered(word).filter(|_| with_i) {
        Some(cells) => Vec::from_iter(cells.iter().map(|cell| parse_lettered(cell.0).map(Some))),
        None => vec![parse_move(word)],
    };
    texts
        .iter()
        .flat_map(|text| words(text))
        .flat_map(read)
        .collect()
}

/// A word without the move number (`12.` or `12)`) that may lead it.
pub(super) fn unnumbered(word: &str) -> &str {
    let after = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after
        .strip_prefix(['.', ')', ':'])
        .filter(|_| after.len() < word.len());
    rest.map_or(word, |rest| rest.trim_start_matches('.'))
}

/// A whole word as one or more cells, each with its own text.
pub(super) fn cells(
    word: &str,
    cell: fn(&str) -> IResult<&str, Cell, ()>,
) -> Option<Vec<(&str, Cell)>> {
    let parsed = all_consuming(many_m_n(1, WORD_STONES, consumed(cell))).parse(word);
    parsed.ok().map(|(_, cells)| cells)
}

fn lettered(word: &str) -> Option<Vec<(&str, Cell)>> {
    cells(unnumbered(word), Cell::lettered)
}

fn offset(word: &str) -> Option<i32> {
    let parsed = all_consuming(integer::<_, ()>).parse(word);
    parsed.ok().map(|(_, value)| value.into())
}

fn is_offsets(list: &str) -> bool {
    words(list).next().and_then(offset).is_some()
        && words(list).all(|word| lettered(word).is_none())
}

/// Cloudict's notation, which starts with Black's lone stone.
fn is_letter_pairs(list: &str) -> bool {
    let is_pair =
        |word: &str| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    words(list).next().is_some_and(is_pair) && words(list).all(|word| lettered(word).is_none())
}

/// Whether a line above the moves is prose. One with any move in it is not, so
/// that a typing error in the first game is reported rather than skipped.
fn is_title(line: &str) -> bool {
    let is_prose = |word: &str| word.chars().any(char::is_alphabetic);
    let numbers = words(line).filter_map(offset).count();
    let has_offsets = words(line).take(2).filter_map(offset).count() == 2
        || (numbers > 2 && line.matches(',').count() >= numbers - 1);
    let has_moves =
        words(line).any(|word| lettered(word).is_some() || word.eq_ignore_ascii_case("pass"));
    let is_mistyped = |word: &str| Cell::lettered(word).is_ok();
    words(line).next().is_none()
        || (words(line).any(is_prose)
            && !words(line).any(is_mistyped)
            && !has_moves
            && !has_offsets
            && !is_letter_pairs(line))
}

/// The most stones after a colour's name that may be a turn of that colour.
fn longest_turn(rules: &Rules) -> usize {
    rules.p().max(rules.q()).max(2)
}

/// The result that leads a list, and the number of stones after it. A colour is the winner only
/// if it is the only one named, and more than a turn follows.
fn leading_result(list: &str, turn: usize) -> Option<(GameResult, usize)> {
    let mut words = words(list);
    let first = words.next()?.trim_end_matches(':');
    let result = GameResult::parse(first).filter(|_| first != "0")?;
    let stones = words.clone().filter_map(lettered).map(|c| c.len()).sum();
    let names_color = |word: &str| parse_color(word.trim_end_matches(':')).is_some();
    let is_mover = names_color(first) && (stones <= turn || words.any(names_color));
    (!is_mover).then_some((result, stones))
}

/// Whether a file's column letters include I. It is decided once, from all its lists.
pub(super) struct Columns {
    skips_i: bool,
    /// See [`longest_turn`].
    turn: usize,
    warning: Option<String>,
}

impl Columns {
    pub(super) fn of<'a>(
        text: &str,
        lists: impl Iterator<Item = &'a str>,
        rules: &Rules,
    ) -> Columns {
        let turn = longest_turn(rules);
        let sure = |skips_i| Columns {
            skips_i,
            turn,
            warning: None,
        };
        let comments = text
            .lines()
            .filter_map(|line| line.trim().strip_prefix('#'));
        for comment in comments {
            match comment.replace(' ', "").to_ascii_lowercase().as_str() {
                "columns:gtp" => return sure(true),
                "columns:with-i" => return sure(false),
                _ => {}
            }
        }
        let (mut first, mut last_column) = (None, 0);
        for cells in lists.flat_map(words).filter_map(lettered) {
            for &(text, cell) in &cells {
                let Cell::FromBottom(x, y) = cell else {
                    continue;
                };
                // GTP has no column I, and never runs vertices together.
                if x == I || cells.len() > 1 {
                    return sure(false);
                }
                first.get_or_insert((text, x as usize, y as usize));
                last_column = last_column.max(x);
            }
        }
        // Left of I the two agree, and only GTP needs a letter beyond the board's width.
        if last_column < I || last_column == rules.width() as i32 {
            return sure(true);
        }
        let is_site_style = first.is_some_and(|(text, x, y)| {
            x > I as usize
                && text.starts_with(char::is_lowercase)
                && rules.point(x, y) == Some(rules.centre())
        });
        let reading = if is_site_style {
            "with a column I"
        } else {
            "as GTP vertices, without a column I"
        };
        let warning = format!(
            "the moves do not show whether the letter I is a column and were read {reading}; \
             to be sure, add the line '# columns: gtp' or '# columns: with-i'"
        );
        Columns {
            skips_i: !is_site_style,
            turn,
            warning: Some(warning),
        }
    }

    /// One game from one list.
    pub(super) fn draft<'a>(&self, list: &'a str) -> Parsed<'a, Draft<'a>> {
        let mut draft = Draft::new(list);
        if is_offsets(list) {
            read_offsets(list, &mut draft)?;
        } else if is_letter_pairs(list) {
            read_turns(list, &mut draft)?;
        } else {
            draft.warnings.extend(self.warning.clone());
            self.read_vertices(list, &mut draft)?;
        }
        Ok(draft)
    }

    fn read_vertices<'a>(&self, list: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
        let mut color = None;
        draft.info.result = leading_result(list, self.turn).map(|(result, _)| result);
        let mut words = words(list)
            .skip(draft.info.result.is_some().into())
            .map(|word| {
                if word.starts_with("0.5") {
                    word
                } else {
                    unnumbered(word)
                }
            })
            .filter(|word| !word.is_empty())
            .peekable();
        while let Some(word) = words.next() {
            let is_last = words.peek().is_none();
            if let Some(cells) = lettered(word) {
                for (text, cell) in cells {
                    draft.push(text, color, self.place(text, cell)?)?;
                }
                color = None;
            } else if word.eq_ignore_ascii_case("pass") {
                draft.push(word, color.take(), Cell::Pass)?;
            } else if !is_last && let Some(named) = parse_color(word.trim_end_matches(':')) {
                color = Some(named);
            } else if is_last
                && word.len() > 1
                && let Some(result) = GameResult::parse(word)
            {
                draft.info.result = Some(result);
            } else {
                return Err(not_a_move(word, "a letter and a row number, as in D4"));
            }
        }
        Ok(())
    }

    fn place<'a>(&self, text: &'a str, cell: Cell) -> Parsed<'a, Cell> {
        match cell {
            Cell::FromBottom(I, _) if self.skips_i => {
                Err(not_a_move(text, "a GTP vertex, which has no column I"))
            }
            Cell::FromBottom(x, y) if self.skips_i && x > I => Ok(Cell::FromBottom(x - 1, y)),
            _ => Ok(cell),
        }
    }
}

fn not_a_move<'a>(word: &'a str, expected: &str) -> Fault<'a> {
    Fault::new(
        word,
        format!("{} is not a move: expected {expected}", quoted(word)),
    )
}

fn read_offsets<'a>(list: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let value = |word| offset(word).ok_or_else(|| not_a_move(word, "a whole number"));
    let mut words = words(list);
    while let Some(x) = words.next() {
        let y = words
            .next()
            .ok_or_else(|| not_a_move(x, "a pair of offsets, as in 1,-2"))?;
        let text = &list[list.offset(x)..list.offset(y) + y.len()];
        draft.push(text, None, Cell::FromCentre(value(x)?, value(y)?))?;
    }
    // Gomocup's lists set each pair apart. Other numbers may be any table.
    let is_pair = |word: &str| word.trim_end_matches(',').matches(',').count() == 1;
    let first_line = list.lines().next().unwrap_or_default();
    let mut spaced = first_line.split_whitespace();
    if !(spaced.next().is_some_and(is_pair) && spaced.next().is_some_and(is_pair)) {
        let warning = "the numbers were read as stones, each a pair of offsets from the centre";
        draft.warnings.push(warning.to_owned());
    }
    Ok(())
}

/// Cloudict's cell. Unlike SGF's, its rows count from the bottom.
fn column_and_row(input: &str) -> IResult<&str, Cell, ()> {
    (letter, letter)
        .map(|(x, y)| Cell::FromBottom(x, y))
        .parse(input)
}

/// Letter pairs. Words of several stones are whole turns, and so show the colours.
fn read_turns<'a>(list: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let shows_turns = words(list).any(|word| word.len() > 2);
    for (word, color) in words(list).zip(Color::BOTH.into_iter().cycle()) {
        let cells = cells(word, column_and_row);
        for (text, cell) in cells.ok_or_else(|| not_a_move(word, "pairs of letters, as in JJ"))? {
            draft.push(text, shows_turns.then_some(color), cell)?;
        }
    }
    Ok(())
}

/// Whether the first lines are openings or games of their own rather than one wrapped game.
fn is_game_a_line<'a>(lines: impl Iterator<Item = &'a str>, turn: usize) -> bool {
    let [first, second, ref more @ ..] = lines.take(3).collect::<Vec<_>>()[..] else {
        return false;
    };
    let have_results = match [first, second].map(|line| leading_result(line, turn)) {
        // Two lines may as well be the stones of each colour.
        [Some((upper, many)), Some((lower, few))] if more.is_empty() => {
            [upper.winner(), lower.winner()] != Color::BOTH.map(Some) || many.abs_diff(few) > 1
        }
        results => results.iter().all(Option::is_some),
    };
    let is_whole = |line: &str| {
        let is_run = words(line)
            .next()
            .and_then(lettered)
            .is_some_and(|cells| cells.len() > 2);
        is_run || (is_offsets(line) && words(line).count() > 2)
    };
    let stones = |line| {
        let stones = words(line).filter(|word| lettered(word).is_some() || is_letter_pairs(word));
        stones.map(unnumbered).take(WORD_STONES).collect::<Vec<_>>()
    };
    // One game has no point twice, though a slip may repeat one.
    let (upper, lower) = (stones(first), stones(second));
    let start_alike = !upper.is_empty() && upper.first() == lower.first();
    let shared = upper.iter().filter(|stone| lower.contains(stone)).count();
    have_results || start_alike || shared > 1 || is_whole(first) || is_whole(second)
}

pub(super) fn drafts<'a>(text: &'a str, rules: &Rules, mode: Lines) -> Drafts<'a> {
    let Some(first) = text.lines().find(|line| !is_title(line)) else {
        return Box::new(iter::empty());
    };
    let (titles, body) = text.split_at(text.offset(first));
    let mut title = titles.lines().rfind(|line| words(line).next().is_some());
    let columns = Columns::of(text, iter::once(body), rules);
    let lines = body.lines().filter(|line| words(line).next().is_some());
    let lists: Box<dyn Iterator<Item = &str>> =
        if mode == Lines::GameEach || is_game_a_line(lines.clone(), columns.turn) {
            Box::new(lines)
        } else {
            Box::new(iter::once(body))
        };
    Box::new(lists.map(move |list| {
        let mut draft = columns.draft(list)?;
        draft.title = title.take();
        Ok(draft)
    }))
}
