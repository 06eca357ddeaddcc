//! Records as outputs: which files are of their kind, and what replacing an input would lose.

use std::path::Path;

use super::{Collection, Format, Preset, psq, renlib, sgf};
use crate::files::{self, Destination, FileError, Guard, Kind};
use crate::notation::{GameTree, decode_text, parse_move};

fn head(path: &Path) -> String {
    decode_text(&files::head(path), None)
        .trim_start()
        .to_owned()
}

fn is_move_list(path: &Path) -> bool {
    let head = head(path);
    let mut words = head.split_whitespace();
    // The head may end inside a word.
    let last = words.next_back().filter(|_| head.ends_with('\n'));
    head.contains(|c: char| c.is_ascii_digit())
        && words.chain(last).all(|word| parse_move(word).is_ok())
}

impl Format {
    pub(crate) fn kind(self) -> Kind {
        let (name, ending, holds): (_, _, fn(&Path) -> bool) = match self {
            Format::Sgf => ("SGF", Some("sgf"), |path| sgf::find(&head(path)) == Some(0)),
            Format::Psq => (".psq", Some("psq"), |path| {
                psq::find(&head(path)) == Some(0)
            }),
            Format::Lib => (".lib", Some("lib"), |path| {
                renlib::has_header(&files::head(path))
            }),
            Format::Moves => ("a move list", None, is_move_list),
        };
        Kind {
            name,
            ending,
            holds,
        }
    }
}

impl GameTree {
    /// Saves a game of one line as SGF. An input takes it only if it goes on from that file's one
    /// game, whose variations and notes then stay.
    pub(crate) fn save(&self, to: &Destination, mut guard: Guard<'_>) -> Result<(), FileError> {
        let mut revised = None;
        let path = guard.revision(to, Format::Sgf.kind(), |path| {
            revised = self.added_to(path);
            revised.is_some()
        })?;
        let sgf = revised.as_ref().unwrap_or(self).to_sgf() + "\n";
        files::replace(&path, sgf.as_bytes()).map_err(|error| FileError::at(&path, error))
    }

    fn added_to(&self, path: &Path) -> Option<GameTree> {
        let file = Collection::open(path).ok()?;
        let is_one_game = file.is_only_sgf() && file.count(self.rules()) == 1;
        let preset = match self.choices() {
            [] => Preset::Game(*self.rules()),
            _ => Preset::Nothing,
        };
        let old = is_one_game.then(|| file.tree(1, preset).ok())??;
        old.tree.continued_by(self)
    }
}
