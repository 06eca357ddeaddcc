//! PlayOK's text, which has the tags of chess's PGN, and its links.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use nom::Offset;

use super::draft::{Cell, Draft, Entry};
use super::move_list::{cells, unnumbered};
use super::reader::{Drafts, Next, filled_lines};
use super::{Fault, GameResult, Parsed};
use crate::notation::{decode_text, quoted};

const GOMOKU: &str = "61";
const SIDE: usize = 15;
const LINK: &str = "?g=gm";

/// The name and value of a line such as `[Black "player1"]`.
fn tag(line: &str) -> Option<(&str, &str)> {
    let inside = line.trim().strip_prefix('[')?.strip_suffix("\"]")?;
    let (name, value) = inside.split_once('"')?;
    Some((name.trim(), value))
}

pub(super) fn find(text: &str) -> Option<usize> {
    let is_game_type = |line: &&str| tag(line).is_some_and(|(name, _)| name == "GameType");
    let game_type = filled_lines(text).find(is_game_type)?;
    let above = text[..text.offset(game_type)].lines().rev();
    let above = above.filter(|line| !line.trim().is_empty());
    let first = above.take_while(|line| tag(line).is_some()).last();
    Some(text.offset(first.unwrap_or(game_type)))
}

pub(super) fn read(text: &str) -> Next<'_> {
    let start_of = |line: Option<&str>| line.map_or(text.len(), |line| text.offset(line));
    let mut lines = filled_lines(text);
    let moves = start_of(lines.find(|line| tag(line).is_none()));
    let end = start_of(lines.find(|line| tag(line).is_some()));
    Ok((draft(&text[..moves], &text[moves..end]), &text[end..]))
}

fn draft<'a>(tags: &'a str, moves: &'a str) -> Parsed<'a, Draft<'a>> {
    let get = |wanted: &str| {
        let found = tags.lines().filter_map(tag).find(|tag| tag.0 == wanted);
        found.map_or("", |tag| tag.1).trim_matches('?')
    };
    let mut kind = get("GameType").split(',').map(str::trim);
    if kind.next() != Some(GOMOKU) {
        let kind = quoted(get("GameType"));
        let cause = format!("PlayOK's game type {kind} is not Gomoku, which is {GOMOKU}");
        return Err(Fault::new(tags, cause));
    }
    let side = kind.next().and_then(|side| side.parse().ok());
    let mut draft = Draft::of_five(tags, side.unwrap_or(SIDE));
    // Words alternate between two seats, and the tags name the seats, not the colours.
    let (mut slots, mut is_swapped, mut ending) = (0, false, None);
    let words = moves.split_whitespace().map(unnumbered);
    for word in words.filter(|word| !word.is_empty()) {
        match word {
            "1-0" | "0-1" | "1/2-1/2" | "*" => {
                ending = Some(word);
                break;
            }
            "white" | "black" | "--" => {}
            _ => {
                is_swapped = slots % 2 != draft.moves.len() % 2;
                read_cells(word, &mut draft)?;
            }
        }
        slots += 1;
    }
    if ending.is_none() {
        draft.may_be_cut("the PlayOK record stops before its result");
    }
    let info = &mut draft.info;
    (info.black, info.white) = (get("Black").to_owned(), get("White").to_owned());
    (info.event, info.date) = (get("Event").to_owned(), get("Date").replace('.', "-"));
    info.result = GameResult::parse(get("Result")).or(ending.and_then(GameResult::parse));
    if is_swapped {
        std::mem::swap(&mut info.black, &mut info.white);
        if let Some(GameResult::Win(color, _)) = &mut info.result {
            *color = !*color;
        }
    }
    Ok(draft)
}

/// Adds the moves of a word such as `h8` or `h8i9j10`.
pub(super) fn read_cells<'a>(word: &'a str, draft: &mut Draft<'a>) -> Parsed<'a, ()> {
    let cause = || format!("{} is not a move: expected a cell such as h8", quoted(word));
    let cells = cells(word, Cell::lettered).ok_or_else(|| Fault::new(word, cause()))?;
    let mut cells = cells.into_iter();
    cells.try_for_each(|(text, cell)| draft.alternate(text, cell))
}

/// The game of each link in the text, if there is one outside its comments.
pub(super) fn links(text: &str) -> Option<Drafts<'_>> {
    let lines = filled_lines(text).filter(|line| !line.starts_with('#'));
    let mut links = lines.flat_map(|line| line.split(LINK).skip(1)).peekable();
    links.peek()?;
    Some(Box::new(links.map(link)))
}

/// Reads what follows [`LINK`].
fn link(rest: &str) -> Parsed<'_, Draft<'_>> {
    let is_end = |c: char| c.is_whitespace() || "#&\"'<>)]".contains(c);
    let start = ["+", "%2B", "%20", " "].into_iter();
    if let Some(moves) = start.filter_map(|gap| rest.strip_prefix(gap)).next() {
        let mut draft = Draft::of_five(rest, SIDE);
        read_cells(moves.split(is_end).next().unwrap_or(moves), &mut draft)?;
        return Ok(draft);
    }
    let fault = |cause: &str| Fault::new(rest, format!("in this PlayOK link, {cause}"));
    let code = rest.strip_prefix('.').and_then(|s| s.split(is_end).next());
    let code = code.ok_or_else(|| fault("there are no moves, only the number of a game"))?;
    // Links may escape or replace the two digits that are not letters, and the padding.
    let spellings = [
        ("%2B", "+"),
        ("%2F", "/"),
        ("%3D", ""),
        ("-", "+"),
        ("_", "/"),
        ("=", ""),
    ];
    let code = (spellings.iter()).fold(code.to_owned(), |code, (from, to)| code.replace(from, to));
    let bytes = BASE64_STANDARD_NO_PAD.decode(code);
    let bytes = bytes.map_err(|_| fault("the Base64 text is damaged"))?;
    let text = decode_text(&bytes, None);
    let start = find(&text).ok_or_else(|| fault("there is no record"))?;
    let inner = read(&text[start..]).and_then(|(draft, _)| draft);
    let inner = inner.map_err(|inner| fault(&inner.cause))?;
    let mut draft = Draft::of_five(rest, SIDE);
    let unspelled = |entry: &Entry<'_>| Entry {
        text: &rest[..0],
        color: entry.color,
        cell: entry.cell,
    };
    draft.moves.extend(inner.moves.iter().map(unspelled));
    (draft.size, draft.info, draft.warnings) = (inner.size, inner.info, inner.warnings);
    draft.is_cut = inner.is_cut;
    Ok(draft)
}
