//! A tuning run's folder, whose `tune.json` is replaced after each pair of games.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::spsa::Values;
use crate::files::{self, FileError, JsonFormat, Kind};
use crate::notation::game_name;
use crate::referee::folder::lock;
use crate::rules::Rules;

const FILE: &str = "tune.json";
const NAME: &str = "inarow-tune";
const FORMAT: JsonFormat = JsonFormat {
    name: Some(NAME),
    version: 1,
    what: "a tuning run",
};
const MAX_MIB: usize = 1;
/// The constants of release 0.2.0 that have another name now, or are gone.
const RETIRED: [(&str, Option<&str>); 3] = [
    ("distrust", Some("value_weight")),
    ("refutation_share", None),
    ("renju_bias", None),
];

#[derive(Serialize, Deserialize)]
struct Saved {
    game: String,
    pairs: u64,
    values: BTreeMap<String, f32>,
}

/// How far a run has come.
pub(crate) struct State {
    /// The pairs of games played.
    pub(crate) pairs: u64,
    pub(crate) values: Values,
    game: String,
    path: PathBuf,
    _lock: File,
}

impl State {
    /// The files that a run writes in `folder`.
    pub(crate) fn outputs(folder: &Path) -> Vec<(PathBuf, Kind)> {
        let kind = Kind {
            name: FORMAT.what,
            ending: None,
            holds: |path| files::is_json_with(path, NAME),
        };
        vec![(folder.join(FILE), kind)]
    }

    /// The run in `folder`, or else a new one from `values`.
    pub(crate) fn open(folder: &Path, rules: &Rules, values: Values) -> Result<State, FileError> {
        let mut state = State {
            pairs: 0,
            values,
            game: game_name(rules),
            path: folder.join(FILE),
            _lock: lock(folder)?,
        };
        if let Some(saved) = FORMAT.load(&state.path, MAX_MIB)? {
            state
                .resume(saved)
                .map_err(|cause| FileError::at(&state.path, cause))?;
        }
        Ok(state)
    }

    fn resume(&mut self, mut saved: Saved) -> Result<(), String> {
        for (old, new) in RETIRED {
            let value = saved.values.remove(old);
            saved.values.extend(new.map(str::to_owned).zip(value));
        }
        let names: Vec<&str> = saved.values.keys().map(String::as_str).collect();
        let is_saved = self.values.iter().all(|(p, _)| names.contains(&p.name));
        if saved.game != self.game || !is_saved || names.len() != self.values.len() {
            let (names, game) = (names.join(","), saved.game);
            return Err(format!("it holds another run, of {names} in {game}"));
        }
        for (param, value) in &mut self.values {
            *value = param.checked(saved.values[param.name])?;
        }
        self.pairs = saved.pairs;
        Ok(())
    }

    pub(super) fn save(&self) -> Result<(), FileError> {
        let values = self.values.iter();
        let saved = Saved {
            game: self.game.clone(),
            pairs: self.pairs,
            values: values.map(|(p, x)| (p.name.to_owned(), *x)).collect(),
        };
        FORMAT.save(&self.path, saved)
    }
}
