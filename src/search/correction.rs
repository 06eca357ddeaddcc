//! *Correction history*: what the search learns of the evaluation's errors of value.
//!
//! An evaluation that misjudges an attack does so in every position that offers it. So an error
//! is laid to the position's likeliest stones, each known by its point and the threats through
//! it, and a new position is corrected by those of its own.

use super::Params;
use super::estimate::Status;
use super::node::Node;
use crate::rules::{Color, Point, PointSet, zobrist};
use crate::threat::{Board, Lane};

/// Stones share these by hash.
const ENTRIES: usize = 1 << 16;
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
/// The entry for an error of 1.
const ONE: f32 = 8192.0;
/// So many of a node's stones share its error, by their priors.
const LIKELIEST: usize = 4;
/// An error counts by the square root of its node's visits, up to these. A proof counts as
/// at least a quarter of them.
const MOST_VISITS: u32 = 64;
/// The share of an entry that a full step takes back, which bounds it.
const DECAY: f32 = 0.2;
/// What is kept of each entry for each stone by which a root differs from the last.
const KEPT: f32 = 0.95;

pub(super) struct Corrections {
    entries: Vec<i16>,
    /// Those of the last root.
    stones: [PointSet; 2],
}

/// The entry of a stone of the side to move.
fn entry(board: &Board, point: Point) -> usize {
    let side = 2 * board.left() + board.to_move() as usize;
    let mut hash = (side * Point::INDICES + point.index()) as u64;
    for (lane, bit) in Lane::through(point) {
        for color in Color::BOTH {
            // The windows in which it would make a four, and a three.
            let [fours, threes] = [1, 2].map(|lacking| {
                board.windows(color, lane, board.rules().p() + lacking) & board.covering(bit)
            });
            hash = hash.rotate_left(23).wrapping_mul(MIXER)
                ^ (u64::from(fours) << 32 | u64::from(threes));
        }
    }
    (zobrist::scatter(hash) % ENTRIES as u64) as usize
}

/// The entries of `node`, which is on `board`, each with its share.
fn shares(board: &Board, node: &Node) -> [(usize, f32); LIKELIEST] {
    let likeliest = || node.edges.iter().take(LIKELIEST);
    let priors: f32 = likeliest().map(|edge| edge.prior).sum();
    let mut shares = [(0, 0.0); LIKELIEST];
    for (share, edge) in shares.iter_mut().zip(likeliest()) {
        *share = (entry(board, edge.point), edge.prior / priors);
    }
    shares
}

impl Corrections {
    pub(super) fn new() -> Corrections {
        Corrections {
            entries: vec![0; ENTRIES],
            stones: Default::default(),
        }
    }

    /// Forgets as much as the root on `board` differs from the last.
    pub(super) fn move_to(&mut self, board: &Board) {
        let stones = Color::BOTH.map(|color| *board.stones(color));
        let old = std::mem::replace(&mut self.stones, stones);
        let changed = (stones[0] ^ old[0]).len() + (stones[1] ^ old[1]).len();
        if changed > 0 {
            let kept = (ONE * libm::powf(KEPT, changed as f32)) as i32;
            for entry in &mut self.entries {
                *entry = (i32::from(*entry) * kept / ONE as i32) as i16;
            }
        }
    }

    fn error(&self, shares: &[(usize, f32)]) -> f32 {
        let parts = (shares.iter()).map(|&(entry, share)| share * f32::from(self.entries[entry]));
        parts.sum::<f32>() / ONE
    }

    /// Corrects the evaluation of the new `node`, which is on `board`.
    pub(super) fn correct(&self, board: &Board, node: &mut Node, params: &Params) {
        if node.raw_value().is_some() {
            node.correct(params.correction * self.error(&shares(board, node)), params);
        }
    }

    /// Takes a step towards the error that the search has found in `node`, which is on `board`.
    pub(super) fn learn(&mut self, board: &Board, node: &Node, params: &Params) {
        let Some(raw_value) = node.raw_value() else {
            return;
        };
        let visits = match node.estimate.status {
            Status::Unseen => return,
            Status::Open => node.visits,
            _ => node.visits.max(MOST_VISITS / 4),
        };
        let shares = shares(board, node);
        let surprise = node.estimate.value - raw_value - self.error(&shares);
        let rate = params.correction_rate * (visits.min(MOST_VISITS) as f32).sqrt();
        // However high the rate, a step does not pass its target.
        let squares: f32 = shares.iter().map(|(_, share)| share * share).sum();
        let rate = rate / (1.0 + rate * squares);
        for (entry, share) in shares {
            let old = f32::from(self.entries[entry]);
            self.entries[entry] = (old + rate * share * (ONE * surprise - DECAY * old)) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluation;
    use crate::rules::{Position, Rules};
    use crate::search::Overrides;

    #[test]
    fn an_error_carries_to_positions_with_the_same_attack_and_fades_with_distance() {
        let params = Params::new(&Rules::GOMOKU, &Overrides::default());
        let board = |stones: &[(usize, usize)]| {
            let mut board = Board::new(&Position::new(Rules::GOMOKU));
            (stones.iter()).for_each(|&(x, y)| board.place(Point::at(x, y)));
            board
        };
        let node = || {
            let mut node = Node::new(0, Some(Evaluation::default()));
            node.edge_for(Point::at(7, 7));
            node
        };
        let value = |corrections: &Corrections, board: &Board| {
            let mut node = node();
            corrections.correct(board, &mut node, &params);
            assert!(node.raw_value().is_some_and(|raw| raw.abs() < 0.001));
            node.estimate.value
        };
        let learned = board(&[(5, 7), (0, 0), (6, 7), (0, 2)]);
        let same_three = board(&[(5, 7), (14, 0), (6, 7), (14, 2)]);
        let blocked = board(&[(5, 7), (0, 0), (6, 7), (4, 7)]);

        let mut corrections = Corrections::new();
        corrections.move_to(&learned);
        let mut searched = node();
        searched.update(&params);
        (searched.visits, searched.estimate.value) = (100, 0.5);
        (0..100).for_each(|_| corrections.learn(&learned, &searched, &params));
        let carried = value(&corrections, &same_three);
        assert!((carried - params.correction * 0.5 / (1.0 + DECAY)).abs() < 0.01);
        assert_eq!(value(&corrections, &blocked), 0.0);

        corrections.move_to(&same_three);
        assert!((value(&corrections, &same_three) - carried * KEPT.powi(4)).abs() < 0.01);
    }
}
