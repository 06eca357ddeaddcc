//! The transposition table (TT) that holds the search graph in bounded memory.
//!
//! Nodes do not point to each other: a child is found by its key, and a parent
//! keeps the statistics of its own edges. So any node can be recycled at any time,
//! and what one turn has learned is simply still there for the next.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::estimate::Estimate;
use super::node::Node;

const WAYS: usize = 8;
/// Nodes for each bucket of the index. So few that a bucket is almost never full.
const LOAD: usize = 2;
/// Nodes compared in looking for one to recycle.
const SWEEP: usize = 6;
/// One part in this many of the memory is for the edges of wide nodes.
const SPILL_SHARE: usize = 6;
/// The most slots looked at in making room for such edges.
const SPILL_SWEEP: usize = 4096;
/// A proof is dearer to find again than an estimate with as many visits.
const PROOF_WORTH: u32 = 8;
/// Tries at a lock before sleeping on it. Waking takes longer than any thread holds one.
const SPINS: usize = 200;

/// A fixed-length array whose memory is claimed in pieces on first use, so that
/// no search waits for a large table to be cleared.
struct Slab<T> {
    pieces: Box<[OnceLock<Box<[T]>>]>,
    len: usize,
}

impl<T: Default> Slab<T> {
    const PIECE: usize = 256;

    fn new(len: usize) -> Slab<T> {
        let pieces = (0..len.div_ceil(Self::PIECE)).map(|_| OnceLock::new());
        Slab {
            pieces: pieces.collect(),
            len,
        }
    }

    fn get(&self, index: usize) -> &T {
        let fresh = || (0..Self::PIECE).map(|_| T::default()).collect();
        &self.pieces[index / Self::PIECE].get_or_init(fresh)[index % Self::PIECE]
    }
}

/// Each entry is the high half of a key over one more than a node's number, or 0.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([AtomicU64; WAYS]);

/// A node on cache lines of its own, so that threads share only what they must.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Slot(Mutex<Node>);

impl Slot {
    pub(super) fn lock(&self) -> MutexGuard<'_, Node> {
        for _ in 0..SPINS {
            if let Ok(node) = self.0.try_lock() {
                return node;
            }
            (0..8).for_each(|_| std::hint::spin_loop());
        }
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The node, unless the slot has been recycled for another position.
    pub(super) fn open(&self, key: u64) -> Option<MutexGuard<'_, Node>> {
        Some(self.lock()).filter(|node| node.key == key)
    }
}

pub(super) struct Tt {
    index: Slab<Bucket>,
    slots: Slab<Slot>,
    /// Counts the slots handed out or inspected; it sweeps round once all are in use.
    hand: Counter,
    /// The bytes that nodes hold outside their slots, the most that they may, and the
    /// slots inspected in keeping to that.
    spilled: Counter,
    most_spilled: usize,
    spill_hand: Counter,
    age: u8,
}

/// Kept apart from the fields that every thread reads.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

fn tag(key: u64, number: usize) -> u64 {
    key >> 32 << 32 | (number as u64 + 1)
}

impl Tt {
    pub(super) fn new(bytes: usize) -> Tt {
        let most_spilled = bytes / SPILL_SHARE;
        let bytes = bytes - most_spilled;
        // The allocator's own overhead takes up to a sixty-fourth.
        let per_bucket = size_of::<Bucket>() + LOAD * size_of::<Slot>();
        let buckets = ((bytes - bytes / 64) / per_bucket).clamp(WAYS, u32::MAX as usize / LOAD);
        Tt {
            index: Slab::new(buckets),
            slots: Slab::new(buckets * LOAD),
            hand: Counter::default(),
            spilled: Counter::default(),
            most_spilled,
            spill_hand: Counter::default(),
            age: 0,
        }
    }

    /// Starts a new search: nodes that it does not reach become the first to be recycled.
    pub(super) fn grow_older(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub(super) fn age(&self) -> u8 {
        self.age
    }

    fn bucket(&self, key: u64) -> &[AtomicU64; WAYS] {
        let index = (u64::from(key as u32) * self.index.len as u64) >> 32;
        &self.index.get(index as usize).0
    }

    fn slot_of(&self, entry: u64) -> Option<&Slot> {
        let number = (entry as u32).checked_sub(1)?;
        Some(self.slots.get(number as usize))
    }

    /// The slot that holds `key`, as far as the index knows; [`Slot::open`] makes sure.
    pub(super) fn find(&self, key: u64) -> Option<&Slot> {
        let mut entries = self.bucket(key).iter().map(|entry| entry.load(Relaxed));
        self.slot_of(entries.find(|entry| entry >> 32 == key >> 32)?)
    }

    /// A copy of the node of `key`.
    pub(super) fn get(&self, key: u64) -> Option<Node> {
        Some(self.find(key)?.open(key)?.clone())
    }

    pub(super) fn estimate(&self, key: u64) -> Option<Estimate> {
        Some(self.find(key)?.open(key)?.estimate)
    }

    /// Every slot that is in use.
    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        let used = self.hand.0.load(Relaxed).min(self.slots.len);
        (0..used).map(|number| self.slots.get(number))
    }

    /// Stores `node`, which holds no memory outside itself, in place of any other with its key.
    pub(super) fn insert(&self, mut node: Node) -> &Slot {
        let key = node.key;
        node.age = self.age;
        if let Some(slot) = self.find(key) {
            let mut old = slot.lock();
            // The work that led to a proof keeps it from being recycled.
            if node.estimate.status.is_proved() && old.key == key {
                node.visits = node.visits.max(old.visits);
            }
            self.release(std::mem::replace(&mut *old, node));
            return slot;
        }
        let number = self.vacate();
        self.replace(number, node);
        let bucket = self.bucket(key);
        let free = bucket.iter().find(|entry| entry.load(Relaxed) == 0);
        let worth = |entry: &&AtomicU64| self.slot_of(entry.load(Relaxed)).map(|s| self.worth(s));
        if let Some(entry) = free.or_else(|| bucket.iter().min_by_key(worth)) {
            entry.store(tag(key, number), Relaxed);
        }
        self.slots.get(number)
    }

    /// Puts `node` in the slot with this number, and forgets the one that was there.
    fn replace(&self, number: usize, node: Node) {
        let evicted = std::mem::replace(&mut *self.slots.get(number).lock(), node);
        if evicted.key != 0 {
            for entry in self.bucket(evicted.key) {
                if entry.load(Relaxed) == tag(evicted.key, number) {
                    entry.store(0, Relaxed);
                }
            }
        }
        self.release(evicted);
    }

    fn release(&self, node: Node) {
        if node.edges.spilled() {
            self.spilled.0.fetch_sub(node.spilled_bytes(), Relaxed);
        }
    }

    /// Counts `bytes` more that a node holds outside its slot, which must still be locked.
    pub(super) fn count_spill(&self, bytes: usize) {
        self.spilled.0.fetch_add(bytes, Relaxed);
    }

    /// Recycles wide nodes of little worth, other than `keep`, while they hold too much.
    pub(super) fn trim(&self, keep: &Slot) {
        let used = self.hand.0.load(Relaxed).clamp(1, self.slots.len);
        let mut numbers = (0..SPILL_SWEEP).map(|_| self.spill_hand.0.fetch_add(1, Relaxed) % used);
        while self.spilled.0.load(Relaxed) > self.most_spilled {
            let is_wide = |&number: &usize| {
                let slot = self.slots.get(number);
                !std::ptr::eq(slot, keep) && slot.lock().edges.spilled()
            };
            let wide = numbers.by_ref().filter(is_wide).take(SWEEP);
            match wide.min_by_key(|&number| self.worth(self.slots.get(number))) {
                Some(number) => self.replace(number, Node::default()),
                None => break,
            }
        }
    }

    /// The number of an unused slot or, failing that, of one worth little.
    fn vacate(&self) -> usize {
        let mut cheapest = (u32::MAX, 0);
        for _ in 0..SWEEP {
            let hand = self.hand.0.fetch_add(1, Relaxed);
            if hand < self.slots.len {
                return hand;
            }
            let number = hand % self.slots.len;
            cheapest = cheapest.min((self.worth(self.slots.get(number)), number));
            if cheapest.0 <= 1 {
                break;
            }
        }
        cheapest.1
    }

    /// The work that a slot holds, discounted for each search that has not used it.
    fn worth(&self, slot: &Slot) -> u32 {
        let node = slot.lock();
        let idle = u32::from(self.age.wrapping_sub(node.age));
        let is_proved = node.estimate.status.is_proved();
        let work = node
            .visits
            .saturating_mul(if is_proved { PROOF_WORTH } else { 1 });
        work.checked_shr(3 * idle).unwrap_or(0)
    }
}
