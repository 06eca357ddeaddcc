//! `match.json`: which match a folder holds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::fingerprints::Fingerprints;
use crate::files::{self, FileError};
use crate::notation::{decode_text, game_name};
use crate::referee::adjudication::Adjudication;
use crate::referee::plan::Plan;
use crate::referee::spec::Dialect;
use crate::referee::stats::Sprt;

pub(super) const FILE: &str = "match.json";
/// The version of the whole folder's format.
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineEntry {
    pub(crate) name: String,
    dialect: Dialect,
    command: Vec<String>,
    dir: Option<String>,
    init: Vec<String>,
    pub(crate) time: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u64,
    pub(crate) game: String,
    pub(crate) size: String,
    pub(crate) engines: Vec<EngineEntry>,
    gauntlet: bool,
    openings: String,
    seed: Option<u64>,
    shard: String,
    /// Between each two engines that meet, over all shards.
    games: u64,
    /// In this folder, once it is complete.
    pub(crate) scheduled: u64,
    pub(crate) sprt: Option<Sprt>,
    #[serde(default)]
    adjudication: Adjudication,
    /// For each engine.
    #[serde(default)]
    files: Vec<Fingerprints>,
    /// The changes to those that the match has been told to go on with.
    #[serde(default)]
    pub(crate) changes: Vec<String>,
}

impl Manifest {
    pub(crate) fn of(plan: &Plan) -> Manifest {
        let engines = plan.entrants.iter().map(|entrant| EngineEntry {
            name: entrant.name.clone(),
            dialect: entrant.spec.dialect,
            command: entrant.spec.words().cloned().collect(),
            dir: (entrant.spec.folder.as_ref()).map(|folder| folder.display().to_string()),
            init: entrant.spec.init.clone(),
            time: entrant.time.to_string(),
        });
        Manifest {
            version: VERSION,
            game: game_name(&plan.rules),
            size: format!("{}x{}", plan.rules.width(), plan.rules.height()),
            engines: engines.collect(),
            gauntlet: plan.gauntlet,
            openings: plan.openings.describe(),
            seed: plan.seed,
            shard: plan.shard.to_string(),
            games: plan.games,
            scheduled: plan.game_count(),
            sprt: plan.sprt,
            adjudication: plan.adjudication,
            files: (plan
                .entrants
                .iter()
                .map(|entrant| Fingerprints::of(&entrant.spec)))
            .collect(),
            changes: Vec::new(),
        }
    }

    /// The manifest in `folder`, if it has one.
    pub(crate) fn read(folder: &Path) -> Result<Option<Manifest>, FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let path = folder.join(FILE);
        let Some(bytes) = super::read_if_present(&path)? else {
            return Ok(None);
        };
        let text = decode_text(&bytes, Some(encoding_rs::UTF_8));
        let damaged = |error: serde_json::Error| FileError::at(&path, error);
        let Versioned { version } = serde_json::from_str(&text).map_err(damaged)?;
        if version > VERSION {
            let cause = format!("it has format {version}, which needs a newer inarow");
            return Err(FileError::at(&path, cause));
        }
        let manifest: Manifest = serde_json::from_str(&text).map_err(damaged)?;
        if let Some(Err(cause)) = manifest.sprt.map(Sprt::checked) {
            return Err(FileError::at(&path, cause));
        }
        Ok(Some(manifest))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), FileError> {
        let path = folder.join(FILE);
        serde_json::to_string_pretty(self)
            .map_err(Into::into)
            .and_then(|text| files::replace(&path, (text + "\n").as_bytes()))
            .map_err(|error| FileError::at(&path, error))
    }

    /// The first way in which `new` is not this match, nor a longer run of it.
    pub(super) fn conflict_with(&self, new: &Manifest) -> Option<String> {
        if new.games < self.games {
            let games = self.games;
            return Some(format!(
                "it has --games {games}, which may be raised and not lowered"
            ));
        }
        let (old, new) = (self.identity(), new.identity());
        let mut settings = old.iter().zip(&new);
        let ((what, old), (_, new)) = settings.find(|(old, new)| old != new)?;
        Some(format!("its {what} is {old}, not {new}"))
    }

    /// Takes over from an `earlier` run of this match, and returns the first change to an
    /// engine's files since.
    pub(super) fn follow(&mut self, earlier: &Manifest) -> Option<String> {
        self.changes.clone_from(&earlier.changes);
        let files = self.files.iter_mut().zip(&earlier.files);
        for (engine, (now, before)) in self.engines.iter().zip(files) {
            let describe = |file| format!("the file {file:?} of engine {:?} changed", engine.name);
            self.changes
                .extend(now.follow(before).into_iter().map(describe));
        }
        self.changes.get(earlier.changes.len()).cloned()
    }

    /// The settings that make a match the one that it is.
    fn identity(&self) -> Vec<(String, serde_json::Value)> {
        use serde_json::json;
        let mut settings = vec![
            ("game".to_owned(), json!(self.game)),
            ("size".to_owned(), json!(self.size)),
            ("--gauntlet".to_owned(), json!(self.gauntlet)),
            ("choice of openings".to_owned(), json!(self.openings)),
            ("adjudication".to_owned(), json!(self.adjudication)),
            ("seed".to_owned(), json!(self.seed)),
            ("shard".to_owned(), json!(self.shard)),
            ("number of engines".to_owned(), json!(self.engines.len())),
        ];
        for (number, engine) in (1..).zip(&self.engines) {
            let fields = [
                ("command", json!(engine.command)),
                ("name", json!(engine.name)),
                ("dialect", json!(engine.dialect)),
                ("dir", json!(engine.dir)),
                ("init", json!(engine.init)),
                ("time", json!(engine.time)),
            ];
            settings
                .extend(fields.map(|(key, value)| (format!("{key} for engine {number}"), value)));
        }
        settings
    }

    /// This folder's shard, unless its text is damaged.
    pub(crate) fn shard(&self) -> Option<crate::referee::shard::Shard> {
        self.shard.parse().ok()
    }
}
