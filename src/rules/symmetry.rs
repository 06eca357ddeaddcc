//! The reflections and rotations that map a board onto itself.

use super::{Point, PointSet, Rules};

/// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    #[cfg(database)]
    pub(crate) const IDENTITY: Symmetry = Symmetry(0);

    /// Eight for a square and four for any other rectangle, the identity first.
    pub(crate) fn all(rules: &Rules) -> impl ExactSizeIterator<Item = Symmetry> + use<> {
        let square = rules.width() == rules.height();
        (0..if square { 8 } else { 4 }).map(Symmetry)
    }

    /// Those that map each of `sets` onto itself, the identity first.
    pub(crate) fn keeping(rules: &Rules, sets: &[&PointSet]) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry| {
            let is_kept = |set: &&PointSet| {
                set.iter()
                    .all(|point| set.contains(symmetry.apply(rules, point)))
            };
            sets.iter().all(is_kept)
        };
        Symmetry::all(rules).filter(keeps).collect()
    }

    pub(crate) fn apply(self, rules: &Rules, point: Point) -> Point {
        let mirror = |bit: u8, value: usize, side: usize| {
            if self.0 & bit == 0 {
                value
            } else {
                side - 1 - value
            }
        };
        let x = mirror(1, point.x(), rules.width());
        let y = mirror(2, point.y(), rules.height());
        if self.0 & 4 == 0 {
            Point::at(x, y)
        } else {
            Point::at(y, x)
        }
    }
}
