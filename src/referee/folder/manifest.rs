//! `match.json`: which match a folder holds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::fingerprints::Fingerprints;
use crate::files::{FileError, JsonFormat};
use crate::notation::game_name;
use crate::referee::adjudication::Adjudication;
use crate::referee::plan::Plan;
use crate::referee::spec::Dialect;
use crate::referee::stats::Sprt;

pub(super) const FILE: &str = "match.json";
/// Its version is that of the whole folder.
const FORMAT: JsonFormat = JsonFormat {
    name: None,
    version: 1,
    what: "the settings of a match",
};
const LIMIT_MIB: usize = 256;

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
    pub(crate) game: String,
    pub(crate) size: String,
    pub(crate) engines: Vec<EngineEntry>,
    /// How many engines there were each time that more joined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    joined_at: Vec<usize>,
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
            game: game_name(&plan.rules),
            size: format!("{}x{}", plan.rules.width(), plan.rules.height()),
            engines: engines.collect(),
            joined_at: plan.joined_at.clone(),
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
        let path = folder.join(FILE);
        let manifest: Option<Manifest> = FORMAT.load(&path, LIMIT_MIB)?;
        match manifest
            .as_ref()
            .and_then(|manifest| manifest.sprt)
            .map(Sprt::checked)
        {
            Some(Err(cause)) => Err(FileError::at(&path, cause)),
            _ => Ok(manifest),
        }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), FileError> {
        FORMAT.save(&folder.join(FILE), self)
    }

    /// If `plan` has all of this match's engines, puts any others last, as late entrants.
    pub(crate) fn admit_late_entrants(&self, plan: &mut Plan) {
        let (count, wanted) = (self.engines.len(), plan.entrants.len());
        let place = |name: &String| self.engines.iter().position(|engine| engine.name == *name);
        let known = plan
            .entrants
            .iter()
            .filter_map(|entrant| place(&entrant.name));
        let is_sound = self.joined_at.is_sorted() && self.joined_at.last() < Some(&count);
        if known.count() == count && is_sound {
            plan.joined_at = self
                .joined_at
                .iter()
                .copied()
                .chain((wanted > count).then_some(count))
                .collect();
        }
        if !plan.joined_at.is_empty() {
            plan.entrants[usize::from(plan.gauntlet)..]
                .sort_by_key(|entrant| place(&entrant.name).unwrap_or(count));
        }
    }

    /// The first way in which `new` is not this match, nor a longer run of it.
    pub(super) fn conflict_with(&self, new: &Manifest) -> Option<String> {
        if new.games < self.games {
            let games = self.games;
            return Some(format!(
                "it has --games {games}, which may be raised and not lowered"
            ));
        }
        let has_grown = new.joined_at == [&self.joined_at[..], &[self.engines.len()]].concat();
        if !has_grown
            && (self.engines.len(), &self.joined_at) != (new.engines.len(), &new.joined_at)
        {
            let is_missing =
                |old: &&EngineEntry| new.engines.iter().all(|engine| engine.name != old.name);
            return Some(match self.engines.iter().find(is_missing) {
                Some(engine) => format!("it has the engine {:?}, which may not leave", engine.name),
                None => "its engines have changed meanwhile".to_owned(),
            });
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
