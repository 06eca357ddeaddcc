//! The order of a match's games.
//!
//! Each round has one opening, which every two engines that meet play as a pair
//! of games with colours swapped. A game's id does not depend on how many rounds
//! there are, so a match can be lengthened.

use super::openings::Opening;
use super::plan::Plan;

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
