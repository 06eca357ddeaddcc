//! A game tree from SGF's tokens.

use super::ruleset::is_foreign;
use super::syntax::{Property, Token, Tokens, unescape};
use super::values::{MoveReader, is_resignation, point_list};
use super::{MARKS, SETUPS, VERSION_PROPERTY, named};
use crate::notation::action::NamedOpening;
use crate::notation::record::draft::{Draft, MAX_TREE};
use crate::notation::record::{Fault, GameResult, Parsed};
use crate::notation::{GameTree, NodeId, Note, parse_color};
use crate::rules::{Color, Move, Point, Rules};

/// The most points that a tree's ranges may stand for. A range of seven bytes has up to 625.
const MAX_RANGE_POINTS: usize = 2_000_000;

struct Builder<'a, 'd> {
    draft: &'d Draft<'a>,
    tree: GameTree,
    current: NodeId,
    /// Whether `current` has just been opened by a `;`, and so can still take a move.
    takes_move: bool,
    on_main_line: bool,
    moves: MoveReader,
    range_points: usize,
}

/// The tree at the start of `text`, whose main line has made `draft`.
pub(super) fn build<'a>(
    text: &'a str,
    draft: &mut Draft<'a>,
    rules: &Rules,
) -> Parsed<'a, GameTree> {
    let mut builder = Builder {
        draft,
        tree: GameTree::new(*rules),
        current: NodeId::ROOT,
        takes_move: false,
        on_main_line: true,
        moves: MoveReader::default(),
        range_points: 0,
    };
    let (mut tokens, mut forks) = (Tokens::new(text), Vec::new());
    let (mut has_root, mut has_main_line, mut flaw) = (false, false, None);
    while let Some(token) = tokens.next()? {
        match token {
            Token::Open => {
                forks.push(builder.current);
                builder.takes_move = false;
            }
            Token::Close => {
                let fork = forks.pop().unwrap_or(NodeId::ROOT);
                has_main_line |= std::mem::replace(&mut builder.current, fork) != fork;
                (builder.takes_move, builder.on_main_line) = (false, false);
            }
            Token::Node if !has_root => has_root = true,
            Token::Node => builder.open_node(),
            Token::Property(property) => {
                has_root = true;
                match builder.read(&property) {
                    Ok(true) => {}
                    Ok(false) => builder.keep(&property),
                    Err(fault) if !has_main_line => return Err(fault),
                    // One bad variation is no reason to refuse a whole study.
                    Err(fault) => {
                        flaw.get_or_insert(fault.cause);
                        // The current node may be a fork on the main line.
                        if !builder.takes_move {
                            builder.open_node();
                        }
                        builder.keep(&property);
                    }
                }
            }
        }
        let excess = if builder.tree.size() + forks.len() > MAX_TREE {
            format!("a tree may have at most {MAX_TREE} nodes and notes")
        } else if builder.range_points > MAX_RANGE_POINTS {
            format!("a tree's ranges may cover at most {MAX_RANGE_POINTS} points")
        } else {
            continue;
        };
        return Err(Fault::new(tokens.rest, excess));
    }
    let tree = builder.tree;
    let warning = flaw.map(|cause| format!("in a variation, {cause}; it is kept but not played"));
    draft.warnings.extend(warning);
    Ok(tree)
}

impl<'a> Builder<'a, '_> {
    fn open_node(&mut self) {
        self.current = self.tree.add_child(self.current, None);
        self.takes_move = true;
    }

    fn note(&mut self, note: Note<'_>) {
        self.tree.add_note(self.current, note);
    }

    fn keep(&mut self, property: &Property<'_>) {
        self.note(Note::Other(&property.name, property.value));
    }

    fn has_move(&self) -> bool {
        self.tree.played(self.current).is_some()
    }

    fn points(&mut self, value: &'a str) -> Parsed<'a, Vec<Point>> {
        let cells = point_list(value)?;
        self.range_points += cells.len() - 1;
        let point = |cell| self.draft.point(value.trim(), cell, self.tree.rules());
        let points = cells.into_iter().map(point);
        points.filter_map(Result::transpose).collect()
    }

    /// Takes a property in, or returns `false` if it is to be kept as it came.
    fn read(&mut self, property: &Property<'a>) -> Parsed<'a, bool> {
        let (name, value) = (&property.name[..], property.value);
        match name {
            "B" | "W" if is_resignation(value) => return Ok(self.on_main_line),
            // The draft has these, and the writer makes them anew.
            "FF" | "GM" | "CA" | "AP" | "SZ" | VERSION_PROPERTY => {}
            "PB" | "PW" | "EV" | "DT" | "GC" => return Ok(self.on_main_line),
            "RE" => return Ok(self.on_main_line && GameResult::parse(value).is_some()),
            "RU" => return Ok(!is_foreign(value) && NamedOpening::find(value).is_none()),
            "C" => match unescape(value) {
                text if text.is_empty() => {}
                text => self.note(Note::Comment(&text)),
            },
            "HO" if value == "1" => self.tree.set_bookmarked(self.current, true),
            "PL" => match parse_color(value.trim()).filter(|_| !self.has_move()) {
                Some(color) => self.note(Note::ToPlay(color)),
                None => return Ok(false),
            },
            "LB" => {
                let (point, text) = value.split_once(':').unwrap_or((value, ""));
                let Ok(&[point]) = self.points(point).as_deref() else {
                    return Ok(false);
                };
                self.note(Note::Label(point, &unescape(text).replace('\n', " ")));
            }
            _ => return self.read_on_board(property),
        }
        Ok(true)
    }

    /// As [`Builder::read`], for moves, set-up stones and marks.
    fn read_on_board(&mut self, property: &Property<'a>) -> Parsed<'a, bool> {
        let (name, value) = (&property.name[..], property.value);
        if let Some(entries) = self.moves.read(property)? {
            let mut moves = Vec::with_capacity(entries.len());
            for entry in entries {
                moves.push(Move {
                    color: entry.color.unwrap_or(Color::Black),
                    point: self
                        .draft
                        .point(entry.text, entry.cell, self.tree.rules())?,
                });
            }
            for played in moves {
                if !self.takes_move {
                    self.open_node();
                }
                self.tree.set_played(self.current, played);
                self.takes_move = false;
            }
        } else if let Some(color) = named(&SETUPS, name) {
            let points = match self.points(value) {
                Err(_) if value.trim().is_empty() => return Ok(true),
                // Nothing stands off the board, so clearing a point there does no harm.
                Err(_) if color.is_none() && point_list(value).is_ok() => {
                    let on_board = |cell| self.draft.point(value, cell, self.tree.rules()).ok()?;
                    point_list(value)?
                        .into_iter()
                        .filter_map(on_board)
                        .collect()
                }
                points => points?,
            };
            // A node's set-up comes before its move.
            if self.has_move() {
                self.open_node();
            }
            points
                .into_iter()
                .for_each(|p| self.note(Note::Setup(p, color)));
        } else if let Some(shape) = named(&MARKS, name)
            && let Ok(points) = self.points(value)
        {
            points
                .into_iter()
                .for_each(|p| self.note(Note::Mark(p, shape)));
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
