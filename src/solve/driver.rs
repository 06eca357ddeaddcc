//! One call to the solver: sharing the nodes between its questions, and the
//! questions between threads.
//!
//! Nobody knows which question is the easy one, so all open ones get the same
//! budget, which doubles each round. The table carries the work across rounds.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::dfpn::Worker;
use super::frame::Frame;
use super::maker_breaker::MakerBreaker;
use super::meter::{Account, Meter};
use super::moves::MoveGen;
use super::tables::Tables;
use super::{MoveValue, Order, Part, Progress, Solution, Value};
use crate::rules::{Color, Point, Position, Symmetry};
use crate::search::{Only, Request, Searcher, Settings, ShortestWin, Verdict};
use crate::threat::{Board, Vcf};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The least budget that repays starting threads.
const THREAD_NODES: u64 = 4096;
/// Most nodes store nothing, and a table that is no larger than needed is quicker.
const NODES_PER_ENTRY: u64 = 4;
/// The most nodes that the playing search gets between reports.
const SLICE_NODES: u64 = 500_000;

/// The budgets of successive rounds. The first finds what is already proved.
pub(super) fn budgets() -> impl Iterator<Item = u64> {
    std::iter::once(0).chain((7..60).map(|bits| 1 << bits))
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
pub(super) struct Successor {
    pub(super) point: Option<Point>,
    pub(super) after: Position,
}

impl Successor {
    pub(super) fn of(position: &Position, point: Option<Point>) -> Option<Successor> {
        let mut after = position.clone();
        after.apply(point).ok()?;
        Some(Successor { point, after })
    }
}

/// What is done now and then while the searches run.
struct Chores<'a> {
    /// As last reported, but for what has been proved since.
    progress: Progress,
    report: Option<&'a mut dyn FnMut(&Progress)>,
    checkpoint: Option<&'a mut Checkpoint>,
}

impl Chores<'_> {
    fn run(&mut self, account: &Account<'_>, tables: &Tables) {
        let elapsed = account.elapsed();
        if elapsed >= self.progress.elapsed + REPORT_INTERVAL {
            (self.progress.nodes, self.progress.elapsed) = (account.nodes(), elapsed);
            if let Some(report) = &mut self.report {
                report(&self.progress);
            }
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.tick(tables);
            }
        }
    }
}

/// What all the threads at work on one question read.
struct Question<'a, const N: usize> {
    position: &'a Position,
    attacker: Color,
    threads: usize,
    frame: &'a Frame<N>,
    tables: &'a Tables,
    account: &'a Account<'a>,
    dismissed: AtomicBool,
}

impl<const N: usize> Question<'_, N> {
    fn worker<'w>(&'w self, thread: usize, on_poll: &'w mut dyn FnMut()) -> Worker<'w, N> {
        let rules = self.position.rules();
        Worker {
            board: Board::new(self.position),
            attacker: self.attacker,
            has_company: self.threads > 1,
            frame: self.frame,
            tt: &self.tables.tt,
            vcf: Vcf::new(self.tables.vcf_tt.clone()),
            maker_breaker: MakerBreaker::new(rules.p(), thread),
            move_gen: MoveGen::new(self.frame, rules, self.attacker),
            meter: Meter::new(self.account, &self.dismissed, on_poll),
        }
    }
}

/// It serves the position that it was made for, and those that follow from it.
pub(super) struct Driver<'a, const N: usize> {
    pub(super) settings: &'a Settings,
    pub(super) tables: &'a mut Tables,
    pub(super) parts: &'a [Part],
    pub(super) account: Account<'a>,
    frame: Frame<N>,
    chores: Chores<'a>,
}

impl<'a, const N: usize> Driver<'a, N> {
    pub(super) fn new<'o: 'a>(
        settings: &'a Settings,
        tables: &'a mut Option<Tables>,
        checkpoint: Option<&'a mut Checkpoint>,
        parts: &'a [Part],
        position: &Position,
        order: Order<'o>,
    ) -> Self {
        Driver {
            settings,
            tables: tables.get_or_insert_with(|| Tables::new(settings, position)),
            parts,
            account: Account::new(order.start, order.limits, order.stop),
            frame: Frame::new(&Board::new(position)),
            chores: Chores {
                progress: Progress {
                    at_least: Value::Loss,
                    at_most: Value::Win,
                    moves_proved: 0,
                    nodes: 0,
                    elapsed: Duration::ZERO,
                },
                report: order.report.map(|report| report as _),
                checkpoint,
            },
        }
    }

    pub(super) fn run(&mut self, position: &Position, every_move: bool) -> Solution {
        if let Some(outcome) = position.outcome() {
            return Solution::evident(Value::of(outcome, position.to_move()));
        }
        let value = self.value(position);
        let solved = value.and_then(|value| Some((value, self.turn(position, value)?)));
        let moves = every_move.then(|| self.move_values(position));
        Solution {
            moves: moves.unwrap_or_default(),
            ..self.solution(solved)
        }
    }

    pub(super) fn run_only(&mut self, position: &Position, only: Only) -> (Solution, ShortestWin) {
        if position.outcome().is_some() {
            let shortest_win = ShortestWin {
                turns: None,
                is_exhausted: true,
            };
            return (self.run(position, false), shortest_win);
        }
        let searcher = self.tables.searcher();
        let mut shortest_win = (self.account).lend(None, |request| {
            searcher.shortest_win(position, only, request)
        });
        let mut solved = None;
        if shortest_win.turns.is_some() {
            self.chores.progress.at_least = Value::Win;
            solved = self
                .turn(position, Value::Win)
                .map(|turn| (Value::Win, turn));
            shortest_win.turns.take_if(|_| solved.is_none());
            shortest_win.is_exhausted &= solved.is_some();
        }
        (self.solution(solved), shortest_win)
    }

    pub(super) fn solution(&self, solved: Option<(Value, Vec<Point>)>) -> Solution {
        let (value, turn) = solved.unzip();
        Solution {
            value,
            at_least: value.unwrap_or(self.chores.progress.at_least),
            at_most: value.unwrap_or(self.chores.progress.at_most),
            turn: turn.unwrap_or_default(),
            moves: Vec::new(),
            nodes: self.account.nodes(),
            elapsed: self.account.elapsed(),
        }
    }

    fn value(&mut self, position: &Position) -> Option<Value> {
        let mut bounds = Bounds::OPEN;
        if position.can_steal() {
            bounds.at_least = Value::Draw;
        }
        for nodes in budgets() {
            bounds = self.narrow(position, position.to_move(), bounds, nodes);
            let progress = &mut self.chores.progress;
            (progress.at_least, progress.at_most) = (bounds.at_least, bounds.at_most);
            if bounds.value().is_some() || self.account.is_spent() {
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

    /// Every legal move, the most promising first.
    pub(super) fn successors(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = Successor> + use<N> {
        let mut move_gen = MoveGen::new(&self.frame, position.rules(), position.to_move());
        let points = move_gen.ranked(&Board::new(position)).into_iter().map(Some);
        let position = position.clone();
        (points.chain([None])).filter_map(move |point| Successor::of(&position, point))
    }

    fn move_values(&mut self, position: &Position) -> Vec<MoveValue> {
        let (rules, color) = (position.rules(), position.to_move());
        let symmetries = Symmetry::keeping(rules, &Color::BOTH.map(|color| position.stones(color)));
        // Moves that mirror each other are solved once, under the least of their points.
        let class = |point: Option<Point>| {
            point.map(|point| {
                let images = symmetries.iter().map(|image| image.apply(rules, point));
                images.fold(point, Point::min)
            })
        };
        let steps: Vec<Successor> = self.successors(position).collect();
        let mut start = Bounds {
            at_most: self.chores.progress.at_most,
            ..Bounds::OPEN
        };
        if start.at_most == Value::Draw && position.can_steal() {
            start.at_least = Value::Draw;
        }
        let mut bounds: HashMap<_, _> = steps.iter().map(|s| (class(s.point), start)).collect();
        let value =
            |bounds: &HashMap<_, Bounds>, step: &Successor| bounds[&class(step.point)].value();
        for nodes in budgets() {
            for step in steps.iter().filter(|step| class(step.point) == step.point) {
                if !self.account.is_spent() {
                    let narrower = self.narrow(&step.after, color, bounds[&step.point], nodes);
                    bounds.insert(step.point, narrower);
                }
            }
            let proved = steps.iter().filter_map(|s| value(&bounds, s)).count();
            self.chores.progress.moves_proved = proved;
            if proved == steps.len() || self.account.is_spent() {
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

    /// Whether `attacker` can force a line, if a round with a budget of `nodes` settles it.
    pub(super) fn ask(&mut self, position: &Position, attacker: Color, nodes: u64) -> Option<bool> {
        let is_worth_searching = self.tables.search_share > 0
            && nodes > 0
            && position.outcome().is_none()
            && self.with_worker(position, attacker, |worker| worker.is_beyond_holding());
        let evident = || self.ask_exactly(position, attacker, 0);
        if let Some(answer) = is_worth_searching.then(evident).flatten() {
            return Some(answer);
        }
        match is_worth_searching
            .then(|| self.search(position, nodes))
            .flatten()
        {
            Some(Verdict::Win(_)) => Some(position.to_move() == attacker),
            Some(Verdict::Loss(_)) => Some(position.to_move() != attacker),
            Some(Verdict::Draw) => Some(false),
            None => self.ask_exactly(position, attacker, nodes),
        }
    }

    /// Gives the playing search its share of a round with a budget of `nodes`.
    pub(super) fn search(&mut self, position: &Position, nodes: u64) -> Option<Verdict> {
        let until =
            (self.account.nodes()).saturating_add(nodes.saturating_mul(self.tables.search_share));
        while self.account.nodes() < until && !self.account.is_spent() {
            let before = self.account.nodes();
            let slice = SLICE_NODES.min(until - before);
            let verdict =
                self.consult(slice, |searcher, request| searcher.prove(position, request));
            // A search that ends early has nothing left to try.
            if verdict.is_some() || self.account.nodes() - before < slice {
                return verdict;
            }
        }
        None
    }

    /// Lends the playing search up to `nodes`. `search` returns its findings and its nodes.
    pub(super) fn consult<T>(
        &mut self,
        nodes: u64,
        search: impl FnOnce(&mut Searcher, &mut Request<'_>) -> (T, u64),
    ) -> T {
        let searcher = self.tables.searcher();
        let found = self
            .account
            .lend(Some(nodes), |request| search(searcher, request));
        self.chores.run(&self.account, self.tables);
        found
    }

    /// As [`Driver::ask`], by the solver's own searches alone, with about `nodes` on each thread.
    pub(super) fn ask_exactly(
        &mut self,
        position: &Position,
        attacker: Color,
        nodes: u64,
    ) -> Option<bool> {
        if let Some(outcome) = position.outcome() {
            return Some(outcome.winner() == Some(attacker));
        }
        if position.just_passed() && position.to_move() != attacker {
            return Some(false);
        }
        let threads = if nodes < THREAD_NODES {
            1
        } else {
            self.settings.threads
        };
        let entries =
            (self.account.nodes() + nodes.saturating_mul(threads as u64)) / NODES_PER_ENTRY;
        while !self.account.is_spent() && self.tables.tt.grow_towards(entries) {}
        if nodes > 0 && self.account.is_spent() {
            return None;
        }
        let (question, chores) = self.question(position, attacker, threads);
        let work = |thread: usize, on_poll: &mut dyn FnMut()| {
            let answer = question.worker(thread, on_poll).answer(nodes);
            (question.dismissed).fetch_or(answer.is_some() || thread == 0, Relaxed);
            answer
        };
        thread::scope(|scope| {
            // A thread that the system refuses is only missed, not needed.
            let spawn =
                |id| thread::Builder::new().spawn_scoped(scope, move || work(id, &mut || ()));
            let helpers: Vec<_> = (1..threads).map_while(|id| spawn(id).ok()).collect();
            let own = work(0, &mut || chores.run(question.account, question.tables));
            let answers = helpers.into_iter().map(|helper| helper.join());
            answers.fold(own, |found, answer| {
                found.or(answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    /// Runs `work` on this thread, with a worker on `position`, which must be unfinished.
    pub(super) fn with_worker<T>(
        &mut self,
        position: &Position,
        attacker: Color,
        work: impl FnOnce(&mut Worker<'_, N>) -> T,
    ) -> T {
        let (question, chores) = self.question(position, attacker, 1);
        let mut on_poll = || chores.run(question.account, question.tables);
        let mut worker = question.worker(0, &mut on_poll);
        let result = work(&mut worker);
        worker.meter.poll();
        result
    }

    fn question<'q>(
        &'q mut self,
        position: &'q Position,
        attacker: Color,
        threads: usize,
    ) -> (Question<'q, N>, &'q mut Chores<'a>) {
        let question = Question {
            position,
            attacker,
            threads,
            frame: &self.frame,
            tables: self.tables,
            account: &self.account,
            dismissed: AtomicBool::new(false),
        };
        (question, &mut self.chores)
    }
}
