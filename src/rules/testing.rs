//! Helpers shared by the crate's unit tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::{Color, Point, Position, Rules, WinRule};

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The points of upper-case GTP vertices separated by spaces.
pub(crate) fn points(text: &str) -> Vec<Point> {
    let point = |word: &str| {
        let x = Point::COLUMNS.iter().position(|&c| c == word.as_bytes()[0]);
        Point::at(x.unwrap(), word[1..].parse::<usize>().unwrap() - 1)
    };
    text.split_whitespace().map(point).collect()
}

pub(crate) fn point(text: &str) -> Point {
    points(text)[0]
}

/// The position after `moves`, in turn order.
pub(crate) fn played(rules: Rules, moves: &str) -> Position {
    let mut position = Position::new(rules);
    for point in points(moves) {
        position.place(point).unwrap();
    }
    position
}

/// These stones, with `to_move` about to start a turn.
pub(crate) fn arranged(rules: Rules, black: &str, white: &str, to_move: Color) -> Position {
    let of = |color, text| points(text).into_iter().map(move |point| (color, point));
    let stones: Vec<_> = of(Color::Black, black)
        .chain(of(Color::White, white))
        .collect();
    let mut position = Position::setup(rules, &stones).unwrap();
    position.start_turn(to_move);
    position
}

/// Any valid rules with sides up to `max_side`, short lines and all win rules favoured.
pub(crate) fn random_rules(rng: &mut Xoshiro256PlusPlus, max_side: usize) -> Rules {
    loop {
        let mut side = || rng.random_range(3..=max_side);
        let (width, height) = (side(), side());
        let (k, p, q, win_rule) = if rng.random_ratio(1, 6) {
            (5, 1, 1, WinRule::Renju)
        } else {
            let longest = [5, 6, Rules::MAX_K][rng.random_range(0..3)];
            let most = [1, 2, 2, Rules::MAX_TURN][rng.random_range(0..4)];
            (
                rng.random_range(3..=longest),
                rng.random_range(1..=most),
                rng.random_range(1..=most),
                [WinRule::Overline, WinRule::Exact][rng.random_range(0..2)],
            )
        };
        let rules = Rules::new(width, height, k, p, q);
        if let Ok(rules) = rules.and_then(|rules| rules.with_win_rule(win_rule)) {
            let caro = rules.with_caro().ok();
            return caro.filter(|_| rng.random_ratio(1, 2)).unwrap_or(rules);
        }
    }
}

/// An unfinished position of at most `stones` random stones.
pub(crate) fn random_position(
    rng: &mut Xoshiro256PlusPlus,
    rules: Rules,
    stones: usize,
) -> Position {
    let mut position = Position::new(rules);
    for _ in 0..stones.min(rules.area() - 1) {
        let color = position.to_move();
        let quiet = |&point: &Point| position.line_through(color, point).is_none();
        match position.legal_points().filter(quiet).choose(rng) {
            Some(point) => position.place(point).unwrap(),
            None => break,
        }
    }
    position
}
