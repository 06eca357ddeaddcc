//! A running engine whose every read has a deadline.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_inarow");
/// Long enough for a loaded machine. Tests that expect a prompt reply give the engine
/// far more time than this to think.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    pub child: Child,
    lines: Receiver<String>,
}

pub fn spawn(executable: &Path, flags: &str) -> Child {
    let mut command = Command::new(executable);
    command.args(flags.split_whitespace()).stdin(Stdio::piped());
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// All the lines that the engine prints for `input`.
pub fn run(flags: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    let mut client = Client::start(flags);
    client.write(input.as_ref());
    client.finish()
}

/// The GTP replies to `input`, each without its closing empty line.
pub fn replies(flags: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    let lines = run(flags, input);
    let replies = lines.split_inclusive(String::is_empty);
    replies
        .map(|reply| reply.join("\n").trim_end().to_owned())
        .collect()
}

impl Client {
    pub fn start(flags: &str) -> Client {
        Client::of(spawn(Path::new(EXECUTABLE), flags))
    }

    pub fn of(mut child: Child) -> Client {
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Client { child, lines }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, line: &str) {
        self.write(format!("{line}\n").as_bytes());
    }

    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// The rest of a GTP reply.
    pub fn reply(&mut self) -> String {
        let lines = std::iter::repeat_with(|| self.line());
        let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        lines.join("\n").trim_end().to_owned()
    }

    /// The text of a GTP command's reply, which must be a success.
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.reply();
        let text = reply.strip_prefix('=');
        text.unwrap_or_else(|| panic!("{command}: {reply}"))
            .trim()
            .to_owned()
    }

    /// Closes the input and returns the remaining lines. The engine must exit with success.
    pub fn finish(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        let mut lines = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the engine did not exit"),
            }
        }
        assert!(self.child.wait().unwrap().success());
        lines
    }

    /// The most memory that the engine has had resident, in MiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak.unwrap()
            .trim_end_matches("kB")
            .trim()
            .parse::<u64>()
            .unwrap()
            / 1024
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
