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

/// The cells in at least one edge, and those in at least two.
#[inline]
fn overlap<const N: usize>(edges: impl Iterator<Item = Cells<N>>) -> (Cells<N>, Cells<N>) {
    edges.fold((Cells::NONE, Cells::NONE), |(once, twice), edge| {
        (once | edge, twice | (once & edge))
    })
}

/// The cells in exactly one edge.
#[inline]
pub(super) fn private<const N: usize>(edges: &[Cells<N>]) -> Cells<N> {
    let (once, twice) = overlap(edges.iter().copied());
    once - twice
}

/// The cells that are in no edge without `cell`, which is therefore at least as
/// good a move for either side, provided that a stone never hurts its owner.
#[inline]
pub(super) fn dominated_by<const N: usize>(edges: &[Cells<N>], cell: usize) -> Cells<N> {
    let others = edges.iter().filter(|edge| !edge.contains(cell));
    others.fold(Cells::ALL, |rest, &edge| rest - edge)
}

/// The cells on which one stone may spoil every *fork*: a cell in several edges of two
/// cells, which wins if turns have one stone.
#[inline]
pub(super) fn fork_stoppers<const N: usize>(edges: &[Cells<N>]) -> Cells<N> {
    let prongs = || edges.iter().copied().filter(|edge| !edge.has(3));
    let (_, forks) = overlap(prongs());
    forks.iter().fold(Cells::ALL, |stoppers, fork| {
        let (cells, _) = overlap(prongs().filter(|edge| edge.contains(fork)));
        stoppers
            & if cells.has(4) {
                Cells::only(fork)
            } else {
                cells
            }
    })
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
