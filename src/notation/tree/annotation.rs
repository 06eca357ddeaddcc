//! Reading and changing a node's notes.

use super::{GameTree, NodeId, Note};
use crate::rules::{Color, Point, PointSet};

impl GameTree {
    /// The node's notes, in the order in which they were added.
    pub fn notes(&self, node: NodeId) -> impl Iterator<Item = Note<'_>> {
        let ring = self.notes.ring(self.nodes[node.index()].last_note);
        ring.map(|number| self.notes.get(number))
    }

    /// The values of one of the node's other SGF properties.
    pub(crate) fn properties<'a>(
        &'a self,
        node: NodeId,
        wanted: &'a str,
    ) -> impl Iterator<Item = &'a str> {
        self.notes(node).filter_map(move |note| match note {
            Note::Other(name, value) if name == wanted => Some(value),
            _ => None,
        })
    }

    pub(in crate::notation) fn property<'a>(
        &'a self,
        node: NodeId,
        wanted: &'a str,
    ) -> Option<&'a str> {
        self.properties(node, wanted).next()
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
