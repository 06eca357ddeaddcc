//! A game as it was written, and the tree that it makes under given rules.

use nom::character::complete::{satisfy, u16 as number};
use nom::{IResult, Parser};

use super::error::{Fault, Parsed};
use crate::notation::text::sgf_escaped;
use crate::notation::{GameTree, NodeId, Note, RecordInfo, Replay, quoted};
use crate::rules::{Color, Move, Point, Rules};

/// Far more than a full board with a filler pass after every stone.
const MAX_MOVES: usize = 10_000;
/// The most nodes and notes in a tree, which bounds the memory that a record can ask for.
pub(super) const MAX_TREE: usize = 32_000_000;

/// A place on a board whose size may not be known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// What a format says of a game that its record does not name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Family {
    #[default]
    Any,
    /// One stone a turn, unless the turns show otherwise.
    LikelyFive,
    /// Five in a row.
    Five,
    /// Five in a row, with a pass in some line.
    FiveWithPasses,
}

type Builder = for<'a> fn(&'a str, &mut Draft<'a>, &Rules) -> Parsed<'a, GameTree>;

/// What a draft's tree is made from.
#[derive(Debug, Default)]
pub(super) enum Body<'a> {
    /// Its moves, which are the only line.
    #[default]
    Line,
    /// This text, by this function: its points can be read only once the board is known.
    Text(&'a str, Builder),
    /// A tree that lacks only its rules.
    Tree(Box<GameTree>),
}

/// One game of a file, parsed but not judged.
#[derive(Debug, Default)]
pub(super) struct Draft<'a> {
    start: &'a str,
    pub(super) body: Body<'a>,
    pub(super) named: Option<Rules>,
    pub(super) family: Family,
    /// The board's width and height, if stated.
    pub(super) size: Option<(usize, usize)>,
    /// The side to assume for a one-stone game that states neither its name nor its size.
    pub(super) usual_side: Option<usize>,
    /// The rows from which [`Cell::FromTop`] counts, when a rectangle is padded to a square.
    pub(super) padded_height: Option<usize>,
    pub(super) free_order: bool,
    /// The main line's set-up stones, and how many of its moves come before the last of them.
    pub(super) setup: Vec<Cell>,
    pub(super) moves_before_setup: usize,
    /// The main line.
    pub(super) moves: Vec<Entry<'a>>,
    /// The colours of the first few stones of its longest line, if it has variations.
    pub(super) longest_line: Vec<Color>,
    /// SGF properties for what a [`Body::Line`] says beyond `info`: the number of the
    /// move, or 0 for the root, in order; the name; and the plain text.
    pub(super) properties: Vec<(usize, &'static str, String)>,
    pub(super) info: RecordInfo,
    pub(super) warnings: Vec<String>,
    /// Whether it lacks the ending that its format has.
    pub(super) is_cut: bool,
    /// Whether inarow wrote it.
    pub(super) is_ours: bool,
    /// The last line of the prose that was skipped above the game.
    pub(super) title: Option<&'a str>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(start: &'a str) -> Draft<'a> {
        Draft {
            start,
            ..Draft::default()
        }
    }

    /// A game of five in a row on a square board.
    pub(super) fn of_five(start: &'a str, side: usize) -> Draft<'a> {
        Draft {
            family: Family::Five,
            size: Some((side, side)),
            ..Draft::new(start)
        }
    }

    /// A fault of the game as a whole.
    pub(super) fn fault(&self, cause: impl ToString) -> Fault<'a> {
        Fault::new(self.start, cause)
    }

    /// Whether it leaves any move to whoever is to play.
    pub(super) fn lacks_colors(&self) -> bool {
        self.moves.iter().any(|entry| entry.color.is_none())
    }

    /// Notes that the record `stops` early.
    pub(super) fn may_be_cut(&mut self, stops: &str) {
        self.warnings
            .push(format!("{stops}, so it may be cut short"));
        self.is_cut = true;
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

    /// Adds a move of a format in which colours alternate from Black.
    pub(super) fn alternate(&mut self, text: &'a str, cell: Cell) -> Parsed<'a, ()> {
        self.push(text, Some(Color::BOTH[self.moves.len() % 2]), cell)
    }

    /// The point of a cell that was written as `text`, or `None` for a pass.
    pub(super) fn point(
        &self,
        text: &'a str,
        cell: Cell,
        rules: &Rules,
    ) -> Parsed<'a, Option<Point>> {
        let (width, height) = (rules.width() as i32, rules.height() as i32);
        let top = self.padded_height.map_or(height, |rows| rows as i32) - 1;
        let (x, y) = match cell {
            Cell::Pass => return Ok(None),
            // SGF's older spelling of a pass.
            Cell::FromTop(19, 19) if width.max(height) <= 19 && text == "tt" => return Ok(None),
            Cell::FromTop(x, y) => (x, top - y),
            Cell::FromBottom(x, y) => (x, y),
            Cell::FromCentre(x, y) => (width / 2 + x, top - (height / 2 + y)),
        };
        let point = usize::try_from(x).ok().zip(usize::try_from(y).ok());
        let point = point.and_then(|(x, y)| rules.point(x, y));
        point.map(Some).ok_or_else(|| {
            let kind = match cell {
                Cell::FromCentre(..) => "the offset from the centre ",
                _ => "",
            };
            let cause = format!("{kind}{} is off the {width}x{height} board", quoted(text));
            Fault::new(text, cause)
        })
    }

    /// Makes the tree, once.
    pub(super) fn tree(&mut self, rules: &Rules) -> Parsed<'a, GameTree> {
        // A first game can be damaged beyond telling it from prose.
        if let Some(title) = self.title {
            log::warn!("the text up to {} was skipped as a title", quoted(title));
        }
        let mut tree = match std::mem::take(&mut self.body) {
            Body::Line => self.line(rules)?,
            Body::Text(text, build) => build(text, self, rules)?,
            Body::Tree(tree) => *tree,
        };
        (tree.rules, tree.free_order) = (*rules, self.free_order);
        tree.info = std::mem::take(&mut self.info);
        Ok(tree)
    }

    /// The main line alone, without its set-up.
    pub(super) fn line(&self, rules: &Rules) -> Parsed<'a, GameTree> {
        let (mut tree, mut nodes) = (GameTree::new(*rules), vec![NodeId::ROOT]);
        let mut turn_slots = 0;
        for (index, entry) in self.moves.iter().enumerate() {
            let played = Move {
                color: entry.color.unwrap_or(rules.turn_at(turn_slots).0),
                point: self.point(entry.text, entry.cell, rules)?,
            };
            turn_slots += usize::from(played.point.is_some() || rules.p() == 1);
            nodes.push(tree.add_child(nodes[index], Some(played)));
        }
        for (number, name, text) in &self.properties {
            match *name {
                "C" => tree.add_note(nodes[*number], Note::Comment(text)),
                _ => tree.add_note(nodes[*number], Note::Other(name, &sgf_escaped(text))),
            }
        }
        Ok(tree)
    }

    /// Plays the main line of the draft's tree, and points at the text of an illegal move.
    pub(super) fn replay(&self, tree: &GameTree) -> Parsed<'a, Replay> {
        tree.main_line().map_err(|error| {
            let entry = error.at.and_then(|(number, _)| self.moves.get(number - 1));
            match entry.filter(|entry| entry.cell == Cell::Pass || !entry.text.is_empty()) {
                Some(entry) => Fault::new(entry.text, error.spelled(|_| quoted(entry.text))),
                None => self.fault(error),
            }
        })
    }
}
