//! Fingerprints of the engines' files, by which a resumed match knows a rebuilt engine.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use flate2::CrcReader;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::referee::spec::EngineSpec;

/// The length and CRC-32 of the program, and of each argument that names a file, by that word.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprints(BTreeMap<String, String>);

fn fingerprint(path: &Path) -> io::Result<String> {
    let mut reader = CrcReader::new(files::open(path)?);
    let length = io::copy(&mut reader, &mut io::sink())?;
    Ok(format!("{length} bytes, CRC-32 {:08x}", reader.crc().sum()))
}

impl Fingerprints {
    pub(super) fn of(spec: &EngineSpec) -> Fingerprints {
        let Ok(command) = spec.command() else {
            return Fingerprints::default();
        };
        let folder = command.get_current_dir().unwrap_or(Path::new(""));
        let program = which::which(command.get_program()).unwrap_or_default();
        let arguments = spec.arguments.iter().map(|word| {
            let value = word
                .strip_prefix("--")
                .and_then(|flag| flag.split_once('='));
            folder.join(value.map_or(word.as_str(), |(_, value)| value))
        });
        let files = spec.words().zip([program].into_iter().chain(arguments));
        let found = files.filter_map(|(word, path)| Some((word.clone(), fingerprint(&path).ok()?)));
        Fingerprints(found.collect())
    }

    /// Forgets the files that `earlier` lacks, such as logs that the engine has made since, and
    /// returns the words of those that differ.
    pub(super) fn follow(&mut self, earlier: &Fingerprints) -> Vec<String> {
        let now = std::mem::replace(self, earlier.clone());
        let mut changed = Vec::new();
        for (word, print) in now.0 {
            if let Some(old) = self.0.get_mut(&word).filter(|old| **old != print) {
                *old = print;
                changed.push(word);
            }
        }
        changed
    }
}
