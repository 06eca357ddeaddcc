//! The prover's share of the work at the root: ever freer searches for a forced
//! win, in slices short enough to keep the search responsive.

use crate::threat::{Board, Effort, ForcedWin, Prover, Search};

const SLICE: u64 = 3000;
/// One node in this many goes to the prover.
const SHARE: u64 = 8;
/// The detours of each stage, and whether it is generous to the defender.
const STAGES: [(u8, bool); 5] = [
    (1, true),
    (2, true),
    (1, false),
    (2, false),
    (u8::MAX, false),
];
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
        detours: STAGES[stage].0,
        generous: STAGES[stage].1,
        nodes: SLICE,
    }
}

impl RootProver {
    /// Runs one slice if it is owed.
    pub(super) fn work(&mut self, prover: &mut Prover, board: &mut Board) -> Option<ForcedWin> {
        while self.stage < STAGES.len() && self.spent * SHARE <= board.nodes() + SLICE {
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
        match prover.search(board, effort(limit, STAGES.len() - 1)) {
            Search::Won(win) => return Some(win),
            Search::Failed => limit += 1,
            Search::Unfinished => {}
        }
    }
    None
}
