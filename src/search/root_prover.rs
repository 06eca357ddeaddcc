//! The prover's share of the work at the root: ever freer searches for a forced
//! win, in slices short enough to keep the search responsive.

use crate::threat::{Board, Effort, ForcedWin, Prover, Search};

const SLICE: u64 = 3000;
/// The detours of each stage. One ends when it has failed at every depth.
const STAGES: [u8; 2] = [2, u8::MAX];
/// The prover gets one node in this many, and more where the search expects to win.
const SHARE: u64 = 16;
const HOPEFUL_SHARE: u64 = 2;
const HOPEFUL: f32 = 0.5;
/// Nodes that it gets early, on top of its share. Most wins that exist take fewer.
const HEAD_START: u64 = 15_000;
/// Slices spent on finding a shorter win.
const SHORTENING: usize = 20;

#[derive(Default)]
pub(super) struct RootProver {
    stage: usize,
    spent: u64,
    expects_win: bool,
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
        prover: &mut Prover,
        board: &mut Board,
        value: f32,
    ) -> Option<ForcedWin> {
        let share = if self.expects_win || value > HOPEFUL {
            HOPEFUL_SHARE
        } else {
            SHARE
        };
        let owed = board.nodes() / share + (board.nodes() / 3).min(HEAD_START);
        let &detours = STAGES.get(self.stage).filter(|_| self.spent <= owed)?;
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
