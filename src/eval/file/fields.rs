//! What every version of the file has: a game, tensors and a checksum, and the faults of each.

use std::io;

use crate::rules::{Rules, zobrist};

pub(super) const VERSION: u8 = 3;
/// No file comes near this size.
pub(in crate::eval) const MAX_MIB: usize = 4;

/// Why a weights file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file could not be read.
    #[error("cannot read the weights: {0}")]
    Io(io::Error),
    /// It is some other kind of file.
    #[error("not an inarow weights file")]
    Foreign,
    /// It was written by a later release.
    #[error("the weights have format version {0}; this program reads versions up to {VERSION}")]
    Version(u8),
    /// It holds a kind of network that this release does not run.
    #[error("the weights are for a network architecture that this program does not know")]
    Architecture,
    /// It was cut short or changed.
    #[error("the weights file is damaged: {0}")]
    Damaged(&'static str),
    /// It was trained for another game.
    #[error("the weights are for {trained}, not {wanted}")]
    WrongGame {
        /// The game in the file.
        trained: String,
        /// The game being played.
        wanted: String,
    },
}

pub(in crate::eval) fn checksum(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(0, |sum, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        zobrist::scatter(sum ^ u64::from_le_bytes(word))
    })
}

/// The game with these parameters, on a square board.
pub(super) fn game(side: u8, [k, p, q]: [u8; 3], win_name: &str) -> Result<Rules, WeightsError> {
    let rules = Rules::new(side.into(), side.into(), k.into(), p.into(), q.into()).ok();
    let rules = rules.and_then(|rules| rules.with_win_rule(win_name.parse().ok()?).ok());
    rules.ok_or(WeightsError::Damaged("its header is invalid"))
}

/// Fills `values` from the front of `bytes`, refusing any beyond `limit`, which could overflow a sum.
pub(super) fn read<T: Into<i64> + Copy, const N: usize>(
    bytes: &mut &[u8],
    values: &mut [T],
    decode: fn([u8; N]) -> T,
    limit: T,
) -> Result<(), WeightsError> {
    let taken = bytes.split_off(..N * values.len());
    let (words, _) = taken
        .ok_or(WeightsError::Damaged("it is too short"))?
        .as_chunks();
    let mut largest = 0;
    for (value, &word) in values.iter_mut().zip(words) {
        *value = decode(word);
        largest = largest.max((*value).into().abs());
    }
    if largest > limit.into() {
        return Err(WeightsError::Damaged("a weight is out of range"));
    }
    Ok(())
}
