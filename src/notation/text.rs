//! Users' text, made to stay text wherever it is shown.

use std::fmt::Display;

use maud::{DOCTYPE, Markup, PreEscaped, html};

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

/// Text as an SGF value that has no empty line, which would end a GTP reply.
pub(super) fn sgf_escaped(text: &str) -> String {
    let escape = |line: &str| match printable(line) {
        line if line.trim().is_empty() => "\\ ".to_owned(),
        line => line.trim_end().replace('\\', "\\\\").replace(']', "\\]"),
    };
    // A control character becomes a space, which the next reading would drop from either end.
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let lines: Vec<String> = text.lines().map(escape).collect();
    lines.join("\n")
}

/// The start of a page that has no script and needs nothing from the network, up to its content.
pub(crate) fn page_head(title: &str, style: &str) -> Markup {
    html! {
        (DOCTYPE) (PreEscaped(r#"<html lang="en">"#))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        title { (title) }
        style { (PreEscaped(style)) }
        (PreEscaped("<main>"))
    }
}

/// What follows that content.
pub(crate) const PAGE_END: PreEscaped<&str> = PreEscaped("</main></html>\n");

/// One line of CSV. A field that a spreadsheet would take for a formula gets an apostrophe.
pub(crate) fn csv_row(fields: &[&dyn Display]) -> String {
    let field = |field: &&dyn Display| {
        let mut text = field.to_string();
        if text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() {
            text.insert(0, '\'');
        }
        match text.contains([',', '"', '\n', '\r']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    };
    Vec::from_iter(fields.iter().map(field)).join(",") + "\r\n"
}
