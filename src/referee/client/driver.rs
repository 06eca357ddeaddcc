//! What the referee asks of an engine, in whatever dialect.

use std::time::{Duration, Instant};

use crate::referee::fault::Fault;
use crate::rules::{Action, Game, Point};

/// What an engine said when asked to move.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// Stones after which, if its turn has more, it is to be asked again.
    Stones(Vec<Point>),
    /// All the stones left in its turn.
    Turn(Vec<Point>),
    Action(Action),
    Pass,
    Resign,
    /// Something in the place of a move that is none, and why.
    Unreadable(String),
}

/// The time on the clock, or for the turn.
#[derive(Clone, Copy)]
pub(crate) struct TimeLeft {
    /// When the turn began.
    pub(crate) at_start: Duration,
    pub(crate) used: Duration,
}

impl TimeLeft {
    pub(super) fn now(self) -> Duration {
        self.at_start.saturating_sub(self.used)
    }
}

/// A running engine.
pub(crate) trait Client: Send {
    /// Sets up the first empty board.
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault>;

    /// Sets up an empty board after a game. `false` asks for a new process.
    fn restart(&mut self, deadline: Instant) -> Result<bool, Fault> {
        self.new_game(deadline).map(|()| true)
    }

    /// Does whatever need not be on the clock before [`Client::think`].
    fn prepare(
        &mut self,
        game: &Game,
        left: Option<TimeLeft>,
        deadline: Instant,
    ) -> Result<(), Fault>;

    /// Asks for a move or an action of the opening, which the engine then holds to have been played.
    fn think(&mut self, game: &Game, deadline: Instant) -> Result<Answer, Fault>;

    /// Whether the engine lists this GTP command.
    fn lists(&self, _command: &str) -> bool {
        false
    }

    /// The reply to a listed GTP command; `None` if it failed.
    fn query(&mut self, _command: &str, _deadline: Instant) -> Result<Option<String>, Fault> {
        Ok(None)
    }
}
