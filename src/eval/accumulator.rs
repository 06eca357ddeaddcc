//! The network's first layer, kept up to date incrementally: a stone changes only the
//! rows of the points on its lanes or a knight's move away.
//!
//! The update is lazy. It compares the board with the one last evaluated, so the
//! many stones that the VCF search places and takes back cost the network nothing.

use fearless_simd::Simd;

use super::features::{self, Inputs};
use super::kernels;
use super::network::{Row, Vector};
use crate::rules::{Color, Point, PointSet, Rules};
use crate::threat::{Board, Lane, Lanes, bits};

/// With more stones changed, starting afresh is quicker.
const MOST_CHANGES: usize = 14;

/// The first layer as one colour sees it, for the board that it last had to move on.
pub(super) struct Accumulator {
    rules: Option<Rules>,
    stones: [PointSet; 2],
    /// The points for which `inputs` and `sums` hold.
    near: PointSet,
    inputs: Vec<Inputs>,
    sums: Vec<Vector>,
    /// Working space, left zero: the bits of each lane that need a look.
    stale: [u32; Lane::COUNT],
}

impl Accumulator {
    pub(super) fn new() -> Accumulator {
        let last = Point::MAX_SIDE - 1;
        let points = Point::at(last, last).index() + 1;
        Accumulator {
            rules: None,
            stones: Default::default(),
            near: PointSet::EMPTY,
            inputs: vec![Inputs::default(); points],
            sums: vec![Row::ZERO; points],
            stale: [0; Lane::COUNT],
        }
    }

    #[inline(always)]
    pub(super) fn inputs(&self, point: Point) -> &Inputs {
        &self.inputs[point.index()]
    }

    #[inline(always)]
    pub(super) fn sum(&self, point: Point) -> &Vector {
        &self.sums[point.index()]
    }

    /// Brings the points of `near` up to date.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &mut self,
        simd: S,
        table: &[Vector],
        board: &Board,
        near: &PointSet,
    ) {
        let stones = [*board.stones(Color::Black), *board.stones(Color::White)];
        let changed = (stones[0] ^ self.stones[0]) | (stones[1] ^ self.stones[1]);
        let is_same_board = self.rules.replace(*board.rules()) == Some(*board.rules());
        let mut kept = PointSet::EMPTY;
        if is_same_board && changed.len() <= MOST_CHANGES {
            kept = *near & self.near;
            self.update_lines(simd, table, board, &changed, &kept);
            for point in (changed.dilated(&features::KNIGHT) & kept).iter() {
                let new = features::knights(board, point);
                let old = std::mem::replace(&mut self.inputs[point.index()].knights, new);
                kernels::exchange(simd, table, (old, new), &mut self.sums[point.index()]);
            }
        }
        for point in (*near - kept).iter() {
            let inputs = Inputs::of(board, point);
            kernels::embed(simd, table, &inputs, &mut self.sums[point.index()]);
            self.inputs[point.index()] = inputs;
        }
        (self.stones, self.near) = (stones, *near);
    }

    #[inline(always)]
    fn update_lines<S: Simd>(
        &mut self,
        simd: S,
        table: &[Vector],
        board: &Board,
        changed: &PointSet,
        kept: &PointSet,
    ) {
        let mut lanes = Lanes::default();
        for point in changed.iter() {
            for (lane, bit) in Lane::through(point) {
                self.stale[lane.index()] |= features::influence(bit);
                lanes.set(lane, true);
            }
        }
        for lane in lanes {
            let stale = std::mem::take(&mut self.stale[lane.index()]) & board.vacant(lane);
            for bit in bits(stale) {
                let point = lane.point(bit);
                if kept.contains(point) {
                    let new = features::line(board, lane, bit);
                    let line = &mut self.inputs[point.index()].lines[lane.direction() as usize];
                    let rows = (std::mem::replace(line, new).rows, new.rows);
                    kernels::exchange(simd, table, rows, &mut self.sums[point.index()]);
                }
            }
        }
    }
}
