//! The network's shape and its integer weights.
//!
//! ```text
//! point   = clamp(sum of the point's ten embedding rows)     CHANNELS wide
//! summary = relu(trunk(sum of all points / POOL_DIVISOR))    HIDDEN wide
//! value   = tanh(output . relu(value(summary)))
//! logit   = point . policy(summary)
//! ```

use super::features;
use crate::rules::Rules;

pub(crate) const CHANNELS: usize = 64;
pub(crate) const HIDDEN: usize = 32;
pub(crate) const POOL_DIVISOR: i32 = 16;

/// The integer that stands for an activation of 1.
pub(crate) const ONE: i32 = 256;
/// The integer that stands for a dense weight of 1.
pub(crate) const WEIGHT_ONE: i32 = 1024;

// With these limits no sum can overflow its type.
pub(crate) const MAX_EMBEDDING: i16 = 3000;
pub(crate) const MAX_POINT: i16 = 2047;
pub(crate) const MAX_ACTIVATION: i16 = 8191;
pub(crate) const MAX_WEIGHT: i16 = 4000;
pub(crate) const MAX_BIAS: i32 = 1 << 24;

/// One embedding row or one point's activations, on its own cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Vector(pub(crate) [i16; CHANNELS]);

/// A fully connected layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dense {
    /// Indexed `[input / 2][output][input % 2]`, the order of a pairwise multiply-add.
    pub(crate) weights: Vec<i16>,
    /// In units of `ONE * WEIGHT_ONE`.
    pub(crate) biases: Vec<i32>,
}

impl Dense {
    fn zeroed(inputs: usize, outputs: usize) -> Dense {
        Dense {
            weights: vec![0; inputs * outputs],
            biases: vec![0; outputs],
        }
    }

    /// Where in `weights` the one from `input` to `output` is.
    pub(crate) fn index(&self, input: usize, output: usize) -> usize {
        (input / 2 * self.biases.len() + output) * 2 + input % 2
    }
}

/// The inputs and outputs of a head's layers: trunk, value, output and policy.
pub(crate) const LAYERS: [(usize, usize); 4] = [
    (CHANNELS, HIDDEN),
    (HIDDEN, HIDDEN),
    (HIDDEN, 1),
    (HIDDEN, CHANNELS),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Network {
    /// The game that it was trained for. It serves that game on any board.
    pub(crate) game: Rules,
    pub(crate) embedding: Vec<Vector>,
    pub(crate) heads: Vec<[Dense; 4]>,
}

impl Network {
    pub(crate) fn zeroed(game: Rules) -> Network {
        let head = LAYERS.map(|(inputs, outputs)| Dense::zeroed(inputs, outputs));
        Network {
            game,
            embedding: vec![Vector([0; CHANNELS]); features::ROWS],
            heads: vec![head; features::head_count(&game)],
        }
    }
}
