//! The controller's side of GTP framing.

use std::time::Instant;

use super::fault::Fault;
use super::process::Process;

/// The most lines that a reply may have.
pub(super) const MAX_REPLY_LINES: usize = 4096;
const MAX_REPLY_BYTES: usize = 4 << 20;

/// What an engine wrote up to the end of one reply.
pub(super) struct Reply {
    /// The lines that are not blank, with any banner before the reply itself.
    pub(super) lines: Vec<String>,
    /// The index of the line that starts with `=` or `?`.
    start: usize,
}

/// What follows the `=` or `?` and the id, if the line starts a reply.
fn after_status(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(['=', '?'])?;
    // A rule of such signs is part of a banner.
    (!rest.starts_with(['=', '?'])).then(|| rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}

fn unended(reply: &[String]) -> Fault {
    let text: String = reply.join("\n").chars().take(200).collect();
    Fault::Unended(text)
}

impl Reply {
    pub(super) fn read(process: &mut Process, deadline: Instant) -> Result<Reply, Fault> {
        let (mut lines, mut start, mut bytes) = (Vec::new(), None, 0);
        loop {
            let line = match (process.read_line(deadline), start) {
                (Err(Fault::Timeout), Some(start)) => return Err(unended(&lines[start..])),
                (line, _) => line?,
            };
            match start {
                Some(start) if line.is_empty() => return Ok(Reply { lines, start }),
                None if line.is_empty() => continue,
                None if after_status(&line).is_some() => start = Some(lines.len()),
                _ => {}
            }
            bytes += line.len();
            lines.push(line);
            if lines.len() > MAX_REPLY_LINES || bytes > MAX_REPLY_BYTES {
                return Err(process.give_up(Fault::Protocol(format!(
                    "sent a reply of over {MAX_REPLY_LINES} lines or 4 MiB"
                ))));
            }
        }
    }

    /// The text of a success, or of a failure as the error.
    pub(super) fn into_result(self) -> Result<String, String> {
        let whole = self.lines[self.start..].join("\n");
        let text = after_status(&whole).unwrap_or_default().trim().to_owned();
        if whole.starts_with('=') {
            Ok(text)
        } else {
            Err(text)
        }
    }
}

/// Sends a command that must succeed, and returns the text of the reply.
pub(super) fn require(
    process: &mut Process,
    command: &str,
    deadline: Instant,
) -> Result<String, Fault> {
    ask(process, command, deadline)?.map_err(|reply| Fault::refused(command, &reply))
}

/// Sends a command, and returns the text of its success or failure.
pub(super) fn ask(
    process: &mut Process,
    command: &str,
    deadline: Instant,
) -> Result<Result<String, String>, Fault> {
    process.send(command, deadline)?;
    Ok(Reply::read(process, deadline)?.into_result())
}
