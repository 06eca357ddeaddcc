//! Drivers for engines, one for each dialect. They translate and never judge.

mod cloudict;
mod driver;
mod gomocup;
mod gtp;

use std::time::Instant;

use super::fault::Fault;
use super::process::{Interrupt, Log, Process};
use super::spec::{Dialect, EngineSpec};
use super::time::TimeControl;
use crate::notation::{parse_game, parse_opening_rule};
use crate::rules::{OpeningRule, Rules};
pub(super) use driver::{Answer, Client, TimeLeft};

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
