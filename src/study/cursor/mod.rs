//! A game tree with a current node, and the edits that a study board makes to it.

mod opening;
mod view;

use crate::notation::{GameResult, GameTree, LineError, NodeId, Note, RecordInfo, Replay};
use crate::rules::{Action, Choice, Color, Game, Move, MoveError, OpeningRule, Point};

/// Why an edit was refused. The tree and the current node are then unchanged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EditError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("there is no such node")]
    NoNode,
    #[error("the root cannot be deleted")]
    Root,
    #[error("no deleted branch is left to restore")]
    NothingDeleted,
}

/// A place in a tree. The line to it is always legal.
pub(crate) struct Cursor {
    tree: GameTree,
    node: NodeId,
    /// The current line runs through `node` to here, so that a step back and a step
    /// forward stay in the same variation.
    tip: NodeId,
    replay: Replay,
    /// Each deleted branch with its place among its siblings, the latest last.
    deleted: Vec<(NodeId, usize)>,
}

impl Cursor {
    /// At the end of a single legal line, and otherwise at the root.
    pub(crate) fn new(tree: GameTree) -> Result<Cursor, LineError> {
        let tip = tree.line_end(NodeId::ROOT);
        let node = match tree.has_variations() || tree.main_line().is_err() {
            true => NodeId::ROOT,
            false => tip,
        };
        Ok(Cursor {
            replay: tree.replay(node)?,
            tree,
            node,
            tip,
            deleted: Vec::new(),
        })
    }

    /// At the end of a tree that holds just this game.
    pub(crate) fn of_game(game: &Game) -> Result<Cursor, LineError> {
        Cursor::new(GameTree::from_game(game, &RecordInfo::default()))
    }

    pub(crate) fn tree(&self) -> &GameTree {
        &self.tree
    }

    /// Lets a review write into the tree. A variation that it takes out stays if it is the
    /// current line, or if a deleted branch may be restored to it.
    pub(crate) fn annotate(&mut self, write: impl FnOnce(&mut GameTree)) {
        let parents = self
            .deleted
            .iter()
            .filter_map(|&(node, _)| self.tree.parent(node));
        let held = parents
            .chain([self.tip])
            .filter(|&node| self.is_attached(node));
        let held: Vec<NodeId> = held.flat_map(|node| self.tree.path(node)).collect();
        write(&mut self.tree);
        for node in held {
            if !self.is_attached(node) {
                self.tree.attach(node, usize::MAX);
            }
        }
    }

    /// The game at the current node, from its last set-up on.
    pub(crate) fn game(&self) -> &Game {
        &self.replay.game
    }

    /// The stone by which Black has lost at the current node. It is not in [`Cursor::game`].
    pub(crate) fn foul(&self) -> Option<Point> {
        self.replay.foul.map(|(point, _)| point)
    }

    /// The end of the current line.
    pub(crate) fn line_end(&self) -> NodeId {
        self.tree.line_end(self.tip)
    }

    /// Goes to the node of this number, then down to the child at each of `places`.
    pub(crate) fn go_to(&mut self, index: usize, places: &[usize]) -> Result<(), EditError> {
        let child = |node, &place: &usize| self.tree.children(node).nth(place);
        let start = self.tree.node(index).filter(|&n| self.is_attached(n));
        let node = start.and_then(|start| places.iter().try_fold(start, child));
        Ok(self.visit(node.ok_or(EditError::NoNode)?)?)
    }

    /// Goes to the child that has this stone or pass, which is added if it is new. Among the
    /// stones of an opening's action it goes on with that action.
    pub(crate) fn play(&mut self, played: Move) -> Result<(), EditError> {
        if self.replay.foul.is_some() {
            return Err(MoveError::GameOver.into());
        }
        // A tree would take a foul, as a record has it. A player is stopped.
        self.replay.game.clone().apply(played)?;
        if let Some(mut game) = self.replay.before_action.clone() {
            let placed = self.game().moves().skip(game.moves().len()).chain([played]);
            let stones: Option<Vec<Point>> = placed.map(|played| played.point).collect();
            let stones = stones.ok_or_else(|| MoveError::from(game.opening().expected()))?;
            let is_whole = |choice| matches!(choice, Choice::Place(n, _) if n == stones.len());
            if game.opening().choices().into_iter().any(is_whole) {
                game.act(&Action::Place(stones, None))?;
                return self.edit(|tree, _| Ok(tree.add_opening(&game)));
            }
        }
        self.edit(|tree, node| tree.play(node, played))
    }

    /// Follows or adds the moves of `game`. Returns `false`, and changes nothing, if it
    /// does not start where the current node's game does.
    pub(crate) fn adopt(&mut self, game: &Game) -> Result<bool, EditError> {
        let mut strict = Game::from(game.start().clone());
        let is_in_turn = game.moves().all(|played| strict.apply(played).is_ok());
        let rule = game.opening().rule();
        let has_rule = match rule {
            OpeningRule::Free => self.game().opening().rule() == rule,
            _ => self.tree.noted_rule() == rule,
        };
        if game.start() != self.game().start() || !is_in_turn || !has_rule {
            return Ok(false);
        }
        if rule != OpeningRule::Free {
            self.edit(|tree, _| Ok(tree.add_opening(game)))?;
        }
        let own = self.game().moves();
        let shared = own.zip(game.moves()).take_while(|(a, b)| a == b).count();
        let undone = self.game().moves().len() - shared + usize::from(self.replay.foul.is_some());
        let first_undone = self.replay.plies.get(self.replay.plies.len() - undone);
        if let Some(fork) = first_undone.and_then(|ply| self.tree.parent(ply.node)) {
            self.visit(fork)?;
        }
        let mut rest = game.moves().skip(shared);
        rest.try_for_each(|played| self.play(played)).map(|()| true)
    }

    /// Adds a child in which exactly `stones` stand, or sets up the root of an empty tree.
    pub(crate) fn set_up(
        &mut self,
        stones: &[(Color, Point)],
        to_play: Color,
    ) -> Result<(), EditError> {
        let (rules, position) = (*self.tree.rules(), self.game().position().clone());
        if let Some(&(_, point)) = stones.iter().find(|stone| !rules.contains(stone.1)) {
            return Err(MoveError::OffBoard(point).into());
        }
        let wanted = |point| stones.iter().rfind(|s| s.1 == point).map(|s| s.0);
        let changes = rules.points().map(|point| (point, wanted(point)));
        let changes = changes.filter(|&(point, color)| position.stone_at(point) != color);
        let mut notes: Vec<Note<'_>> = changes.map(|(p, color)| Note::Setup(p, color)).collect();
        if notes.is_empty() && to_play == position.to_move() {
            return Ok(());
        }
        notes.push(Note::ToPlay(to_play));
        // The root takes the place of a child that has been found legal.
        let is_bare = self.line_end() == NodeId::ROOT;
        self.edit(|tree, node| {
            let child = tree.add_child(node, None);
            notes.iter().for_each(|&note| tree.add_note(child, note));
            if let Err(error) = tree.replay(child) {
                tree.detach(child);
                return Err(error);
            }
            if !is_bare {
                return Ok(child);
            }
            tree.detach(child);
            notes.iter().for_each(|&note| tree.add_note(node, note));
            Ok(node)
        })
    }

    /// Makes the current line the main line.
    pub(crate) fn promote(&mut self) -> Result<(), EditError> {
        let tip = self.tip;
        self.edit(|tree, node| {
            tree.promote(tip);
            Ok(node)
        })
    }

    /// Removes the current node with all that follows it, and goes to its parent.
    pub(crate) fn delete(&mut self) -> Result<(), EditError> {
        let (doomed, mut place) = (self.node, None);
        let parent = self.tree.parent(doomed).ok_or(EditError::Root)?;
        self.tree.replay(parent)?;
        self.tip = parent;
        self.edit(|tree, _| {
            place = tree.detach(doomed);
            Ok(parent)
        })?;
        self.deleted.extend(place.map(|place| (doomed, place)));
        Ok(())
    }

    /// Puts the branch that was deleted last back in its place, and goes to it.
    pub(crate) fn restore(&mut self) -> Result<(), EditError> {
        let &(node, place) = self.deleted.last().ok_or(EditError::NothingDeleted)?;
        self.tree.replay(node)?;
        self.deleted.pop();
        self.edit(|tree, _| {
            tree.attach(node, place);
            Ok(node)
        })
    }

    /// States a result that the board does not show.
    pub(crate) fn set_result(&mut self, result: GameResult) {
        self.tree.info.result = Some(result);
    }

    pub(crate) fn set_comment(&mut self, text: &str) {
        self.tree.set_comment(self.node, text);
    }

    pub(crate) fn append_comment(&mut self, text: &str) {
        self.set_comment(&(self.tree.comment(self.node) + text));
    }

    /// Replaces the label or mark that the current node has on `point`.
    pub(crate) fn mark(&mut self, point: Point, note: Option<Note<'_>>) -> Result<(), EditError> {
        if !self.tree.rules().contains(point) {
            return Err(MoveError::OffBoard(point).into());
        }
        self.tree.retain_notes(
            self.node,
            |old| !matches!(old, Note::Label(at, _) | Note::Mark(at, _) if at == point),
        );
        if let Some(note) = note {
            self.tree.add_note(self.node, note);
        }
        Ok(())
    }

    /// The place of each node on the way from the root to `node` among its siblings.
    fn places(&self, node: NodeId) -> Option<Vec<usize>> {
        let path = self.tree.path(node);
        let place = |pair: &[NodeId]| self.tree.children(pair[0]).position(|n| n == pair[1]);
        path.windows(2).map(place).collect()
    }

    fn is_attached(&self, node: NodeId) -> bool {
        self.places(node).is_some()
    }

    fn visit(&mut self, node: NodeId) -> Result<(), LineError> {
        (self.replay, self.node) = (self.tree.replay(node)?, node);
        if !self.tree.path(self.tip).contains(&node) {
            self.tip = node;
        }
        Ok(())
    }

    /// Changes the tree's shape and goes to the node that `change` returns. A result that
    /// was the board's follows the main line; one that a record stated stays.
    fn edit(
        &mut self,
        change: impl FnOnce(&mut GameTree, NodeId) -> Result<NodeId, LineError>,
    ) -> Result<(), EditError> {
        let before = result_on_board(&self.tree);
        let node = change(&mut self.tree, self.node)?;
        let after = result_on_board(&self.tree);
        if self.tree.info.result == before && before != after {
            self.tree.info.result = after;
        }
        Ok(self.visit(node)?)
    }
}

fn result_on_board(tree: &GameTree) -> Option<GameResult> {
    tree.main_line().ok()?.result()
}
