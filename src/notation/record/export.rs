//! Writing trees in any format, and saying what that format cannot hold.

use std::io::{self, Write};

use super::loss::{Loss, Losses};
use super::renlib::Library;
use super::{RecordError, psq, sgf};
use crate::notation::{GameTree, Lettering, RecordInfo, game_name, move_words};
use crate::rules::{Move, Point};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// SGF, which holds everything: one tree after another.
    Sgf,
    /// RenLib's `.lib` 3.4, with all the games merged into one tree.
    Lib,
    /// Piskvork's `.psq`: main lines and names.
    Psq,
    /// Each main line as one line of GTP vertices.
    Moves,
}

/// Writes trees, one by one, as one file.
///
/// ```
/// use inarow::notation::{Collection, Format, TreeWriter};
/// use inarow::rules::Rules;
///
/// let file = Collection::from_bytes(b"(;GM[4];B[hh]C[centre];W[ig])")?;
/// let mut bytes = Vec::new();
/// let mut writer = TreeWriter::new(Format::Moves, &mut bytes);
/// writer.write(&file.tree(1, &Rules::RENJU)?.tree)??;
/// assert_eq!(writer.finish()?, ["comments", "the rules"]);
/// assert_eq!(bytes, b"H8 J9\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct TreeWriter<W: Write> {
    format: Format,
    out: io::BufWriter<W>,
    library: Library,
    losses: Losses,
    /// Of a move list.
    pub(crate) lettering: Lettering,
}

impl<W: Write> TreeWriter<W> {
    /// A writer that buffers its output.
    pub fn new(format: Format, out: W) -> TreeWriter<W> {
        TreeWriter {
            format,
            out: io::BufWriter::with_capacity(1 << 16, out),
            library: Library::new(),
            losses: Losses::new(),
            lettering: Lettering::Gtp,
        }
    }

    /// Adds a game. The inner error says why the format cannot hold it at all; nothing of
    /// it has then been written, and other games may follow.
    pub fn write(&mut self, tree: &GameTree) -> io::Result<Result<(), RecordError>> {
        let text = match self.format {
            Format::Sgf => {
                sgf::write(tree, &mut self.out)?;
                Ok("\n".to_owned())
            }
            Format::Lib => return Ok(self.library.add(tree, &mut self.losses)),
            Format::Psq => self.psq(tree),
            Format::Moves => self.moves(tree),
        };
        match text {
            Ok(text) => self.out.write_all(text.as_bytes()).map(Ok),
            Err(error) => Ok(Err(error)),
        }
    }

    /// Ends the file, and names each kind of thing that the games had and it does not.
    pub fn finish(mut self) -> io::Result<Vec<&'static str>> {
        if self.format == Format::Lib {
            self.library.write(&mut self.out)?;
        }
        self.out.flush()?;
        Ok(self.losses.into_iter().map(Loss::words).collect())
    }

    /// The main line as a list, and how many of its moves are in turn from the start.
    fn main_line(&mut self, tree: &GameTree) -> Result<(Vec<Move>, usize), RecordError> {
        let plies = tree.main_line().map_err(RecordError::of_game)?.plies;
        for node in tree.nodes() {
            self.losses.extend(tree.notes(node).filter_map(Loss::of));
            self.lose(Loss::Marks, tree.is_bookmarked(node));
        }
        self.lose(Loss::Variations, tree.has_variations());
        let RecordInfo { event, date, .. } = &tree.info;
        let has_info = tree.info.result.is_some() || !event.is_empty() || !date.is_empty();
        self.lose(Loss::Info, has_info);
        self.lose(Loss::Comments, !tree.info.comment.is_empty());
        let moves: Vec<Move> = plies.iter().map(|ply| ply.played).collect();
        let is_in_turn = |(index, m): &(usize, &Move)| tree.rules().turn_at(*index).0 == m.color;
        let in_turn = moves.iter().enumerate().take_while(is_in_turn).count();
        Ok((moves, in_turn))
    }

    fn lose(&mut self, loss: Loss, applies: bool) {
        self.losses.extend(applies.then_some(loss));
    }

    fn moves(&mut self, tree: &GameTree) -> Result<String, RecordError> {
        let (moves, in_turn) = self.main_line(tree)?;
        let has_names = !tree.info.black.is_empty() || !tree.info.white.is_empty();
        self.lose(Loss::Colors, in_turn < moves.len());
        self.lose(Loss::Names, has_names);
        self.lose(Loss::Rules, tree.choices().is_empty());
        Ok(self.lettering.show(move_words(&moves)) + "\n")
    }

    fn psq(&mut self, tree: &GameTree) -> Result<String, RecordError> {
        let rules = tree.rules();
        if (rules.p(), rules.q()) != (1, 1) {
            let name = game_name(rules);
            let cause = format!(".psq holds only games of one stone a turn, and this is {name}");
            return Err(RecordError::of_game(cause));
        }
        let (moves, in_turn) = self.main_line(tree)?;
        let stones: Vec<Point> = moves[..in_turn].iter().map_while(|m| m.point).collect();
        self.lose(Loss::Irregular, stones.len() < moves.len());
        let is_unnamed = tree.choices().is_empty() && psq::tournament_of(tree).is_none();
        self.lose(Loss::Rules, is_unnamed);
        Ok(psq::write(tree, &stones))
    }
}
