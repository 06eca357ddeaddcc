//! The strategies that look no further than the current turn.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::decision::Decision;
use super::reason::{Grounds, Motive, Reason};
use crate::rules::{Color, Point, PointSet, Position};
use crate::threat::{Board, Lane};

type Choice = Option<(Point, Motive)>;

/// Chooses each stone of the turn by itself.
pub(super) fn stone_by_stone(
    choose: fn(&Board, &mut Xoshiro256PlusPlus) -> Choice,
    mut position: Position,
    rng: &mut Xoshiro256PlusPlus,
) -> Decision {
    let mut stones = Vec::new();
    for _ in 0..position.stones_left() {
        if position.outcome().is_none()
            && let Some((point, motive)) = choose(&Board::new(&position), rng)
            && position.place(point).is_ok()
        {
            stones.push((point, motive));
        }
    }
    Decision {
        turn: stones.iter().map(|&(point, _)| point).collect(),
        reason: Reason(if stones.is_empty() {
            Grounds::NoLegalPoint
        } else {
            Grounds::Stones(stones)
        }),
        analysis: None,
    }
}

pub(super) fn random(board: &Board, rng: &mut Xoshiro256PlusPlus) -> Choice {
    Some((any_of(board, board.empty(), rng)?, Motive::Random))
}

pub(super) fn rules(board: &Board, rng: &mut Xoshiro256PlusPlus) -> Choice {
    finish(board)
        .or_else(|| block(board, rng))
        .or_else(|| centre(board))
        .or_else(|| random(board, rng))
}

pub(super) fn lines(board: &Board, rng: &mut Xoshiro256PlusPlus) -> Choice {
    let (color, k) = (board.to_move(), board.rules().k());
    finish(board)
        .or_else(|| block(board, rng))
        .or_else(|| centre(board))
        .or_else(|| fullest(board, !color, k - 1, rng).map(|(p, n)| (p, Motive::Hinders(n))))
        .or_else(|| fullest(board, color, k, rng).map(|(p, n)| (p, Motive::Extends(n))))
        .or_else(|| random(board, rng))
}

fn any_of(board: &Board, points: &PointSet, rng: &mut Xoshiro256PlusPlus) -> Option<Point> {
    points.iter().filter(|&p| board.allows(p)).choose(rng)
}

fn finish(board: &Board) -> Choice {
    board.finish().map(|turn| match *turn {
        [point] => (point, Motive::Completes),
        _ => (turn[0], Motive::Prepares),
    })
}

/// A stone that leaves a whole defence if there is one, else any block.
fn block(board: &Board, rng: &mut Xoshiro256PlusPlus) -> Choice {
    let point = board.blocks()?.choose(rng).copied();
    let point = point.or_else(|| board.desperate_blocks().iter().choose(rng))?;
    Some((point, Motive::Blocks))
}

fn centre(board: &Board) -> Choice {
    let centre = board.rules().centre();
    (board.empty().contains(centre) && board.allows(centre)).then_some((centre, Motive::Centre))
}

/// A point in the open windows of `owner` that hold most stones, and that number.
/// Among those points it takes one where the open windows of both colours score highest.
fn fullest(
    board: &Board,
    owner: Color,
    most_missing: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<(Point, usize)> {
    let k = board.rules().k();
    let score = |point: Point| -> u64 {
        let in_lane = |(lane, bit): (Lane, u32), color, gap| {
            let windows = board.windows(color, lane, gap) & board.covering(bit);
            u64::from(windows.count_ones()) << (2 * (k - gap))
        };
        let lanes = Lane::through(point).into_iter();
        lanes
            .flat_map(|lane| Color::BOTH.map(|color| (lane, color)))
            .flat_map(|(lane, color)| (1..=k).map(move |gap| in_lane(lane, color, gap)))
            .sum()
    };
    (1..=most_missing).find_map(|gap| {
        let gaps = board.all_gaps(owner, gap);
        let legal = || gaps.iter().filter(|&point| board.allows(point));
        let best = legal().map(score).max()?;
        let point = legal().filter(|&point| score(point) == best).choose(rng)?;
        Some((point, k - gap))
    })
}
