//! The latest lines that passed between the referee and an engine, to show its author.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::notation::printable;

/// How many lines are kept up to the latest command, and how many after it.
const KEPT: [usize; 2] = [8, 12];
const WIDTH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Sent,
    Read,
    Stderr,
    /// Read after the referee had given up.
    Late,
    /// Read only once the engine had been told to exit.
    AtExit,
}

#[derive(Default)]
pub(crate) struct Lines {
    pub(crate) kept: VecDeque<(Channel, String)>,
    /// How many have been read since the latest command.
    pub(crate) heard: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Exchange(Arc<Mutex<Lines>>);

impl Exchange {
    pub(super) fn add(&self, channel: Channel, text: &str) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for line in text.lines() {
            let (count, asked) = (
                lines.kept.len(),
                lines.kept.iter().rposition(|line| line.0 == Channel::Sent),
            );
            let answer = asked.map_or(0, |asked| asked + 1);
            if channel == Channel::Sent {
                lines.heard = 0;
                lines.kept.drain(..count.saturating_sub(KEPT[0] - 1));
            } else if count - answer == KEPT[1] {
                lines.kept.remove(answer);
            }
            lines.heard += usize::from(channel == Channel::Read);
            lines.kept.push_back((
                channel,
                printable(&String::from_iter(line.chars().take(WIDTH))),
            ));
        }
    }

    /// Hands them over, and starts afresh.
    pub(crate) fn take(&self) -> Lines {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
