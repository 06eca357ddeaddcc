//! Reading a table of won positions.

use std::io;
use std::path::Path;

use crate::files;
use crate::notation::{decode_text, parse_color, parse_lettered, parse_vertex, quoted};
use crate::rules::{Color, Point, Position, Rules};

const LIMIT_MIB: usize = 16;

pub(super) struct Puzzle {
    pub(super) line: usize,
    pub(super) position: Position,
    /// The most turns that the win should take, if the file says.
    pub(super) turns: Option<u32>,
}

/// Points with column I, such as `j10,i9` or `j10i9`; `-` for none.
fn points(field: &str) -> Result<Vec<Point>, String> {
    let mut words: Vec<String> = Vec::new();
    for c in field.chars().filter(|c| !", -".contains(*c)) {
        match words.last_mut() {
            Some(word) if c.is_ascii_digit() => word.push(c),
            _ => words.push(c.into()),
        }
    }
    words
        .iter()
        .map(|word| parse_lettered(word).map_err(|e| e.to_string()))
        .collect()
}

/// GTP vertices, such as `K10 J9`.
fn vertices(field: &str) -> Result<Vec<Point>, String> {
    let words = field.split([' ', ',']).filter(|word| !word.is_empty());
    words
        .map(|word| parse_vertex(word).map_err(|e| e.to_string()))
        .collect()
}

fn position<'a>(rules: Rules, field: impl Fn(&str) -> Option<&'a str>) -> Result<Position, String> {
    let mut stones = Vec::new();
    if let Some(played) = field("stones").map(points).or(field("moves").map(vertices)) {
        let colors = (0..).map(|i| rules.turn_at(i).0);
        stones.extend(colors.zip(played?));
    } else {
        for color in Color::BOTH {
            let list = field(color.name())
                .ok_or("it needs a `moves` or `stones` column, or `black` and `white`")?;
            stones.extend(points(list)?.into_iter().map(|point| (color, point)));
        }
    }
    let mut position = Position::setup(rules, &stones).map_err(|error| error.to_string())?;
    if let Some(word) = field("attacker") {
        position.start_turn(parse_color(word).ok_or(format!("{} is no colour", quoted(word)))?);
    }
    match position.outcome() {
        Some(_) => Err("the game is over".to_owned()),
        None => Ok(position),
    }
}

fn parse(path: &Path, rules: Rules) -> Result<Vec<Puzzle>, String> {
    let text = decode_text(&files::read(path, LIMIT_MIB).map_err(|error| error.to_string())?);
    let mut rows = (1..)
        .zip(text.lines())
        .filter(|(_, row)| !row.trim().is_empty());
    let cells = |row| str::split(row, '\t').map(|cell| cell.trim().trim_matches('"'));
    let header: Vec<&str> = rows
        .next()
        .map(|(_, row)| cells(row).collect())
        .unwrap_or_default();
    let puzzles = rows.map(|(line, row)| {
        let field =
            |name: &str| cells(row).nth(header.iter().position(|h| h.eq_ignore_ascii_case(name))?);
        let turns = field("turns").map(|word| {
            word.parse()
                .map_err(|_| format!("{} is no number of turns", quoted(word)))
        });
        let puzzle = position(rules, field).and_then(|position| {
            Ok(Puzzle {
                line,
                position,
                turns: turns.transpose()?,
            })
        });
        puzzle.map_err(|cause| format!("line {line}: {cause}"))
    });
    let puzzles: Vec<Puzzle> = puzzles.collect::<Result<_, _>>()?;
    if puzzles.is_empty() {
        return Err("it holds no puzzle below a header line".to_owned());
    }
    Ok(puzzles)
}

pub(super) fn read(path: &Path, rules: Rules) -> io::Result<Vec<Puzzle>> {
    parse(path, rules).map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))
}
