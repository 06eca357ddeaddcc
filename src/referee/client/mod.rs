//! Drivers for engines, one for each dialect. They translate and never judge.

mod cloudict;
mod gomocup;
mod gtp;

use std::time::{Duration, Instant};

use super::fault::Fault;
use super::process::{Interrupt, Log, Process};
use super::spec::{Dialect, EngineSpec};
use super::time::TimeControl;
use crate::notation::{parse_game, parse_opening_rule};
use crate::rules::{Action, Game, OpeningRule, Point, Rules};

/// What an engine said when asked to move.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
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

/// A running engine.
pub(super) trait Client: Send {
    /// Sets up the first empty board.
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault>;

    /// Sets up an empty board after a game. `false` asks for a new process.
    fn restart(&mut self, deadline: Instant) -> Result<bool, Fault> {
        self.new_game(deadline).map(|()| true)
    }

    /// Does whatever need not be on the clock before [`Client::think`].
    /// `left` is the time left for the turn, or on the clock.
    fn prepare(
        &mut self,
        game: &Game,
        left: Option<Duration>,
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

/// Starts an engine that is to play by `rules` and `opening_rule` with `time`.
pub(super) fn start(
    spec: &EngineSpec,
    rules: Rules,
    opening_rule: OpeningRule,
    time: TimeControl,
    log: Option<Log>,
    interrupt: Interrupt,
    deadline: Instant,
) -> Result<Box<dyn Client>, Fault> {
    let process = |farewell| Process::start(spec, farewell, log, interrupt);
    let init = &spec.init;
    Ok(match spec.dialect {
        Dialect::Gtp => Box::new(gtp::Gtp::greet(
            process("quit")?,
            init,
            rules,
            opening_rule,
            time,
            deadline,
        )?),
        Dialect::Gomocup => Box::new(gomocup::Gomocup::new(process("END")?, init, rules, time)),
        Dialect::Cloudict => Box::new(cloudict::Cloudict::greet(process("quit")?, init, deadline)?),
    })
}

/// Checks that an engine's dialect can express this game, from an opening that may end mid-turn.
pub(super) fn check_dialect(
    spec: &EngineSpec,
    rules: &Rules,
    opening_rule: OpeningRule,
    starts_mid_turn: bool,
) -> Result<(), &'static str> {
    let is_told = |names: &dyn Fn(&str) -> bool| {
        spec.is_prepared || spec.arguments.iter().any(|word| names(word))
    };
    let has_game =
        rules.k() == 5 || is_told(&|word| parse_game(word).is_ok_and(|game| game.same_game(rules)));
    let has_rule = matches!(opening_rule, OpeningRule::Free | OpeningRule::Swap2)
        || is_told(&|word| parse_opening_rule(word) == Ok(opening_rule));
    match spec.dialect {
        Dialect::Gomocup if (rules.p(), rules.q()) != (1, 1) => {
            Err("the Gomocup protocol has one stone a turn")
        }
        Dialect::Gomocup if opening_rule.has_swap() && opening_rule != OpeningRule::Swap2 => {
            Err("of the opening rules with a swap, the Gomocup protocol has only swap2")
        }
        Dialect::Gomocup if !has_game => Err("the Gomocup protocol can name only five in a row; \
             add prepared=yes to an engine that is set up for this game"),
        Dialect::Gomocup if !has_rule => {
            Err("the Gomocup protocol cannot name this opening rule; \
             add prepared=yes to an engine that is set up for it")
        }
        Dialect::Cloudict if *rules != Rules::CONNECT6 => {
            Err("the Cloudict protocol is for Connect6 on 19x19")
        }
        Dialect::Cloudict if starts_mid_turn => {
            Err("the Cloudict protocol cannot go on from an opening that ends mid-turn")
        }
        _ => Ok(()),
    }
}
