//! What the readers of the text formats share.

use super::Parsed;
use super::draft::Draft;

/// The games of a file. A fault that spoils the file is the last item.
pub(super) type Drafts<'a> = Box<dyn Iterator<Item = Parsed<'a, Draft<'a>>> + 'a>;
/// The game at the start of a text, sound or not, and the text after it; or why it has no end.
pub(super) type Next<'a> = Parsed<'a, (Parsed<'a, Draft<'a>>, &'a str)>;

/// How far down a format without a mark may start, below titles and comments.
pub(super) const TITLE_LINES: usize = 32;

/// The lines that are not blank, trimmed.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}
