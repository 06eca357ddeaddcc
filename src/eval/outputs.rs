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
}
