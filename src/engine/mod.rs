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

mod clock;
mod opening;
mod options;
mod outlook;
mod ponder;
mod prover;
mod query;
mod turns;
mod watch;

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub use crate::eval::{Weights, WeightsError};
use crate::rules::{Color, Game, MoveError, Pass, Point, Rules, RulesError};
pub use crate::search::{Analysis, Candidate, Verdict};
pub(crate) use crate::search::{MAX_LEVEL, Only};
pub use crate::solve::{MoveValue, Solution, Value};
pub(crate) use crate::solve::{Part, Progress, STATE};
pub use crate::strategy::{Decision, Reason, ReasonKind, StrategyKind};
pub use crate::threat::Threats;
use clock::Clock;
pub use clock::TimeControl;
pub use options::{OptionError, Options, Setting};
pub(crate) use options::{OptionSpec, seconds, whole};
use ponder::Ponderer;
pub(crate) use prover::{ProofWatch, Prover};
pub use query::Query;
use turns::Plan;
pub use watch::Watch;

/// Why the engine chose no turn. The game is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The game is over, or it is the other colour's turn.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The game has changed since a weights file was chosen, and the file does not fit it.
    #[error("cannot search: {0}")]
    Weights(String),
    /// A [`Query`] bars every legal point.
    #[error("no legal point is left to search")]
    NothingAllowed,
    /// The strategy panicked or chose an illegal turn. The engine stays usable.
    #[error("internal error: {0}")]
    Internal(String),
}

/// A player with its own board and clocks.
pub struct Engine {
    options: Options,
    game: Game,
    /// The first player's and the second's, whatever colours they have.
    clocks: [Clock; 2],
    rng: Xoshiro256PlusPlus,
    ponderer: Ponderer,
    plan: Option<Plan>,
    last_decision: Option<Decision>,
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
            ponderer: Ponderer::default(),
            plan: None,
            last_decision: None,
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
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value).map(|()| self.follow(name))
    }

    /// As [`Engine::set`], from a typed value.
    pub fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        let name = setting.name();
        self.options.apply(setting).map(|()| self.follow(name))
    }

    /// Acts on a change to the option of this name.
    fn follow(&mut self, name: &str) {
        self.game.set_free_order(self.options.free_order);
        match name {
            _ if OptionSpec::starts_game(name) => self.clear(),
            "seed" => {
                self.rng = seeded(&self.options);
                self.forget();
            }
            _ => self.ponderer.rest(),
        }
    }

    /// Frees the search's tables, and with them all that earlier searches found.
    pub fn forget(&mut self) {
        self.ponderer = Ponderer::default();
    }

    /// Names the game and clears the board.
    pub fn set_rules(&mut self, rules: Rules) {
        self.options.name_game(rules);
        self.clear();
    }

    /// Clears the board and changes its size. Until a game is named, the size also picks one.
    pub fn set_size(&mut self, width: usize, height: usize) -> Result<(), RulesError> {
        self.options.resize(width, height).map(|()| self.clear())
    }

    /// Starts a new game under the same rules and opening rule, with full clocks.
    pub fn clear(&mut self) {
        self.load(self.options.new_game());
        self.clocks.iter_mut().for_each(Clock::restart);
    }

    /// Goes on from `game`, under its rules. The clocks keep their times.
    pub fn load(&mut self, game: Game) {
        self.ponderer.rest();
        self.options.adopt(*game.rules());
        self.game = game;
        self.game.set_free_order(self.options.free_order);
        (self.plan, self.last_decision) = (None, None);
    }

    /// Places stones, as [`Game::play`] does.
    pub fn play(&mut self, color: Color, points: &[Point]) -> Result<usize, MoveError> {
        let placed = self.game.play(color, points)?;
        self.rest_if_over();
        Ok(placed)
    }

    /// Passes, as [`Game::pass`] does.
    pub fn pass(&mut self, color: Color) -> Result<Pass, MoveError> {
        let pass = self.game.pass(color)?;
        self.rest_if_over();
        Ok(pass)
    }

    /// Places stones or passes, as [`Game::play_or_pass`] does. It takes a [`Decision`]'s turn.
    pub fn play_or_pass(&mut self, color: Color, stones: &[Point]) -> Result<(), MoveError> {
        self.game.play_or_pass(color, stones)?;
        self.rest_if_over();
        Ok(())
    }

    /// Takes back one stone, pass or action of the opening. Returns `false` at the start.
    pub fn undo(&mut self) -> bool {
        self.ponderer.rest();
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

    fn rest_if_over(&mut self) {
        if self.game.position().outcome().is_some() {
            self.ponderer.rest();
        }
    }
}
