//! Users' text, made to stay text wherever it is shown.

use std::fmt::{self, Display, Formatter, Write};

/// For a one-line error: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const LIMIT: usize = 32;
    let shown: String = text.chars().take(LIMIT).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{cut}'", shown.escape_debug())
}

/// For one line of a terminal or a file: without control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Whether a line is what Markdown puts around pasted text.
pub(super) fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}

/// For HTML, in an element or a quoted attribute.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}
