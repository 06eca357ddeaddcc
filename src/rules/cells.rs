//! Sets of points that their user numbers densely, so that on a small board they fit one word.

use std::array;

use super::point::set_operator;
use super::zobrist;

/// Evaluates `$body` with `$words` as the least width of [`Cells`] in use that holds `$count`.
macro_rules! with_cells {
    ($count:expr, $words:ident => $body:expr) => {
        match $count {
            0..=64 => {
                const $words: usize = 1;
                $body
            }
            65..=128 => {
                const $words: usize = 2;
                $body
            }
            _ => {
                const $words: usize = $crate::rules::Point::MAX_SIDE.pow(2).div_ceil(64);
                $body
            }
        }
    };
}

pub(crate) use with_cells;

/// A set of cell numbers below `64 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cells<const N: usize>([u64; N]);

impl<const N: usize> Cells<N> {
    pub(crate) const NONE: Self = Cells([0; N]);
    pub(crate) const ALL: Self = Cells([!0; N]);
    pub(crate) const CAPACITY: usize = 64 * N;

    #[inline]
    pub(crate) fn only(cell: usize) -> Self {
        Cells(array::from_fn(|word| {
            u64::from(N == 1 || word == cell / 64) << (cell % 64)
        }))
    }

    #[inline]
    pub(crate) fn contains(self, cell: usize) -> bool {
        self.0[cell / 64 % N] >> (cell % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.fold() == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are at least `count` members. For a few, this beats counting them.
    #[inline]
    pub(crate) fn has(self, count: usize) -> bool {
        if N > 1 {
            return self.len() >= count;
        }
        (1..count).fold(self.0[0], |rest, _| rest & rest.wrapping_sub(1)) != 0
    }

    #[inline]
    pub(crate) fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn first(self) -> Option<usize> {
        self.iter().next()
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(64 * index + bit)
        })
    }

    /// A hash fit to be summed with those of other sets.
    #[inline]
    pub(crate) fn hash(self, seed: u64) -> u64 {
        let words = self.0.iter();
        words.fold(seed, |hash, &word| zobrist::scatter(hash ^ word))
    }

    /// A summary in one word, from which [`Cells::unfold`] makes a superset.
    #[inline]
    pub(crate) fn fold(self) -> u64 {
        self.0.iter().fold(0, |all, word| all | word)
    }

    #[inline]
    pub(crate) fn unfold(folded: u64) -> Self {
        Cells([folded; N])
    }
}

set_operator!([const N: usize] Cells<N>, BitAnd bitand, BitAndAssign bitand_assign, std::ops::BitAnd::bitand);
set_operator!([const N: usize] Cells<N>, BitOr bitor, BitOrAssign bitor_assign, std::ops::BitOr::bitor);
set_operator!([const N: usize] Cells<N>, Sub sub, SubAssign sub_assign, |a: u64, b: u64| a & !b);

impl<const N: usize> FromIterator<usize> for Cells<N> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let cells = cells.into_iter();
        cells.fold(Cells::NONE, |all, cell| all | Cells::only(cell))
    }
}
