//! The engine: a game, options, clocks and a strategy, behind the one API that every
//! front end uses.
//!
//! Searches block the calling thread. A [`Watch`] stops one from another thread and
//! streams its findings. Only pondering runs in the background.
//!
//! ```
//! use inarow::engine::{Engine, Options, Setting};
//! use inarow::notation::parse_vertex;
//! use inarow::rules::{Color, Rules};
//!
//! let options = Options::of([Setting::Game(Rules::CONNECT6), Setting::Nodes(Some(1000))])?;
//! let mut engine = Engine::new(options);
//! engine.play(Color::Black, &[parse_vertex("K10")?])?;
//! let reply = engine.play_turn()?;
//! assert_eq!(reply.turn.len(), 2);
//! println!("{:?}: {}", reply.turn, reply.reason);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod clock;
#[cfg(database)]
mod database;
mod error;
mod opening;
mod options;
mod ponder;
mod query;
mod turns;
mod watch;

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

#[cfg(feature = "web")]
pub(crate) use crate::eval::EMBEDDED as NETWORKS;
pub use crate::eval::{Weights, WeightsError};
use crate::rules::{Color, Game, MoveError, Point, Position};
pub use crate::search::{Analysis, Candidate, Verdict};
pub(crate) use crate::search::{Limits, MAX_LEVEL, Only};
pub use crate::solve::{MoveValue, Solution, Value};
pub(crate) use crate::solve::{Order, Part, Progress, STATE, Solver};
pub(crate) use crate::strategy::Claim;
pub use crate::strategy::{Decision, Reason, ReasonKind, StrategyKind};
pub use crate::threat::Threats;
pub(crate) use bot::Bot;
use clock::Clock;
pub use clock::TimeControl;
#[cfg(database)]
pub(crate) use database::{Kept, proof};
pub use error::EngineError;
pub(crate) use options::{OPTIONS, OptionSpec, seconds, whole};
pub use options::{OptionError, Options, Setting};
use ponder::AsyncSearch;
pub use query::Query;
pub(crate) use turns::Intent;
pub use watch::Watch;

/// A player with its own board and clocks.
pub struct Engine {
    options: Options,
    game: Game,
    /// The first player's and the second's, whatever colours they have.
    clocks: [Clock; 2],
    rng: Xoshiro256PlusPlus,
    searcher: AsyncSearch,
    /// The stones of a chosen turn that are still to be played, and the position they follow.
    plan: Option<(Position, Decision)>,
    last_decision: Option<Decision>,
    pub(crate) bot: Option<Bot>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new(Options::default())
    }
}

fn seeded(options: &Options) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(options.seed.unwrap_or_else(rand::random))
}

impl Engine {
    /// An engine on the empty board. It is cheap: tables are allocated as searches need them.
    pub fn new(options: Options) -> Engine {
        let mut engine = Engine {
            game: Game::new(options.rules),
            clocks: Default::default(),
            rng: seeded(&options),
            searcher: AsyncSearch::default(),
            plan: None,
            last_decision: None,
            bot: None,
            options,
        };
        engine.clear();
        engine
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Sets one option. `game`, `size` and `opening-rule` clear the board, and `seed` makes the
    /// engine forget its earlier searches, so that what follows can be repeated.
    pub fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        let (starts_game, is_seed) = (setting.starts_game(), matches!(setting, Setting::Seed(_)));
        self.options.apply(setting)?;
        self.game.set_free_order(self.options.free_order);
        self.searcher.stop_pondering();
        if starts_game {
            self.clear();
        } else if is_seed {
            self.rng = seeded(&self.options);
            self.forget();
        }
        Ok(())
    }

    /// Frees the search's tables, and with them all that earlier searches found.
    pub fn forget(&mut self) {
        self.searcher = AsyncSearch::default();
    }

    /// Starts a new game under the same rules and opening rule, with full clocks.
    pub fn clear(&mut self) {
        self.load(self.options.new_game());
        self.clocks.iter_mut().for_each(Clock::restart);
    }

    /// Goes on from `game`, under its rules. The clocks keep their times.
    pub fn load(&mut self, game: Game) {
        self.searcher.stop_pondering();
        self.options.adopt(*game.rules());
        self.game = game;
        self.game.set_free_order(self.options.free_order);
        (self.plan, self.last_decision) = (None, None);
    }

    /// Places stones, as [`Game::play`] does.
    pub fn play(&mut self, color: Color, points: &[Point]) -> Result<usize, MoveError> {
        let placed = self.game.play(color, points)?;
        self.stop_if_over();
        Ok(placed)
    }

    /// Places stones or passes, as [`Game::play_or_pass`] does. It takes a [`Decision`]'s turn.
    pub fn play_or_pass(&mut self, color: Color, stones: &[Point]) -> Result<(), MoveError> {
        self.game.play_or_pass(color, stones)?;
        self.stop_if_over();
        Ok(())
    }

    /// Takes back one stone, pass or action of the opening. Returns `false` at the start.
    pub fn undo(&mut self) -> bool {
        self.searcher.stop_pondering();
        self.game.undo()
    }

    /// Gives both sides a full clock. The engine then times its own turns.
    pub fn set_time_control(&mut self, control: TimeControl) {
        self.clocks = [Clock::new(control); 2];
    }

    /// Corrects one clock. `stones` are those still due in the period, or 0 in main time.
    pub fn set_time_left(&mut self, color: Color, left: Duration, stones: u32) {
        self.clocks[self.game.opening().owner(color)].correct(left, stones);
    }

    /// The last turn that the engine chose in this game, played or not.
    pub fn last_decision(&self) -> Option<&Decision> {
        self.last_decision.as_ref()
    }

    fn stop_if_over(&mut self) {
        if self.game.position().outcome().is_some() {
            self.searcher.stop_pondering();
        }
    }
}
