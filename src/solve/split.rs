//! Cutting a position into parts that are solved apart, and joining their certificates.

use std::collections::{HashSet, VecDeque};

use super::Value;
use super::driver::{Driver, Successor};
use super::part::{Part, leads_to};
use crate::rules::{Color, Point, Position};
use crate::threat::Board;

impl<const N: usize> Driver<'_, N> {
    /// The stones worth trying in `position`, the likeliest first. Where a line can be
    /// completed there is none. A pass is left to the join.
    fn branches(&mut self, position: &Position) -> Vec<Successor> {
        if position.outcome().is_some() || Board::new(position).finish().is_some() {
            return Vec::new();
        }
        let moves = self.with_worker(position, position.to_move(), |worker| worker.moves());
        let moves = moves.into_iter();
        moves
            .filter_map(|next| Successor::of(position, next.point))
            .collect()
    }

    pub(super) fn split(
        &mut self,
        position: &Position,
        count: usize,
        favoured: Option<Color>,
    ) -> Vec<Vec<Point>> {
        let mut open = VecDeque::from([(Vec::new(), position.clone())]);
        let (mut leaves, mut seen) = (Vec::new(), HashSet::new());
        while open.len() + leaves.len() < count
            && !self.account.is_spent()
            && let Some((stones, position)) = open.pop_front()
        {
            let mut branches = self.branches(&position);
            if branches.is_empty() {
                leaves.push(stones.clone());
            }
            if favoured == Some(position.to_move()) {
                branches.truncate(1);
            }
            for Successor { point, after } in branches {
                if seen.insert(Board::new(&after).key()) {
                    open.push_back((stones.iter().copied().chain(point).collect(), after));
                }
            }
        }
        leaves.extend(open.into_iter().map(|(stones, _)| stones));
        leaves
    }

    pub(super) fn join(&mut self, position: &Position) {
        while self.tables.tt.grow_towards(64 * self.parts.len() as u64) {}
        // The table does not know of a pass, which changes the value.
        let is_usable = |p: &&Part| p.position.outcome().is_none() && !p.position.just_passed();
        let parts: Vec<&Part> = self.parts.iter().filter(is_usable).collect();
        for part in &parts {
            for attacker in Color::BOTH {
                let wins = part.value_for(attacker) == Value::Win;
                self.with_worker(&part.position, attacker, |worker| worker.accept(wins));
            }
        }
        self.back_up(position, &parts, &mut HashSet::new());
    }

    /// Carries the values of `parts` up to `position`.
    fn back_up(&mut self, position: &Position, parts: &[&Part], seen: &mut HashSet<u64>) {
        let is_below = |part: &&Part| {
            position.stone_count() < part.position.stone_count()
                && leads_to(position, &part.position)
        };
        let parts: Vec<&Part> = parts.iter().copied().filter(is_below).collect();
        if parts.is_empty()
            || position.outcome().is_some()
            || self.account.is_spent()
            || !seen.insert(Board::new(position).key())
        {
            return;
        }
        for next in self.branches(position) {
            self.back_up(&next.after, &parts, seen);
        }
        for attacker in Color::BOTH {
            self.with_worker(position, attacker, |worker| worker.back_up());
        }
    }
}
