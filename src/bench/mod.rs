//! Benchmarks and wide checks. Each suite reports its figures to a [`Sheet`].

pub(crate) mod claims;
pub(crate) mod exact;
pub(crate) mod process;
mod puzzle_file;
pub(crate) mod puzzles;
pub(crate) mod solver;
pub(crate) mod speed;

use std::fmt::Display;
use std::io::Write;

/// Prints figures as they come, and remembers whether any check failed.
pub(crate) struct Sheet<'a> {
    out: &'a mut dyn Write,
    failed: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Sheet<'a> {
        Sheet { out, failed: false }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    fn figure(&mut self, label: &str, value: impl Display) -> anyhow::Result<()> {
        Ok(writeln!(self.out, "{label:<44} {value}")?)
    }

    /// A count that is wrong unless it is `total`.
    fn tally(&mut self, label: &str, right: usize, total: usize) -> anyhow::Result<()> {
        self.failed |= right != total;
        let mark = if right == total { "" } else { "  FAILED" };
        self.figure(label, format_args!("{right} of {total}{mark}"))
    }
}
