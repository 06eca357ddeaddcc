//! A match's folder: its manifest, games, records and logs, and who may write there.

mod fingerprints;
mod manifest;

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub(crate) use self::manifest::Manifest;
use super::plan::Plan;
use super::process::Log;
use super::record::GameRecord;
use crate::files::{self, FileError, Kind};
use crate::journal::{self, Ending, Journal};

const GAMES: &str = "games.jsonl";
const RECORDS: &str = "sgf";

/// The files in `folder` that `plan` may replace. Records are a match's only beside its other files.
pub(crate) fn outputs(plan: &Plan, folder: &Path) -> Vec<(PathBuf, Kind)> {
    let kind = |name, holds| Kind {
        name,
        ending: None,
        holds,
    };
    let manifest = kind("the settings of a match", |path| {
        files::is_json_with(path, "version")
    });
    let games = kind("the games of a match", |path| {
        files::head(path).contains(&b'{')
    });
    let mut outputs = vec![
        (folder.join(manifest::FILE), manifest),
        (folder.join(GAMES), games),
    ];
    let records = folder.join(RECORDS);
    if records.is_dir() && !outputs.iter().any(|(path, kind)| (kind.holds)(path)) {
        let record = kind("a record of this match", |_| false);
        let names = plan.fixtures().map(|fixture| record_name(fixture.id));
        outputs.extend(names.map(|name| (records.join(name), record)));
    }
    outputs
}

fn record_name(id: u64) -> String {
    format!("{id:06}.sgf")
}

/// Hands each game in `folder` to `visit`, which may refuse it. A missing file has no games.
pub(crate) fn read_games(
    folder: &Path,
    mut visit: impl FnMut(GameRecord) -> Result<(), String>,
) -> Result<Ending, FileError> {
    journal::read_if_present(&folder.join(GAMES), |line| {
        match journal::parse::<GameRecord>(line)? {
            record if record.black == record.white => {
                Err("Black and White have the same name".into())
            }
            record if record.id == Some(0) => Err("ids start at 1".into()),
            record => visit(record),
        }
    })
}

/// Whether a match has begun in `folder`.
pub(super) fn has_journal(folder: &Path) -> bool {
    folder.join(GAMES).is_file()
}

/// Creates the folder if need be, and keeps other runs out of it while the file is open.
pub(super) fn lock(path: &Path) -> Result<File, FileError> {
    files::lock(
        &path.join("lock"),
        path,
        "another match is using this folder",
    )
}

/// A folder that is locked for one match and not yet changed.
pub(super) struct Claim {
    path: PathBuf,
    /// The system releases it however the process ends.
    lock: File,
    manifest: Manifest,
    ending: Ending,
    /// The ids of the games already played.
    pub(super) played: HashSet<u64>,
}

impl Claim {
    /// Locks `path` for this match, and hands each game already there to `visit`.
    pub(super) fn new(
        path: &Path,
        mut manifest: Manifest,
        allows_changes: bool,
        mut visit: impl FnMut(&GameRecord),
    ) -> Result<Claim, FileError> {
        let lock = lock(path)?;
        let earlier = Manifest::read(path)?;
        let conflict = match &earlier {
            Some(old) => old.conflict_with(&manifest),
            None => Some("it has games and no match.json".to_owned()),
        };
        // A folder with no games, left by a start that failed, is free for any match.
        let size = fs::metadata(path.join(GAMES)).map_or(0, |file| file.len());
        if let Some(conflict) = conflict.filter(|_| size > 0) {
            let cause = format!("this folder holds a different match: {conflict}");
            return Err(FileError::at(path, cause));
        }
        let change = earlier
            .filter(|_| size > 0)
            .and_then(|old| manifest.follow(&old));
        if let Some(change) = change.filter(|_| !allows_changes) {
            let advice = "use another folder, or --allow-changed-engines to mix the games";
            let cause = format!("{change} after the match began: {advice}");
            return Err(FileError::at(path, cause));
        }
        let mut played = HashSet::new();
        let ending = read_games(path, |record| {
            let id = record.id.ok_or("the game has no id")?;
            if !played.insert(id) {
                return Err(format!("game {id} is there twice"));
            }
            visit(&record);
            Ok(())
        })?;
        Ok(Claim {
            path: path.to_owned(),
            lock,
            manifest,
            ending,
            played,
        })
    }

    /// The log for the stderr of the engine in place `index`.
    pub(super) fn log(&self, index: usize) -> Result<Log, FileError> {
        let logs = self.path.join("logs");
        let path = logs.join(format!("engine-{}.log", index + 1));
        fs::create_dir_all(&logs)
            .and_then(|()| Log::open(&path))
            .map_err(|error| FileError::at(&path, error))
    }

    /// Makes the folder this match's, ready for games.
    pub(super) fn begin(self) -> Result<Folder, FileError> {
        self.manifest.write(&self.path)?;
        let records = self.path.join(RECORDS);
        fs::create_dir_all(&records).map_err(|error| FileError::at(&records, error))?;
        Ok(Folder {
            journal: Journal::open(&self.path.join(GAMES), &self.ending)?,
            records,
            _lock: self.lock,
        })
    }
}

/// A folder to which games are being added.
pub(super) struct Folder {
    journal: Journal,
    records: PathBuf,
    _lock: File,
}

impl Folder {
    /// The SGF goes first: without its line the game is played again, and the file replaced.
    pub(super) fn add(&mut self, record: &GameRecord, sgf: &str) -> Result<(), FileError> {
        let id = record.id.unwrap_or_default();
        let path = self.records.join(record_name(id));
        fs::write(&path, sgf).map_err(|error| FileError::at(&path, error))?;
        self.journal.append(record)
    }

    pub(super) fn close(mut self) -> Result<(), FileError> {
        self.journal.sync()
    }
}
