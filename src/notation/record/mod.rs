//! Record files: reading every format into a game tree, and writing some.
//!
//! Reading has two steps. One parser for each format makes a `Draft`, which holds what
//! was written and knows no rules. The draft is then given a game and becomes a tree,
//! whose main line is replayed through the rules core. The formats know only the draft and
//! the tree; `format` lists them for reading, and `export` for writing.

mod bdt;
mod candidates;
mod collection;
mod contest;
mod csv;
mod draft;
mod error;
mod export;
mod format;
mod identify;
mod list;
mod loss;
mod main_line;
mod move_list;
mod playok;
mod pos;
mod psq;
mod reader;
mod rec;
mod renlib;
mod rif;
#[cfg(test)]
mod round_trip;
mod sav;
mod saving;
mod sgf;
#[cfg(test)]
mod tests;

use super::{GameResult, WinBy};
pub use candidates::{GameSource, Preset};
pub use collection::{Collection, read_record_file};
pub use error::RecordError;
use error::{Fault, Parsed};
pub use export::{Format, TreeWriter};
pub(crate) use identify::Doubt;
pub use identify::TreeRecord;
pub(crate) use list::OpeningList;
pub use main_line::Record;
pub(crate) use move_list::parse_moves;
