//! A search's tables and workers, which last from turn to turn.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;

use super::crew::Crew;
use super::lead::{Lead, is_forced};
use super::manner::Manner;
use super::playout::Worker;
use super::root_prover::RootProver;
use super::tree::Tree;
use super::{Analysis, Limits, Request, Settings, Verdict, choice};
use crate::eval::Evaluator;
use crate::rules::{Color, Point, Position, Rules};
use crate::threat::{Board, Memo};

const MIB: usize = 1 << 20;
/// The prover's table gains nothing from outgrowing the processor's caches.
const MAX_MEMO: usize = 4 * MIB;
/// An allowance for each further thread's evaluator and stack.
const THREAD_BYTES: usize = MIB / 2;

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
        let crew = Crew::new(&self.tree, request);
        let mut lead = Lead {
            crew: &crew,
            worker: &mut self.main,
            board: Board::new(position),
            manner,
            request,
        };
        // A capped search must not grow stronger with the number of threads.
        let helpers = self
            .helpers
            .iter_mut()
            .filter(|_| manner.playouts == u64::MAX);
        std::thread::scope(|scope| {
            let _dismiss = crew.dismiss_on_drop();
            for worker in helpers.take_while(|_| crew.may_go_on(0)) {
                let help = || crew.help(worker, position);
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
