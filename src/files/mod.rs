//! Reading and replacing files without hanging on a device or losing what was there.

mod guard;
mod json;

use std::fmt::Display;
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub(crate) use guard::{Destination, Guard, Kind};
pub(crate) use json::JsonFormat;

/// How much of a file tells its kind, in bytes.
const HEAD: u64 = 64 << 10;

/// Why a folder or a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct FileError {
    path: PathBuf,
    cause: String,
}

impl FileError {
    pub(crate) fn at(path: &Path, cause: impl Display) -> FileError {
        FileError {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Creates this file and its folder if need be, and holds it against other processes until it is
/// closed. It must hold no data, since Windows lets no one read a locked file. An error is about
/// `guarded`, and says `busy` if another process has it.
pub(crate) fn lock(path: &Path, guarded: &Path, busy: &str) -> Result<File, FileError> {
    let opened = (path.parent().map_or(Ok(()), fs::create_dir_all)).and_then(|()| {
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    });
    let file = opened.map_err(|error| FileError::at(guarded, error))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(FileError::at(guarded, busy)),
        // Some cluster file systems have no locks.
        Err(TryLockError::Error(error)) => log::warn!("cannot lock {path:?}: {error}"),
    }
    Ok(file)
}

pub(crate) fn check_size(bytes: u64, limit_mib: usize) -> io::Result<()> {
    if bytes > (limit_mib as u64) << 20 {
        let cause = format!("it is larger than the limit of {limit_mib} MiB");
        return Err(io::Error::other(cause));
    }
    Ok(())
}

fn check_regular(metadata: &Metadata) -> io::Result<()> {
    if metadata.is_dir() {
        Err(io::Error::other("it is a folder"))
    } else if metadata.is_file() {
        Ok(())
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// Opens a regular file. Opening a pipe that has no other end would block.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    check_regular(&fs::metadata(path)?)?;
    File::open(path)
}

pub(crate) fn read(path: &Path, limit_mib: usize) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    check_size(file.metadata()?.len(), limit_mib)?;
    // The file may be growing, or may not know its length.
    read_stream(file, limit_mib)
}

pub(crate) fn read_stream(stream: impl Read, limit_mib: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream
        .take(((limit_mib as u64) << 20) + 1)
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit_mib)?;
    Ok(bytes)
}

/// The start of a file; nothing if it cannot be read.
pub(crate) fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = open(path).and_then(|file| file.take(HEAD).read_to_end(&mut bytes));
    bytes
}

/// Whether a file starts with a JSON object that has `word` as a key or a value.
pub(crate) fn is_json_with(path: &Path, word: &str) -> bool {
    let head = head(path);
    let (text, ..) = encoding_rs::UTF_8.decode(&head);
    text.trim_start().starts_with('{') && text.contains(&format!("\"{word}\""))
}

/// Writes a file so that a crash leaves either the old one or the new. A [`Guard`] must have
/// admitted the path, or the folder that it is in.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// As [`replace`], for content that `fill` writes. If it fails, the old file stays.
pub(crate) fn replace_with<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    // Through a link, it is the target that is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        check_regular(old)?;
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only").into());
        }
    }
    let folder = path.parent().unwrap_or(path);
    // Made by `File`, it gets the permissions of any new file, and not a temporary one's.
    let mut scratch = tempfile::Builder::new()
        .prefix(".inarow-")
        .make_in(folder, |name| File::create_new(name))?;
    let file = scratch.as_file_mut();
    fill(file)?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_data()?;
    Ok(scratch
        .into_temp_path()
        .persist(path)
        .map_err(|e| e.error)?)
}

/// Fails as [`replace`] would before it writes anything, and changes nothing.
fn check_replaceable(path: &Path) -> io::Result<()> {
    match replace_with(path, |_| Err(None)) {
        Err(Some(error)) if error.kind() == io::ErrorKind::NotFound => {
            Err(io::Error::other("there is no such folder"))
        }
        Err(Some(error)) => Err(error),
        _ => Ok(()),
    }
}
