//! The solver's entry points.

use std::fs::File;
use std::io;
use std::path::Path;

use super::checkpoint::Checkpoint;
use super::driver::Driver;
use super::frame::live_points;
use super::tables::Tables;
use super::{Order, Part, Solution, Value};
use crate::notation::{GameTree, NodeId};
use crate::rules::{Color, Point, Position, with_cells};
use crate::search::{Only, Settings, ShortestWin};
use crate::threat::Board;

/// Proves positions. What it has proved helps later calls, for any game.
///
/// On one thread, the same calls with the same node limits give the same answers.
pub(crate) struct Solver {
    pub(super) settings: Settings,
    /// Made at the first call, to suit its position.
    pub(super) tables: Option<Tables>,
    pub(super) checkpoint: Option<Checkpoint>,
    /// Certificates of later positions, which go into its own.
    pub(super) parts: Vec<Part>,
}

/// Evaluates `$body` with `$driver` as the narrowest [`Driver`] that holds `$position`.
macro_rules! drive {
    ($solver:expr, $position:expr, $order:expr, $driver:ident => $body:expr) => {
        with_cells!(live_points(&Board::new($position)).len(), N => {
            let Solver { settings, tables, checkpoint, parts } = $solver;
            let checkpoint = checkpoint.as_mut();
            let $driver = &mut Driver::<N>::new(settings, tables, checkpoint, parts, $position, $order);
            $body
        })
    };
}

impl Solver {
    /// Cheap: memory is claimed as proofs need it, up to `hash_mb`.
    pub(crate) fn new(settings: &Settings) -> Solver {
        Solver {
            settings: settings.clone(),
            tables: None,
            checkpoint: None,
            parts: Vec::new(),
        }
    }

    /// The value of `position` for the side to move, with a turn that achieves it.
    pub(crate) fn solve(&mut self, position: &Position, order: Order<'_>) -> Solution {
        drive!(self, position, order, driver => driver.run(position, false))
    }

    /// As [`Solver::solve`], and then finds the value of every legal move.
    pub(crate) fn solve_moves(&mut self, position: &Position, order: Order<'_>) -> Solution {
        drive!(self, position, order, driver => driver.run(position, true))
    }

    /// Looks for one kind of win alone.
    pub(crate) fn solve_only(
        &mut self,
        position: &Position,
        only: Only,
        order: Order<'_>,
    ) -> (Solution, ShortestWin) {
        drive!(self, position, order, driver => driver.run_only(position, only))
    }

    /// Writes the certificate that `position` has `value`. If `moves` lead to it from the
    /// empty board, the header lists them.
    pub(crate) fn certify(
        &mut self,
        position: &Position,
        (moves, value): (&[Option<Point>], Value),
        file: File,
        order: Order<'_>,
    ) -> io::Result<()> {
        drive!(self, position, order, driver => driver.certify(position, moves, value, file))
    }

    /// Proves that `winner` wins, if it can, and writes the certificate on the way. The rules must
    /// be monotone, with one stone a turn.
    pub(crate) fn certify_win(
        &mut self,
        position: &Position,
        (moves, winner): (&[Option<Point>], Color),
        file: File,
        order: Order<'_>,
    ) -> io::Result<Solution> {
        drive!(self, position, order, driver => driver.certify_win(position, moves, winner, file))
    }

    /// Grows the win of `winner` in `position` below `node`. Returns whether it got to the end.
    pub(crate) fn grow_tree(
        &mut self,
        position: &Position,
        winner: Color,
        (tree, node): (&mut GameTree, NodeId),
        order: Order<'_>,
    ) -> bool {
        drive!(self, position, order, driver => driver.grow(position, winner, tree, node).is_some())
    }

    /// The win of the side to move against the longest defence, to the end of the game.
    pub(crate) fn main_line(
        &mut self,
        position: &Position,
        order: Order<'_>,
    ) -> Option<Vec<Option<Point>>> {
        drive!(self, position, order, driver => driver.main_line(position))
    }

    /// The stones that lead to at least `count` positions, if there are so many, from whose
    /// values that of `position` follows. For `favoured` only the likeliest move is taken.
    pub(crate) fn split(
        &mut self,
        position: &Position,
        (count, favoured): (usize, Option<Color>),
        order: Order<'_>,
    ) -> Vec<Vec<Point>> {
        drive!(self, position, order, driver => driver.split(position, count, favoured))
    }

    /// Takes the values of `parts`, which follow from `position`, as proved.
    pub(crate) fn join(&mut self, position: &Position, parts: Vec<Part>, order: Order<'_>) {
        self.parts = parts;
        drive!(self, position, order, driver => driver.join(position));
    }

    /// From now on keeps its work on `position` in the file at `path`, and first takes in
    /// what is there. Returns whether there was anything.
    pub(crate) fn keep_state(&mut self, position: &Position, path: &Path) -> io::Result<bool> {
        let tables = (self.tables).get_or_insert_with(|| Tables::new(&self.settings, position));
        let checkpoint = self.checkpoint.insert(Checkpoint::new(path, position));
        checkpoint.open(tables)
    }

    /// Brings the file of [`Solver::keep_state`] up to date, if there is one.
    pub(crate) fn save_state(&mut self) -> io::Result<()> {
        let kept = self.checkpoint.as_mut().zip(self.tables.as_ref());
        kept.map_or(Ok(()), |(checkpoint, tables)| checkpoint.save(tables))
    }
}
