//! Reading and replacing files without hanging on a device or losing what was there.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;

use super::RecordError;

pub(super) fn check_size(bytes: u64, limit_mib: usize) -> Result<(), RecordError> {
    if bytes > (limit_mib as u64) << 20 {
        let cause = format!("it is larger than the limit of {limit_mib} MiB");
        return Err(RecordError::new(cause));
    }
    Ok(())
}

/// Comes before opening, which blocks on a pipe that has no other end.
fn check_regular(metadata: &Metadata) -> Result<(), RecordError> {
    if metadata.is_dir() {
        Err(RecordError::new("it is a folder"))
    } else if metadata.is_file() {
        Ok(())
    } else {
        Err(RecordError::new("it is not a regular file"))
    }
}

pub(super) fn read(path: &Path, limit_mib: usize) -> Result<Vec<u8>, RecordError> {
    let metadata = fs::metadata(path).map_err(RecordError::new)?;
    check_regular(&metadata)?;
    check_size(metadata.len(), limit_mib)?;
    let mut bytes = Vec::new();
    // The file may be growing, or may not know its length.
    let most = ((limit_mib as u64) << 20) + 1;
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(RecordError::new)?;
    check_size(bytes.len() as u64, limit_mib)?;
    Ok(bytes)
}

pub(super) fn replace(path: &Path, text: &str) -> Result<(), RecordError> {
    // Through a link, it is the target that is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        check_regular(old)?;
        if old.permissions().readonly() {
            return Err(RecordError::new("it is read-only"));
        }
    }
    let scratch = path.with_file_name(format!(".inarow-{}.tmp", scratch_tag(path)));
    let mut file = File::create_new(&scratch).map_err(RecordError::new)?;
    let write = || -> io::Result<()> {
        file.write_all(text.as_bytes())?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
            file.sync_all()?;
        }
        drop(file);
        fs::rename(&scratch, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&scratch);
        RecordError::new(error)
    })
}

/// Differs between calls, threads and processes that write to one folder.
fn scratch_tag(path: &Path) -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(path)
}
