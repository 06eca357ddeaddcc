//! Where a tree's rules came from: what its record said of them, and whether they are a guess.

use super::opening::RULE;
use super::{GameTree, NodeId, Note};
use crate::notation::game_name;
use crate::rules::Rules;

/// SGF's own property for the rules. The root keeps it if it says more than the game's name.
const STATED: &str = "RU";

/// What a board that was set from a tree needs beside its [`Rules`], to be saved again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    choices: Vec<Rules>,
    /// Properties of the root, and their values.
    notes: Vec<(&'static str, String)>,
}

impl Provenance {
    /// As [`GameTree::choices`].
    pub(crate) fn choices(&self) -> &[Rules] {
        &self.choices
    }

    /// If the rules are a guess, says so and names the choices.
    pub(crate) fn question(&self) -> Option<String> {
        let names: Vec<String> = self.choices.iter().map(game_name).collect();
        let (last, others) = names.split_last()?;
        Some(format!(
            "the record names no game, and may be {} or {last}",
            others.join(", ")
        ))
    }
}

impl GameTree {
    /// The games that its record fits, if that names none and several do. [`GameTree::rules`] is
    /// then the first of them and only a guess, which no format writes. Otherwise it is empty.
    pub fn choices(&self) -> &[Rules] {
        &self.choices
    }

    /// Takes the first of `games`, which must be on the tree's board, as a guess unless it is alone.
    pub(in crate::notation) fn guess(&mut self, games: Vec<Rules>) {
        self.rules = games.first().copied().unwrap_or(self.rules);
        self.choices = if games.len() > 1 { games } else { Vec::new() };
    }

    /// The record's own words for its rules, still escaped.
    pub(in crate::notation) fn stated_rules(&self) -> Option<&str> {
        self.property(NodeId::ROOT, STATED)
    }

    /// Names the opening rule that the game was played under, without its actions.
    #[cfg(database)]
    pub(crate) fn state_opening_rule(&mut self, rule: &str) {
        if rule != crate::rules::OpeningRule::Free.name() {
            let words = format!("{} {rule}", game_name(&self.rules));
            self.add_note(NodeId::ROOT, Note::Other(STATED, &words));
        }
    }

    pub(crate) fn provenance(&self) -> Provenance {
        let note = |name| Some((name, self.property(NodeId::ROOT, name)?.to_owned()));
        Provenance {
            choices: self.choices.clone(),
            notes: [STATED, RULE].into_iter().filter_map(note).collect(),
        }
    }

    /// Takes over what another tree of the same game said of its rules.
    pub(super) fn inherit(&mut self, provenance: &Provenance) {
        self.choices.clone_from(&provenance.choices);
        for (name, value) in &provenance.notes {
            if self.property(NodeId::ROOT, name).is_none() {
                self.add_note(NodeId::ROOT, Note::Other(name, value));
            }
        }
    }
}
