//! What a node holds beside its move.

use std::iter;

use crate::rules::{Color, Point};

/// The form of a mark on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
#[derive(strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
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

    pub(super) fn push(&mut self, note: Note<'_>) -> u32 {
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

    pub(super) fn get(&self, number: u32) -> Note<'_> {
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
    pub(super) fn ring(&self, last: u32) -> impl Iterator<Item = u32> + '_ {
        let next = |number: u32| self.entries[number as usize - 1].next;
        let first = (last != 0).then(|| next(last));
        iter::successors(first, move |&at| (at != last).then(|| next(at)))
    }

    /// Puts `number` after `last` in its ring, and returns it as the new last.
    pub(super) fn link(&mut self, last: u32, number: u32) -> u32 {
        self.entries[number as usize - 1].next = match last {
            0 => number,
            _ => std::mem::replace(&mut self.entries[last as usize - 1].next, number),
        };
        number
    }
}
