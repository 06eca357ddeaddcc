//! The prover's share of the work at the root: ever freer searches for a forced
//! win, in slices short enough to keep the search responsive.

use crate::threat::{Board, Effort, ForcedWin, Prover, Search};

const SLICE: u64 = 3000;
/// One node in this many goes to the prover.
const SHARE: u64 = 8;
const DETOURS: [u8; 4] = [1, 2, 3, u8::MAX];
/// Slices spent on finding a shorter win.
const SHORTENING: usize = 30;

#[derive(Default)]
pub(super) struct RootProver {
    stage: usize,
    spent: u64,
}

fn effort(turns: u8, stage: usize) -> Effort {
    Effort {
        turns,
        detours: DETOURS[stage],
        nodes: SLICE,
    }
}

impl RootProver {
    /// Runs one slice if it is owed.
    pub(super) fn work(&mut self, prover: &mut Prover, board: &mut Board) -> Option<ForcedWin> {
        while self.stage < DETOURS.len() && self.spent * SHARE <= board.nodes() + SLICE {
            let before = board.nodes();
            let result = prover.search(board, effort(u8::MAX - 1, self.stage));
            self.spent += board.nodes() - before;
            match result {
                Search::Failed => self.stage += 1,
                _ => return result.win(),
            }
        }
        None
    }
}

/// The shortest win of fewer than `turns` turns that a bounded search finds while `go_on`.
pub(super) fn shorten(
    prover: &mut Prover,
    board: &mut Board,
    turns: u8,
    go_on: impl Fn(&Board) -> bool,
) -> Option<ForcedWin> {
    let mut limit = 2;
    for _ in 0..SHORTENING {
        if limit >= turns || !go_on(board) {
            break;
        }
        match prover.search(board, effort(limit, DETOURS.len() - 1)) {
            Search::Won(win) => return Some(win),
            Search::Failed => limit += 1,
            Search::Unfinished => {}
        }
    }
    None
}
