//! Lanes: the whole rows, columns and diagonals of a board, each held in a `u32`.

use crate::rules::{Direction, Point};

/// Lanes that one direction can have; a `u64` holds a bit for each.
const PER_DIRECTION: usize = 64;
const LAST: usize = Point::MAX_SIDE - 1;

/// A row, column or diagonal. A point's bit in it is its `y` in a column, else its `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane(u8);

impl Lane {
    pub(crate) const COUNT: usize = 4 * PER_DIRECTION;

    /// The lane through `point` in each [`Direction`], with the point's bit.
    #[inline]
    pub(crate) fn through(point: Point) -> [(Lane, u32); 4] {
        let (x, y) = (point.x(), point.y());
        let lane = |direction: Direction, number: usize, bit: usize| {
            let index = direction as usize * PER_DIRECTION + number % PER_DIRECTION;
            (Lane(index as u8), bit as u32)
        };
        [
            lane(Direction::Row, y, x),
            lane(Direction::Column, x, y),
            lane(Direction::Rising, x + LAST - y, x),
            lane(Direction::Falling, x + y, x),
        ]
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub(crate) fn direction(self) -> Direction {
        Direction::ALL[self.index() / PER_DIRECTION]
    }

    /// The point at `bit`, which must be on the board.
    #[inline]
    pub(crate) fn point(self, bit: u32) -> Point {
        Point::from_index(self.index_at(bit) as usize)
    }

    #[inline]
    fn index_at(self, bit: u32) -> isize {
        const ROW: isize = Point::at(0, 1).index() as isize;
        // A point's index is linear in lane number and bit; a table avoids a branch.
        const TERMS: [[isize; 3]; 4] = [
            [0, ROW, 1],
            [0, 1, ROW],
            [LAST as isize * ROW, -ROW, ROW + 1],
            [0, ROW, 1 - ROW],
        ];
        let [origin, per_lane, per_bit] = TERMS[self.index() / PER_DIRECTION];
        let number = (self.index() % PER_DIRECTION) as isize;
        origin + number * per_lane + bit as isize * per_bit
    }

    /// The bit of `point`, if it lies in this lane.
    #[inline]
    pub(crate) fn bit(self, point: Point) -> Option<u32> {
        let is_column = self.direction() == Direction::Column;
        let bit = if is_column { point.y() } else { point.x() } as u32;
        (self.index_at(bit) == point.index() as isize).then_some(bit)
    }

    /// The points at the set bits of `mask`.
    #[inline]
    pub(crate) fn points(self, mask: u32) -> impl Iterator<Item = Point> {
        bits(mask).map(move |bit| self.point(bit))
    }
}

/// A set of lanes, which is also its own iterator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lanes([u64; 4]);

impl Lanes {
    #[inline]
    pub(crate) fn set(&mut self, lane: Lane, member: bool) {
        let (word, bit) = (lane.index() / PER_DIRECTION, lane.index() % PER_DIRECTION);
        self.0[word] = self.0[word] & !(1 << bit) | u64::from(member) << bit;
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }
}

impl Iterator for Lanes {
    type Item = Lane;

    #[inline]
    fn next(&mut self) -> Option<Lane> {
        let words = self.0.iter().enumerate();
        let filled = words.fold(0u32, |mask, (i, &word)| mask | u32::from(word != 0) << i);
        let index = filled.trailing_zeros() as usize;
        let word = self.0.get_mut(index)?;
        let number = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(Lane((index * PER_DIRECTION + number) as u8))
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}
