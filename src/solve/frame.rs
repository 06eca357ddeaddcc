//! The numbering of points as cells, fixed for one position and all that follow from it.

use crate::proof::Points;
use crate::rules::{Cells, Color, Point, PointSet, Rules, Symmetry};
use crate::threat::{Board, Lane};

/// The empty points that lie in an open window of either colour.
pub(super) fn live_points(board: &Board) -> PointSet {
    let k = board.rules().k();
    board.all_gaps(Color::Black, k) | board.all_gaps(Color::White, k)
}

pub(super) struct Frame<const N: usize> {
    rules: Rules,
    points: Vec<Point>,
    /// Each point's cell, by [`Point::index`].
    cells: Vec<Option<u16>>,
    /// The lanes with an open window, and the bit and the cells of each such window.
    lanes: Vec<(Lane, Vec<(u32, Cells<N>)>)>,
    /// Where each cell goes under each symmetry of the live points but the identity.
    mirrors: Vec<Vec<u16>>,
}

impl<const N: usize> Frame<N> {
    /// The board's [`live_points`] must fit [`Cells::CAPACITY`].
    pub(super) fn new(board: &Board) -> Frame<N> {
        let (rules, k) = (*board.rules(), board.rules().k());
        let points: Vec<Point> = live_points(board).iter().collect();
        let mut cells = vec![None; Point::INDICES];
        for (cell, point) in points.iter().enumerate() {
            cells[point.index()] = Some(cell as u16);
        }
        let cell = |point: Point| cells[point.index()];
        let lanes = board.lanes(Color::Black, Rules::MAX_K).filter_map(|lane| {
            let open = board.windows(Color::Black, lane, k) | board.windows(Color::White, lane, k);
            let bits = (0..u32::BITS).map(|i| 1 << i).filter(|bit| open & bit != 0);
            let windows = bits.map(|bit| {
                let gaps = lane.points(board.gaps(lane, bit));
                (bit, gaps.filter_map(cell).map(usize::from).collect())
            });
            (open != 0).then(|| (lane, windows.collect()))
        });
        let mirrors = Symmetry::all(&rules).skip(1).filter_map(|symmetry| {
            let images = points.iter().map(|&point| symmetry.apply(&rules, point));
            images.map(cell).collect()
        });
        Frame {
            rules,
            lanes: lanes.collect(),
            mirrors: mirrors.collect(),
            points,
            cells,
        }
    }

    #[inline]
    pub(super) fn cell(&self, point: Point) -> Option<usize> {
        self.cells[point.index()].map(usize::from)
    }

    #[inline]
    pub(super) fn point(&self, cell: usize) -> Point {
        self.points[cell]
    }

    /// The points of each of `sets` in turn.
    pub(super) fn points(&self, sets: impl IntoIterator<Item = Cells<N>>) -> Points {
        let cells = sets.into_iter().flat_map(Cells::iter);
        cells.map(|cell| self.point(cell)).collect()
    }

    pub(super) fn mirrors(&self) -> &[Vec<u16>] {
        &self.mirrors
    }

    /// The cells that are still empty.
    pub(super) fn vacant(&self, board: &Board) -> Cells<N> {
        let cells = 0..self.points.len();
        cells
            .filter(|&cell| board.empty().contains(self.points[cell]))
            .collect()
    }

    /// Appends the edges of `color`, each cut down to the cells `among`.
    pub(super) fn push_edges(
        &self,
        board: &Board,
        color: Color,
        among: Cells<N>,
        edges: &mut Vec<Cells<N>>,
    ) {
        for (lane, windows) in &self.lanes {
            let open = board.windows(color, *lane, self.rules.k());
            let windows = windows.iter().filter(|(bit, _)| open & bit != 0);
            edges.extend(windows.map(|&(_, cells)| cells & among));
        }
    }
}
