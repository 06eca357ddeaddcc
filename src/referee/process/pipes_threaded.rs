//! A child's input and output with time limits, by a thread for each pipe, for
//! systems without `poll`. A wait that runs out is `WouldBlock`.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

pub(super) struct Pipes {
    input: Sender<Vec<u8>>,
    output: Receiver<Vec<u8>>,
    /// A chunk received and not yet read; empty for the end.
    next: Option<Vec<u8>>,
}

impl Pipes {
    pub(super) fn new(
        mut stdin: impl Write + Send + 'static,
        mut stdout: impl Read + Send + 'static,
    ) -> io::Result<Pipes> {
        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let (chunks, output) = mpsc::sync_channel(16);
        thread::Builder::new().spawn(move || {
            to_write
                .iter()
                .try_for_each(|bytes| stdin.write_all(&bytes))
        })?;
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = stdout.read(&mut chunk) {
                if chunks.send(chunk[..count].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        Ok(Pipes {
            input,
            output,
            next: None,
        })
    }

    pub(super) fn write(&mut self, bytes: &[u8], _wait: Duration) -> io::Result<usize> {
        let sent = self.input.send(bytes.to_vec());
        sent.map(|()| bytes.len())
            .map_err(|_| ErrorKind::BrokenPipe.into())
    }

    /// Whether a read would return at once, with bytes or with the end.
    pub(super) fn is_readable(&mut self, wait: Duration) -> bool {
        if self.next.is_none() {
            self.next = match self.output.recv_timeout(wait) {
                Ok(chunk) => Some(chunk),
                Err(RecvTimeoutError::Disconnected) => Some(Vec::new()),
                Err(RecvTimeoutError::Timeout) => None,
            };
        }
        self.next.is_some()
    }

    /// Appends to `bytes` and returns how many came: 0 at the end.
    pub(super) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<usize> {
        self.is_readable(wait);
        let chunk = self.next.take().ok_or(ErrorKind::WouldBlock)?;
        bytes.extend_from_slice(&chunk);
        Ok(chunk.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[test]
    fn nothing_blocks_and_the_end_comes_after_the_last_byte() {
        let ((mut far_input, stdin), (stdout, mut far_output)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        let (mut pipes, mut heard) = (Pipes::new(stdin, stdout).unwrap(), Vec::new());
        let silence = pipes.read(&mut heard, Duration::ZERO).unwrap_err();
        assert_eq!(silence.kind(), ErrorKind::WouldBlock);
        // More than a pipe holds, while no one reads.
        let mut bytes = vec![7; 1 << 20];
        assert_eq!(pipes.write(&bytes, Duration::ZERO).unwrap(), bytes.len());
        far_input.read_exact(&mut bytes).unwrap();
        far_output.write_all(b"last words").unwrap();
        drop(far_output);
        assert!(pipes.is_readable(LONG));
        while pipes.read(&mut heard, LONG).unwrap() > 0 {}
        assert_eq!(heard, b"last words");
    }
}
