//! Growing a book by drop-out expansion (Lincke, 2000).
//!
//! The book is the searched positions below a root. Each round backs their values and proofs up,
//! and searches the unsearched positions that cost least to reach. A stone costs one, and more the
//! more it gives away, so good lines grow deep and poor ones drop out. All state is in the
//! database, so a run can be stopped, resumed, or joined with another.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::db::{Batch, Database, DbError, Key};
use crate::engine::{Candidate, Engine, EngineError, Kept, Options, Query, Verdict, Watch};
use crate::files::FileError;
use crate::rules::{Color, Point, Position};

/// The stones that get a fair share of each search.
const BREADTH: usize = 4;
/// The cost of a stone, and the further cost of giving away a sure win by it.
const STONE_COST: f32 = 100.0;
const LOSS_COST: f32 = 2500.0;
/// A round searches one position for so many that the book has.
const ROUND_SHARE: usize = 40;

#[derive(Debug, thiserror::Error)]
pub(crate) enum GrowError {
    #[error(transparent)]
    Database(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// The searched positions by their keys, each in the orientation in which it was first met.
#[derive(Default)]
struct Book(HashMap<Vec<u8>, (Position, Kept)>);

fn after(position: &Position, candidate: &Candidate) -> Option<Position> {
    let mut next = position.clone();
    next.place(candidate.point).ok()?;
    next.outcome().is_none().then_some(next)
}

fn is_lost(candidate: &Candidate) -> bool {
    matches!(candidate.verdict, Some(Verdict::Loss(_)))
}

impl Book {
    /// Reads what is below `position`, and stores what that shows of it. Returns its search, if
    /// that is proved or has at least `nodes`.
    fn back_up(
        &mut self,
        batch: Batch,
        position: &Position,
        nodes: u64,
    ) -> Result<Option<Kept>, DbError> {
        let is_deep = |kept: &Kept| {
            kept.analysis.verdict.is_some() || kept.is_grown || kept.analysis.nodes >= nodes
        };
        let Some(old) = Kept::load(batch, position)?.filter(is_deep) else {
            return Ok(None);
        };
        let (key, mut kept) = (Key::of(position).bytes, old.clone());
        if self.0.contains_key(&key) {
            return Ok(Some(kept));
        }
        let mut rests = HashMap::new();
        let open = kept.analysis.candidates.iter_mut();
        for candidate in open.filter(|one| one.verdict.or(old.analysis.verdict).is_none()) {
            if let Some(next) = after(position, candidate)
                && let Some(below) = self.back_up(batch, &next, nodes)?
            {
                let goes_on = next.to_move() == position.to_move();
                take_in(candidate, position.to_move(), &below, goes_on);
                rests.insert(
                    candidate.point,
                    if goes_on { below.turn } else { Vec::new() },
                );
            }
        }
        if !rests.is_empty() {
            choose(&mut kept, rests);
        }
        if kept != old {
            kept.clone().store(batch, position)?;
        }
        self.0.insert(key, (position.clone(), kept.clone()));
        Ok(Some(kept))
    }

    /// The `count` cheapest positions that need a search: new ones, and those whose stones all lose.
    fn leaves(&self, root: &Position, count: usize) -> Vec<(Position, Option<Kept>)> {
        let (mut leaves, mut seen) = (Vec::new(), HashSet::new());
        let (mut positions, mut heap) = (vec![root.clone()], BinaryHeap::from([Reverse((0, 0))]));
        while let Some(Reverse((cost, index))) = heap.pop().filter(|_| leaves.len() < count) {
            let key = Key::of(&positions[index]).bytes;
            match self.0.get(&key) {
                _ if !seen.insert(key) => {}
                None => leaves.push((positions[index].clone(), None)),
                Some((_, kept)) if kept.analysis.verdict.is_some() => {}
                // In Renju a pass is left, and the book has no place for one.
                Some((position, kept))
                    if kept.analysis.candidates.iter().all(is_lost)
                        && !position.rules().allows_pass() =>
                {
                    leaves.push((position.clone(), Some(kept.clone())));
                }
                Some((position, kept)) => {
                    for candidate in kept
                        .analysis
                        .candidates
                        .iter()
                        .filter(|one| one.verdict.is_none())
                    {
                        let loss = (kept.analysis.win_rate() - candidate.win_rate).max(0.0);
                        if let Some(next) = after(position, candidate) {
                            heap.push(Reverse((
                                cost + (STONE_COST + LOSS_COST * loss) as u32,
                                positions.len(),
                            )));
                            positions.push(next);
                        }
                    }
                }
            }
        }
        leaves
    }
}

/// Ranks the candidates anew, given the rest of the turn after each that has had its own search.
fn choose(kept: &mut Kept, mut rests: HashMap<Point, Vec<Point>>) {
    kept.searched = rests.keys().copied().collect();
    kept.searched.sort();
    let mut candidates = kept.analysis.candidates.clone();
    candidates.sort_by_key(|one| {
        let turns = match one.verdict {
            Some(Verdict::Win(turns)) => turns,
            _ => 0,
        };
        Reverse((
            kept.trusts(one) && !is_lost(one),
            one.win_rate.to_bits(),
            Reverse(turns),
        ))
    });
    let best = &candidates[0];
    let own = best.line.chunk_by(|a, b| a.0 == b.0).take(1).flatten();
    let rest = rests.remove(&best.point);
    let rest = rest.unwrap_or_else(|| own.skip(1).map(|&(_, point)| point).collect());
    kept.turn = [vec![best.point], rest].concat();
    kept.analysis.verdict = best
        .verdict
        .filter(|verdict| matches!(verdict, Verdict::Win(_)));
    (kept.analysis.candidates, kept.is_grown) = (candidates, true);
}

/// Gives `mover`'s stone the value of the search after it, in which its turn `goes_on` or has ended.
fn take_in(candidate: &mut Candidate, mover: Color, below: &Kept, goes_on: bool) {
    let (found, rate) = (&below.analysis, below.analysis.win_rate());
    candidate.win_rate = if goes_on { rate } else { 1.0 - rate };
    candidate.draw_rate = found.draw_rate();
    let line = found.candidates.first().map_or(&[][..], |best| &best.line);
    candidate.line = [&[(mover, candidate.point)], line].concat();
    candidate.verdict = found.verdict.map(|verdict| match (goes_on, verdict) {
        (false, Verdict::Win(turns)) => Verdict::Loss(turns),
        (false, Verdict::Loss(turns)) => Verdict::Win(turns + 1),
        _ => verdict,
    });
}

/// The state of a growing book.
pub(crate) struct Growth {
    /// Positions that this run has searched and stored.
    pub(crate) searched: u64,
    /// Positions in the book below the root, when it was last backed up.
    pub(crate) size: usize,
    pub(crate) root: Option<Kept>,
}

pub(crate) struct Grower<'a> {
    pub(crate) database: &'a Database,
    pub(crate) root: Position,
    pub(crate) options: Options,
    /// For each position.
    pub(crate) nodes: u64,
    pub(crate) stop: &'a AtomicBool,
}

impl Grower<'_> {
    /// Grows until `goes_on` says no, the flag is raised, or nothing below the root is left open.
    pub(crate) fn run(
        &self,
        mut goes_on: impl FnMut(&Growth) -> bool,
    ) -> Result<Growth, GrowError> {
        let (mut engine, mut searched, mut is_done) = (Engine::new(self.options.clone()), 0, false);
        loop {
            let mut book = Book::default();
            let root = self
                .database
                .write(|batch| book.back_up(batch, &self.root, self.nodes))?;
            let mut growth = Growth {
                searched,
                size: book.0.len(),
                root,
            };
            let leaves = book.leaves(&self.root, 1 + growth.size / ROUND_SHARE);
            if is_done || leaves.is_empty() {
                return Ok(growth);
            }
            for (position, lost) in leaves {
                is_done = !goes_on(&growth) || !self.search(&mut engine, &position, lost)?;
                if is_done {
                    break;
                }
                growth.searched += 1;
            }
            searched = growth.searched;
        }
    }

    /// Searches a new position, or the other stones of one whose known ones are `lost`. Returns
    /// `false`, and stores nothing, if it was stopped.
    fn search(
        &self,
        engine: &mut Engine,
        position: &Position,
        lost: Option<Kept>,
    ) -> Result<bool, GrowError> {
        let known = lost.iter().flat_map(|kept| &kept.analysis.candidates);
        let mut query = Query::of_nodes(self.nodes);
        (query.candidates, query.avoid) = (BREADTH, known.map(|one| one.point).collect());
        engine.load(position.clone().into());
        let found = match engine.query(position.to_move(), &query, Watch::until(self.stop)) {
            Err(EngineError::NothingAllowed) => None,
            found => Some(Kept::new(&found?, BREADTH, position, &self.options)),
        };
        if self.stop.load(Ordering::Relaxed) {
            return Ok(false);
        }
        let Some(mut kept) = found.clone().or(lost.clone()) else {
            return Ok(false);
        };
        // A search may end early with nothing left to try.
        kept.is_grown = lost.is_some() || kept.analysis.nodes < self.nodes;
        if let Some(lost) = lost.filter(|_| kept.analysis.verdict.is_none()) {
            kept.analysis.nodes = kept.analysis.nodes.max(lost.analysis.nodes);
            let candidates = &mut kept.analysis.candidates;
            candidates.extend(
                lost.analysis
                    .candidates
                    .into_iter()
                    .filter(|_| found.is_some()),
            );
            kept.analysis.verdict = all_lose(candidates);
        }
        Ok(self
            .database
            .write(|batch| kept.store(batch, position))
            .map(|()| true)?)
    }
}

/// The position's loss, given `candidates` that start with the best of all its stones.
fn all_lose(candidates: &[Candidate]) -> Option<Verdict> {
    let turns = |candidate: &Candidate| match candidate.verdict {
        Some(Verdict::Loss(turns)) => Some(turns),
        _ => None,
    };
    let most = candidates
        .iter()
        .map(turns)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max();
    most.map(Verdict::Loss)
}
