//! Pairing strategies: disjoint sets of `p + 1` cells, one inside every edge.
//!
//! The attacker cannot take a whole set in one turn, and touches at most `p`. The
//! defender then puts a stone in each set touched, which blocks all its edges.
//!
//! Neighbouring edges with enough cells in common form a *group* that needs only one
//! set. Sets are found by bipartite matching, and a group is split in two when the
//! cells that it competes for run out. The search is quick and may miss a pairing.

use crate::rules::Cells;

#[derive(Clone, Copy)]
struct Group<const N: usize> {
    /// Its edges, as a range of the list.
    start: usize,
    end: usize,
    common: Cells<N>,
    held: Cells<N>,
}

pub(super) struct Pairing<const N: usize> {
    /// The cells in a set.
    size: usize,
    groups: Vec<Group<N>>,
    /// The group that holds each cell that is not free.
    owners: Vec<u16>,
    free: Cells<N>,
    shunned: Cells<N>,
}

fn common<const N: usize>(edges: &[Cells<N>]) -> Cells<N> {
    edges.iter().fold(Cells::ALL, |all, &edge| all & edge)
}

impl<const N: usize> Pairing<N> {
    pub(super) fn new(p: usize) -> Pairing<N> {
        Pairing {
            size: p + 1,
            groups: Vec::new(),
            owners: vec![0; Cells::<N>::CAPACITY],
            free: Cells::NONE,
            shunned: Cells::NONE,
        }
    }

    /// The cells of a pairing of `edges`, which cover `live`. It prefers cells not `shunned`.
    pub(super) fn find(
        &mut self,
        edges: &[Cells<N>],
        live: Cells<N>,
        shunned: Cells<N>,
    ) -> Option<Cells<N>> {
        self.groups.clear();
        for (i, &edge) in edges.iter().enumerate() {
            match self.groups.last_mut() {
                Some(group) if (group.common & edge).has(self.size) => {
                    group.common &= edge;
                    group.end += 1;
                }
                _ if edge.has(self.size) => self.groups.push(Group {
                    start: i,
                    end: i + 1,
                    common: edge,
                    held: Cells::NONE,
                }),
                _ => return None,
            }
        }
        (self.free, self.shunned) = (live, shunned);
        let mut next = 0;
        while next < self.groups.len() {
            if self.groups.len() * self.size > live.len() {
                return None;
            }
            while !self.groups[next].held.has(self.size) {
                let mut scarce = Cells::NONE;
                if !self.augment(next, &mut scarce) {
                    next = self.split(edges, next, scarce)?;
                }
            }
            next += 1;
        }
        Some(live - self.free)
    }

    /// The sets of the pairing that has just been found.
    pub(super) fn sets(&self) -> impl Iterator<Item = Cells<N>> {
        self.groups.iter().map(|group| group.held)
    }

    /// Gives group `index` one more cell, moving others aside. If that fails, `seen`
    /// has gained every cell that it could have had, directly or by exchange.
    fn augment(&mut self, index: usize, seen: &mut Cells<N>) -> bool {
        let Group { common, held, .. } = self.groups[index];
        let free = common & self.free;
        if let Some(cell) = (free - self.shunned).first().or(free.first()) {
            self.free -= Cells::only(cell);
            self.give(index, cell);
            return true;
        }
        let fresh = common - held - *seen;
        *seen |= fresh;
        fresh.iter().any(|cell| {
            let owner = usize::from(self.owners[cell]);
            let replaced = self.augment(owner, seen);
            if replaced {
                self.groups[owner].held -= Cells::only(cell);
                self.give(index, cell);
            }
            replaced
        })
    }

    #[inline]
    fn give(&mut self, index: usize, cell: usize) {
        self.groups[index].held |= Cells::only(cell);
        self.owners[cell] = index as u16;
    }

    /// Splits the rival for the `scarce` cells whose halves have the most room
    /// elsewhere. Returns the first group that then lacks cells.
    fn split(&mut self, edges: &[Cells<N>], needy: usize, scarce: Cells<N>) -> Option<usize> {
        let mut best: Option<(usize, usize, usize, [Cells<N>; 2])> = None;
        for (index, group) in self.groups.iter().enumerate() {
            if index != needy && (group.held & scarce).is_empty() {
                continue;
            }
            for middle in group.start + 1..group.end {
                let halves = [group.start..middle, middle..group.end].map(|r| common(&edges[r]));
                let room = (halves[0] | halves[1]) - scarce - group.common;
                let score = room.len() + (room & self.free).len();
                if room.has(self.size) && best.is_none_or(|(most, ..)| score > most) {
                    best = Some((score, index, middle, halves));
                }
            }
        }
        let (_, index, middle, [low, high]) = best?;
        let whole = self.groups[index];
        self.free |= whole.held;
        let half = |start, end, common| Group {
            start,
            end,
            common,
            held: Cells::NONE,
        };
        self.groups[index] = half(whole.start, middle, low);
        self.groups.push(half(middle, whole.end, high));
        Some(index.min(needy))
    }
}
