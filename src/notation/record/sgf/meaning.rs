//! What the main line of an SGF record says of its game, in every dialect that programs write.

use super::build::build;
use super::ruleset::Ruleset;
use super::syntax::{Property, Token, Tokens, unescape};
use super::values::{MoveReader, is_resignation, point_list};
use super::{SETUPS, VERSION, VERSION_PROPERTY, named};
use crate::notation::record::draft::{Body, Cell, Draft, Family};
use crate::notation::record::reader::Next;
use crate::notation::record::{Fault, GameResult, Parsed, WinBy};
use crate::notation::{parse_color, parse_size, quoted};
use crate::rules::{Color, Rules};

/// The most values on a main line.
const MAX_VALUES: usize = 100_000;
/// Each may be a range as large as the board, so their number bounds the work.
const MAX_SETUP_VALUES: usize = 2000;

/// Enough stones of a line to show how long its turns are.
const TELLING_STONES: usize = 6;

/// Finds the colours of the first stones of a tree's longest line.
#[derive(Default)]
struct LongestLine {
    line: Vec<Color>,
    /// The length of `line` at each open bracket.
    forks: Vec<usize>,
    longest: Vec<Color>,
}

impl LongestLine {
    fn follow(&mut self, token: &Token<'_>) {
        match token {
            _ if self.longest.len() >= TELLING_STONES => {}
            Token::Open => self.forks.push(self.line.len()),
            Token::Close => self.line.truncate(self.forks.pop().unwrap_or(0)),
            Token::Property(property) => {
                let entries = MoveReader::default().read(property).ok().flatten();
                let stones = entries.into_iter().flatten();
                let stones = stones.filter(|entry| entry.cell != Cell::Pass && entry.text != "tt");
                self.line.extend(stones.filter_map(|entry| entry.color));
                if self.line.len() > self.longest.len() {
                    self.longest.clone_from(&self.line);
                }
            }
            Token::Node => {}
        }
    }
}

/// Reads the tree at the start of `text`.
pub(in crate::notation::record) fn read(text: &str) -> Next<'_> {
    // The main line takes the first variation at each fork, so it is all before the first `)`.
    let (mut tokens, mut properties, mut on_main_line) = (Tokens::new(text), Vec::new(), true);
    let mut lines = LongestLine::default();
    while let Some(token) = tokens.next()? {
        lines.follow(&token);
        match token {
            Token::Property(excess) if on_main_line && properties.len() == MAX_VALUES => {
                let cause = format!("a main line may have at most {MAX_VALUES} values");
                return Err(Fault::new(excess.value, cause));
            }
            Token::Property(property) if on_main_line => properties.push(property),
            Token::Close => on_main_line = false,
            _ => {}
        }
    }
    let mut draft = draft(text, &properties);
    if let Ok(draft) = &mut draft {
        draft.longest_line = lines.longest;
    }
    Ok((draft, tokens.rest))
}

fn draft<'a>(text: &'a str, properties: &[Property<'a>]) -> Parsed<'a, Draft<'a>> {
    let mut draft = Draft::new(text);
    draft.body = Body::Text(text, build);
    read_game(properties, &mut draft)?;
    let is_setup = |property: &&Property<'_>| named(&SETUPS, &property.name).is_some();
    if let Some(excess) = properties.iter().filter(is_setup).nth(MAX_SETUP_VALUES) {
        let cause = format!("a main line may have at most {MAX_SETUP_VALUES} set-up values");
        return Err(Fault::new(excess.value, cause));
    }
    let mut moves = MoveReader::default();
    for property @ &Property { ref name, value } in properties {
        let line = || unescape(value).replace('\n', " ");
        let info = &mut draft.info;
        match &name[..] {
            "PB" => info.black = line(),
            "PW" => info.white = line(),
            "EV" => info.event = line(),
            "DT" => info.date = line(),
            "RE" => info.result = GameResult::parse(value),
            "GC" if info.comment.is_empty() => info.comment = unescape(value),
            "GC" => info.comment += &format!("\n{}", unescape(value)),
            "B" | "W" if is_resignation(value) => {
                let by = WinBy::Resignation;
                info.result = parse_color(name).map(|loser| GameResult::Win(!loser, by));
            }
            "AB" | "AW" if !value.trim().is_empty() => {
                draft.setup.extend(point_list(value)?);
                draft.moves_before_setup = draft.moves.len();
            }
            _ => {
                for entry in moves.read(property)?.unwrap_or_default() {
                    draft.push(entry.text, entry.color, entry.cell)?;
                }
            }
        }
    }
    Ok(draft)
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
    draft.is_ours = get(VERSION_PROPERTY).is_some();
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
    if matches!(get("GM"), Some("4" | "5")) {
        draft.family = Family::LikelyFive;
    }
    // GoGui leaves out whatever is SGF's default: `GM[1]` and `SZ[19]`.
    let is_gogui = get("AP").is_some_and(|name| name.to_ascii_lowercase().starts_with("gogui"));
    let is_go = get("GM").map_or(is_gogui, |game| game == "1");
    draft.usual_side = Some(if is_go { 19 } else { 15 });
    let is_little_golem = get("EV").is_some_and(|event| event.starts_with("connect6."));
    if get("GM") == Some("511") || is_little_golem {
        draft.named = Some(Rules::CONNECT6);
    }
    match get("RU") {
        Some(rules) => read_rules(rules, draft),
        None => Ok(()),
    }
}

fn read_rules<'a>(value: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let found = Ruleset::parse(&unescape(value)).map_err(|error| Fault::new(value, error))?;
    let board = found.board;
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
    (draft.named, draft.free_order) = (found.rules.or(draft.named), found.free_order);
    Ok(())
}
