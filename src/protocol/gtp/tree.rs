//! The `tree_` commands: a game tree beside the board, for a GUI that holds no rules.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::command::{Marking, TreeCommand};
use super::records::{require_game, unloadable};
use super::{Reply, Session, illegal, lines};
use crate::engine::Query;
use crate::files;
use crate::notation::{Collection, GameSource, NodeId, Note, TreeRecord, game_title, rules_name};
use crate::protocol::Failure;
use crate::protocol::inbox::StopOn;
use crate::rules::Game;
use crate::study::{Cursor, Reviewer};

/// The most games that `tree_games` lists: more than RenjuNet's database has.
const MOST_LISTED: usize = 250_000;
/// The most characters of a listed name or event.
const LISTED_CHARS: usize = 100;

/// A session's tree, and the work in progress around it.
#[derive(Default)]
pub(super) struct Desk {
    /// Made from the board when a command first needs it.
    cursor: Option<Cursor>,
    upload: Vec<u8>,
    reviewer: Option<Reviewer>,
}

#[derive(Default, Serialize)]
struct Listed {
    black: String,
    white: String,
    result: Option<String>,
    event: String,
    date: String,
    moves: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cut: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Desk {
    fn cursor(&mut self, board: &Game) -> Result<&mut Cursor, Failure> {
        Ok(match &mut self.cursor {
            Some(cursor) => cursor,
            none => none.insert(Cursor::of_game(board)?),
        })
    }

    fn replace(&mut self, cursor: Cursor) {
        (self.cursor, self.reviewer) = (Some(cursor), None);
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let size = (self.upload.len() + bytes.len()) as u64;
        files::check_size(size, Collection::LIMIT_MIB).map_err(unloadable)?;
        self.upload.extend_from_slice(bytes);
        Ok(())
    }
}

impl Session<'_, '_> {
    pub(super) fn tree(&mut self, command: TreeCommand) -> Reply {
        let (desk, board) = (&mut self.desk, self.engine.game());
        let mut reply = String::new();
        match command {
            TreeCommand::Upload(None) => {
                desk.upload = Vec::new();
                return Ok(reply);
            }
            TreeCommand::Upload(Some(bytes)) => return desk.append(&bytes).map(|()| reply),
            TreeCommand::Games => return self.list_games(),
            TreeCommand::Choices(number) => return self.list_choices(number),
            TreeCommand::View => return json(&desk.cursor(board)?.view()),
            TreeCommand::Save => {
                return Ok(BASE64_STANDARD.encode(desk.cursor(board)?.tree().to_sgf() + "\n"));
            }
            TreeCommand::StartReview(nodes) => return self.start_review(nodes),
            TreeCommand::StepReview => return self.step_review(),
            TreeCommand::New => desk.replace(Cursor::of_game(board)?),
            TreeCommand::Open(number) => reply = self.open_tree(number)?,
            TreeCommand::Adopt if desk.cursor(board)?.adopt(board)? => reply += "same",
            TreeCommand::Adopt => {
                desk.replace(Cursor::of_game(board)?);
                reply += "new";
            }
            TreeCommand::GoTo(node, places) => desk.cursor(board)?.go_to(node, &places)?,
            TreeCommand::Play(played) => desk.cursor(board)?.play(played).map_err(illegal)?,
            TreeCommand::SetUp(color, stones) => desk.cursor(board)?.set_up(&stones, color)?,
            TreeCommand::Promote => desk.cursor(board)?.promote()?,
            TreeCommand::Delete => desk.cursor(board)?.delete()?,
            TreeCommand::Restore => desk.cursor(board)?.restore()?,
            TreeCommand::Comment(text) => desk.cursor(board)?.set_comment(&text),
            TreeCommand::AppendComment(text) => desk.cursor(board)?.append_comment(&text),
            TreeCommand::Mark(point, marking) => {
                let note = marking.as_ref().map(|marking| match marking {
                    Marking::Shape(shape) => Note::Mark(point, *shape),
                    Marking::Label(text) => Note::Label(point, text),
                });
                desk.cursor(board)?.mark(point, note)?;
            }
        }
        self.follow_tree().map(|()| reply)
    }

    /// Puts the board at the current node. One that is there keeps its plan and its pondering.
    fn follow_tree(&mut self) -> Result<(), Failure> {
        let board = self.engine.game();
        let cursor = self.desk.cursor(board)?;
        let game = cursor.game();
        let is_there = game.position() == board.position() && game.opening() == board.opening();
        if !is_there || !game.moves().eq(board.moves()) {
            self.engine.load(game.clone());
        }
        (self.record, self.foul) = (None, cursor.foul());
        self.provenance = cursor.tree().provenance();
        Ok(())
    }

    fn uploaded_file(&self) -> Result<Collection, Failure> {
        let charset = self.engine.options().charset();
        Collection::from_bytes_in(&self.desk.upload, charset).map_err(unloadable)
    }

    fn uploaded_tree(&self, number: usize) -> Result<TreeRecord, Failure> {
        let preset = self.engine.options().preset();
        (self.uploaded_file()?.tree_under(number, preset)).map_err(unloadable)
    }

    fn list_choices(&self, number: usize) -> Reply {
        let line = |rules| format!("{} {}", rules_name(rules), game_title(rules));
        Ok(lines(
            self.uploaded_tree(number)?.tree.choices().iter().map(line),
        ))
    }

    fn open_tree(&mut self, number: usize) -> Reply {
        let mut read = self.uploaded_tree(number)?;
        require_game(&read.tree.provenance())?;
        if read.source != GameSource::Named {
            let title = game_title(read.tree.rules());
            let remark = format!("the record names no game, so it was read as {title}");
            read.warnings.push(remark);
        }
        self.desk
            .replace(Cursor::new(read.tree).map_err(unloadable)?);
        Ok(lines(read.warnings))
    }

    fn list_games(&self) -> Reply {
        let (file, preset) = (self.uploaded_file()?, self.engine.options().preset());
        let cut = |text: &str| text.chars().take(LISTED_CHARS).collect();
        let listed = file
            .trees_under(preset)
            .take(MOST_LISTED)
            .map(|read| match read {
                Ok(read) => {
                    let (tree, info) = (&read.tree, &read.tree.info);
                    let line = tree.path(tree.line_end(NodeId::ROOT)).into_iter();
                    Listed {
                        black: cut(&info.black),
                        white: cut(&info.white),
                        result: info.result.map(|result| result.to_string()),
                        event: cut(&info.event),
                        date: cut(&info.date),
                        moves: line.filter_map(|node| tree.played(node)?.point).count(),
                        cut: read.is_cut,
                        error: None,
                    }
                }
                Err(error) => Listed {
                    error: Some(error.to_string()),
                    ..Listed::default()
                },
            });
        json(&listed.collect::<Vec<_>>())
    }

    fn start_review(&mut self, nodes: Option<u64>) -> Reply {
        let cursor = self.desk.cursor(self.engine.game())?;
        let effort = Query {
            nodes: nodes.or(Query::within(self.engine.options()).nodes),
            ..Query::default()
        };
        let reviewer = Reviewer::new(cursor.tree(), cursor.line_end(), &effort)?;
        Ok(self.desk.reviewer.insert(reviewer).remaining().to_string())
    }

    fn step_review(&mut self) -> Reply {
        let (Some(cursor), Some(reviewer)) = (&mut self.desk.cursor, &mut self.desk.reviewer)
        else {
            return Err("no review has been started".into());
        };
        let stop = self.link.before_search(StopOn::UrgentLine);
        if reviewer.step(&mut self.engine, &stop)?.is_some() {
            cursor.annotate(|tree| reviewer.annotate_latest(tree));
        }
        Ok(reviewer.remaining().to_string())
    }
}

/// JSON may hold some control characters as they are, and a GTP reply may not.
fn json(value: &impl Serialize) -> Reply {
    let mut text = String::new();
    for c in serde_json::to_string(value)?.chars() {
        match c.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false => text.push(c),
        }
    }
    Ok(text)
}
