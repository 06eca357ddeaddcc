//! A few points, held without allocation.

use std::ops::Deref;

use crate::rules::{Point, Rules};

/// Up to [`Rules::MAX_TURN`] points, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    points: [Point; Rules::MAX_TURN],
    len: u8,
}

/// A proved win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ForcedWin {
    /// The rest of the current turn.
    pub(crate) turn: Turn,
    /// The most turns that it takes, counting this one and the one that makes the line.
    pub(crate) turns: u8,
}

impl Turn {
    /// Bits that [`Turn::pack`] uses.
    pub(super) const BITS: u32 = 3 + 10 * Rules::MAX_TURN as u32;

    /// This turn and one more point. It must not be full.
    #[inline]
    pub(crate) fn with(mut self, point: Point) -> Turn {
        assert!(!cfg!(test) || self.len() < Rules::MAX_TURN);
        // Choosing, rather than storing at an index, keeps the turn in a register.
        let pick = |i: usize| {
            if i == usize::from(self.len) {
                point
            } else {
                self.points[i]
            }
        };
        self.points = std::array::from_fn(pick);
        self.len += 1;
        self
    }

    pub(super) fn pack(self) -> u64 {
        let points = self.iter().rev();
        points.fold(0, |bits, point| bits << 10 | point.index() as u64) << 3 | u64::from(self.len)
    }

    pub(super) fn unpack(bits: u64) -> Turn {
        (0..bits & 7)
            .map(|i| Point::from_index((bits >> (3 + 10 * i) & 1023) as usize))
            .collect()
    }
}

impl Deref for Turn {
    type Target = [Point];

    #[inline]
    fn deref(&self) -> &[Point] {
        &self.points[..usize::from(self.len)]
    }
}

impl FromIterator<Point> for Turn {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Turn {
        points.into_iter().fold(Turn::default(), Turn::with)
    }
}
