//! Skill: how hard a search tries at each playing level.

use super::MAX_LEVEL;
use crate::threat::Effort;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skill {
    /// The most playouts for one turn.
    pub(super) playouts: u64,
    /// The longest VCF that it sees, for either side, in turns.
    foresight: u8,
    /// The chance of a turn in which it thinks only of its own lines, as people do.
    pub(super) lapses: f32,
    /// Whether it looks for VCTs, and for ever longer VCFs at the root.
    pub(super) deep_proofs: bool,
}

impl Skill {
    pub(super) fn of_level(level: u8) -> Skill {
        let (playouts, foresight, lapses) = match level {
            ..=1 => (1, 1, 0.6),
            2 => (4, 2, 0.4),
            3 => (20, 3, 0.1),
            4 => (120, 5, 0.01),
            5 => (1200, 8, 0.0),
            MAX_LEVEL.. => (u64::MAX, u8::MAX, 0.0),
        };
        Skill {
            playouts,
            foresight,
            lapses,
            deep_proofs: level >= MAX_LEVEL,
        }
    }

    /// As much of `effort` as it may use.
    pub(super) fn limit(&self, effort: Effort) -> Effort {
        Effort {
            turns: effort.turns.min(self.foresight),
            ..effort
        }
    }
}
