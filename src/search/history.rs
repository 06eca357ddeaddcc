//! The *history* and *counter-move* heuristics: what one search learns of the policy's errors.
//!
//! An attack that beats one defence usually beats the others. Without these, each would have to
//! find it again.

use super::Params;
use super::estimate::Status;
use super::node::{Edge, Node};
use crate::eval::Ranked;
use crate::rules::{Point, zobrist};
use crate::threat::Board;

/// By colour, and by whether the stone ends its turn.
const SIDES: usize = 4;
/// Counter-moves share these by hash.
const COUNTERS: usize = 1 << 14;
/// An open node has little to teach with fewer visits.
const LEAST_VISITS: u32 = 8;
/// The share of a correction that a full step takes back, which bounds it.
const FADE: f32 = 0.15;

/// Corrections to logits. The tables are empty until it first learns.
#[derive(Default)]
pub(super) struct History {
    /// The latest stone on the way down.
    pub(super) last: Option<Point>,
    by_point: Vec<f32>,
    by_last: Vec<f32>,
}

impl History {
    /// Where each table keeps a stone of the side to move.
    fn slots(&self, board: &Board) -> impl Fn(Point) -> (usize, usize) + use<> {
        let side = 2 * board.to_move() as usize + usize::from(board.left() > 1);
        let last = self.last.map_or(0, |point| point.index() + 1);
        let start = zobrist::scatter((last * SIDES + side) as u64) as usize % COUNTERS;
        move |point| {
            let at = point.index();
            (side * Point::INDICES + at, (start + at) % COUNTERS)
        }
    }

    pub(super) fn correct(&self, board: &Board, ranked: &mut [Ranked]) {
        if self.by_point.is_empty() {
            return;
        }
        let slots = self.slots(board);
        for (logit, point) in ranked {
            let (by_point, by_last) = slots(*point);
            *logit += self.by_point[by_point] + self.by_last[by_last];
        }
    }

    /// Takes a step from the priors of `node`, which is on `board`, towards its winning stone
    /// or, if it is open, towards those most visited.
    pub(super) fn learn(&mut self, board: &Board, node: &Node, params: &Params) {
        let merit = |edge: &Edge| match (node.estimate.status, edge.status) {
            (Status::Win(_), Status::Win(_)) => 1.0,
            (Status::Open, Status::Open) if node.visits >= LEAST_VISITS => {
                edge.visits as f32 * edge.visits as f32
            }
            _ => 0.0,
        };
        let merits: f32 = node.edges.iter().map(merit).sum();
        if merits == 0.0 {
            return;
        }
        self.by_point.resize(SIDES * Point::INDICES, 0.0);
        self.by_last.resize(COUNTERS, 0.0);
        let priors: f32 = node.edges.iter().map(|edge| edge.prior).sum();
        let slots = self.slots(board);
        for edge in &node.edges {
            let (found, expected) = (merit(edge) / merits, edge.prior / priors);
            let (by_point, by_last) = slots(edge.point);
            for (logit, rate) in [
                (&mut self.by_point[by_point], params.vct_history),
                (&mut self.by_last[by_last], params.vct_counter_move),
            ] {
                *logit += rate * (found - expected - FADE * (found + expected) * *logit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Rules};
    use crate::search::Overrides;

    #[test]
    fn a_winning_stone_rises_for_its_own_side_and_most_after_the_same_stone() {
        let rules = Rules::GOMOKU;
        let params = Params::new(&rules, &Overrides::default());
        let mut board = Board::new(&Position::new(rules));
        let [winner, other, before] = [3, 4, 5].map(|x| Point::at(x, 7));
        let mut node = Node::proved(0, Status::Win(3), Some(winner));
        node.edge_for(other);
        let logits = |history: &History, board: &Board| {
            let mut ranked = [(0.0, winner), (0.0, other)];
            history.correct(board, &mut ranked);
            ranked.map(|(logit, _)| logit)
        };

        let mut history = History {
            last: Some(before),
            ..History::default()
        };
        (0..1000).for_each(|_| history.learn(&board, &node, &params));
        let same = logits(&history, &board);
        history.last = None;
        let elsewhere = logits(&history, &board);
        assert!(0.0 < elsewhere[0] && elsewhere[0] < same[0] && same[0] < 1.0 / FADE);
        assert!(same[1] < elsewhere[1] && elsewhere[1] < 0.0);
        board.place(before);
        assert_eq!(logits(&history, &board), [0.0; 2]);
    }
}
