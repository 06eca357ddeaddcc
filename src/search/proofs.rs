//! What the solver asks of the search: results and no estimates.

use std::sync::Arc;

use super::estimate::Status;
use super::node::Node;
use super::playout::Thread;
use super::skill::Skill;
use super::threads::Shared;
use super::threat_search::{ThreatSearch, known_win};
use super::{Limits, MAX_LEVEL, Params, Request, Searcher, Verdict};
use crate::rules::{Point, Position};
use crate::threat::{Board, ForcedWin, VcfTt};

/// With no limit, a shorter win is sought for this many times the nodes of the first one,
/// and at least for this many nodes.
const SHORTENING_FACTOR: u64 = 4;
const SHORTENING_NODES: u64 = 2_000_000;

/// The kinds of win that puzzle books ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Only {
    /// By fours, or by double threats in Connect6.
    Vcf,
    /// Also by threes, or by single threats.
    Vct,
}

/// How the search for one kind of win ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShortestWin {
    /// The turns of the shortest win that it found.
    pub(crate) turns: Option<u8>,
    /// Whether it had nothing left to try, for a win or for a shorter one.
    pub(crate) is_exhausted: bool,
}

impl Searcher {
    /// Searches with most of its attention on wins by threats. Returns the verdict and
    /// the nodes. Another call carries on.
    pub(crate) fn prove(
        &mut self,
        position: &Position,
        request: &mut Request<'_>,
    ) -> (Option<Verdict>, u64) {
        self.winning = Some(position.to_move());
        let params = self.prepare(position.rules()).proving();
        let found = self.search_with(params, position, request);
        if let Some(Verdict::Win(turns)) = found.analysis.verdict {
            let (key, status) = (Board::new(position).key(), Status::Win(turns as u8));
            self.tt
                .insert(Node::proved(key, status, found.turn.first().copied()));
        }
        (found.analysis.verdict, found.analysis.nodes)
    }

    /// The shortest win of the kind asked for that the limits allow to be
    /// found, and the nodes. [`Searcher::known_win`] then has its first stone.
    pub(crate) fn shortest_win(
        &mut self,
        position: &Position,
        only: Only,
        request: &Request<'_>,
    ) -> (ShortestWin, u64) {
        let params = self.prepare(position.rules());
        let shared = Shared::unlimited(&self.tt, params, Skill::of_level(MAX_LEVEL));
        let shared = shared.limited_by(request);
        let thread = &mut Thread::new(&shared, &mut self.main, position);
        let (mut shortest, mut until) = (None, u64::MAX);
        let mut attack = ThreatSearch::within(None);
        while shortest != Some(1)
            && let Some(win) = next_win(thread, only, &mut attack, until)
        {
            attack = ThreatSearch::within(Some(win.turns - 1));
            if shortest.is_none() && request.limits == Limits::default() {
                until = SHORTENING_NODES.max(SHORTENING_FACTOR * thread.board.nodes());
            }
            shortest = Some(win.turns);
            let node = thread.won(win);
            thread.tt.insert(node);
        }
        let is_open = attack.has_vcf() || (only == Only::Vct && attack.has_vct());
        let shortest_win = ShortestWin {
            turns: shortest,
            is_exhausted: shortest == Some(1) || !is_open,
        };
        (shortest_win, thread.board.nodes())
    }

    /// The first stone of a win that has been proved for the side to move.
    pub(crate) fn known_win(&self, board: &Board) -> Option<ForcedWin> {
        let params = Params::new(board.rules(), &self.settings.overrides);
        known_win(&self.tt, board, &params)
    }

    /// The VCFs that its proofs rest on.
    pub(crate) fn vcf_tt(&self) -> &Arc<VcfTt> {
        &self.vcf_tt
    }

    /// Each proved position, as a key and a word that [`Searcher::recall`] takes back.
    pub(crate) fn proofs(&self) -> impl Iterator<Item = (u64, u64)> {
        self.tt.slots().filter_map(|slot| {
            let node = slot.lock();
            let status = node.estimate.status;
            let best = node.edges.iter().find(|edge| edge.status == status);
            let [point_low, point_high] =
                best.map_or(0, |e| e.point.index() as u16 + 1).to_le_bytes();
            let (kind, turns) = match status {
                Status::Loss(turns) => (0, turns),
                Status::Draw => (1, 0),
                Status::Win(turns) => (2, turns),
                Status::Unseen | Status::Open => return None,
            };
            let low = u32::from_le_bytes([kind, turns, point_low, point_high]);
            Some((node.key, u64::from(node.visits) << 32 | u64::from(low)))
        })
    }

    /// Takes in one of the [`Searcher::proofs`] of an earlier run.
    pub(crate) fn recall(&self, key: u64, word: u64) {
        let [kind, turns, point_low, point_high] = (word as u32).to_le_bytes();
        let status = match kind {
            0 => Status::Loss(turns),
            1 => Status::Draw,
            _ => Status::Win(turns),
        };
        let index = usize::from(u16::from_le_bytes([point_low, point_high])).checked_sub(1);
        let point = index.filter(|&i| i < Point::INDICES).map(Point::from_index);
        let mut node = Node::proved(key, status, point);
        node.visits = (word >> 32) as u32;
        self.tt.insert(node);
    }
}

/// The win that `attack` seeks, unless there is none or the board's nodes reach `until` first.
fn next_win(
    thread: &mut Thread,
    only: Only,
    attack: &mut ThreatSearch,
    until: u64,
) -> Option<ForcedWin> {
    loop {
        let has_vct = only == Only::Vct && attack.has_vct();
        let win = if attack.has_vcf() && (!has_vct || attack.vcf_nodes <= attack.vct_nodes / 2) {
            attack.vcf(thread)
        } else if has_vct {
            attack.vct(thread)
        } else {
            return None;
        };
        if win.is_some() || !thread.may_go_on() || thread.board.nodes() >= until {
            return win;
        }
    }
}
