//! Judging one line of a tree by the rules.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::annotation::Setup;
use super::{GameTree, NodeId};
use crate::notation::GameResult;
use crate::rules::{Color, Foul, Game, Move, MoveError, Pass, Point, PointSet, Position, Rules};

/// Why a line of a tree is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct LineError {
    /// The move at fault and its number, from 1; `None` for a set-up.
    pub(in crate::notation) at: Option<(usize, Move)>,
    cause: String,
}

impl LineError {
    pub(super) fn new(number: usize, played: Move, error: &MoveError) -> LineError {
        let (at, cause) = (Some((number, played)), error.to_string());
        LineError { at, cause }
    }

    /// The message, with the stone spelled as given.
    pub(in crate::notation) fn spelled(&self, stone: impl Fn(Point) -> String) -> String {
        let Some((number, Move { color, point })) = self.at else {
            return format!("in the set-up, {}", self.cause);
        };
        let what = point.map_or_else(|| "'pass'".to_owned(), stone);
        format!("move {number} ({color} {what}) is illegal: {}", self.cause)
    }
}

impl fmt::Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|point| point.to_string()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlyKind {
    Played,
    Foul,
    /// A set-up stone, or one placed under an opening rule whose actions are not known.
    Placed,
}

/// A stone or a real pass, as a list of the line's moves has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply {
    pub(crate) node: NodeId,
    pub(crate) played: Move,
    pub(crate) kind: PlyKind,
}

/// A line of a tree, played out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The game at the line's end, from its last set-up on. It refuses moves out of turn.
    /// It has the tree's opening rule if the line follows that.
    pub game: Game,
    /// The Renju foul by which Black's last stone lost. That stone is not in `game`.
    pub foul: Option<(Point, Foul)>,
    /// The games that set-ups broke off, in order.
    pub(in crate::notation) earlier: Vec<Game>,
    /// The whole line, less the stones that a set-up took away.
    pub(crate) plies: Vec<Ply>,
    /// The node at which each action of the opening ends.
    pub(crate) action_nodes: Vec<NodeId>,
    /// If the line stops among the stones of an action, the game under its rule before that.
    pub(crate) before_action: Option<Game>,
    /// Stones that were written after a winning one, to fill up its turn.
    spare_stones: usize,
}

/// The stones of a set-up as moves from move `start` on, in turn order as far as they allow.
pub(in crate::notation) fn by_turns(
    rules: &Rules,
    start: usize,
    changes: &[(Point, Option<Color>)],
) -> Vec<Move> {
    let mut waiting = Color::BOTH.map(|color| {
        let own = changes.iter().filter(|change| change.1 == Some(color));
        own.map(|&(point, _)| Some(point)).collect::<VecDeque<_>>()
    });
    let next = |index| {
        let due = rules.turn_at(index).0;
        let take = |color: Color| {
            waiting[color]
                .pop_front()
                .map(|point| Move { color, point })
        };
        [due, !due].into_iter().find_map(take)
    };
    (start..).map_while(next).collect()
}

impl GameTree {
    /// Plays the main line.
    pub(crate) fn main_line(&self) -> Result<Replay, LineError> {
        self.replay(self.line_end(NodeId::ROOT))
    }

    /// Plays the line from the root to `node`.
    pub fn replay(&self, node: NodeId) -> Result<Replay, LineError> {
        let path = self.path(node);
        let has_stone = |&&node: &&NodeId| self.played(node).is_some_and(|m| m.point.is_some());
        let last_stone = path.iter().rfind(has_stone).copied();
        let mut replay = Replay {
            game: Game::new(self.rules),
            foul: None,
            earlier: Vec::new(),
            plies: Vec::new(),
            action_nodes: Vec::new(),
            before_action: None,
            spare_stones: 0,
        };
        // Nodes may build a position bit by bit, so it is judged only when a move is due.
        let (mut pending, mut number) = (Setup::default(), 0);
        for (index, &node) in path.iter().enumerate() {
            let setup = self.setup(node);
            replay.list(node, &setup);
            pending.changes.extend(setup.changes);
            pending.to_play = setup.to_play.or(pending.to_play);
            let Some(played) = self.played(node) else {
                continue;
            };
            let is_blacks_start = pending.to_play == Some(Color::Black) || self.free_order;
            replay.arrange(std::mem::take(&mut pending), Some(played))?;
            if number == 0 && !is_blacks_start && replay.game.position().stone_count() == 0 {
                replay.open(path[index..].iter().filter_map(|&node| self.played(node)));
            }
            replay.game.set_free_order(self.free_order);
            number += 1;
            match replay.play(node, played) {
                Ok(()) => {}
                Err(MoveError::Forbidden(point, foul)) if Some(node) == last_stone => {
                    replay.foul = Some((point, foul));
                    let kind = PlyKind::Foul;
                    replay.plies.push(Ply { node, played, kind });
                    break;
                }
                Err(error) => return Err(LineError::new(number, played, &error)),
            }
        }
        replay.arrange(pending, None)?;
        for game in replay.earlier.iter_mut().chain([&mut replay.game]) {
            game.set_free_order(false);
        }
        if let Some((ruled, ends)) = self.with_opening(&path, &replay.game) {
            replay.action_nodes = ends;
            let is_amid_action = ruled.moves().len() < replay.game.moves().len();
            match is_amid_action {
                true => replay.before_action = Some(ruled),
                false => replay.game = ruled,
            }
        } else if let Some(named) = self.named_opening() {
            // Set-up stones may be some of the opening's.
            for ply in replay.plies.iter_mut().take(named.stones()) {
                ply.kind = PlyKind::Placed;
            }
        }
        Ok(replay)
    }
}

impl Replay {
    /// The result that the moves show: a line, a full board or a foul.
    pub(crate) fn result(&self) -> Option<GameResult> {
        let by_foul = self.foul.map(|_| GameResult::FOUL);
        by_foul.or(self.game.position().outcome().map(GameResult::from))
    }

    /// Gives White the first turn if it has the first of `moves`. That is a short one, as Black's
    /// would have been, if the moves say so.
    fn open(&mut self, moves: impl Iterator<Item = Move>) {
        let mut moves = moves.peekable();
        if moves
            .peek()
            .is_none_or(|first| first.color == Color::Black || first.point.is_none())
        {
            return;
        }
        let mut position = Position::new(*self.game.rules());
        let (p, q) = (position.rules().p(), position.rules().q());
        let mut stones = moves.filter(|played| played.point.is_some());
        let turn = stones.position(|played| played.color == Color::Black);
        position.hand_over(Color::White, if turn == Some(q) { q } else { p });
        self.game = position.into();
    }

    fn list(&mut self, node: NodeId, setup: &Setup) {
        if setup.changes.is_empty() {
            return;
        }
        let changed: PointSet = setup.changes.iter().map(|c| c.0).collect();
        let is_changed = |ply: &Ply| ply.played.point.is_some_and(|p| changed.contains(p));
        self.plies.retain(|ply| !is_changed(ply));
        let moves = by_turns(self.game.rules(), self.plies.len(), &setup.changes);
        let kind = PlyKind::Placed;
        let placed = moves.into_iter().map(|played| Ply { node, played, kind });
        self.plies.extend(placed);
    }

    /// Starts a new game from the position that `setup` makes, if that is another.
    fn arrange(&mut self, setup: Setup, next: Option<Move>) -> Result<(), LineError> {
        if setup.changes.is_empty() && setup.to_play.is_none() {
            return Ok(());
        }
        let mut position = changed(self.game.position(), &setup.changes)?;
        // Puzzles give either side the move, whatever the counts.
        let is_filler = |next: &Move| position.is_mid_turn() && next.point.is_none();
        let is_implied = position.stone_count() > 0 && !position.is_open_turn();
        let implied = next.filter(|next| is_implied && !is_filler(next));
        let implied = implied.map(|next| next.color);
        let has_moves = self.game.undoable() > 0;
        let color = match has_moves {
            true => implied.or(setup.to_play.filter(|&c| next.is_none_or(|m| m.color == c))),
            false => setup.to_play.or(implied),
        };
        if let Some(color) = color.filter(|&color| color != position.to_move()) {
            position.start_turn(color);
        }
        if position != *self.game.position() {
            let earlier = std::mem::replace(&mut self.game, position.into());
            self.earlier.extend(has_moves.then_some(earlier));
        }
        Ok(())
    }

    fn play(&mut self, node: NodeId, played: Move) -> Result<(), MoveError> {
        let (position, color) = (self.game.position(), played.color);
        // Some records fill up the turn in which the line was made.
        let is_spare = position
            .outcome()
            .is_some_and(|end| end.winner() == Some(color))
            && position.is_mid_turn()
            && self.spare_stones < position.stones_left();
        let counts = match played.point {
            None => self.game.pass(color)? == Pass::Real,
            Some(_) if is_spare => {
                self.spare_stones += 1;
                false
            }
            Some(point) => self.game.play(color, &[point])? > 0,
        };
        let kind = PlyKind::Played;
        self.plies
            .extend(counts.then_some(Ply { node, played, kind }));
        Ok(())
    }
}

fn changed(position: &Position, changes: &[(Point, Option<Color>)]) -> Result<Position, LineError> {
    if changes.is_empty() {
        return Ok(position.clone());
    }
    let of = |color| position.stones(color).iter().map(move |p| (p, Some(color)));
    let standing = Color::BOTH.into_iter().flat_map(of);
    let mut points = BTreeMap::new();
    points.extend(standing.chain(changes.iter().copied()));
    let stones: Vec<_> = points
        .into_iter()
        .filter_map(|(point, color)| Some((color?, point)))
        .collect();
    Position::setup(*position.rules(), &stones).map_err(|error| LineError {
        at: None,
        cause: error.to_string(),
    })
}
