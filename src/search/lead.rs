//! The calling thread's part in a search.

use std::time::Duration;

use rand::RngExt;

use super::crew::{BATCH, Crew};
use super::estimate::Status;
use super::manner::Manner;
use super::node::EDGES;
use super::playout::{Worker, store_win};
use super::pursuit::Pursuit;
use super::root_prover::{RootProver, shorten};
use super::tree::Tree;
use super::{Analysis, Limits, Request, clock, report};
use crate::threat::Board;

/// Whether every other way to finish the turn is proved to lose.
pub(super) fn is_forced(tree: &Tree, board: &mut Board) -> bool {
    let Some(node) = tree.get(board.key()).filter(|node| node.is_forced()) else {
        return false;
    };
    match node.ranking().first() {
        Some(edge) if board.left() > 1 && !node.estimate.status.is_proved() => {
            board.place(edge.point);
            let forced = is_forced(tree, board);
            board.remove(edge.point);
            forced
        }
        _ => board.left() == 1,
    }
}

/// It searches like a helper, but also runs the prover, reports, and ends a search early.
pub(super) struct Lead<'a, 'r> {
    pub(super) crew: &'a Crew<'a>,
    pub(super) worker: &'a mut Worker,
    pub(super) board: Board,
    pub(super) manner: Manner,
    pub(super) request: &'a mut Request<'r>,
}

impl Lead<'_, '_> {
    fn nodes(&self) -> u64 {
        self.board.nodes() + self.crew.helper_nodes()
    }

    pub(super) fn run(&mut self, mut root_prover: RootProver) {
        let noise = self.noise();
        let mut last_report = Duration::ZERO;
        for playout in 1..=self.manner.playouts {
            let estimate = self
                .worker
                .playout(self.crew.tree, &mut self.board, noise.as_ref());
            if estimate.status.is_proved() {
                break;
            }
            if self.manner.deep_proofs
                && let Some(win) =
                    root_prover.work(self.worker, self.crew.tree, &mut self.board, estimate.value)
            {
                store_win(self.crew.tree, &mut self.board, win);
                break;
            }
            if !self.crew.may_go_on(self.board.nodes()) {
                break;
            }
            if playout % BATCH == 0 {
                if self.has_seen_enough() {
                    break;
                }
                self.report_if_due(&mut last_report);
            }
        }
    }

    /// Random shares of attention, a few of them large.
    fn noise(&mut self) -> Option<[f32; EDGES]> {
        (self.manner.noise > 0.0).then(|| {
            let draws = [(); EDGES].map(|()| self.request.rng.random::<f32>());
            let draws = draws.map(|draw| draw * draw * draw * draw * draw + f32::EPSILON);
            let scale = self.manner.noise / draws.iter().sum::<f32>();
            draws.map(|draw| draw * scale)
        })
    }

    fn has_seen_enough(&mut self) -> bool {
        let Some(root) = self.crew.tree.get(self.board.key()) else {
            return false;
        };
        let limits = self.request.limits;
        let out_of_time =
            |time| self.request.start.elapsed() >= clock::allowance(time, &root.ranking());
        // Open-ended analysis goes on past a forced turn, to value it.
        root.should_pass()
            || limits.time.is_some_and(out_of_time)
            || (limits != Limits::default() && is_forced(self.crew.tree, &mut self.board))
    }

    fn report_if_due(&mut self, last: &mut Duration) {
        let Some(interval) = self
            .request
            .observer
            .as_ref()
            .map(|observer| observer.interval)
        else {
            return;
        };
        if self.request.start.elapsed() >= last.saturating_add(interval) {
            let analysis = self.analysis();
            *last = analysis.elapsed;
            if let Some(observer) = &mut self.request.observer {
                (observer.report)(&analysis);
            }
        }
    }

    pub(super) fn shorten_win(&mut self) {
        let tree = self.crew.tree;
        let status = tree.get(self.board.key()).map(|root| root.estimate.status);
        let (Some(Status::Win(mut turns)), true) = (status, self.manner.deep_proofs) else {
            return;
        };
        // An earlier turn's pursuit may have promised a quicker win than the one just found.
        let pursued = Pursuit::of(&self.board).and_then(|pursuit| pursuit.win(tree, &self.board));
        if let Some(win) = pursued.filter(|win| win.turns < turns) {
            turns = win.turns;
            store_win(tree, &mut self.board, win);
        }
        let go_on = |board: &Board| self.crew.may_go_on(board.nodes());
        if let Some(win) = shorten(&mut self.worker.prover, &mut self.board, turns, go_on) {
            store_win(tree, &mut self.board, win);
        }
    }

    pub(super) fn analysis(&self) -> Analysis {
        let elapsed = self.request.start.elapsed();
        report::analysis(
            self.crew.tree,
            &self.worker.prover,
            &self.board,
            self.nodes(),
            elapsed,
        )
    }
}
