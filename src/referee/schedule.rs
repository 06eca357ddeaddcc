//! The order of a match's games.
//!
//! Each round has one opening, which every two engines that meet play as a pair
//! of games with colours swapped. A game's id does not depend on how many rounds
//! there are, so a match can be lengthened.

use std::fmt;
use std::str::FromStr;

use super::openings::Opening;
use super::plan::Plan;
use crate::notation::quoted;

/// One of several disjoint parts of a match, each made of whole pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Whether the piece of work with this number, from 1, falls to this part.
    pub(crate) fn takes(self, number: u64) -> bool {
        (number - 1) % self.count == self.index - 1
    }

    fn holds(self, game_id: u64) -> bool {
        self.takes(pair_of(game_id))
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.parse(), n.parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Shard { index, count })
            }
            _ => Err(format!("{} is not I/N with I from 1 to N", quoted(text))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The pair, from 1, to which a game belongs.
pub(super) fn pair_of(game_id: u64) -> u64 {
    game_id.div_ceil(2)
}

/// The other game of the pair.
pub(super) fn partner_of(game_id: u64) -> u64 {
    ((game_id - 1) ^ 1) + 1
}

/// A game to be played.
pub(super) struct Fixture {
    pub(super) id: u64,
    /// The first and the second player's places among the entrants.
    pub(super) engines: [usize; 2],
    pub(super) opening: Opening,
}

impl Plan {
    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.entrants.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts
            .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
            .collect()
    }

    /// The ids and engines of this shard's games in `round`, counted from 0.
    fn round<'a>(
        &'a self,
        pairings: &'a [[usize; 2]],
        round: u64,
    ) -> impl Iterator<Item = (u64, [usize; 2])> + 'a {
        let pairs = (round * pairings.len() as u64..).zip(pairings);
        let length = (self.games - 2 * round).min(2) as usize;
        pairs
            .flat_map(move |(pair, &[first, second])| {
                let games = [
                    (2 * pair + 1, [first, second]),
                    (2 * pair + 2, [second, first]),
                ];
                games.into_iter().take(length)
            })
            .filter(|&(id, _)| self.shard.holds(id))
    }

    /// How many games this shard has.
    pub(crate) fn game_count(&self) -> u64 {
        let pairings = self.pairings();
        let rounds = 0..self.games.div_ceil(2);
        rounds
            .map(|round| self.round(&pairings, round).count() as u64)
            .sum()
    }

    /// This shard's games, in order.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + '_ {
        let pairings = self.pairings();
        let openings = self.openings.rounds(self.rules, self.seed);
        let rounds = (0..self.games.div_ceil(2)).zip(openings);
        rounds.flat_map(move |(round, opening)| {
            let fixture = |(id, engines)| Fixture {
                id,
                engines,
                opening: opening.clone(),
            };
            self.round(&pairings, round)
                .map(fixture)
                .collect::<Vec<_>>()
        })
    }
}
