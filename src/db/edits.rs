//! What a person changes by hand. Unlike all else, these replace and remove.

use std::collections::HashSet;

use rusqlite::params;

use super::entries::{Claim, Entry};
use super::key::Key;
use super::store::{Batch, DbError};
use crate::rules::{Color, Point, Position};

/// The positions one stone before `position`.
fn parents(position: &Position) -> impl Iterator<Item = (Position, Point)> {
    let mover = !position.to_move();
    position.stones(mover).iter().filter_map(move |last| {
        let of = |color| {
            position
                .stones(color)
                .iter()
                .map(move |point| (color, point))
        };
        let stones = Color::BOTH.into_iter().flat_map(of);
        let stones = Vec::from_iter(stones.filter(|&(_, point)| point != last));
        let mut parent = Position::setup(*position.rules(), &stones).ok()?;
        parent.hand_over(mover, 1);
        Some((parent, last))
    })
}

/// What tells a stone on `point` from all but its mirror images.
pub(crate) fn outcome_of(position: &Position, point: Point) -> Option<Vec<u8>> {
    let mut next = position.clone();
    next.place(point).ok().map(|()| Key::of(&next).bytes)
}

impl Batch<'_> {
    pub(crate) fn set_comment(self, key: &Key, text: &str) -> Result<(), DbError> {
        self.run("DELETE FROM comments WHERE key = ?", [&key.bytes])?;
        let entry = Entry {
            comments: vec![text.to_owned()],
            ..Entry::default()
        };
        self.add_entry(key, &entry).map(drop)
    }

    pub(crate) fn set_claim(self, key: &Key, claim: Claim) -> Result<(), DbError> {
        self.add_entry(key, &Entry::default())?;
        self.write_claim(key, claim)
    }

    /// Labels `point` and its mirror images, or with no `text` clears them.
    pub(crate) fn set_label(
        self,
        position: &Position,
        point: Point,
        text: &str,
    ) -> Result<(), DbError> {
        let (key, outcome) = (Key::of(position), outcome_of(position, point));
        for (stored, _) in self.entry(&key)?.unwrap_or_default().labels {
            let shown = key.to_shown(stored).ok_or(DbError::Damaged)?;
            if shown == point || outcome.is_some() && outcome_of(position, shown) == outcome {
                let values = params![key.bytes, stored.index() as u16];
                self.run("DELETE FROM labels WHERE key = ? AND point = ?", values)?;
            }
        }
        if !text.is_empty() {
            let entry = Entry {
                labels: vec![(key.to_stored(point), text.to_owned())],
                ..Entry::default()
            };
            self.add_entry(&key, &entry)?;
        }
        Ok(())
    }

    /// Removes the entry of a position with one stone a turn, and the labels that lead to it.
    /// Its games stay.
    pub(crate) fn remove(self, position: &Position) -> Result<(), DbError> {
        let key = Key::of(position);
        for table in ["entries", "comments", "labels"] {
            self.run(&format!("DELETE FROM {table} WHERE key = ?"), [&key.bytes])?;
        }
        parents(position).try_for_each(|(parent, point)| self.set_label(&parent, point, ""))
    }

    /// Removes the children that are `doomed`, with all that only they lead to. If it
    /// `is_recursive`, it does the same below those that it spares.
    pub(crate) fn remove_below(
        self,
        position: &Position,
        doomed: impl Fn(&Position, &Entry) -> bool,
        is_recursive: bool,
    ) -> Result<(), DbError> {
        let (mut spared, mut removed, mut seen) =
            (vec![position.clone()], Vec::new(), HashSet::new());
        while let Some(position) = spared.pop() {
            for (_, child, entry) in self.children(&position)? {
                if doomed(&child, &entry) {
                    self.remove(&child)?;
                    removed.push(child);
                } else if is_recursive && seen.insert(Key::of(&child).bytes) {
                    spared.push(child);
                }
            }
        }
        while let Some(position) = removed.pop() {
            for (_, child, _) in self.children(&position)? {
                let known = parents(&child).map(|(parent, _)| self.entry(&Key::of(&parent)));
                if known
                    .collect::<Result<Vec<_>, _>>()?
                    .iter()
                    .all(Option::is_none)
                {
                    self.remove(&child)?;
                    removed.push(child);
                }
            }
        }
        Ok(())
    }

    /// Adds to `other` the entries of `line`, and all that its last leads to.
    pub(crate) fn copy_line(self, mut line: Vec<Position>, other: Batch) -> Result<(), DbError> {
        let mut waiting = Vec::from_iter(line.pop());
        for key in line.iter().map(Key::of) {
            other.add_entry(&key, &self.entry(&key)?.unwrap_or_default())?;
        }
        let mut seen = HashSet::new();
        while let Some(position) = waiting.pop() {
            let key = Key::of(&position);
            if seen.insert(key.bytes.clone()) {
                other.add_entry(&key, &self.entry(&key)?.unwrap_or_default())?;
                waiting.extend(
                    self.children(&position)?
                        .into_iter()
                        .map(|(_, child, _)| child),
                );
            }
        }
        Ok(())
    }
}
