//! Checking that the claimant does not lose, in the Maker-Breaker game.
//!
//! There the opponent (Maker) wins by filling any of its present edges, and the claimant
//! (Breaker) only blocks. Maker has every chance of the real game and more, and no stone
//! hurts its owner, whatever the real rules.
//!
//! Each defence has a *zone*: it would still hold if Maker owned every cell outside. So the
//! defence against one stone also meets every turn that has a stone outside its zone.

use super::format::Step;
use super::game::{Checked, Checker};
use super::windows::{dominators, minimal, union};
use crate::rules::{Cells, Color, Point, Position, Symmetry, renju};

/// A potential must be below 1 by more than any error of rounding.
const SAFE: f64 = 1.0 - 1e-9;

#[derive(Clone)]
struct State<const N: usize> {
    edges: Vec<Cells<N>>,
    /// The cells that either side may still take.
    free: Cells<N>,
    maker_moves: bool,
    left: usize,
    /// In the middle of Maker's turn: turns with a stone outside these are refuted already.
    among: Option<Cells<N>>,
}

impl<const N: usize> State<N> {
    /// Gives `cells` to Maker.
    fn fill(&mut self, cells: Cells<N>) {
        self.free -= cells;
        self.edges.iter_mut().for_each(|edge| *edge -= cells);
    }
}

/// The potential of Erdős and Selfridge, in Beck's form for turns of `p` stones: an edge of
/// n cells weighs `base^-n`. Breaker wins if all weigh less than 1 at the start of its turn.
struct Potential<'a, const N: usize> {
    edges: &'a [Cells<N>],
    base: f64,
}

impl<const N: usize> Potential<'_, N> {
    fn new(edges: &[Cells<N>], p: usize) -> Potential<'_, N> {
        let base = (p as f64 + 1.0).powf(1.0 / p as f64);
        Potential { edges, base }
    }

    /// The weight of the edges that meet `cells`.
    fn weight(&self, cells: Cells<N>) -> f64 {
        let edges = self.edges.iter().filter(|edge| edge.meets(cells));
        edges.map(|edge| self.base.powi(-(edge.len() as i32))).sum()
    }

    /// Whether it stays below 1 after Maker takes any `stones` of `cells`.
    fn survives(&self, cells: Cells<N>, stones: usize) -> bool {
        let weights = cells.iter().map(|cell| self.weight(Cells::only(cell)));
        let added = (self.base.powi(stones as i32) - 1.0) * weights.fold(0.0, f64::max);
        self.weight(Cells::ALL) + added < SAFE
    }
}

impl<const N: usize> Checker<'_, '_, N> {
    pub(super) fn hold(&mut self, position: &Position) -> Checked<()> {
        let (rules, maker) = (position.rules(), !self.claimant);
        let stones = self.windows.stones(position);
        let mut state = State {
            edges: self.windows.edges(stones, maker, rules.k()),
            free: self.windows.cells(position.empty().iter()),
            maker_moves: position.to_move() == maker,
            left: position.stones_left(),
            among: None,
        };
        if rules.has_fouls(self.claimant) {
            let white = position.stones(Color::White);
            let is_unsafe = |&point: &Point| renju::could_become_foul(rules, white, point);
            state.fill(self.windows.cells(rules.points().filter(is_unsafe)));
        }
        self.defence(state).map(drop)
    }

    /// Checks Breaker's defence, and returns its zone.
    fn defence(&mut self, mut state: State<N>) -> Checked<Cells<N>> {
        let (p, mut paired) = (self.windows.rules.p(), Cells::NONE);
        let mut step = self.next()?;
        while let Step::Pairs(points) = &step {
            self.require(p == 1 && state.left == 1, "pairs need one stone a turn")?;
            for pair in self.sets(points, 2)? {
                state.edges.retain(|&edge| !pair.is_subset(edge));
                state.fill(pair);
                paired |= pair;
            }
            state.among = None;
            step = self.next()?;
        }
        let is_filled = state.edges.iter().any(|edge| edge.is_empty());
        self.require(!is_filled, "the opponent fills a window")?;
        let zone = match step {
            Step::Pairing(points) => {
                let sets = self.sets(&points, p + 1)?;
                let is_met = |&edge: &Cells<N>| sets.iter().any(|set| set.is_subset(edge));
                let is_apart = union(&sets).len() == points.len();
                let is_short = !state.maker_moves || state.left <= p;
                let holds = is_apart && is_short && state.edges.iter().all(is_met);
                self.require(holds || state.edges.is_empty(), "the pairing fails")?;
                union(&sets)
            }
            Step::Potential(()) => {
                let edges = minimal(state.edges);
                let (potential, live) = (Potential::new(&edges, p), union(&edges));
                let holds = match state.maker_moves {
                    true => potential.survives(live, state.left),
                    false => state.left >= p && potential.survives(Cells::NONE, 0),
                };
                self.require(holds, "the potential is too high")?;
                live
            }
            Step::Play(ref stone) if !state.maker_moves => {
                let cell = self.free_cell(&state, stone)?;
                self.take(&state, step, cell, Cells::NONE)? | cell
            }
            Step::See(slot) if state.maker_moves => {
                let kept = self.lemmas.get(slot, state.left, true);
                let kept = kept.map_err(|cause| self.fail(cause))?;
                let is_met = |&edge: &Cells<N>| kept.iter().any(|set| set.is_subset(edge));
                self.require(state.edges.iter().all(is_met), "the lemma does not apply")?;
                union(kept) & union(&state.edges)
            }
            first if state.maker_moves => self.withstand(state, first)?,
            _ => return Err(self.fail("no move is given")),
        };
        Ok(zone | paired)
    }

    /// `points`, taken `size` at a time.
    fn sets(&self, points: &[Point], size: usize) -> Checked<Vec<Cells<N>>> {
        let set = |points| {
            let set = self.cells(points)?;
            self.require(set.len() == size, "a set is too small")?;
            Ok(set)
        };
        points.chunks(size).map(set).collect()
    }

    fn free_cell(&self, state: &State<N>, stone: &[Point]) -> Checked<Cells<N>> {
        let cell = self.cells(stone)?;
        let is_free = stone.len() == 1 && cell.is_subset(state.free);
        self.require(is_free, "the move is not one free point")?;
        Ok(cell)
    }

    /// Checks the defence after the side to move has taken `cell` by `step`.
    fn take(
        &mut self,
        state: &State<N>,
        step: Step,
        cell: Cells<N>,
        unrefuted: Cells<N>,
    ) -> Checked<Cells<N>> {
        let mut next = state.clone();
        if !state.maker_moves {
            next.edges.retain(|edge| !edge.meets(cell));
        }
        next.fill(cell);
        next.among = (state.maker_moves && state.left > 1).then_some(unrefuted);
        (next.maker_moves, next.left) = match state.left {
            1 => (!state.maker_moves, self.windows.rules.p()),
            left => (state.maker_moves, left - 1),
        };
        self.path.push(step);
        let zone = self.defence(next)?;
        self.path.pop();
        Ok(zone)
    }

    /// Checks that every stone of Maker's is met. `step` has been read already.
    fn withstand(&mut self, mut state: State<N>, mut step: Step) -> Checked<Cells<N>> {
        state.edges = minimal(state.edges);
        let live = union(&state.edges);
        let mut unrefuted = live & state.among.unwrap_or(live);
        let (mut zone, mut latest) = (Cells::NONE, Cells::NONE);
        let slot = loop {
            match &step {
                Step::Reply(stone) => {
                    latest = self.free_cell(&state, stone)?;
                    unrefuted -= latest;
                    let needed = self.take(&state, step, latest, unrefuted)?;
                    unrefuted &= needed;
                    zone |= needed;
                }
                Step::Dominated(stones) => {
                    let cells = self.cells(stones)?;
                    let is_dominated = |cell| dominators(&state.edges, cell).meets(latest);
                    self.require(cells.iter().all(is_dominated), "a stone is not dominated")?;
                    unrefuted -= cells;
                    zone |= latest;
                }
                Step::Mirror(stones) if state.among.is_none() => {
                    let cells = self.cells(stones)?;
                    let is_image = cells.is_subset(self.images(&state.edges, latest));
                    self.require(is_image, "a stone is no mirror image")?;
                    unrefuted -= cells;
                    zone |= live;
                }
                Step::End(slot) => break *slot,
                _ => return Err(self.fail("the step is out of place")),
            }
            step = self.next()?;
        };
        let potential = Potential::new(&state.edges, self.windows.rules.p());
        let is_light = |cell| state.left == 1 && potential.survives(Cells::only(cell), 1);
        if let Some(cell) = unrefuted.iter().find(|&cell| !is_light(cell)) {
            return Err(self.fail(format!("{} is not met", self.windows.point(cell))));
        }
        // A potential rests on every edge. So does a turn whose other stones could only be
        // useless, and which is therefore no better than one that is refuted already.
        if !unrefuted.is_empty() || latest.is_empty() {
            zone |= live;
        }
        if let Some(slot) = slot {
            self.require(state.among.is_none(), "a part of a turn is no lemma")?;
            let edges = state.edges.iter().map(|&edge| edge & zone);
            self.keep(slot, state.left, true, minimal(edges.collect()).into())?;
        }
        Ok(zone)
    }

    /// The images of `cell` under the symmetries that map the sorted `edges` onto themselves.
    fn images(&self, edges: &[Cells<N>], cell: Cells<N>) -> Cells<N> {
        let keeps = |&symmetry: &Symmetry| {
            let mut images = edges.iter().map(|&e| self.windows.image(e, symmetry));
            images.all(|image| edges.binary_search(&image).is_ok())
        };
        let symmetries = Symmetry::all(&self.windows.rules).filter(keeps);
        symmetries.fold(Cells::NONE, |all, s| all | self.windows.image(cell, s))
    }
}
