//! The VCF search's transposition table (TT), shared between threads without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{ForcedWin, Turn};

/// A win and a failure share a bucket, so that the many failures never evict a proof.
#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    /// The key XOR `win`: a torn pair of words then matches no position.
    check: AtomicU64,
    win: AtomicU64,
    /// The key, with its low 16 bits replaced by the turns and detours that were allowed.
    failures: [AtomicU64; 2],
}

/// Remembers forced wins, which are proofs, and searches that found none, which are not.
pub(crate) struct VcfTt(Box<[Bucket]>);

impl VcfTt {
    pub(crate) fn new(bytes: usize) -> VcfTt {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        VcfTt((0..buckets).map(|_| Bucket::default()).collect())
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.0[((u64::from(key as u32) * self.0.len() as u64) >> 32) as usize]
    }

    #[inline]
    pub(super) fn win(&self, key: u64) -> Option<ForcedWin> {
        let bucket = self.bucket(key);
        let win = bucket.win.load(Relaxed);
        (bucket.check.load(Relaxed) ^ win == key && win != 0).then(|| ForcedWin {
            turn: Turn::unpack(win),
            turns: (win >> Turn::BITS) as u8,
        })
    }

    pub(super) fn store_win(&self, key: u64, win: ForcedWin) {
        let bucket = self.bucket(key);
        let win = u64::from(win.turns) << Turn::BITS | win.turn.pack();
        bucket.win.store(win, Relaxed);
        bucket.check.store(key ^ win, Relaxed);
    }

    /// The turns within which a search at least this free has failed.
    #[inline]
    pub(super) fn failure(&self, key: u64, detours: u8) -> Option<u8> {
        let entry = self.bucket(key).failures[(key >> 63) as usize].load(Relaxed);
        (entry >> 16 == key >> 16 && entry as u8 >= detours).then_some((entry >> 8) as u8)
    }

    #[inline]
    pub(super) fn store_failure(&self, key: u64, turns: u8, detours: u8) {
        let entry = key & !0xFFFF | u64::from(turns) << 8 | u64::from(detours);
        self.bucket(key).failures[(key >> 63) as usize].store(entry, Relaxed);
    }
}
