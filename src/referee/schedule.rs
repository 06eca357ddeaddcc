//! The order of a match's games.
//!
//! Each round has one opening, which every two engines that meet play as a pair
//! of games with colours swapped. A game's id does not depend on how many rounds
//! there are, so a match can be lengthened. The games that late entrants bring have a
//! range of ids of their own, so those of the others stay as they were.

use super::openings::Opening;
use super::plan::Plan;

/// How far apart the ranges of ids are, in pairs of games.
const RANGE: u64 = 500_000_000;

/// Two engines that meet, and the number of their pair of games in a round.
struct Pairing {
    engines: [usize; 2],
    first_pair: u64,
    pairs_a_round: u64,
}

/// A game to be played.
pub(super) struct Fixture {
    pub(super) id: u64,
    /// The first and the second player's places among the entrants.
    pub(super) engines: [usize; 2],
    pub(super) opening: Opening,
}

impl Plan {
    fn pairings(&self) -> Vec<Pairing> {
        let ends = self.joined_at.iter().copied().chain([self.entrants.len()]);
        let (mut all, mut start) = (Vec::new(), 0);
        for (range, end) in (0..).zip(ends) {
            let firsts = 0..if self.gauntlet { 1 } else { end };
            let meetings = firsts
                .flat_map(|first| (start.max(first + 1)..end).map(move |second| [first, second]));
            let pairs_a_round = meetings.clone().count() as u64;
            all.extend(
                (range * RANGE..)
                    .zip(meetings)
                    .map(|(first_pair, engines)| Pairing {
                        engines,
                        first_pair,
                        pairs_a_round,
                    }),
            );
            start = end;
        }
        all
    }

    /// The ids and engines of this shard's games in `round`, counted from 0.
    fn round<'a>(
        &'a self,
        pairings: &'a [Pairing],
        round: u64,
    ) -> impl Iterator<Item = (u64, [usize; 2])> + 'a {
        let length = (self.games - 2 * round).min(2) as usize;
        (pairings.iter())
            .flat_map(move |pairing| {
                let [first, second] = pairing.engines;
                let pair = pairing.first_pair + round * pairing.pairs_a_round;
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
