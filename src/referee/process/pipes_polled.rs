//! A child's input and output with time limits, by `poll`. A wait that runs out is `WouldBlock`.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};

pub(super) struct Pipes {
    stdin: ChildStdin,
    stdout: ChildStdout,
}

fn is_ready(pipe: &impl AsFd, flags: PollFlags, wait: Duration) -> bool {
    let milliseconds = u16::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(u16::MAX);
    poll(&mut [PollFd::new(pipe.as_fd(), flags)], milliseconds).is_ok_and(|ready| ready > 0)
}

impl Pipes {
    pub(super) fn new(stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Pipes> {
        fcntl(&stdin, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Pipes { stdin, stdout })
    }

    pub(super) fn write(&mut self, bytes: &[u8], wait: Duration) -> io::Result<usize> {
        match self.stdin.write(bytes) {
            Err(error)
                if error.kind() == ErrorKind::WouldBlock
                    && is_ready(&self.stdin, PollFlags::POLLOUT, wait) =>
            {
                self.stdin.write(bytes)
            }
            result => result,
        }
    }

    /// Whether a read would return at once, with bytes or with the end.
    pub(super) fn is_readable(&mut self, wait: Duration) -> bool {
        is_ready(&self.stdout, PollFlags::POLLIN, wait)
    }

    /// Appends to `bytes` and returns how many came: 0 at the end.
    pub(super) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<usize> {
        if !self.is_readable(wait) {
            return Err(ErrorKind::WouldBlock.into());
        }
        let mut chunk = [0; 4096];
        let count = self.stdout.read(&mut chunk)?;
        bytes.extend_from_slice(&chunk[..count]);
        Ok(count)
    }
}
