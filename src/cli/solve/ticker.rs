//! The progress of a long proof.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

use crate::cli::console::note;
use crate::engine::{Progress, Value};

/// Progress on stderr: one line rewritten on a terminal until this is dropped, else a line now and then.
pub(super) struct Ticker {
    /// Shown in place of what is proved.
    task: Option<&'static str>,
    bar: ProgressBar,
    next: Duration,
}

impl Ticker {
    pub(super) fn new(task: Option<&'static str>) -> Ticker {
        let bar = ProgressBar::new_spinner();
        Ticker {
            task,
            bar: bar.with_finish(ProgressFinish::AndClear),
            next: Duration::from_secs(1),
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
        if self.bar.is_hidden() {
            self.next = progress.elapsed + Duration::from_secs(10);
            note(line);
        } else {
            self.bar.set_message(line);
            self.bar.tick();
        }
    }
}
