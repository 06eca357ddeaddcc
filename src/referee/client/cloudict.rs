//! Drives an engine that speaks Cloudict's protocol, as ConnectMore does: the
//! whole game is sent again for every turn.

use std::time::Instant;

use super::driver::{Answer, Client, TimeLeft};
use crate::notation::quoted;
use crate::referee::fault::Fault;
use crate::referee::process::Process;
use crate::rules::{Game, Move, Point, Rules};

pub(super) struct Cloudict {
    process: Process,
    /// Cloudict itself writes a lone stone row first, unlike the stones of a pair.
    swaps_lone_stone: bool,
}

impl Cloudict {
    pub(super) fn greet(
        mut process: Process,
        init: &[String],
        deadline: Instant,
    ) -> Result<Cloudict, Fault> {
        process.send("name", deadline)?;
        let swaps_lone_stone = loop {
            if let Some(name) = process.read_line(deadline)?.strip_prefix("name ") {
                break name.starts_with("Cloudict");
            }
        };
        for command in init {
            process.send(command, deadline)?;
        }
        Ok(Cloudict {
            process,
            swaps_lone_stone,
        })
    }

    /// The answer in a line that is wholly `move` and one word. The help text has an indented one.
    fn parse_move(&self, line: &str) -> Option<Answer> {
        let word = line
            .strip_prefix("move ")
            .filter(|word| !word.contains(' '))?;
        let point = |column: u8, row: u8| {
            let [x, y] = [column, row].map(|letter| usize::from(letter.wrapping_sub(b'A')));
            Rules::CONNECT6.point(x, y)
        };
        let points = match *word.as_bytes() {
            [row, column] if self.swaps_lone_stone => vec![point(column, row)],
            [a, b] => vec![point(a, b)],
            [a, b, c, d] if (a, b) == (c, d) => vec![point(a, b)],
            [a, b, c, d] => vec![point(a, b), point(c, d)],
            _ => vec![None],
        };
        Some(match points.into_iter().collect() {
            Some(points) => Answer::Turn(points),
            None => Answer::Unreadable(format!("{} is not a move on the board", quoted(word))),
        })
    }
}

fn letters(point: Point) -> [char; 2] {
    [point.x(), point.y()].map(|index| char::from(b'A' + index as u8))
}

impl Client for Cloudict {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        // Only to learn that the engine still lives: `name` alone is answered at once.
        self.process.send("name", deadline)?;
        while !self.process.read_line(deadline)?.starts_with("name ") {}
        Ok(())
    }

    fn prepare(
        &mut self,
        game: &Game,
        _: Option<TimeLeft>,
        deadline: Instant,
    ) -> Result<(), Fault> {
        let moves: Vec<Move> = game.moves().collect();
        let mut lines = vec!["new xxx".to_owned()];
        for turn in moves.chunk_by(|a, b| a.color == b.color) {
            // A lone stone is sent twice.
            let ends = [turn[0], turn[turn.len() - 1]];
            let stones = ends.iter().filter_map(|played| played.point);
            let word: String = stones.flat_map(letters).collect();
            lines.push(format!("{} {word}", turn[0].color.name()));
        }
        self.process.send(&lines.join("\n"), deadline)
    }

    fn think(&mut self, _: &Game, deadline: Instant) -> Result<Answer, Fault> {
        self.process.send("next", deadline)?;
        let mut attempt = None;
        loop {
            let line = match self.process.read_line(deadline) {
                Err(Fault::Timeout) => return attempt.ok_or(Fault::Timeout),
                line => line?,
            };
            if let Some(answer) = self.parse_move(&line) {
                return Ok(answer);
            } else if line.starts_with("move") {
                attempt = Some(Answer::Unreadable(format!(
                    "{} is not a move",
                    quoted(&line)
                )));
            }
        }
    }
}
