//! Points, directions and sets of points.

use std::fmt;

/// Row stride of a point's index. A row then fits one `u32` on every board.
const STRIDE: usize = 32;

/// A point, counted from 0 at the bottom left. It prints as a GTP vertex (`A1`).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// The longest side of a board: GTP has 25 column letters.
    pub const MAX_SIDE: usize = 25;
    /// One more than the largest [`Point::index`].
    pub(crate) const INDICES: usize = STRIDE * STRIDE;
    /// GTP's column letters, which skip I.
    pub(crate) const COLUMNS: &'static [u8; Point::MAX_SIDE] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

    /// The point in column `x` and row `y`, or `None` beyond the largest board.
    pub const fn new(x: usize, y: usize) -> Option<Point> {
        if x < Point::MAX_SIDE && y < Point::MAX_SIDE {
            Some(Point::at(x, y))
        } else {
            None
        }
    }

    /// As [`Point::new`], for coordinates known to be in range.
    #[inline]
    pub(crate) const fn at(x: usize, y: usize) -> Point {
        assert!(!cfg!(test) || (x < Point::MAX_SIDE && y < Point::MAX_SIDE));
        Point((y * STRIDE + x) as u16)
    }

    /// The column, 0 at the left.
    #[inline]
    pub const fn x(self) -> usize {
        self.index() % STRIDE
    }

    /// The row, 0 at the bottom.
    #[inline]
    pub const fn y(self) -> usize {
        self.index() / STRIDE
    }

    /// An index into per-point tables. The remainder spares callers a bounds check.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Point::INDICES
    }

    /// The inverse of [`Point::index`].
    #[inline]
    pub(crate) const fn from_index(index: usize) -> Point {
        Point(index as u16)
    }

    /// The number of king's moves to `other`.
    pub(crate) fn distance(self, other: Point) -> usize {
        (self.x().abs_diff(other.x())).max(self.y().abs_diff(other.y()))
    }

    /// The point `steps` away along `direction`, if it is within the largest board.
    #[inline]
    pub(crate) fn step(self, direction: Direction, steps: isize) -> Option<Point> {
        let (dx, dy) = direction.delta();
        Point::new(
            self.x().wrapping_add_signed(dx * steps),
            self.y().wrapping_add_signed(dy * steps),
        )
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            char::from(Point::COLUMNS[self.x()]),
            self.y() + 1
        )
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One of the four directions in which a line can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Row,
    Column,
    /// From bottom left to top right.
    Rising,
    /// From top left to bottom right.
    Falling,
}

impl Direction {
    pub(crate) const ALL: [Direction; 4] = [
        Direction::Row,
        Direction::Column,
        Direction::Rising,
        Direction::Falling,
    ];

    #[inline]
    const fn delta(self) -> (isize, isize) {
        match self {
            Direction::Row => (1, 0),
            Direction::Column => (0, 1),
            Direction::Rising => (1, 1),
            Direction::Falling => (1, -1),
        }
    }
}

/// A set of points, one bit each. It iterates row by row from the bottom left.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PointSet([u32; STRIDE]);

impl PointSet {
    pub(crate) const EMPTY: PointSet = PointSet([0; STRIDE]);

    /// Every point of a board.
    pub(crate) fn rectangle(width: usize, height: usize) -> PointSet {
        let mut set = PointSet::EMPTY;
        set.0[..height].fill((1 << width) - 1);
        set
    }

    #[inline]
    pub(crate) fn contains(&self, point: Point) -> bool {
        self.0[point.y()] >> point.x() & 1 != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, point: Point) {
        self.0[point.y()] |= 1 << point.x();
    }

    #[inline]
    pub(crate) fn remove(&mut self, point: Point) {
        self.0[point.y()] &= !(1 << point.x());
    }

    /// The points under a square of `N` x `N` bits, `N` odd, centred on any member.
    /// Some may lie off the board, so intersect the result with a set that does not.
    #[inline(always)]
    pub(crate) fn dilated<const N: usize>(&self, square: &[u32; N]) -> PointSet {
        let mut rows = [0; 2 * STRIDE];
        for (dy, &mask) in square.iter().enumerate() {
            for dx in (0..N).filter(|dx| mask >> dx & 1 != 0) {
                for (target, row) in rows[dy..].iter_mut().zip(&self.0) {
                    *target |= row << dx;
                }
            }
        }
        PointSet(std::array::from_fn(|y| rows[y + N / 2] >> (N / 2)))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    #[inline]
    pub(crate) fn iter(&self) -> Points<'_> {
        let pairs = self.0.as_chunks::<2>().0;
        let filled = |(i, pair): (usize, &[u32; 2])| u32::from(*pair != [0; 2]) << i;
        Points {
            pairs,
            waiting: pairs.iter().enumerate().map(filled).sum(),
            first: 0,
            bits: 0,
        }
    }
}

/// The iterator of a [`PointSet`]. Taking two rows at once, and no empty ones, spares it
/// branches that cannot be predicted.
pub(crate) struct Points<'a> {
    pairs: &'a [[u32; 2]],
    /// A bit for each later pair of rows that has a point.
    waiting: u32,
    /// The first index of the current pair, and its points that are left.
    first: usize,
    bits: u64,
}

impl Iterator for Points<'_> {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        if self.bits == 0 {
            let pair = self.waiting.trailing_zeros() as usize;
            let &[low, high] = self.pairs.get(pair)?;
            self.waiting &= self.waiting - 1;
            (self.first, self.bits) = (
                2 * STRIDE * pair,
                u64::from(high) << STRIDE | u64::from(low),
            );
        }
        let index = self.first + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(Point::from_index(index))
    }
}

/// Gives a set that is an array of words an operator, and its assigning form.
macro_rules! set_operator {
    ([$($generics:tt)*] $set:ty, $trait:ident $method:ident, $assigning:ident $assign:ident, $words:expr) => {
        impl<$($generics)*> std::ops::$trait for $set {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| $words(self.0[i], other.0[i])))
            }
        }

        impl<$($generics)*> std::ops::$assigning for $set {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = std::ops::$trait::$method(*self, other);
            }
        }
    };
}
pub(super) use set_operator;

set_operator!([] PointSet, BitAnd bitand, BitAndAssign bitand_assign, std::ops::BitAnd::bitand);
set_operator!([] PointSet, BitOr bitor, BitOrAssign bitor_assign, std::ops::BitOr::bitor);
set_operator!([] PointSet, BitXor bitxor, BitXorAssign bitxor_assign, std::ops::BitXor::bitxor);
set_operator!([] PointSet, Sub sub, SubAssign sub_assign, |a: u32, b: u32| a & !b);

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> PointSet {
        let mut set = PointSet::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
