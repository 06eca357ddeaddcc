//! Counting games and presenting the result as text, JSON, CSV or a web page.

mod csv;
mod html;
mod plot;
mod summary;
mod tally;
mod text;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

pub(crate) use self::csv::{GAMES_HEADER, game_row};
#[cfg(feature = "web")]
pub(crate) use self::html::STYLE;
pub(crate) use self::summary::Summary;
pub(crate) use self::tally::Tally;
pub(crate) use self::text::{Text, progress_line};
use super::folder::{self, Manifest, read_games};
use super::record::GameRecord;
use super::stats::Sprt;
use crate::files::FileError;

/// Merges the games of match folders. Engines with the same name are the same engine.
/// `sprt` replaces the test that the folders name. `visit` gets each game that counts.
pub(crate) fn merge(
    folders: &[PathBuf],
    sprt: Option<Sprt>,
    mut visit: impl FnMut(&GameRecord),
) -> Result<Summary, FileError> {
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for path in folders {
        if !folder::has_journal(path) {
            return Err(FileError::at(
                path,
                "not a match folder: it has no games.jsonl",
            ));
        }
        if seen.insert(path.canonicalize().ok()) {
            sources.push((path, Manifest::read(path)?));
        }
    }
    let described = || {
        sources
            .iter()
            .filter_map(|(path, m)| Some((path, m.as_ref()?)))
    };
    if let Some((_, first)) = described().next()
        && let Some((path, other)) =
            described().find(|(_, m)| (&m.game, &m.size) != (&first.game, &first.size))
    {
        let (game, size) = (&other.game, &other.size);
        let cause = format!("it holds {game} {size}, not {} {}", first.game, first.size);
        return Err(FileError::at(path, cause));
    }
    let manifests: Vec<&Manifest> = described().map(|(_, manifest)| manifest).collect();
    let mut warnings = mismatches(&manifests);
    let mut tally = Tally::new(sprt.or(manifests.iter().find_map(|manifest| manifest.sprt)));
    // A game that agrees with another folder's in id and in every time is a copy of it.
    let (hasher, mut counted) = (RandomState::new(), HashSet::new());
    for (path, manifest) in &sources {
        tally.begin_folder(manifest.as_ref());
        let mut copies = 0;
        let ending = read_games(path, |record| {
            let key = hasher.hash_one(serde_json::to_string(&record).ok());
            if record.id.is_some() && !counted.insert(key) {
                copies += 1;
            } else {
                tally.add(&record);
                visit(&record);
            }
            Ok(())
        })?;
        tally.unschedule(copies);
        let path = path.display();
        warnings.extend(
            (copies > 0).then(|| format!("{copies} copied games in {path} are counted once")),
        );
        warnings.extend(
            ending
                .is_torn
                .then(|| format!("the last line in {path} is cut short and left out")),
        );
    }
    let mut summary = tally.summary();
    summary.warnings.extend(warnings);
    Ok(summary)
}

/// Warnings about folders that may not belong together, or that lack others.
fn mismatches(manifests: &[&Manifest]) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    let mut engines = HashMap::new();
    let mut shards: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
    for manifest in manifests {
        for engine in &manifest.engines {
            if *engines.entry(&engine.name).or_insert(engine) != engine {
                warnings.insert(format!(
                    "{:?} is set up differently in different folders",
                    engine.name
                ));
            }
        }
        let changes = manifest.changes.iter();
        warnings.extend(changes.map(|change| format!("{change} during the match")));
        if let Some(shard) = manifest.shard() {
            shards.entry(shard.count).or_default().insert(shard.index);
        }
    }
    for (count, present) in shards {
        if (present.len() as u64) < count {
            warnings.insert(format!(
                "only {} of {count} shards are included",
                present.len()
            ));
        }
    }
    warnings.into_iter().collect()
}
