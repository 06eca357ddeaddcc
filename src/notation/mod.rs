//! Text forms of colours, points, games and positions, the game tree, and record files.

mod action;
mod book;
mod diagram;
mod encoding;
mod game_name;
mod info;
mod lettering;
mod picture;
mod record;
mod serde;
mod table;
mod text;
mod tree;
mod vertex;

pub use action::{OpeningTextError, parse_action, parse_opening_rule};
pub(crate) use action::{choice_text, opening_rule_names};
#[cfg(database)]
pub(crate) use book::BookNode;
pub(crate) use book::{Book, WIN_RATE};
pub use diagram::Diagram;
pub(crate) use diagram::{foul_line, star_points, status_line};
pub(crate) use encoding::{Charset, decode_text, parse_encoding};
pub use game_name::{GameNameError, parse_game, parse_size, rules_name};
pub(crate) use game_name::{game_and_board, game_for_size, game_forms, game_name, game_title};
pub use info::{GameResult, RecordInfo, WinBy};
pub(crate) use lettering::Lettering;
pub(crate) use picture::Picture;
pub use record::{
    Collection, Format, GameSource, Preset, Record, RecordError, TreeRecord, TreeWriter,
    read_record_file,
};
pub(crate) use record::{Doubt, OpeningList, parse_moves};
pub(crate) use table::Table;
pub(crate) use text::{PAGE_END, csv_row, page_head, printable, quoted};
pub use tree::{GameTree, LineError, NodeId, Note, Replay, Shape};
pub(crate) use tree::{Ply, PlyKind, Provenance};
pub use vertex::{VertexError, parse_color, parse_vertex, vertices};
pub(crate) use vertex::{move_word, move_words, parse_lettered, parse_move, turn_words};
