//! `games.jsonl`: a game counts once its line is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::FolderError;
use crate::files;
use crate::notation::decode_text;
use crate::referee::record::GameRecord;

pub(super) const FILE: &str = "games.jsonl";
const MAX_LINE: u64 = 16 << 20;
/// A line survives the referee's death at once. Against power cuts it is synced, but no more often than this.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// What reading found besides the games.
#[derive(Default)]
pub(crate) struct Ending {
    /// The length in UTF-8 of the whole lines.
    sound_length: u64,
    /// Whether a last line was cut short.
    pub(crate) is_torn: bool,
    /// The file's text, if an editor has recoded it.
    recoded: Option<String>,
}

/// Whether a file that starts so is UTF-16 or has bare CRs, and so cannot be split at LF bytes.
fn was_recoded(start: &[u8]) -> bool {
    matches!(
        start,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..]
    ) || start.windows(2).any(|pair| pair == b"\r{")
}

/// Hands each game in `folder` to `visit`, which may refuse it. A missing file has no games.
pub(crate) fn read(
    folder: &Path,
    mut visit: impl FnMut(GameRecord) -> Result<(), String>,
) -> Result<Ending, FolderError> {
    let path = folder.join(FILE);
    let failed = |error: io::Error| FolderError::at(&path, error);
    let mut ending = Ending::default();
    let mut file = match files::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(ending),
        file => BufReader::with_capacity(1 << 16, file.map_err(failed)?),
    };
    if was_recoded(file.fill_buf().map_err(failed)?) {
        let bytes = super::read_if_present(&path)?.unwrap_or_default();
        ending.recoded = Some(decode_text(&bytes));
    }
    let mut reader: Box<dyn BufRead> = match ending.recoded.clone() {
        Some(text) => Box::new(Cursor::new(text)),
        None => Box::new(file),
    };
    let mut line = Vec::new();
    for number in 1.. {
        let refuse = |cause: String| FolderError::at(&path, format!("line {number}: {cause}"));
        line.clear();
        match (&mut reader)
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(failed)? as u64
        {
            0 => break,
            MAX_LINE => return Err(refuse("it is over 16 MiB".into())),
            _ => {}
        }
        let text = decode_text(&line);
        match serde_json::from_str::<GameRecord>(text.trim()) {
            _ if text.trim().is_empty() => {}
            Ok(record) if record.black == record.white => {
                return Err(refuse("Black and White have the same name".into()));
            }
            Ok(record) if record.id == Some(0) => return Err(refuse("ids start at 1".into())),
            Ok(record) => visit(record).map_err(refuse)?,
            Err(error) => {
                ending.is_torn = error.is_eof() && reader.fill_buf().map_err(failed)?.is_empty();
                if ending.is_torn {
                    break;
                }
                return Err(refuse(error.to_string().replace(" at line 1 ", " at ")));
            }
        }
        ending.sound_length += line.len() as u64;
    }
    Ok(ending)
}

/// The file, open for adding games.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Journal {
    /// Opens the file that [`read`] found, without its torn line.
    pub(super) fn open(folder: &Path, ending: &Ending) -> Result<Journal, FolderError> {
        let path = folder.join(FILE);
        let open = || {
            if let Some(text) = &ending.recoded {
                files::replace(&path, text.as_bytes())?;
            }
            let mut options = File::options();
            let mut file = options.read(true).write(true).create(true).open(&path)?;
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
            file: open().map_err(|error| FolderError::at(&path, error))?,
            path,
            synced: Instant::now(),
        })
    }

    pub(super) fn append(&mut self, record: &GameRecord) -> Result<(), FolderError> {
        serde_json::to_string(record)
            .map_err(Into::into)
            .and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(|error| FolderError::at(&self.path, error))?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<(), FolderError> {
        let synced = self.file.sync_data();
        self.synced = Instant::now();
        synced.map_err(|error| FolderError::at(&self.path, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"id":1,"black":"é\u0001","white":"棋","result":"draw","reason":"full","detail":null,
        "moves":["A1"],"time":{"black":{"total":1.5e-6,"longest":0.5,"turns":1},"white":{"total":0,"longest":0,"turns":0}}}"#;

    fn games_in(bytes: &[u8]) -> Result<(usize, bool), FolderError> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE), bytes).unwrap();
        let mut games = 0;
        let ending = read(folder.path(), |_| {
            games += 1;
            Ok(())
        })?;
        Ok((games, ending.is_torn))
    }

    #[test]
    fn a_line_cut_anywhere_is_torn_and_no_whole_game_is_ever_taken_for_one() {
        let line = LINE.replace('\n', "");
        let two = format!("{line}\n{line}").into_bytes();
        for end in line.len() + 2..two.len() {
            assert_eq!(games_in(&two[..end]).unwrap(), (1, true), "{end}");
        }
        assert_eq!(games_in(&two).unwrap(), (2, false));
        assert_eq!(
            games_in(format!("{line}\r{line}\r").as_bytes()).unwrap(),
            (2, false)
        );
        assert!(games_in(format!("{line}{line}").as_bytes()).is_err());
    }
}
