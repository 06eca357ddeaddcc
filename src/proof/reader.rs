//! Reading a certificate line by line, and saying where it fails.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use super::format::{FORMAT, Header, Step, VERSION};
use crate::rules::Position;

const MAX_LINE_KIB: usize = 64;

/// Why a certificate is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: {cause}")]
    Malformed { line: u64, cause: String },
    #[error("not proved: {position}: {cause} (line {line})")]
    Unproved {
        position: String,
        line: u64,
        cause: String,
    },
}

pub(crate) struct Reader<'a> {
    input: BufReader<DecodeReaderBytes<&'a mut dyn Read, Vec<u8>>>,
    text: Vec<u8>,
    pub(super) line: u64,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a mut dyn Read) -> Reader<'a> {
        Reader {
            input: BufReader::new(DecodeReaderBytes::new(input)),
            text: Vec::new(),
            line: 0,
        }
    }

    fn malformed(&self, cause: impl Display) -> ProofError {
        let (line, cause) = (self.line.max(1), cause.to_string());
        ProofError::Malformed { line, cause }
    }

    /// Reads the next line that is not blank, and says whether there is one.
    fn advance(&mut self) -> Result<bool, ProofError> {
        loop {
            self.text.clear();
            let mut limited = (&mut self.input).take((MAX_LINE_KIB as u64) << 10 | 1);
            if limited.read_until(b'\n', &mut self.text)? == 0 {
                return Ok(false);
            }
            self.line += 1;
            if self.text.len() > MAX_LINE_KIB << 10 {
                let cause = format!("it is longer than the limit of {MAX_LINE_KIB} KiB");
                return Err(self.malformed(cause));
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    fn parse<T: for<'de> Deserialize<'de>>(&self) -> Result<T, ProofError> {
        serde_json::from_slice(&self.text).map_err(|error| match error.is_eof() {
            true => self.malformed("the file is cut short"),
            false => self.malformed(error.to_string().replace(" line 1 ", " ")),
        })
    }

    pub(crate) fn header(&mut self) -> Result<(Header, Position), ProofError> {
        #[derive(Deserialize)]
        struct Kind {
            format: String,
            version: u64,
        }
        if !self.advance()? {
            return Err(self.malformed("the file is empty"));
        }
        let kind = self.parse::<Kind>().ok().filter(|k| k.format == FORMAT);
        let not_ours = || self.malformed(format!("it is not the whole header of an {FORMAT} file"));
        let version = kind.ok_or_else(not_ours)?.version;
        if !(1..=u64::from(VERSION)).contains(&version) {
            let cause =
                format!("it is of version {version}, and the latest that is known is {VERSION}");
            return Err(self.malformed(cause));
        }
        let header: Header = self.parse()?;
        let position = header.position().map_err(|cause| self.malformed(cause))?;
        Ok((header, position))
    }

    /// The next step, or none at the end of the file.
    pub(crate) fn step(&mut self) -> Result<Option<Step>, ProofError> {
        self.advance()?.then(|| self.parse()).transpose()
    }

    /// Makes sure that nothing follows, and returns the number of lines.
    pub(super) fn finish(&mut self) -> Result<u64, ProofError> {
        match self.advance()? {
            true => Err(self.malformed("the proof is over, and the file goes on")),
            false => Ok(self.line),
        }
    }
}
