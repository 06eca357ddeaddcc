//! Adding games and legal moves to a tree.

use super::{GameTree, LineError, NodeId, Note, Provenance};
use crate::notation::{GameResult, RecordInfo};
use crate::rules::{Color, Game, Move, MoveError, Point};

impl GameTree {
    /// A game as a single line. The comment of `info` goes on the root, and a missing
    /// result is taken from the board.
    pub fn from_game(game: &Game, info: &RecordInfo) -> GameTree {
        let (mut tree, start) = (GameTree::new(*game.rules()), game.start());
        let on_board = game.position().outcome().map(GameResult::from);
        tree.info = RecordInfo {
            result: info.result.or(on_board),
            comment: String::new(),
            ..info.clone()
        };
        tree.set_comment(NodeId::ROOT, &info.comment);
        for color in Color::BOTH {
            for point in start.stones(color).iter() {
                tree.add_note(NodeId::ROOT, Note::Setup(point, Some(color)));
            }
        }
        if start.stone_count() > 0 || start.to_move() == Color::White {
            tree.add_note(NodeId::ROOT, Note::ToPlay(start.to_move()));
        }
        let mut strict = Game::from(start.clone());
        tree.free_order = !game.moves().all(|played| strict.apply(played).is_ok());
        tree.name_opening_rule(game.opening().rule());
        let mut node = tree.add_opening(game);
        for played in game.moves().skip(game.opening().stone_count()) {
            node = tree.add_child(node, Some(played));
        }
        tree
    }

    /// As [`GameTree::from_game`], for a board that a record has set: with what that said of its
    /// rules, and any stone by which Black has lost a game of Renju.
    pub(crate) fn of_board(
        game: &Game,
        info: &RecordInfo,
        provenance: &Provenance,
        foul: Option<Point>,
    ) -> GameTree {
        let mut tree = GameTree::from_game(game, info);
        tree.inherit(provenance);
        if foul.is_some() {
            let played = Move {
                color: Color::Black,
                point: foul,
            };
            tree.add_child(tree.line_end(NodeId::ROOT), Some(played));
            tree.info.result.get_or_insert(GameResult::FOUL);
        }
        tree
    }

    /// This tree with the rest of `later`'s main line added to its own, if that goes on from it.
    pub(in crate::notation) fn continued_by(mut self, later: &GameTree) -> Option<GameTree> {
        let (own, later) = (self.main_line().ok()?, later.main_line().ok()?);
        let (mut node, mut known) = (self.line_end(NodeId::ROOT), own.game.moves().len());
        if !own.game.opening().is_done() {
            node = self.add_opening(&later.game);
            known = later.game.opening().stone_count();
        }
        for played in later.game.moves().skip(known) {
            node = self.add_child(node, Some(played));
        }
        let whole = self.main_line().ok()?;
        self.info.result = self.info.result.or(whole.result());
        let is_same = whole.game.moves().eq(later.game.moves())
            && (whole.game.position(), whole.foul) == (later.game.position(), later.foul)
            && whole.game.opening() == later.game.opening();
        is_same.then_some(self)
    }

    /// The child of `parent` that has this move, added if it is new.
    /// An illegal move changes nothing. A Renju foul is taken, as the end of its line.
    pub fn play(&mut self, parent: NodeId, played: Move) -> Result<NodeId, LineError> {
        if let Some(child) = self.child_with(parent, Some(played), None) {
            return Ok(child);
        }
        if let Some(point) = played.point.filter(|&point| !self.rules.contains(point)) {
            let moves = self.path(parent).into_iter().filter_map(|n| self.played(n));
            let error = MoveError::OffBoard(point);
            return Err(LineError::new(moves.count() + 1, played, &error));
        }
        let child = self.add_child(parent, Some(played));
        self.replay(child).map(|_| child).inspect_err(|_| {
            self.detach(child);
            self.nodes.pop();
        })
    }
}
