//! What the threads of one search share, and the helpers' loop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use super::playout::Worker;
use super::tree::Tree;
use super::{Limits, Request};
use crate::rules::Position;
use crate::threat::Board;

/// Playouts between looks at the root, and between a helper's reports of its nodes.
pub(super) const BATCH: u64 = 32;
/// Time kept back from a turn's maximum for assembling the answer.
const WRAP_UP: Duration = Duration::from_micros(700);

pub(super) struct Crew<'a> {
    pub(super) tree: &'a Tree,
    start: Instant,
    limits: Limits,
    stop: &'a AtomicBool,
    dismissed: AtomicBool,
    helper_nodes: AtomicU64,
}

/// Tells the helpers to finish when dropped, by a panic too.
pub(super) struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<'a> Crew<'a> {
    pub(super) fn new<'r: 'a>(tree: &'a Tree, request: &Request<'r>) -> Crew<'a> {
        Crew {
            tree,
            start: request.start,
            limits: request.limits,
            stop: request.stop,
            dismissed: AtomicBool::new(false),
            helper_nodes: AtomicU64::new(0),
        }
    }

    pub(super) fn dismiss_on_drop(&self) -> Dismissal<'_> {
        Dismissal(&self.dismissed)
    }

    pub(super) fn helper_nodes(&self) -> u64 {
        self.helper_nodes.load(Relaxed)
    }

    /// Whether the hard limits allow more work to a thread with these unreported nodes.
    /// Every thread asks: with more threads than cores, the lead may not run for a long time.
    pub(super) fn may_go_on(&self, own_nodes: u64) -> bool {
        let in_time = |maximum| self.start.elapsed() + WRAP_UP < maximum;
        !self.stop.load(Relaxed)
            && self
                .limits
                .nodes
                .is_none_or(|limit| own_nodes + self.helper_nodes() < limit)
            && self.limits.time.is_none_or(|time| in_time(time.maximum))
    }

    pub(super) fn help(&self, worker: &mut Worker, position: &Position) {
        let mut board = Board::new(position);
        let mut reported = 0;
        for playout in 1u64.. {
            let finished = self.dismissed.load(Relaxed)
                || !self.may_go_on(board.nodes() - reported)
                || worker
                    .playout(self.tree, &mut board, None)
                    .status
                    .is_proved();
            if finished || playout % BATCH == 0 {
                self.helper_nodes
                    .fetch_add(board.nodes() - reported, Relaxed);
                reported = board.nodes();
            }
            if finished {
                break;
            }
        }
    }
}
