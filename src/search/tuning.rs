//! How widely the playouts look and what they spend on proofs. Matches chose the
//! values, except the pursuit's, which were chosen on puzzles.

use crate::rules::Rules;
use crate::threat::Effort;

const fn effort(turns: u8, detours: u8, nodes: u64) -> Effort {
    Effort {
        turns,
        detours,
        nodes,
        generous: true,
    }
}

/// At a new position. The evaluation has learned to expect longer wins, and
/// asking it is cheaper than proving them.
pub(super) const GLANCE: Effort = effort(2, 1, 6);
/// The win that a stone must threaten for a pursuit to count it as forcing.
pub(super) const FORCING: Effort = effort(5, 2, 20);
/// The visits after which a node gets [`Tuning::defence`].
pub(super) const DEFENCE_VISITS: u32 = 24;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The weight of a prior against a value.
    pub(super) exploration: f32,
    /// For the side to move, when a position gets its node.
    pub(super) attack: Effort,
    /// For the opponent after a null move: at first, and once the node matters.
    pub(super) first_defence: Effort,
    pub(super) defence: Effort,
}

impl Tuning {
    const LONG_TURNS: Tuning = Tuning {
        exploration: 0.5,
        attack: effort(16, 1, 200),
        first_defence: GLANCE,
        defence: effort(16, 1, 300),
    };

    /// Wins by fours are much cheaper to find than wins by double threats.
    const SINGLE_STONES: Tuning = Tuning {
        exploration: 0.8,
        first_defence: effort(10, 1, 30),
        ..Tuning::LONG_TURNS
    };

    pub(super) const PURSUING: Tuning = Tuning {
        attack: effort(16, 2, 200),
        first_defence: effort(16, 2, 300),
        defence: effort(16, 2, 300),
        ..Tuning::SINGLE_STONES
    };

    /// The best defence decides, so the others can wait until it is refuted.
    pub(super) const PURSUED: Tuning = Tuning {
        exploration: 0.3,
        ..Tuning::PURSUING
    };

    pub(super) fn of(rules: &Rules) -> Tuning {
        match rules.p() {
            1 => Tuning::SINGLE_STONES,
            _ => Tuning::LONG_TURNS,
        }
    }
}
