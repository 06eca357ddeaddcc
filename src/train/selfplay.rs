//! Games of the search against itself, each decided by the seed and its number alone.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::data::{Episode, Recipe, ShardFile};
use super::game::{Game, explorer};
use super::openings;
use crate::eval::Weights;
use crate::files::FileError;
use crate::notation::game_name;
use crate::rules::{Rules, zobrist};

/// The share of the games that start as people start theirs.
const CENTRAL_OPENINGS: f64 = 0.2;

/// A run of self-play.
#[derive(Clone)]
pub(crate) struct SelfPlay {
    /// One game on one or more boards; each game draws one of them.
    pub(crate) boards: Vec<Rules>,
    pub(crate) seed: u64,
    pub(crate) playouts: u64,
    pub(crate) weights: Weights,
    /// Makes the games a match, in pairs that share an opening. These weights have Black
    /// in each odd game.
    pub(crate) challenger: Option<Weights>,
}

impl SelfPlay {
    /// Opens or creates the file for its games.
    pub(super) fn open(&self, path: &Path) -> Result<ShardFile, FileError> {
        let (game, sizes) = (&self.boards[0], self.boards.iter());
        let recipe = Recipe {
            game: game_name(game),
            sizes: sizes.map(|b| (b.width(), b.height())).collect(),
            seed: self.seed,
            playouts: self.playouts,
            weights: self.weights.fingerprint(game),
            challenger: (self.challenger.as_ref()).and_then(|weights| weights.fingerprint(game)),
        };
        ShardFile::open(path, &recipe)
    }

    pub(super) fn play(&self, number: u64) -> Episode {
        let is_match = self.challenger.is_some();
        let round = if is_match { number.div_ceil(2) } else { number };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(zobrist::scatter(self.seed) ^ round);
        let rules = self.boards[rng.random_range(0..self.boards.len())];
        let opening = if rng.random_bool(CENTRAL_OPENINGS) && !is_match {
            openings::central(rules, &mut rng)
        } else {
            openings::even(rules, &mut explorer(&self.weights), &mut rng)
        };
        let players = self.challenger.iter().chain([&self.weights]);
        let mut explorers: Vec<_> = players.map(explorer).collect();
        if number.is_multiple_of(2) {
            explorers.reverse();
        }
        Game::new(&mut explorers, self.playouts as u32, &mut rng).play(number, opening)
    }
}
