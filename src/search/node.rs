//! One position in the search graph, with the statistics of its stones.

use smallvec::SmallVec;

use super::Params;
use super::estimate::{Estimate, Status};
use super::move_set::MoveSet;
use crate::eval::{Evaluation, Ranked};
use crate::rules::Point;

/// The stones that a node starts with, in its own memory. It takes in more when
/// the PUCT score asks for them.
pub(super) const FIRST_EDGES: usize = 9;
/// Keeps a sum of priors above zero.
const LEAST_LOG_PRIOR: f32 = -30.0;
/// A corrected value stays short of a proof's.
const SUREST: f32 = 0.995;
const RAW_ONE: f32 = i16::MAX as f32;

/// One stone from a node, valued for the side that places it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    pub(super) point: Point,
    pub(super) status: Status,
    /// Counted on the way down, which steers other threads elsewhere.
    pub(super) visits: u32,
    pub(super) value: f32,
    pub(super) draw: f32,
    /// Relative to the node's best first guess.
    pub(super) prior: f32,
}

impl Edge {
    pub(super) fn set(&mut self, estimate: Estimate) {
        (self.value, self.draw, self.status) = (estimate.value, estimate.draw, estimate.status);
    }

    /// The lower confidence bound (LCB) of its value.
    fn lcb(&self, params: &Params) -> f32 {
        let spread = (1.0 - self.draw - self.value * self.value).max(0.1).sqrt();
        self.value - params.lcb * spread / (self.visits as f32).sqrt()
    }
}

/// What is known of the turns that a node has no edge for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Rest {
    /// Some are untried, and the best of them has this prior.
    Untried(f32),
    /// All lose within the node's `rest_lost_in` turns.
    #[default]
    Lost,
    /// One may not lose: a stone barred from analysis, or a Renju pass, which is searched only
    /// once every stone has lost.
    Unknown,
    /// A Renju pass draws, since the opponent has just passed.
    Draw,
}

/// What a node wants done next.
pub(super) enum Selection {
    /// This many playouts through this stone. They have been counted.
    Follow(Edge, u32),
    /// More stones.
    Widen,
    /// Nothing: every stone is settled.
    Exhausted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) key: u64,
    pub(super) estimate: Estimate,
    pub(super) visits: u32,
    /// The visits at which the next search for a proof is due.
    pub(super) probe_at: u32,
    /// The search that last came here.
    pub(super) age: u8,
    /// 0 unless a threat rules stones out.
    rest_lost_in: u8,
    pub(super) rest: Rest,
    /// A position under threat has no meaningful one.
    evaluation: Option<Evaluation>,
    /// Its value before any correction, in `RAW_ONE`s: a node has just these two bytes to spare.
    raw_value: i16,
    top_logit: f32,
    pub(super) edges: SmallVec<[Edge; FIRST_EDGES]>,
}

/// Keeps the `count` best, in order. The earlier of equals comes first.
fn keep_best(ranked: &mut Vec<Ranked>, count: usize) {
    // Deal them into enough heaps. The least of the heaps' bests rules out most, with no branch.
    if count <= FIRST_EDGES + 1 && ranked.len() > 2 * count {
        let mut bests = [f32::MIN; FIRST_EDGES + 1];
        for deal in ranked.as_chunks::<{ FIRST_EDGES + 1 }>().0 {
            for (best, &(logit, _)) in bests.iter_mut().zip(deal) {
                *best = if logit > *best { logit } else { *best };
            }
        }
        let (bound, mut kept) = (bests.into_iter().fold(f32::MAX, f32::min), 0);
        for i in 0..ranked.len() {
            let entry = ranked[i];
            ranked[kept] = entry;
            kept += usize::from(entry.0 >= bound);
        }
        ranked.truncate(kept);
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(count);
}

impl Node {
    /// A node with no stones yet.
    pub(super) fn new(key: u64, evaluation: Option<Evaluation>) -> Node {
        Node {
            key,
            evaluation,
            raw_value: (evaluation.unwrap_or_default().value * RAW_ONE) as i16,
            rest: Rest::Untried(1.0),
            ..Node::default()
        }
    }

    /// A node whose result is known, with the stone that achieves it if one is needed.
    pub(super) fn proved(key: u64, status: Status, point: Option<Point>) -> Node {
        let mut node = Node {
            key,
            estimate: Estimate::proved(status),
            ..Node::default()
        };
        if let Some(point) = point {
            node.edge_for(point).set(Estimate::proved(status));
        }
        node
    }

    /// The edge of `point`, added if there is none.
    pub(super) fn edge_for(&mut self, point: Point) -> &mut Edge {
        let held = self.edges.iter().position(|edge| edge.point == point);
        let index = held.unwrap_or_else(|| {
            self.edges.push(Edge {
                point,
                visits: 1,
                prior: 1.0,
                ..Edge::default()
            });
            self.edges.len() - 1
        });
        &mut self.edges[index]
    }

    /// The value that the evaluator gave it, if it was asked.
    pub(super) fn raw_value(&self) -> Option<f32> {
        self.evaluation.map(|_| f32::from(self.raw_value) / RAW_ONE)
    }

    /// Adds `error` to the value that the evaluator gave it.
    pub(super) fn correct(&mut self, error: f32, params: &Params) {
        if let Some(Evaluation { value, draw }) = &mut self.evaluation {
            *value = (*value + error).clamp(-SUREST, SUREST);
            *draw = draw.min(1.0 - value.abs());
            self.update(params);
        }
    }

    /// The memory that it holds outside itself.
    pub(super) fn spilled_bytes(&self) -> usize {
        // The allocator keeps a header for each block.
        usize::from(self.edges.spilled()) * (self.edges.capacity() * size_of::<Edge>() + 16)
    }

    /// Whether a threat has narrowed its stones.
    pub(super) fn is_threatened(&self) -> bool {
        self.rest_lost_in > 0
    }

    /// Whether there is no choice left to make here.
    pub(super) fn is_forced(&self) -> bool {
        let playable = self.edges.iter().filter(|edge| edge.status.rank() >= 0);
        self.rest == Rest::Lost && playable.count() <= 1
    }

    /// Whether more playouts can change nothing.
    pub(super) fn is_settled(&self) -> bool {
        self.estimate.status.is_proved() || self.is_exhausted()
    }

    fn is_exhausted(&self) -> bool {
        let is_proved = |edge: &Edge| edge.status.is_proved();
        !matches!(self.rest, Rest::Untried(_)) && self.edges.iter().all(is_proved)
    }

    /// Takes in up to `count` more of `moves`, whose logits are in `ranked`.
    ///
    /// Two calls may be given different zones. That is sound, since the rest is only
    /// called lost once the node holds the whole of one of them.
    pub(super) fn widen(
        &mut self,
        moves: &MoveSet,
        ranked: &mut Vec<Ranked>,
        count: usize,
        (temperature, params): (f32, &Params),
    ) {
        if !matches!(self.rest, Rest::Untried(_)) {
            return;
        }
        let mut fresh = moves.points;
        if !self.edges.is_empty() {
            self.edges.iter().for_each(|edge| fresh.remove(edge.point));
            ranked.retain(|&(_, point)| fresh.contains(point));
        }
        keep_best(ranked, count + 1);
        if self.edges.is_empty() {
            self.top_logit = ranked.first().map_or(0.0, |&(logit, _)| logit);
        }
        let top_logit = self.top_logit;
        let prior = |logit: f32| {
            let log = ((logit - top_logit) / temperature).clamp(LEAST_LOG_PRIOR, -LEAST_LOG_PRIOR);
            libm::expf(log) + params.prior_floor
        };
        self.edges.reserve_exact(count.min(ranked.len()));
        self.edges
            .extend(ranked.iter().take(count).map(|&(logit, point)| Edge {
                point,
                prior: prior(logit),
                ..Edge::default()
            }));
        self.rest_lost_in = self.rest_lost_in.max(moves.others_lose_in.unwrap_or(0));
        self.rest = match ranked.get(count) {
            Some(&(logit, _)) => Rest::Untried(prior(logit)),
            None if moves.may_pass && !self.is_threatened() => Rest::Unknown,
            None => Rest::Lost,
        };
        self.update(params);
    }

    /// Drops the stones that a threat has ruled out. They are not marked as lost,
    /// which the first stone of a longer turn is not.
    pub(super) fn narrow(&mut self, moves: &MoveSet, params: &Params) {
        if self.estimate.status.is_proved() {
            return;
        }
        self.edges.retain(|edge| moves.points.contains(edge.point));
        self.rest_lost_in = self.rest_lost_in.max(moves.others_lose_in.unwrap_or(0));
        self.rest = match self.rest {
            _ if self.edges.len() == moves.points.len() => Rest::Lost,
            Rest::Untried(prior) => Rest::Untried(prior),
            _ => Rest::Untried(1.0),
        };
        self.update(params);
    }

    /// Chooses the unsettled stone with the best PUCT score, for at most `most` playouts.
    pub(super) fn select(&mut self, cpuct: f32, most: u32, params: &Params) -> Selection {
        let untried = match self.rest {
            Rest::Untried(prior) => Some(prior),
            _ => None,
        };
        let (mut total, mut seen, mut visits) = (untried.unwrap_or(0.0), 0.0, 1.0);
        for edge in self.edges.iter().filter(|edge| !edge.status.is_proved()) {
            total += edge.prior;
            visits += edge.visits as f32;
            seen += if edge.visits > 0 { edge.prior } else { 0.0 };
        }
        let aversion = params.draw_penalty * (1.0 - self.estimate.draw);
        // First-play urgency (FPU): the value of a stone that has none of its own yet.
        let fpu = self.estimate.value
            - aversion * self.estimate.draw
            - params.fpu * (seen / total).sqrt();
        let scale = cpuct * visits.sqrt() / total;
        let mut best = (f32::MIN, None);
        for (index, edge) in self.edges.iter().enumerate() {
            let value = match edge.status {
                Status::Unseen => fpu,
                Status::Open => edge.value - aversion * edge.draw,
                _ => continue,
            };
            let score = value + scale * edge.prior / (1.0 + edge.visits as f32);
            if score > best.0 {
                best = (score, Some(index));
            }
        }
        match (best.1, untried) {
            (_, Some(prior)) if fpu + scale * prior > best.0 => Selection::Widen,
            (Some(index), _) => {
                let batch = (self.edges[index].visits as f32 * params.batch) as u32;
                let batch = batch.clamp(1, most);
                Selection::Follow(self.visit(index, batch), batch)
            }
            (None, _) => Selection::Exhausted,
        }
    }

    /// Counts `playouts` that are about to go through the edge at `index`.
    pub(super) fn visit(&mut self, index: usize, playouts: u32) -> Edge {
        let edge = &mut self.edges[index];
        edge.visits = edge.visits.saturating_add(playouts);
        self.visits = self.visits.saturating_add(playouts);
        *edge
    }

    /// Takes in the latest estimate of the position after the stone on `point`.
    pub(super) fn record(&mut self, point: Point, estimate: Estimate, params: &Params) {
        if let Some(edge) = self.edges.iter_mut().find(|edge| edge.point == point)
            && !edge.status.is_proved()
            && estimate.status != Status::Unseen
        {
            edge.set(estimate);
            self.update(params);
        }
    }

    /// Whether every stone loses, so that a pass decides its value.
    pub(super) fn rests_on_a_pass(&self) -> bool {
        self.rest == Rest::Unknown && self.edges.iter().all(|edge| edge.status.rank() < 0)
    }

    /// Takes in the latest estimate of the pass on which it rests. Only a loss is a proof:
    /// what else a pass achieves depends on whether the opponent's last move was one.
    pub(super) fn record_pass(&mut self, estimate: Estimate, params: &Params) {
        match estimate.status {
            _ if !self.rests_on_a_pass() => {}
            Status::Unseen => {}
            Status::Loss(turns) => {
                (self.rest, self.rest_lost_in) = (Rest::Lost, self.rest_lost_in.max(turns));
                self.update(params);
            }
            // The opponent can always draw by passing too.
            _ => {
                self.estimate.value = estimate.value.min(0.0);
                self.estimate.draw = estimate.draw + estimate.value.max(0.0);
            }
        }
    }

    /// Recomputes the estimate from the edges. Keeping no running sum lets a
    /// refuted stone drop out, and lets transpositions share their children.
    pub(super) fn update(&mut self, params: &Params) {
        let mut weight = self.evaluation.map_or(0.0, |_| params.evaluation_visits);
        let mut sum = self.evaluation.unwrap_or_default();
        (sum.value, sum.draw) = (sum.value * weight, sum.draw * weight);
        let mut best_settled = match self.rest {
            Rest::Draw => Status::Draw,
            _ => Status::Loss(self.rest_lost_in.max(1)),
        };
        let favourite = self.favourite().map_or(0.0, |edge| edge.value);
        let mut is_exhausted = !matches!(self.rest, Rest::Untried(_));
        for edge in &self.edges {
            if edge.status == Status::Open {
                let behind = (favourite - edge.value).max(0.0);
                let share = edge.visits as f32 / (1.0 + params.value_weight * behind);
                sum.value += edge.value * share;
                sum.draw += edge.draw * share;
                weight += share;
            }
            if !edge.status.is_proved() {
                is_exhausted = false;
            } else if edge.status.rank() > best_settled.rank() {
                best_settled = edge.status;
            }
        }
        let drawn = Estimate::open(Evaluation {
            value: 0.0,
            draw: 1.0,
        });
        self.estimate = match best_settled {
            Status::Win(_) => Estimate::proved(best_settled),
            Status::Draw if is_exhausted && self.rest == Rest::Unknown => drawn,
            _ if is_exhausted && self.rest == Rest::Unknown => Estimate::open(Evaluation {
                value: -1.0,
                draw: 0.0,
            }),
            _ if is_exhausted => Estimate::proved(best_settled),
            Status::Draw if sum.value <= 0.0 => drawn,
            _ if weight == 0.0 => Estimate {
                status: Status::Unseen,
                ..self.estimate
            },
            _ => Estimate::open(Evaluation {
                value: sum.value / weight,
                draw: sum.draw / weight,
            }),
        };
    }

    /// The most visited of the stones whose result is open.
    pub(super) fn favourite(&self) -> Option<&Edge> {
        let open = self.edges.iter().filter(|edge| edge.status == Status::Open);
        open.reduce(|best, edge| {
            if edge.visits > best.visits {
                edge
            } else {
                best
            }
        })
    }

    /// The open stone to play: of those with enough visits, the one with the best LCB.
    pub(super) fn most_trusted(&self, params: &Params) -> Option<&Edge> {
        let enough = self.favourite()?.visits as f32 * params.lcb_visits;
        let open = self.edges.iter().filter(|edge| edge.status == Status::Open);
        let rivals = open.filter(|edge| edge.visits as f32 >= enough);
        rivals.min_by(|a, b| b.lcb(params).total_cmp(&a.lcb(params)))
    }

    /// The stones from best to worst. Of losses that take equally long, the one that
    /// took the most work to prove comes first, as the hardest for the opponent too.
    pub(super) fn ranking(&self, params: &Params) -> Vec<Edge> {
        let trusted = self.most_trusted(params);
        // A proved draw needs no visits: it beats the open stones unless one promises more.
        let draw_is_best = trusted.is_none_or(|edge| edge.value < 0.0);
        let key = |edge: &Edge| {
            let is_safe = edge.status == Status::Draw;
            let is_trusted = trusted.is_some_and(|trusted| trusted.point == edge.point);
            let rank = edge.status.rank();
            (rank, is_safe == draw_is_best, is_trusted, edge.visits)
        };
        let mut edges = self.edges.to_vec();
        edges.sort_by(|a, b| key(b).cmp(&key(a)).then(b.value.total_cmp(&a.value)));
        edges
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rules::testing::rng;

    #[test]
    fn the_best_stones_are_those_that_a_stable_sort_puts_first() {
        let mut rng = rng(1);
        for _ in 0..2000 {
            let (length, count) = (rng.random_range(0..120), rng.random_range(1..14));
            let logit = |i| (rng.random_range(-20..20) as f32, Point::at(i % 20, i / 20));
            let mut ranked: Vec<Ranked> = (0..length).map(logit).collect();
            let mut sorted = ranked.clone();
            sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
            keep_best(&mut ranked, count);
            assert_eq!(ranked, sorted[..count.min(length)]);
        }
    }
}
