//! What the threads of one search share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use web_time::Instant;

use super::skill::Skill;
use super::tt::Tt;
use super::{Limits, Params, Request, is_raised};
use crate::rules::PointSet;

/// Time kept back from a turn's maximum for assembling the answer.
const WRAP_UP: Duration = Duration::from_micros(700);

pub(super) struct Shared<'a> {
    pub(super) tt: &'a Tt,
    pub(super) params: Params,
    pub(super) skill: Skill,
    pub(super) barred_for_the_turn: PointSet,
    /// When the search was ordered, its limits and the caller's stop flag.
    bounds: Option<(Instant, Limits, &'a AtomicBool)>,
    dismissed: AtomicBool,
    nodes: AtomicU64,
    playouts: AtomicU64,
}

/// Tells the helper threads to finish when dropped, by a panic too.
pub(super) struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<'a> Shared<'a> {
    /// For work that ends by itself.
    pub(super) fn unlimited(tt: &'a Tt, params: Params, skill: Skill) -> Shared<'a> {
        Shared {
            tt,
            params,
            skill,
            barred_for_the_turn: PointSet::EMPTY,
            bounds: None,
            dismissed: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            playouts: AtomicU64::new(0),
        }
    }

    pub(super) fn barring(self, barred_for_the_turn: PointSet) -> Shared<'a> {
        Shared {
            barred_for_the_turn,
            ..self
        }
    }

    pub(super) fn limited_by<'r: 'a>(self, request: &Request<'r>) -> Shared<'a> {
        let bounds = Some((request.start, request.limits, request.stop));
        Shared { bounds, ..self }
    }

    pub(super) fn dismiss_on_drop(&self) -> Dismissal<'_> {
        Dismissal(&self.dismissed)
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// Adds to the nodes and the playouts of all threads, and returns them.
    pub(super) fn count(&self, nodes: u64, playouts: u64) -> (u64, u64) {
        (
            self.nodes.fetch_add(nodes, Relaxed) + nodes,
            self.playouts.fetch_add(playouts, Relaxed) + playouts,
        )
    }

    /// Whether the hard limits allow more work to a thread with these unreported nodes.
    /// Every thread asks: with more threads than cores, the main one may not run for a long time.
    pub(super) fn may_go_on(&self, own_nodes: u64) -> bool {
        let Some((start, limits, stop)) = self.bounds else {
            return true;
        };
        let nodes = own_nodes + self.nodes.load(Relaxed);
        !is_raised(stop)
            && limits.nodes.is_none_or(|limit| nodes < limit)
            && (limits.time).is_none_or(|time| start.elapsed() + WRAP_UP < time.maximum)
    }
}
