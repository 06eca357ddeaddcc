//! Record files: reading every format into a game tree, and writing some.
//!
//! Reading has two steps. One parser for each format makes a `Draft`, which holds what
//! was written and knows no rules. The draft is then given a game and becomes a tree,
//! whose main line is replayed through the rules core.

mod bdt;
mod candidates;
mod collection;
mod contest;
mod csv;
mod draft;
mod error;
mod export;
mod format;
mod identify;
mod list;
mod loss;
mod move_list;
mod playok;
mod pos;
mod psq;
mod reader;
mod rec;
mod renlib;
mod rif;
#[cfg(test)]
mod round_trip;
mod sav;
mod saving;
mod sgf;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::{GameResult, GameTree, NodeId, Provenance, RecordInfo, Replay, WinBy};
use crate::files::{Destination, Guard};
use crate::rules::{Color, Foul, Game, Point, Rules};
pub(crate) use candidates::Preset;
pub use collection::Collection;
pub use error::RecordError;
use error::{Fault, Parsed};
pub use export::{Format, TreeWriter};
pub(crate) use identify::Doubt;
pub use identify::{GameSource, TreeRecord};
pub(crate) use list::OpeningList;
pub use list::{ListedGame, read_games_file, read_openings_file};
pub(crate) use move_list::parse_moves;

const LOST_BY_FOUL: GameResult = GameResult::Win(Color::White, WinBy::Forfeit);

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
    /// A guess that the user should hear of. It has also been logged as a warning.
    pub warning: Option<String>,
    /// The Renju foul by which Black's last stone lost. That stone is not in `game`.
    pub foul: Option<(Point, Foul)>,
    /// How many games the file holds.
    pub games: usize,
    /// The games that set-ups broke off, in order.
    earlier: Vec<Game>,
    pub(crate) provenance: Provenance,
}

impl Record {
    fn new(read: TreeRecord, replay: Replay, games: usize) -> Record {
        let (on_root, provenance) = (read.tree.comment(NodeId::ROOT), read.tree.provenance());
        let mut info = read.tree.info;
        info.comment = format!("{}\n{on_root}", info.comment).trim().to_owned();
        Record {
            game: replay.game,
            info,
            source: read.source,
            warning: Some(read.warnings.join("; ")).filter(|text| !text.is_empty()),
            foul: replay.foul,
            games,
            earlier: replay.earlier,
            provenance,
        }
    }

    /// As [`GameTree::choices`].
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

/// Reads the first game of a record in any known format, recognised by content.
/// A [`Collection`] gives the other games, and the variations.
///
/// A record that neither names nor shows its game is read under `current`.
///
/// ```
/// use inarow::notation::read_record;
/// use inarow::rules::Rules;
///
/// let record = read_record(b"(;B[j10];W[i9l10])", &Rules::GOMOKU)?;
/// assert_eq!(record.game.rules(), &Rules::CONNECT6);
/// assert_eq!(record.game.position().stone_count(), 3);
/// # Ok::<(), inarow::notation::RecordError>(())
/// ```
pub fn read_record(bytes: &[u8], current: &Rules) -> Result<Record, RecordError> {
    Collection::from_bytes(bytes)?.record(None, current)
}

/// As [`read_record`], from a regular file of at most 128 MiB.
pub fn read_record_file(path: &Path, current: &Rules) -> Result<Record, RecordError> {
    Collection::open(path)?.record(None, current)
}

/// The game as SGF, in the form of [`GameTree::to_sgf`].
///
/// [`read_record`] gives the same game back, less its filler passes.
pub fn write_sgf(game: &Game, info: &RecordInfo) -> String {
    GameTree::from_game(game, info).to_sgf()
}

/// Saves [`write_sgf`]'s text. An SGF file already there is replaced whole or not at all. A file
/// of another kind is refused, as is a name that ends as another format's does.
pub fn write_sgf_file(path: &Path, game: &Game, info: &RecordInfo) -> Result<(), RecordError> {
    let saved = GameTree::from_game(game, info).save(&Destination::new(path), Guard::default());
    saved.map_err(RecordError::new)
}
