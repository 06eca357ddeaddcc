//! How hard a search tries: the playing levels, and self-play's exploration.

use super::MAX_LEVEL;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Manner {
    /// The most playouts for one turn.
    pub(super) playouts: u64,
    /// The longest forced win that it sees, for either side, in turns.
    pub(super) foresight: u8,
    /// The share of the root's attention that goes to random stones.
    pub(super) noise: f32,
    /// The chance that a stone is picked blindly from the few best that are not known to lose.
    pub(super) whim: f32,
    /// Whether the prover also works on the root with growing effort.
    pub(super) deep_proofs: bool,
}

impl Manner {
    pub(super) fn of_level(level: u8) -> Manner {
        let (playouts, foresight, whim) = match level {
            ..=1 => (1, 1, 1.0),
            2 => (4, 2, 0.4),
            3 => (20, 3, 0.12),
            4 => (120, 5, 0.03),
            5 => (1200, 8, 0.0),
            MAX_LEVEL.. => (u64::MAX, u8::MAX, 0.0),
        };
        Manner {
            playouts,
            foresight,
            noise: 0.0,
            whim,
            deep_proofs: level >= MAX_LEVEL,
        }
    }

    pub(super) fn self_play(playouts: u64) -> Manner {
        Manner {
            playouts,
            noise: 0.25,
            deep_proofs: false,
            ..Manner::of_level(MAX_LEVEL)
        }
    }
}
