//! GTP version 2 framing: what a line holds, and how a reply is written.

use nom::Parser;
use nom::bytes::complete::take_till1;
use nom::character::complete::{digit1, space0, space1};
use nom::combinator::eof;
use nom::sequence::{delimited, preceded};

use crate::protocol::inbox::Urgency;
use crate::protocol::link::Link;
use crate::protocol::reply::Failure;

/// The largest number that GTP has.
pub(super) const MAX_NUMBER: u64 = i32::MAX as u64;

/// GoGui stops a search with the comment `# interrupt`.
pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match line.trim().strip_prefix('#').map(str::trim) {
        Some("interrupt") => Urgency::StopsAll,
        _ => Urgency::Waits,
    }
}

/// The line without its comment and control characters, and with spaces for tabs.
pub(super) fn clean(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let kept = line.chars().take_while(|&c| c != '#');
    let spaced = kept.map(|c| if c == '\t' { ' ' } else { c });
    text.extend(spaced.filter(|c| !c.is_ascii_control()));
    text
}

/// Splits a clean line into the digits of its id, which may be none, and its command.
pub(super) fn split_id(line: &str) -> (&str, &str) {
    let mut id = delimited(space0::<_, ()>, digit1, space1.or(eof));
    id.parse(line).map_or(("", line), |(rest, id)| (id, rest))
}

/// Splits off the first word. The rest comes first, as nom returns it.
pub(super) fn first_word(text: &str) -> Option<(&str, &str)> {
    let mut word = preceded(space0::<_, ()>, take_till1(|c| c == ' '));
    word.parse(text).ok()
}

/// Writes one reply. An empty line would end it early, so those in the text are left out.
pub(super) fn send_reply(link: &mut Link, id: &str, reply: Result<String, Failure>) {
    let (status, text) = match reply {
        Ok(text) => ('=', text),
        Err(Failure(cause)) => ('?', cause),
    };
    let mut lines = text.split('\n').map(|line| {
        let spaced = |c: char| if c.is_control() { ' ' } else { c };
        line.trim_end_matches('\r')
            .chars()
            .map(spaced)
            .collect::<String>()
    });
    link.send(format_args!(
        "{status}{id} {}",
        lines.next().unwrap_or_default()
    ));
    for line in lines.filter(|line| !line.trim().is_empty()) {
        link.send(line);
    }
    link.send("");
}
