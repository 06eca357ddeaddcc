//! A win as a game tree for a person to read: each real defence is a variation, and the
//! hopeless ones are summed up in a comment.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use super::Value;
use super::driver::{Driver, Successor};
use super::guide::{Advice, after};
use crate::notation::{GameTree, NodeId, move_word};
use crate::rules::{Color, Move, Point, Position};
use crate::threat::Board;

/// No line is carried on once the tree has this many moves.
const MAX_MOVES: usize = 50_000;
/// The most defences that a comment names.
const MAX_NAMED: usize = 400;

/// A turn of the loser's.
struct Defence {
    moves: Vec<Option<Point>>,
    after: Position,
    answer: Advice,
    /// The turns of the threat that its last stone was to stop.
    threat: Option<u8>,
}

impl Defence {
    fn is_futile(&self) -> bool {
        (self.answer.turns.zip(self.threat)).is_some_and(|(turns, threat)| turns <= threat)
    }
}

/// The turns that are shown, the longest defence first, and a word on the others.
struct Resistance {
    shown: Vec<(Vec<Option<Point>>, Position)>,
    comment: String,
}

fn words(moves: impl IntoIterator<Item = Option<Point>>) -> String {
    let words: Vec<String> = moves.into_iter().map(move_word).collect();
    words.join(" ")
}

fn within(turns: u8) -> String {
    match turns {
        1 => "at once".to_owned(),
        _ => format!("within {turns} turns"),
    }
}

/// Where there is no threat, takes out all but one of the defences that get the commonest
/// answer, and returns a sentence about them.
fn sum_up_alike(defences: &mut Vec<Defence>) -> Option<String> {
    let quiet = || defences.iter().filter(|d| d.threat.is_none());
    let mut answers: Vec<Point> = quiet()
        .filter_map(|d| d.answer.stones.first().copied())
        .collect();
    answers.sort_unstable();
    let commonest = answers.chunk_by(Point::eq).max_by_key(|run| run.len())?[0];
    let is_alike = |d: &Defence| d.threat.is_none() && d.answer.stones.first() == Some(&commonest);
    let first = defences.iter().position(is_alike)?;
    let alike = defences.extract_if(first + 1.., |d| is_alike(d));
    let mut names: Vec<String> = alike.map(|d| words(d.moves)).collect();
    if names.len() > MAX_NAMED {
        let more = format!("and {} more", names.len() - MAX_NAMED);
        names.splice(MAX_NAMED.., [more]);
    }
    (!names.is_empty()).then(|| format!("{commonest} also wins after {}.", names.join(", ")))
}

impl<const N: usize> Driver<'_, N> {
    pub(super) fn grow(
        &mut self,
        position: &Position,
        winner: Color,
        tree: &mut GameTree,
        node: NodeId,
    ) -> Option<()> {
        let mut open = VecDeque::from([(node, position.clone())]);
        let (mut count, mut forks) = (0, HashSet::new());
        while let Some((node, position)) = open.pop_front() {
            let color = position.to_move();
            let mut comment = String::new();
            let turns = if position.outcome().is_some() {
                continue;
            } else if count >= MAX_MOVES {
                comment = format!("{winner} wins. The rest is left out, to keep the file small.");
                Vec::new()
            } else if color == winner {
                let turn = self.turn(&position, Value::Win)?;
                vec![(
                    turn.iter().copied().map(Some).collect(),
                    after(&position, &turn)?,
                )]
            } else if forks.contains(&Board::new(&position).key()) {
                comment =
                    "Another variation reaches this position, and goes on from it.".to_owned();
                Vec::new()
            } else {
                let resistance = self.resistance(&position)?;
                if resistance.shown.len() > 1 {
                    forks.insert(Board::new(&position).key());
                }
                comment = resistance.comment;
                resistance.shown
            };
            if !comment.is_empty() {
                tree.set_comment(
                    node,
                    format!("{}\n{comment}", tree.comment(node)).trim_start(),
                );
            }
            for (moves, next) in turns {
                count += moves.len();
                let end = moves.into_iter().fold(node, |parent, point| {
                    let played = Some(Move { color, point });
                    let shared = tree
                        .children(parent)
                        .find(|&child| tree.played(child) == played);
                    shared.unwrap_or_else(|| tree.add_child(parent, played))
                });
                open.push_back((end, next));
            }
        }
        Some(())
    }

    pub(super) fn main_line(&mut self, position: &Position) -> Option<Vec<Option<Point>>> {
        let (winner, mut position, mut line) = (position.to_move(), position.clone(), Vec::new());
        while position.outcome().is_none() {
            if position.to_move() == winner {
                let turn = self.turn(&position, Value::Win)?;
                position = after(&position, &turn)?;
                line.extend(turn.into_iter().map(Some));
            } else {
                let (moves, next) = self.resistance(&position)?.shown.into_iter().next()?;
                position = next;
                line.extend(moves);
            }
        }
        Some(line)
    }

    /// What the side to move can do in a position that it loses.
    fn resistance(&mut self, position: &Position) -> Option<Resistance> {
        let mut defences = Vec::new();
        let threat = self.collect(position, &[], &mut HashSet::new(), &mut defences)?;
        defences.sort_by_key(|defence| Reverse(defence.answer.turns.unwrap_or(u8::MAX)));
        let futile: Vec<Defence> = defences.extract_if(.., |d| d.is_futile()).collect();
        let alike = sum_up_alike(&mut defences);
        let is_hopeless = defences.is_empty();
        defences.extend(futile.into_iter().take(usize::from(is_hopeless)));
        let mut shown: Vec<_> = defences.into_iter().map(|d| (d.moves, d.after)).collect();
        if shown.is_empty() {
            shown.push(self.any_turn(position)?);
        }
        let comment = match (threat, alike) {
            (Some(turns), _) if is_hopeless => format!("Every defence loses {}.", within(turns)),
            (Some(1), None) if shown.len() == 1 => String::new(),
            (Some(turns), None) => format!(
                "Any other defence loses {}, or is no better than one of these.",
                within(turns)
            ),
            (_, alike) => format!(
                "{} Any other defence is no better than one of these.",
                alike.unwrap_or_default()
            ),
        };
        Some(Resistance {
            shown,
            comment: comment.trim_start().to_owned(),
        })
    }

    /// Adds the turns worth trying that start with `moves`, which have led to `position`.
    /// Returns the most turns that any other such turn lasts, if a threat bounds them.
    fn collect(
        &mut self,
        position: &Position,
        moves: &[Option<Point>],
        seen: &mut HashSet<u64>,
        found: &mut Vec<Defence>,
    ) -> Option<Option<u8>> {
        let loser = position.to_move();
        let defences = self.defences(position, !loser);
        let mut longest = defences.others_lose_in;
        for Successor { point, after } in defences.moves {
            let moves = [moves, &[point]].concat();
            if self.account.is_spent() {
                return None;
            } else if after.to_move() == loser {
                let later = self.collect(&after, &moves, seen, found)?;
                longest = longest.zip(later).map(|(a, b)| a.max(b));
            } else if seen.insert(Board::new(&after).key()) {
                found.push(Defence {
                    answer: self.advice(&after, Value::Win)?,
                    threat: defences.others_lose_in,
                    moves,
                    after,
                });
            }
        }
        Some(longest)
    }

    /// A natural turn for a side that nothing helps.
    fn any_turn(&self, position: &Position) -> Option<(Vec<Option<Point>>, Position)> {
        let (mut moves, mut next) = (Vec::new(), position.clone());
        while next.to_move() == position.to_move() && next.outcome().is_none() {
            let Successor { point, after } = self.successors(&next).next()?;
            moves.push(point);
            next = after;
        }
        Some((moves, next))
    }
}
