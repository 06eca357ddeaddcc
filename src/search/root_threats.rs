//! The share of the work that goes on VCF and VCT at the root.

use super::estimate::Status;
use super::playout::Thread;
use super::root::Root;
use super::threat_search::{ThreatSearch, slice};
use crate::threat::{ForcedWin, Search};

/// Nodes that each gets early, on top of its share. Most wins that exist take fewer.
const HEAD_START: u64 = 15_000;
/// With one stone a turn the VCF search fails at once, unless a very long win may exist.
const FOURS_HEAD_START: u64 = 150_000;
/// Slices spent on finding a shorter win, for either side.
const SHORTENING: usize = 20;

#[derive(Default)]
pub(super) struct RootThreats {
    attack: ThreatSearch,
    /// An earlier search has proved a win, which must be found again.
    expects_win: bool,
}

impl RootThreats {
    pub(super) fn new(expects_win: bool) -> RootThreats {
        RootThreats {
            expects_win,
            ..RootThreats::default()
        }
    }

    /// Runs the slices that are owed, and gives the root any win that they find.
    pub(super) fn work(&mut self, thread: &mut Thread, root: &Root) {
        while !root.node().is_settled() && self.run_slice(thread, root) && thread.may_go_on() {}
    }

    fn run_slice(&mut self, thread: &mut Thread, root: &Root) -> bool {
        let (params, nodes) = (thread.params, thread.board.nodes());
        let lead = root.node().estimate.value - params.hopeful_value;
        let hope = lead / (1.0 - params.hopeful_value).max(f32::EPSILON);
        let hope = hope.clamp(f32::from(self.expects_win), 1.0);
        // Shares are of the main search's nodes, so that together they cannot starve it.
        let main = nodes.saturating_sub(self.attack.vcf_nodes + self.attack.vct_nodes) as f32;
        let owed = |share: f32, head_start: u64| {
            let share = share + hope * (params.hopeful_share - share).max(0.0);
            (main * share / (1.0 - share)) as u64 + (main as u64 / 2).min(head_start)
        };
        let head_start = match thread.board.rules().p() {
            1 => FOURS_HEAD_START,
            _ => HEAD_START,
        };
        let attack = &mut self.attack;
        let win = if attack.has_vcf() && attack.vcf_nodes <= owed(params.root_vcf_share, head_start)
        {
            attack.vcf(thread)
        } else if attack.has_vct() && attack.vct_nodes < owed(params.root_vct_share, 0) {
            attack.vct(thread)
        } else {
            return false;
        };
        if let Some(win) = win {
            root.record_win(thread, win);
        }
        true
    }
}

/// The mover's shortest VCF of fewer than `turns` turns that `slices` find.
fn shorter_win(thread: &mut Thread, mut turns: u8, slices: &mut usize) -> Option<ForcedWin> {
    let mut shortest = None;
    while turns > 2 && *slices > 0 && thread.may_go_on() {
        *slices -= 1;
        let effort = slice(turns - 1, u8::MAX);
        match thread.worker.vcf.search(&mut thread.board, effort) {
            Search::Won(win) => (turns, shortest) = (win.turns, Some(win)),
            Search::Failed => break,
            Search::Unfinished => {}
        }
    }
    shortest
}

/// A proof is the first win found, not the quickest. This makes a won root win sooner,
/// and finds which of a lost root's last stones really resists longest.
pub(super) fn tighten(thread: &mut Thread, root: &Root) {
    let (status, mut slices) = (root.node().estimate.status, SHORTENING);
    match status {
        Status::Win(turns) => {
            if let Some(win) = shorter_win(thread, turns, &mut slices) {
                root.record_win(thread, win);
            }
        }
        Status::Loss(_) if thread.board.left() == 1 => loop {
            let best = root.node().ranking(thread.params).first().copied();
            let Some((point, Status::Loss(turns))) = best.map(|e| (e.point, e.status)) else {
                break;
            };
            thread.board.place(point);
            let win = shorter_win(thread, turns, &mut slices);
            thread.board.remove(point);
            let Some(win) = win else { break };
            let mut node = root.node();
            node.edge_for(point).status = Status::Loss(win.turns);
            node.update(thread.params);
        },
        _ => {}
    }
}
