//! The main search's nodes, which ask what a position is worth with every stone allowed.
//! The field calls this Monte Carlo tree search (MCTS), though nothing in it is random.
//!
//! The more visits a node gets, the harder it is probed for a proof.

use super::Params;
use super::estimate::Status;
use super::move_set::MoveSet;
use super::node::Node;
use super::playout::{Expansion, Summary, Thread};
use super::tt::Slot;
use super::vct::Vct;
use crate::threat::{Board, Effort};

#[derive(Clone, Copy)]
pub(super) struct Mcts;

/// The visits at which the full VCF and the full null-move search are due, and between VCT slices.
fn schedule(params: &Params) -> [u32; 3] {
    let visits = [
        params.attack_visits,
        params.defence_visits,
        params.vct_visits,
    ];
    visits.map(|visits| (visits + 0.5) as u32)
}

/// The null-move search for a node whose next probe is due at `probe_at`.
fn defence(thread: &Thread, probe_at: u32) -> Effort {
    let [_, defence_visits, _] = schedule(thread.params);
    thread.skill.limit(if probe_at > defence_visits {
        thread.params.defence()
    } else {
        thread.params.leaf()
    })
}

impl Expansion for Mcts {
    const HAS_HISTORY: bool = false;

    #[inline]
    fn key(self, board: &Board) -> u64 {
        board.key()
    }

    #[inline]
    fn cpuct(self, _: &Board, visits: u32, params: &Params) -> f32 {
        let growth = visits as f32 / params.cpuct_visits;
        // Most nodes have so few visits that the logarithm is its argument.
        let log = if growth < 0.05 {
            growth
        } else {
            libm::logf(1.0 + growth)
        };
        params.cpuct + params.cpuct_growth * log
    }

    fn temperature(self, params: &Params) -> f32 {
        params.temperature
    }

    #[inline(never)]
    fn expand(self, thread: &mut Thread, key: u64) -> Node {
        if let Some(win) = thread.vcf(thread.params.leaf()) {
            thread.won(win)
        } else if thread.board.is_dead() {
            Node::proved(key, Status::Draw, None)
        } else {
            let mut node = thread.leaf(self, key, &MoveSet::plain(&thread.board));
            (thread.worker.corrections).correct(&thread.board, &mut node, thread.params);
            node
        }
    }

    fn moves(self, thread: &mut Thread, node: &Summary) -> MoveSet {
        if !node.is_threatened {
            return MoveSet::plain(&thread.board);
        }
        let effort = defence(thread, node.probe_at);
        MoveSet::narrowest(&mut thread.board, &mut thread.worker.vcf, effort)
    }

    fn learn(self, thread: &mut Thread, node: &Node) {
        (thread.worker.corrections).learn(&thread.board, node, thread.params);
    }

    fn next_probe(self, visits: u32, params: &Params) -> u32 {
        let [attack, defence, interval] = schedule(params);
        let slice = (visits / interval + 1).saturating_mul(interval);
        let pending = [attack, defence].into_iter().filter(|&due| due > visits);
        pending.fold(slice, u32::min)
    }

    #[inline(never)]
    fn probe(self, thread: &mut Thread, slot: &Slot, node: &Summary) {
        let (params, due) = (thread.params, node.probe_at);
        let [attack_visits, defence_visits, interval] = schedule(params);
        if due == attack_visits
            && let Some(win) = thread.vcf(params.attack())
        {
            let node = thread.won(win);
            thread.tt.insert(node);
            return;
        }
        if (due == 0 || due == defence_visits) && !node.is_threatened {
            let effort = defence(thread, due + 1);
            let forced = MoveSet::forced(&mut thread.board, &mut thread.worker.vcf, effort);
            if let Some((moves, mut node)) =
                forced.and_then(|moves| Some((moves, slot.open(thread.board.key())?)))
            {
                node.narrow(&moves, params);
            }
        }
        let is_hopeful = node.estimate.value > params.vct_value;
        if due > 0 && due % interval == 0 && is_hopeful && thread.skill.deep_proofs {
            let playouts = (params.vct_share * interval as f32) as u32;
            if playouts > 0 {
                thread.search(Vct::of(&thread.board), playouts);
            }
        }
    }
}
