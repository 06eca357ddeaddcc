//! Depth-first proof-number search of the real game, one stone a step.
//!
//! A node's two numbers guess the work left to prove that the attacker wins and
//! that it does not. The search stays in a subtree while that looks cheapest. Only a
//! zero, which comes from the rules or from another proof, ever decides anything.

use std::sync::atomic::Ordering::Relaxed;

use super::frame::Frame;
use super::maker_breaker::{GLANCES, HOPELESS, MakerBreaker, Means, Miss, UNLIKELY};
use super::meter::Meter;
use super::moves::{Move, MoveGen};
use super::proof_writer::ProofWriter;
use super::tt::Tt;
use crate::rules::{Color, Point, PointSet, Rules};
use crate::threat::{Board, Effort, Vcf};

/// The effort of the VCF search at every node.
pub(super) const EFFORT: Effort = Effort {
    turns: 16,
    detours: 2,
    nodes: 100,
    generous: false,
};

/// This search gets one node for this many while the root's defence is unfinished.
const ROOT_SHARE: u64 = 16;
/// One node in this many is kept from the root's favourite move.
const OPEN_SHARE: u64 = 3;
/// A leaf's defence may take the budget divided by this.
const LEAF_SHARE: u64 = 256;
/// The number of the heaviest move before it is searched, and the power of
/// lightness by which those of the others grow.
const FIRST_COST: f32 = 20.0;
const STEEPNESS: i32 = 4;
/// A child is searched until it costs `1 / PATIENCE` more than the runner-up.
const PATIENCE: u32 = 2;

const BITS: u32 = 28;
const INFINITE: u32 = (1 << BITS) - 1;

/// The [`Entry::tried`] of a node where no budget would find a defence.
const NEVER_AGAIN: u32 = u64::BITS;
/// That of a node where one was found.
const HELD: u32 = NEVER_AGAIN + 1;
/// The nodes that reach a defence, or a failure, that the table has.
const GLANCE: u64 = 2 * (Rules::MAX_TURN + GLANCES) as u64;

/// The work left to reach each answer: no at index 0, yes at index 1.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Numbers([u32; 2]);

impl Numbers {
    const UNLIMITED: Numbers = Numbers([INFINITE; 2]);

    fn proved(answer: bool) -> Numbers {
        Numbers::towards(answer, 0, INFINITE)
    }

    /// `wanted` for the answer `goal`, and `other` for its opposite.
    fn towards(goal: bool, wanted: u32, other: u32) -> Numbers {
        Numbers(if goal {
            [other, wanted]
        } else {
            [wanted, other]
        })
    }

    fn to(self, answer: bool) -> u32 {
        self.0[usize::from(answer)]
    }

    fn answer(self) -> Option<bool> {
        [false, true]
            .into_iter()
            .find(|&answer| self.to(answer) == 0)
    }
}

/// What the table holds for a node.
#[derive(Clone, Copy)]
struct Entry {
    numbers: Numbers,
    /// The bit length of the largest budget with which a defence has been looked for.
    tried: u32,
}

impl Entry {
    fn pack(self) -> u64 {
        let [no, yes] = self.numbers.0.map(u64::from);
        (u64::from(self.tried) << BITS | yes) << BITS | no
    }

    fn unpack(word: u64) -> Entry {
        Entry {
            numbers: Numbers([word, word >> BITS].map(|bits| bits as u32 & INFINITE)),
            tried: (word >> (2 * BITS)) as u32,
        }
    }
}

/// One thread at work on one question.
pub(super) struct Worker<'a, const N: usize> {
    pub(super) board: Board,
    pub(super) attacker: Color,
    /// Whether other threads are at work on it too.
    pub(super) has_company: bool,
    pub(super) frame: &'a Frame<N>,
    pub(super) tt: &'a Tt,
    pub(super) vcf: Vcf,
    pub(super) maker_breaker: MakerBreaker<N>,
    pub(super) move_gen: MoveGen<'a, N>,
    pub(super) meter: Meter<'a>,
}

/// The nodes for one run of the search.
#[derive(Clone, Copy)]
struct Budget {
    /// The meter's count at which to give up.
    until: u64,
    /// For each attempt at a defence.
    per_defence: u64,
}

impl<const N: usize> Worker<'_, N> {
    /// Whether the attacker can force a line, if about `nodes` settle it. With
    /// none, it only looks at what is remembered or evident.
    pub(super) fn answer(&mut self, nodes: u64) -> Option<bool> {
        let key = self.move_gen.key(&self.board);
        let known = self.known(key);
        if known.is_some() {
            return known;
        }
        let (nodes, per_defence) = match self.hold(nodes, None) {
            Ok(()) => {
                self.store(key, false, HELD, nodes);
                return Some(false);
            }
            // Where a defence is still possible, it is by far the cheaper proof.
            Err(Miss::Unfinished) => (nodes / ROOT_SHARE, 0),
            Err(Miss::Failed) => (nodes, nodes / LEAF_SHARE),
        };
        let budget = Budget {
            until: self.meter.nodes() + nodes,
            per_defence,
        };
        if nodes == 0 {
            return None;
        }
        self.favour(Budget {
            until: budget.until - nodes / OPEN_SHARE,
            ..budget
        });
        self.search(key, Numbers::UNLIMITED, budget).answer()
    }

    /// Works on the root's unsettled moves one at a time, heaviest first. Left to
    /// itself, the search would share its time almost evenly between them, though one
    /// success is enough and the heaviest is the likeliest.
    fn favour(&mut self, budget: Budget) {
        let goal = self.board.to_move() == self.attacker;
        let mut tried = NEVER_AGAIN;
        for next in self.expand(&mut tried, budget).unwrap_or_default() {
            let answer = self.known(next.key).or_else(|| {
                let numbers = self.play(next.point, next.key, Numbers::UNLIMITED, budget);
                numbers.answer()
            });
            if answer != Some(!goal) || self.meter.has_reached(budget.until) {
                break;
            }
        }
    }

    /// Whether the answer is a no that rests on a Maker-Breaker defence of this very position.
    pub(super) fn is_held(&mut self) -> bool {
        let key = self.move_gen.key(&self.board);
        self.entry(key).is_some_and(|entry| entry.tried == HELD) || self.hold(GLANCE, None).is_ok()
    }

    /// Whether the Maker-Breaker search has given up on the position.
    pub(super) fn is_beyond_holding(&mut self) -> bool {
        self.hold(GLANCE, None) == Err(Miss::Failed)
    }

    /// Enough moves to include a best one. The side to move must have no line to complete.
    pub(super) fn moves(&mut self) -> Vec<Move> {
        let among = self.escapes();
        self.move_gen.moves(&self.board, among)
    }

    /// A move that is remembered to give the side to move the answer that it wants.
    pub(super) fn known_move(&mut self) -> Option<Move> {
        let goal = self.board.to_move() == self.attacker;
        let moves = self.moves();
        moves.into_iter().find(|m| self.known(m.key) == Some(goal))
    }

    /// Takes in an `answer` that was proved elsewhere, and keeps it for good.
    pub(super) fn accept(&mut self, answer: bool) {
        let key = self.move_gen.key(&self.board);
        self.store(key, answer, NEVER_AGAIN, u64::MAX);
    }

    /// Draws from the remembered answers of the next positions what follows for this one.
    pub(super) fn back_up(&mut self) {
        let key = self.move_gen.key(&self.board);
        let budget = Budget {
            until: 0,
            per_defence: 0,
        };
        if let Some(answer) = self.search(key, Numbers::UNLIMITED, budget).answer() {
            self.accept(answer);
        }
    }

    fn store(&self, key: u64, answer: bool, tried: u32, nodes: u64) {
        let numbers = Numbers::proved(answer);
        self.tt.put(key, Entry { numbers, tried }.pack(), nodes);
    }

    fn known(&self, key: u64) -> Option<bool> {
        self.entry(key)?.numbers.answer()
    }

    fn entry(&self, key: u64) -> Option<Entry> {
        self.tt.get(key).map(Entry::unpack)
    }

    /// Looks for a Maker-Breaker defence, and has `writer` write it down.
    pub(super) fn hold(
        &mut self,
        nodes: u64,
        writer: Option<&mut ProofWriter<N>>,
    ) -> Result<(), Miss> {
        self.hold_below(HOPELESS, nodes, writer)
    }

    fn hold_below(
        &mut self,
        ceiling: u32,
        nodes: u64,
        writer: Option<&mut ProofWriter<N>>,
    ) -> Result<(), Miss> {
        let mut means = Means {
            frame: self.frame,
            tt: self.tt,
            until: self.meter.nodes().saturating_add(nodes),
            meter: &mut self.meter,
            writer,
        };
        (self.maker_breaker).hold(&self.board, self.attacker, ceiling, &mut means)
    }

    /// Searches until the node is settled or one of its numbers reaches `limits`.
    fn search(&mut self, key: u64, limits: Numbers, budget: Budget) -> Numbers {
        let start = self.meter.nodes();
        let mut tried = self.entry(key).map_or(0, |entry| entry.tried);
        let visitors = self.tt.visitors(key);
        visitors.fetch_add(1, Relaxed);
        let numbers = match self.expand(&mut tried, budget) {
            Ok(moves) => self.choose(&moves, limits, budget),
            Err(answer) => Numbers::proved(answer),
        };
        visitors.fetch_sub(1, Relaxed);
        // Another thread may have settled it meanwhile.
        if let Some(answer) = self.known(key) {
            return Numbers::proved(answer);
        }
        let entry = Entry { numbers, tried };
        (self.tt).put(key, entry.pack(), self.meter.nodes() - start);
        numbers
    }

    /// The moves to search, or the answer if it needs no search.
    #[inline(never)]
    fn expand(&mut self, tried: &mut u32, budget: Budget) -> Result<Vec<Move>, bool> {
        let attacking = self.board.to_move() == self.attacker;
        let placed = self.board.nodes();
        let wins = self.vcf.search(&mut self.board, EFFORT).win().is_some();
        let among = if wins { None } else { self.escapes() };
        self.meter.add(self.board.nodes() - placed);
        if wins {
            return Err(attacking);
        }
        if among.is_some_and(|points| points.is_empty()) {
            return Err(!attacking);
        }
        let level = (budget.per_defence | 1).ilog2() + 1;
        if *tried < level {
            *tried = match self.hold_below(UNLIKELY, budget.per_defence, None) {
                Ok(()) => HELD,
                Err(Miss::Unfinished) => level,
                Err(Miss::Failed) => NEVER_AGAIN,
            };
        }
        if *tried == HELD {
            return Err(false);
        }
        // A full board is held, so no moves means that each one is a foul or loses.
        Ok(self.move_gen.moves(&self.board, among))
    }

    /// If the side to move faces a forced win, the points at which a turn that avoids it can start.
    fn escapes(&mut self) -> Option<PointSet> {
        match self.board.blocks() {
            Some(blocks) => Some(blocks.iter().copied().collect()),
            None => Some(self.vcf.null_move_threat(&mut self.board, EFFORT)?.zone),
        }
    }

    /// Works on the most promising of `moves`, again and again.
    fn choose(&mut self, moves: &[Move], limits: Numbers, budget: Budget) -> Numbers {
        let goal = self.board.to_move() == self.attacker;
        let mut children: Vec<Numbers> = (moves.iter())
            .map(|next| Self::guess(goal, next, moves[0].weight))
            .collect();
        loop {
            let (mut best, mut least, mut second) = (0, INFINITE, INFINITE);
            let (mut most, mut open) = (0, 0);
            for (i, (child, next)) in children.iter_mut().zip(moves).enumerate() {
                if child.answer().is_none() {
                    *child = self.entry(next.key).map_or(*child, |entry| entry.numbers);
                }
                most = most.max(child.to(!goal));
                open += u32::from(child.to(!goal) > 0);
                let cost = self.cost(*child, goal, next.key);
                second = second.min(cost.max(least));
                if cost < least {
                    (best, least) = (i, cost);
                }
            }
            if least == 0 || open == 0 {
                return Numbers::proved((least == 0) == goal);
            }
            // A true sum would count shared descendants many times over.
            let sum = (most + open - 1).min(INFINITE - 1);
            if least >= limits.to(goal)
                || sum >= limits.to(!goal)
                || self.meter.has_reached(budget.until)
            {
                return Numbers::towards(goal, least, sum);
            }
            let wanted = limits.to(goal).min(second + second / PATIENCE + 1);
            let other = limits.to(!goal) - (open - 1);
            let limits = Numbers::towards(goal, wanted, other.min(INFINITE));
            children[best] = self.play(moves[best].point, moves[best].key, limits, budget);
        }
    }

    /// A child's number for `goal`, raised by a quarter for each thread in it, to spread them.
    fn cost(&self, child: Numbers, goal: bool, key: u64) -> u32 {
        if !self.has_company || child.answer().is_some() {
            return child.to(goal);
        }
        let visitors = u32::from(self.tt.visitors(key).load(Relaxed));
        let surcharge = (child.to(goal) / 4).saturating_mul(visitors);
        child.to(goal).saturating_add(surcharge).min(INFINITE - 1)
    }

    /// The numbers of a move not yet searched: the lighter it is, the longer it waits.
    fn guess(goal: bool, next: &Move, heaviest: u32) -> Numbers {
        let lightness = (heaviest as f32 + 1.0) / (next.weight as f32 + 1.0);
        let cost = FIRST_COST * lightness.powi(STEEPNESS);
        Numbers::towards(goal, cost.min(1e5) as u32, 1)
    }

    fn play(&mut self, point: Option<Point>, key: u64, limits: Numbers, budget: Budget) -> Numbers {
        self.meter.add(1);
        self.meter.poll();
        if let Some(point) = point {
            self.board.place(point);
            let numbers = self.search(key, limits, budget);
            self.board.remove(point);
            numbers
        } else {
            let skipped = self.board.skip_turn();
            let numbers = self.search(key, limits, budget);
            self.board.take_back(skipped);
            numbers
        }
    }
}
