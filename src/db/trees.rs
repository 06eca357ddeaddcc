//! Records into the database and out of it, and one database into another.

use std::collections::HashSet;
use std::fmt;

use super::entries::Entry;
use super::games::Stored;
use super::key::Key;
use super::store::{Batch, DbError};
use crate::notation::{BookNode, GameTree, NodeId, Note, RecordInfo};
use crate::rules::{Game, Move, Position, Rules};

/// What an import or a merge has brought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Added {
    pub(crate) games: u64,
    /// Games that were there already.
    pub(crate) repeats: u64,
    /// Positions that have gained an entry.
    pub(crate) entries: u64,
}

impl fmt::Display for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Added {
            games,
            repeats,
            entries,
        } = self;
        write!(
            f,
            "stored {games} games and {entries} other positions; {repeats} games were there already"
        )
    }
}

impl Added {
    fn count_game(&mut self, is_new: bool) {
        *[&mut self.repeats, &mut self.games][usize::from(is_new)] += 1;
    }
}

impl Batch<'_> {
    /// Adds a record, within [`Batch::adding_games`]. Its main line is a game, unless it has
    /// variations and names neither players nor result, as a study does. The positions of its
    /// variations, and those with comments or labels, get entries.
    pub(crate) fn add_tree(self, tree: &GameTree, added: &mut Added) -> Result<(), DbError> {
        let (info, is_branched) = (&tree.info, tree.has_variations());
        let is_game = !is_branched
            || info.result.is_some()
            || !(info.black.is_empty() && info.white.is_empty());
        if let Some(line) = tree
            .main_line()
            .ok()
            .filter(|line| is_game && line.game.moves().len() > 0)
        {
            let info = RecordInfo {
                result: info.result.or(line.result()),
                comment: String::new(),
                ..info.clone()
            };
            let game = Stored::new(&line.game, info, tree.opening_rule());
            added.count_game(self.add_game(&game)?);
        }
        let is_kept = |note| matches!(note, Note::Comment(_) | Note::Label(..) | Note::Setup(..));
        for node in tree
            .nodes()
            .filter(|&node| is_branched || tree.notes(node).any(is_kept))
        {
            // An illegal move, or a foul, leads to no position.
            let Some(line) = tree.replay(node).ok().filter(|line| line.foul.is_none()) else {
                continue;
            };
            let key = Key::of(line.game.position());
            let label = |note| match note {
                Note::Label(point, text) => Some((key.to_stored(point), str::to_owned(text))),
                _ => None,
            };
            let entry = Entry {
                comments: vec![tree.comment(node)],
                labels: tree.notes(node).filter_map(label).collect(),
                ..Entry::default()
            };
            added.entries += u64::from(self.add_entry(&key, &entry)?);
        }
        Ok(())
    }

    /// Adds all that `other` holds.
    pub(crate) fn merge(self, other: Batch, added: &mut Added) -> Result<(), DbError> {
        self.adding_games(|| {
            other.each_game(None, |game| {
                self.add_game(&game).map(|is_new| added.count_game(is_new))
            })
        })?;
        other.each_entry(None, |position, entry| {
            added.entries += u64::from(self.add_entry(&Key::of(&position), &entry)?);
            Ok(())
        })
    }

    /// Hands `visit` each game of `rules`, and then trees that have each entry once. A tree starts
    /// from a set-up where no entry leads to its first.
    pub(crate) fn each_tree(
        self,
        rules: &Rules,
        mut visit: impl FnMut(&GameTree) -> Result<(), DbError>,
    ) -> Result<(), DbError> {
        self.each_game(Some(rules), |game| visit(&game.tree()?))?;
        let mut seen = HashSet::new();
        self.each_entry(Some(rules), |position, _| {
            match seen.insert(Key::of(&position).bytes) {
                true => visit(&self.tree_from(position, &mut seen)?),
                false => Ok(()),
            }
        })
    }

    fn tree_from(self, root: Position, seen: &mut HashSet<Vec<u8>>) -> Result<GameTree, DbError> {
        let mut tree = GameTree::from_game(&Game::from(root.clone()), &RecordInfo::default());
        let mut waiting = vec![(NodeId::ROOT, root)];
        while let Some((node, position)) = waiting.pop() {
            let (key, color) = (Key::of(&position), position.to_move());
            let entry = self.entry(&key)?.unwrap_or_default();
            tree.set_comment(node, &entry.comments.join("\n\n"));
            for (point, text) in &entry.labels {
                tree.add_note(
                    node,
                    Note::Label(key.to_shown(*point).ok_or(DbError::Damaged)?, text),
                );
            }
            if let Some(finding) = entry.finding {
                let stones = finding.book.iter().map(|&point| key.to_shown(point));
                let verdict = BookNode {
                    black: [finding.winrate, 1.0 - finding.winrate][color],
                    stones: stones.collect::<Option<_>>().ok_or(DbError::Damaged)?,
                };
                verdict.write(&mut tree, node);
            }
            for (point, next, _) in self.children(&position)? {
                if seen.insert(Key::of(&next).bytes) {
                    waiting.push((tree.add_child(node, Some(Move { color, point })), next));
                }
            }
        }
        Ok(tree)
    }
}
