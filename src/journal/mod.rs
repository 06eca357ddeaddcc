//! Append-only JSON Lines files, in which a value counts once its line is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs::UTF_8;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, FileError};

const LINE_MIB: u64 = 16;
/// A line survives the writer's death at once. Against power cuts it is synced, but no more often than this.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// What reading found besides the values. The default is that of a missing file.
#[derive(Default)]
pub(crate) struct Ending {
    /// The length in bytes of the whole lines.
    sound_length: u64,
    /// Whether a last line was cut short.
    pub(crate) is_torn: bool,
}

/// The value on one line.
pub(crate) fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| error.to_string().replace(" at line 1 ", " at "))
}

/// Hands each whole line that is not blank to `visit`, which may refuse it.
pub(crate) fn read(
    path: &Path,
    mut visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<Ending, FileError> {
    let failed = |error: io::Error| FileError::at(path, error);
    let mut ending = Ending::default();
    let mut reader = BufReader::with_capacity(1 << 16, files::open(path).map_err(failed)?);
    let mut line = Vec::new();
    for number in 1.. {
        let refuse = |cause: String| FileError::at(path, format!("line {number}: {cause}"));
        line.clear();
        let mut limited = reader.by_ref().take(LINE_MIB << 20);
        if limited.read_until(b'\n', &mut line).map_err(failed)? == 0 {
            break;
        } else if limited.limit() == 0 {
            return Err(refuse(format!("it is over {LINE_MIB} MiB")));
        }
        let text = UTF_8.decode_with_bom_removal(&line).0;
        let text = text.trim();
        if !text.is_empty() {
            ending.is_torn = reader.fill_buf().map_err(failed)?.is_empty()
                && serde_json::from_str::<serde_json::Value>(text)
                    .is_err_and(|error| error.is_eof());
            if ending.is_torn {
                break;
            }
            visit(text).map_err(refuse)?;
        }
        ending.sound_length += line.len() as u64;
    }
    Ok(ending)
}

/// As [`read`], but a missing file is an empty one.
pub(crate) fn read_if_present(
    path: &Path,
    visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<Ending, FileError> {
    match path.try_exists() {
        Ok(false) => Ok(Ending::default()),
        _ => read(path, visit),
    }
}

/// A file that is open for adding values.
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Journal {
    /// Opens or creates the file that [`read`] found so, without its torn line.
    pub(crate) fn open(path: &Path, ending: &Ending) -> Result<Journal, FileError> {
        let open = || {
            // Windows cannot shorten a file that was opened for appending.
            let mut options = File::options();
            let mut file = options.read(true).write(true).create(true).open(path)?;
            file.set_len(ending.sound_length)?;
            if let Some(last) = ending.sound_length.checked_sub(1) {
                let mut byte = [0];
                file.seek(SeekFrom::Start(last))?;
                file.read_exact(&mut byte)?;
                if byte != *b"\n" {
                    file.write_all(b"\n")?;
                }
            }
            io::Result::Ok(file)
        };
        Ok(Journal {
            file: open().map_err(|error| FileError::at(path, error))?,
            path: path.to_owned(),
            synced: Instant::now(),
        })
    }

    pub(crate) fn append(&mut self, value: &impl Serialize) -> Result<(), FileError> {
        serde_json::to_string(value)
            .map_err(Into::into)
            .and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(|error| FileError::at(&self.path, error))?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub(crate) fn sync(&mut self) -> Result<(), FileError> {
        let synced = self.file.sync_data();
        self.synced = Instant::now();
        synced.map_err(|error| FileError::at(&self.path, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"id":1,"black":"é\u0001","white":"棋","detail":null,"a":[true,-2],"time":{"total":1.5e-6}}"#;

    fn values_in(bytes: &[u8]) -> Result<(usize, bool), FileError> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        std::fs::write(&path, bytes).unwrap();
        let mut values = 0;
        let ending = read(&path, |line| {
            parse::<serde_json::Value>(line).map(|_| values += 1)
        })?;
        Journal::open(&path, &ending)?.append(&0)?;
        assert_eq!(
            std::fs::read_to_string(path).unwrap().lines().count(),
            values + 1
        );
        Ok((values, ending.is_torn))
    }

    #[test]
    fn a_line_cut_anywhere_is_torn_and_no_whole_value_is_ever_taken_for_one() {
        let two = format!("{LINE}\n{LINE}").into_bytes();
        for end in LINE.len() + 2..two.len() {
            assert_eq!(values_in(&two[..end]).unwrap(), (1, true), "{end}");
        }
        assert_eq!(values_in(&two).unwrap(), (2, false));
        assert_eq!(
            values_in(format!("\u{feff}{LINE}\r\n{LINE}\r\n").as_bytes()).unwrap(),
            (2, false)
        );
        assert!(values_in(format!("{LINE}{LINE}").as_bytes()).is_err());
    }
}
