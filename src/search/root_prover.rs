//! The share of the work that goes on proving a win at the root: ever freer searches
//! by the prover, and a pursuit, in slices short enough to keep the search responsive.

use super::estimate::Estimate;
use super::playout::Worker;
use super::pursuit::Pursuit;
use super::tree::Tree;
use crate::threat::{Board, Effort, ForcedWin, Prover, Search};

const SLICE: u64 = 3000;
/// The playouts in a slice of a pursuit.
const PURSUIT_SLICE: usize = 8;
/// The detours of each stage. One ends when it has failed at every depth.
const STAGES: [u8; 2] = [2, u8::MAX];
/// Each gets one node in this many, and more where a win is expected.
const PROVER_SHARE: u64 = 16;
const PURSUIT_SHARE: u64 = 6;
const HOPEFUL_SHARE: u64 = 2;
const HOPEFUL: f32 = 0.5;
const HOPEFUL_PURSUIT: f32 = 0.2;
/// Nodes that each gets early, on top of its share. Most wins that exist take fewer.
const HEAD_START: u64 = 15_000;
/// With one stone a turn the prover fails at once, unless a very long win may exist.
const FOURS_HEAD_START: u64 = 150_000;
/// Slices spent on finding a shorter win.
const SHORTENING: usize = 20;

#[derive(Default)]
pub(super) struct RootProver {
    stage: usize,
    spent: u64,
    expects_win: bool,
    /// The pursuit's nodes, and its latest estimate.
    pursued: u64,
    pursuit: Estimate,
}

/// What is owed out of `nodes` in all.
fn owed(nodes: u64, share: u64, is_hopeful: bool, head_start: u64) -> u64 {
    nodes / if is_hopeful { HOPEFUL_SHARE } else { share } + (nodes / 3).min(head_start)
}

fn slice(turns: u8, detours: u8) -> Effort {
    Effort {
        turns,
        detours,
        nodes: SLICE,
        generous: false,
    }
}

impl RootProver {
    /// With `expects_win`, an earlier search has proved one, which must be found again.
    pub(super) fn new(expects_win: bool) -> RootProver {
        RootProver {
            expects_win,
            ..RootProver::default()
        }
    }

    /// Runs one slice if it is owed, given the root's `value`.
    pub(super) fn work(
        &mut self,
        worker: &mut Worker,
        tree: &Tree,
        board: &mut Board,
        value: f32,
    ) -> Option<ForcedWin> {
        let is_hopeful = self.expects_win || value > HOPEFUL;
        let pursuit = Pursuit::of(board);
        let head_start = pursuit.map_or(HEAD_START, |_| FOURS_HEAD_START);
        if let Some(&detours) = STAGES.get(self.stage)
            && self.spent <= owed(board.nodes(), PROVER_SHARE, is_hopeful, head_start)
        {
            return self.prove(&mut worker.prover, board, detours);
        }
        let is_hopeful = is_hopeful || self.pursuit.value > HOPEFUL_PURSUIT;
        let rest = board.nodes().saturating_sub(self.spent);
        if self.pursuit.status.is_proved()
            || self.pursued > owed(rest, PURSUIT_SHARE, is_hopeful, HEAD_START)
        {
            return None;
        }
        self.pursue(pursuit?, worker, tree, board)
    }

    fn pursue(
        &mut self,
        pursuit: Pursuit,
        worker: &mut Worker,
        tree: &Tree,
        board: &mut Board,
    ) -> Option<ForcedWin> {
        let before = board.nodes();
        for _ in 0..PURSUIT_SLICE {
            self.pursuit = worker.pursue(pursuit, tree, board);
        }
        self.pursued += board.nodes() - before;
        pursuit.win(tree, board)
    }

    fn prove(&mut self, prover: &mut Prover, board: &mut Board, detours: u8) -> Option<ForcedWin> {
        let before = board.nodes();
        let result = prover.search(board, slice(u8::MAX - 1, detours));
        self.spent += match result {
            Search::Unfinished => SLICE,
            _ => board.nodes() - before,
        };
        self.stage += usize::from(result == Search::Failed);
        result.win()
    }
}

/// The shortest win of fewer than `turns` turns that a bounded search finds while `go_on`.
pub(super) fn shorten(
    prover: &mut Prover,
    board: &mut Board,
    mut turns: u8,
    go_on: impl Fn(&Board) -> bool,
) -> Option<ForcedWin> {
    let mut shortest = None;
    for _ in 0..SHORTENING {
        if turns <= 2 || !go_on(board) {
            break;
        }
        match prover.search(board, slice(turns - 1, u8::MAX)) {
            Search::Won(win) => (turns, shortest) = (win.turns, Some(win)),
            Search::Failed => break,
            Search::Unfinished => {}
        }
    }
    shortest
}
