//! Counting nodes and noticing when to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use web_time::Instant;

use super::Progress;
use crate::search::{Limits, Request, is_raised};

/// The most nodes between looks at the clock.
const POLL_NODES: u64 = 16;

/// One call to the solver. It gives up when `stop` is set, at the node limit, or once the
/// time limit's `maximum` has passed since `start`.
pub(crate) struct Order<'a> {
    pub(crate) start: Instant,
    pub(crate) limits: Limits,
    pub(crate) stop: &'a AtomicBool,
    /// Called up to ten times a second.
    pub(crate) report: Option<&'a mut dyn FnMut(&Progress)>,
}

impl<'a> Order<'a> {
    /// A part of `request`, within `limits`, that reports no progress.
    pub(crate) fn silent(request: &Request<'a>, limits: Limits) -> Order<'a> {
        Order {
            start: request.start,
            limits,
            stop: request.stop,
            report: None,
        }
    }
}

/// The limits of one call to the solver, and what all its threads have spent.
pub(super) struct Account<'a> {
    start: Instant,
    limits: Limits,
    stop: &'a AtomicBool,
    nodes: AtomicU64,
}

impl<'a> Account<'a> {
    pub(super) fn new(start: Instant, limits: Limits, stop: &'a AtomicBool) -> Account<'a> {
        Account {
            start,
            limits,
            stop,
            nodes: AtomicU64::new(0),
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn add(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Lends the playing search what is left of the limits, or `most` nodes if that is less.
    /// `search` returns its findings and its nodes.
    pub(super) fn lend<T>(
        &self,
        most: Option<u64>,
        search: impl FnOnce(&mut Request<'_>) -> (T, u64),
    ) -> T {
        let left = (self.limits.nodes).map(|limit| limit.saturating_sub(self.nodes()));
        let time = self.limits.time.map(|time| time.maximum);
        let limits = Limits::fixed(time, left.into_iter().chain(most).min());
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let mut request = Request::new(limits, self.stop, rng);
        (request.start, request.scope) = (self.start, Some(Default::default()));
        let (found, nodes) = search(&mut request);
        self.add(nodes);
        found
    }

    /// Whether the solver must give up. Once true, it stays so.
    pub(super) fn is_spent(&self) -> bool {
        let Limits { time, nodes } = self.limits;
        is_raised(self.stop)
            || nodes.is_some_and(|most| self.nodes() >= most)
            || time.is_some_and(|time| self.elapsed() >= time.maximum)
    }
}

/// One thread's count of nodes for one question.
pub(super) struct Meter<'a> {
    account: &'a Account<'a>,
    /// Set once any thread has finished with the question.
    dismissed: &'a AtomicBool,
    on_poll: &'a mut dyn FnMut(),
    nodes: u64,
    /// The nodes that the account knows of.
    booked: u64,
    halted: bool,
}

impl<'a> Meter<'a> {
    pub(super) fn new(
        account: &'a Account<'a>,
        dismissed: &'a AtomicBool,
        on_poll: &'a mut dyn FnMut(),
    ) -> Meter<'a> {
        Meter {
            account,
            dismissed,
            on_poll,
            nodes: 0,
            booked: 0,
            halted: false,
        }
    }

    #[inline]
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline]
    pub(super) fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
        if self.nodes - self.booked >= POLL_NODES {
            self.poll();
        }
    }

    /// Looks at the limits now, which suits a search whose nodes are slow.
    pub(super) fn poll(&mut self) {
        self.book();
        self.halted |= self.dismissed.load(Relaxed) || self.account.is_spent();
        (self.on_poll)();
    }

    /// Whether a search that may run until the count is `until` has to end.
    #[inline]
    pub(super) fn has_reached(&self, until: u64) -> bool {
        self.halted || self.nodes >= until
    }

    fn book(&mut self) {
        self.account.add(self.nodes - self.booked);
        self.booked = self.nodes;
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.book();
    }
}
