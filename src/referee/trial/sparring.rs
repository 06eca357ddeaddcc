//! The other side of a trial's games, and the positions that they start from.

use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::referee::client::{Answer, Client, TimeLeft};
use crate::referee::fault::Fault;
use crate::rules::{Color, Game, Point, Rules};

/// A full board is begun with room for so many turns.
const LAST_TURNS: usize = 4;

/// Places stones at random, and resigns when it has none left.
pub(super) struct Sparring {
    pub(super) rng: Xoshiro256PlusPlus,
    pub(super) stones: usize,
}

impl Sparring {
    /// A game after so many random turns, or as many of them as leave it unfinished.
    pub(super) fn opening(&mut self, rules: Rules, turns: usize) -> Game {
        let count = rules.q() + (turns - 1) * rules.p();
        filled(rules, count, |game| {
            game.position().legal_points().choose(&mut self.rng)
        })
    }
}

/// Places up to `count` stones, and stops at the start of a turn.
fn filled(rules: Rules, count: usize, mut next: impl FnMut(&Game) -> Option<Point>) -> Game {
    let mut game = Game::new(rules);
    while game.moves().len() < count && game.position().outcome().is_none() {
        let stone = next(&game).map(|point| game.play(game.position().to_move(), &[point]));
        if !matches!(stone, Some(Ok(_))) {
            break;
        }
    }
    while (game.position().outcome().is_some() || game.position().is_mid_turn()) && game.undo() {}
    game
}

/// A game with few points left, in a pattern that has no three stones of a colour in a row.
pub(super) fn nearly_full(rules: Rules) -> Game {
    let owner = |point: &Point| Color::BOTH[(point.x() / 2 + point.y()) % 2];
    let count = rules.area().saturating_sub(LAST_TURNS * rules.p());
    filled(rules, count, |game| {
        let position = game.position();
        position
            .legal_points()
            .find(|point| owner(point) == position.to_move())
    })
}

impl Client for Sparring {
    fn new_game(&mut self, _: Instant) -> Result<(), Fault> {
        Ok(())
    }

    fn prepare(&mut self, _: &Game, _: Option<TimeLeft>, _: Instant) -> Result<(), Fault> {
        Ok(())
    }

    fn think(&mut self, game: &Game, _: Instant) -> Result<Answer, Fault> {
        let Some(left) = self.stones.checked_sub(1) else {
            return Ok(Answer::Resign);
        };
        self.stones = left;
        let point = game.position().legal_points().choose(&mut self.rng);
        Ok(point.map_or(Answer::Pass, |point| Answer::Stones(vec![point])))
    }
}
