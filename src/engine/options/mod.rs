//! The engine's options, as the command line's flags, `set` and `get` see them.

mod table;
mod values;

use std::time::Duration;

use crate::files::Guard;
use crate::notation::{Book, Charset, Preset, game_for_size};
use crate::rules::{Game, OpeningError, OpeningRule, Rules, RulesError};
use crate::search::{MAX_LEVEL, Settings};
use crate::strategy::StrategyKind;
pub(crate) use table::{OPTIONS, OptionSpec};
pub use table::{OptionError, Setting};
pub(crate) use values::{seconds, whole};

/// The address space allowed for each further thread's stack, evaluator and heap, in MiB.
const THREAD_MIB: usize = 16;

/// A valid choice of game, strategy and limits, which [`Setting`]s change.
#[derive(Clone, Debug)]
pub struct Options {
    pub(super) rules: Rules,
    /// Until a game is named, the board size picks one.
    named: bool,
    /// The game that the user named last. A record may have named another since.
    chosen: Option<Rules>,
    sized: bool,
    /// It always fits `rules`.
    opening_rule: OpeningRule,
    book: Option<Book>,
    #[cfg(database)]
    pub(crate) database: Option<crate::db::Shared>,
    pub(super) strategy: StrategyKind,
    pub(super) settings: Settings,
    pub(super) move_time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) lag: Duration,
    pub(super) ponder: bool,
    pub(super) free_order: bool,
    force: bool,
    charset: Charset,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rules: Rules::CONNECT6,
            named: false,
            chosen: None,
            sized: false,
            opening_rule: OpeningRule::Free,
            book: Some(Book::default()),
            #[cfg(database)]
            database: None,
            strategy: StrategyKind::default(),
            settings: Settings::default(),
            move_time: None,
            nodes: None,
            seed: None,
            lag: Duration::from_millis(10),
            ponder: false,
            free_order: false,
            force: false,
            charset: None,
        }
    }
}

impl Options {
    /// The game that the `game` and `size` options describe.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The `opening-rule` option. Choosing a game that it does not fit sets it to `free`.
    pub fn opening_rule(&self) -> OpeningRule {
        self.opening_rule
    }

    /// The empty board, under the opening rule.
    pub(crate) fn new_game(&self) -> Game {
        Game::under(self.rules, self.opening_rule)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The book, unless it is the built-in one and the play is not to be at full strength.
    pub(super) fn book(&mut self) -> Option<&mut Book> {
        let is_full = self.strategy == StrategyKind::Search && self.level() == MAX_LEVEL;
        self.book
            .as_mut()
            .filter(|book| is_full || book.path().is_some())
    }

    /// The `strategy` option.
    pub fn strategy(&self) -> StrategyKind {
        self.strategy
    }

    /// The `level` option.
    pub fn level(&self) -> u8 {
        self.settings.level
    }

    /// The `move-time` option.
    pub fn move_time(&self) -> Option<Duration> {
        self.move_time
    }

    /// The `nodes` option.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// The `seed` option.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The `threads` option.
    pub fn threads(&self) -> usize {
        self.settings.threads
    }

    /// The `hash` option.
    pub fn hash_mib(&self) -> usize {
        self.settings.hash_mb
    }

    /// The `lag` option.
    pub fn lag(&self) -> Duration {
        self.lag
    }

    /// The `encoding` option.
    pub(crate) fn charset(&self) -> Charset {
        self.charset
    }

    /// What the user has said of the game, for a record that does not name its own.
    pub(crate) fn preset(&self) -> Preset {
        match self.chosen {
            Some(chosen) if chosen.same_game(&self.rules) => Preset::Game(self.rules),
            Some(chosen) => Preset::Game(chosen),
            None if self.sized => Preset::Board(self.rules.width(), self.rules.height()),
            None => Preset::Nothing,
        }
    }

    /// The `force` option.
    pub(crate) fn is_forced(&self) -> bool {
        self.force
    }

    /// The guard for the outputs of an engine with these options.
    pub(crate) fn guard<'a>(&self) -> Guard<'a> {
        let weights = self.settings.weights.file().map(|(path, _)| path);
        Guard::new(self.force).reading(self.book.iter().filter_map(Book::path).chain(weights))
    }

    /// A failed allocation inside the search would abort the process, so the address space that
    /// it may need is tried here, without touching it.
    fn claim_memory(&mut self, hash_mib: usize, threads: usize) -> Result<(), String> {
        let (mib, mut trial) = (hash_mib + (threads - 1) * THREAD_MIB, Vec::<u8>::new());
        let reserved =
            std::hint::black_box(&mut trial).try_reserve_exact(mib.saturating_mul(1 << 20));
        reserved.map_err(|_| format!("this machine cannot spare {mib} MiB"))?;
        (self.settings.hash_mb, self.settings.threads) = (hash_mib, threads);
        Ok(())
    }

    fn name_game(&mut self, rules: Rules) {
        self.change_rules(rules);
        (self.named, self.chosen) = (true, Some(rules));
    }

    /// Follows a loaded game, which counts as named unless its size would have picked it.
    pub(super) fn adopt(&mut self, rules: Rules) {
        self.named |= game_for_size(rules.width(), rules.height()) != Ok(rules);
        self.change_rules(rules);
    }

    fn resize(&mut self, width: usize, height: usize) -> Result<(), RulesError> {
        self.change_rules(if self.named {
            self.rules.with_size(width, height)?
        } else {
            game_for_size(width, height)?
        });
        self.sized = true;
        Ok(())
    }

    /// Until a game is named, a rule names the one that it is usually played in.
    fn set_opening_rule(&mut self, rule: OpeningRule) -> Result<(), OpeningError> {
        if rule != OpeningRule::Free {
            let usual = rule.usual_game();
            let rules = match (self.named, self.sized) {
                (true, _) => Some(self.rules),
                (_, true) => usual
                    .with_size(self.rules.width(), self.rules.height())
                    .ok(),
                _ => Some(usual),
            };
            self.name_game(
                rules
                    .filter(|r| rule.fits(r))
                    .ok_or(OpeningError::Unfit(rule))?,
            );
        }
        self.opening_rule = rule;
        Ok(())
    }

    fn change_rules(&mut self, rules: Rules) {
        self.rules = rules;
        if !self.opening_rule.fits(&rules) {
            self.opening_rule = OpeningRule::Free;
        }
    }
}
