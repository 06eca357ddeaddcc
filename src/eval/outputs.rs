//! What an evaluation gives: a value, and a policy over the points.

use crate::rules::Point;

/// A point and its logit: the log of its unnormalised chance of being the best stone.
pub(crate) type Ranked = (f32, Point);

/// What a position promises the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Evaluation {
    /// The chance of a win less that of a loss.
    pub(crate) value: f32,
    /// The chance of a draw.
    pub(crate) draw: f32,
}

impl Evaluation {
    /// From the network's two outputs. `libm` gives the same bits on every platform,
    /// which the system's library does not.
    pub(crate) fn from_logits(advantage: f32, draw: f32) -> Evaluation {
        // Below this, the chance is exactly 0 rather than a slow, subnormal number.
        const NO_DRAW: f32 = -30.0;
        let draw = f32::from(draw > NO_DRAW) / (1.0 + libm::expf(-draw.max(NO_DRAW)));
        let value = (1.0 - draw) * libm::tanhf(advantage);
        Evaluation { value, draw }
    }

    /// With a draw as a loss, and the log-odds of a win lowered by `handicap`, for the side to
    /// move if `is_mover` and else for its opponent.
    pub(crate) fn handicapped(self, handicap: f32, is_mover: bool) -> Evaluation {
        let sign = if is_mover { 1.0 } else { -1.0 };
        let chance = ((1.0 - self.draw + sign * self.value) / 2.0).clamp(0.0, 1.0);
        let (win, rest) = (chance * libm::expf(-handicap), 1.0 - chance);
        Evaluation {
            value: sign * (win - rest) / (win + rest),
            draw: 0.0,
        }
    }
}
