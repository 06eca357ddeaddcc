//! The weights file. `docs/training.md` gives its layout.

use std::io;

use super::network::{CHANNELS, HIDDEN, MAX_BIAS, MAX_EMBEDDING, MAX_WEIGHT, Network};
use crate::rules::{Rules, WinRule, zobrist};

const MAGIC: &[u8; 8] = b"INAROWNN";
const VERSION: u8 = 1;
const HEADER: usize = 16;
const CHECKSUM: usize = 8;
const WIN_RULES: [WinRule; 3] = [WinRule::Overline, WinRule::Exact, WinRule::Renju];
/// No file of this version comes near this size.
pub(super) const MAX_MIB: usize = 4;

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
    #[error("the weights have format version {0}; this program reads version {VERSION}")]
    Version(u8),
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

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM] {
    let sum = bytes.chunks(8).fold(0, |sum, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        zobrist::scatter(sum ^ u64::from_le_bytes(word))
    });
    sum.to_le_bytes()
}

/// Fills `values` from the front of `bytes`, refusing any beyond `limit`, which could overflow a sum.
fn read<T: Into<i64> + Copy, const N: usize>(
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

impl Network {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let game = &self.game;
        let win_rule = WIN_RULES
            .iter()
            .take_while(|&&rule| rule != game.win_rule())
            .count();
        let fields = [
            game.k(),
            game.p(),
            game.q(),
            win_rule,
            game.width().max(game.height()),
        ];
        let mut bytes = [&MAGIC[..], &[VERSION], &fields.map(|field| field as u8)].concat();
        bytes.extend([CHANNELS as u8, HIDDEN as u8]);
        let rows = self.embedding.iter().flat_map(|row| row.0);
        bytes.extend(rows.flat_map(i16::to_le_bytes));
        for layer in self.heads.iter().flatten() {
            bytes.extend(layer.weights.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(layer.biases.iter().flat_map(|bias| bias.to_le_bytes()));
        }
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// A short text that tells these weights from others.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:016x}", u64::from_le_bytes(checksum(&self.to_bytes())))
    }

    /// The game named in a file's header.
    pub(super) fn game_of(bytes: &[u8]) -> Result<Rules, WeightsError> {
        let header = bytes.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let Some(&[version, k, p, q, win_rule, side, channels, hidden]) = header.first_chunk()
        else {
            return Err(WeightsError::Damaged("it is too short"));
        };
        if version != VERSION {
            return Err(WeightsError::Version(version));
        }
        let game = || {
            let rules = Rules::new(side.into(), side.into(), k.into(), p.into(), q.into()).ok()?;
            rules
                .with_win_rule(*WIN_RULES.get(usize::from(win_rule))?)
                .ok()
        };
        game()
            .filter(|_| [channels, hidden].map(usize::from) == [CHANNELS, HIDDEN])
            .ok_or(WeightsError::Damaged("its header is invalid"))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Network, WeightsError> {
        let mut network = Network::zeroed(Network::game_of(bytes)?);
        let mut rest = match bytes.split_last_chunk() {
            Some((body, sum)) if body.len() >= HEADER && checksum(body) == *sum => &body[HEADER..],
            _ => return Err(WeightsError::Damaged("its checksum is wrong")),
        };
        for row in &mut network.embedding {
            read(&mut rest, &mut row.0, i16::from_le_bytes, MAX_EMBEDDING)?;
        }
        for layer in network.heads.iter_mut().flatten() {
            read(
                &mut rest,
                &mut layer.weights,
                i16::from_le_bytes,
                MAX_WEIGHT,
            )?;
            read(&mut rest, &mut layer.biases, i32::from_le_bytes, MAX_BIAS)?;
        }
        if !rest.is_empty() {
            return Err(WeightsError::Damaged("it is too long"));
        }
        Ok(network)
    }
}
