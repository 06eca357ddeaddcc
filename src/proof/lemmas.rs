//! What has been proved and kept for later, in bounded memory.
//!
//! A lemma is kept only once its proof has ended, so no proof can rest on itself.

use std::collections::HashMap;

use super::MAX_SLOTS;
use crate::rules::Cells;

/// What the map and the allocator add to each lemma, generously.
const OVERHEAD: usize = 96;

/// The opponent is to move, with `left` stones in its turn, and cannot refute the claim.
pub(super) struct Lemma<const N: usize> {
    pub(super) left: usize,
    pub(super) is_maker_breaker: bool,
    /// The edges of a Maker-Breaker game, or else Black's stones, White's, and the zones.
    pub(super) sets: Box<[Cells<N>]>,
}

pub(super) struct Lemmas<const N: usize> {
    slots: HashMap<u32, Lemma<N>>,
    bytes: usize,
    limit_mib: usize,
}

impl<const N: usize> Lemmas<N> {
    pub(super) fn new(limit_mib: usize) -> Lemmas<N> {
        Lemmas {
            slots: HashMap::new(),
            bytes: 0,
            limit_mib,
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Lemmas::new(self.limit_mib);
    }

    pub(super) fn keep(&mut self, slot: u32, lemma: Lemma<N>) -> Result<(), String> {
        if slot >= MAX_SLOTS {
            return Err(format!("slot {slot} is past the limit of {MAX_SLOTS}"));
        }
        let size = |lemma: &Lemma<N>| size_of_val(&*lemma.sets) + OVERHEAD;
        self.bytes += size(&lemma);
        self.bytes -= self.slots.insert(slot, lemma).as_ref().map_or(0, size);
        if self.bytes >> 20 >= self.limit_mib {
            let limit = self.limit_mib;
            return Err(format!("the lemmas outgrow the limit of {limit} MiB"));
        }
        Ok(())
    }

    /// The sets of the lemma in `slot`, which must be about the same game and turn.
    pub(super) fn get(
        &self,
        slot: u32,
        left: usize,
        is_maker_breaker: bool,
    ) -> Result<&[Cells<N>], String> {
        let cyclic = || format!("lemma {slot} is not proved yet, so the proof is cyclic or broken");
        let lemma = self.slots.get(&slot).ok_or_else(cyclic)?;
        if (lemma.left, lemma.is_maker_breaker) != (left, is_maker_breaker) {
            return Err(format!("lemma {slot} is about another turn or game"));
        }
        Ok(&lemma.sets)
    }
}
