//! The wins that a relevance-zone search has written, kept for positions like theirs.
//!
//! They are found by the winner's stones. One holds if the loser's further stones miss its zones,
//! as in the pattern table of Shih et al. One that nearly holds suggests a stone to try.

use std::collections::HashMap;

use smallvec::SmallVec;

use crate::proof::MAX_SLOTS;
use crate::rules::{Point, PointSet, Rules, zobrist};

/// What the index adds to each lemma, generously.
const OVERHEAD: usize = 160;
/// In choosing among lemmas, a further stone counts as so many points of zone.
const STONE_POINTS: usize = 8;
/// A stone beside the winner's weighs half of this, and half again for each step away.
const WEIGHT: u32 = 128;

/// What is known of a win once it is written.
#[derive(Clone, Copy, Default)]
pub(super) struct Win {
    /// It stands further stones of the loser's if none is in the first, and no window has j of
    /// them in the zone of order j. Past the last order is the whole board.
    pub(super) zones: [PointSet; 3],
    /// The most quiet stones on any of its lines: those that threaten no win by fours.
    pub(super) quiet: u8,
}

impl Win {
    /// Takes in a later win that must also stand `given` stones.
    pub(super) fn include(&mut self, later: &Win, given: usize, board: PointSet) {
        for (zone, order) in self.zones.iter_mut().zip(given..) {
            *zone |= later.zones.get(order).copied().unwrap_or(board);
        }
        self.quiet = self.quiet.max(later.quiet);
    }
}

/// A hash of the winner's stones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn of(stones: &PointSet) -> Key {
        stones.iter().fold(Key(0), Key::toggled)
    }

    /// With a stone on `point` added or taken away.
    pub(super) fn toggled(self, point: Point) -> Key {
        Key(self.0 ^ zobrist::scatter(point.index() as u64 + 1))
    }
}

/// A win with the loser to move.
pub(super) struct Lemma {
    /// The winner's stones before its latest, which is on `point`.
    pub(super) key: Key,
    pub(super) point: Point,
    pub(super) loser: PointSet,
    pub(super) win: Win,
    /// The length of the file before its `end`.
    pub(super) place: u64,
    pub(super) nodes: u64,
}

/// A stone after which the lemma in the checker's `slot` holds.
pub(super) struct Citation {
    pub(super) point: Point,
    pub(super) slot: u32,
    pub(super) win: Win,
}

/// The stone of a win in a like position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hint {
    /// The weight of the loser's stones that differ.
    pub(super) distance: u32,
    pub(super) quiet: u8,
    pub(super) point: Point,
}

/// What there is for one set of the winner's stones.
#[derive(Default)]
struct Family {
    lemmas: Vec<u32>,
    /// The stones that have led from it to a lemma.
    next: SmallVec<[Point; 8]>,
}

pub(super) struct Precedents {
    /// In the order of the file, each with its slot.
    lemmas: Vec<(Lemma, u32)>,
    families: HashMap<Key, Family>,
    free_slots: Vec<u32>,
    capacity: usize,
    /// By point, those that it is in.
    windows: Vec<Vec<PointSet>>,
    board: PointSet,
}

impl Precedents {
    pub(super) fn new(rules: &Rules, bytes: usize) -> Precedents {
        let mut windows = vec![Vec::new(); Point::INDICES];
        for window in rules.windows() {
            let set: PointSet = window.iter().copied().collect();
            window.iter().for_each(|p| windows[p.index()].push(set));
        }
        Precedents {
            lemmas: Vec::new(),
            families: HashMap::new(),
            free_slots: Vec::new(),
            capacity: (bytes / (size_of::<Lemma>() + OVERHEAD)).clamp(2, MAX_SLOTS as usize),
            windows,
            board: rules.board(),
        }
    }

    /// Returns the slot for `lemma`.
    pub(super) fn keep(&mut self, lemma: Lemma) -> u32 {
        if self.lemmas.len() == self.capacity {
            let mut ranks = Vec::from_iter(self.lemmas.iter().map(|(l, _)| (l.nodes, l.place)));
            let median = *ranks.select_nth_unstable(self.capacity / 2).1;
            let cheap = (self.lemmas).extract_if(.., |(l, _)| (l.nodes, l.place) < median);
            self.free_slots.extend(cheap.map(|(_, slot)| slot));
            self.families.clear();
            (0..self.lemmas.len()).for_each(|number| self.index(number));
        }
        let slot = self.free_slots.pop().unwrap_or(self.lemmas.len() as u32);
        self.lemmas.push((lemma, slot));
        self.index(self.lemmas.len() - 1);
        slot
    }

    fn index(&mut self, number: usize) {
        let Lemma { key, point, .. } = self.lemmas[number].0;
        let family = self.families.entry(key.toggled(point)).or_default();
        family.lemmas.push(number as u32);
        let next = &mut self.families.entry(key).or_default().next;
        if !next.contains(&point) {
            next.push(point);
        }
    }

    /// Forgets those from `place` on.
    pub(super) fn rewind(&mut self, place: u64) {
        while let Some((lemma, slot)) = self.lemmas.pop_if(|(lemma, _)| lemma.place >= place) {
            let family = self.families.entry(lemma.key.toggled(lemma.point));
            family.or_default().lemmas.pop();
            self.free_slots.push(slot);
        }
    }

    /// Each of `keys` with each of the `empty` points that has led from it to a lemma.
    pub(super) fn plays(&self, keys: &[Key], empty: &PointSet) -> Vec<(Key, Point)> {
        let known = (keys.iter()).filter_map(|key| Some((*key, self.families.get(key)?)));
        let plays = known.flat_map(|(key, family)| family.next.iter().map(move |&p| (key, p)));
        plays.filter(|&(_, point)| empty.contains(point)).collect()
    }

    fn after(&self, plays: &[(Key, Point)]) -> impl Iterator<Item = (Point, &(Lemma, u32))> {
        plays.iter().flat_map(move |&(key, point)| {
            let family = self.families.get(&key.toggled(point));
            let numbers = family.into_iter().flat_map(|family| &family.lemmas);
            numbers.map(move |&number| (point, &self.lemmas[number as usize]))
        })
    }

    /// The simplest win after one of `plays` that holds against the `loser`'s stones.
    pub(super) fn cite(&self, plays: &[(Key, Point)], loser: &PointSet) -> Option<Citation> {
        let (mut best, mut least) = (None, (u8::MAX, usize::MAX));
        for (point, &(ref lemma, slot)) in self.after(plays) {
            let (further, zone) = (*loser - lemma.loser, lemma.win.zones[0]);
            if !(further & zone).is_empty() {
                continue;
            }
            let rank = (lemma.win.quiet, zone.len() + STONE_POINTS * further.len());
            if rank < least
                && let Some(win) = self.against(&lemma.win, further)
            {
                (best, least) = (Some(Citation { point, slot, win }), rank);
            }
        }
        best
    }

    /// What is left of `win` once the loser has the `further` stones, if each window stands them.
    fn against(&self, win: &Win, further: PointSet) -> Option<Win> {
        let mut left = *win;
        for &window in further.iter().flat_map(|p| &self.windows[p.index()]) {
            for (stands, &zone) in win.zones.iter().chain([&self.board]).enumerate() {
                let points = window & zone;
                let spare = stands.checked_sub((points & further).len())?;
                (left.zones.iter_mut().skip(spare)).for_each(|zone| *zone |= points);
            }
        }
        Some(left)
    }

    /// The one of `plays` whose win, of up to `quiet` quiet stones, comes nearest to holding.
    /// A stone that the loser lacks counts too, since without it there may be a simpler win.
    pub(super) fn hint(
        &self,
        plays: &[(Key, Point)],
        [winner, loser]: [&PointSet; 2],
        quiet: u8,
    ) -> Option<Hint> {
        let mut weights = [None; Point::INDICES];
        let mut weight = |point: Point| {
            *weights[point.index()].get_or_insert_with(|| {
                let nearness = |stone: Point| WEIGHT >> stone.distance(point);
                1 + winner.iter().map(nearness).sum::<u32>() / winner.len().max(1) as u32
            })
        };
        let lemmas = self.after(plays).filter(|(_, (l, _))| l.win.quiet <= quiet);
        let hints = lemmas.map(|(point, (lemma, _))| {
            let differing = (*loser - lemma.loser) & lemma.win.zones[0] | (lemma.loser - *loser);
            Hint {
                distance: differing.iter().map(&mut weight).sum(),
                quiet: lemma.win.quiet,
                point,
            }
        });
        hints.min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_gives_its_cheapest_slot_to_a_new_lemma_and_cites_only_those_kept() {
        let (mut table, key) = (Precedents::new(&Rules::GOMOKU, 0), Key(0));
        let slots = [(0, 5), (1, 9), (2, 1)].map(|(x, nodes)| {
            table.keep(Lemma {
                key,
                point: Point::at(x, 0),
                loser: PointSet::EMPTY,
                win: Win::default(),
                place: x as u64,
                nodes,
            })
        });
        assert_eq!(slots, [0, 1, 0]);
        let cited = |table: &Precedents| {
            let cite = |x| table.cite(&[(key, Point::at(x, 0))], &PointSet::EMPTY);
            [0, 1, 2].map(|x| cite(x).map(|citation| citation.slot))
        };
        assert_eq!(cited(&table), [None, Some(1), Some(0)]);
        table.rewind(2);
        assert_eq!(cited(&table), [None, Some(1), None]);
    }
}
