//! The loop's folder. Its stages meet only in these files, so any of them can be killed.
//!
//! A generation counts once its line is in the log. `best.nn` is a copy of the network that
//! the log names, and is made again whenever the folder is opened.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::eval::Weights;
use crate::files::{self, FileError, JsonFormat, Kind};
use crate::journal::{self, Journal};
use crate::notation::game_name;
use crate::rules::Rules;
use crate::train::shard;

pub(super) const FORMAT: JsonFormat = JsonFormat {
    name: Some("inarow-loop"),
    version: 1,
    what: "the state of a training loop",
};
const STATE: &str = "loop.json";
const LOG: &str = "log.jsonl";
const GAMES: &str = "games";
const NETWORKS: &str = "networks";
const STATE_MIB: usize = 16;

/// What a resumed run must keep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    /// Each game's name and boards.
    pub(super) games: Vec<(String, Vec<(usize, usize)>)>,
    pub(super) playouts: u64,
    pub(super) from: String,
    pub(super) seed: u64,
}

/// The time that a run has taken, over all its sittings.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(flatten)]
    settings: Settings,
    #[serde(flatten)]
    spent: Spent,
    /// The generation that first saw each file of games.
    shards: BTreeMap<PathBuf, u64>,
}

/// A line of the log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Generation {
    pub(crate) version: u64,
    pub(crate) generation: u64,
    /// The games that the run has played so far, tests included.
    pub(crate) games: u64,
    #[serde(flatten)]
    pub(crate) spent: Spent,
    /// The best network against the start, and half the width of its 95% interval.
    pub(crate) elo: f64,
    pub(crate) error: f64,
    /// The same for this generation's candidate against the best before it.
    pub(crate) candidate_elo: f64,
    pub(crate) candidate_error: f64,
    pub(crate) promoted: bool,
    /// What the fit and the test took.
    pub(crate) closing_seconds: f64,
}

pub(super) struct Folder {
    path: PathBuf,
    /// One for each network.
    members: Vec<Rules>,
    state: State,
    pub(super) log: Vec<Generation>,
    journal: Journal,
    _lock: File,
}

/// The word for a game in a file's name.
fn label(game: &Rules) -> String {
    game_name(game).replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

/// The files in `folder` that a run might replace. They are a run's if a state is there. One
/// that cannot be read is refused later, so that `--force` never costs a damaged run its networks.
pub(crate) fn files_in(folder: &Path) -> Vec<(PathBuf, Kind)> {
    let kind = Kind {
        name: "a file of a training loop",
        ending: None,
        holds: |path| path.with_file_name(STATE).exists(),
    };
    let network = Kind {
        holds: |path| path.with_file_name("..").join(STATE).exists(),
        ..kind
    };
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten();
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_best = name == "best.nn" || (name.starts_with("best-") && name.ends_with(".nn"));
        is_best || name == LOG
    };
    let is_numbered = |entry: &fs::DirEntry| {
        let name = entry.file_name().into_encoded_bytes();
        name.ends_with(b".nn") && name.iter().take(4).all(u8::is_ascii_digit)
    };
    let networks = entries(folder.join(NETWORKS)).filter(is_numbered);
    let files = entries(folder.to_owned()).filter(is_ours);
    let files = files.map(|entry| (entry.path(), kind));
    files
        .chain(networks.map(|entry| (entry.path(), network)))
        .collect()
}

impl Folder {
    /// Opens or creates the folder. `settle` is given the settings that it holds, if any,
    /// and returns those of the run.
    pub(super) fn open(
        path: &Path,
        members: &[Rules],
        settle: impl FnOnce(Option<Settings>) -> Result<Settings, String>,
    ) -> Result<Folder, FileError> {
        let (state_path, log_path) = (path.join(STATE), path.join(LOG));
        let lock = files::lock(
            &path.join("loop.lock"),
            path,
            "another process is training in it",
        )?;
        let old: Option<State> = FORMAT.load(&state_path, STATE_MIB)?;
        let settings = settle(old.as_ref().map(|old| old.settings.clone()));
        let settings = settings.map_err(|cause| FileError::at(path, cause))?;
        let mut log: Vec<Generation> = Vec::new();
        let ending = journal::read_if_present(&log_path, |line| {
            let entry: Generation = journal::parse(line)?;
            if entry.generation != log.len() as u64 + 1 {
                return Err(format!("generation {} is out of order", entry.generation));
            }
            log.push(entry);
            Ok(())
        })?;
        let state = old.unwrap_or(State {
            settings,
            spent: Spent::default(),
            shards: BTreeMap::new(),
        });
        FORMAT.save(&state_path, &state)?;
        for name in [GAMES, NETWORKS] {
            fs::create_dir_all(path.join(name)).map_err(|error| FileError::at(path, error))?;
        }
        Ok(Folder {
            path: path.to_owned(),
            members: members.to_vec(),
            state,
            log,
            journal: Journal::open(&log_path, &ending)?,
            _lock: lock,
        })
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.state.settings
    }

    pub(super) fn spent(&self) -> Spent {
        self.state.spent
    }

    pub(super) fn save(&mut self, spent: Spent) -> Result<(), FileError> {
        self.state.spent = spent;
        FORMAT.save(&self.path.join(STATE), &self.state)
    }

    /// The generation that is being made, from 1.
    pub(super) fn generation(&self) -> u64 {
        self.log.len() as u64 + 1
    }

    /// The generation that made the best networks, or 0 for the start.
    pub(super) fn best(&self) -> u64 {
        let promoted = self.log.iter().rfind(|entry| entry.promoted);
        promoted.map_or(0, |entry| entry.generation)
    }

    /// The file for one stage's games of the run's game with this `index`.
    pub(super) fn shard(&self, stage: &str, index: usize, game: &Rules) -> PathBuf {
        let (generation, game) = (self.generation(), label(game));
        let name = format!("{generation:04}-{stage}-{}-{game}.jsonl", index + 1);
        self.path.join(GAMES).join(name)
    }

    /// Every file of games, with the generation that first saw it, newest first.
    pub(super) fn shards(&mut self) -> Result<Vec<(u64, PathBuf)>, FileError> {
        let (folder, generation) = (self.path.join(GAMES), self.generation());
        let mut shards = Vec::new();
        let [mut files, folders] = shard::list(&folder)?;
        for inner in folders {
            let [more, _] = shard::list(&inner)?;
            files.extend(more);
        }
        for path in files {
            // JSON cannot hold every name, and two that it confuses only share an age.
            let name = path
                .strip_prefix(&folder)
                .unwrap_or(&path)
                .to_string_lossy();
            let seen = self.state.shards.entry(name.as_ref().into());
            shards.push((*seen.or_insert(generation), path));
        }
        shards.sort_by(|a, b| b.cmp(a));
        Ok(shards)
    }

    fn network(&self, generation: u64, game: &Rules) -> PathBuf {
        let name = format!("{generation:04}-{}.nn", label(game));
        self.path.join(NETWORKS).join(name)
    }

    /// Whether all of a generation's networks have been written.
    pub(super) fn has_networks(&self, generation: u64) -> bool {
        let mut games = self.members.iter();
        games.all(|game| self.network(generation, game).exists())
    }

    pub(super) fn load(&self, generation: u64, game: &Rules) -> Result<Weights, FileError> {
        let path = self.network(generation, game);
        let weights =
            Weights::load(&path).and_then(|weights| weights.check(game).map(|()| weights));
        weights.map_err(|error| FileError::at(&path, error))
    }

    pub(super) fn store(
        &self,
        generation: u64,
        game: &Rules,
        file: &[u8],
    ) -> Result<(), FileError> {
        let path = self.network(generation, game);
        files::replace(&path, file).map_err(|error| FileError::at(&path, error))
    }

    /// Ends the generation.
    pub(super) fn commit(&mut self, entry: Generation) -> Result<(), FileError> {
        self.save(entry.spent)?;
        self.journal.append(&entry)?;
        self.journal.sync()?;
        self.log.push(entry);
        self.publish()
    }

    pub(super) fn best_file(&self, game: &Rules) -> PathBuf {
        if *game == self.members[0] {
            self.path.join("best.nn")
        } else {
            self.path.join(format!("best-{}.nn", label(game)))
        }
    }

    /// Copies the best networks to their fixed names. Until one has beaten the hand-written
    /// evaluation, that is the latest.
    pub(super) fn publish(&self) -> Result<(), FileError> {
        let has_best = self.best() > 0 || self.has_networks(0);
        let best = if has_best {
            self.best()
        } else {
            self.generation() - 1
        };
        for game in self.members.iter().filter(|_| has_best || best > 0) {
            let path = self.best_file(game);
            let network = self.load(best, game)?.network(game);
            let bytes = network.expect("it was checked").to_bytes();
            files::replace(&path, &bytes).map_err(|error| FileError::at(&path, error))?;
        }
        Ok(())
    }
}
