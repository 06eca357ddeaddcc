//! A tuning run's folder, whose `tune.json` is replaced after each pair of games.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::spsa::Values;
use crate::files::{self, FileError, Kind};
use crate::notation::game_name;
use crate::referee::folder::lock;
use crate::rules::Rules;

const FILE: &str = "tune.json";
const FORMAT: &str = "inarow-tune";
const VERSION: u32 = 1;
const MAX_MIB: usize = 1;

#[derive(Deserialize)]
struct Format {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: String,
    version: u32,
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
            name: "a tuning run",
            ending: None,
            holds: |path| files::is_json_with(path, FORMAT),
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
        let resumed = match files::read(&state.path, MAX_MIB) {
            Ok(bytes) => state.resume(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        resumed.map_err(|cause| FileError::at(&state.path, cause))?;
        Ok(state)
    }

    fn resume(&mut self, bytes: &[u8]) -> Result<(), String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let invalid = |error| format!("not a tuning run: {error}");
        let Format { format, version } = serde_json::from_str(&text).map_err(invalid)?;
        if (format.as_str(), version) != (FORMAT, VERSION) {
            return Err(format!(
                "it is {format:?} version {version}; this program reads {FORMAT:?} version {VERSION}"
            ));
        }
        let saved: Saved = serde_json::from_str(&text).map_err(invalid)?;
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
            format: FORMAT.to_owned(),
            version: VERSION,
            game: self.game.clone(),
            pairs: self.pairs,
            values: values.map(|(p, x)| (p.name.to_owned(), *x)).collect(),
        };
        let text = serde_json::to_string_pretty(&saved).map_err(io::Error::from);
        let written = text.and_then(|text| files::replace(&self.path, (text + "\n").as_bytes()));
        written.map_err(|error| FileError::at(&self.path, error))
    }
}
