//! The hand-written evaluation, which serves any rules.
//!
//! It counts open windows by how many stones they lack beyond a turn's. In
//! Connect6 and Gomoku alike, 0 is a four, 1 a three, 2 a two and 3 a single stone.

use crate::rules::{Color, Point};
use crate::threat::{Board, Lane};

/// What a window adds on reaching each stage, from a four down to a single stone.
const STAGE_WORTH: [f32; 4] = [0.02, 0.09, 0.045, 0.012];
/// The mover's windows count for this much more, for each stone that it has left.
const INITIATIVE: f32 = 0.2;

/// The pull of a lane whose best window through the point is at each stage,
/// and of each further window at that stage.
const OWN_PULL: [(f32, f32); 4] = [(0.0, 0.0), (1.6, 0.5), (1.1, 0.55), (0.35, 0.2)];
const OPPONENT_PULL: [(f32, f32); 4] = [(3.0, 1.0), (1.0, 0.6), (0.6, 0.45), (0.2, 0.12)];

/// The open windows of `color` in `lane` that have reached `stage` and hold a stone.
fn windows(board: &Board, color: Color, lane: Lane, stage: usize) -> u32 {
    let gap = board.rules().p() + stage;
    board.windows(color, lane, gap.min(board.rules().k() - 1))
}

/// The advantage of the side to move, in the units that `tanh` maps to a result.
pub(super) fn advantage(board: &Board) -> f32 {
    let worth = |color: Color| -> f32 {
        let mut counts = [0; STAGE_WORTH.len()];
        for lane in board.lanes(color, board.rules().k()) {
            if board.contents(lane).0[color] != 0 {
                for (stage, count) in counts.iter_mut().enumerate() {
                    *count += windows(board, color, lane, stage).count_ones();
                }
            }
        }
        let stages = counts.iter().zip(STAGE_WORTH);
        stages.map(|(&count, worth)| count as f32 * worth).sum()
    };
    let (color, left) = (board.to_move(), board.left() as f32);
    let stones_owed = left - board.rules().p() as f32 / 2.0;
    let lead = worth(color) * (1.0 + INITIATIVE * left) - worth(!color);
    0.5 * lead + 0.12 * stones_owed
}

/// How much the side to move should want the empty `point`.
pub(super) fn logit(board: &Board, point: Point) -> f32 {
    let pull = |color: Color, table: &[(f32, f32); 4]| -> f32 {
        let of_lane = |(lane, bit): (Lane, u32)| {
            let covering = board.covering(bit);
            let mut stages = table.iter().enumerate();
            stages.find_map(|(stage, &(first, further))| {
                let count = (windows(board, color, lane, stage) & covering).count_ones();
                (count > 0).then(|| first + further * (count.min(4) - 1) as f32)
            })
        };
        Lane::through(point).into_iter().filter_map(of_lane).sum()
    };
    pull(board.to_move(), &OWN_PULL) + pull(!board.to_move(), &OPPONENT_PULL)
}
