//! Going through a line's turns, from the last to the first.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use super::deepening::settle;
use super::judge::{Comparison, Judge, Searched};
use super::{Review, TurnReview};
use crate::engine::{Engine, EngineError, Query, Verdict};
use crate::notation::{GameTree, LineError, NodeId, Ply, PlyKind};
use crate::rules::{Move, Position};

/// For each position, when no limit is given.
const DEFAULT_NODES: u64 = 25_000;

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

/// A turn of the line.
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
    turns: Vec<Turn>,
    /// For the last of the turns, in the same order.
    judged: VecDeque<(Comparison, TurnReview)>,
    /// How many of the first of those the latest step has judged.
    changed: usize,
    searched: Vec<Searched>,
}

impl Reviewer {
    /// Starts on the line from the root to `end`. Each position gets the time and node limits
    /// of `effort`, or 25,000 nodes if it has neither; a doubtful turn gets up to 20 times that.
    pub fn new(tree: &GameTree, end: NodeId, effort: &Query) -> Result<Reviewer, ReviewError> {
        let mut turns: Vec<Turn> = Vec::new();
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
            match turns.last_mut() {
                Some(turn) if follows && position.is_mid_turn() => turn.plies.push(ply),
                _ => turns.push(Turn {
                    at,
                    position,
                    plies: vec![ply],
                }),
            }
        }
        let fallback = (!effort.is_limited()).then_some(DEFAULT_NODES);
        Ok(Reviewer {
            effort: Query {
                time: effort.time,
                nodes: effort.nodes.or(fallback),
                ..Query::default()
            },
            turns,
            judged: VecDeque::new(),
            changed: 0,
            searched: Vec::new(),
        })
    }

    /// How many turns are still to be judged.
    pub fn remaining(&self) -> usize {
        self.turns.len() - self.judged.len()
    }

    /// Judges the latest turn that is left, which may revise those after it. It returns `None`
    /// if there is none, or once `stop` is set; a later call then takes that turn up again.
    /// The engine's game is put back.
    pub fn step(
        &mut self,
        engine: &mut Engine,
        stop: &AtomicBool,
    ) -> Result<Option<&TurnReview>, ReviewError> {
        let Some(first) = self.remaining().checked_sub(1) else {
            return Ok(None);
        };
        let own_game = engine.game().clone();
        let comparisons = self.judge_from(first, engine, stop);
        engine.load(own_game);
        let comparisons = comparisons?;
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        self.changed = comparisons.len();
        self.judged.drain(..self.changed - 1);
        for (turn, comparison) in self.turns[first..].iter().zip(comparisons).rev() {
            let review = turn.review(&comparison);
            self.judged.push_front((comparison, review));
        }
        Ok(self.judged.front().map(|(_, review)| review))
    }

    /// Judges the turn at `first`, and each next one of whose position that has told more.
    fn judge_from(
        &mut self,
        first: usize,
        engine: &mut Engine,
        stop: &AtomicBool,
    ) -> Result<Vec<Comparison>, EngineError> {
        let mut judge = Judge {
            engine,
            effort: &self.effort,
            stop,
            searched: &mut self.searched,
        };
        let (mut comparisons, mut verdict) = (Vec::new(), None);
        let mut later = self.turns[first + 1..].iter().zip(&self.judged);
        for turn in &self.turns[first..] {
            let (next, searches) = (later.next(), judge.searched.len());
            let reply = next.map(|(next, (judged, _))| (&next.position, judged.best.clone()));
            let comparison = settle(&mut judge, &turn.position, &turn.moves(), verdict, reply)?;
            let after = comparison.played.verdict;
            comparisons.push(comparison);
            let Some((next, (judged, _))) = next.filter(|(next, _)| turn.leads_to(next)) else {
                break;
            };
            verdict = after.and_then(for_next_turn);
            let is_of_next = |search: &Searched| search.position == next.position;
            if judged.best.verdict.is_some() {
                break;
            } else if verdict.is_some() {
                // The proof was not there to be found by these.
                judge
                    .searched
                    .retain(|search| !is_of_next(search) || search.is_proved());
            } else if !judge.searched[searches..].iter().any(is_of_next) {
                break;
            }
        }
        for i in (1..comparisons.len()).rev() {
            let reply = comparisons[i].best.score;
            comparisons[i - 1].raise_played(1.0 - reply);
        }
        Ok(comparisons)
    }

    /// Writes what the latest step has judged into the tree, as [`Review::annotate`] would.
    pub(crate) fn annotate_latest(&self, tree: &mut GameTree) {
        let turns = || self.judged.iter().map(|(_, turn)| turn).enumerate();
        let last_even = turns().rfind(|(_, turn)| turn.was_even()).map(|(i, _)| i);
        for (i, turn) in turns().take(self.changed) {
            turn.annotate(tree, Some(i) == last_even);
        }
    }

    /// The turns judged so far.
    pub fn finish(self) -> Review {
        let turns = self.judged.into_iter().map(|(_, turn)| turn).collect();
        Review { turns }
    }
}

/// The opponent's result after a turn that has this one.
fn for_next_turn(verdict: Verdict) -> Option<Verdict> {
    match verdict {
        Verdict::Win(turns) => (turns > 1).then(|| Verdict::Loss(turns - 1)),
        Verdict::Loss(turns) => (turns > 0).then_some(Verdict::Win(turns)),
        Verdict::Draw => Some(Verdict::Draw),
    }
}

impl Turn {
    fn moves(&self) -> Vec<Move> {
        self.plies.iter().map(|ply| ply.played).collect()
    }

    /// Whether `next` is the opponent's answer, with no set-up between them.
    fn leads_to(&self, next: &Turn) -> bool {
        let mut after = self.position.clone();
        let is_legal = (self.plies.iter()).all(|ply| after.apply(ply.played.point).is_ok());
        is_legal && after == next.position && after.to_move() != self.position.to_move()
    }

    fn review(&self, comparison: &Comparison) -> TurnReview {
        let Comparison { best, played } = comparison;
        TurnReview {
            at: self.at,
            nodes: self.plies.iter().map(|ply| ply.node).collect(),
            position: self.position.clone(),
            played: self.moves(),
            best: best.turn.clone(),
            line: best.line.clone(),
            before: best.score,
            after: played.score,
            verdict: best.verdict,
            mark: comparison.mark(),
        }
    }
}
