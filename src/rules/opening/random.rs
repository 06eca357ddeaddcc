//! Random legal actions.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::{Action, Choice, are_symmetric};
use crate::rules::{Game, Point, Position};

/// The first `count` of `wishes` of which no two are symmetric.
pub(crate) fn distinct_offers(
    position: &Position,
    wishes: impl IntoIterator<Item = Point>,
    count: usize,
) -> Vec<Point> {
    let mut offers = Vec::new();
    for point in wishes {
        let clashes = |&other: &Point| are_symmetric(position, other, point);
        if offers.len() < count && !offers.iter().any(clashes) {
            offers.push(point);
        }
    }
    offers
}

impl Game {
    /// Any action of any kind that is open; none once the opening is done.
    #[cfg(test)]
    pub(crate) fn any_action(&self, rng: &mut impl Rng) -> Option<Action> {
        self.random_action(*self.opening().choices().choose(rng)?, rng)
    }

    /// Any action of this kind, which must be open.
    pub(crate) fn random_action(&self, choice: Choice, rng: &mut impl Rng) -> Option<Action> {
        let (opening, mut position) = (self.opening(), self.position().clone());
        Some(match choice {
            Choice::Swap => Action::Swap,
            Choice::Keep => Action::Keep,
            Choice::Pick => Action::Pick(*opening.offers().choose(rng)?),
            Choice::Offer(count) => {
                let mut points: Vec<Point> = position.legal_points().collect();
                points.shuffle(rng);
                Action::Offer(distinct_offers(&position, points, count))
            }
            Choice::Place(count, most) => {
                let mut stones = Vec::new();
                for _ in 0..count {
                    let point = opening.allowed(&position).choose(rng)?;
                    position.place(point).ok()?;
                    stones.push(point);
                }
                Action::Place(stones, most.map(|most| rng.random_range(1..=most)))
            }
        })
    }
}
