//! Adjudication: ending a game whose result is no longer in doubt.
//!
//! Engines report their scores on scales of their own, or not at all, so the referee asks a
//! search of its own. With a node limit, the same game always gets the same verdict.

use serde::{Deserialize, Serialize};

use crate::engine::{Analysis, Engine, Query, Watch};
use crate::rules::{Color, Game};

/// The judge's effort for each turn.
const NODES: u64 = 20_000;
/// The turns in a row, of both sides together, after which an estimate is acted on.
const TURNS: usize = 4;

/// When games are ended early. The default is never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    /// A side loses at this win rate or less.
    pub(crate) resign_rate: Option<f32>,
    /// The game is drawn at this draw rate or more.
    pub(crate) draw_rate: Option<f32>,
    /// The game is drawn at this many stones.
    pub(crate) draw_stones: Option<usize>,
}

/// Follows one game.
pub(super) struct Judge {
    terms: Adjudication,
    engine: Engine,
    /// The winner, or `None` for a draw, that each of the latest turns has pointed to.
    streak: Vec<Option<Color>>,
}

impl Judge {
    pub(super) fn new(terms: Adjudication) -> Judge {
        Judge {
            terms,
            engine: Engine::default(),
            streak: Vec::new(),
        }
    }

    /// After a turn: the winner, or `None` for a draw, if the game is to end.
    pub(super) fn verdict(&mut self, game: &Game) -> Option<Option<Color>> {
        let stones = game.position().stone_count();
        if self.terms.draw_stones.is_some_and(|most| stones >= most) {
            return Some(None);
        }
        let analysis = self.analyse(game)?;
        let leaning = self.leaning(&analysis, game.position().to_move());
        self.streak.retain(|&earlier| Some(earlier) == leaning);
        self.streak.extend(leaning);
        leaning.filter(|_| analysis.verdict.is_some() || self.streak.len() >= TURNS)
    }

    fn analyse(&mut self, game: &Game) -> Option<Analysis> {
        self.terms.resign_rate.or(self.terms.draw_rate)?;
        self.engine.load(game.clone());
        let mover = game.position().to_move();
        let found = self
            .engine
            .query(mover, &Query::of_nodes(NODES), Watch::default());
        found.ok()?.analysis
    }

    fn leaning(&self, analysis: &Analysis, mover: Color) -> Option<Option<Color>> {
        // An estimate can be rounded to 0 or 1, which are kept for proofs.
        let doubt = if analysis.verdict.is_some() {
            0.0
        } else {
            f32::EPSILON
        };
        let is_lost = |rate: f32| (self.terms.resign_rate).is_some_and(|most| rate + doubt <= most);
        let draw = analysis.draw_rate() - doubt;
        if is_lost(analysis.win_rate()) {
            Some(Some(!mover))
        } else if is_lost(1.0 - analysis.win_rate()) {
            Some(Some(mover))
        } else {
            let is_drawn = self.terms.draw_rate.is_some_and(|least| draw >= least);
            is_drawn.then_some(None)
        }
    }
}
