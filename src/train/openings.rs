//! The stones from which a self-play game starts.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::rules::{Point, Position, Rules};
use crate::search::Explorer;

/// Random openings tried for one that the search thinks even.
const TRIES: usize = 10;
const PLAYOUTS: u32 = 24;
const EVEN_ENOUGH: f32 = 0.4;

/// A position, and the stones that led to it.
pub(super) type Opening = (Position, Vec<Point>);

/// The most even of a few random openings.
pub(super) fn even(rules: Rules, explorer: &mut Explorer, rng: &mut Xoshiro256PlusPlus) -> Opening {
    let mut best = (f32::MAX, (Position::new(rules), Vec::new()));
    for _ in 0..TRIES {
        let opening = random(rules, rng);
        let target = explorer.explore(&opening.0, PLAYOUTS, rng);
        let bias = target.evaluation.value.abs();
        if bias < best.0 {
            best = (bias, opening);
        }
        if best.0 < EVEN_ENOUGH {
            break;
        }
    }
    best.1
}

/// An opening of the kind that people play, even or not: the centre, a stone beside it, one
/// within two points and up to two within three. Renju's 26 openings are the first three.
pub(super) fn central(rules: Rules, rng: &mut Xoshiro256PlusPlus) -> Opening {
    let radii = [0, rules.p().min(2), 2, 3, 3];
    let count = [3, 3, 3, 4, 4, 5][rng.random_range(0..6)];
    scatter(rules, rules.centre(), &radii[..count], rng)
}

/// A few stones around a spot, which is usually central but may be anywhere.
fn random(rules: Rules, rng: &mut Xoshiro256PlusPlus) -> Opening {
    let drift = [0, 2, 4, Point::MAX_SIDE][rng.random_range(0..4)];
    let spots = rules
        .points()
        .filter(|p| p.distance(rules.centre()) <= drift);
    let spot = spots.choose(rng).unwrap_or(rules.centre());
    let radius = [1, 2, 2, 3, 4][rng.random_range(0..5)];
    let count = rng.random_range(1..=rules.k() + 1);
    scatter(rules, spot, &vec![radius; count], rng)
}

/// A random stone within each of `radii` of `spot`, as far as a third of the board.
fn scatter(rules: Rules, spot: Point, radii: &[usize], rng: &mut Xoshiro256PlusPlus) -> Opening {
    let (mut position, mut stones) = (Position::new(rules), Vec::new());
    for &radius in radii.iter().take(rules.area() / 3) {
        let is_quiet = |point| position.line_through(position.to_move(), point).is_none();
        let near = position
            .legal_points()
            .filter(|&p| p.distance(spot) <= radius && is_quiet(p));
        if let Some(point) = near.choose(rng)
            && position.place(point).is_ok()
        {
            stones.push(point);
        }
    }
    (position, stones)
}
