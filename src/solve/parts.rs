//! Cutting a position into parts that are solved apart, and joining their certificates.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::PathBuf;

use super::Value;
use super::driver::{Driver, Successor};
use super::scribe::Scribe;
use crate::files;
use crate::notation::parse_color;
use crate::proof::{Reader, Step, Verified};
use crate::rules::{Color, Point, Position};
use crate::threat::Board;

/// A certificate that has been verified, of a position that follows from the one to solve.
pub(crate) struct Part {
    path: PathBuf,
    position: Position,
    value: Value,
}

/// Whether `later` has all the stones of `position`.
fn leads_to(position: &Position, later: &Position) -> bool {
    let is_kept = |color| (*position.stones(color) - *later.stones(color)).is_empty();
    Color::BOTH.into_iter().all(is_kept)
}

impl Part {
    /// The part in the file at `path`, unless it does not follow from `whole`.
    pub(crate) fn new(path: PathBuf, verified: Verified, whole: &Position) -> Option<Part> {
        let Verified {
            position, value, ..
        } = verified;
        let follows = position.rules().same_game(whole.rules()) && leads_to(whole, &position);
        follows.then_some(Part {
            path,
            position,
            value,
        })
    }

    fn value_for(&self, color: Color) -> Value {
        match self.position.to_move() == color {
            true => self.value,
            false => -self.value,
        }
    }

    /// Whether it shows that `claimant` gets at least `goal` in `position`.
    pub(super) fn proves(&self, position: &Position, claimant: Color, goal: Value) -> bool {
        let turn = |p: &Position| {
            (
                p.stone_count(),
                p.to_move(),
                p.stones_left(),
                p.just_passed(),
            )
        };
        turn(position) == turn(&self.position)
            && leads_to(position, &self.position)
            && self.value_for(claimant) >= goal
    }

    /// Copies its proof for `claimant`, which uses the checker's slots as it likes.
    pub(super) fn splice<const N: usize>(
        &self,
        claimant: Color,
        scribe: &mut Scribe<N>,
    ) -> io::Result<()> {
        let named = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {cause}", self.path.display()))
        };
        let mut file = files::open(&self.path).map_err(|error| named(&error))?;
        let (mut reader, mut is_wanted) = (Reader::new(&mut file), false);
        reader.header().map_err(|error| named(&error))?;
        while let Some(step) = reader.step().map_err(|error| named(&error))? {
            match step {
                Step::Claim(name) => is_wanted = parse_color(&name) == Some(claimant),
                step if is_wanted => scribe.write(&step),
                _ => {}
            }
        }
        scribe.forget();
        Ok(())
    }
}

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
