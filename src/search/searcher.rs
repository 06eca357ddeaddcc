//! A search's tables and workers, which last from turn to turn.

use std::sync::Arc;

use super::correction::Corrections;
use super::playout::{Thread, Worker};
use super::root::Root;
use super::root_threats::tighten;
use super::skill::Skill;
use super::threads::Shared;
use super::threat_search::known_win;
use super::tt::Tt;
use super::{Analysis, Params, Request, Settings, Verdict, choice, main_thread};
use crate::eval::Evaluator;
use crate::rules::{Color, Point, Position, Rules};
use crate::threat::VcfTt;

const MIB: usize = 1 << 20;
/// The VCF search's table gains nothing from outgrowing the processor's caches.
const MAX_VCF_TT: usize = 4 * MIB;
/// An allowance for each further thread's evaluator, corrections and stack.
const THREAD_BYTES: usize = 5 * MIB / 8;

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
    pub(super) settings: Settings,
    pub(super) vcf_tt: Arc<VcfTt>,
    pub(super) tt: Tt,
    pub(super) main: Worker,
    helpers: Vec<Worker>,
    /// The game that the workers' evaluators are for.
    game: Option<Rules>,
    /// The side for which the last search proved a win.
    pub(super) winning: Option<Color>,
}

impl Searcher {
    pub(crate) fn new(settings: &Settings) -> Searcher {
        let bytes = settings.hash_mb.saturating_mul(MIB);
        let vcf_bytes = (bytes / 16).min(MAX_VCF_TT);
        let vcf_tt = Arc::new(VcfTt::new(vcf_bytes));
        let helpers = settings.threads.saturating_sub(1);
        let tt_bytes = (bytes - vcf_bytes).saturating_sub(helpers * THREAD_BYTES);
        Searcher {
            settings: settings.clone(),
            tt: Tt::new(tt_bytes.max(MIB / 2)),
            helpers: (0..helpers).map(|_| Worker::new(vcf_tt.clone())).collect(),
            main: Worker::new(vcf_tt.clone()),
            vcf_tt,
            game: None,
            winning: None,
        }
    }

    /// From now on lowers one side's log-odds by so much, or nobody's.
    pub(crate) fn handicap(&mut self, handicap: Option<(Color, f32)>) {
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            worker.handicap = handicap;
        }
    }

    /// Readies the tables and the workers for a new search, and returns its constants.
    pub(super) fn prepare(&mut self, rules: &Rules) -> Params {
        if !self.game.is_some_and(|game| game.same_game(rules)) {
            let evaluator = Evaluator::new(self.settings.weights.network(rules));
            for worker in self.helpers.iter_mut().chain([&mut self.main]) {
                worker.evaluator = evaluator.clone();
                worker.corrections = Corrections::new();
            }
            self.game = Some(*rules);
        }
        self.tt.grow_older();
        Params::new(rules, &self.settings.overrides)
    }

    /// Chooses the rest of the turn. The game must not be over.
    pub(crate) fn search(&mut self, position: &Position, request: &mut Request<'_>) -> Found {
        let params = self.prepare(position.rules());
        self.search_with(params, position, request)
    }

    pub(super) fn search_with(
        &mut self,
        params: Params,
        position: &Position,
        request: &mut Request<'_>,
    ) -> Found {
        let (skill, mover) = (Skill::of_level(self.settings.level), position.to_move());
        let scope = request.scope.unwrap_or_default();
        let unlimited =
            || Shared::unlimited(&self.tt, params, skill).barring(scope.barred_for_the_turn);
        let shared = &unlimited().limited_by(request);
        let mut thread = Thread::new(shared, &mut self.main, position);
        let root = &Root::new(&mut thread, position, &scope, request.rng);
        if let Some(win) = known_win(thread.tt, &thread.board, thread.params) {
            root.record_win(&mut thread, win);
        }
        // A capped search must not grow stronger with the number of threads.
        let is_needed = skill.playouts == u64::MAX && !root.node().is_settled();
        let helpers = self.helpers.iter_mut().filter(|_| is_needed);
        std::thread::scope(|threads| {
            let _dismiss = shared.dismiss_on_drop();
            for worker in helpers.take_while(|_| shared.may_go_on(0)) {
                let help = move || help(shared, worker, root, position);
                if let Err(error) = std::thread::Builder::new().spawn_scoped(threads, help) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            main_thread::run(&mut thread, root, request, self.winning == Some(mover));
        });
        if skill.deep_proofs {
            tighten(&mut thread, root);
        }
        let analysis = main_thread::analysis(&mut thread, root, request);
        let forced = root.is_forced(&mut thread);
        drop(thread);
        self.winning = match analysis.verdict {
            Some(Verdict::Win(_)) => Some(mover),
            Some(Verdict::Loss(_)) => Some(!mover),
            _ => None,
        };
        let shared = &unlimited();
        let thread = &mut Thread::new(shared, &mut self.main, position);
        Found {
            turn: choice::turn(thread, root, position, request.rng),
            analysis,
            forced,
        }
    }
}

/// A helper thread's loop.
fn help(shared: &Shared, worker: &mut Worker, root: &Root, position: &Position) {
    let thread = &mut Thread::new(shared, worker, position);
    while !shared.is_dismissed() && thread.may_go_on() && root.search(thread, u32::MAX) > 0 {}
}
