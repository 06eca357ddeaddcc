//! Writing SGF that Go programs open: `GM[1]`, a square board and one stone a node.

use super::{EXACT, FREE_ORDER, VERSION, VERSION_PROPERTY};
use crate::notation::record::{GameResult, RecordInfo};
use crate::notation::{game_name, parse_game};
use crate::rules::{Color, Game, Point};

const MOVES_A_LINE: usize = 12;

/// The game as SGF, with no final newline and no blank line, so that it fits a GTP reply.
///
/// [`read_record`](crate::notation::read_record) gives the same game back, less its
/// filler passes. A rectangle is padded to a square, at the top or the right,
/// since GoGui opens no other board; `RU` holds its true size.
pub fn write_sgf(game: &Game, info: &RecordInfo) -> String {
    let (rules, start) = (game.rules(), game.start());
    let side = rules.width().max(rules.height());
    let letters = |point: Point| -> String {
        let letter = |index: usize| char::from(b'a' + index as u8);
        [point.x(), side - 1 - point.y()]
            .map(letter)
            .iter()
            .collect()
    };
    let mut sgf = format!(
        "(;FF[4]GM[1]CA[UTF-8]AP[inarow:{}]{VERSION_PROPERTY}[{VERSION}]SZ[{side}]RU[{}]",
        env!("CARGO_PKG_VERSION"),
        rules_text(game),
    );
    let result = info
        .result
        .or(game.position().outcome().map(GameResult::from));
    let result = result.map(|result| result.to_string()).unwrap_or_default();
    let lines = [
        ("PB", &info.black),
        ("PW", &info.white),
        ("RE", &result),
        ("EV", &info.event),
        ("DT", &info.date),
    ];
    let mut notes: String = lines
        .iter()
        .map(|(name, text)| property(name, &text.replace('\n', " ")))
        .collect();
    notes += &property("C", &info.comment);
    let mut setup = String::new();
    for color in Color::BOTH {
        let stones: Vec<String> = start.stones(color).iter().map(letters).collect();
        if !stones.is_empty() {
            setup += &format!("A{}[{}]", initial(color), stones.join("]["));
        }
    }
    if !setup.is_empty() || start.to_move() == Color::White {
        setup += &format!("PL[{}]", initial(start.to_move()));
    }
    let nodes: Vec<String> = game
        .moves()
        .map(|played| {
            format!(
                ";{}[{}]",
                initial(played.color),
                played.point.map(letters).unwrap_or_default()
            )
        })
        .collect();
    let moves = nodes.chunks(MOVES_A_LINE).map(<[String]>::concat);
    for line in [notes, setup]
        .into_iter()
        .chain(moves)
        .filter(|line| !line.is_empty())
    {
        sgf.push('\n');
        sgf += &line;
    }
    sgf + ")"
}

fn initial(color: Color) -> char {
    ['B', 'W'][color]
}

/// The game's name, then whatever the name and `SZ` leave unsaid.
fn rules_text(game: &Game) -> String {
    let rules = game.rules();
    let mut words = vec![game_name(rules)];
    let carries_size = words[0].contains(':');
    if parse_game(&words[0]).is_ok_and(|named| !named.same_game(rules)) {
        words.push(EXACT.to_owned());
    }
    if rules.width() != rules.height() && !carries_size {
        words.push(format!("{}x{}", rules.width(), rules.height()));
    }
    let mut strict = Game::from(game.start().clone());
    let is_in_turn = game.moves().all(|played| match played.point {
        Some(point) => strict.play(played.color, &[point]).is_ok(),
        None => strict.pass(played.color).is_ok(),
    });
    if !is_in_turn {
        words.push(FREE_ORDER.to_owned());
    }
    words.join(" ")
}

/// A text property, or nothing for an empty text.
fn property(name: &str, text: &str) -> String {
    let escape = |line: &str| {
        let line = line
            .replace(char::is_control, " ")
            .replace('\\', "\\\\")
            .replace(']', "\\]");
        // An empty line would end a GTP reply, so it is written as an escaped space.
        if line.trim().is_empty() {
            "\\ ".to_owned()
        } else {
            line
        }
    };
    let lines: Vec<String> = text.trim().lines().map(escape).collect();
    match lines.is_empty() {
        true => String::new(),
        false => format!("{name}[{}]", lines.join("\n")),
    }
}
