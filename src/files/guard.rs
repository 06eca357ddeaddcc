//! The one check on every output, made before the work: writing it must not cost the user a file.

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use super::{FileError, check_replaceable, read};

/// Endings by which people and programs take a file for one format.
const ENDINGS: [&str; 14] = [
    "sgf", "lib", "psq", "pos", "rif", "bdt", "rec", "sav", "csv", "tsv", "nn", "gz", "zst", "zip",
];

/// A kind of file that is written.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    /// As in "it is not a certificate".
    pub(crate) name: &'static str,
    /// The ending of its name, if it has a usual one.
    pub(crate) ending: Option<&'static str>,
    /// Whether the file at a path is of this kind.
    pub(crate) holds: fn(&Path) -> bool,
}

/// Where the user wants an output. Only a [`Guard`] gives its path.
#[derive(Clone, Debug)]
pub(crate) struct Destination(PathBuf);

impl Destination {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Destination {
        Destination(path.into())
    }

    /// In lower case.
    pub(crate) fn ending(&self) -> Option<String> {
        let ending = self.0.extension().and_then(OsStr::to_str);
        ending.map(str::to_ascii_lowercase)
    }
}

impl From<OsString> for Destination {
    fn from(path: OsString) -> Destination {
        Destination::new(path)
    }
}

impl Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

/// Admits the outputs of one command. Unless it is forced, it refuses to replace an input or a
/// file of another kind.
#[derive(Default)]
pub(crate) struct Guard<'a> {
    is_forced: bool,
    inputs: Vec<PathBuf>,
    piped: Option<&'a [u8]>,
    outputs: Vec<PathBuf>,
}

impl<'a> Guard<'a> {
    pub(crate) fn new(is_forced: bool) -> Guard<'a> {
        Guard {
            is_forced,
            ..Guard::default()
        }
    }

    /// Adds files that the command reads.
    pub(crate) fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
        self.inputs.extend(paths);
        self
    }

    /// Adds what came on stdin. A pipe hides its source, so any file with these bytes is an input.
    pub(crate) fn piped(self, piped: Option<&'a [u8]>) -> Self {
        Guard { piped, ..self }
    }

    /// The path of a file that is to be replaced whole.
    pub(crate) fn file(&mut self, to: &Destination, kind: Kind) -> Result<PathBuf, FileError> {
        self.revision(to, kind, |_| false)
    }

    /// As [`Guard::file`]. It may be an input, if `keeps_all` finds that none of that would be lost.
    pub(crate) fn revision(
        &mut self,
        to: &Destination,
        kind: Kind,
        keeps_all: impl FnOnce(&Path) -> bool,
    ) -> Result<PathBuf, FileError> {
        self.claim(&to.0)?;
        if !self.is_forced {
            self.check_content(&to.0, kind, keeps_all)?;
            let is_foreign =
                |ending: &&str| ENDINGS.contains(ending) && kind.ending != Some(ending);
            if let Some(ending) = to.ending().as_deref().filter(is_foreign) {
                let cause = format!("{} is not what the ending .{ending} stands for", kind.name);
                return Err(refusal(&to.0, cause, "writes it all the same"));
            }
        }
        Ok(to.0.clone())
    }

    /// The path of a file that the work goes on from, if it is there. Force removes a foreign one.
    pub(crate) fn resumed(&mut self, to: &Destination, kind: Kind) -> Result<PathBuf, FileError> {
        self.claim(&to.0)?;
        self.make_way(&to.0, kind).map(|()| to.0.clone())
    }

    /// The path of a folder, which need not exist. `files` lists those that the work may write in
    /// it, each of which is treated as by [`Guard::resumed`].
    pub(crate) fn folder(
        &mut self,
        to: &Destination,
        files: impl FnOnce(&Path) -> Vec<(PathBuf, Kind)>,
    ) -> Result<PathBuf, FileError> {
        if to.0.exists() && !to.0.is_dir() {
            return Err(FileError::at(&to.0, "it is not a folder"));
        }
        for (path, kind) in files(&to.0) {
            self.make_way(&path, kind)?;
        }
        Ok(to.0.clone())
    }

    /// Refuses what no force could make right.
    fn claim(&mut self, path: &Path) -> Result<(), FileError> {
        let unwritable = |error| FileError::at(path, format!("cannot write it: {error}"));
        check_replaceable(path).map_err(unwritable)?;
        let place = place(path);
        if self.outputs.contains(&place) {
            return Err(FileError::at(path, "it is named for two purposes"));
        }
        self.outputs.push(place);
        Ok(())
    }

    fn make_way(&self, path: &Path, kind: Kind) -> Result<(), FileError> {
        match self.check_content(path, kind, |_| false) {
            Err(_) if self.is_forced && (kind.holds)(path) => Ok(()),
            Err(_) if self.is_forced => {
                fs::remove_file(path).map_err(|error| FileError::at(path, error))
            }
            checked => checked,
        }
    }

    fn check_content(
        &self,
        path: &Path,
        kind: Kind,
        keeps_all: impl FnOnce(&Path) -> bool,
    ) -> Result<(), FileError> {
        let has_data = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        let cause = if has_data && self.is_input(path) {
            (!keeps_all(path)).then(|| "it is an input, and part of it would be lost".to_owned())
        } else {
            (has_data && !(kind.holds)(path)).then(|| format!("it is not {}", kind.name))
        };
        cause.map_or(Ok(()), |cause| Err(refusal(path, cause, "replaces it")))
    }

    fn is_input(&self, path: &Path) -> bool {
        // Opening a named pipe to compare it would block.
        let mut inputs = self.inputs.iter().filter(|input| input.is_file());
        let has_bytes =
            |bytes: &[u8]| read(path, (bytes.len() >> 20) + 1).is_ok_and(|b| b == bytes);
        inputs.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
            || self.piped.is_some_and(has_bytes)
    }
}

fn refusal(path: &Path, cause: String, remedy: &str) -> FileError {
    FileError::at(path, format!("{cause}; --force {remedy}"))
}

/// One spelling of a path, whether or not its file exists yet.
fn place(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize();
        Some(folder.ok()?.join(path.file_name()?))
    };
    let real = path.canonicalize().ok().or_else(in_real_folder);
    real.unwrap_or_else(|| path.to_owned())
}
