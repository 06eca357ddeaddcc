//! Reading a table of won positions.

use std::path::Path;

use crate::engine::Options;
use crate::files::{self, FileError};
use crate::notation::{Table, decode_text, parse_color, parse_lettered, parse_vertex, quoted};
use crate::rules::{Color, Point, Position, Rules};

const LIMIT_MIB: usize = 16;
const NO_COLUMN: &str = "it needs a `moves` or `stones` column, or `black` and `white`";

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

/// Spreadsheets may write a whole number as `3.0`.
fn turns(field: &str) -> Result<u32, String> {
    let number = field
        .parse()
        .ok()
        .filter(|&n: &f64| f64::from(n as u32) == n);
    (number.map(|n| n as u32)).ok_or_else(|| format!("{} is no number of turns", quoted(field)))
}

fn position<'a>(rules: Rules, field: impl Fn(&str) -> Option<&'a str>) -> Result<Position, String> {
    let mut stones = Vec::new();
    if let Some(played) = field("stones").map(points).or(field("moves").map(vertices)) {
        let colors = (0..).map(|i| rules.turn_at(i).0);
        stones.extend(colors.zip(played?));
    } else {
        for color in Color::BOTH {
            let list = field(color.name()).ok_or(NO_COLUMN)?;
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

fn parse(path: &Path, options: &Options) -> Result<Vec<Puzzle>, String> {
    let bytes = files::read(path, LIMIT_MIB).map_err(|error| error.to_string())?;
    let text = decode_text(&bytes, options.charset());
    let table = Table::find(&text, &["stones", "moves", "black"], text.len()).ok_or(NO_COLUMN)?;
    let puzzle = |line, row| {
        let fields = table.fields(row, 1)?;
        let field = |name: &str| fields.get(table.column(&[name])?).copied();
        if field("stones").or(field("moves")) == Some("") {
            return Err("this row has no moves".to_owned());
        }
        let turns = field("turns").filter(|word| !word.is_empty()).map(turns);
        Ok(Puzzle {
            line,
            position: position(*options.rules(), field)?,
            turns: turns.transpose()?,
        })
    };
    let puzzles = (table.rows()).map(|(line, row)| {
        puzzle(line, row).map_err(|cause: String| format!("line {line}: {cause}"))
    });
    let puzzles: Vec<Puzzle> = puzzles.collect::<Result<_, _>>()?;
    if puzzles.is_empty() {
        return Err("it holds no puzzle below a header line".to_owned());
    }
    Ok(puzzles)
}

pub(super) fn read(path: &Path, options: &Options) -> Result<Vec<Puzzle>, FileError> {
    parse(path, options).map_err(|cause| FileError::at(path, cause))
}
