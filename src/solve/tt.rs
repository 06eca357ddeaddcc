//! The solver's hash table. Threads share it without locks, and it grows one
//! segment at a time, so that a short search claims little memory.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

const WAYS: usize = 7;
const SEGMENT_BUCKETS: usize = 256;
const VISITOR_COUNTERS: usize = 1 << 13;
const SEGMENT_BYTES: usize = SEGMENT_BUCKETS * size_of::<Bucket>();

/// Two cache lines. They are not aligned, since that wastes memory in the allocator.
#[derive(Default)]
struct Bucket {
    /// The size class of the search behind each entry, or 0 for no entry.
    work: [AtomicU8; WAYS],
    /// The key XOR the data, and the data: a torn pair then matches no position.
    entries: [[AtomicU64; 2]; WAYS],
}

impl Bucket {
    #[inline]
    fn read(&self, way: usize) -> (u64, u64) {
        let [check, data] = &self.entries[way];
        let data = data.load(Relaxed);
        (check.load(Relaxed) ^ data, data)
    }

    #[inline]
    fn write(&self, way: usize, key: u64, data: u64, work: u8) {
        self.entries[way][0].store(key ^ data, Relaxed);
        self.entries[way][1].store(data, Relaxed);
        self.work[way].store(work, Relaxed);
    }
}

type Segment = Box<[Bucket]>;

fn segment() -> Segment {
    (0..SEGMENT_BUCKETS).map(|_| Bucket::default()).collect()
}

/// Maps 64-bit keys to one word each, by linear hashing. It forgets the cheapest entries first.
pub(super) struct Tt {
    segments: Vec<Segment>,
    most_segments: usize,
    /// How many threads are inside the positions whose keys fall on each counter.
    visitors: Box<[AtomicU8]>,
}

impl Tt {
    pub(super) fn new(most_bytes: usize) -> Tt {
        Tt {
            segments: vec![segment()],
            visitors: (0..VISITOR_COUNTERS).map(|_| AtomicU8::new(0)).collect(),
            most_segments: most_bytes.saturating_sub(VISITOR_COUNTERS)
                / (SEGMENT_BYTES + 2 * size_of::<Segment>()),
        }
    }

    /// Adds a segment if there is room for fewer than `entries` and memory allows.
    pub(super) fn grow_towards(&mut self, entries: u64) -> bool {
        let count = self.segments.len();
        if count >= self.most_segments || (count * SEGMENT_BUCKETS * WAYS) as u64 >= entries {
            return false;
        }
        self.segments.push(segment());
        let parent = &self.segments[count - (1 << count.ilog2())];
        for (old, new) in parent.iter().zip(&self.segments[count]) {
            for way in 0..WAYS {
                let (key, data) = old.read(way);
                if self.segment_of(key) == count {
                    new.write(way, key, data, old.work[way].load(Relaxed));
                    old.write(way, 0, 0, 0);
                }
            }
        }
        true
    }

    #[inline]
    fn segment_of(&self, key: u64) -> usize {
        let span = self.segments.len().next_power_of_two();
        let index = (key / SEGMENT_BUCKETS as u64) as usize & (span - 1);
        if index < self.segments.len() {
            index
        } else {
            index - span / 2
        }
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.segments[self.segment_of(key)][key as usize % SEGMENT_BUCKETS]
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u64> {
        let bucket = self.bucket(key);
        let mut entries = (0..WAYS).map(|way| bucket.read(way));
        entries.find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The count of threads inside the position with `key`. Others share it, so it is only advice.
    #[inline]
    pub(super) fn visitors(&self, key: u64) -> &AtomicU8 {
        &self.visitors[key as usize % VISITOR_COUNTERS]
    }

    /// The key, the data and roughly the nodes of every entry.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        let buckets = self.segments.iter().flatten();
        let ways = buckets.flat_map(|bucket| (0..WAYS).map(move |way| (bucket, way)));
        ways.filter_map(|(bucket, way)| {
            let class = bucket.work[way].load(Relaxed).checked_sub(1)?;
            let (key, data) = bucket.read(way);
            Some((key, data, 1 << class))
        })
    }

    /// Stores `data`, which took `nodes` to find.
    pub(super) fn put(&self, key: u64, data: u64, nodes: u64) {
        let bucket = self.bucket(key);
        let work = |way: usize| bucket.work[way].load(Relaxed);
        let class = (nodes | 1).ilog2() as u8 + 1;
        if let Some(way) = (0..WAYS).find(|&way| bucket.read(way).0 == key) {
            return bucket.write(way, key, data, class.max(work(way)));
        }
        let cheapest = (0..WAYS).min_by_key(|&way| work(way)).unwrap_or(0);
        bucket.write(cheapest, key, data, class);
    }
}
