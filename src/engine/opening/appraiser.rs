//! Many short searches that share one turn's allowance.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use web_time::Instant;

use crate::engine::{Analysis, Candidate, Engine, EngineError, Watch};
use crate::rules::{Color, Opening, Point, PointSet, Position};
use crate::search::{Limits, Scope, TimeBudget};

/// The nodes that each entrant of a field should have on average.
const NODES_EACH: u64 = 1_000;
/// A low guess, which only sizes a field.
const NODES_PER_SECOND: f64 = 3e5;
const LARGEST_FIELD: u64 = 128;
/// The farthest that a random stone lies from another.
const REACH: usize = 5;

pub(super) type Appraised<T> = Result<T, EngineError>;

pub(super) struct Appraiser<'a> {
    pub(super) engine: &'a mut Engine,
    watch: Watch<'a>,
    start: Instant,
    limits: Limits,
    nodes: u64,
}

impl<'a> Appraiser<'a> {
    pub(super) fn new<'w: 'a>(
        engine: &'a mut Engine,
        limits: Limits,
        watch: &Watch<'w>,
    ) -> Appraiser<'a> {
        Appraiser {
            engine,
            watch: watch.silent(),
            start: Instant::now(),
            limits,
            nodes: 0,
        }
    }

    /// This part, from 0 to 1, of what is left of the allowance.
    pub(super) fn share(&self, part: f64) -> Limits {
        let left = |time: TimeBudget| time.target.saturating_sub(self.start.elapsed());
        let nodes = |most: u64| (most.saturating_sub(self.nodes) as f64 * part) as u64;
        Limits {
            time: (self.limits.time).map(|time| TimeBudget::fixed(left(time).mul_f64(part))),
            nodes: self.limits.nodes.map(nodes),
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        let Limits { time, nodes } = self.share(1.0);
        self.watch.is_stopped() || nodes == Some(0) || time.is_some_and(|t| t.target.is_zero())
    }

    /// How many alternatives the rest of the allowance can compare.
    pub(super) fn field_size(&self) -> usize {
        let Limits { time, nodes } = self.share(1.0);
        let by_time = time.map(|time| (time.target.as_secs_f64() * NODES_PER_SECOND) as u64);
        let nodes = nodes.into_iter().chain(by_time).min().unwrap_or(u64::MAX);
        (nodes / NODES_EACH).clamp(2, LARGEST_FIELD) as usize
    }

    pub(super) fn search(
        &mut self,
        position: &Position,
        mut limits: Limits,
        scope: Scope,
    ) -> Appraised<Analysis> {
        limits.nodes = limits.nodes.map(|nodes| nodes.max(1));
        let watch = self.watch.silent();
        let found = self.engine.analyse(position, limits, scope, watch)?;
        let analysis = found.analysis.unwrap_or_default();
        self.nodes += analysis.nodes;
        Ok(analysis)
    }

    /// Black's expected score.
    pub(super) fn value(&mut self, position: &Position, limits: Limits) -> Appraised<f32> {
        if let Some(outcome) = position.outcome() {
            return Ok(outcome.winner().map_or(0.5, |color| [1.0, 0.0][color]));
        }
        if let Some(rate) = (self.engine.options.book()).and_then(|book| book.rate(position)) {
            return Ok(rate);
        }
        let found = self.search(position, limits, Scope::default())?;
        Ok(seen_by(position.to_move(), found.win_rate()))
    }

    /// Up to `count` next stones outside `barred`, the highest win rate first.
    pub(super) fn best(
        &mut self,
        position: &Position,
        limits: Limits,
        count: usize,
        barred: PointSet,
    ) -> Appraised<Vec<Candidate>> {
        let scope = Scope {
            barred,
            candidates: count,
            ..Scope::default()
        };
        let mut best = self.search(position, limits, scope)?.candidates;
        best.truncate(count);
        best.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
        Ok(best)
    }

    /// Successive halving: each round has an equal part of the allowance, and drops the worse
    /// half of `field`. `judge` gives an entrant's merit, and what else it found. The first of
    /// equals wins, and an empty field has no winner.
    pub(super) fn winner<T, F>(
        &mut self,
        mut field: Vec<T>,
        mut judge: impl FnMut(&mut Self, &T, f64) -> Appraised<(f32, F)>,
    ) -> Appraised<Option<(T, F)>> {
        loop {
            let size = field.len();
            let rounds = size.max(2).next_power_of_two().ilog2() as usize;
            let mut judged = Vec::new();
            for (index, entrant) in field.into_iter().enumerate() {
                let (merit, found) = judge(self, &entrant, 1.0 / (size * rounds - index) as f64)?;
                judged.push((merit, entrant, found));
                if self.is_spent() {
                    break;
                }
            }
            judged.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut ranked = judged
                .into_iter()
                .map(|(_, entrant, found)| (entrant, found));
            if rounds == 1 || self.is_spent() {
                return Ok(ranked.next());
            }
            field = ranked
                .take(size.div_ceil(2))
                .map(|(entrant, _)| entrant)
                .collect();
        }
    }

    /// Up to `size` ways to place `count` stones where `opening` allows them: the starts of the
    /// search's best lines, and random ones.
    pub(super) fn field(
        &mut self,
        position: &Position,
        opening: &Opening,
        count: usize,
        size: usize,
    ) -> Appraised<Vec<Vec<Point>>> {
        let mut field: Vec<Vec<Point>> = Vec::new();
        if position.stone_count() > 0 {
            let (limits, barred) = (self.share(0.125), opening.barred(position));
            for best in self.best(position, limits, size.div_ceil(count), barred)? {
                let line = best.line.iter().map(|&(_, point)| point);
                field.push(line.take(count).collect());
            }
        }
        for _ in field.len()..size {
            field.push(self.cluster(position, opening, count));
        }
        // Fewer stones will do only if nothing else is left, as when they end the game.
        let most = field.iter().map(Vec::len).max();
        let mut seen = std::collections::HashSet::new();
        field.retain(|stones| Some(stones.len()) == most && seen.insert(stones.clone()));
        Ok(field)
    }

    /// Random stones, each near an earlier one if `opening` allows that.
    pub(super) fn cluster(
        &mut self,
        position: &Position,
        opening: &Opening,
        count: usize,
    ) -> Vec<Point> {
        let (rng, mut position) = (&mut self.engine.rng, position.clone());
        let mut stones = Vec::new();
        while stones.len() < count {
            let allowed: Vec<Point> = opening.allowed(&position).collect();
            let placed = *position.stones(Color::Black) | *position.stones(Color::White);
            let (anchor, reach) = (placed.iter().choose(rng), rng.random_range(1..=REACH));
            let is_near = |point: &&Point| anchor.is_some_and(|a| a.distance(**point) <= reach);
            let near = allowed.iter().filter(is_near).choose(rng);
            match near.or_else(|| allowed.choose(rng)) {
                Some(&point) if position.place(point).is_ok() => stones.push(point),
                _ => break,
            }
        }
        stones
    }
}

/// Turns Black's expected score into `color`'s, or back.
pub(super) fn seen_by(color: Color, score: f32) -> f32 {
    [score, 1.0 - score][color]
}
