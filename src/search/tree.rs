//! The transposition table that holds the search graph in bounded memory.
//!
//! Nodes do not point to each other: a child is found by its key, and a parent
//! keeps the statistics of its own edges. So any node can be recycled at any time,
//! and what one turn has learned is simply still there for the next.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::node::Node;

const WAYS: usize = 8;
/// Nodes for each bucket of the index. So few that a bucket is almost never full.
const LOAD: usize = 2;
/// Nodes compared in looking for one to recycle.
const SWEEP: usize = 6;
/// Tries at a lock before sleeping on it. They outlast a proof, and waking takes longer.
const SPINS: usize = 1000;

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
    fn lock(&self) -> MutexGuard<'_, Node> {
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

pub(super) struct Tree {
    index: Slab<Bucket>,
    slots: Slab<Slot>,
    /// Counts the slots handed out or inspected; it sweeps round once all are in use.
    hand: Hand,
    age: u8,
}

/// Kept apart from the fields that every thread reads.
#[derive(Default)]
#[repr(align(128))]
struct Hand(AtomicUsize);

impl Tree {
    pub(super) fn new(bytes: usize) -> Tree {
        // The allocator's own overhead takes up to a sixty-fourth.
        let per_bucket = size_of::<Bucket>() + LOAD * size_of::<Slot>();
        let buckets = ((bytes - bytes / 64) / per_bucket).clamp(WAYS, u32::MAX as usize / LOAD);
        Tree {
            index: Slab::new(buckets),
            slots: Slab::new(buckets * LOAD),
            hand: Hand::default(),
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

    /// Stores `node`, in place of any other with its key.
    pub(super) fn insert(&self, mut node: Node) -> &Slot {
        let key = node.key;
        node.age = self.age;
        if let Some(slot) = self.find(key) {
            *slot.lock() = node;
            return slot;
        }
        let number = self.vacate();
        let slot = self.slots.get(number);
        let tag = |key: u64| key >> 32 << 32 | (number as u64 + 1);
        let evicted = std::mem::replace(&mut *slot.lock(), node).key;
        if evicted != 0 {
            for entry in self.bucket(evicted) {
                if entry.load(Relaxed) == tag(evicted) {
                    entry.store(0, Relaxed);
                }
            }
        }
        let bucket = self.bucket(key);
        let free = bucket.iter().find(|entry| entry.load(Relaxed) == 0);
        let worth = |entry: &&AtomicU64| self.slot_of(entry.load(Relaxed)).map(|s| self.worth(s));
        if let Some(entry) = free.or_else(|| bucket.iter().min_by_key(worth)) {
            entry.store(tag(key), Relaxed);
        }
        slot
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
        node.visits.checked_shr(3 * idle).unwrap_or(0)
    }
}
