//! Writing a library, which is one tree however many games go into it.

use std::io::{self, Write};

use super::*;
use crate::notation::record::RecordError;
use crate::notation::record::loss::{Loss, Losses};
use crate::notation::tree::by_turns;
use crate::notation::{GameTree, NodeId, Note, game_name, printable};
use crate::rules::{Color, Move, Point, Rules};

/// A tree with only what RenLib can hold: alternating moves, comments, labels and bookmarks.
#[derive(Debug)]
pub(in crate::notation::record) struct Library(GameTree);

/// The moves that stand for a node at `depth` in a library: its set-up, then its own.
/// `None` if they do not alternate, or a stone is taken away.
fn moves_of(tree: &GameTree, node: NodeId, depth: usize) -> Option<Vec<Move>> {
    let changes = tree.setup(node).changes;
    let mut moves = by_turns(tree.rules(), depth, &changes);
    let only_adds = moves.len() == changes.len();
    moves.extend(tree.played(node));
    let is_in_turn = |(index, played): (usize, &Move)| played.color == Color::BOTH[index % 2];
    (only_adds && (depth..).zip(&moves).all(is_in_turn)).then_some(moves)
}

/// Players, result, event and date in one line, as collections of games have them.
fn caption(tree: &GameTree) -> String {
    let info = &tree.info;
    let players = format!("{} - {}", info.black, info.white);
    let result = info.result.map(|result| result.to_string());
    let parts = [
        if players == " - " { "" } else { players.trim() },
        result.as_deref().unwrap_or_default(),
        &info.event,
        &info.date,
    ];
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    format!("{}\n{}", parts.join(", "), info.comment)
        .trim()
        .to_owned()
}

impl Library {
    pub(in crate::notation::record) fn new() -> Library {
        Library(GameTree::new(Rules::RENJU))
    }

    /// Adds a game, sharing the moves that earlier ones have. A refusal changes nothing.
    pub(in crate::notation::record) fn add(
        &mut self,
        tree: &GameTree,
        losses: &mut Losses,
    ) -> Result<(), RecordError> {
        check(tree)?;
        losses.extend(tree.choices().is_empty().then_some(Loss::Rules));
        let end = tree.line_end(NodeId::ROOT);
        let earlier = self.0.node_count();
        let mut waiting = vec![(NodeId::ROOT, NodeId::ROOT, 0)];
        while let Some((node, mut copy, depth)) = waiting.pop() {
            waiting.extend(tree.next_sibling(node).map(|next| (next, copy, depth)));
            let Some(moves) = moves_of(tree, node, depth) else {
                losses.insert(Loss::IrregularVariations);
                continue;
            };
            for &played in &moves {
                let mut known = self.0.children(copy).take_while(|c| c.index() < earlier);
                let same = known.find(|&child| self.0.played(child) == Some(played));
                drop(known);
                copy = same.unwrap_or_else(|| self.0.add_child(copy, Some(played)));
            }
            self.copy_notes(tree, node, copy, losses);
            if node == end && !caption(tree).is_empty() {
                self.0.add_note(copy, Note::Comment(&caption(tree)));
                losses.insert(Loss::InfoAsComment);
            }
            let depth = depth + moves.len();
            waiting.extend(tree.first_child(node).map(|child| (child, copy, depth)));
        }
        Ok(())
    }

    fn copy_notes(&mut self, tree: &GameTree, node: NodeId, copy: NodeId, losses: &mut Losses) {
        if tree.is_bookmarked(node) {
            self.0.set_bookmarked(copy, true);
        }
        for note in tree.notes(node) {
            match note {
                Note::Comment(text) | Note::Label(_, text) => {
                    losses.extend((!text.is_ascii()).then_some(Loss::Charset));
                    self.0.add_note(copy, note);
                }
                _ => losses.extend(Loss::of(note)),
            }
        }
    }

    pub(in crate::notation::record) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut header = [SIGNATURE, &VERSION].concat();
        header.resize(HEADER_LENGTH, 0xff);
        out.write_all(&header)?;
        let tree = &self.0;
        let mut waiting = vec![Item {
            node: Some(NodeId::ROOT),
            ..Item::default()
        }];
        while let Some(item) = waiting.pop() {
            let below = item.node.map_or_else(Vec::new, |node| self.below(node));
            let comment = item.node.map(|node| tree.comment(node)).unwrap_or_default();
            let comment = comment.trim();
            let flags = [
                (HAS_SIBLING, item.has_sibling),
                (IS_LEAF, below.is_empty()),
                (IS_MARKED, item.node.is_some_and(|n| tree.is_bookmarked(n))),
                (HAS_COMMENT, !comment.is_empty()),
                (IS_NO_MOVE, item.node.is_none()),
                (HAS_EXTENSION, !item.label.is_empty()),
            ];
            let flags = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum();
            let code = |point: Point| (16 * (SIDE - 1 - point.y()) + point.x() + 1) as u8;
            out.write_all(&[item.point.map_or(0, code), flags])?;
            if !item.label.is_empty() {
                out.write_all(&[0, HAS_LABEL])?;
            }
            if !comment.is_empty() {
                let lines: Vec<String> = comment.lines().map(printable).collect();
                let text = lines.join("\r\n");
                write_text(out, &text.replacen("\r\n", &TITLE_END.to_string(), 1))?;
            }
            if !item.label.is_empty() {
                write_text(out, &printable(item.label))?;
            }
            waiting.extend(below.into_iter().rev());
        }
        Ok(())
    }

    /// The records under a node: its children, then its labels on other points.
    fn below(&self, node: NodeId) -> Vec<Item<'_>> {
        let tree = &self.0;
        let child = |child| Item {
            node: Some(child),
            point: tree.played(child).and_then(|played| played.point),
            ..Item::default()
        };
        let mut items: Vec<Item<'_>> = tree.children(node).map(child).collect();
        for note in tree.notes(node) {
            let Note::Label(point, label) = note else {
                continue;
            };
            match items.iter_mut().find(|item| item.point == Some(point)) {
                Some(item) => item.label = label,
                None if label.is_empty() => {}
                None => items.push(Item {
                    point: Some(point),
                    label,
                    ..Item::default()
                }),
            }
        }
        items
            .iter_mut()
            .rev()
            .skip(1)
            .for_each(|item| item.has_sibling = true);
        items
    }
}

/// One record to write.
#[derive(Default)]
struct Item<'a> {
    /// `None` if it only carries a label.
    node: Option<NodeId>,
    point: Option<Point>,
    label: &'a str,
    has_sibling: bool,
}

fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(text.as_bytes())?;
    out.write_all(&[0, 0][text.len() % 2..])
}

/// Refuses a game whose main line a library cannot hold.
fn check(tree: &GameTree) -> Result<(), RecordError> {
    let rules = tree.rules();
    let (width, height) = (rules.width(), rules.height());
    if (width, height, rules.k(), rules.p(), rules.q()) != (SIDE, SIDE, 5, 1, 1) {
        return Err(RecordError::of_game(format!(
            ".lib holds only five in a row on 15x15, and this is {} on {width}x{height}",
            game_name(rules)
        )));
    }
    let mut line = tree.path(tree.line_end(NodeId::ROOT)).into_iter();
    let depth = line.try_fold(0, |depth, node| {
        Some(depth + moves_of(tree, node, depth)?.len())
    });
    let cause = ".lib holds only stones that alternate from Black, and these do not";
    depth.map(drop).ok_or_else(|| RecordError::of_game(cause))
}
