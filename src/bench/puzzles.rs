//! Won positions, which the engine must prove and then win against its own defence.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Sheet;
use crate::engine::{Engine, Options, Verdict};
use crate::files;
use crate::notation::{decode_text, parse_color, parse_lettered, quoted};
use crate::rules::{Color, Game, Outcome, Point, Position, Rules};

const LIMIT_MIB: usize = 16;

struct Puzzle {
    line: usize,
    position: Position,
    /// The most turns that the win should take, if the file says.
    turns: Option<u32>,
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

fn position<'a>(rules: Rules, field: impl Fn(&str) -> Option<&'a str>) -> Result<Position, String> {
    let mut stones = Vec::new();
    if let Some(moves) = field("stones") {
        let colors = (0..).map(|i| rules.turn_at(i).0);
        stones.extend(colors.zip(points(moves)?));
    } else {
        for color in Color::BOTH {
            let list =
                field(color.name()).ok_or("it needs a `stones` column, or `black` and `white`")?;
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

fn read(path: &Path, rules: Rules) -> Result<Vec<Puzzle>, String> {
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

pub(crate) fn solve(sheet: &mut Sheet, path: &Path, options: &Options) -> io::Result<()> {
    let puzzles = read(path, *options.rules());
    let puzzles =
        puzzles.map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))?;
    let (mut proved, mut won, mut slow, mut longest) = (0, 0, 0, Duration::ZERO);
    for puzzle in &puzzles {
        let mut engine = Engine::new(options.clone());
        engine.load(Game::from(puzzle.position.clone()));
        let start = Instant::now();
        let first = engine.play_turn().map_err(io::Error::other)?;
        longest = longest.max(start.elapsed());
        let is_proved = matches!(
            first.analysis.and_then(|a| a.verdict),
            Some(Verdict::Win(_))
        );
        let (attacker, mut turns) = (puzzle.position.to_move(), 1);
        while is_proved && engine.game().position().outcome().is_none() {
            turns += u32::from(engine.game().position().to_move() == attacker);
            engine.play_turn().map_err(io::Error::other)?;
        }
        let is_won = engine.game().position().outcome().and_then(Outcome::winner) == Some(attacker);
        if !is_won {
            let fault = if is_proved {
                "proved but not won"
            } else {
                "not proved"
            };
            sheet.figure(&format!("line {}", puzzle.line), fault)?;
        }
        proved += usize::from(is_proved);
        won += usize::from(is_won);
        slow += usize::from(puzzle.turns.is_some_and(|most| turns > most));
    }
    sheet.figure(
        "puzzles proved on the first turn",
        format_args!("{proved} of {}", puzzles.len()),
    )?;
    sheet.tally("proved puzzles won when played out", won, proved)?;
    sheet.figure("won in more turns than the file gives", slow)?;
    sheet.figure(
        "longest first turn",
        format_args!("{:.3} s", longest.as_secs_f64()),
    )
}
