//! One call to the solver: sharing the nodes between its questions, and the
//! questions between threads.
//!
//! Nobody knows which question is the easy one, so all open ones get the same
//! budget, which doubles each round. The table carries the work across rounds.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::frame::Frame;
use super::hold::Holder;
use super::meter::{Account, Meter};
use super::moves::{Mover, is_monotone, symmetries};
use super::numbers::{EFFORT, Worker};
use super::table::Table;
use super::{MoveValue, Progress, Solution, Value};
use crate::rules::{Color, Point, Position};
use crate::threat::{Board, Effort, Vcf, VcfTt};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The least budget that repays starting threads.
const THREAD_NODES: u64 = 4096;
/// Most nodes store nothing, and a table that is no larger than needed is quicker.
const NODES_PER_ENTRY: u64 = 4;

/// The budgets of successive rounds. The first finds what is already proved.
fn budgets() -> impl Iterator<Item = u64> {
    std::iter::once(0).chain((7..60).map(|bits| 1 << bits))
}

/// Whether the side to move could copy any winning plan of its opponent's: the board
/// is empty, its turn is no shorter, and a spare stone never hurts. Then it cannot
/// lose and, unless it can win, every turn draws.
fn can_steal(position: &Position) -> bool {
    let rules = position.rules();
    position.stone_count() == 0 && position.stones_left() >= rules.p() && is_monotone(rules)
}

/// What is proved about a position's value for one colour.
#[derive(Clone, Copy)]
struct Bounds {
    at_least: Value,
    at_most: Value,
}

impl Bounds {
    const OPEN: Bounds = Bounds {
        at_least: Value::Loss,
        at_most: Value::Win,
    };

    fn value(self) -> Option<Value> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }
}

/// A legal move and the position after it.
struct Step {
    point: Option<Point>,
    after: Position,
}

/// What one call borrows from the solver and from its caller.
pub(super) struct Resources<'a> {
    pub(super) table: &'a mut Table,
    pub(super) vcf_tt: &'a Arc<VcfTt>,
    pub(super) threads: usize,
    pub(super) account: Account<'a>,
    pub(super) report: &'a mut dyn FnMut(&Progress),
}

pub(super) struct Inquiry<'a, const N: usize> {
    resources: Resources<'a>,
    frame: Frame<N>,
    /// As last reported, but for what has been proved since.
    progress: Progress,
}

impl<'a, const N: usize> Inquiry<'a, N> {
    pub(super) fn new(board: &Board, resources: Resources<'a>) -> Inquiry<'a, N> {
        Inquiry {
            resources,
            frame: Frame::new(board),
            progress: Progress {
                at_least: Value::Loss,
                at_most: Value::Win,
                moves_proved: 0,
                nodes: 0,
                elapsed: Duration::ZERO,
            },
        }
    }

    /// Solves `position`, which must be unfinished and the one that this was made for.
    pub(super) fn run(mut self, position: &Position, every_move: bool) -> Solution {
        let value = self.value(position);
        let solved = value.and_then(|value| Some((value, self.turn(position, value)?)));
        let moves = every_move.then(|| self.move_values(position));
        let (value, turn) = solved.unzip();
        Solution {
            value,
            turn: turn.unwrap_or_default(),
            moves: moves.unwrap_or_default(),
            nodes: self.resources.account.nodes(),
            elapsed: self.resources.account.elapsed(),
        }
    }

    fn is_spent(&self) -> bool {
        self.resources.account.is_spent()
    }

    fn value(&mut self, position: &Position) -> Option<Value> {
        let mut bounds = Bounds::OPEN;
        if can_steal(position) {
            bounds.at_least = Value::Draw;
        }
        for nodes in budgets() {
            bounds = self.narrow(position, position.to_move(), bounds, nodes);
            (self.progress.at_least, self.progress.at_most) = (bounds.at_least, bounds.at_most);
            if bounds.value().is_some() || self.is_spent() {
                break;
            }
        }
        bounds.value()
    }

    /// Asks once each question that the `bounds` on the value for `color` leave open.
    fn narrow(&mut self, position: &Position, color: Color, bounds: Bounds, nodes: u64) -> Bounds {
        let Bounds {
            mut at_least,
            mut at_most,
        } = bounds;
        if at_least < at_most && at_most == Value::Win {
            match self.ask(position, color, nodes) {
                Some(true) => at_least = Value::Win,
                Some(false) => at_most = Value::Draw,
                None => {}
            }
        }
        if at_least < at_most && at_least == Value::Loss {
            match self.ask(position, !color, nodes) {
                Some(true) => at_most = Value::Loss,
                Some(false) => at_least = Value::Draw,
                None => {}
            }
        }
        Bounds { at_least, at_most }
    }

    /// The rest of a turn that keeps the position's `value`.
    fn turn(&mut self, position: &Position, value: Value) -> Option<Vec<Point>> {
        let (color, mut position) = (position.to_move(), position.clone());
        let any_will_do = value == Value::Draw && can_steal(&position);
        let mut turn = Vec::new();
        while value != Value::Loss && position.to_move() == color && position.outcome().is_none() {
            if value == Value::Win
                && let Some(rest) = self.quick_win(&position)
            {
                turn.extend(rest);
                break;
            }
            let step = if any_will_do {
                self.steps(&position).next()?
            } else {
                self.step(&position, value)?
            };
            turn.extend(step.point);
            position = step.after;
        }
        Some(turn)
    }

    /// A short win by threats. Any winning turn would do, but a long way round looks foolish.
    fn quick_win(&self, position: &Position) -> Option<Vec<Point>> {
        let mut board = Board::new(position);
        let mut vcf = Vcf::new(self.resources.vcf_tt.clone());
        let effort = Effort {
            nodes: 5 * EFFORT.nodes,
            ..EFFORT
        };
        let win = vcf.search(&mut board, effort).win();
        self.resources.account.add(board.nodes());
        win.map(|win| win.turn.to_vec())
    }

    /// A move that keeps the position's `value`, which is a win or a draw.
    fn step(&mut self, position: &Position, value: Value) -> Option<Step> {
        let (color, wins) = (position.to_move(), value == Value::Win);
        let attacker = if wins { color } else { !color };
        let mut open: Vec<Step> = self.steps(position).collect();
        for nodes in budgets() {
            for step in std::mem::take(&mut open) {
                match self.ask(&step.after, attacker, nodes) {
                    Some(answer) if answer == wins => return Some(step),
                    Some(_) => {}
                    None if self.is_spent() => return None,
                    None => open.push(step),
                }
            }
        }
        None
    }

    /// Every legal move, the most promising first.
    fn steps(&self, position: &Position) -> impl Iterator<Item = Step> + use<N> {
        let mut mover = Mover::new(&self.frame, position.rules(), position.to_move());
        let points = mover.ranked(&Board::new(position)).into_iter().map(Some);
        let position = position.clone();
        points.chain([None]).filter_map(move |point| {
            let mut after = position.clone();
            match point {
                Some(point) => after.place(point),
                None => after.pass(),
            }
            .ok()?;
            Some(Step { point, after })
        })
    }

    fn move_values(&mut self, position: &Position) -> Vec<MoveValue> {
        let (rules, color) = (position.rules(), position.to_move());
        let symmetries = symmetries(rules, Color::BOTH.map(|color| position.stones(color)));
        // Moves that mirror each other are solved once, under the least of their points.
        let class = |point: Option<Point>| {
            point.map(|point| {
                let images = symmetries.iter().map(|image| image.apply(rules, point));
                images.fold(point, Point::min)
            })
        };
        let steps: Vec<Step> = self.steps(position).collect();
        let mut start = Bounds {
            at_most: self.progress.at_most,
            ..Bounds::OPEN
        };
        if start.at_most == Value::Draw && can_steal(position) {
            start.at_least = Value::Draw;
        }
        let mut bounds: HashMap<_, _> = steps.iter().map(|s| (class(s.point), start)).collect();
        let value = |bounds: &HashMap<_, Bounds>, step: &Step| bounds[&class(step.point)].value();
        for nodes in budgets() {
            for step in steps.iter().filter(|step| class(step.point) == step.point) {
                if !self.is_spent() {
                    let narrower = self.narrow(&step.after, color, bounds[&step.point], nodes);
                    bounds.insert(step.point, narrower);
                }
            }
            self.progress.moves_proved = steps.iter().filter_map(|s| value(&bounds, s)).count();
            if self.progress.moves_proved == steps.len() || self.is_spent() {
                break;
            }
        }
        let mut moves: Vec<MoveValue> = (steps.iter())
            .map(|step| MoveValue {
                point: step.point,
                value: value(&bounds, step),
            })
            .collect();
        moves.sort_by_key(|entry| (entry.point.is_none(), entry.point));
        moves
    }

    /// Whether `attacker` can force a line, if about `nodes` on each thread settle it.
    fn ask(&mut self, position: &Position, attacker: Color, nodes: u64) -> Option<bool> {
        if let Some(outcome) = position.outcome() {
            return Some(outcome.winner() == Some(attacker));
        }
        if position.just_passed() && position.to_move() != attacker {
            return Some(false);
        }
        let Resources {
            table,
            vcf_tt,
            threads,
            account,
            report,
        } = &mut self.resources;
        let threads = if nodes < THREAD_NODES { 1 } else { *threads };
        let entries = (account.nodes() + nodes.saturating_mul(threads as u64)) / NODES_PER_ENTRY;
        while !account.is_spent() && table.grow_towards(entries) {}
        if nodes > 0 && account.is_spent() {
            return None;
        }
        let (frame, table, account) = (&self.frame, &**table, &*account);
        let dismissed = AtomicBool::new(false);
        let work = |thread: usize, on_poll: &mut dyn FnMut()| {
            let mut worker = Worker {
                board: Board::new(position),
                attacker,
                has_company: threads > 1,
                frame,
                table,
                vcf: Vcf::new(Arc::clone(vcf_tt)),
                holder: Holder::new(position.rules().p(), thread),
                mover: Mover::new(frame, position.rules(), attacker),
                meter: Meter::new(account, &dismissed, on_poll),
            };
            let answer = worker.answer(nodes);
            dismissed.fetch_or(answer.is_some() || thread == 0, Relaxed);
            answer
        };
        let progress = &mut self.progress;
        thread::scope(|scope| {
            // A thread that the system refuses is only missed, not needed.
            let spawn =
                |id| thread::Builder::new().spawn_scoped(scope, move || work(id, &mut || ()));
            let helpers: Vec<_> = (1..threads).map_while(|id| spawn(id).ok()).collect();
            let own = work(0, &mut || {
                let elapsed = account.elapsed();
                if elapsed >= progress.elapsed + REPORT_INTERVAL {
                    (progress.nodes, progress.elapsed) = (account.nodes(), elapsed);
                    report(progress);
                }
            });
            let answers = helpers.into_iter().map(|helper| helper.join());
            answers.fold(own, |found, answer| {
                found.or(answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }
}
