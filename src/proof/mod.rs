//! Certificates of a position's value, and their checker. `docs/proofs.md` specifies both.
//!
//! The checker knows the rules and nothing of how a proof was found. It reads a certificate
//! once, from top to bottom, and follows it on a board of its own. It compares positions
//! whole, never by a hash, and works out every zone, potential and symmetry for itself.

mod format;
mod game;
mod lemmas;
mod maker_breaker;
mod reader;
#[cfg(test)]
mod tests;
mod value;
mod windows;
mod zone;

use std::io::Read;

pub(crate) use format::{FORMAT, Header, MAX_SLOTS, Points, Step};
pub(crate) use reader::{ProofError, Reader};
pub use value::Value;

use crate::rules::{Position, with_cells};
use game::Checker;

/// The memory for lemmas that no certificate of ours outgrows on a board of up to 64 points.
pub(crate) const LEMMA_MIB: usize = 4096;

/// What a certificate has proved.
#[derive(Debug)]
pub(crate) struct Verified {
    pub(crate) position: Position,
    /// For the side to move.
    pub(crate) value: Value,
    pub(crate) lines: u64,
}

/// Checks a certificate, with at most `lemma_mib` for the lemmas that it keeps.
pub(crate) fn verify(input: &mut dyn Read, lemma_mib: usize) -> Result<Verified, ProofError> {
    let mut reader = Reader::new(input);
    let (header, position) = reader.header()?;
    with_cells!(position.rules().area(), N => {
        Checker::<N>::new(&mut reader, position.rules(), lemma_mib).check(&header, &position)
    })?;
    Ok(Verified {
        position,
        value: header.value,
        lines: reader.finish()?,
    })
}
