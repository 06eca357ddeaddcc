//! Writing a certificate's lines, and remembering which lemmas its checker will have.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use serde::Serialize;

use crate::proof::{MAX_SLOTS, Step};

/// The table's memory for each slot. A lemma here takes a fraction of it.
const BYTES_PER_SLOT: usize = 256;

#[derive(Clone, Copy)]
struct Lemma<Zone> {
    key: u64,
    zone: Zone,
    work: u64,
    /// The length of the file before its `end`.
    place: u64,
}

pub(super) struct ProofWriter<Zone> {
    out: BufWriter<File>,
    line: Vec<u8>,
    length: u64,
    /// The place of the latest lemma.
    latest: u64,
    /// The first failure to write. Nothing is written after it.
    error: Option<io::Error>,
    /// A key has two slots: one for the dearest lemma, and one for the latest.
    slots: HashMap<u32, Lemma<Zone>>,
    buckets: u32,
}

impl<Zone: Copy> ProofWriter<Zone> {
    /// Its lemmas are in proportion to `table_bytes`.
    pub(super) fn new(file: File, table_bytes: usize) -> ProofWriter<Zone> {
        ProofWriter {
            out: BufWriter::new(file),
            line: Vec::new(),
            length: 0,
            latest: 0,
            error: None,
            slots: HashMap::new(),
            buckets: (table_bytes / BYTES_PER_SLOT).clamp(2, MAX_SLOTS as usize) as u32 / 2,
        }
    }

    #[inline(never)]
    pub(super) fn write(&mut self, line: &impl Serialize) {
        if self.error.is_none() {
            self.line.clear();
            let written = serde_json::to_writer(&mut self.line, line).map_err(io::Error::from);
            self.line.push(b'\n');
            self.length += self.line.len() as u64;
            self.error = written.and_then(|()| self.out.write_all(&self.line)).err();
        }
    }

    fn slots_of(&self, key: u64) -> [u32; 2] {
        let first = 2 * (key % u64::from(self.buckets)) as u32;
        [first, first + 1]
    }

    /// Refers to the lemma about `key`, if it is still kept, and returns its zone.
    #[inline(never)]
    pub(super) fn cite(&mut self, key: u64) -> Option<Zone> {
        let kept = |slot| Some((slot, *self.slots.get(&slot).filter(|l| l.key == key)?));
        let (slot, lemma) = self.slots_of(key).into_iter().find_map(kept)?;
        self.write(&Step::See(slot));
        Some(lemma.zone)
    }

    /// Closes a list of replies that took `work`, and keeps the key and zone of its `lemma`.
    #[inline(never)]
    pub(super) fn end(&mut self, lemma: Option<(u64, Zone)>, work: u64) {
        let slot = lemma.filter(|_| work > 0).map(|(key, zone)| {
            let [dearest, latest] = self.slots_of(key);
            let is_dearer = self.slots.get(&dearest).is_none_or(|old| old.work <= work);
            let slot = if is_dearer { dearest } else { latest };
            self.latest = self.length;
            self.slots.insert(
                slot,
                Lemma {
                    key,
                    zone,
                    work,
                    place: self.length,
                },
            );
            slot
        });
        self.write(&Step::End(slot));
    }

    /// For when the checker's slots no longer hold what this has put there.
    pub(super) fn forget(&mut self) {
        self.slots = HashMap::new();
    }

    /// Fails if any write has.
    pub(super) fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.check()?;
        self.out.flush()?;
        self.out.get_ref().set_len(self.length)
    }

    /// The present place in the file.
    pub(super) fn mark(&self) -> u64 {
        self.length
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
        self.length = mark;
        let sought = self.out.seek(SeekFrom::Start(mark));
        self.error = self.error.take().or(sought.err());
    }
}
