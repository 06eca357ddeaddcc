//! The `tree_` commands: a game tree beside the board, for a GUI that holds no rules.

use serde::Serialize;

use super::args::Marking;
use super::records::{require_game, unloadable};
use super::session::{Reply, Session, json, lines};
use crate::engine::Query;
use crate::files;
use crate::notation::{Collection, GameSource, NodeId, Note, TreeRecord, game_title, rules_name};
use crate::protocol::inbox::StopOn;
use crate::protocol::reply::Failure;
use crate::rules::Point;
use crate::study::{Cursor, Reviewer};

/// The most games that `tree_games` lists: more than RenjuNet's database has.
const MOST_LISTED: usize = 250_000;
/// The most characters of a listed name or event.
const LISTED_CHARS: usize = 100;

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

impl Session<'_, '_> {
    /// The tree, which is made from the board when a command first needs it.
    pub(super) fn cursor(&mut self) -> Result<&mut Cursor, Failure> {
        self.check_no_guess()?;
        Ok(match &mut self.study.cursor {
            Some(cursor) => cursor,
            none => none.insert(Cursor::of_game(self.engine.game())?),
        })
    }

    /// Changes the tree or the current node, and has the board follow.
    pub(super) fn edit<E>(
        &mut self,
        change: impl FnOnce(&mut Cursor) -> Result<(), E>,
    ) -> Result<(), Failure>
    where
        Failure: From<E>,
    {
        change(self.cursor()?)?;
        self.follow_tree()
    }

    fn replace_tree(&mut self, cursor: Cursor) -> Result<(), Failure> {
        (self.study.cursor, self.study.reviewer) = (Some(cursor), None);
        self.follow_tree()
    }

    pub(super) fn new_tree(&mut self) -> Result<(), Failure> {
        self.check_no_guess()?;
        self.replace_tree(Cursor::of_game(self.game())?)
    }

    pub(super) fn adopt_board(&mut self) -> Result<&'static str, Failure> {
        let board = self.game().clone();
        match self.cursor()?.adopt(&board)? {
            true => self.follow_tree().map(|()| "same"),
            false => self.new_tree().map(|()| "new"),
        }
    }

    pub(super) fn mark(&mut self, point: Point, marking: Option<Marking>) -> Result<(), Failure> {
        let note = marking.as_ref().map(|marking| match marking {
            Marking::Shape(shape) => Note::Mark(point, *shape),
            Marking::Label(text) => Note::Label(point, text),
        });
        self.edit(|cursor| cursor.mark(point, note))
    }

    /// Takes more of a file, or with `None` starts another.
    pub(super) fn upload(&mut self, bytes: Option<Vec<u8>>) -> Result<(), Failure> {
        let Some(bytes) = bytes else {
            self.study.upload = Vec::new();
            return Ok(());
        };
        let size = (self.study.upload.len() + bytes.len()) as u64;
        files::check_size(size, Collection::LIMIT_MIB).map_err(unloadable)?;
        self.study.upload.extend(bytes);
        Ok(())
    }

    /// Puts the board at the current node. One that is there keeps its plan and its pondering.
    pub(super) fn follow_tree(&mut self) -> Result<(), Failure> {
        let (board, cursor) = (
            self.engine.game(),
            self.study.cursor.as_ref().ok_or("no tree")?,
        );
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
        Collection::from_bytes_in(&self.study.upload, charset).map_err(unloadable)
    }

    fn uploaded_tree(&self, number: usize) -> Result<TreeRecord, Failure> {
        let preset = self.engine.options().preset();
        (self.uploaded_file()?.tree(number, preset)).map_err(unloadable)
    }

    pub(super) fn list_choices(&self, number: usize) -> Reply {
        let line = |rules| format!("{} {}", rules_name(rules), game_title(rules));
        Ok(lines(
            self.uploaded_tree(number)?.tree.choices().iter().map(line),
        ))
    }

    pub(super) fn open_tree(&mut self, number: usize) -> Reply {
        let mut read = self.uploaded_tree(number)?;
        require_game(&read.tree.provenance())?;
        if read.source != GameSource::Named {
            let title = game_title(read.tree.rules());
            let remark = format!("the record names no game, so it was read as {title}");
            read.warnings.push(remark);
        }
        self.replace_tree(Cursor::new(read.tree).map_err(unloadable)?)?;
        Ok(lines(read.warnings))
    }

    pub(super) fn list_games(&self) -> Reply {
        let (file, preset) = (self.uploaded_file()?, self.engine.options().preset());
        let cut = |text: &str| text.chars().take(LISTED_CHARS).collect();
        let listed = file.trees(preset).take(MOST_LISTED).map(|read| match read {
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

    pub(super) fn start_review(&mut self, nodes: Option<u64>) -> Reply {
        let effort = Query {
            nodes: nodes.or(Query::within(self.engine.options()).nodes),
            ..Query::default()
        };
        let cursor = self.cursor()?;
        let reviewer = Reviewer::new(cursor.tree(), cursor.line_end(), &effort)?;
        Ok(self.study.reviewer.insert(reviewer).remaining().to_string())
    }

    pub(super) fn step_review(&mut self) -> Reply {
        self.check_no_guess()?;
        let (Some(cursor), Some(reviewer)) = (&mut self.study.cursor, &mut self.study.reviewer)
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
