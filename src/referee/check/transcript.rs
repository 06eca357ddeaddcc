//! Reading a transcript into conversations, each with a process of its own.

use std::fmt::Display;
use std::ops::Range;

use crate::notation::quoted;
use crate::referee::gtp_link::MAX_REPLY_LINES;

/// Why a transcript could not be replayed to its end.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CheckError {
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("no command was found: write '> COMMAND', and in Markdown put it in a gtp block")]
    Empty,
}

impl CheckError {
    pub(super) fn at(index: usize, cause: impl Display) -> CheckError {
        CheckError::Line {
            line: index + 1,
            cause: cause.to_string(),
        }
    }
}

/// A command and the place of its expected reply. Lines count from 0.
pub(super) struct Exchange<'a> {
    pub(super) line: usize,
    pub(super) command: &'a str,
    /// Whether the next command is sent before this reply is read.
    pub(super) is_open_ended: bool,
    pub(super) expected: Range<usize>,
}

#[derive(Default)]
pub(super) struct Conversation<'a> {
    /// Added to the engine's command line.
    pub(super) arguments: Vec<String>,
    pub(super) exchanges: Vec<Exchange<'a>>,
}

/// The lines inside each fenced block whose language is `gtp`.
pub(super) fn fenced_blocks(lines: &[&str]) -> Result<Vec<Range<usize>>, CheckError> {
    let mut blocks = Vec::new();
    let mut open: Option<(usize, &str, bool)> = None;
    for (number, line) in lines.iter().enumerate() {
        let text = line.trim();
        let info = text.trim_start_matches(['`', '~']);
        let fence = &text[..text.len() - info.len()];
        match open {
            None if fence.len() >= 3 && !info.contains('`') => {
                let is_gtp = info.split_whitespace().next() == Some("gtp");
                if is_gtp && line.starts_with(char::is_whitespace) {
                    return Err(CheckError::at(number, "a gtp block must not be indented"));
                }
                open = Some((number, fence, is_gtp));
            }
            Some((start, opening, is_gtp)) if fence.starts_with(opening) && info.is_empty() => {
                blocks.extend(is_gtp.then_some(start + 1..number));
                open = None;
            }
            _ => {}
        }
    }
    match open {
        Some((start, _, true)) => Err(CheckError::at(start, "this block is never closed")),
        _ => Ok(blocks),
    }
}

pub(super) fn conversations<'a>(
    lines: &[&'a str],
    block: Range<usize>,
) -> Result<Vec<Conversation<'a>>, CheckError> {
    let mut finished = Vec::new();
    let mut current = Conversation::default();
    for number in block {
        let line = lines[number];
        if line.trim().is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(command) = line.strip_prefix('>') {
            let open_ended = command.strip_prefix('&');
            let command = open_ended.unwrap_or(command);
            current.exchanges.push(Exchange {
                line: number,
                command: command.strip_prefix(' ').unwrap_or(command),
                is_open_ended: open_ended.is_some(),
                expected: number + 1..number + 1,
            });
        } else if let Some(command_line) = line.strip_prefix('$') {
            let words =
                shell_words::split(command_line).map_err(|error| CheckError::at(number, error))?;
            finished.push(std::mem::take(&mut current));
            current.arguments = words.into_iter().skip(1).collect();
        } else if let Some(last) = current.exchanges.last_mut()
            && last.expected.end == number
        {
            last.expected.end += 1;
            if last.expected.len() > MAX_REPLY_LINES {
                let cause = format!("a reply may have at most {MAX_REPLY_LINES} lines");
                return Err(CheckError::at(number, cause));
            }
        } else {
            let cause = "follows no command: start a command with '>' and a comment with '#'";
            return Err(CheckError::at(number, format!("{} {cause}", quoted(line))));
        }
    }
    finished.push(current);
    finished.retain(|conversation| !conversation.exchanges.is_empty());
    Ok(finished)
}
