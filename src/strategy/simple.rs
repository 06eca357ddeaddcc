//! The strategies that look no further than the current turn.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use super::reason::{Grounds, Motive, Reason};
use super::{Decision, Strategy};
use crate::rules::{Point, Position};
use crate::search::Request;

pub(super) struct Random;
pub(super) use Random as Lines;
pub(super) use Random as RuleOfThumb;

fn random(position: &Position, rng: &mut Xoshiro256PlusPlus) -> Option<(Point, Motive)> {
    Some((position.legal_points().choose(rng)?, Motive::Random))
}

impl Strategy for Random {
    fn decide(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        let mut position = position.clone();
        let mut stones = Vec::new();
        for _ in 0..position.stones_left() {
            let Some((point, motive)) = random(&position, request.rng) else {
                break;
            };
            let _ = position.place(point);
            stones.push((point, motive));
        }
        Decision {
            turn: stones.iter().map(|&(point, _)| point).collect(),
            reason: Reason(Grounds::Stones(stones)),
            analysis: None,
        }
    }
}
