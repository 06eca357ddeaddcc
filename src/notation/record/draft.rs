//! A game as it was written, and its replay under given rules.

use std::collections::BTreeMap;

use nom::character::complete::{satisfy, u16 as number};
use nom::{IResult, Parser};

use super::{Fault, Parsed, RecordInfo};
use crate::notation::quoted;
use crate::rules::{Color, Game, Point, Rules};

/// Far more than a full board with a filler pass after every stone.
const MAX_MOVES: usize = 10_000;

/// A place on a board whose size may not be known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cell {
    /// Column and row from 0 at the top left.
    FromTop(i32, i32),
    /// Column and row from 0 at the bottom left.
    FromBottom(i32, i32),
    /// Right and down from the centre.
    FromCentre(i32, i32),
    Pass,
}

/// A letter as its place in the alphabet, from 0.
pub(super) fn letter(input: &str) -> IResult<&str, i32, ()> {
    satisfy(|c| c.is_ascii_alphabetic())
        .map(|c| c.to_ascii_lowercase() as i32 - 'a' as i32)
        .parse(input)
}

impl Cell {
    /// SGF's `jj`, in either case.
    pub(super) fn letter_pair(input: &str) -> IResult<&str, Cell, ()> {
        (letter, letter)
            .map(|(x, y)| Cell::FromTop(x, y))
            .parse(input)
    }

    /// `j10`, with a column I.
    pub(super) fn lettered(input: &str) -> IResult<&str, Cell, ()> {
        (letter, number)
            .map(|(x, row)| Cell::FromBottom(x, i32::from(row) - 1))
            .parse(input)
    }
}

/// One stone or pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    /// As it was written.
    pub(super) text: &'a str,
    /// `None` for whoever is to play.
    pub(super) color: Option<Color>,
    pub(super) cell: Cell,
}

/// One game of a file, parsed but not judged.
#[derive(Clone, Debug)]
pub(super) struct Draft<'a> {
    start: &'a str,
    pub(super) named: Option<Rules>,
    /// The board's width and height, if stated.
    pub(super) size: Option<(usize, usize)>,
    /// The side to assume for a one-stone game that states neither its name nor its size.
    pub(super) usual_side: Option<usize>,
    /// The rows from which [`Cell::FromTop`] counts, when a rectangle is padded to a square.
    pub(super) padded_height: Option<usize>,
    pub(super) free_order: bool,
    pub(super) setup: BTreeMap<Cell, (Color, &'a str)>,
    /// Who is to play after the set-up.
    pub(super) first: Option<Color>,
    pub(super) moves: Vec<Entry<'a>>,
    pub(super) info: RecordInfo,
    pub(super) warning: Option<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(start: &'a str) -> Draft<'a> {
        Draft {
            start,
            named: None,
            size: None,
            usual_side: None,
            padded_height: None,
            free_order: false,
            setup: BTreeMap::new(),
            first: None,
            moves: Vec::new(),
            info: RecordInfo::default(),
            warning: None,
        }
    }

    /// A fault of the game as a whole.
    pub(super) fn fault(&self, cause: impl ToString) -> Fault<'a> {
        Fault::new(self.start, cause)
    }

    pub(super) fn push(
        &mut self,
        text: &'a str,
        color: Option<Color>,
        cell: Cell,
    ) -> Parsed<'a, ()> {
        if self.moves.len() == MAX_MOVES {
            return Err(Fault::new(
                text,
                format!("a game may have at most {MAX_MOVES} moves"),
            ));
        }
        self.moves.push(Entry { text, color, cell });
        Ok(())
    }

    /// The point of an entry, or `None` for a pass.
    fn point(&self, entry: &Entry<'a>, rules: &Rules) -> Parsed<'a, Option<Point>> {
        let (width, height) = (rules.width() as i32, rules.height() as i32);
        let top = self.padded_height.map_or(height, |rows| rows as i32) - 1;
        let (x, y) = match entry.cell {
            Cell::Pass => return Ok(None),
            // SGF's older spelling of a pass.
            Cell::FromTop(19, 19) if width.max(height) <= 19 && entry.text == "tt" => {
                return Ok(None);
            }
            Cell::FromTop(x, y) => (x, top - y),
            Cell::FromBottom(x, y) => (x, y),
            Cell::FromCentre(x, y) => (width / 2 + x, top - (height / 2 + y)),
        };
        let point = usize::try_from(x).ok().zip(usize::try_from(y).ok());
        let point = point.and_then(|(x, y)| rules.point(x, y));
        point.map(Some).ok_or_else(|| {
            let is_offset = matches!(entry.cell, Cell::FromCentre(..));
            let kind = if is_offset {
                "the offset from the centre "
            } else {
                ""
            };
            let cause = format!(
                "{kind}{} is off the {width}x{height} board",
                quoted(entry.text)
            );
            Fault::new(entry.text, cause)
        })
    }

    fn starting_game(&self, rules: &Rules) -> Parsed<'a, Game> {
        let mut stones = Vec::new();
        for (&cell, &(color, text)) in &self.setup {
            let entry = Entry {
                text,
                color: None,
                cell,
            };
            stones.extend(self.point(&entry, rules)?.map(|point| (color, point)));
        }
        let game = Game::setup(*rules, &stones);
        let game = game.map_err(|error| self.fault(format!("in the set-up, {error}")))?;
        let mut position = game.position().clone();
        // Puzzles give either side the move, whatever the counts.
        let first_mover = self.moves.first().and_then(|entry| entry.color);
        let implied = first_mover.filter(|_| !stones.is_empty() && !position.is_open_turn());
        let is_filler =
            position.is_mid_turn() && self.moves.first().is_some_and(|e| e.cell == Cell::Pass);
        if let Some(color) = self.first.or(implied.filter(|_| !is_filler))
            && color != position.to_move()
        {
            position.start_turn(color);
        }
        Ok(position.into())
    }

    pub(super) fn replay(&self, rules: &Rules) -> Parsed<'a, Game> {
        let mut game = self.starting_game(rules)?;
        game.set_free_order(self.free_order);
        let mut spare_stones = 0;
        for (index, entry) in self.moves.iter().enumerate() {
            let position = game.position();
            let color = entry.color.unwrap_or(position.to_move());
            // Some records fill up the turn in which the line was made.
            let is_spare = position
                .outcome()
                .is_some_and(|end| end.winner() == Some(color))
                && position.is_mid_turn()
                && spare_stones < position.stones_left();
            let played = match self.point(entry, rules)? {
                None => game.pass(color).map(drop),
                Some(_) if is_spare => {
                    spare_stones += 1;
                    Ok(())
                }
                Some(point) => game.play(color, &[point]).map(drop),
            };
            played.map_err(|error| {
                let what = if entry.cell == Cell::Pass {
                    "pass"
                } else {
                    entry.text
                };
                let (number, what) = (index + 1, quoted(what));
                Fault::new(
                    entry.text,
                    format!("move {number} ({color} {what}) is illegal: {error}"),
                )
            })?;
        }
        game.set_free_order(false);
        Ok(game)
    }

    /// The game under exactly these rules, when its moves alone must describe it.
    pub(super) fn replay_from_empty(&self, rules: &Rules) -> Parsed<'a, Game> {
        let (width, height) = (rules.width(), rules.height());
        let stated = self
            .size
            .or(self.named.map(|named| (named.width(), named.height())));
        if let Some((w, h)) = stated.filter(|&size| size != (width, height)) {
            return Err(self.fault(format!("its board is {w}x{h}, not {width}x{height}")));
        }
        if !self.setup.is_empty() || self.free_order || self.first == Some(Color::White) {
            return Err(self.fault("set-up stones and moves out of turn cannot be used here"));
        }
        self.replay(rules)
    }
}
