//! Going through a line's turns, from the last to the first.

use std::sync::atomic::{AtomicBool, Ordering};

use super::judge::{Judge, Valued};
use super::{Mark, Review, TurnReview};
use crate::engine::{Engine, EngineError, Query};
use crate::notation::{GameTree, LineError, NodeId, Ply, PlyKind};
use crate::rules::{Move, Position};

/// For each position, when no limit is given.
const DEFAULT_NODES: u64 = 50_000;

/// Why a line cannot be reviewed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// It is not a legal game.
    #[error(transparent)]
    Line(#[from] LineError),
    /// The engine cannot search it.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// A turn that is still to be judged.
#[derive(Clone, Debug)]
struct Turn {
    at: usize,
    position: Position,
    plies: Vec<Ply>,
}

/// A review in progress. It works backwards, so that a win proved late informs earlier turns,
/// and one turn a step, so that its caller can show progress or stop.
#[derive(Clone, Debug)]
pub struct Reviewer {
    effort: Query,
    waiting: Vec<Turn>,
    /// The last turn of the line first.
    judged: Vec<TurnReview>,
}

impl Reviewer {
    /// Starts on the line from the root to `end`. Each position gets the time and node limits
    /// of `effort`, or 50,000 nodes if it has neither; a doubtful turn gets a few times that.
    pub fn new(tree: &GameTree, end: NodeId, effort: &Query) -> Result<Reviewer, ReviewError> {
        let mut waiting: Vec<Turn> = Vec::new();
        let line = tree.replay(end)?;
        // Those who place stones under an opening rule are not just trying to win with them.
        let opening = line.game.opening().stone_count();
        for (at, ply) in line.plies.into_iter().enumerate().skip(opening) {
            if ply.kind == PlyKind::Placed {
                continue;
            }
            let mut game = tree.replay(ply.node)?.game;
            if ply.kind == PlyKind::Played {
                game.undo();
            }
            // A set-up starts a game with no moves, and so a turn of its own.
            let follows = game.moves().len() > 0;
            game.set_free_order(true);
            let position = game
                .position_for(ply.played.color)
                .map_err(EngineError::from)?;
            match waiting.last_mut() {
                Some(turn) if follows && position.is_mid_turn() => turn.plies.push(ply),
                _ => waiting.push(Turn {
                    at,
                    position,
                    plies: vec![ply],
                }),
            }
        }
        let fallback = (!effort.is_limited()).then_some(DEFAULT_NODES);
        let limits = Query {
            time: effort.time,
            nodes: effort.nodes.or(fallback),
            ..Query::default()
        };
        Ok(Reviewer {
            effort: limits,
            waiting,
            judged: Vec::new(),
        })
    }

    /// How many turns are still to be judged.
    pub fn remaining(&self) -> usize {
        self.waiting.len()
    }

    /// Judges the latest turn that is left. It returns `None` if there is none, or once `stop`
    /// is set; a later call then takes that turn up again. The engine's game is put back.
    pub fn step(
        &mut self,
        engine: &mut Engine,
        stop: &AtomicBool,
    ) -> Result<Option<&TurnReview>, ReviewError> {
        let Some(turn) = self.waiting.last() else {
            return Ok(None);
        };
        let own_game = engine.game().clone();
        let mut judge = Judge {
            engine,
            effort: &self.effort,
            stop,
        };
        let judged = review(&mut judge, turn, self.judged.last());
        engine.load(own_game);
        let judged = judged?;
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        self.waiting.pop();
        self.judged.push(judged);
        Ok(self.judged.last())
    }

    /// Writes the turn that was judged last into the tree, as [`Review::annotate`] would.
    pub(crate) fn annotate_latest(&self, tree: &mut GameTree) {
        if let Some((latest, later)) = self.judged.split_last() {
            let is_last_even = latest.was_even() && !later.iter().any(TurnReview::was_even);
            latest.annotate(tree, is_last_even);
        }
    }

    /// The turns judged so far.
    pub fn finish(mut self) -> Review {
        self.judged.reverse();
        Review { turns: self.judged }
    }
}

fn review(
    judge: &mut Judge<'_>,
    turn: &Turn,
    next: Option<&TurnReview>,
) -> Result<TurnReview, EngineError> {
    let moves: Vec<Move> = turn.plies.iter().map(|ply| ply.played).collect();
    let known = next.map(|next| {
        let valued = Valued {
            turn: next.best.clone(),
            line: next.line.clone(),
            score: next.before,
            verdict: next.verdict,
        };
        (&next.position, valued)
    });
    let played = judge.value_of(&turn.position, &moves, known, 1)?;
    let (best, played) = judge.compare(&turn.position, played)?;
    let mark = match best.is_win() && !played.is_win() {
        true => Some(Mark::MissedWin),
        false => Mark::for_drop(best.score - played.score),
    };
    Ok(TurnReview {
        at: turn.at,
        nodes: turn.plies.iter().map(|ply| ply.node).collect(),
        position: turn.position.clone(),
        played: moves,
        best: best.turn,
        line: best.line,
        before: best.score,
        after: played.score,
        verdict: best.verdict,
        mark,
    })
}
