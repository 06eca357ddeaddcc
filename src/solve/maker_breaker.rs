//! Proving that the attacker cannot win, in the Maker-Breaker game.
//!
//! There the attacker (Maker) wins by filling any window that is open now, and the
//! defender (Breaker) only blocks. Maker has every chance of the real game and more,
//! and more stones never hurt either side, whatever the real rules. So a defence
//! here is a defence there, as long as Breaker's stones are legal.
//!
//! Every move of Maker is refuted, but Breaker tries only a few. A defence
//! comes with a *zone*: it would still hold if Maker owned every cell outside.
//! Having refuted one move, the search can skip all the moves outside that zone.

use std::cmp::Reverse;

use super::edges;
use super::frame::Frame;
use super::meter::Meter;
use super::pairing::Pairing;
use super::potential::Scale;
use super::proof_writer::ProofWriter;
use super::tt::Tt;
use crate::proof::{Points, Step};
use crate::rules::{Cells, Color, renju, zobrist};
use crate::threat::Board;

/// The total weight of edges above which a defence is not looked for.
pub(super) const HOPELESS: u32 = 8 * Scale::ONE;
/// The same inside the proof-number search, which asks at every node and mostly in vain.
pub(super) const UNLIKELY: u32 = 2 * Scale::ONE;
/// The stones, from the start of a search, during which symmetry is looked for.
const SYMMETRY_DEPTH: usize = 5;
/// The stones during which threads take Maker's moves in different orders.
const SPREAD_DEPTH: usize = 7;
/// For the last stone of Breaker's turn: the cells that are looked at for a pairing or a
/// remembered defence, and those that are then searched.
pub(super) const GLANCES: usize = 10;
const TRIES: usize = 2;
/// In the table, in place of a zone, which is never empty.
const FAILED: u64 = 0;
const EDGE_SEED: u64 = 0x686F_6C64_6564_6765;

/// Why no defence was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Miss {
    /// More nodes would not help. This does not prove that the attacker wins.
    Failed,
    /// The nodes ran out. Finished branches are remembered.
    Unfinished,
}

/// A defence's zone.
type Defence<const N: usize> = Result<Cells<N>, Miss>;

/// A position. Its edges are the top of the stack.
#[derive(Clone, Copy)]
struct Node<const N: usize> {
    start: usize,
    maker_moves: bool,
    left: usize,
    depth: usize,
    /// Maker's latest choice of moves, less those refuted.
    unrefuted: Cells<N>,
    /// Maker is mid-turn, and turns with a stone outside `unrefuted` are dealt with.
    narrowed: bool,
    /// Only a defence that needs no search is wanted.
    is_glance: bool,
}

/// What a search borrows.
pub(super) struct Means<'a, 'b, const N: usize> {
    pub(super) frame: &'a Frame<N>,
    pub(super) tt: &'a Tt,
    pub(super) meter: &'a mut Meter<'b>,
    /// The meter's count at which to give up.
    pub(super) until: u64,
    /// Takes down each step. Its lemmas then stand in for the table's defences.
    pub(super) writer: Option<&'a mut ProofWriter<N>>,
}

impl<const N: usize> Means<'_, '_, N> {
    #[inline]
    fn note(&mut self, step: impl FnOnce(&Frame<N>) -> Step) {
        if let Some(writer) = &mut self.writer {
            writer.tape.write(&step(self.frame));
        }
    }

    #[inline]
    fn note_cells(&mut self, step: fn(Points) -> Step, cells: Cells<N>) {
        self.note(|frame| step(frame.points([cells])));
    }
}

/// One thread's means of searching for defences.
pub(super) struct MakerBreaker<const N: usize> {
    p: usize,
    thread: usize,
    scale: Scale,
    pairing: Pairing<N>,
    edges: Vec<Cells<N>>,
    /// A stack of the moves of each node, each a weight above 16 bits of cell.
    moves: Vec<u64>,
    weights: Vec<u32>,
    /// For each edge, the cells in later edges.
    later: Vec<Cells<N>>,
    /// The pairs that the latest node's edges were simplified by.
    pairs: Vec<Cells<N>>,
}

impl<const N: usize> MakerBreaker<N> {
    pub(super) fn new(p: usize, thread: usize) -> MakerBreaker<N> {
        MakerBreaker {
            p,
            thread,
            scale: Scale::new(p),
            pairing: Pairing::new(p),
            edges: Vec::new(),
            moves: Vec::new(),
            weights: vec![0; Cells::<N>::CAPACITY],
            later: Vec::new(),
            pairs: Vec::new(),
        }
    }

    /// Tries to prove that `attacker` cannot force a line, if its edges weigh at most `ceiling`.
    pub(super) fn hold(
        &mut self,
        board: &Board,
        attacker: Color,
        ceiling: u32,
        means: &mut Means<'_, '_, N>,
    ) -> Result<(), Miss> {
        let mut blockable = means.frame.vacant(board);
        if board.rules().has_fouls(!attacker) {
            let (rules, white) = (board.rules(), board.stones(Color::White));
            let is_safe =
                |&cell: &usize| !renju::could_become_foul(rules, white, means.frame.point(cell));
            blockable = blockable.iter().filter(is_safe).collect();
        }
        self.edges.clear();
        (means.frame).push_edges(board, attacker, blockable, &mut self.edges);
        edges::drop_supersets(&mut self.edges, 0);
        if self.edges.iter().any(|edge| edge.is_empty()) || self.scale.total(&self.edges) > ceiling
        {
            return Err(Miss::Failed);
        }
        let root = Node {
            start: 0,
            maker_moves: board.to_move() == attacker,
            left: board.left(),
            depth: 0,
            unrefuted: Cells::NONE,
            narrowed: false,
            is_glance: false,
        };
        self.search(root, means).map(drop)
    }

    fn search(&mut self, node: Node<N>, means: &mut Means<'_, '_, N>) -> Defence<N> {
        self.simplify(node)?;
        let paired = edges::live(&self.pairs);
        if !paired.is_empty() {
            means.note(|frame| Step::Pairs(frame.points(self.pairs.iter().copied())));
        }
        let live = edges::live(&self.edges[node.start..]);
        let zone = if live.is_empty() {
            means.note_cells(Step::Pairing, live);
            live
        } else if node.maker_moves {
            self.withstand(node, live, means)?
        } else {
            self.block(node, live, means)?
        };
        Ok(zone | paired)
    }

    /// Maker's move. Breaker's hardly branch, so only these are worth remembering.
    fn withstand(
        &mut self,
        node: Node<N>,
        live: Cells<N>,
        means: &mut Means<'_, '_, N>,
    ) -> Defence<N> {
        let edges = &self.edges[node.start..];
        let turn = zobrist::scatter(EDGE_SEED ^ (self.p << 8 | node.left) as u64);
        let key = edges::key(edges, EDGE_SEED) ^ turn;
        match (means.tt.get(key), &mut means.writer) {
            (Some(FAILED), _) => return Err(Miss::Failed),
            (Some(zone), None) => return Ok(Cells::unfold(zone) & live),
            (_, Some(writer)) => {
                if let Some(zone) = writer.cite(key) {
                    return Ok(zone);
                }
            }
            (None, None) => {}
        }
        if node.left <= self.p
            && let Some(zone) = self.pairing.find(edges, live, node.unrefuted)
        {
            means.note(|frame| Step::Pairing(frame.points(self.pairing.sets())));
            return Ok(zone);
        }
        if node.is_glance {
            return Err(Miss::Unfinished);
        }
        let (moves, nodes) = (self.moves.len(), means.meter.nodes());
        let defence = self.refute_all(node, key, live, means);
        self.moves.truncate(moves);
        let nodes = means.meter.nodes() - nodes;
        match defence {
            Ok(zone) if !node.narrowed => means.tt.put(key, zone.fold(), nodes),
            Err(Miss::Failed) => means.tt.put(key, FAILED, nodes),
            _ => {}
        }
        defence
    }

    /// Fails if Maker fills an edge at once. With one stone a turn, removes the edges
    /// that a private pair of cells defends, and lists those pairs. With more,
    /// Maker could play in such a pair and elsewhere at once, so nothing is removed.
    fn simplify(&mut self, node: Node<N>) -> Result<(), Miss> {
        self.pairs.clear();
        loop {
            let is_lost = |edge: &Cells<N>| !edge.has(node.left + 1);
            if node.maker_moves && self.edges[node.start..].iter().any(is_lost) {
                return Err(Miss::Failed);
            }
            if self.p > 1 || node.left > 1 || node.narrowed {
                return Ok(());
            }
            while self.remove_paired(node) {}
            match node.maker_moves.then(|| self.force(node)).flatten() {
                Some(pair) => self.pairs.push(pair),
                None => return Ok(()),
            }
        }
    }

    /// One sweep for runs of edges that share two cells with each other and no other
    /// edge. Returns whether it found one.
    fn remove_paired(&mut self, node: Node<N>) -> bool {
        let edges = &mut self.edges[node.start..];
        self.later.resize(edges.len(), Cells::NONE);
        let mut seen = Cells::NONE;
        for (later, &edge) in self.later.iter_mut().zip(&*edges).rev() {
            *later = seen;
            seen |= edge;
        }
        let mut earlier = Cells::NONE;
        let (mut kept, mut next) = (0, 0);
        'runs: while next < edges.len() {
            let mut common = Cells::ALL - earlier;
            for (last, &edge) in edges.iter().enumerate().skip(next) {
                common &= edge;
                if !common.has(2) {
                    break;
                }
                let private = common - self.later[last];
                if private.has(2) {
                    let cells = (private - node.unrefuted).iter();
                    let cells = cells.chain((private & node.unrefuted).iter());
                    self.pairs.push(cells.take(2).collect());
                    next = last + 1;
                    continue 'runs;
                }
            }
            earlier |= edges[next];
            edges[kept] = edges[next];
            (kept, next) = (kept + 1, next + 1);
        }
        self.edges.truncate(node.start + kept);
        kept < next
    }

    /// If an edge has two cells and one is in no other edge, Maker gets the other for
    /// nothing, since Breaker must answer on the useless one. Plays that exchange.
    fn force(&mut self, node: Node<N>) -> Option<Cells<N>> {
        let edges = &self.edges[node.start..];
        let private = edges::private(edges);
        let is_free = |&edge: &Cells<N>| !edge.has(3) && !(edge & private).is_empty();
        let index = edges.iter().position(is_free)?;
        let pair = self.edges.remove(node.start + index);
        edges::fill(&mut self.edges, node.start, pair);
        Some(pair)
    }

    /// Weighs the `live` cells, and returns the total weight.
    fn weigh(&mut self, node: Node<N>, live: Cells<N>) -> u32 {
        live.iter().for_each(|cell| self.weights[cell] = 0);
        (self.scale).spread(&self.edges[node.start..], &mut self.weights)
    }

    /// Refutes each of Maker's moves. The heaviest come first, as the likeliest to break the defence.
    fn refute_all(
        &mut self,
        node: Node<N>,
        key: u64,
        live: Cells<N>,
        means: &mut Means<'_, '_, N>,
    ) -> Defence<N> {
        let total = self.weigh(node, live);
        let first = self.moves.len();
        self.push_by_weight(live);
        let moves = &mut self.moves[first..];
        if self
            .scale
            .survives(total, (moves[0] >> 16) as u32, node.left)
        {
            means.note(|_| Step::Potential(()));
            return Ok(live);
        }
        let (count, nodes) = (moves.len(), means.meter.nodes());
        if node.depth < SPREAD_DEPTH {
            moves.rotate_left(self.thread * (1 + node.depth / (2 * self.p)) % count);
        }
        let mirrors = self.mirrors(node, means.frame);
        let mut unrefuted = if node.narrowed {
            node.unrefuted & live
        } else {
            live
        };
        let mut zone = Cells::NONE;
        for i in first..first + count {
            let (weight, cell) = ((self.moves[i] >> 16) as u32, self.cell(i));
            if !unrefuted.contains(cell) {
                continue;
            }
            if node.left == 1 && self.scale.survives(total, weight, 1) {
                zone = live;
                continue;
            }
            unrefuted -= Cells::only(cell);
            let needed = self.play(Node { unrefuted, ..node }, cell, means)?;
            zone |= needed;
            unrefuted &= needed;
            // The same defence meets a dominated move, with this cell in its place.
            let dominated = edges::dominated_by(&self.edges[node.start..], cell) & unrefuted;
            if !dominated.is_empty() {
                zone |= Cells::only(cell);
                unrefuted -= dominated;
                means.note_cells(Step::Dominated, dominated);
            }
            if !mirrors.is_empty() {
                let images: Cells<N> = mirrors.iter().map(|m| usize::from(m[cell])).collect();
                zone = live;
                unrefuted -= images;
                means.note_cells(Step::Mirror, images);
            }
        }
        // With nothing tried, the defence rests on what the parent has refuted.
        let zone = if zone.is_empty() { live } else { zone };
        if let Some(writer) = &mut means.writer {
            let lemma = (!node.narrowed).then_some((key, zone));
            writer.end(lemma, means.meter.nodes() - nodes);
        }
        Ok(zone)
    }

    /// The symmetries that map the edges onto themselves.
    fn mirrors<'a>(&self, node: Node<N>, frame: &'a Frame<N>) -> Vec<&'a Vec<u16>> {
        if node.depth >= SYMMETRY_DEPTH || node.narrowed {
            return Vec::new();
        }
        let edges = &self.edges[node.start..];
        let is_symmetry = |mirror: &&Vec<u16>| {
            let image = |edge: &Cells<N>| edge.iter().map(|cell| mirror[cell].into()).collect();
            edges.iter().all(|edge| edges.contains(&image(edge)))
        };
        frame.mirrors().iter().filter(is_symmetry).collect()
    }

    /// Breaker's move. It tries only the heaviest cells: where those fail, the
    /// proof-number search is better at finding another.
    fn block(&mut self, node: Node<N>, live: Cells<N>, means: &mut Means<'_, '_, N>) -> Defence<N> {
        let total = self.weigh(node, live);
        if node.left >= self.p && total < Scale::ONE {
            means.note(|_| Step::Potential(()));
            return Ok(live);
        }
        // The order of a turn's stones is free, so Breaker may as well start with a threat.
        let edges = &self.edges[node.start..];
        let cells = match edges.iter().find(|edge| !edge.has(self.p + 1)) {
            Some(&threat) => threat,
            None if self.p == 1 && node.left == 1 => live & edges::fork_stoppers(edges),
            None => live,
        };
        let first = self.moves.len();
        self.push_by_weight(cells);
        let most = if node.left == 1 { GLANCES } else { 1 };
        self.moves.truncate(first + most);
        let defence = self.try_blocks(node, first, means);
        self.moves.truncate(first);
        defence
    }

    /// Tries the moves on the stack from `first` on. One that ends the search at once saves
    /// far more than the looking costs.
    fn try_blocks(
        &mut self,
        node: Node<N>,
        first: usize,
        means: &mut Means<'_, '_, N>,
    ) -> Defence<N> {
        let (end, writer) = (self.moves.len(), means.writer.take());
        let glance = Node {
            is_glance: true,
            ..node
        };
        let mut choices = (first..end).filter(|_| end > first + 1);
        let found = choices.find_map(|i| Some((i, self.play(glance, self.cell(i), means).ok()?)));
        means.writer = writer;
        if let Some((i, zone)) = found {
            if means.writer.is_none() {
                return Ok(zone | Cells::only(self.cell(i)));
            }
            self.moves[first..=i].rotate_right(1);
        }
        for i in (first..end).take(TRIES) {
            let (cell, mark) = (
                self.cell(i),
                means.writer.as_ref().map(|writer| writer.tape.mark()),
            );
            match self.play(node, cell, means) {
                Err(Miss::Failed) => {}
                defence => return Ok(defence? | Cells::only(cell)),
            }
            if let Some((writer, mark)) = means.writer.as_mut().zip(mark) {
                writer.rewind(mark);
            }
        }
        Err(Miss::Failed)
    }

    /// Puts `cells`, which have been weighed, on the stack of moves, the heaviest first.
    fn push_by_weight(&mut self, cells: Cells<N>) {
        let first = self.moves.len();
        let weighed = |cell| u64::from(self.weights[cell]) << 16 | cell as u64;
        self.moves.extend(cells.iter().map(weighed));
        self.moves[first..].sort_unstable_by_key(|&entry| Reverse(entry));
    }

    fn cell(&self, index: usize) -> usize {
        usize::from(self.moves[index] as u16)
    }

    /// Searches the position after the side to move takes `cell`.
    fn play(&mut self, node: Node<N>, cell: usize, means: &mut Means<'_, '_, N>) -> Defence<N> {
        if means.meter.has_reached(means.until) {
            return Err(Miss::Unfinished);
        }
        means.meter.add(1);
        let start = self.edges.len();
        self.edges.extend_from_within(node.start..);
        if node.maker_moves {
            means.note_cells(Step::Reply, Cells::only(cell));
            edges::fill(&mut self.edges, start, Cells::only(cell));
        } else {
            means.note_cells(Step::Play, Cells::only(cell));
            edges::drop_touching(&mut self.edges, start, Cells::only(cell));
        }
        let goes_on = node.left > 1;
        let child = Node {
            start,
            maker_moves: node.maker_moves == goes_on,
            left: if goes_on { node.left - 1 } else { self.p },
            depth: node.depth + 1,
            unrefuted: node.unrefuted,
            narrowed: node.maker_moves && goes_on,
            is_glance: node.is_glance,
        };
        let defence = self.search(child, means);
        self.edges.truncate(start);
        defence
    }
}
