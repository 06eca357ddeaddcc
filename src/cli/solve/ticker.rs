//! The progress of a long proof.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crate::solve::{Progress, Value};

/// Progress on stderr: one line rewritten on a terminal, else a line now and then.
/// It is only a courtesy, so errors in writing it are ignored.
pub(super) struct Ticker {
    /// Shown in place of what is proved.
    task: Option<&'static str>,
    is_terminal: bool,
    next: Duration,
    /// The characters on the terminal's line.
    width: usize,
}

impl Ticker {
    pub(super) fn new(task: Option<&'static str>) -> Ticker {
        Ticker {
            task,
            is_terminal: io::stderr().is_terminal(),
            next: Duration::from_secs(1),
            width: 0,
        }
    }

    pub(super) fn show(&mut self, progress: &Progress) {
        if progress.elapsed < self.next {
            return;
        }
        let known = match (progress.at_least, progress.at_most) {
            (Value::Loss, Value::Win) => "nothing proved yet".to_owned(),
            (low, high) if low < high => format!("{low} or {high}"),
            (value, _) if progress.moves_proved == 0 => value.to_string(),
            (value, _) => format!("{value}, {} moves proved", progress.moves_proved),
        };
        let known = self.task.unwrap_or(&known);
        let seconds = progress.elapsed.as_secs();
        let line = format!("{seconds} s, {} nodes: {known}", progress.nodes);
        if self.is_terminal {
            self.width = self.width.max(line.len());
            let _ = write!(io::stderr(), "\r{line:0$}", self.width);
        } else {
            self.next = progress.elapsed + Duration::from_secs(10);
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    pub(super) fn clear(&self) {
        if self.width > 0 {
            // Two more for the echo of Ctrl-C.
            let _ = write!(io::stderr(), "\r{:1$}\r", "", self.width + 2);
        }
    }
}
