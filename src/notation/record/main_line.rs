//! A record's main line, for a caller that wants a game and no tree.

use super::candidates::GameSource;
use super::identify::TreeRecord;
use crate::notation::{NodeId, Provenance, RecordInfo, Replay};
use crate::rules::{Foul, Game, Point, Rules};

/// A view of a [`TreeRecord`]: its main line, with what the record says about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The game at the end of the main line, from its last set-up on.
    /// It refuses moves out of turn.
    pub game: Game,
    /// The tree's information. The comment on the root is added to that on the game.
    pub info: RecordInfo,
    /// How the rules were chosen.
    pub source: GameSource,
    /// Guesses and flaws that the user should hear of. They have also been logged.
    pub warnings: Vec<String>,
    /// The Renju foul by which Black's last stone lost. That stone is not in `game`.
    pub foul: Option<(Point, Foul)>,
    /// How many games the file holds.
    pub games: usize,
    /// The games that set-ups broke off, in order.
    earlier: Vec<Game>,
    pub(crate) provenance: Provenance,
}

impl Record {
    pub(super) fn new(read: TreeRecord, replay: Replay, games: usize) -> Record {
        let (on_root, provenance) = (read.tree.comment(NodeId::ROOT), read.tree.provenance());
        let mut info = read.tree.info;
        info.comment = format!("{}\n{on_root}", info.comment).trim().to_owned();
        Record {
            game: replay.game,
            info,
            source: read.source,
            warnings: read.warnings,
            foul: replay.foul,
            games,
            earlier: replay.earlier,
            provenance,
        }
    }

    /// As [`GameTree::choices`](crate::notation::GameTree::choices).
    pub fn choices(&self) -> &[Rules] {
        self.provenance.choices()
    }

    /// Takes back move `number`, counted from 1, and all that follow it.
    /// Each stone and each pass, filler or real, is one move.
    pub fn stop_before(&mut self, number: u64) {
        let kept = number.saturating_sub(1);
        let mut earlier: u64 = self.earlier.iter().map(Game::length).sum();
        if kept >= earlier + self.game.length() + u64::from(self.foul.is_some()) {
            return;
        }
        (self.info.result, self.foul) = (None, None);
        while let Some(game) = self.earlier.pop_if(|_| kept < earlier) {
            earlier -= game.length();
            self.game = game;
        }
        // An action is taken back whole, so a stop among the opening's stones leaves its rule.
        if kept - earlier < self.game.opening().stone_count() as u64 {
            self.game = self.game.clone().into_free();
        }
        for _ in kept - earlier..self.game.length() {
            self.game.undo();
        }
    }
}
