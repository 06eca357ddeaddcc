//! The network's shape and its integer weights.
//!
//! ```text
//! x        = the sum of the point's 13 embedding rows            CHANNELS wide
//! for each mixing block:
//!   message = clamp(the block's own part of x)                   MESSAGE wide
//!   aggregate = sum over the eight rays of
//!             gate(ray) * (messages of its near half, of its far half)
//!   x      += mix(aggregate)
//! point    = clamp(x)
//! summary  = relu(trunk(sum of all points / POOL_DIVISOR, their maximum))
//! (a, d)   = output(relu(value(summary)))
//! draw     = sigmoid(d);  win - loss = (1 - draw) * tanh(a)
//! logit    = point . policy(summary)
//! ```
//!
//! A gate depends on the stones along its ray, so a point can tell that the three it
//! makes passes through a point where a four waits. With no blocks, no maximum, no
//! draw and nothing in the rows of threats and edges, this is the network of version 1.

use super::features::{self, GATE_ROWS, ROWS};
use crate::rules::Rules;

pub(crate) const CHANNELS: usize = 64;
pub(crate) const MESSAGE: usize = 16;
pub(crate) const MAX_BLOCKS: usize = CHANNELS / MESSAGE;
pub(crate) const SUMMARY: usize = 64;
pub(crate) const HIDDEN: usize = 32;
pub(crate) const POOL_DIVISOR: i32 = 16;

/// The integers that stand for 1: in an activation, a dense weight, a gate and an aggregate of messages.
pub(crate) const ONE: i32 = 256;
pub(crate) const WEIGHT_ONE: i32 = 1024;
pub(crate) const GATE_ONE: i32 = 8192;
pub(crate) const AGGREGATE_ONE: i32 = 512;

// Within these limits no 16-bit sum wraps. Those of 32 bits can, though trained weights
// come nowhere near.
pub(crate) const MAX_EMBEDDING: i16 = 3000;
pub(crate) const MAX_GATE: i16 = i16::MAX / 2;
pub(crate) const MAX_MESSAGE: i16 = 1023;
pub(crate) const MAX_POINT: i16 = 2047;
pub(crate) const MAX_ACTIVATION: i16 = 8191;
pub(crate) const MAX_WEIGHT: i16 = 4000;
pub(crate) const MAX_BIAS: i32 = 1 << 24;

/// A row of a table, on cache lines of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row<const N: usize>(pub(crate) [i16; N]);

impl<const N: usize> Row<N> {
    pub(crate) const ZERO: Row<N> = Row([0; N]);
}

/// One embedding row, or one point's activations.
pub(crate) type Vector = Row<CHANNELS>;
/// The gates of a ray's near half, then of its far half.
pub(crate) type Gate = Row<{ 2 * MESSAGE }>;

/// The outputs that a layer computes at once.
pub(super) const GROUP: usize = 16;

/// A fully connected layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dense {
    /// Indexed `[input / 2][output][input % 2]`, the order of a pairwise multiply-add.
    pub(super) weights: Vec<Row<{ 2 * GROUP }>>,
    /// In the units of an input times a weight.
    pub(crate) biases: Vec<i32>,
    pub(crate) inputs: usize,
}

impl Dense {
    fn zeroed((inputs, outputs): (usize, usize)) -> Dense {
        Dense {
            weights: vec![Row::ZERO; inputs / 2 * outputs.div_ceil(GROUP)],
            biases: vec![0; outputs],
            inputs,
        }
    }

    fn place(&self, input: usize, output: usize) -> (usize, usize) {
        let groups = self.biases.len().div_ceil(GROUP);
        (
            input / 2 * groups + output / GROUP,
            output % GROUP * 2 + input % 2,
        )
    }

    pub(crate) fn weight(&self, input: usize, output: usize) -> i16 {
        let (row, column) = self.place(input, output);
        self.weights[row].0[column]
    }

    pub(crate) fn weight_mut(&mut self, input: usize, output: usize) -> &mut i16 {
        let (row, column) = self.place(input, output);
        &mut self.weights[row].0[column]
    }
}

/// The inputs and outputs of a head's trunk, value, output and policy layers.
pub(crate) const LAYERS: [(usize, usize); 4] = [
    (2 * CHANNELS, SUMMARY),
    (SUMMARY, HIDDEN),
    (HIDDEN, 2),
    (SUMMARY, CHANNELS),
];

/// What the features look up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tables {
    pub(crate) embedding: Vec<Vector>,
    /// For each mixing block.
    pub(crate) gates: Vec<Vec<Gate>>,
}

/// The layers for one stone of a turn or, in Renju, for one colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Head {
    /// For each mixing block.
    pub(crate) mixes: Vec<Dense>,
    pub(crate) layers: [Dense; 4],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Network {
    /// The game that it was trained for. It serves that game on any board.
    pub(crate) game: Rules,
    pub(crate) tables: Vec<Tables>,
    pub(crate) heads: Vec<Head>,
}

impl Network {
    pub(crate) fn zeroed(game: Rules, blocks: usize) -> Network {
        let tables = Tables {
            embedding: vec![Row::ZERO; ROWS],
            gates: vec![vec![Row::ZERO; GATE_ROWS]; blocks],
        };
        let head = Head {
            mixes: vec![Dense::zeroed((MESSAGE, CHANNELS)); blocks],
            layers: LAYERS.map(Dense::zeroed),
        };
        Network {
            game,
            tables: vec![tables; features::table_count(&game)],
            heads: vec![head; features::head_count(&game)],
        }
    }

    pub(crate) fn blocks(&self) -> usize {
        self.tables[0].gates.len()
    }
}
