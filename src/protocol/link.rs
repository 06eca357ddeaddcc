//! A session's two-way connection to its controller.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::inbox::{Inbox, Line, StopOn};

/// Lines in and lines out. Output is flushed only before the session waits or searches,
/// so a batch of commands costs few writes. A failed write ends the session.
pub(super) struct Link<'a> {
    inbox: Inbox,
    output: BufWriter<&'a mut dyn Write>,
    failure: Option<io::Error>,
    is_first_line: bool,
}

impl<'a> Link<'a> {
    pub(super) fn new(inbox: Inbox, output: &'a mut dyn Write) -> Link<'a> {
        Link {
            inbox,
            output: BufWriter::new(output),
            failure: None,
            is_first_line: true,
        }
    }

    /// The next line, or `None` when the session should end.
    pub(super) fn receive(&mut self) -> Option<Line> {
        if self.inbox.is_idle() {
            self.flush();
        }
        let mut line = self.inbox.next()?;
        if std::mem::take(&mut self.is_first_line) && line.text.starts_with('\u{feff}') {
            line.text.remove(0);
        }
        log::debug!("> {}", line.text.escape_debug());
        Some(line)
    }

    /// Writes `text` and a line feed.
    pub(super) fn send(&mut self, text: impl Display) {
        log::debug!("< {text}");
        let written = writeln!(self.output, "{text}");
        self.note(written);
    }

    pub(super) fn flush(&mut self) {
        let flushed = self.output.flush();
        self.note(flushed);
    }

    /// Sends the replies so far and returns the stop flag for a search that starts now.
    pub(super) fn before_search(&mut self, stop_on: StopOn) -> Arc<AtomicBool> {
        self.flush();
        self.inbox.arm(stop_on)
    }

    /// Waits for a line or the end of input, and takes nothing.
    pub(super) fn wait_for_input(&mut self) {
        self.flush();
        self.inbox.wait();
    }

    /// Sends the last replies. A controller that has stopped listening is no error.
    pub(super) fn close(mut self) -> io::Result<()> {
        self.flush();
        let failure = self
            .failure
            .filter(|e| e.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err)
    }

    fn note(&mut self, result: io::Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            self.inbox.abandon();
        }
    }
}
