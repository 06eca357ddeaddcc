//! The board as sets of cells, numbered row by row.
//!
//! A *window* is k points in a line. It is *open* for a colour that could still win in it,
//! and its empty points are then one of that colour's *edges*.

use crate::rules::{Cells, Color, Point, Position, Rules, Symmetry};

/// Black's stones and White's.
pub(super) type Stones<const N: usize> = [Cells<N>; 2];

struct Window<const N: usize> {
    cells: Cells<N>,
    /// The points just beyond it, where a stone would make a line too long or, in Caro, block it.
    ends: Cells<N>,
}

pub(super) struct Windows<const N: usize> {
    pub(super) rules: Rules,
    all: Vec<Window<N>>,
}

impl<const N: usize> Windows<N> {
    pub(super) fn new(rules: &Rules) -> Windows<N> {
        let mut windows = Windows {
            rules: *rules,
            all: Vec::new(),
        };
        let beyond = |end: Point, inner: Point| {
            let x = (2 * end.x()).checked_sub(inner.x())?;
            rules.point(x, (2 * end.y()).checked_sub(inner.y())?)
        };
        for points in rules.windows() {
            let last = points.len() - 1;
            let ends = [(0, 1), (last, last - 1)].map(|(i, j)| beyond(points[i], points[j]));
            windows.all.push(Window {
                ends: windows.cells(ends.into_iter().flatten()),
                cells: windows.cells(points),
            });
        }
        windows
    }

    /// The points must be on the board.
    pub(super) fn cells(&self, points: impl IntoIterator<Item = Point>) -> Cells<N> {
        let cell = |point: Point| point.y() * self.rules.width() + point.x();
        points.into_iter().map(cell).collect()
    }

    pub(super) fn point(&self, cell: usize) -> Point {
        Point::at(cell % self.rules.width(), cell / self.rules.width())
    }

    pub(super) fn image(&self, cells: Cells<N>, symmetry: Symmetry) -> Cells<N> {
        let image = |cell| symmetry.apply(&self.rules, self.point(cell));
        self.cells(cells.iter().map(image))
    }

    pub(super) fn stones(&self, position: &Position) -> Stones<N> {
        Color::BOTH.map(|color| self.cells(position.stones(color).iter()))
    }

    /// Those that have any of `cells`, open or not.
    pub(super) fn meeting(&self, cells: Cells<N>) -> impl Iterator<Item = Cells<N>> {
        (self.all.iter().map(|window| window.cells)).filter(move |window| window.meets(cells))
    }

    fn open(&self, stones: Stones<N>, color: Color) -> impl Iterator<Item = &Window<N>> {
        let is_exact = self.rules.needs_exact(color);
        self.all.iter().filter(move |window| {
            let is_capped = self.rules.ends_block() && (window.ends & stones[!color]).has(2);
            let is_overlong = is_exact && window.ends.meets(stones[color]);
            !(window.cells.meets(stones[!color]) || is_overlong || is_capped)
        })
    }

    /// For each window that `color` could fill in a turn: the cells where one stone stops it,
    /// and those where a stone matters to it at all. Outside Caro both are its edge.
    pub(super) fn threats(&self, stones: Stones<N>, color: Color) -> (Vec<Cells<N>>, Cells<N>) {
        let (mut stoppers, mut reach) = (Vec::new(), Cells::NONE);
        for window in self.open(stones, color) {
            let mut cells = window.cells - stones[color];
            if cells.has(self.rules.p() + 1) {
                continue;
            }
            reach |= cells;
            if self.rules.ends_block() {
                let free_ends = window.ends - stones[color] - stones[!color];
                reach |= free_ends;
                if window.ends.meets(stones[!color]) {
                    cells |= free_ends;
                }
            }
            stoppers.push(cells);
        }
        (stoppers, reach)
    }

    /// The edges of `color` that have at most `most` cells.
    pub(super) fn edges(&self, stones: Stones<N>, color: Color, most: usize) -> Vec<Cells<N>> {
        let edges = self.open(stones, color).map(|w| w.cells - stones[color]);
        edges.filter(|edge| !edge.has(most + 1)).collect()
    }

    /// The cells that are neither in an open window nor at its ends.
    pub(super) fn inert(&self, stones: Stones<N>) -> Cells<N> {
        let open = Color::BOTH.into_iter().flat_map(|c| self.open(stones, c));
        open.fold(Cells::ALL, |rest, window| rest - window.cells - window.ends)
    }
}

pub(super) fn union<'a, const N: usize>(sets: impl IntoIterator<Item = &'a Cells<N>>) -> Cells<N> {
    sets.into_iter().fold(Cells::NONE, |all, &set| all | set)
}

/// The edges that contain no other, in order and each once. The rest can never matter.
pub(super) fn minimal<const N: usize>(mut edges: Vec<Cells<N>>) -> Vec<Cells<N>> {
    // In this order a set comes after its subsets.
    edges.sort_unstable();
    let mut kept: Vec<Cells<N>> = Vec::with_capacity(edges.len());
    for edge in edges {
        if !kept.iter().any(|other| other.is_subset(edge)) {
            kept.push(edge);
        }
    }
    kept
}

/// The cells that are in every one of the `minimal` edges that `cell` is in. Where a stone
/// never hurts its owner, each is at least as good a move as `cell`, for either side.
pub(super) fn dominators<const N: usize>(minimal: &[Cells<N>], cell: usize) -> Cells<N> {
    let own = minimal.iter().filter(|edge| edge.contains(cell));
    own.fold(Cells::ALL, |common, &edge| common & edge)
}
