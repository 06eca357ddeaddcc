//! Text forms of colours, points, games and positions.

mod diagram;
mod encoding;
mod game_name;
mod record;
mod vertex;

pub use diagram::Diagram;
pub(crate) use diagram::{star_points, status_line};
pub(crate) use encoding::decode_text;
pub(crate) use game_name::{GAME_FORMS, game_for_size};
pub use game_name::{GameNameError, game_name, parse_game, parse_size};
pub use record::{
    GameResult, GameSource, ListedGame, Record, RecordError, RecordInfo, WinBy, read_games_file,
    read_openings_file, read_record, read_record_file, write_sgf, write_sgf_file,
};
pub(crate) use vertex::parse_lettered;
pub use vertex::{VertexError, parse_color, parse_vertex, vertices};

/// Users' text as it may appear in a one-line error: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const LIMIT: usize = 32;
    let shown: String = text.chars().take(LIMIT).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{cut}'", shown.escape_debug())
}
