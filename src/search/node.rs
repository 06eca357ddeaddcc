//! One position in the search graph, with the statistics of its best few stones.

use super::estimate::{Estimate, Status};
use crate::eval::Ranked;
use crate::rules::{Point, PointSet};
use crate::threat::ForcedWin;

/// The stones that a node holds at once. Refuted ones make room for the next best.
pub(super) const EDGES: usize = 20;

// These three were tuned together in matches.
/// Flattens the evaluation's priors.
const TEMPERATURE: f32 = 1.5;
/// How much worse than the node an untried stone is assumed to be, once the likely ones are tried.
const UNSEEN_PENALTY: f32 = 0.06;
/// How fast a stone's say in its node's value shrinks as it falls behind the favourite.
const DISTRUST: f32 = 7.0;

/// One stone from a node, valued for the side that places it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    pub(super) point: Point,
    pub(super) status: Status,
    /// Counted on the way down, which steers other threads elsewhere.
    pub(super) visits: u32,
    pub(super) value: f32,
    /// Relative to the node's best first guess.
    pub(super) prior: f32,
}

/// What is known of the stones that a node does not hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Rest {
    /// Nothing: the node is new.
    #[default]
    Unranked,
    /// Those that rank below this one are untried.
    Below(Ranked),
    /// All lose within the node's `rest_lost_in` turns.
    Lost,
    /// All lose, but a Renju pass may not.
    Pass,
}

/// The stones worth trying in a position.
pub(super) struct Options<'a> {
    pub(super) ranked: &'a mut Vec<Ranked>,
    /// The turns within which every other stone loses, if a threat rules any out.
    pub(super) others_lose_in: Option<u8>,
    pub(super) may_pass: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) key: u64,
    pub(super) estimate: Estimate,
    pub(super) visits: u32,
    /// The search that last came here.
    pub(super) age: u8,
    len: u8,
    rest_lost_in: u8,
    rest: Rest,
    static_value: f32,
    top_logit: f32,
    edges: [Edge; EDGES],
}

/// Higher logits first; the point breaks ties, so that the order is total and repeatable.
fn by_rank(a: &Ranked, b: &Ranked) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

impl Node {
    pub(super) fn new(key: u64, static_value: f32, options: Options<'_>) -> Node {
        let logits = options.ranked.iter().map(|&(logit, _)| logit);
        let mut node = Node {
            key,
            static_value,
            top_logit: logits.fold(f32::MIN, f32::max),
            ..Node::default()
        };
        node.refill(options);
        node
    }

    /// A node whose result is known, with the stone that achieves it if one is needed.
    pub(super) fn proved(key: u64, status: Status, point: Option<Point>) -> Node {
        let mut node = Node {
            key,
            estimate: Estimate::proved(status),
            len: point.is_some().into(),
            rest: Rest::Lost,
            ..Node::default()
        };
        node.edges[0] = Edge {
            point: point.unwrap_or_default(),
            status,
            visits: 1,
            value: node.estimate.value,
            prior: 1.0,
        };
        node
    }

    pub(super) fn won(key: u64, win: ForcedWin) -> Node {
        Node::proved(key, Status::Win(win.turns), win.turn.first().copied())
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges[..usize::from(self.len)]
    }

    fn has_untried(&self) -> bool {
        matches!(self.rest, Rest::Below(_))
    }

    /// Whether so many stones are settled that the next best should replace them.
    pub(super) fn wants_refill(&self) -> bool {
        let open = || self.edges().iter().filter(|edge| !edge.status.is_proved());
        self.has_untried() && open().count() < EDGES / 2
    }

    /// Whether there is no choice left to make here.
    pub(super) fn is_forced(&self) -> bool {
        let playable = self.edges().iter().filter(|edge| edge.status.rank() >= 0);
        !self.has_untried() && playable.count() <= 1
    }

    /// Whether every stone loses and a pass is not known to.
    pub(super) fn should_pass(&self) -> bool {
        self.rest == Rest::Pass && self.edges().iter().all(|edge| edge.status.rank() < 0)
    }

    /// Drops all settled stones but the best, and takes in the next untried ones.
    ///
    /// Two calls may be given different zones. That is sound: a stone that
    /// either of them leaves out loses.
    pub(super) fn refill(&mut self, options: Options<'_>) {
        let ranked = options.ranked;
        match self.rest {
            Rest::Unranked => {}
            Rest::Below(last) => ranked.retain(|option| by_rank(&last, option).is_lt()),
            Rest::Lost | Rest::Pass => return,
        }
        let (old, len) = (self.edges, usize::from(self.len));
        let settled = old[..len].iter().filter(|edge| edge.status.is_proved());
        let best_settled = settled.max_by_key(|edge| (edge.status.rank(), edge.visits));
        let open = old[..len].iter().filter(|edge| !edge.status.is_proved());
        self.len = 0;
        open.chain(best_settled).for_each(|&edge| self.push(edge));

        let room = EDGES - usize::from(self.len);
        if room == 0 {
            return;
        }
        self.rest_lost_in = self.rest_lost_in.max(options.others_lose_in.unwrap_or(0));
        self.rest = if ranked.len() > room {
            let last = *ranked.select_nth_unstable_by(room - 1, by_rank).1;
            ranked.truncate(room);
            Rest::Below(last)
        } else if options.may_pass && self.rest_lost_in == 0 {
            Rest::Pass
        } else {
            Rest::Lost
        };
        ranked.sort_unstable_by(by_rank);
        for &(logit, point) in ranked.iter() {
            let prior = libm::expf(((logit - self.top_logit) / TEMPERATURE).clamp(-30.0, 30.0));
            self.push(Edge {
                point,
                prior,
                ..Edge::default()
            });
        }
        self.update();
    }

    /// Marks the stones outside `zone` as lost within `turns`.
    pub(super) fn exclude_outside(&mut self, zone: &PointSet, turns: u8) {
        let lost = Estimate::proved(Status::Loss(turns));
        for edge in &mut self.edges[..usize::from(self.len)] {
            if !edge.status.is_proved() && !zone.contains(edge.point) {
                (edge.value, edge.status) = (lost.value, lost.status);
            }
        }
        self.rest_lost_in = self.rest_lost_in.max(turns);
        self.update();
    }

    fn push(&mut self, edge: Edge) {
        self.edges[usize::from(self.len)] = edge;
        self.len += 1;
    }

    /// Chooses the unsettled stone to explore and counts a visit to it. `noise`
    /// is a share of attention for each slot, taken from the priors.
    pub(super) fn select(
        &mut self,
        exploration: f32,
        noise: Option<&[f32; EDGES]>,
    ) -> Option<Edge> {
        let (mut total, mut seen, mut visits) = (0.0, 0.0, 1.0);
        for edge in self.edges().iter().filter(|edge| !edge.status.is_proved()) {
            total += edge.prior;
            visits += edge.visits as f32;
            seen += if edge.visits > 0 { edge.prior } else { 0.0 };
        }
        let scale = 1.0 / total;
        let unseen_value = self.estimate.value - UNSEEN_PENALTY * (seen * scale).sqrt();
        let exploration = exploration * visits.sqrt();
        let mut best = (f32::MIN, None);
        for (slot, edge) in self.edges().iter().enumerate() {
            let value = match edge.status {
                Status::Unseen => unseen_value,
                Status::Open => edge.value,
                _ => continue,
            };
            let prior = edge.prior * scale + noise.map_or(0.0, |noise| noise[slot]);
            let urgency = value + exploration * prior / (1.0 + edge.visits as f32);
            if urgency > best.0 {
                best = (urgency, Some(slot));
            }
        }
        let edge = &mut self.edges[best.1?];
        edge.visits = edge.visits.saturating_add(1);
        self.visits = self.visits.saturating_add(1);
        Some(*edge)
    }

    /// Takes in the latest estimate of the position after the stone on `point`.
    pub(super) fn record(&mut self, point: Point, estimate: Estimate) {
        let edges = &mut self.edges[..usize::from(self.len)];
        if let Some(edge) = edges.iter_mut().find(|edge| edge.point == point)
            && !edge.status.is_proved()
            && !self.estimate.status.is_proved()
        {
            (edge.value, edge.status) = (estimate.value, estimate.status);
            self.update();
        }
    }

    /// Recomputes the estimate from the edges. Keeping no running sum lets a
    /// refuted stone drop out, and lets transpositions share their children.
    fn update(&mut self) {
        let (mut sum, mut weight) = (self.static_value, 1.0);
        let mut best_settled = Status::Loss(self.rest_lost_in.max(1));
        let favourite = self.favourite().map_or(0.0, |edge| edge.value);
        let mut all_settled = !self.has_untried();
        for edge in self.edges() {
            if edge.status == Status::Open {
                let behind = (favourite - edge.value).max(0.0);
                let say = edge.visits as f32 / (1.0 + DISTRUST * behind);
                sum += edge.value * say;
                weight += say;
            }
            if !edge.status.is_proved() {
                all_settled = false;
            } else if edge.status.rank() > best_settled.rank() {
                best_settled = edge.status;
            }
        }
        self.estimate = match best_settled {
            Status::Win(_) => Estimate::proved(best_settled),
            Status::Loss(_) if all_settled && self.rest == Rest::Pass => Estimate::open(0.0),
            _ if all_settled => Estimate::proved(best_settled),
            Status::Draw => Estimate::open((sum / weight).max(0.0)),
            _ => Estimate::open(sum / weight),
        };
    }

    /// The most visited of the stones whose result is open.
    fn favourite(&self) -> Option<&Edge> {
        let is_open = |edge: &&Edge| edge.status == Status::Open;
        self.edges()
            .iter()
            .filter(is_open)
            .max_by_key(|edge| edge.visits)
    }

    /// The stones from best to worst.
    pub(super) fn ranking(&self) -> Vec<Edge> {
        // A proved draw needs no visits: it beats the open stones unless the favourite promises more.
        let draw_is_best = self.favourite().is_none_or(|edge| edge.value < 0.0);
        let key = |edge: &Edge| {
            let safe = edge.status == Status::Draw;
            (edge.status.rank(), safe == draw_is_best, edge.visits)
        };
        let mut edges = self.edges().to_vec();
        edges.sort_by(|a, b| key(b).cmp(&key(a)).then(b.value.total_cmp(&a.value)));
        edges
    }
}
