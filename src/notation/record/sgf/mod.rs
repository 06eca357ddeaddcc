//! SGF and its dialects.

mod meaning;
mod syntax;
mod write;

pub(super) use meaning::read;
pub(super) use syntax::{find, find_bare};
pub use write::write_sgf;

/// The private property that gives the version of inarow's own conventions, and that version.
const VERSION_PROPERTY: &str = "INAROW";
const VERSION: u32 = 1;

/// Words that may follow the game's name in `RU`.
const EXACT: &str = "exact";
const FREE_ORDER: &str = "free-order";
