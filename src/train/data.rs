//! Self-play data on disk: one file a shard, a header line, then one line a game.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::{self, FileError, JsonFormat, Kind};
use crate::journal::{self, Ending, Journal};
use crate::notation::parse_game;
use crate::rules::Rules;

const NAME: &str = "inarow-selfplay";
const FORMAT: JsonFormat = JsonFormat {
    name: Some(NAME),
    version: 1,
    what: "inarow self-play data",
};

pub(crate) const SHARD: Kind = Kind {
    name: "self-play data",
    ending: None,
    holds: |path| files::is_json_with(path, NAME),
};

/// Everything that decides what a shard's games are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) game: String,
    pub(super) sizes: Vec<(usize, usize)>,
    pub(super) seed: u64,
    pub(super) playouts: u64,
    /// The network's checksum, or `None` for the hand-written evaluation.
    pub(super) weights: Option<String>,
    /// In a match, the checksum of the other network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) challenger: Option<String>,
}

impl Recipe {
    pub(super) fn rules_of(&self, episode: &Episode) -> Result<Rules, String> {
        let game = parse_game(&self.game).map_err(|error| error.to_string())?;
        (game.with_size(episode.size.0, episode.size.1)).map_err(|error| error.to_string())
    }
}

/// One stone and what the search thought before it. Points are `32 * y + x`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step(
    pub(super) u16,
    /// The mover's expected result in thousandths.
    pub(super) i16,
    /// The stones worth playing, with their weights.
    pub(super) Vec<(u16, u16)>,
);

/// A position that the search looked at and the game did not reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Branch {
    /// The step before which it leaves the game, and the stones from there.
    pub(super) at: usize,
    pub(super) path: Vec<u16>,
    /// As in a [`Step`].
    pub(super) value: i16,
    pub(super) policy: Vec<(u16, u16)>,
    /// The chance of a draw in thousandths.
    pub(super) draw: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Episode {
    pub(super) number: u64,
    pub(super) size: (usize, usize),
    /// The random stones before the first step.
    pub(super) opening: Vec<u16>,
    pub(super) steps: Vec<Step>,
    /// 1 if Black won, -1 if White did, else 0.
    pub(super) result: i8,
    /// For each step, the search's chance of a draw in thousandths.
    #[serde(default)]
    pub(super) draws: Vec<u16>,
    #[serde(default)]
    pub(super) branches: Vec<Branch>,
}

/// Reads a shard's header and gives each game to `visit`.
pub(super) fn read(
    path: &Path,
    mut visit: impl FnMut(&Recipe, Episode) -> Result<(), String>,
) -> Result<(Option<Recipe>, Ending), FileError> {
    let mut recipe = None;
    let ending = journal::read(path, |line| match &recipe {
        None => FORMAT.parse(line).map(|header| recipe = Some(header)),
        Some(recipe) => visit(recipe, journal::parse(line)?),
    })?;
    Ok((recipe, ending))
}

/// A shard's file, locked and open for more games.
pub(crate) struct ShardFile {
    journal: Journal,
    /// By the game's number.
    pub(crate) results: HashMap<u64, i8>,
    _lock: File,
}

impl ShardFile {
    /// Opens or creates the file, refusing one that another recipe or process has.
    pub(super) fn open(path: &Path, recipe: &Recipe) -> Result<ShardFile, FileError> {
        let lock = files::lock(
            &path.with_extension("lock"),
            path,
            "another process is writing this shard",
        )?;
        let mut results = HashMap::new();
        let note = |_: &Recipe, episode: Episode| {
            results.insert(episode.number, episode.result);
            Ok(())
        };
        let (found, ending) = if path.exists() {
            read(path, note)?
        } else {
            Default::default()
        };
        if found.as_ref().is_some_and(|found| found != recipe) {
            let cause = "it holds games of another game, size, seed, playout count or weights";
            return Err(FileError::at(path, cause));
        }
        let mut journal = Journal::open(path, &ending)?;
        if found.is_none() {
            journal.append(&FORMAT.tag(recipe))?;
        }
        Ok(ShardFile {
            journal,
            results,
            _lock: lock,
        })
    }

    pub(super) fn add(&mut self, episode: &Episode) -> Result<(), FileError> {
        self.journal.append(episode)?;
        self.results.insert(episode.number, episode.result);
        Ok(())
    }
}
