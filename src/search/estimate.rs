//! What a search holds a position or a stone to be worth, and how sure it is.

use super::Verdict;
use crate::eval::Evaluation;

/// How far a position or stone is settled, for the side to move. The counts are
/// the winner's turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// No value has come back yet.
    #[default]
    Unseen,
    Open,
    Loss(u8),
    Draw,
    Win(u8),
}

impl Status {
    pub(super) fn is_proved(self) -> bool {
        !matches!(self, Status::Unseen | Status::Open)
    }

    pub(super) fn verdict(self) -> Option<Verdict> {
        match self {
            Status::Unseen | Status::Open => None,
            Status::Loss(turns) => Some(Verdict::Loss(turns.into())),
            Status::Draw => Some(Verdict::Draw),
            Status::Win(turns) => Some(Verdict::Win(turns.into())),
        }
    }

    /// Orders slow losses above quick ones, then draws and open positions, then quick wins highest.
    pub(super) fn rank(self) -> i32 {
        match self {
            Status::Loss(turns) => i32::from(turns) - 1000,
            Status::Win(turns) => 1000 - i32::from(turns),
            Status::Unseen | Status::Open | Status::Draw => 0,
        }
    }
}

/// A value from -1 to 1 and how sure it is, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f32,
    /// The chance of a draw.
    pub(super) draw: f32,
    pub(super) status: Status,
}

impl Estimate {
    pub(super) fn open(Evaluation { value, draw }: Evaluation) -> Estimate {
        Estimate {
            value,
            draw,
            status: Status::Open,
        }
    }

    pub(super) fn proved(status: Status) -> Estimate {
        Estimate {
            value: status.rank().signum() as f32,
            draw: f32::from(status == Status::Draw),
            status,
        }
    }

    /// The estimate for the side whose turn has just ended.
    pub(super) fn for_previous_turn(self) -> Estimate {
        let status = match self.status {
            Status::Win(turns) => Status::Loss(turns),
            Status::Loss(turns) => Status::Win(turns.saturating_add(1)),
            same => same,
        };
        Estimate {
            value: -self.value,
            draw: self.draw,
            status,
        }
    }
}
