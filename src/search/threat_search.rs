//! The search for a win of the side to move by threats alone: ever freer VCF searches and a
//! VCT search, in slices short enough to keep the caller responsive.

use super::Params;
use super::estimate::{Estimate, Status};
use super::playout::Thread;
use super::tt::Tt;
use super::vct::Vct;
use crate::threat::{Board, Effort, ForcedWin, Search, Turn};

/// The nodes in a slice of VCF, and the playouts in one of VCT.
const VCF_SLICE: u64 = 3000;
const VCT_SLICE: u32 = 4;
/// The detours of each stage. One ends when it has failed at every depth.
const STAGES: [u8; 2] = [2, u8::MAX];

#[derive(Default)]
pub(super) struct ThreatSearch {
    /// The most turns that a win may take, if there is a limit.
    turns: Option<u8>,
    stage: usize,
    vct: Estimate,
    pub(super) vcf_nodes: u64,
    pub(super) vct_nodes: u64,
}

pub(super) fn slice(turns: u8, detours: u8) -> Effort {
    Effort {
        turns,
        detours,
        nodes: VCF_SLICE,
        generous: false,
    }
}

impl ThreatSearch {
    pub(super) fn within(turns: Option<u8>) -> ThreatSearch {
        ThreatSearch {
            turns,
            ..ThreatSearch::default()
        }
    }

    /// Whether more slices of VCF might find a win.
    pub(super) fn has_vcf(&self) -> bool {
        self.stage < STAGES.len()
    }

    pub(super) fn has_vct(&self) -> bool {
        !self.vct.status.is_proved()
    }

    /// Runs one slice of VCF.
    pub(super) fn vcf(&mut self, thread: &mut Thread) -> Option<ForcedWin> {
        let effort = slice(self.turns.unwrap_or(u8::MAX - 1), STAGES[self.stage]);
        let nodes = thread.board.nodes();
        let result = thread.worker.vcf.search(&mut thread.board, effort);
        self.vcf_nodes += match result {
            Search::Unfinished => VCF_SLICE,
            _ => thread.board.nodes() - nodes,
        };
        // A win that the caller does not take starts on a barred point.
        self.stage += usize::from(result != Search::Unfinished);
        result.win()
    }

    /// Runs one slice of VCT.
    pub(super) fn vct(&mut self, thread: &mut Thread) -> Option<ForcedWin> {
        let (board, nodes) = (&thread.board, thread.board.nodes());
        let vct = (self.turns).map_or(Vct::of(board), |turns| Vct::within(board, turns));
        self.vct = thread.search(vct, VCT_SLICE);
        self.vct_nodes += (thread.board.nodes() - nodes).max(1);
        let win = known_win(thread.tt, &thread.board, thread.params);
        win.filter(|win| self.turns.is_none_or(|most| win.turns <= most))
    }
}

/// The win that the table has for the position on `board`, as far as its first stone.
pub(super) fn known_win(tt: &Tt, board: &Board, params: &Params) -> Option<ForcedWin> {
    let node = tt.get(board.key())?;
    let Status::Win(turns) = node.estimate.status else {
        return None;
    };
    let turn = Turn::default().with(node.ranking(params).first()?.point);
    Some(ForcedWin { turn, turns })
}
