//! Game records and lists of games or openings.
//!
//! Reading has two steps. One parser for each format turns text into a `Draft`,
//! which holds what was written and knows no rules. The draft is then given a
//! game and replayed through the rules core.

mod c6;
mod draft;
mod error;
mod format;
mod identify;
mod info;
mod move_list;
mod psq;
mod sgf;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::{decode_text, game_name};
use crate::files;
use crate::rules::{Game, Move, Point, Rules};
use draft::Draft;
pub use error::RecordError;
use error::{Fault, Parsed};
pub use identify::GameSource;
pub use info::{GameResult, RecordInfo, WinBy};
use move_list::Lines;
pub use sgf::write_sgf;

/// The size limit of a file from which one record is read, in MiB.
const RECORD_MIB: usize = 16;
/// The size limit of a file of games or openings, in MiB.
const LIST_MIB: usize = 128;

/// A game that was read, with what its record says about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The game at the end of the record's main line. It refuses moves out of turn.
    pub game: Game,
    /// Names, result and notes.
    pub info: RecordInfo,
    /// How the rules were chosen.
    pub source: GameSource,
    /// A guess that the user should hear of. It has also been logged as a warning.
    pub warning: Option<String>,
}

impl Record {
    /// Takes back move `number`, counted from 1, and all that follow it.
    /// Each stone and each pass, filler or real, is one move.
    pub fn stop_before(&mut self, number: u64) {
        for _ in number.saturating_sub(1)..self.game.undoable() {
            self.game.undo();
            self.info.result = None;
        }
    }
}

/// One game of a many-game file, in a form that is cheap to hold by the thousand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedGame {
    /// The legal moves from the empty board, without filler passes.
    pub moves: Vec<Move>,
    /// The result that the file states, which the moves need not show.
    pub result: Option<GameResult>,
}

/// Reads the first game of a record in any known format, recognised by content.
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
    files::check_size(bytes.len() as u64, RECORD_MIB).map_err(RecordError::new)?;
    let text = decode_text(bytes);
    let first = format::drafts(&text, current, Lines::OneGame).next();
    first
        .ok_or_else(RecordError::no_game)?
        .and_then(|draft| identify::record(draft, current))
        .inspect(|record| record.warning.iter().for_each(|text| log::warn!("{text}")))
        .map_err(|fault| fault.locate(&text))
}

/// As [`read_record`], from a regular file of at most 16 MiB.
pub fn read_record_file(path: &Path, current: &Rules) -> Result<Record, RecordError> {
    files::read(path, RECORD_MIB)
        .map_err(RecordError::new)
        .and_then(|bytes| read_record(&bytes, current))
        .map_err(|error| error.in_file(path))
}

/// Saves [`write_sgf`]'s text. A file already there is replaced whole or not at all.
pub fn write_sgf_file(path: &Path, game: &Game, info: &RecordInfo) -> Result<(), RecordError> {
    files::replace(path, (write_sgf(game, info) + "\n").as_bytes())
        .map_err(|error| RecordError::new(error).in_file(path))
}

/// Reads every game of an SGF collection, a table or a file with one move list a line.
///
/// There is at least one, and each is a legal game of `rules` from the empty board.
pub fn read_games_file(path: &Path, rules: &Rules) -> Result<Vec<ListedGame>, RecordError> {
    read_list(path, rules, |draft, game| match draft.named {
        Some(named) if !named.same_game(rules) => {
            let (named, wanted) = (game_name(&named), game_name(rules));
            Err(draft.fault(format!("this is a game of {named}, not of {wanted}")))
        }
        _ => Ok(ListedGame {
            moves: game.moves().collect(),
            result: draft.info.result,
        }),
    })
}

/// Reads the openings of a file in any form that [`read_games_file`] knows.
///
/// There is at least one. Each is the stones, in order, of a legal unfinished game of `rules`.
pub fn read_openings_file(path: &Path, rules: &Rules) -> Result<Vec<Vec<Point>>, RecordError> {
    read_list(path, rules, |draft, game| {
        if game.position().outcome().is_some() {
            return Err(draft.fault("this opening ends the game"));
        }
        let stones: Option<Vec<Point>> = game.moves().map(|played| played.point).collect();
        stones.ok_or_else(|| draft.fault("an opening cannot hold a pass"))
    })
}

fn read_list<T>(
    path: &Path,
    rules: &Rules,
    keep: impl for<'a> Fn(&Draft<'a>, Game) -> Parsed<'a, T>,
) -> Result<Vec<T>, RecordError> {
    let read = || {
        let text = decode_text(&files::read(path, LIST_MIB).map_err(RecordError::new)?);
        let mut warning = None;
        let items: Vec<T> = format::drafts(&text, rules, Lines::GameEach)
            .map(|draft| {
                let mut draft = draft?;
                warning = draft.warning.take().or(warning.take());
                keep(&draft, draft.replay_from_empty(rules)?)
            })
            .collect::<Result<_, Fault<'_>>>()
            .map_err(|fault| fault.locate(&text))?;
        if items.is_empty() {
            return Err(RecordError::no_game());
        }
        if let Some(warning) = warning {
            log::warn!("{}: {warning}", path.display());
        }
        Ok(items)
    };
    read().map_err(|error| error.in_file(path))
}
