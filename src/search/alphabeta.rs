//! Iterative-deepening principal-variation search over the same options, prover and
//! evaluation as the best-first search. A stone costs depth by its improbability.

use super::Request;
use super::node::Status;
use super::playout::Worker;
use super::root_prover::RootProver;
use super::searcher::within_limits;
use super::tree::Tree;
use crate::rules::{Point, Position};
use crate::threat::Board;

const WIN: f32 = 100.0;
const WIDTH: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Entry {
    key: u64,
    depth: f32,
    low: f32,
    high: f32,
    leaf: Option<f32>,
    best: Option<Point>,
    moves: Option<Vec<(f32, Point)>>,
}

struct Pvs<'a, 'r> {
    tree: &'a Tree,
    worker: &'a mut Worker,
    table: &'a mut [Entry],
    request: &'a Request<'r>,
}

pub(super) fn search(
    tree: &Tree,
    worker: &mut Worker,
    table: &mut Vec<Entry>,
    position: &Position,
    request: &Request<'_>,
) -> Vec<Point> {
    table.resize(1 << 16, Entry::default());
    let mut board = Board::new(position);
    let mut pvs = Pvs {
        tree,
        worker,
        table,
        request,
    };
    let (mut turn, mut prover) = (Vec::new(), RootProver::default());
    for step in 1..200 {
        if let Some(win) = prover.work(&mut pvs.worker.prover, &mut board, 0.0) {
            return win.turn.to_vec();
        }
        let value = pvs.search(&mut board, 0.6 * step as f32, -2.0 * WIN, 2.0 * WIN, true);
        let mut line = Vec::new();
        while line.len() < position.stones_left()
            && board.finish().is_none()
            && let Some(point) = pvs.entry(board.key()).best
        {
            line.push(point);
            board.place(point);
        }
        line.iter().rev().for_each(|&point| board.remove(point));
        if line.len() == position.stones_left() && value.is_none_or(|value| value > -1.0) {
            turn = line;
        }
        if value.is_none_or(|value| value.abs() > 1.0) {
            break;
        }
    }
    turn
}

impl Pvs<'_, '_> {
    fn entry(&mut self, key: u64) -> &mut Entry {
        let entry = &mut self.table[key as usize % (1 << 16)];
        if entry.key != key {
            *entry = Entry {
                key,
                depth: f32::MIN,
                ..Entry::default()
            };
        }
        entry
    }

    /// `inside` holds within the root's own turn, which is never left half played.
    fn search(
        &mut self,
        board: &mut Board,
        depth: f32,
        mut alpha: f32,
        beta: f32,
        inside: bool,
    ) -> Option<f32> {
        if !within_limits(self.request, board.nodes()) {
            return None;
        }
        let (key, mover) = (board.key(), board.to_move());
        let leaf = self.entry(key).leaf.unwrap_or_else(|| {
            let estimate = self.worker.assess(self.tree, board);
            match estimate.status {
                Status::Win(turns) => WIN - f32::from(turns),
                _ => estimate.value,
            }
        });
        let entry = self.entry(key);
        entry.leaf = Some(leaf);
        if board.finish().is_some()
            || board.empty_count() == 0
            || !inside && (leaf > 1.0 || (depth <= 0.0 && !board.is_hot(!mover)))
        {
            return Some(leaf);
        }
        if !inside
            && entry.depth >= depth
            && (entry.low >= beta || entry.high <= alpha || entry.low == entry.high)
        {
            return Some(if entry.low >= beta {
                entry.low
            } else {
                entry.high
            });
        }
        let first = entry.best;
        let mut moves = match entry.moves.clone() {
            Some(moves) => moves,
            None => {
                let effort = self.worker.effort(1.0, crate::t!("EN", 100.0));
                if !inside && let Some(win) = self.worker.prover.search(board, effort).win() {
                    self.entry(key).leaf = Some(WIN - f32::from(win.turns));
                    return self.entry(key).leaf;
                }
                let ranked = self
                    .worker
                    .options(board, if depth > 2.5 { 99 } else { 0 })
                    .1
                    .ranked;
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                ranked.truncate(WIDTH);
                let top = ranked.first().map_or(0.0, |first| first.0);
                let total: f32 = ranked.iter().map(|m| (m.0 - top).exp()).sum();
                let costs: Vec<_> = ranked
                    .iter()
                    .map(|m| (total.ln() + (top - m.0).min(8.0), m.1))
                    .collect();
                self.entry(key).moves = Some(costs.clone());
                costs
            }
        };
        let cheapest = moves.first().map_or(0.0, |first| first.0);
        if let Some(at) = moves.iter().position(|m| Some(m.1) == first) {
            moves[..=at].rotate_right(1);
        }
        let (start, mut best) = (alpha, (1.0 - WIN, None));
        for (i, &(cost, point)) in moves.iter().enumerate() {
            if best.0 > -1.0 && cost > cheapest + depth.max(0.0) + 1.0 {
                break;
            }
            board.place(point);
            let same = board.to_move() == mover;
            let mut child = |depth, alpha: f32, beta: f32| match same {
                true => self.search(board, depth, alpha, beta, inside),
                false => self
                    .search(board, depth, -beta, -alpha, false)
                    .map(|value| -value),
            };
            let mut value = if i == 0 {
                Some(f32::MAX)
            } else {
                child(depth - cost, alpha, alpha + 1e-4)
            };
            if value.is_some_and(|value| value > alpha) {
                value = child(depth - cheapest.max(0.1), alpha, beta);
            }
            board.remove(point);
            let value = value?;
            if value > best.0 || best.1.is_none() {
                best = (value, Some(point));
            }
            if value > alpha {
                alpha = value;
                self.entry(key).best = Some(point);
            }
            if alpha >= beta {
                break;
            }
        }
        let entry = self.entry(key);
        entry.depth = depth;
        entry.low = if best.0 > start { best.0 } else { -2.0 * WIN };
        entry.high = if best.0 < beta { best.0 } else { 2.0 * WIN };
        entry.best = entry.best.or(best.1);
        Some(best.0)
    }
}
