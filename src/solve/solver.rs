//! The solver's entry points.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::cells::Cells;
use super::frame::live_points;
use super::inquiry::{Inquiry, Resources};
use super::meter::Account;
use super::potential::Scale;
use super::table::Table;
use super::{Progress, Solution, Value};
use crate::rules::{Color, Point, Position};
use crate::search::{Limits, Settings};
use crate::threat::{Board, VcfTt};

/// The forced-win prover's table, at most. It is claimed at once, and serves short searches.
const MEMO_BYTES: usize = 1 << 19;
/// The words in a set of cells that holds any board.
const MOST_WORDS: usize = (Point::MAX_SIDE * Point::MAX_SIDE).div_ceil(64);

/// Proves positions. What it has proved helps later calls, for any game.
pub(crate) struct Solver {
    bytes: usize,
    threads: usize,
    /// Made at the first call.
    tables: Option<(Table, Arc<VcfTt>)>,
}

impl Solver {
    /// Cheap: memory is claimed as proofs need it, up to `hash_mb`.
    pub(crate) fn new(settings: &Settings) -> Solver {
        Solver {
            bytes: settings.hash_mb.saturating_mul(1 << 20),
            threads: settings.threads,
            tables: None,
        }
    }

    /// The value of `position` for the side to move, with a turn that achieves it.
    ///
    /// It gives up when `stop` is set, at the node limit, or once the time limit's
    /// `maximum` has passed since `start`. It calls `progress` about ten times a second.
    /// On one thread, the same calls with the same node limits give the same answers.
    pub(crate) fn solve(
        &mut self,
        position: &Position,
        limits: Limits,
        start: Instant,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Progress),
    ) -> Solution {
        self.run(position, false, Account::new(start, limits, stop), progress)
    }

    /// As [`Solver::solve`], and then finds the value of every legal move.
    pub(crate) fn solve_moves(
        &mut self,
        position: &Position,
        limits: Limits,
        start: Instant,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Progress),
    ) -> Solution {
        self.run(position, true, Account::new(start, limits, stop), progress)
    }

    fn run(
        &mut self,
        position: &Position,
        every_move: bool,
        account: Account<'_>,
        report: &mut dyn FnMut(&Progress),
    ) -> Solution {
        if let Some(outcome) = position.outcome() {
            return Solution {
                value: Some(match outcome.winner() {
                    Some(winner) if winner == position.to_move() => Value::Win,
                    Some(_) => Value::Loss,
                    None => Value::Draw,
                }),
                turn: Vec::new(),
                moves: Vec::new(),
                nodes: 0,
                elapsed: account.elapsed(),
            };
        }
        let (table, vcf_tt) = self.tables.get_or_insert_with(|| {
            let vcf_tt_bytes = MEMO_BYTES.min(self.bytes / 8);
            let table = Table::new(self.bytes - vcf_tt_bytes);
            (table, Arc::new(VcfTt::new(vcf_tt_bytes)))
        });
        let resources = Resources {
            table,
            vcf_tt,
            threads: self.threads,
            account,
            report,
        };
        let board = Board::new(position);
        let cells = live_points(&board).len();
        if cells <= Cells::<1>::CAPACITY {
            Inquiry::<1>::new(&board, resources).run(position, every_move)
        } else if cells <= Cells::<2>::CAPACITY {
            Inquiry::<2>::new(&board, resources).run(position, every_move)
        } else {
            Inquiry::<MOST_WORDS>::new(&board, resources).run(position, every_move)
        }
    }
}

/// Positions with at most this many live points are mostly proved within a turn's time.
const FEW_POINTS: usize = 36;
/// So are larger ones in which neither side's potential is above this.
const LOW_POTENTIAL: u32 = 2 * Scale::ONE;

/// Whether the solver has a fair chance of settling `position` while a player waits:
/// few points still matter, or neither side has much left to hope for. It takes microseconds.
pub(crate) fn is_worth_trying(position: &Position) -> bool {
    if position.outcome().is_some() {
        return false;
    }
    let (board, rules) = (Board::new(position), position.rules());
    let scale = Scale::new(rules.p());
    let potential = |color: Color| {
        let lanes = board.lanes(color, rules.k());
        let weights = lanes.flat_map(|lane| (1..=rules.k()).map(move |gap| (lane, gap)));
        let weights = weights.map(|(lane, gap)| {
            let windows = board.windows(color, lane, gap) & !board.windows(color, lane, gap - 1);
            windows.count_ones() * scale.edge(gap)
        });
        weights.sum::<u32>()
    };
    live_points(&board).len() <= FEW_POINTS
        || Color::BOTH
            .map(potential)
            .iter()
            .all(|&sum| sum <= LOW_POTENTIAL)
}
