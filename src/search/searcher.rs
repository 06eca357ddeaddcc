//! Running a search: its tables, its threads and when it stops.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::manner::Manner;
use super::node::{EDGES, Status};
use super::playout::{Worker, store_win};
use super::root_prover::{RootProver, shorten};
use super::tree::Tree;
use super::{Analysis, Limits, Request, Settings, Verdict, choice, clock, report};
use crate::eval::Evaluator;
use crate::rules::{Color, Point, Position, Rules};
use crate::threat::{Board, Memo};

const MIB: usize = 1 << 20;
/// The prover's table gains nothing from outgrowing the processor's caches.
const MAX_MEMO: usize = 4 * MIB;
/// An allowance for each further thread's evaluator and stack.
const THREAD_BYTES: usize = MIB / 2;
/// Playouts between looks at the root, and between a helper's reports of its nodes.
const BATCH: u64 = 32;
/// Time kept back from a turn's maximum for assembling the answer.
const WRAP_UP: Duration = Duration::from_micros(700);

/// A finished search.
pub(crate) struct Found {
    /// Empty for a Renju pass.
    pub(crate) turn: Vec<Point>,
    pub(crate) analysis: Analysis,
    /// Every other turn is proved to lose.
    pub(crate) forced: bool,
}

/// A search and what it keeps from one turn to the next.
pub(crate) struct Searcher {
    settings: Settings,
    tree: Tree,
    main: Worker,
    helpers: Vec<Worker>,
    /// The game that the workers' evaluators are for.
    game: Option<Rules>,
    /// The side for which the last search proved a win.
    winning: Option<Color>,
}

/// Tells the helper threads to finish when dropped, by a panic too.
struct Dismiss<'a>(&'a AtomicBool);

impl Drop for Dismiss<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Searcher {
    pub(crate) fn new(settings: &Settings) -> Searcher {
        let bytes = settings.hash_mb.saturating_mul(MIB);
        let memo_bytes = (bytes / 16).min(MAX_MEMO);
        let memo = Arc::new(Memo::new(memo_bytes));
        let helpers = settings.threads.saturating_sub(1);
        let tree_bytes = (bytes - memo_bytes).saturating_sub(helpers * THREAD_BYTES);
        Searcher {
            settings: settings.clone(),
            tree: Tree::new(tree_bytes.max(MIB / 2)),
            helpers: (0..helpers).map(|_| Worker::new(memo.clone())).collect(),
            main: Worker::new(memo),
            game: None,
            winning: None,
        }
    }

    /// Chooses the rest of the turn. The game must not be over.
    pub(crate) fn search(&mut self, position: &Position, request: &mut Request<'_>) -> Found {
        let manner = Manner::of_level(self.settings.level);
        let mut analysis = self.think(position, manner, request);
        let forced = is_forced(&self.tree, &mut Board::new(position));
        let mut turn = choice::turn(&self.tree, &mut self.main, position, manner, request.rng);
        if let Some(symmetry) = choice::disguise(position, request.rng) {
            let candidates = analysis.candidates.iter_mut().flat_map(|candidate| {
                let line = candidate.line.iter_mut().map(|(_, point)| point);
                line.chain([&mut candidate.point])
            });
            for point in candidates.chain(&mut turn) {
                *point = symmetry.apply(position.rules(), *point);
            }
        }
        Found {
            turn,
            analysis,
            forced,
        }
    }

    /// A short search with noise at the root, for self-play.
    pub(crate) fn explore(
        &mut self,
        position: &Position,
        playouts: u64,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Analysis {
        let mut request = Request::of_nodes(u64::MAX, rng);
        // Without limits, a forced turn is searched too, which gives it a value.
        request.limits = Limits::default();
        self.think(position, Manner::self_play(playouts), &mut request)
    }

    fn prepare(&mut self, rules: &Rules, manner: Manner) {
        let is_new_game = !self.game.is_some_and(|game| game.same_game(rules));
        let network = is_new_game.then(|| self.settings.weights.network(rules));
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            worker.foresight = manner.foresight;
            if let Some(network) = &network {
                worker.evaluator = Evaluator::new(network.clone());
            }
        }
        self.game = Some(*rules);
        self.tree.grow_older();
    }

    fn think(
        &mut self,
        position: &Position,
        manner: Manner,
        request: &mut Request<'_>,
    ) -> Analysis {
        self.prepare(position.rules(), manner);
        let (tree, done, helper_nodes) = (&self.tree, AtomicBool::new(false), AtomicU64::new(0));
        let mut lead = Lead {
            tree,
            worker: &mut self.main,
            board: Board::new(position),
            helper_nodes: &helper_nodes,
            manner,
            request,
        };
        // A capped search must not grow stronger with the number of threads.
        let helpers = self
            .helpers
            .iter_mut()
            .filter(|_| manner.playouts == u64::MAX);
        std::thread::scope(|scope| {
            let _dismiss = Dismiss(&done);
            for worker in helpers {
                let help = || help(tree, worker, position, &done, &helper_nodes);
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, help) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            lead.run(RootProver::new(self.winning == Some(position.to_move())));
        });
        lead.shorten_win();
        let analysis = lead.analysis();
        self.winning = match analysis.verdict {
            Some(Verdict::Win(_)) => Some(position.to_move()),
            Some(Verdict::Loss(_)) => Some(!position.to_move()),
            _ => None,
        };
        analysis
    }
}

fn help(
    tree: &Tree,
    worker: &mut Worker,
    position: &Position,
    done: &AtomicBool,
    nodes: &AtomicU64,
) {
    let mut board = Board::new(position);
    let mut counted = 0;
    for playout in 1u64.. {
        let finished =
            done.load(Relaxed) || worker.playout(tree, &mut board, None).status.is_proved();
        if finished || playout % BATCH == 0 {
            nodes.fetch_add(board.nodes() - counted, Relaxed);
            counted = board.nodes();
        }
        if finished {
            break;
        }
    }
}

/// Whether every other way to finish the turn is proved to lose.
fn is_forced(tree: &Tree, board: &mut Board) -> bool {
    let Some(node) = tree.get(board.key()).filter(|node| node.is_forced()) else {
        return false;
    };
    match node.ranking().first() {
        Some(edge) if board.left() > 1 && !node.estimate.status.is_proved() => {
            board.place(edge.point);
            let forced = is_forced(tree, board);
            board.remove(edge.point);
            forced
        }
        _ => board.left() == 1,
    }
}

/// The calling thread's part: it searches too, and alone decides when to stop.
struct Lead<'a, 'r> {
    tree: &'a Tree,
    worker: &'a mut Worker,
    board: Board,
    helper_nodes: &'a AtomicU64,
    manner: Manner,
    request: &'a mut Request<'r>,
}

/// Whether the request's hard limits allow more work after `nodes`.
fn within_limits(request: &Request<'_>, nodes: u64) -> bool {
    let in_time = |maximum| request.start.elapsed() + WRAP_UP < maximum;
    !request.stop.load(Relaxed)
        && request.limits.nodes.is_none_or(|limit| nodes < limit)
        && request.limits.time.is_none_or(|time| in_time(time.maximum))
}

impl Lead<'_, '_> {
    fn nodes(&self) -> u64 {
        self.board.nodes() + self.helper_nodes.load(Relaxed)
    }

    fn run(&mut self, mut root_prover: RootProver) {
        let noise = self.noise();
        let mut next_report = Duration::ZERO;
        for playout in 1..=self.manner.playouts {
            let estimate = self
                .worker
                .playout(self.tree, &mut self.board, noise.as_ref());
            if estimate.status.is_proved() {
                break;
            }
            if self.manner.deep_proofs
                && let Some(win) =
                    root_prover.work(&mut self.worker.prover, &mut self.board, estimate.value)
            {
                store_win(self.tree, &mut self.board, win);
                break;
            }
            if !within_limits(self.request, self.nodes()) {
                break;
            }
            if playout % BATCH == 0 {
                if self.has_seen_enough() {
                    break;
                }
                self.report_if_due(&mut next_report);
            }
        }
    }

    /// Random shares of attention, a few of them large.
    fn noise(&mut self) -> Option<[f32; EDGES]> {
        (self.manner.noise > 0.0).then(|| {
            let draws = [(); EDGES].map(|()| self.request.rng.random::<f32>());
            let draws = draws.map(|draw| draw * draw * draw * draw * draw + f32::EPSILON);
            let scale = self.manner.noise / draws.iter().sum::<f32>();
            draws.map(|draw| draw * scale)
        })
    }

    fn has_seen_enough(&mut self) -> bool {
        let Some(root) = self.tree.get(self.board.key()) else {
            return false;
        };
        let limits = self.request.limits;
        let out_of_time =
            |time| self.request.start.elapsed() >= clock::allowance(time, &root.ranking());
        // Open-ended analysis goes on past a forced turn, to value it.
        root.should_pass()
            || limits.time.is_some_and(out_of_time)
            || (limits != Limits::default() && is_forced(self.tree, &mut self.board))
    }

    fn report_if_due(&mut self, last: &mut Duration) {
        let Some(interval) = self
            .request
            .observer
            .as_ref()
            .map(|observer| observer.interval)
        else {
            return;
        };
        if self.request.start.elapsed() >= last.saturating_add(interval) {
            let analysis = self.analysis();
            *last = analysis.elapsed;
            if let Some(observer) = &mut self.request.observer {
                (observer.report)(&analysis);
            }
        }
    }

    fn shorten_win(&mut self) {
        let status = self
            .tree
            .get(self.board.key())
            .map(|root| root.estimate.status);
        let go_on = |board: &Board| within_limits(self.request, board.nodes());
        if let Some(Status::Win(turns)) = status
            && self.manner.deep_proofs
            && let Some(win) = shorten(&mut self.worker.prover, &mut self.board, turns, go_on)
        {
            store_win(self.tree, &mut self.board, win);
        }
    }

    fn analysis(&self) -> Analysis {
        let elapsed = self.request.start.elapsed();
        report::analysis(
            self.tree,
            &self.worker.prover,
            &self.board,
            self.nodes(),
            elapsed,
        )
    }
}
