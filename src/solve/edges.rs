//! Lists of edges. An *edge* is what is left to fill of an open window.
//!
//! A list is in order of lane and of place in the lane, and stays so. Edges that
//! share two cells are in one lane, so they are neighbours in the list.

use crate::rules::Cells;

/// The cells in any edge.
#[inline]
pub(super) fn live<const N: usize>(edges: &[Cells<N>]) -> Cells<N> {
    edges.iter().fold(Cells::NONE, |all, &edge| all | edge)
}

/// The cells in exactly one edge.
#[inline]
pub(super) fn private<const N: usize>(edges: &[Cells<N>]) -> Cells<N> {
    let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
    for &edge in edges {
        twice |= once & edge;
        once |= edge;
    }
    once - twice
}

/// The cells that are in no edge without `cell`, which is therefore at least as
/// good a move for either side, provided that a stone never hurts its owner.
#[inline]
pub(super) fn dominated_by<const N: usize>(edges: &[Cells<N>], cell: usize) -> Cells<N> {
    let others = edges.iter().filter(|edge| !edge.contains(cell));
    others.fold(Cells::ALL, |rest, &edge| rest - edge)
}

/// A hash of the edges, in any order.
#[inline]
pub(super) fn key<const N: usize>(edges: &[Cells<N>], seed: u64) -> u64 {
    let hashes = edges.iter().map(|edge| edge.hash(seed));
    hashes.fold(0, u64::wrapping_add)
}

/// Drops from `stack[start..]` the edges that have any of `cells`.
#[inline]
pub(super) fn drop_touching<const N: usize>(
    stack: &mut Vec<Cells<N>>,
    start: usize,
    cells: Cells<N>,
) {
    let edges = &mut stack[start..];
    let mut kept = 0;
    for i in 0..edges.len() {
        let edge = edges[i];
        edges[kept] = edge;
        kept += usize::from((edge & cells).is_empty());
    }
    stack.truncate(start + kept);
}

/// Gives `cells` to the owner of the edges in `stack[start..]`.
#[inline]
pub(super) fn fill<const N: usize>(stack: &mut Vec<Cells<N>>, start: usize, cells: Cells<N>) {
    stack[start..].iter_mut().for_each(|edge| *edge -= cells);
    drop_supersets(stack, start);
}

/// Drops from `stack[start..]` the edges that contain a neighbour, which would be filled first.
#[inline]
pub(super) fn drop_supersets<const N: usize>(stack: &mut Vec<Cells<N>>, start: usize) {
    let mut end = start;
    for i in start..stack.len() {
        let edge = stack[i];
        while end > start && edge.is_subset(stack[end - 1]) {
            end -= 1;
        }
        if end == start || !stack[end - 1].is_subset(edge) {
            stack[end] = edge;
            end += 1;
        }
    }
    stack.truncate(end);
}
