//! Counting threats and blocking them: minimum hitting sets of the hot windows.
//!
//! Counts do not add across lanes, since one stone on a crossing can stop two.
//! So this branches on the points of one unblocked window at a time.

use super::lane::Lane;
use super::{Board, Turn};
use crate::rules::{Color, Point, PointSet};

impl Board {
    /// The points that stop a hot window of `color` which none of `blocks` has stopped.
    #[inline]
    fn unblocked(&self, color: Color, blocks: Turn) -> Option<(Lane, u32)> {
        let p = self.rules().p();
        self.lanes(color, p).find_map(|lane| {
            let mut windows = self.windows(color, lane, p);
            for &block in blocks.iter() {
                if let Some(bit) = lane.bit(block) {
                    windows &= !self.closed_by(color, lane, bit);
                }
            }
            let first = windows & windows.wrapping_neg();
            (first != 0).then(|| (lane, self.stoppers(color, lane, first)))
        })
    }

    fn can_block(&self, color: Color, blocks: Turn, more: usize) -> bool {
        self.unblocked(color, blocks).is_none_or(|(lane, gaps)| {
            more > 0
                && lane
                    .points(gaps)
                    .any(|point| self.can_block(color, blocks.with(point), more - 1))
        })
    }

    /// The threat count of `color`, or `p + 1` for any count that a turn cannot stop.
    pub(crate) fn threats(&self, color: Color) -> usize {
        let p = self.rules().p();
        (0..=p)
            .find(|&stones| self.can_block(color, Turn::default(), stones))
            .unwrap_or(p + 1)
    }

    /// The points with which the side to move can start to stop every threat, or
    /// `None` if it faces none. Empty if it cannot.
    ///
    /// The order of a turn's stones does not matter, so one window's points are
    /// enough. That includes split blocks, in which neither stone suffices alone.
    pub(crate) fn blocks(&self) -> Option<Turn> {
        let attacker = !self.to_move();
        let (lane, gaps) = self.unblocked(attacker, Turn::default())?;
        let works = |&point: &Point| {
            self.can_block(attacker, Turn::default().with(point), self.left() - 1)
                && self.allows(point)
        };
        Some(lane.points(gaps).filter(works).collect())
    }

    /// The legal points that stop any threat at all, for a side that cannot stop every one.
    pub(crate) fn desperate_blocks(&self) -> PointSet {
        let attacker = !self.to_move();
        let stoppers = |lane, windows| self.stoppers(attacker, lane, windows);
        self.allowed(self.gather(attacker, self.rules().p(), stoppers))
    }

    /// Whether it takes all the stones left to stop the opponent. If so, `found` has been given
    /// every turn that does, each in one order.
    pub(crate) fn defences(&self, found: &mut impl FnMut(Turn)) -> bool {
        self.extend_defence(Turn::default(), &mut PointSet::default(), found)
    }

    fn extend_defence(
        &self,
        blocks: Turn,
        tried: &mut PointSet,
        found: &mut impl FnMut(Turn),
    ) -> bool {
        let is_whole = blocks.len() == self.left();
        let Some((lane, gaps)) = self.unblocked(!self.to_move(), blocks) else {
            found(blocks);
            return is_whole;
        };
        if is_whole {
            return true;
        }
        let fresh = |&point: &Point| !tried.contains(point) && self.allows(point);
        let points: Turn = lane.points(gaps).filter(fresh).collect();
        for &point in points.iter() {
            if !self.extend_defence(blocks.with(point), tried, found) {
                return false;
            }
            tried.insert(point);
        }
        points.iter().for_each(|&point| tried.remove(point));
        true
    }
}
