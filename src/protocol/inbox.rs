//! The bounded queue between whatever reads input and the session that answers it.
//!
//! The session's thread is busy during a search, so the feeding side is the one that
//! notices a line that should stop it.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// The longest line, in bytes, without its line feed.
pub(crate) const MAX_LINE: usize = 64 << 10;
/// The feed waits while this many bytes are queued.
const CAPACITY: usize = 1 << 20;

/// One line of input, with invalid UTF-8 replaced.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) text: String,
    /// It was longer than [`MAX_LINE`], and `text` is only its start.
    pub(super) is_cut: bool,
}

impl Line {
    pub(super) fn new(bytes: &[u8]) -> Line {
        Line {
            text: String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE)]).into_owned(),
            is_cut: bytes.len() > MAX_LINE,
        }
    }

    fn memory(&self) -> usize {
        self.text.len() + 2 * size_of::<Line>()
    }
}

/// What a line does to the searches that were ordered before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    Waits,
    /// It stops a search that is running when it arrives. The searches of a piped script
    /// that ends with it have not started by then, so they keep their time.
    StopsRunning,
    StopsAll,
}

/// What stops a search, apart from its own limits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum StopOn {
    #[default]
    UrgentLine,
    /// Any line, or the end of input.
    AnyInput,
}

#[derive(Default)]
struct State {
    lines: VecDeque<(Line, Urgency)>,
    memory: usize,
    /// How many of `lines` are [`Urgency::StopsAll`].
    interrupts: usize,
    stop_on: StopOn,
    /// No more lines will come.
    ended: bool,
    /// One side has gone, and nothing more needs an answer.
    abandoned: bool,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    stop: Arc<AtomicBool>,
}

impl Shared {
    fn when(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = self.changed.wait_while(state, |state| !ready(state));
        state.unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> MutexGuard<'_, State> {
        self.when(|_| true)
    }

    fn end(&self, abandon: bool) {
        let mut state = self.now();
        state.ended = true;
        state.abandoned |= abandon;
        if abandon || state.stop_on == StopOn::AnyInput {
            self.stop.store(true, Ordering::Relaxed);
        }
        self.changed.notify_all();
    }
}

/// The side that supplies lines. Dropping it abandons the session: a running search stops
/// and queued lines get no answer.
pub(crate) struct Feed {
    shared: Arc<Shared>,
    urgency: fn(&str) -> Urgency,
    is_finished: bool,
}

/// The session's side. Dropping it makes the feed refuse further lines.
pub(crate) struct Inbox(Arc<Shared>);

pub(super) fn channel(urgency: fn(&str) -> Urgency) -> (Feed, Inbox) {
    let shared = Arc::new(Shared {
        state: Mutex::default(),
        changed: Condvar::new(),
        stop: Arc::default(),
    });
    let inbox = Inbox(Arc::clone(&shared));
    let feed = Feed {
        shared,
        urgency,
        is_finished: false,
    };
    (feed, inbox)
}

impl Feed {
    /// Queues the lines of `text` and never waits. Returns `false`, and queues none, if the
    /// session has ended or its queue is full.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub(crate) fn offer(&self, text: &str) -> bool {
        let state = self.shared.now();
        let lines = text.split_terminator('\n');
        let lines = lines.chain(text.is_empty().then_some(""));
        state.memory < CAPACITY && self.push(state, lines.map(|line| Line::new(line.as_bytes())))
    }

    /// Queues every line of `input`, waiting whenever the queue is full. At the end of
    /// input the session answers what is queued and then ends.
    pub(crate) fn pump(mut self, mut input: impl BufRead) {
        let mut splitter = Splitter::default();
        loop {
            let (length, lines) = match input.fill_buf() {
                Ok(bytes) => (bytes.len(), splitter.split(bytes)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    log::error!("cannot read input: {error}");
                    break;
                }
            };
            input.consume(length);
            let state = self.shared.when(|s| s.memory < CAPACITY || s.abandoned);
            if !self.push(state, lines) || length == 0 {
                break;
            }
        }
        self.is_finished = true;
    }

    fn push(&self, mut state: MutexGuard<State>, lines: impl IntoIterator<Item = Line>) -> bool {
        if state.abandoned {
            return false;
        }
        for line in lines {
            let urgency = (self.urgency)(&line.text);
            if urgency != Urgency::Waits || state.stop_on == StopOn::AnyInput {
                self.shared.stop.store(true, Ordering::Relaxed);
            }
            state.interrupts += usize::from(urgency == Urgency::StopsAll);
            state.memory += line.memory();
            state.lines.push_back((line, urgency));
        }
        drop(state);
        self.shared.changed.notify_all();
        true
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.shared.end(!self.is_finished);
    }
}

impl Inbox {
    /// Whether [`Inbox::next`] would wait.
    pub(super) fn is_idle(&self) -> bool {
        self.0.now().lines.is_empty()
    }

    /// Waits for a line or the end of input, and takes nothing.
    pub(super) fn wait(&self) {
        #[cfg(worker)]
        crate::host::hold_output();
        #[cfg(not(worker))]
        drop(self.ready());
    }

    /// Waits for the next line. `None` ends the session.
    pub(super) fn next(&self) -> Option<Line> {
        let mut state = self.ready();
        let (line, urgency) = state.lines.pop_front().filter(|_| !state.abandoned)?;
        state.interrupts -= usize::from(urgency == Urgency::StopsAll);
        let was_full = state.memory >= CAPACITY;
        state.memory -= line.memory();
        if was_full && state.memory < CAPACITY {
            self.0.changed.notify_all();
        }
        Some(line)
    }

    /// The stop flag for the search that starts now.
    pub(super) fn arm(&self, stop_on: StopOn) -> Arc<AtomicBool> {
        let mut state = self.0.now();
        state.stop_on = stop_on;
        let has_input = state.ended || !state.lines.is_empty();
        let is_due = state.interrupts > 0 || (stop_on == StopOn::AnyInput && has_input);
        self.0
            .stop
            .store(is_due || state.abandoned, Ordering::Relaxed);
        Arc::clone(&self.0.stop)
    }

    pub(super) fn abandon(&self) {
        self.0.end(true);
    }

    fn ready(&self) -> MutexGuard<'_, State> {
        self.0.when(|state| state.ended || !state.lines.is_empty())
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.abandon();
    }
}

/// Cuts a byte stream into lines, in bounded memory.
#[derive(Default)]
struct Splitter {
    partial: Vec<u8>,
    /// The current line was too long. It has been reported, and its rest is skipped.
    is_skipping: bool,
}

impl Splitter {
    /// The lines that `bytes` complete. No bytes mean the end of input.
    fn split(&mut self, bytes: &[u8]) -> Vec<Line> {
        let is_unterminated = bytes.is_empty() && !self.partial.is_empty();
        let bytes = if is_unterminated { b"\n" } else { bytes };
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let ended = piece.strip_suffix(b"\n");
            if !self.is_skipping {
                self.partial.extend_from_slice(ended.unwrap_or(piece));
                self.is_skipping = self.partial.len() > MAX_LINE;
                if self.is_skipping || ended.is_some() {
                    lines.push(Line::new(&self.partial));
                    self.partial.clear();
                }
            }
            self.is_skipping &= ended.is_none();
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let (longest, endless) = ("x".repeat(MAX_LINE), "y".repeat(3 * MAX_LINE));
        let input = format!("a\n\n{longest}\n{endless}\nlast");
        for chunk in [1, 1000, input.len()] {
            let (feed, inbox) = channel(|_| Urgency::Waits);
            feed.pump(io::BufReader::with_capacity(chunk, input.as_bytes()));
            let lines = std::iter::from_fn(|| inbox.next());
            let shapes: Vec<_> = lines.map(|line| (line.text.len(), line.is_cut)).collect();
            let expected = [
                (1, false),
                (0, false),
                (MAX_LINE, false),
                (MAX_LINE, true),
                (4, false),
            ];
            assert_eq!(shapes, expected);
        }
    }

    #[test]
    fn the_queue_is_bounded_and_a_dropped_feed_stops_the_search() {
        let (feed, inbox) = channel(|_| Urgency::Waits);
        let stop = inbox.arm(StopOn::UrgentLine);
        let accepted = (0..CAPACITY).take_while(|_| feed.offer("")).count();
        assert!((1000..CAPACITY / 16).contains(&accepted));
        assert!(!stop.load(Ordering::Relaxed));
        drop(feed);
        assert!(stop.load(Ordering::Relaxed));
        assert!(inbox.next().is_none());
    }
}
