//! Valuing one turn against the engine's choice.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Mark;
use crate::engine::{Engine, EngineError, Query, Verdict, Watch};
use crate::rules::{Move, Outcome, Point, Position};

/// How many of the engine's choices are tried in place of one turn.
const TRIES: usize = 3;
/// A deep search has spent most of itself on its choice, so checking that takes only this part.
const CHECK_DIVISOR: u32 = 4;
/// Only a proof is certain.
const DOUBT: f32 = 0.01;
/// The most moves of a line that is not proved.
const LINE_MOVES: usize = 16;

/// The result of a Renju foul, which loses before the opponent has a turn.
const FOUL: Verdict = Verdict::Loss(0);

/// A turn and what it is worth to its mover.
#[derive(Clone, Debug)]
pub(super) struct Valued {
    pub(super) turn: Vec<Move>,
    /// Starts with `turn`.
    pub(super) line: Vec<Move>,
    pub(super) score: f32,
    pub(super) verdict: Option<Verdict>,
}

impl Valued {
    pub(super) fn proved(turn: &[Move], verdict: Verdict) -> Valued {
        Valued {
            turn: turn.to_vec(),
            line: turn.to_vec(),
            score: verdict.score(),
            verdict: Some(verdict),
        }
    }

    pub(super) fn is_win(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Win(_)))
    }

    /// Whether `other` has all this turn's stones, in any order.
    fn is_within(&self, other: &Valued) -> bool {
        self.turn.iter().all(|played| other.turn.contains(played))
    }

    /// As an estimate: a turn's own result is not that of the position, which has other turns.
    fn unproved(mut self) -> Valued {
        (self.score, self.verdict) = (self.score.clamp(DOUBT, 1.0 - DOUBT), None);
        self
    }
}

/// The best turn, with the position's verdict, and the played one.
#[derive(Clone, Debug)]
pub(super) struct Comparison {
    pub(super) best: Valued,
    pub(super) played: Valued,
}

impl Comparison {
    /// For a played turn that is the best.
    pub(super) fn of_best(best: Valued) -> Comparison {
        let played = best.clone();
        Comparison { best, played }
    }

    /// The expected score that the played turn gave up.
    pub(super) fn drop(&self) -> f32 {
        self.best.score - self.played.score
    }

    /// Takes in that an unproved played turn is worth at least `score`, as it is when the reply
    /// that seemed to punish it has not held up.
    pub(super) fn raise_played(&mut self, score: f32) {
        if self.played.verdict.is_none() && score > self.played.score {
            self.played.score = score;
            self.played = self.played.clone().unproved();
            match self.best.verdict {
                None if self.drop() < 0.0 => self.best = self.played.clone(),
                _ => self.played.score = self.played.score.min(self.best.score),
            }
        }
    }

    pub(super) fn mark(&self) -> Option<Mark> {
        let mark = Mark::for_drop(self.drop())?;
        Some(if self.best.is_win() {
            Mark::MissedWin
        } else {
            mark
        })
    }
}

/// A search that has been made, and need not be made again.
#[derive(Clone, Debug)]
pub(super) struct Searched {
    pub(super) position: Position,
    avoid: Vec<Point>,
    times: u32,
    found: Valued,
}

impl Searched {
    pub(super) fn is_proved(&self) -> bool {
        self.found.verdict.is_some()
    }
}

pub(super) struct Judge<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) effort: &'a Query,
    pub(super) stop: &'a AtomicBool,
    /// The latest last.
    pub(super) searched: &'a mut Vec<Searched>,
}

impl Judge<'_> {
    /// The engine's choice, with at least `times` the effort. Its verdict is the position's.
    fn search(
        &mut self,
        position: &Position,
        avoid: Vec<Point>,
        times: u32,
    ) -> Result<Valued, EngineError> {
        let serves = |old: &&Searched| {
            let is_enough = old.times >= times || old.is_proved();
            is_enough && old.position == *position && old.avoid == avoid
        };
        if let Some(old) = self.searched.iter().rfind(serves) {
            return Ok(old.found.clone());
        }
        let found = self.search_afresh(position, avoid.clone(), times)?;
        if !self.stop.load(Ordering::Relaxed) {
            self.searched.push(Searched {
                position: position.clone(),
                avoid,
                times,
                found: found.clone(),
            });
        }
        Ok(found)
    }

    fn search_afresh(
        &mut self,
        position: &Position,
        avoid: Vec<Point>,
        times: u32,
    ) -> Result<Valued, EngineError> {
        let query = Query {
            time: self.effort.time.map(|time| time.saturating_mul(times)),
            nodes: self.effort.nodes.map(|n| n.saturating_mul(times.into())),
            avoid,
            ..Query::default()
        };
        let color = position.to_move();
        self.engine.load(position.clone().into());
        let decision = self.engine.query(color, &query, Watch::until(self.stop))?;
        let analysis = decision.analysis.unwrap_or_default();
        let stone = |color, point| Move {
            color,
            point: Some(point),
        };
        let mut turn: Vec<Move> = decision.turn.iter().map(|&p| stone(color, p)).collect();
        turn.extend(turn.is_empty().then_some(Move { color, point: None }));
        let lines = analysis.candidates.iter().map(|candidate| {
            let stones = candidate.line.iter();
            stones
                .map(|&(color, point)| stone(color, point))
                .collect::<Vec<_>>()
        });
        let line = lines.into_iter().find(|line| line.starts_with(&turn));
        let found = Valued {
            line: line.unwrap_or_else(|| turn.clone()),
            turn,
            score: analysis.win_rate(),
            verdict: analysis.verdict,
        };
        Ok(if found.verdict.is_some() {
            found
        } else {
            found.unproved()
        })
    }

    /// What `turn` is worth, by the position that it leads to, which may be `known` already.
    pub(super) fn value_of(
        &mut self,
        position: &Position,
        turn: &[Move],
        known: Option<(&Position, Valued)>,
        times: u32,
    ) -> Result<Valued, EngineError> {
        let (mover, mut after) = (position.to_move(), position.clone());
        if turn.iter().any(|played| after.apply(played.point).is_err()) {
            // A foul, which is the only illegal move that a line can have.
            return Ok(Valued::proved(turn, FOUL));
        }
        let reply = match (after.outcome(), known) {
            (Some(Outcome::Win(..)), _) => return Ok(Valued::proved(turn, Verdict::Win(1))),
            (Some(Outcome::Draw), _) => return Ok(Valued::proved(turn, Verdict::Draw)),
            (None, Some((next, reply))) if *next == after => reply,
            (None, _) => self.search(&after, Vec::new(), times)?,
        };
        // A record may stop in mid-turn.
        let (score, verdict) = match (after.to_move() == mover, reply.verdict) {
            (true, verdict) => (reply.score, verdict),
            (false, Some(Verdict::Win(turns))) => (0.0, Some(Verdict::Loss(turns))),
            (false, Some(Verdict::Loss(turns))) => (1.0, Some(Verdict::Win(turns + 1))),
            (false, verdict) => (1.0 - reply.score, verdict),
        };
        let mut line = [turn, &reply.line].concat();
        if verdict.is_none() {
            line.truncate(LINE_MOVES);
        }
        Ok(Valued {
            turn: turn.to_vec(),
            line,
            score,
            verdict,
        })
    }

    /// The played turn against the best that `times` the effort finds.
    pub(super) fn compare(
        &mut self,
        position: &Position,
        mut played: Valued,
        times: u32,
    ) -> Result<Comparison, EngineError> {
        if played.is_win() {
            return Ok(Comparison::of_best(played));
        }
        let best = self.best(position, &played, times)?;
        if best.is_win() && played.is_within(&best) {
            return Ok(Comparison::of_best(best));
        }
        // In a position that is proved lost or drawn, no turn is worth more.
        if let Some(Verdict::Loss(_)) = best.verdict {
            played.verdict = played.verdict.or(best.verdict);
        }
        played.score = played.score.min(best.score);
        Ok(Comparison { best, played })
    }

    /// The best turn found, which is `played` unless another is worth more.
    fn best(
        &mut self,
        position: &Position,
        played: &Valued,
        times: u32,
    ) -> Result<Valued, EngineError> {
        let (mut best, mut avoid) = (played.clone().unproved(), Vec::new());
        let is_foul = played.verdict == Some(FOUL);
        if is_foul {
            // Any legal turn is better.
            best.score = f32::MIN;
        }
        for _ in 0..TRIES {
            let choice = match self.search(position, avoid.clone(), times) {
                Err(EngineError::NothingAllowed) => break,
                choice => choice?,
            };
            match choice.verdict {
                Some(Verdict::Loss(_)) if !is_foul => {
                    let (score, verdict) = (choice.score, choice.verdict);
                    return Ok(Valued {
                        score,
                        verdict,
                        ..played.clone()
                    });
                }
                Some(Verdict::Draw) if played.score >= choice.score => {
                    return Ok(Valued::proved(&played.turn, Verdict::Draw));
                }
                Some(_) => return Ok(choice),
                None => {}
            }
            let is_played = played.is_within(&choice);
            if Mark::for_drop(choice.score - best.score).is_none() {
                let is_better = !is_played && choice.score > best.score;
                return Ok(if is_better { choice } else { best });
            }
            // A mark needs like against like: the choice is searched from after it, as the played turn was.
            let checked = match is_played {
                true => played.clone(),
                false => {
                    self.value_of(position, &choice.turn, None, times.div_ceil(CHECK_DIVISOR))?
                }
            };
            if checked.is_win() {
                return Ok(checked);
            }
            let holds = Mark::for_drop(choice.score - checked.score).is_none();
            if checked.score > best.score {
                best = checked.unproved();
            }
            if holds {
                break;
            }
            // Only the next stone can be barred. Of a longer turn, the table has learnt enough.
            if let [only] = choice.turn[..] {
                avoid.extend(only.point);
            }
        }
        Ok(best)
    }
}
