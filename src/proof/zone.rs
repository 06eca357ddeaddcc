//! Relevance zones (Wu and Lin, 2010): how many further stones of the opponent's a win can stand.

use smallvec::{SmallVec, smallvec};

use super::windows::{Windows, union};
use crate::rules::{Cells, Rules};

/// With fewer, a proof that has a null move within a null move would have no zone.
const LEAST_ORDERS: usize = 3;

/// The zones of a win, of order 1 and up. It still wins if the opponent has further stones, so
/// long as none is in the first, and no window has j of them in that of order j. Those of higher
/// orders are the whole board.
#[derive(Clone)]
pub(super) struct Zones<const N: usize>(pub(super) SmallVec<[Cells<N>; LEAST_ORDERS]>);

impl<const N: usize> Zones<N> {
    /// Those of a proof that says nothing of further stones.
    pub(super) fn everywhere() -> Zones<N> {
        Zones(SmallVec::new())
    }

    /// Those of a game that is won.
    pub(super) fn nowhere(rules: &Rules) -> Zones<N> {
        Zones(smallvec![Cells::NONE; LEAST_ORDERS.max(rules.p()).max(rules.q())])
    }

    /// How many are kept.
    pub(super) fn orders(&self) -> usize {
        self.0.len()
    }

    /// Where any of `stones` further stones may matter.
    pub(super) fn of(&self, stones: usize) -> Cells<N> {
        self.0.get(stones - 1).copied().unwrap_or(Cells::ALL)
    }

    /// For cells at which one stone spoils the win.
    pub(super) fn need(&mut self, cells: Cells<N>) {
        self.0.iter_mut().for_each(|zone| *zone |= cells);
    }

    /// For the opponent's `edges`, when it has `left` stones to play.
    pub(super) fn fear(&mut self, edges: &[Cells<N>], left: usize) {
        for (zone, order) in self.0.iter_mut().zip(1..) {
            *zone |= union(edges.iter().filter(|edge| !edge.has(left + order + 1)));
        }
    }

    /// What is left of them once the opponent has the `further` stones, if the win stands those.
    pub(super) fn after(&self, further: Cells<N>, windows: &Windows<N>) -> Option<Zones<N>> {
        let mut zones = self.clone();
        for window in windows.meeting(further) {
            for order in 1..=self.orders() + 1 {
                let cells = window & self.of(order);
                let spare = (order - 1).checked_sub((cells & further).len())?;
                (zones.0.iter_mut().skip(spare)).for_each(|zone| *zone |= cells);
            }
        }
        (!further.meets(self.of(1))).then_some(zones)
    }

    /// For a later win, which must also stand the `given` stones that it is taken to answer.
    pub(super) fn include(&mut self, later: &Zones<N>, given: usize) {
        self.0.truncate(later.orders().saturating_sub(given));
        for (zone, order) in self.0.iter_mut().zip(1..) {
            *zone |= later.of(order + given);
        }
    }
}
