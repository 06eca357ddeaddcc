//! Reading and replacing files without hanging on a device or losing what was there.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::Path;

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

/// Writes a file so that a crash leaves either the old one or the new.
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
    // The name differs between calls, threads and processes that write to one folder.
    let scratch = path.with_file_name(format!(".inarow-{}.tmp", RandomState::new().hash_one(path)));
    let mut file = File::create_new(&scratch)?;
    let write = || {
        fill(&mut file)?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        file.sync_data()?;
        drop(file);
        Ok(fs::rename(&scratch, path)?)
    };
    write().inspect_err(|_| drop(fs::remove_file(&scratch)))
}

/// Fails as [`replace`] would before it writes anything, and changes nothing.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    match replace_with(path, |_| Err(None)) {
        Err(Some(error)) => Err(error),
        _ => Ok(()),
    }
}
