//! What SGF's properties mean, in every dialect that k-in-a-row programs write.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;

use super::syntax::{Property, main_line, unescape};
use super::{EXACT, FREE_ORDER, VERSION, VERSION_PROPERTY};
use crate::notation::record::draft::{Cell, Draft};
use crate::notation::record::move_list::cells;
use crate::notation::record::{Fault, GameResult, Parsed, WinBy};
use crate::notation::{GameNameError, parse_color, parse_game, parse_size, quoted};
use crate::rules::{Color, Rules, WinRule};

/// Each may be a range as large as the board, so their number bounds the work.
const MAX_SETUP_VALUES: usize = 2000;

/// Reads the tree at the start of `text`, and returns the text after it.
pub(in crate::notation::record) fn read(text: &str) -> Parsed<'_, (Draft<'_>, &str)> {
    let (properties, rest) = main_line(text)?;
    let mut draft = Draft::new(text);
    read_game(&properties, &mut draft)?;
    let is_setup = |property: &&Property<'_>| matches!(&property.name[..], "AB" | "AW" | "AE");
    if let Some(excess) = properties.iter().filter(is_setup).nth(MAX_SETUP_VALUES) {
        let cause = format!("a set-up may have at most {MAX_SETUP_VALUES} values");
        return Err(Fault::new(excess.value, cause));
    }
    for &Property {
        node,
        ref name,
        value,
    } in &properties
    {
        let line = || unescape(value).replace('\n', " ");
        let info = &mut draft.info;
        match name.as_str() {
            "B" => read_move(value, Color::Black, &mut draft)?,
            "W" => read_move(value, Color::White, &mut draft)?,
            "AB" => read_setup(value, Some(Color::Black), &mut draft)?,
            "AW" => read_setup(value, Some(Color::White), &mut draft)?,
            "AE" => read_setup(value, None, &mut draft)?,
            "PL" if draft.moves.is_empty() => draft.first = parse_color(value.trim()),
            "PB" => info.black = line(),
            "PW" => info.white = line(),
            "EV" => info.event = line(),
            "DT" => info.date = line(),
            "RE" => info.result = GameResult::parse(value),
            "C" | "GC" if node <= 1 && info.comment.is_empty() => info.comment = unescape(value),
            _ => {}
        }
    }
    Ok((draft, rest))
}

/// Reads what the record says of its game and board.
fn read_game<'a>(properties: &[Property<'a>], draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let get = |name: &str| {
        let property = properties.iter().find(|property| property.name == name);
        property
            .map(|property| property.value.trim())
            .filter(|value| !value.is_empty())
    };
    if let Some(version) = get(VERSION_PROPERTY)
        && !version
            .parse::<u32>()
            .is_ok_and(|version| version <= VERSION)
    {
        let cause = format!(
            "a newer inarow wrote this record (version {}); this one reads version {VERSION}",
            quoted(version)
        );
        return Err(Fault::new(version, cause));
    }
    if let Some(size) = get("SZ") {
        let parsed = parse_size(&size.replace(' ', "").replace(':', "x"));
        let not_a_size = |_| {
            Fault::new(
                size,
                format!("{} is not a size: expected N or W:H", quoted(size)),
            )
        };
        draft.size = Some(parsed.map_err(not_a_size)?);
    }
    // GM says little: Gomoku is found under 1, 4 and 5, and Connect6 under 1, 4 and 511.
    draft.usual_side = Some(if get("GM") == Some("1") { 19 } else { 15 });
    let is_little_golem = get("EV").is_some_and(|event| event.starts_with("connect6."));
    if get("GM") == Some("511") || is_little_golem {
        draft.named = Some(Rules::CONNECT6);
    }
    match get("RU") {
        Some(rules) => read_rules(rules, draft),
        None => Ok(()),
    }
}

/// Reads `RU`. Rules of other games, such as the `Japanese` that Go editors add, say nothing.
fn read_rules<'a>(value: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let text = unescape(value).to_ascii_lowercase();
    let mut words = text.split_whitespace();
    let name = words.next().unwrap_or_default();
    let mut rules = match (name, parse_game(name)) {
        (_, Ok(rules)) => rules,
        (_, Err(GameNameError::Rules(error))) => return Err(Fault::new(value, error)),
        // The numbers are Gomocup's rule codes.
        ("0" | "freestyle", _) => Rules::GOMOKU,
        ("1" | "standard", _) => Rules::GOMOKU_STANDARD,
        ("4" | "rif", _) => Rules::RENJU,
        ("8" | "9" | "caro", _) => {
            return Err(Fault::new(value, "Caro is not a game that inarow plays"));
        }
        _ => return Ok(()),
    };
    let mut board = name
        .contains(':')
        .then_some((rules.width(), rules.height()));
    for word in words {
        match word {
            EXACT => {
                rules = rules
                    .with_win_rule(WinRule::Exact)
                    .map_err(|error| Fault::new(value, error))?
            }
            FREE_ORDER => draft.free_order = true,
            _ => {
                board = parse_size(word)
                    .ok()
                    .filter(|_| word.contains('x'))
                    .or(board)
            }
        }
    }
    if let Some((width, height)) = board {
        let side = width.max(height);
        match draft.size {
            Some(size) if size == (side, side) => draft.padded_height = Some(side),
            Some((w, h)) if (w, h) != (width, height) => {
                let cause = format!("RU gives a {width}x{height} board and SZ gives {w}x{h}");
                return Err(Fault::new(value, cause));
            }
            _ => {}
        }
        draft.size = board;
    }
    draft.named = Some(rules);
    Ok(())
}

fn read_move<'a>(value: &'a str, color: Color, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let value = value.trim();
    if value.is_empty() || value.eq_ignore_ascii_case("pass") {
        return draft.push(value, Some(color), Cell::Pass);
    }
    if value.eq_ignore_ascii_case("resign") {
        draft.info.result = Some(GameResult::Win(!color, WinBy::Resignation));
        return Ok(());
    }
    for word in value.split([' ', ',']).filter(|word| !word.is_empty()) {
        // Little Golem's swap would otherwise pass for two points.
        let pairs = || cells(word, Cell::letter_pair).filter(|_| word != "swap");
        let cells = cells(word, Cell::lettered).or_else(pairs);
        for (text, cell) in cells.ok_or_else(|| not_a_point(value))? {
            draft.push(text, Some(color), cell)?;
        }
    }
    Ok(())
}

/// Adds stones of `color` to the set-up or, with `None`, clears points.
fn read_setup<'a>(value: &'a str, color: Option<Color>, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let text = value.trim();
    if text.is_empty() {
        return Ok(());
    }
    if !draft.moves.is_empty() {
        return Err(Fault::new(
            value,
            "stones are added or removed after the first move",
        ));
    }
    let range = (
        Cell::letter_pair,
        opt(preceded(char(':'), Cell::letter_pair)),
    );
    let cells = match all_consuming(range).parse(text) {
        Ok((_, (Cell::FromTop(x0, y0), Some(Cell::FromTop(x1, y1))))) => (y0.min(y1)..=y0.max(y1))
            .flat_map(|y| (x0.min(x1)..=x0.max(x1)).map(move |x| Cell::FromTop(x, y)))
            .collect(),
        Ok((_, (cell, _))) => vec![cell],
        Err(_) => vec![
            all_consuming(Cell::lettered)
                .parse(text)
                .map_err(|_| not_a_point(text))?
                .1,
        ],
    };
    for cell in cells {
        match color {
            Some(color) => draft.setup.insert(cell, (color, text)),
            None => draft.setup.remove(&cell),
        };
    }
    Ok(())
}

fn not_a_point(value: &str) -> Fault<'_> {
    Fault::new(
        value,
        format!(
            "{} is not a point: expected two letters, as in hh",
            quoted(value)
        ),
    )
}
