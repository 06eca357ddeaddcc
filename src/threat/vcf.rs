//! VCF, *victory by continuous fours*: the search for a win by continuous threats.
//!
//! Every attacking turn leaves at least `p` threats and no hot window of the
//! defender, who must therefore spend the whole turn on blocks. That is a win by
//! fours in Gomoku and by double threats in Connect6. Every defence is tried, so
//! a win is a proof; the attacker's choices are pruned, so a failure is not.

use std::sync::Arc;

use super::attack::{Attacks, promise};
use super::{Board, ForcedWin, Lane, Turn, VcfTt};
use crate::rules::{Point, Rules};

/// The turns of the first iteration. A win in two is found as quickly with three.
const FIRST_DEPTH: u8 = 3;
/// Stands for the depth of a failure that no depth would change.
const ANY_DEPTH: u8 = u8::MAX;

/// Generated attacks that cost as much as a node. Counting them bounds the time
/// of a search in games whose long turns give thousands.
const ATTACKS_PER_NODE: u64 = 32;

/// The bounds of one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The longest win to look for.
    pub(crate) turns: u8,
    /// How many turns, the first included, may ignore the attacker's latest stones.
    /// Few detours spare the search the permutations of unrelated threats.
    pub(crate) detours: u8,
    pub(crate) nodes: u64,
    /// Gives the defender all its possible blocks at once where that is sound.
    /// Proofs are then single lines and far cheaper, but some wins are missed.
    /// Such a search also tries fewer places for a spare stone.
    pub(crate) generous: bool,
}

/// The result of one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Won(ForcedWin),
    Failed,
    /// The nodes ran out. Finished branches are remembered, so another call gets further.
    Unfinished,
}

impl Search {
    pub(crate) fn win(self) -> Option<ForcedWin> {
        match self {
            Search::Won(win) => Some(win),
            Search::Failed | Search::Unfinished => None,
        }
    }
}

/// One thread's means of searching for forced wins.
pub(crate) struct Vcf {
    tt: Arc<VcfTt>,
    attacks: Attacks,
    defences: Vec<(i32, Turn)>,
    /// The board's node count at which to give up.
    node_limit: u64,
    generous: bool,
    /// Counts the failures that more turns might have turned into wins.
    horizons: u64,
}

impl Vcf {
    pub(crate) fn new(tt: Arc<VcfTt>) -> Vcf {
        Vcf {
            tt,
            attacks: Attacks::default(),
            defences: Vec::new(),
            node_limit: 0,
            generous: false,
            horizons: 0,
        }
    }

    /// Looks for a forced win of the side to move, short ones first. The board is left as it was.
    pub(crate) fn search(&mut self, board: &mut Board, effort: Effort) -> Search {
        self.node_limit = board.nodes().saturating_add(effort.nodes);
        self.generous = effort.generous;
        self.attacks.is_thorough = !effort.generous;
        let mut turns = effort.turns.min(FIRST_DEPTH);
        loop {
            let horizons = self.horizons;
            let result = self.attack(board, turns, effort.detours, Turn::default());
            if result != Search::Failed || turns == effort.turns || self.horizons == horizons {
                return result;
            }
            turns = turns.saturating_add(1 + turns / 8 * 3).min(effort.turns);
        }
    }

    /// A win that is immediate or remembered, without any search.
    pub(crate) fn known_win(&self, board: &Board) -> Option<ForcedWin> {
        let immediate = board.finish().map(|turn| ForcedWin { turn, turns: 1 });
        immediate.or_else(|| self.tt.win(board.key()))
    }

    fn attack(&mut self, board: &mut Board, turns: u8, detours: u8, last: Turn) -> Search {
        if let Some(turn) = board.finish() {
            return Search::Won(ForcedWin { turn, turns: 1 });
        }
        let reach = board.rules().p() + board.left();
        if turns < 2 || board.lanes(board.to_move(), reach).is_empty() {
            return Search::Failed;
        }
        let key = board.key();
        if let Some(win) = self.tt.win(key).filter(|win| win.turns <= turns) {
            return Search::Won(win);
        }
        let failure_key = if self.generous { !key } else { key };
        if let Some(depth) = self
            .tt
            .failure(failure_key, detours)
            .filter(|&depth| depth >= turns)
        {
            self.horizons += u64::from(depth != ANY_DEPTH);
            return Search::Failed;
        }
        if board.nodes() >= self.node_limit {
            return Search::Unfinished;
        }
        let (start, horizons) = (self.attacks.stack.len(), self.horizons);
        self.horizons += u64::from(turns == 2);
        self.attacks.generate(board, last, turns, detours);
        let generated = self.attacks.stack.len() - start;
        self.node_limit = self
            .node_limit
            .saturating_sub(generated as u64 / ATTACKS_PER_NODE);
        let mut result = Search::Failed;
        for i in (start..start + generated).rev() {
            if board.nodes() >= self.node_limit && i + 1 < start + generated {
                result = Search::Unfinished;
                break;
            }
            let attack = self.attacks.stack[i];
            let detours = detours - u8::from(attack.is_detour);
            let past = board.place_all(attack.turn);
            let rest = self.defend(board, turns - 1, detours, attack.turn);
            board.take_back(past);
            result = match rest {
                Ok(rest) => Search::Won(ForcedWin {
                    turn: attack.turn,
                    turns: rest + 1,
                }),
                Err(result) => result,
            };
            if result != Search::Failed {
                break;
            }
        }
        self.attacks.stack.truncate(start);
        match result {
            Search::Won(win) => self.tt.store_win(key, win),
            Search::Failed => {
                let depth = if self.horizons == horizons {
                    ANY_DEPTH
                } else {
                    turns
                };
                self.tt.store_failure(failure_key, depth, detours);
            }
            Search::Unfinished => {}
        }
        result
    }

    /// The turns that the attacker needs against the best defence, if all lose.
    fn defend(
        &mut self,
        board: &mut Board,
        turns: u8,
        detours: u8,
        last: Turn,
    ) -> Result<u8, Search> {
        let defender = board.to_move();
        let start = self.defences.len();
        let push = &mut |turn| self.defences.push((0, turn));
        if board.is_hot(defender) || !replies(board, self.generous, push) {
            self.defences.truncate(start);
            return Err(Search::Failed);
        }
        if let defences @ [_, _, ..] = &mut self.defences[start..] {
            // One defence that holds ends the loop below, so try the most useful first.
            let worth = |&point: &Point| {
                2 * promise(board, defender, point) + promise(board, !defender, point)
            };
            for (score, turn) in defences.iter_mut() {
                *score = turn.iter().map(worth).sum();
            }
            defences.sort_by_key(|&(score, _)| -score);
        }
        let result = (start..self.defences.len()).try_fold(1, |longest, i| {
            let (_, defence) = self.defences[i];
            let past = board.place_all(defence);
            let reply = self.attack(board, turns, detours, last);
            board.take_back(past);
            reply.win().map(|win| win.turns.max(longest)).ok_or(reply)
        });
        self.defences.truncate(start);
        result
    }
}

/// The defences that a proof must beat: each real one or, if `generous`, one made of them all.
/// Returns whether blocking takes the whole turn, without which they mean nothing.
///
/// A win against more stones is a win against fewer, unless a stone can spoil its
/// owner's lines. Blocks that together might make a threat are kept apart, since
/// the attack would founder on a threat that no real defence makes.
#[inline]
pub(super) fn replies(board: &Board, generous: bool, found: &mut impl FnMut(Turn)) -> bool {
    let (defender, rules) = (board.to_move(), board.rules());
    if generous && rules.p() > 1 && !rules.needs_exact(defender) {
        let (mut all, mut fits) = (Turn::default(), true);
        let is_forcing = board.defences(&mut |turn| {
            for &point in turn.iter() {
                if !all.contains(&point) {
                    fits &= all.len() < Rules::MAX_TURN;
                    all = if fits { all.with(point) } else { all };
                }
            }
        });
        if !is_forcing || all.is_empty() {
            return is_forcing;
        }
        if fits && (all.len() == rules.p() || !might_threaten(board, all)) {
            found(all);
            return true;
        }
    }
    board.defences(found)
}

/// Whether `stones` of the side to move would make a hot window.
fn might_threaten(board: &Board, stones: Turn) -> bool {
    let (color, p) = (board.to_move(), board.rules().p());
    stones.iter().any(|&point| {
        Lane::through(point).into_iter().any(|(lane, bit)| {
            let along = stones.iter().filter_map(|&other| lane.bit(other));
            board.windows(color, lane, p + along.count()) & board.covering(bit) != 0
        })
    })
}
