//! Writing a certificate's lines, and remembering which lemmas its checker will have.

use std::collections::HashMap;
use std::fs::File;

use super::tape::Tape;
use crate::proof::{MAX_SLOTS, Step};
use crate::rules::Cells;

/// The table's memory for each slot. A lemma here takes a fraction of it.
const BYTES_PER_SLOT: usize = 256;

#[derive(Clone, Copy)]
struct Lemma<const N: usize> {
    key: u64,
    zone: Cells<N>,
    work: u64,
    /// The length of the file before its `end`.
    place: u64,
}

pub(super) struct ProofWriter<const N: usize> {
    pub(super) tape: Tape,
    /// The place of the latest lemma.
    latest: u64,
    /// A key has two slots: one for the dearest lemma, and one for the latest.
    slots: HashMap<u32, Lemma<N>>,
    buckets: u32,
}

impl<const N: usize> ProofWriter<N> {
    /// Its lemmas are in proportion to `table_bytes`.
    pub(super) fn new(file: File, table_bytes: usize) -> ProofWriter<N> {
        ProofWriter {
            tape: Tape::new(file),
            latest: 0,
            slots: HashMap::new(),
            buckets: (table_bytes / BYTES_PER_SLOT).clamp(2, MAX_SLOTS as usize) as u32 / 2,
        }
    }

    fn slots_of(&self, key: u64) -> [u32; 2] {
        let first = 2 * (key % u64::from(self.buckets)) as u32;
        [first, first + 1]
    }

    /// Refers to the lemma about `key`, if it is still kept, and returns its zone.
    #[inline(never)]
    pub(super) fn cite(&mut self, key: u64) -> Option<Cells<N>> {
        let kept = |slot| Some((slot, *self.slots.get(&slot).filter(|l| l.key == key)?));
        let (slot, lemma) = self.slots_of(key).into_iter().find_map(kept)?;
        self.tape.write(&Step::See(slot));
        Some(lemma.zone)
    }

    /// Closes a list of replies that took `work`, and keeps the key and zone of its `lemma`.
    #[inline(never)]
    pub(super) fn end(&mut self, lemma: Option<(u64, Cells<N>)>, work: u64) {
        let slot = lemma.filter(|_| work > 0).map(|(key, zone)| {
            let [dearest, latest] = self.slots_of(key);
            let is_dearer = self.slots.get(&dearest).is_none_or(|old| old.work <= work);
            let slot = if is_dearer { dearest } else { latest };
            self.latest = self.tape.mark();
            self.slots.insert(
                slot,
                Lemma {
                    key,
                    zone,
                    work,
                    place: self.latest,
                },
            );
            slot
        });
        self.tape.write(&Step::End(slot));
    }

    /// For when the checker's slots no longer hold what this has put there.
    pub(super) fn forget(&mut self) {
        self.slots = HashMap::new();
    }

    /// Takes back what was written since `mark`.
    pub(super) fn rewind(&mut self, mark: u64) {
        if self.latest >= mark {
            self.slots.retain(|_, lemma| lemma.place < mark);
            self.latest = self
                .slots
                .values()
                .map(|lemma| lemma.place)
                .max()
                .unwrap_or(0);
        }
        self.tape.rewind(mark);
    }
}
