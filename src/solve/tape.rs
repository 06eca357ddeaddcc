//! A certificate's lines on their way to its file. The latest can be taken back.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use serde::Serialize;

pub(super) struct Tape {
    out: BufWriter<File>,
    line: Vec<u8>,
    length: u64,
    /// The first failure to write. Nothing is written after it.
    error: Option<io::Error>,
}

impl Tape {
    pub(super) fn new(file: File) -> Tape {
        Tape {
            out: BufWriter::new(file),
            line: Vec::new(),
            length: 0,
            error: None,
        }
    }

    #[inline(never)]
    pub(super) fn write(&mut self, line: &impl Serialize) {
        if self.error.is_none() {
            self.line.clear();
            let written = serde_json::to_writer(&mut self.line, line).map_err(io::Error::from);
            self.line.push(b'\n');
            self.length += self.line.len() as u64;
            self.error = written.and_then(|()| self.out.write_all(&self.line)).err();
        }
    }

    /// Fails if any write has.
    pub(super) fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.check()?;
        self.out.flush()?;
        self.out.get_ref().set_len(self.length)
    }

    /// The present place in the file.
    pub(super) fn mark(&self) -> u64 {
        self.length
    }

    /// Takes back what was written since `mark`.
    pub(super) fn rewind(&mut self, mark: u64) {
        self.length = mark;
        let sought = self.out.seek(SeekFrom::Start(mark));
        self.error = self.error.take().or(sought.err());
    }
}
