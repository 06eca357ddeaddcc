//! The positions from which a match's games start.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::notation::OpeningList;
use crate::rules::{Game, MoveError, OpeningRule, Point, Position, Rules, Symmetry, zobrist};
use crate::study::{BalanceError, Balancer};

/// How often a random opening is drawn again for having been used.
const REDRAWS: usize = 20;
/// How many rounds back a balanced opening is kept for its other games.
const KEPT_ROUNDS: u64 = 1024;

pub(crate) enum Openings {
    /// The engines place the first stones, under this rule.
    EmptyBoard(OpeningRule),
    /// Legal, unfinished games; at least one.
    Book(OpeningList),
    Random {
        turns: usize,
    },
    /// Each takes a search, so it is made when a game needs it, and kept by its number.
    Balanced(Balancer, Mutex<HashMap<u64, Vec<Point>>>),
}

/// An opening's number, from 1, and its stones unless [`Openings::stones`] is to make them.
pub(super) type Opening = (Option<u64>, Vec<Point>);

/// The game after these stones, each played by the colour whose turn it is.
pub(super) fn replay(mut game: Game, stones: &[Point]) -> Result<Game, MoveError> {
    for &point in stones {
        game.play(game.position().to_move(), &[point])?;
    }
    Ok(game)
}

impl Openings {
    /// Random openings of `turns` turns: by default three, or one in a small game.
    pub(crate) fn random(rules: &Rules, turns: Option<usize>) -> Result<Openings, String> {
        let is_small = rules.k() < 5 || rules.area() < 49 || rules.q() + rules.p() > rules.k() - 2;
        let turns = turns.unwrap_or(if is_small { 1 } else { 3 });
        if stones_in(rules, turns) * 2 > rules.area() {
            return Err(format!("{turns} turns would fill over half the board"));
        }
        Ok(Openings::Random { turns })
    }

    pub(crate) fn balanced(rules: Rules) -> Result<Openings, BalanceError> {
        let balancer = Balancer::new(rules, None, Balancer::MARGIN)?;
        Ok(Openings::Balanced(balancer, Mutex::default()))
    }

    pub(super) fn rule(&self) -> OpeningRule {
        match *self {
            Openings::EmptyBoard(rule) => rule,
            _ => OpeningRule::Free,
        }
    }

    /// The stones of one of the [`Openings::rounds`] of this seed.
    pub(super) fn stones(
        &self,
        opening: &Opening,
        seed: Option<u64>,
    ) -> Result<Vec<Point>, BalanceError> {
        let (Openings::Balanced(balancer, made), Some(number)) = (self, opening.0) else {
            return Ok(opening.1.clone());
        };
        let made = || made.lock().unwrap_or_else(PoisonError::into_inner);
        let known = made().get(&number).cloned();
        let stones = known.map_or_else(|| balancer.opening(seed.unwrap_or(0), number), Ok)?;
        made().retain(|&other, _| other + KEPT_ROUNDS > number);
        made().insert(number, stones.clone());
        Ok(stones)
    }

    pub(super) fn any_ends_mid_turn(&self, rules: &Rules) -> bool {
        let is_mid_turn = |stones: &[Point]| {
            stones.len() > rules.q() && !(stones.len() - rules.q()).is_multiple_of(rules.p())
                || (1..rules.q()).contains(&stones.len())
        };
        matches!(self, Openings::Book(book) if book.iter().any(is_mid_turn))
    }

    /// A text that differs between different openings, and not between copies of one book.
    pub(super) fn describe(&self) -> String {
        match self {
            Openings::EmptyBoard(OpeningRule::Free) => "none".to_owned(),
            Openings::EmptyBoard(rule) => format!("opening rule {rule}"),
            Openings::Balanced(..) => "balanced".to_owned(),
            Openings::Random { turns } => format!("random, {turns} turns"),
            Openings::Book(book) => {
                // FNV-1a: it is stored, so it must not follow the standard library's hasher.
                let bytes = book.iter().flat_map(|stones| {
                    let points = stones.iter().flat_map(|point| [point.x(), point.y()]);
                    points.chain([0xff])
                });
                let digest = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
                    (hash ^ byte as u64).wrapping_mul(0x0100_0000_01b3)
                });
                format!("book of {}, digest {digest:016x}", book.len())
            }
        }
    }

    /// The opening of each round, without end. A seed shuffles a book.
    pub(super) fn rounds(
        &self,
        rules: Rules,
        seed: Option<u64>,
    ) -> Box<dyn Iterator<Item = Opening> + Send + '_> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0));
        match self {
            Openings::Balanced(..) => Box::new((1..).map(|number| (Some(number), Vec::new()))),
            Openings::EmptyBoard(_) => Box::new(std::iter::repeat((None, Vec::new()))),
            Openings::Book(book) => {
                let mut order: Vec<u32> = (0..book.len() as u32).collect();
                if seed.is_some() {
                    order.shuffle(&mut rng);
                }
                let opening = |index: u32| {
                    (
                        Some(u64::from(index) + 1),
                        book.get(index as usize).to_vec(),
                    )
                };
                let places = (0..order.len()).cycle();
                Box::new(places.map(move |place| opening(order[place])))
            }
            &Openings::Random { turns } => {
                let mut used = HashSet::new();
                Box::new((1..).map(move |number| {
                    let mut stones = Vec::new();
                    for _ in 0..REDRAWS {
                        stones = draw(rules, stones_in(&rules, turns), &mut rng);
                        if used.insert(key(&rules, &stones)) {
                            break;
                        }
                    }
                    (Some(number), stones)
                }))
            }
        }
    }
}

fn stones_in(rules: &Rules, turns: usize) -> usize {
    rules.q() + turns.saturating_sub(1) * rules.p()
}

/// `count` legal stones that end no game, within three points of the centre while there is room.
fn draw(rules: Rules, count: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<Point> {
    let centre = rules.centre();
    let ring = |point: &Point| point.distance(centre).max(3);
    let mut points: Vec<Point> = rules.points().collect();
    points.shuffle(rng);
    points.sort_by_key(ring);
    let mut position = Position::new(rules);
    let quiet = points.into_iter().filter(|&point| {
        let mut next = position.clone();
        let is_quiet = next.place(point).is_ok() && next.outcome().is_none();
        if is_quiet {
            position = next;
        }
        is_quiet
    });
    quiet.take(count).collect()
}

/// The same for openings that are reflections, rotations or reorderings of each other.
pub(crate) fn key(rules: &Rules, stones: &[Point]) -> Option<u64> {
    let key_under = |symmetry: Symmetry| {
        stones.iter().enumerate().fold(0, |key, (index, &point)| {
            key ^ zobrist::stone(rules.turn_at(index).0, symmetry.apply(rules, point))
        })
    };
    Symmetry::all(rules).map(key_under).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_openings_are_playable_distinct_and_repeatable() {
        for (rules, stones) in [(Rules::CONNECT6, 5), (Rules::RENJU, 3)] {
            let openings = Openings::random(&rules, None).unwrap();
            let first = |seed| {
                openings
                    .rounds(rules, Some(seed))
                    .take(300)
                    .collect::<Vec<_>>()
            };
            let drawn = first(1);
            assert_eq!(drawn, first(1));
            assert_ne!(drawn, first(2));
            let keys: HashSet<_> = drawn.iter().map(|(_, s)| key(&rules, s)).collect();
            assert_eq!(keys.len(), 300);
            for (_, opening) in drawn {
                assert_eq!(
                    replay(Game::new(rules), &opening).unwrap().moves().len(),
                    stones
                );
            }
        }
    }

    #[test]
    fn a_small_board_repeats_its_openings_when_they_run_out() {
        let openings = Openings::random(&Rules::TICTACTOE, None).unwrap();
        let mut rounds = openings.rounds(Rules::TICTACTOE, None).take(50);
        assert!(rounds.all(|(_, stones)| stones.len() == 1));
        assert!(Openings::random(&Rules::TICTACTOE, Some(5)).is_err());
    }
}
