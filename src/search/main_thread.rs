//! The calling thread's part in a search. It searches like a helper, but also works on
//! proofs at the root, reports, and ends a search early.

use std::time::Duration;

use super::playout::Thread;
use super::root::Root;
use super::root_threats::RootThreats;
use super::time::TimeManager;
use super::{Analysis, Limits, Request, report};

/// Playouts between looks at the clock's allowance and at the observer.
const LOOK_EVERY: u64 = 32;

pub(super) fn run(thread: &mut Thread, root: &Root, request: &mut Request, expects_win: bool) {
    let mut threats = RootThreats::new(expects_win);
    let mut time_manager = TimeManager::default();
    let (mut playouts, mut next_look, mut last_report) = (0, LOOK_EVERY, Duration::ZERO);
    // Analysis goes on past a forced turn, to value it.
    let is_play = request.limits != Limits::default() && request.scope.is_none();
    while playouts < thread.skill.playouts {
        let left = u32::try_from(thread.skill.playouts - playouts).unwrap_or(u32::MAX);
        match root.search(thread, left) {
            0 => break,
            spent => playouts += u64::from(spent),
        }
        if thread.skill.deep_proofs {
            threats.work(thread, root);
        }
        if !thread.may_go_on() {
            break;
        }
        if playouts < next_look {
            continue;
        }
        next_look = playouts + LOOK_EVERY;
        let elapsed = request.start.elapsed();
        let allowance = |time| time_manager.allowance(time, &root.node(), thread.params);
        if request
            .limits
            .time
            .map(allowance)
            .is_some_and(|time| elapsed >= time)
            || (is_play && root.is_forced(thread))
        {
            break;
        }
        let interval = request.observer.as_ref().map(|observer| observer.interval);
        if interval.is_some_and(|interval| elapsed >= last_report.saturating_add(interval)) {
            let analysis = analysis(thread, root, request);
            last_report = analysis.elapsed;
            if let Some(observer) = &mut request.observer {
                (observer.report)(&analysis);
            }
        }
    }
}

/// The search's findings so far.
pub(super) fn analysis(thread: &mut Thread, root: &Root, request: &Request) -> Analysis {
    let (nodes, playouts) = thread.report();
    let node = root.node().clone();
    let asked = request.scope.map_or(0, |scope| scope.candidates);
    Analysis {
        candidates: report::candidates(thread, &node, asked),
        verdict: node.estimate.status.verdict(),
        nodes,
        playouts,
        elapsed: request.start.elapsed(),
    }
}
