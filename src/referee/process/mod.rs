//! A child process that is spoken to in lines. No call outlasts its deadline,
//! and dropping the process ends it and everything that it started.

mod exchange;
mod group;
#[cfg_attr(unix, path = "pipes_polled.rs")]
#[cfg_attr(not(unix), path = "pipes_threaded.rs")]
mod pipes;
#[cfg(all(test, unix))]
mod pipes_threaded;
mod stderr;

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub(crate) use self::exchange::{Channel, Exchange, Lines};
use self::group::Group;
use self::pipes::Pipes;
use self::stderr::Drain;
pub(crate) use self::stderr::Log;
use super::fault::Fault;
use super::spec::EngineSpec;

/// How often a wait looks for an interrupt or a dead child.
const TICK: Duration = Duration::from_millis(50);
/// How long a process may take to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How long a trial goes on listening for a reply that has missed its deadline.
const LATE: Duration = Duration::from_secs(2);
const MAX_LINE: usize = 1 << 20;

/// Once set, every wait on a process ends with [`Fault::Interrupted`].
pub(crate) type Interrupt = Arc<AtomicBool>;

pub(crate) struct Process {
    group: Group,
    pipes: Pipes,
    stderr: Drain,
    exchange: Option<Exchange>,
    interrupt: Interrupt,
    /// Bytes read and not yet returned as lines.
    unread: Vec<u8>,
    /// Whether a CR ends a line too. A CRLF is then read as a line and a blank one.
    pub(crate) splits_at_cr: bool,
    /// The command that asks the engine to exit.
    farewell: &'static str,
    /// Why a reply was left unread. It may still come, and would be taken for the next one.
    abandoned: Option<Fault>,
}

impl Process {
    pub(crate) fn start(
        spec: &EngineSpec,
        farewell: &'static str,
        log: Option<Log>,
        interrupt: Interrupt,
    ) -> Result<Process, Fault> {
        let failed = |error: std::io::Error| {
            Fault::Start(format!(
                "program {:?} with arguments {:?}: {error}",
                spec.program, spec.arguments
            ))
        };
        let command = spec.command().map_err(Fault::Start)?;
        let (group, stdin, stdout, stderr) = Group::spawn(command).map_err(failed)?;
        Ok(Process {
            group,
            pipes: Pipes::new(stdin, stdout).map_err(failed)?,
            exchange: match &log {
                Some(Log::Exchange(exchange)) => Some(exchange.clone()),
                _ => None,
            },
            stderr: Drain::start(stderr, log).map_err(failed)?,
            interrupt,
            unread: Vec::new(),
            splits_at_cr: false,
            farewell,
            abandoned: None,
        })
    }

    /// Sends one or more lines, given without the last line end, in one write.
    pub(crate) fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Fault> {
        self.abandoned.clone().map_or(Ok(()), Err)?;
        log::debug!("{} > {lines}", self.group.id());
        self.exchange
            .iter()
            .for_each(|exchange| exchange.add(Channel::Sent, lines));
        let text = [lines, "\n"].concat();
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let wait = self.next_wait(deadline)?;
            match self.pipes.write(rest, wait) {
                Ok(written) => rest = &rest[written..],
                Err(error) if is_transient(&error) => self.check_idle(wait)?,
                Err(_) => return Err(self.crash()),
            }
        }
        Ok(())
    }

    /// The next line, without trailing white space.
    pub(crate) fn read_line(&mut self, deadline: Instant) -> Result<String, Fault> {
        let mut searched = 0;
        loop {
            let is_end = |&byte: &u8| byte == b'\n' || byte == b'\r' && self.splits_at_cr;
            if let Some(end) = self.unread[searched..].iter().position(is_end) {
                let line = String::from_utf8_lossy(&self.unread[..searched + end]);
                let line = line.trim_start_matches('\u{feff}').trim_end().to_owned();
                self.unread.drain(..=searched + end);
                log::debug!("{} < {line}", self.group.id());
                self.exchange
                    .iter()
                    .for_each(|exchange| exchange.add(Channel::Read, &line));
                return Ok(line);
            }
            searched = self.unread.len();
            if searched > MAX_LINE {
                return Err(self.give_up(Fault::Protocol("sent a line of over 1 MiB".into())));
            }
            let wait = self.next_wait(deadline)?;
            // An engine that never stops talking must not hold the referee past the deadline.
            if wait.is_zero() && deadline.elapsed() > TICK {
                return Err(self.give_up(Fault::Timeout));
            }
            match self.pipes.read(&mut self.unread, wait) {
                Ok(0) => return Err(self.crash()),
                Ok(_) => {}
                Err(error) if is_transient(&error) => self.check_idle(wait)?,
                Err(_) => return Err(self.crash()),
            }
        }
    }

    /// As [`Process::read_line`], for a line that need not come.
    pub(crate) fn overhear(&mut self, deadline: Instant) -> Result<Option<String>, Fault> {
        match self.read_line(deadline) {
            Err(Fault::Timeout) => {
                self.abandoned = None;
                Ok(None)
            }
            line => line.map(Some),
        }
    }

    fn next_wait(&mut self, deadline: Instant) -> Result<Duration, Fault> {
        if self.interrupt.load(Ordering::Relaxed) {
            return Err(self.give_up(Fault::Interrupted));
        }
        Ok(deadline.saturating_duration_since(Instant::now()).min(TICK))
    }

    /// After a wait in which nothing moved. A dead engine's own children may hold its pipes open.
    fn check_idle(&mut self, waited: Duration) -> Result<(), Fault> {
        if waited.is_zero() {
            return Err(self.give_up(Fault::Timeout));
        }
        if self.group.wait_for(Duration::ZERO).is_some() {
            // Closing the pipes this way lets its last words still be read.
            self.group.kill();
            if !self.pipes.is_readable(TICK) {
                return Err(self.crash());
            }
        }
        Ok(())
    }

    /// Ends the conversation: whatever is sent from now on fails with `fault`.
    pub(crate) fn give_up(&mut self, fault: Fault) -> Fault {
        self.abandoned.insert(fault).clone()
    }

    /// Finds out whether a missing reply is slow, or waits in the engine's buffer until it exits.
    fn listen_on(&mut self, exchange: &Exchange) {
        let mut channel = Channel::Late;
        let mut line = self.read_line(Instant::now() + LATE);
        if line == Err(Fault::Timeout)
            && self
                .pipes
                .write(format!("{}\n", self.farewell).as_bytes(), TICK)
                .is_ok()
        {
            (channel, line) = (Channel::AtExit, self.read_line(Instant::now() + GRACE));
        }
        let line = line.unwrap_or_else(|_| String::from_utf8_lossy(&self.unread).into_owned());
        exchange.add(channel, &line);
    }

    fn crash(&mut self) -> Fault {
        let what = match self.group.wait_for(GRACE) {
            Some(status) => format!("ended ({status})"),
            None => "closed its input or output".to_owned(),
        };
        self.group.kill();
        Fault::Crash(match self.stderr.last_words(GRACE) {
            Some(line) => format!("{what} after writing {line:?}"),
            None => what,
        })
    }
}

fn is_transient(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(exchange) = self
            .exchange
            .take()
            .filter(|_| self.abandoned == Some(Fault::Timeout))
        {
            self.listen_on(&exchange);
        }
        // Its input stays open to the end, because some engines spin at end of input.
        let farewell = format!("{}\n", self.farewell);
        if self.abandoned.is_none() && self.pipes.write(farewell.as_bytes(), TICK).is_ok() {
            self.group.wait_for(GRACE);
        }
        self.group.kill();
        self.stderr.last_words(TICK);
    }
}
