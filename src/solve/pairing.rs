//! Pairing strategies: disjoint sets of `p + 1` cells, one inside every edge.
//!
//! The attacker cannot take a whole set in one turn, and touches at most `p`. The
//! defender then puts a stone in each set touched, which blocks all its edges.
//!
//! Neighbouring edges with enough cells in common form a *group* that needs only one
//! set. Sets are found by bipartite matching. When the cells that some groups compete for
//! run out, one of them sheds edges, to a neighbour or to a new group, and so gains room.
//! This local search is quick and may miss a pairing.

use std::ops::Range;

use crate::rules::Cells;

/// The most times that one search regroups: in all, and for each spare cell beyond the first few.
const STEPS: usize = 24;
const STEPS_PER_SPARE: usize = 4;
const FEW_SPARE: usize = 2;
/// What it is worth to need one group fewer, in cells of room.
const MERGER: usize = 4;
/// Chance decides between regroupings that differ by less than two cells of room.
const CHANCE_BITS: u32 = 4;

#[derive(Clone, Copy)]
struct Group<const N: usize> {
    /// Its edges, as a range of the list. Once it has shed them all, it needs no cells.
    start: usize,
    end: usize,
    common: Cells<N>,
    held: Cells<N>,
}

impl<const N: usize> Group<N> {
    fn of(edges: &[Cells<N>], range: Range<usize>) -> Group<N> {
        Group {
            start: range.start,
            end: range.end,
            common: common(&edges[range]),
            held: Cells::NONE,
        }
    }
}

/// A group keeps the edges `kept` and gives those `shed` to its `heir`, or to a new group.
struct Regrouping {
    group: usize,
    kept: Range<usize>,
    shed: Range<usize>,
    heir: Option<usize>,
}

pub(super) struct Pairing<const N: usize> {
    /// The cells in a set.
    size: usize,
    groups: Vec<Group<N>>,
    /// The group of each edge.
    homes: Vec<usize>,
    /// The group that holds each cell that is not free.
    owners: Vec<u16>,
    /// The groups that may lack cells.
    needy: Vec<usize>,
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
            homes: Vec::new(),
            owners: vec![0; Cells::<N>::CAPACITY],
            needy: Vec::new(),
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
        self.homes.clear();
        for (i, &edge) in edges.iter().enumerate() {
            match self.groups.last_mut() {
                Some(group) if (group.common & edge).has(self.size) => {
                    group.common &= edge;
                    group.end += 1;
                }
                _ if edge.has(self.size) => self.groups.push(Group::of(edges, i..i + 1)),
                _ => return None,
            }
            self.homes.push(self.groups.len() - 1);
        }
        let spare = live.len().checked_sub(self.groups.len() * self.size)?;
        (self.free, self.shunned) = (live, shunned);
        self.needy.clear();
        self.needy.extend((0..self.groups.len()).rev());
        let mut steps = 0..STEPS.min(STEPS_PER_SPARE * spare.saturating_sub(FEW_SPARE)) as u64;
        while let Some(&next) = self.needy.last() {
            let group = self.groups[next];
            let mut scarce = Cells::NONE;
            if group.start == group.end || group.held.has(self.size) {
                self.needy.pop();
            } else if !self.augment(next, &mut scarce) {
                let choice = self.choose(edges, next, scarce | group.held, steps.next()?)?;
                self.regroup(edges, choice);
            }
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

    /// The regrouping that gives a rival for the `scarce` cells the most room elsewhere.
    fn choose(
        &self,
        edges: &[Cells<N>],
        needy: usize,
        scarce: Cells<N>,
        step: u64,
    ) -> Option<Regrouping> {
        let (mut best, mut most, mut chance) = (None, 0, scarce.hash(step));
        let mut offer = |worth: usize, choice: Regrouping| {
            chance = chance.rotate_left(CHANCE_BITS + 1);
            let score = (worth << (CHANCE_BITS - 1)) + chance as usize % (1 << CHANCE_BITS);
            if score > most {
                (most, best) = (score, Some(choice));
            }
        };
        let worth = |room: Cells<N>| room.len() + (room & self.free).len();
        for (
            group,
            &Group {
                start,
                end,
                common: old,
                held,
            },
        ) in self.groups.iter().enumerate()
        {
            if group != needy && !held.meets(scarce) {
                continue;
            }
            let room = |range: &Range<usize>| common(&edges[range.clone()]) - scarce - old;
            for middle in start + 1..end {
                let (kept, shed) = (start..middle, middle..end);
                let room = room(&kept) | room(&shed);
                if room.has(self.size) {
                    offer(
                        worth(room),
                        Regrouping {
                            group,
                            kept,
                            shed,
                            heir: None,
                        },
                    );
                }
            }
            for (is_before, beside) in [(true, start.wrapping_sub(1)), (false, end)] {
                let Some(&heir) = self.homes.get(beside) else {
                    continue;
                };
                for count in 1..=end - start {
                    let (shed, kept) = match is_before {
                        true => (start..start + count, start + count..end),
                        false => (end - count..end, start..end - count),
                    };
                    if !(self.groups[heir].common & common(&edges[shed.clone()])).has(self.size) {
                        break;
                    }
                    let worth = if kept.is_empty() {
                        MERGER
                    } else {
                        worth(room(&kept))
                    };
                    if worth > 0 {
                        offer(
                            worth,
                            Regrouping {
                                group,
                                kept,
                                shed,
                                heir: Some(heir),
                            },
                        );
                    }
                }
            }
        }
        best
    }

    fn regroup(&mut self, edges: &[Cells<N>], choice: Regrouping) {
        let Regrouping {
            group,
            kept,
            shed,
            heir,
        } = choice;
        let heir = heir.unwrap_or_else(|| {
            self.groups.push(Group::of(edges, shed.clone()));
            self.groups.len() - 1
        });
        let grown = shed.start.min(self.groups[heir].start)..shed.end.max(self.groups[heir].end);
        self.homes[shed].fill(heir);
        for (index, range) in [(heir, grown), (group, kept)] {
            self.free |= self.groups[index].held;
            self.groups[index] = Group::of(edges, range);
            self.needy.push(index);
        }
    }
}
