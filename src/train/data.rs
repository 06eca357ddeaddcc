//! Self-play data on disk: one file a shard, a header line, then one line a game.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: &str = "inarow-selfplay";
const VERSION: u32 = 1;
/// Far above the longest game's line.
const MAX_LINE: u64 = 1 << 20;

/// Why self-play data cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub(crate) struct DataError {
    path: PathBuf,
    cause: String,
}

impl DataError {
    pub(super) fn new(path: &Path, cause: impl ToString) -> DataError {
        DataError {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Everything that decides what a shard's games are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) game: String,
    pub(super) sizes: Vec<(usize, usize)>,
    pub(super) seed: u64,
    pub(super) playouts: u64,
    /// The network's checksum, or `None` for the hand-written evaluation.
    pub(super) weights: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Format {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Header<'a> {
    #[serde(flatten)]
    format: Format,
    #[serde(flatten)]
    recipe: &'a Recipe,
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

/// Reads a shard's header and gives each game to `visit`. Returns the length of
/// the whole lines: a last one that an interruption cut short does not count.
pub(super) fn read(
    path: &Path,
    mut visit: impl FnMut(&Recipe, Episode) -> Result<(), String>,
) -> Result<(Option<Recipe>, u64), DataError> {
    let fail = |error: io::Error| DataError::new(path, error);
    let mut reader = BufReader::new(files::open(path).map_err(fail)?);
    let (mut recipe, mut length, mut line) = (None, 0, Vec::new());
    for number in 1.. {
        line.clear();
        let read = reader
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(fail)?;
        let text = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&line)
            .trim_ascii();
        let is_cut = !line.ends_with(b"\n") && (read as u64) < MAX_LINE;
        let ends_early =
            || serde_json::from_slice::<serde::de::IgnoredAny>(text).is_err_and(|e| e.is_eof());
        if is_cut && ends_early() {
            break;
        }
        length += read as u64;
        let parsed = match &recipe {
            _ if read as u64 == MAX_LINE => Err("the line is over 1 MiB".to_owned()),
            _ if text.is_empty() => Ok(()),
            None => header(text).map(|header| recipe = Some(header)),
            Some(recipe) => serde_json::from_slice(text)
                .map_err(|error| error.to_string())
                .and_then(|episode| visit(recipe, episode)),
        };
        parsed.map_err(|cause| DataError::new(path, format!("line {number}: {cause}")))?;
    }
    Ok((recipe, length))
}

fn header(line: &[u8]) -> Result<Recipe, String> {
    match serde_json::from_slice::<Format>(line) {
        Ok(found) if found.format == FORMAT && found.version == VERSION => {
            serde_json::from_slice(line).map_err(|error| error.to_string())
        }
        Ok(found) if found.format == FORMAT => Err(format!(
            "format version {}; this program reads version {VERSION}",
            found.version
        )),
        _ => Err("not inarow self-play data".to_owned()),
    }
}

/// A shard's file, locked and open for more games.
pub(crate) struct ShardFile {
    path: PathBuf,
    file: File,
    pub(super) done: HashSet<u64>,
}

impl ShardFile {
    /// Opens or creates the file, refusing one that another recipe or process has.
    pub(super) fn open(path: &Path, recipe: &Recipe) -> Result<ShardFile, DataError> {
        let fail = |error: io::Error| DataError::new(path, error);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(fail)?;
        }
        let file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(fail)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(DataError::new(
                path,
                "another process is writing this shard",
            ));
        }
        let mut done = HashSet::new();
        let (found, length) = read(path, |_, episode| {
            done.insert(episode.number);
            Ok(())
        })?;
        if found.as_ref().is_some_and(|found| found != recipe) {
            let cause = "it holds games of another game, size, seed, playout count or weights";
            return Err(DataError::new(path, cause));
        }
        file.set_len(length).map_err(fail)?;
        let mut shard = ShardFile {
            path: path.to_owned(),
            file,
            done,
        };
        if found.is_none() {
            let format = Format {
                format: FORMAT.to_owned(),
                version: VERSION,
            };
            shard.append(&Header { format, recipe })?;
        } else {
            // The last line may be whole but for its line feed; a blank line does no harm.
            shard.file.write_all(b"\n").map_err(fail)?;
        }
        Ok(shard)
    }

    pub(super) fn append(&mut self, value: &impl Serialize) -> Result<(), DataError> {
        let mut line = serde_json::to_vec(value).map_err(|e| DataError::new(&self.path, e))?;
        line.push(b'\n');
        self.file
            .write_all(&line)
            .map_err(|e| DataError::new(&self.path, e))
    }
}
