//! Draining an engine's stderr, so that a talkative engine never blocks.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ChildStderr;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::exchange::{Channel, Exchange};

const MAX_LOG: u64 = 1 << 20;
/// How much of the end is kept, to explain a crash.
const TAIL: usize = 300;

/// Where an engine's stderr goes.
#[derive(Clone)]
pub(crate) enum Log {
    /// A file, with the room that it has left, shared by all the processes of one engine.
    File(Arc<Mutex<(File, u64)>>),
    /// It is kept with the lines of the protocol.
    Exchange(Exchange),
}

impl Log {
    pub(crate) fn open(path: &Path) -> io::Result<Log> {
        let file = File::options().create(true).append(true).open(path)?;
        let room = MAX_LOG.saturating_sub(file.metadata()?.len());
        Ok(Log::File(Arc::new(Mutex::new((file, room)))))
    }

    /// A log that cannot be written is no reason to stop a game, so errors are dropped.
    fn append(&self, bytes: &[u8]) {
        let log = match self {
            Log::File(log) => log,
            Log::Exchange(exchange) => {
                return exchange.add(Channel::Stderr, &String::from_utf8_lossy(bytes));
            }
        };
        let Ok(mut log) = log.lock() else { return };
        let (file, room) = &mut *log;
        if *room > 0 {
            let kept = bytes.len().min(*room as usize);
            let _ = file.write_all(&bytes[..kept]);
            *room -= kept as u64;
            if *room == 0 {
                let _ = file.write_all(b"\n[the log is full]\n");
            }
        }
    }
}

/// A thread that reads one process's stderr to its end, then reports the last bytes.
pub(super) struct Drain(Receiver<Vec<u8>>);

impl Drain {
    pub(super) fn start(mut stderr: ChildStderr, log: Option<Log>) -> io::Result<Drain> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8192];
            let mut tail = Vec::new();
            while let Ok(count @ 1..) = stderr.read(&mut chunk) {
                if let Some(log) = &log {
                    log.append(&chunk[..count]);
                }
                tail.extend_from_slice(&chunk[..count]);
                tail.drain(..tail.len().saturating_sub(TAIL));
            }
            let _ = sender.send(tail);
        })?;
        Ok(Drain(receiver))
    }

    /// The last lines of a process that has ended, joined into one.
    pub(super) fn last_words(&self, wait: Duration) -> Option<String> {
        let tail = self.0.recv_timeout(wait).ok()?;
        let tail = String::from_utf8_lossy(&tail);
        let words: Vec<&str> = tail.split_whitespace().collect();
        (!words.is_empty()).then(|| words.join(" "))
    }
}
