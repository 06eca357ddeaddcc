//! Choosing the winner's quiet stones so that the proof stays small.
//!
//! The stone with the best win rate may have a proof ten times the size of another's: a win rate
//! follows the best reply, and a proof must refute them all. So this is a proof-number search
//! over the likeliest few stones of each side. Its numbers are estimates of the nodes that the
//! proof will take, and each of its expansions is a short playing search.

use std::collections::HashMap;

use super::driver::Driver;
use super::guide::after;
use crate::rules::{Color, Point, PointSet, Position};
use crate::search::{Candidate, Scope, Verdict};
use crate::threat::Board;

/// The nodes of an expansion. The winner has as many again for a win by threats.
const EXPANSION_NODES: u64 = 15_000;
/// The stones that are weighed for the loser, and for the winner.
const WIDTHS: [usize; 2] = [10, 5];
/// An unexpanded stone costs this, over the odds of a win.
const EVEN_COST: f32 = 150e6;
/// What refuting the loser's other stones costs.
const OTHERS_COST: f32 = 100e3;
/// At these odds a stone is given up.
const HOPELESS: f32 = 1.5;

#[derive(Clone, Copy)]
struct Estimate {
    /// The nodes that the proof will take.
    cost: f32,
    /// Whether more expansions may change that.
    is_open: bool,
}

impl Estimate {
    const FAILED: Estimate = Estimate {
        cost: f32::INFINITY,
        is_open: false,
    };
}

struct Node {
    is_winners: bool,
    stones: Vec<(Point, Estimate)>,
    /// The nodes spent on it and below it.
    spent: u64,
}

impl Node {
    /// The winner's cheapest stone, or the loser's dearest open one.
    fn leading(&self) -> Option<(Point, Estimate)> {
        let by_cost = |a: &(Point, Estimate), b: &(Point, Estimate)| a.1.cost.total_cmp(&b.1.cost);
        let stones = self.stones.iter().copied();
        match self.is_winners {
            true => stones.min_by(by_cost),
            false => stones.filter(|stone| stone.1.is_open).max_by(by_cost),
        }
    }

    fn estimate(&self) -> Estimate {
        if self.is_winners {
            return self.leading().map_or(Estimate::FAILED, |stone| stone.1);
        }
        let cost = OTHERS_COST + self.stones.iter().map(|stone| stone.1.cost).sum::<f32>();
        Estimate {
            cost,
            is_open: cost.is_finite() && self.leading().is_some(),
        }
    }

    fn set(&mut self, point: Point, estimate: Estimate) {
        let held = self.stones.iter_mut().filter(|stone| stone.0 == point);
        held.for_each(|stone| stone.1 = estimate);
    }
}

pub(super) struct Plan {
    winner: Color,
    /// The log-odds by which the playing search lowers the winner's chances.
    handicap: f32,
    nodes: HashMap<u64, Node>,
}

impl Plan {
    pub(super) fn new(winner: Color, handicap: f32) -> Plan {
        Plan {
            winner,
            handicap,
            nodes: HashMap::new(),
        }
    }

    /// The stone whose proof looks smallest, other than those `tried`, and the nodes behind that
    /// choice. They may be as many as the proof's, but past `patience` there is no choice.
    pub(super) fn choose<const N: usize>(
        &mut self,
        driver: &mut Driver<N>,
        position: &Position,
        (tried, patience): (PointSet, u64),
    ) -> Option<(Point, u64)> {
        let key = Board::new(position).key();
        while !driver.account.is_spent() {
            if let Some(node) = self.nodes.get_mut(&key) {
                (tried.iter()).for_each(|point| node.set(point, Estimate::FAILED));
                let (point, Estimate { cost, is_open }) = node.leading()?;
                if !is_open || node.spent as f32 >= cost {
                    let stone = position.stone_count() + 1;
                    log::info!("stone {stone}: {point} may take {cost:.0} nodes");
                    return cost.is_finite().then_some((point, node.spent));
                } else if node.spent > patience {
                    log::info!("stone {}: given up", position.stone_count() + 1);
                    break;
                }
            }
            self.deepen(driver, position);
        }
        None
    }

    /// Expands the most-proving node at or below `position`.
    fn deepen<const N: usize>(&mut self, driver: &mut Driver<N>, position: &Position) -> Estimate {
        let (key, before) = (Board::new(position).key(), driver.account.nodes());
        let mut node = match self.nodes.remove(&key) {
            None => self.expand(driver, position),
            Some(mut node) => {
                if let Some((point, _)) = node.leading().filter(|stone| stone.1.is_open) {
                    let next = after(position, &[point]).expect("an empty point");
                    node.set(point, self.deepen(driver, &next));
                }
                node
            }
        };
        node.spent += driver.account.nodes() - before;
        let estimate = node.estimate();
        self.nodes.insert(key, node);
        estimate
    }

    fn expand<const N: usize>(&self, driver: &mut Driver<N>, position: &Position) -> Node {
        let is_winners = position.to_move() == self.winner;
        let width = WIDTHS[usize::from(is_winners)];
        if is_winners {
            driver.consult(EXPANSION_NODES, |searcher, request| {
                searcher.prove(position, request)
            });
        }
        let candidates = driver.consult(EXPANSION_NODES, |searcher, request| {
            request.scope = Some(Scope {
                candidates: width,
                ..Scope::default()
            });
            let found = searcher.search(position, request).analysis;
            (found.candidates, found.nodes)
        });
        let stones = candidates.iter().take(width);
        Node {
            is_winners,
            stones: Vec::from_iter(stones.map(|c| (c.point, self.guess(c, is_winners)))),
            spent: 0,
        }
    }

    fn guess(&self, stone: &Candidate, is_winners: bool) -> Estimate {
        let rate = [1.0 - stone.win_rate, stone.win_rate][usize::from(is_winners)];
        let odds = rate / (1.0 - rate) * libm::expf(self.handicap);
        if odds <= HOPELESS || stone.verdict == Some(Verdict::Draw) {
            return Estimate::FAILED;
        }
        Estimate {
            cost: EVEN_COST / odds,
            is_open: stone.verdict.is_none(),
        }
    }
}
