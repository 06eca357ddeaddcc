//! Black's fouls in Renju, by the RIF text.
//!
//! A *four* can become a five with one more stone. A *straight four* is an
//! unbroken four that can do so at either end. A *three* can become a straight
//! four with a stone that makes no five and is itself no foul, which makes the
//! test recursive. A five outranks every foul.

use std::fmt;

use super::{Color, Direction, Point, PointSet, Rules};

/// A move that Renju forbids to Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once, on one line or two.
    DoubleFour,
    /// Two threes at once.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Foul::Overline => "overline",
            Foul::DoubleFour => "double four",
            Foul::DoubleThree => "double three",
        })
    }
}

/// The ruling on one black stone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ruling {
    pub(crate) foul: Option<Foul>,
    /// The stone makes a five.
    five: bool,
    /// The ruling looked beyond the four lines through the stone, so a stone
    /// anywhere on the board might change it.
    pub(crate) recursive: bool,
}

/// The points within `REACH` of the judged stone on one line, as bits.
#[derive(Clone, Copy)]
struct Slice {
    black: u32,
    empty: u32,
}

const REACH: i32 = 5;

impl Slice {
    fn through(black: &PointSet, empty: &PointSet, point: Point, direction: Direction) -> Slice {
        let mut slice = Slice {
            black: 1 << REACH,
            empty: 0,
        };
        for offset in (-REACH..=REACH).filter(|&offset| offset != 0) {
            if let Some(other) = point.step(direction, offset as isize) {
                slice.black |= u32::from(black.contains(other)) << (offset + REACH);
                slice.empty |= u32::from(empty.contains(other)) << (offset + REACH);
            }
        }
        slice
    }

    /// The length of the black run through the judged stone.
    fn run(self) -> u32 {
        (self.black >> REACH).trailing_ones() + (self.black << (32 - REACH)).leading_ones()
    }

    fn with(self, bit: u32) -> Slice {
        Slice {
            black: self.black | bit,
            empty: self.empty & !bit,
        }
    }

    /// The empty points, as bits, whose stone gives a slice that passes `test`.
    fn points_where(self, test: impl Fn(Slice) -> bool) -> u32 {
        (1..2 * REACH)
            .map(|i| 1 << i)
            .filter(|&bit| self.empty & bit != 0 && test(self.with(bit)))
            .sum()
    }

    fn five_points(self) -> u32 {
        self.points_where(|slice| slice.run() == 5)
    }

    fn is_straight_four(self) -> bool {
        self.run() == 4 && self.five_points().count_ones() == 2
    }

    fn fours(self) -> u32 {
        if self.black.count_ones() < 4 {
            0
        } else if self.is_straight_four() {
            1
        } else {
            self.five_points().count_ones()
        }
    }

    fn straight_four_points(self) -> u32 {
        if self.black.count_ones() < 3 || self.fours() > 0 {
            return 0;
        }
        self.points_where(Slice::is_straight_four)
    }
}

/// Rules on a black stone at the empty `point`.
pub(crate) fn judge(black: &PointSet, empty: &PointSet, point: Point) -> Ruling {
    let slices = Direction::ALL.map(|direction| Slice::through(black, empty, point, direction));
    let mut ruling = Ruling::default();
    if slices.iter().any(|slice| slice.run() == 5) {
        ruling.five = true;
    } else if slices.iter().any(|slice| slice.run() > 5) {
        ruling.foul = Some(Foul::Overline);
    } else if slices.iter().map(|slice| slice.fours()).sum::<u32>() > 1 {
        ruling.foul = Some(Foul::DoubleFour);
    } else {
        let extensions = slices.map(Slice::straight_four_points);
        ruling.recursive = extensions.iter().filter(|&&bits| bits != 0).count() > 1;
        if ruling.recursive && real_threes(black, empty, point, extensions) > 1 {
            ruling.foul = Some(Foul::DoubleThree);
        }
    }
    ruling
}

/// Counts the lines through `point` on which some extension may really be played.
fn real_threes(black: &PointSet, empty: &PointSet, point: Point, extensions: [u32; 4]) -> usize {
    let (mut black, mut empty) = (*black, *empty);
    black.insert(point);
    empty.remove(point);
    let is_real = |&(direction, bits): &(Direction, u32)| {
        (-REACH..=REACH)
            .filter(|offset| bits >> (offset + REACH) & 1 != 0)
            .filter_map(|offset| point.step(direction, offset as isize))
            .map(|extension| judge(&black, &empty, extension))
            .any(|ruling| !ruling.five && ruling.foul.is_none())
    };
    let lines = Direction::ALL.into_iter().zip(extensions);
    lines.filter(is_real).take(2).count()
}

/// Whether `point` could ever be forbidden, given White's stones. That takes two lines with
/// room for a five, or one with room for more.
pub(crate) fn could_become_foul(rules: &Rules, white: &PointSet, point: Point) -> bool {
    let is_free = |next: &Point| rules.contains(*next) && !white.contains(*next);
    let spare_room = |direction: Direction| {
        let run = |sign: isize| {
            let steps = (1..=5).map_while(|i| point.step(direction, sign * i));
            steps.take_while(is_free).count()
        };
        (run(-1) + 1 + run(1)).saturating_sub(4)
    };
    Direction::ALL.map(spare_room).iter().sum::<usize>() > 1
}

/// The points where one more stone of `color` would change whether Black may play `point`.
pub(crate) fn overruling(
    black: &PointSet,
    empty: &PointSet,
    point: Point,
    color: Color,
) -> PointSet {
    let ruling = judge(black, empty, point);
    let was_foul = ruling.foul.is_some();
    let in_reach = Direction::ALL.into_iter().flat_map(|direction| {
        (-REACH..=REACH).filter_map(move |offset| point.step(direction, offset as isize))
    });
    let suspects = match ruling.recursive {
        true => *empty,
        false => *empty & in_reach.collect(),
    };
    let changes = |&extra: &Point| {
        let (mut black, mut empty) = (*black, *empty);
        empty.remove(extra);
        if color == Color::Black {
            black.insert(extra);
        }
        extra != point && judge(&black, &empty, point).foul.is_some() != was_foul
    };
    suspects.iter().filter(changes).collect()
}
