//! The state of a long solve, kept in a file. `docs/solver.md` gives the format.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use flate2::{CrcReader, CrcWriter};
use serde::{Deserialize, Serialize};

use super::tables::Tables;
use crate::files::{self, JsonFormat, Kind};
use crate::rules::Position;
use crate::threat::Board;

const NAME: &str = "inarow-solve-state";
const FORMAT: JsonFormat = JsonFormat {
    name: Some(NAME),
    version: 1,
    what: "the state of a solve",
};
const MAX_HEADER_BYTES: u64 = 1024;

pub(crate) const STATE: Kind = Kind {
    name: FORMAT.what,
    ending: None,
    holds: |path| files::is_json_with(path, NAME),
};

const RECORD_BYTES: usize = 17;
/// The last byte of a record: one of these, or else the bit length of the entry's nodes.
const END: u8 = 0;
const SEARCH: u8 = u8::MAX;
/// Room in the table for each entry that is read, so that few push another out.
const ROOM: u64 = 2;

/// The time between saves doubles from the first of these to the second.
const INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];
/// Saving takes at most one part in this many of the time.
const SAVING_SHARE: u32 = 30;

#[derive(Serialize, Deserialize)]
struct Header {
    /// The hash of the rules, the stones and the turn.
    position: String,
}

pub(super) struct Checkpoint {
    path: PathBuf,
    header: Header,
    interval: Duration,
    due: Instant,
}

fn write_record(out: &mut impl Write, key: u64, data: u64, kind: u8) -> io::Result<()> {
    out.write_all(&(u128::from(data) << 64 | u128::from(key)).to_le_bytes())?;
    out.write_all(&[kind])
}

fn damaged() -> io::Error {
    io::Error::other("it is damaged or cut short")
}

fn read_array<const LEN: usize>(input: &mut impl Read) -> io::Result<[u8; LEN]> {
    let mut bytes = [0; LEN];
    input
        .read_exact(&mut bytes)
        .map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged(),
            _ => error,
        })?;
    Ok(bytes)
}

impl Checkpoint {
    pub(super) fn new(path: &Path, position: &Position) -> Checkpoint {
        Checkpoint {
            path: path.to_owned(),
            header: Header {
                position: format!("{:016x}", Board::new(position).key()),
            },
            interval: INTERVALS[0],
            due: Instant::now() + INTERVALS[0],
        }
    }

    /// Reads the file into `tables` and says so, or else makes it. After an error `tables`
    /// must not be used.
    pub(super) fn open(&mut self, tables: &mut Tables) -> io::Result<bool> {
        let mut input = match files::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return self.save(tables).map(|()| false);
            }
            file => BufReader::new(file?),
        };
        self.check_header(&mut input)?;
        let records = input.get_ref().metadata()?.len() / RECORD_BYTES as u64;
        while tables.tt.grow_towards(ROOM * records) {}
        let mut input = CrcReader::new(input);
        loop {
            let record: [u8; RECORD_BYTES] = read_array(&mut input)?;
            let [words @ .., kind] = record;
            let words = u128::from_le_bytes(words);
            let (key, data) = (words as u64, (words >> 64) as u64);
            match kind {
                END => break,
                SEARCH => tables.searcher().recall(key, data),
                bits => {
                    let nodes = 1u64.checked_shl(u32::from(bits) - 1).ok_or_else(damaged)?;
                    tables.tt.put(key, data, nodes);
                }
            }
        }
        let sum = input.crc().sum();
        let is_whole = u32::from_le_bytes(read_array(&mut input)?) == sum;
        is_whole.then_some(true).ok_or_else(damaged)
    }

    fn check_header(&self, input: &mut impl BufRead) -> io::Result<()> {
        let mut line = Vec::new();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let header: Header = FORMAT
            .parse(&String::from_utf8_lossy(&line))
            .map_err(io::Error::other)?;
        let is_same = header.position == self.header.position;
        let other = || io::Error::other("it is the state of another position or game");
        is_same.then_some(()).ok_or_else(other)
    }

    pub(super) fn save(&mut self, tables: &Tables) -> io::Result<()> {
        files::replace_with(&self.path, |file| {
            writeln!(
                file,
                "{}",
                serde_json::to_string(&FORMAT.tag(&self.header))?
            )?;
            let mut out = BufWriter::new(CrcWriter::new(file));
            for (key, data, nodes) in tables.tt.entries() {
                write_record(&mut out, key, data, nodes.ilog2() as u8 + 1)?;
            }
            for (key, data) in tables
                .searcher
                .iter()
                .flat_map(|searcher| searcher.proofs())
            {
                write_record(&mut out, key, data, SEARCH)?;
            }
            write_record(&mut out, 0, 0, END)?;
            let mut out = out.into_inner()?;
            out.write_all(&out.crc().sum().to_le_bytes())
        })
    }

    /// Saves if it is time to. A failure does not stop the solve: the next try may work.
    pub(super) fn tick(&mut self, tables: &Tables) {
        let start = Instant::now();
        if start < self.due {
            return;
        }
        if let Err(error) = self.save(tables) {
            log::warn!("cannot save {}: {error}", self.path.display());
        }
        self.interval = (2 * self.interval).min(INTERVALS[1]);
        self.due = Instant::now() + self.interval.max(SAVING_SHARE * start.elapsed());
    }
}
