//! Drives a GTP engine with the required commands, and with others only if it lists them.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::driver::{Answer, Client, TimeLeft};
use crate::notation::{game_name, parse_action, parse_vertex};
use crate::referee::fault::Fault;
use crate::referee::gtp_link::{ask, require};
use crate::referee::process::Process;
use crate::referee::time::{TimeControl, parse_seconds, seconds};
use crate::rules::{Color, Game, OpeningRule, Rules};

/// Over how many turns a capped clock is spread.
const TURNS_AHEAD: u32 = 15;

/// How an engine is told its time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    /// Not at all.
    Untold,
    /// `set move-time`, which needs no updates.
    MoveTime,
    /// `kata-time_settings`, with fractions of a second and an increment.
    Fractional,
    /// GTP's own commands. Times are rounded down, and an increment shows once it is earned.
    WholeSeconds,
}

pub(super) struct Gtp {
    process: Process,
    commands: HashSet<String>,
    rules: Rules,
    opening_rule: OpeningRule,
    time: TimeControl,
    timing: Timing,
    /// How many moves of the game the engine has.
    known: usize,
    known_actions: usize,
}

impl Gtp {
    pub(super) fn greet(
        mut process: Process,
        init: &[String],
        rules: Rules,
        opening_rule: OpeningRule,
        time: TimeControl,
        deadline: Instant,
    ) -> Result<Gtp, Fault> {
        let name = ask(&mut process, "name", deadline)?.unwrap_or_default();
        let list = ask(&mut process, "list_commands", deadline)?.unwrap_or_default();
        let commands: HashSet<String> = list.split_whitespace().map(str::to_owned).collect();
        if opening_rule != OpeningRule::Free && !commands.contains("opening_genmove") {
            let cause = format!("does not list opening_genmove, which {opening_rule} needs");
            return Err(Fault::Protocol(cause));
        }
        for command in init {
            require(&mut process, command, deadline)?;
        }
        let timing = match time {
            TimeControl::None => Timing::Untold,
            // The user's own time for it is left as it is.
            _ if init.iter().any(|command| command.contains("time_settings")) => Timing::Untold,
            TimeControl::PerTurn(time) if name == "inarow" && commands.contains("set") => {
                let own = match commands.contains("get") {
                    true => ask(&mut process, "get move-time", deadline)?.ok(),
                    false => None,
                };
                match own.map(|own| parse_seconds(&own)) {
                    Some(Ok(own)) if own < time => Timing::Untold,
                    _ => Timing::MoveTime,
                }
            }
            _ if commands.contains("kata-time_settings") => Timing::Fractional,
            _ => Timing::WholeSeconds,
        };
        Ok(Gtp {
            process,
            commands,
            rules,
            opening_rule,
            time,
            timing,
            known: 0,
            known_actions: 0,
        })
    }

    fn size_command(&self) -> String {
        let (width, height) = (self.rules.width(), self.rules.height());
        if width == height {
            format!("boardsize {width}")
        } else if self.lists("rectangular_boardsize") {
            format!("rectangular_boardsize {width} {height}")
        } else {
            format!("boardsize {width} {height}")
        }
    }

    /// GTP has no word for a clock with a cap, so each turn is given a share of it that suits both.
    fn told_time(&self, on_clock: Option<Duration>) -> TimeControl {
        match self.time {
            TimeControl::Clock {
                base,
                increment,
                cap: Some(cap),
            } => {
                let left = on_clock.unwrap_or(base);
                TimeControl::PerTurn((left / TURNS_AHEAD + increment).min(left).min(cap))
            }
            time => time,
        }
    }

    fn time_command(&self) -> Option<String> {
        let stones = self.rules.p();
        let command = match (self.timing, self.told_time(None)) {
            (Timing::Untold, _) | (_, TimeControl::None) => return None,
            (Timing::MoveTime, TimeControl::PerTurn(time)) => {
                format!("set move-time {}", seconds(time))
            }
            (Timing::Fractional, TimeControl::PerTurn(time)) => {
                format!("kata-time_settings canadian 0 {} {stones}", seconds(time))
            }
            (
                Timing::Fractional,
                TimeControl::Clock {
                    base, increment, ..
                },
            ) => {
                let (base, increment) = (seconds(base), seconds(increment));
                format!("kata-time_settings fischer {base} {increment}")
            }
            (_, TimeControl::PerTurn(time)) => {
                format!("time_settings 0 {} {stones}", time.as_secs())
            }
            (_, TimeControl::Clock { base, .. }) => format!("time_settings {} 0 0", base.as_secs()),
        };
        self.lists(&command).then_some(command)
    }

    fn time_left_command(&self, game: &Game, time: TimeLeft) -> Option<String> {
        let (left, stones) = match self.told_time(Some(time.at_start)) {
            TimeControl::PerTurn(turn) => (
                turn.saturating_sub(time.used),
                game.position().stones_left(),
            ),
            _ => (time.now(), 0),
        };
        let left = match self.timing {
            Timing::Untold | Timing::MoveTime => return None,
            Timing::Fractional => left.as_millis() as f64 / 1e3,
            Timing::WholeSeconds => left.as_secs() as f64,
        };
        let color = letter(game.opening().color_of(game.player_to_act()));
        self.lists("time_left")
            .then(|| format!("time_left {color} {left} {stones}"))
    }
}

fn letter(color: Color) -> char {
    ['b', 'w'][color]
}

impl Client for Gtp {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        (self.known, self.known_actions) = (0, 0);
        let has_rule = self.opening_rule != OpeningRule::Free && self.lists("set");
        let game = format!("game {}", game_name(&self.rules));
        let commands = [
            self.lists("game").then_some(game),
            Some(self.size_command()),
            has_rule.then(|| format!("set opening-rule {}", self.opening_rule)),
            Some("clear_board".to_owned()),
            self.time_command(),
        ];
        for command in commands.into_iter().flatten() {
            require(&mut self.process, &command, deadline)?;
        }
        Ok(())
    }

    fn prepare(
        &mut self,
        game: &Game,
        left: Option<TimeLeft>,
        deadline: Instant,
    ) -> Result<(), Fault> {
        for (_, action) in game.opening().actions().skip(self.known_actions) {
            require(
                &mut self.process,
                &format!("opening_play {action}"),
                deadline,
            )?;
            self.known_actions += 1;
            self.known += action.stones().len();
        }
        // Filler passes are never sent: some engines take any pass for a real one.
        for played in game.moves().skip(self.known) {
            let color = letter(played.color);
            let command = match played.point {
                Some(point) => format!("play {color} {point}"),
                None => format!("play {color} pass"),
            };
            require(&mut self.process, &command, deadline)?;
            self.known += 1;
        }
        if let Some(command) = left.and_then(|left| self.time_left_command(game, left)) {
            // A refusal is harmless, since the referee keeps the clock.
            let _ = ask(&mut self.process, &command, deadline)?;
        }
        Ok(())
    }

    fn think(&mut self, game: &Game, deadline: Instant) -> Result<Answer, Fault> {
        let position = game.position();
        let whole_turn = position.stones_left() > 1 && self.lists("genturn");
        let verb = if whole_turn { "genturn" } else { "genmove" };
        let command = match game.opening().is_done() {
            true => format!("{verb} {}", letter(position.to_move())),
            false => "opening_genmove".to_owned(),
        };
        let reply = require(&mut self.process, &command, deadline)?;
        if reply.eq_ignore_ascii_case("resign") {
            return Ok(Answer::Resign);
        }
        if !game.opening().is_done() {
            let action = parse_action(&reply).inspect(|action| {
                self.known_actions += 1;
                self.known += action.stones().len();
            });
            return Ok(action.map_or_else(|e| Answer::Unreadable(e.to_string()), Answer::Action));
        }
        if reply.eq_ignore_ascii_case("pass") {
            self.known += 1;
            return Ok(Answer::Pass);
        }
        let points: Result<Vec<_>, _> = reply.split_whitespace().map(parse_vertex).collect();
        Ok(match points {
            Ok(points) => {
                self.known += points.len();
                Answer::Stones(points)
            }
            Err(error) => Answer::Unreadable(error.to_string()),
        })
    }

    fn lists(&self, command: &str) -> bool {
        let name = command.split_whitespace().next();
        name.is_some_and(|name| self.commands.contains(name))
    }

    fn query(&mut self, command: &str, deadline: Instant) -> Result<Option<String>, Fault> {
        Ok(ask(&mut self.process, command, deadline)?.ok())
    }
}
