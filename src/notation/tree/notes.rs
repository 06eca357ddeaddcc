//! What a node holds beside its move.

use std::iter;

use super::{GameTree, NodeId};
use crate::rules::{Color, Point, PointSet};

/// The form of a mark on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Shape {
    /// SGF's `CR`.
    Circle,
    /// SGF's `MA`.
    Cross,
    /// SGF's `SQ`.
    Square,
    /// SGF's `TR`.
    Triangle,
}

impl Shape {
    pub(crate) const ALL: [Shape; 4] =
        [Shape::Circle, Shape::Cross, Shape::Square, Shape::Triangle];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Shape::Circle => "circle",
            Shape::Cross => "cross",
            Shape::Square => "square",
            Shape::Triangle => "triangle",
        }
    }
}

/// One thing that a node says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Note<'a> {
    /// Text about the move or the position. Several make one comment, a line each.
    Comment(&'a str),
    /// A short text shown on a point.
    Label(Point, &'a str),
    /// A shape shown on a point.
    Mark(Point, Shape),
    /// A stone placed, or with `None` taken away, before the node's move.
    Setup(Point, Option<Color>),
    /// Who is to play after the set-up.
    ToPlay(Color),
    /// One value of any other SGF property: its name, and the value with its escapes.
    Other(&'a str, &'a str),
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Comment,
    Label,
    Mark(Shape),
    Setup(Option<Color>),
    ToPlay(Color),
    /// Its text is the name, `[` and the value.
    Other,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// A node's notes form a ring, so the last one leads to the first.
    next: u32,
    /// Where its text ends. It starts where that of the entry before it ends.
    end: u32,
    point: Point,
    kind: Kind,
}

/// The notes of a whole tree, with no allocation for each. They are numbered from 1.
#[derive(Clone, Debug, Default)]
pub(super) struct NoteStore {
    entries: Vec<Entry>,
    text: String,
}

impl NoteStore {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    fn push(&mut self, note: Note<'_>) -> u32 {
        let nowhere = Point::default();
        let (kind, point, text) = match note {
            Note::Comment(text) => (Kind::Comment, nowhere, text),
            Note::Label(point, text) => (Kind::Label, point, text),
            Note::Mark(point, shape) => (Kind::Mark(shape), point, ""),
            Note::Setup(point, color) => (Kind::Setup(color), point, ""),
            Note::ToPlay(color) => (Kind::ToPlay(color), nowhere, ""),
            Note::Other(name, value) => {
                let name = name.chars().filter(char::is_ascii_alphanumeric);
                self.text.extend(name.chain(['[']));
                (Kind::Other, nowhere, value)
            }
        };
        self.text += text;
        self.entries.push(Entry {
            next: 0,
            end: u32::try_from(self.text.len()).expect("under 4 GiB of notes"),
            point,
            kind,
        });
        u32::try_from(self.entries.len()).expect("under 2^32 notes")
    }

    fn get(&self, number: u32) -> Note<'_> {
        let index = number as usize - 1;
        let start = index.checked_sub(1).map_or(0, |i| self.entries[i].end);
        let entry = self.entries[index];
        let text = &self.text[start as usize..entry.end as usize];
        match entry.kind {
            Kind::Comment => Note::Comment(text),
            Kind::Label => Note::Label(entry.point, text),
            Kind::Mark(shape) => Note::Mark(entry.point, shape),
            Kind::Setup(color) => Note::Setup(entry.point, color),
            Kind::ToPlay(color) => Note::ToPlay(color),
            Kind::Other => {
                let (name, value) = text.split_once('[').unwrap_or_default();
                Note::Other(name, value)
            }
        }
    }

    /// The numbers in the ring that ends with `last`.
    fn ring(&self, last: u32) -> impl Iterator<Item = u32> + '_ {
        let next = |number: u32| self.entries[number as usize - 1].next;
        let first = (last != 0).then(|| next(last));
        iter::successors(first, move |&at| (at != last).then(|| next(at)))
    }

    /// Puts `number` after `last` in its ring, and returns it as the new last.
    fn link(&mut self, last: u32, number: u32) -> u32 {
        self.entries[number as usize - 1].next = match last {
            0 => number,
            _ => std::mem::replace(&mut self.entries[last as usize - 1].next, number),
        };
        number
    }
}

impl GameTree {
    /// The node's notes, in the order in which they were added.
    pub fn notes(&self, node: NodeId) -> impl Iterator<Item = Note<'_>> {
        let ring = self.notes.ring(self.nodes[node.index()].last_note);
        ring.map(|number| self.notes.get(number))
    }

    /// Adds a note. One about a point that is off the board is left out.
    pub fn add_note(&mut self, node: NodeId, note: Note<'_>) {
        if let Note::Label(point, _) | Note::Mark(point, _) | Note::Setup(point, _) = note
            && !self.rules.contains(point)
        {
            return;
        }
        let (number, node) = (self.notes.push(note), &mut self.nodes[node.index()]);
        node.last_note = self.notes.link(node.last_note, number);
    }

    /// Removes the node's notes that `keep` refuses.
    pub fn retain_notes(&mut self, node: NodeId, mut keep: impl FnMut(Note<'_>) -> bool) {
        let (store, node) = (&mut self.notes, &mut self.nodes[node.index()]);
        let ring = store.ring(node.last_note);
        let kept: Vec<u32> = ring.filter(|&number| keep(store.get(number))).collect();
        node.last_note = kept.into_iter().fold(0, |last, n| store.link(last, n));
    }

    /// The node's whole comment; empty if it has none.
    pub fn comment(&self, node: NodeId) -> String {
        let parts = self.notes(node).filter_map(|note| match note {
            Note::Comment(text) => Some(text),
            _ => None,
        });
        parts.collect::<Vec<_>>().join("\n")
    }

    /// Replaces the node's comment. An empty text removes it.
    pub fn set_comment(&mut self, node: NodeId, text: &str) {
        self.retain_notes(node, |note| !matches!(note, Note::Comment(_)));
        if !text.is_empty() {
            self.add_note(node, Note::Comment(text));
        }
    }

    /// What the node's set-up leaves on each point that it touches, and whom it gives the move.
    pub(in crate::notation) fn setup(&self, node: NodeId) -> Setup {
        let mut setup = Setup::default();
        for note in self.notes(node) {
            match note {
                Note::Setup(point, color) => setup.changes.push((point, color)),
                Note::ToPlay(color) => setup.to_play = Some(color),
                _ => {}
            }
        }
        if setup.changes.len() > 1 {
            // The last word on a point counts.
            let mut seen = PointSet::EMPTY;
            setup.changes.reverse();
            setup.changes.retain(|&(point, _)| {
                let is_new = !seen.contains(point);
                seen.insert(point);
                is_new
            });
            setup.changes.reverse();
        }
        setup
    }
}

#[derive(Default)]
pub(in crate::notation) struct Setup {
    pub(in crate::notation) changes: Vec<(Point, Option<Color>)>,
    pub(in crate::notation) to_play: Option<Color>,
}
