//! Tries one engine as a tournament would, and says why it fails.

mod diagnosis;
mod sparring;

use std::time::{Duration, Instant};

use rand::SeedableRng;
use serde::Serialize;

use self::sparring::{Sparring, nearly_full};
use super::adjudication::Adjudication;
use super::arbiter::{Arbiter, Stop};
use super::client::{self, Client};
use super::fault::Fault;
use super::plan::Conduct;
use super::process::{Channel, Exchange, Interrupt, Log};
use super::record::Reason;
use super::spec::EngineSpec;
use super::time::TimeControl;
use crate::rules::{Color, Game, OpeningRule, Rules};

/// The time for a turn, unless another is given.
const MOVE_TIME: Duration = Duration::from_secs(1);
/// How many turns a game lasts, unless it ends by itself.
const TURNS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
enum Step {
    StartUp,
    AsBlack,
    AsWhite,
    Opening,
    FullBoard,
    /// In the process that has just had a full board.
    SecondGame,
    Clock,
}

#[derive(Serialize)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) passed: bool,
    /// What the engine did, as the end of a sentence about it.
    pub(crate) fault: Option<String>,
    pub(crate) cause: Option<&'static str>,
    /// The latest lines, each after a sign of who sent it.
    pub(crate) lines: Vec<String>,
}

/// How a tournament would score a fault, if the program ran, and the fault.
type Failure = (Option<Reason>, String);

pub(crate) struct Trial<'a> {
    spec: &'a EngineSpec,
    rules: Rules,
    time: TimeControl,
    conduct: &'a Conduct,
    interrupt: &'a Interrupt,
    exchange: Exchange,
    running: Option<Box<dyn Client>>,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(
        spec: &'a EngineSpec,
        rules: Rules,
        time: TimeControl,
        conduct: &'a Conduct,
        interrupt: &'a Interrupt,
    ) -> Result<Trial<'a>, &'static str> {
        client::check_dialect(spec, &rules, OpeningRule::Free, false)?;
        let usual = if time == TimeControl::None {
            TimeControl::PerTurn(MOVE_TIME)
        } else {
            time
        };
        Ok(Trial {
            spec,
            rules,
            time: spec.time.unwrap_or(usual),
            conduct,
            interrupt,
            exchange: Exchange::default(),
            running: None,
        })
    }

    /// Hands each check to `visit` as it ends. If the engine does not start, no other is tried.
    pub(crate) fn run(mut self, mut visit: impl FnMut(Check)) -> Result<(), Fault> {
        for step in <Step as strum::IntoEnumIterator>::iter() {
            let failure = match self.attempt(step) {
                Ok(failure) => failure,
                Err(fault @ Fault::Start(_)) => Some((None, fault.to_string())),
                Err(fault) => match Stop::from(fault).against(Color::Black) {
                    Ok(ending) => Some((Some(ending.reason), ending.detail.unwrap_or_default())),
                    Err(interrupted) => return Err(interrupted),
                },
            };
            self.running.take_if(|_| failure.is_some());
            let lines = self.exchange.take();
            let (dialect, has_started) = (self.spec.dialect, step != Step::StartUp);
            let cause = |(reason, fault): &Failure| {
                diagnosis::likely_cause(*reason, fault, &lines, dialect, has_started)
            };
            let passed = failure.is_none();
            visit(Check {
                name: step.into(),
                passed,
                cause: failure.as_ref().map(cause),
                fault: failure.map(|(_, fault)| fault),
                lines: lines.kept.iter().map(signed).collect(),
            });
            if !passed && !has_started {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, step: Step) -> Result<Option<Failure>, Fault> {
        let rules = self.rules;
        let stones = if step == Step::FullBoard {
            rules.area()
        } else {
            TURNS * rules.p()
        };
        let mut other = Sparring {
            rng: SeedableRng::seed_from_u64(step as u64),
            stones,
        };
        let game = match step {
            Step::StartUp => {
                return self
                    .seated()
                    .map(|client| self.running = Some(client))
                    .map(|()| None);
            }
            Step::Opening => other.opening(rules, 4),
            Step::FullBoard => nearly_full(rules),
            _ => Game::new(rules),
        };
        if let (Step::Clock, TimeControl::PerTurn(time)) = (step, self.time) {
            self.time = TimeControl::Clock {
                base: 2 * time,
                increment: time,
                cap: None,
            };
            self.running = None;
        }
        let color = if step == Step::AsWhite {
            Color::White
        } else {
            game.position().to_move()
        };
        let mut client = self.seated()?;
        let mut times = [TimeControl::None; 2];
        times[color] = self.time;
        let mut seats: [&mut dyn Client; 2] = [client.as_mut(), &mut other];
        seats.rotate_left(color as usize);
        let ending = Arbiter::new(game, times, self.conduct, Adjudication::default())
            .play(seats, &|_| ())?;
        self.running = Some(client);
        Ok(ending.detail.map(|fault| (Some(ending.reason), fault)))
    }

    /// The engine with an empty board: the running process, if it can start another game.
    fn seated(&mut self) -> Result<Box<dyn Client>, Fault> {
        let deadline = Instant::now() + self.conduct.startup_limit;
        if let Some(mut client) = self.running.take()
            && client.restart(deadline)?
        {
            return Ok(client);
        }
        let (log, interrupt) = (
            Some(Log::Exchange(self.exchange.clone())),
            self.interrupt.clone(),
        );
        let mut client = client::start(
            self.spec,
            self.rules,
            OpeningRule::Free,
            self.time,
            log,
            interrupt,
            deadline,
        )?;
        client.new_game(deadline)?;
        Ok(client)
    }
}

fn signed((channel, line): &(Channel, String)) -> String {
    match channel {
        Channel::Sent => format!("> {line}"),
        Channel::Read => format!("< {line}"),
        Channel::Stderr => format!("stderr: {line}"),
        Channel::Late => format!("too late: {line}"),
        Channel::AtExit => format!("on exit: {line}"),
    }
}
