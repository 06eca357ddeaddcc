//! `INFO` keys: the rule, and the limits of time and memory.

use std::time::Duration;

use super::Session;
use super::display::Detail;
use crate::engine::{TimeControl, whole};
use crate::protocol::Failure;
use crate::rules::{Color, WinRule};

/// The `time_left` that stands for no limit, in milliseconds.
const ENDLESS: u64 = i32::MAX as u64;
/// What the process may need beside its tables, in MiB.
const OVERHEAD_MB: u64 = 32;
/// A generous `max_memory` is not a request to use it all.
const MOST_HASH_MB: u64 = 1024;

/// The match clock, whose parts arrive in separate lines.
#[derive(Default)]
pub(super) struct MatchClock {
    /// Zero for no limit; `None` until it is given.
    main: Option<Duration>,
    increment: Duration,
}

impl Session<'_, '_> {
    /// Applies one key. Unknown ones are ignored, as the protocol asks.
    pub(super) fn info(&mut self, key: &str, value: &str) -> Result<(), Failure> {
        let number = || whole(value, 0..=u64::MAX);
        let time = || number().map(|ms| Duration::from_millis(ms.min(ENDLESS)));
        match key {
            "rule" => {
                let changed = self.set_rule(value);
                self.rule_failure = changed.as_ref().err().map(|Failure(cause)| cause.clone());
                changed?;
            }
            "timeout_turn" => {
                let allowed = time()?
                    .mul_f64(0.95)
                    .saturating_sub(self.engine.options().lag());
                let allowed = self.own_move_time.map_or(allowed, |own| own.min(allowed));
                let seconds = allowed.as_secs_f64().clamp(0.001, 1e6);
                self.engine.set("move-time", &seconds.to_string())?;
            }
            "timeout_match" => {
                self.clock.main = Some(time()?);
                self.wind_clock();
            }
            "time_increment" => {
                self.clock.increment = time()?;
                self.wind_clock();
            }
            "time_left" if self.clock.main == Some(Duration::ZERO) => {}
            "time_left" => {
                // Piskvork sends a negative time once the clock has run out.
                let is_overdrawn = value.parse::<i64>().is_ok_and(i64::is_negative);
                let left = if is_overdrawn {
                    Duration::ZERO
                } else {
                    time()?
                };
                if left < Duration::from_millis(ENDLESS) {
                    for color in Color::BOTH {
                        self.engine.set_time_left(color, left, 0);
                    }
                }
            }
            "max_memory" if number()? > 0 => {
                let limit = number()? >> 20;
                self.set_hash(
                    limit
                        .saturating_sub(OVERHEAD_MB)
                        .max(limit / 4)
                        .min(MOST_HASH_MB),
                )?;
            }
            "show_detail" => {
                self.detail =
                    [Detail::None, Detail::Marks, Detail::Labels][number()?.min(2) as usize];
            }
            "hash_size" => self.set_hash(number()? >> 10)?,
            "max_node" if matches!(value, "0" | "-1") => self.engine.set("nodes", "none")?,
            "max_node" => self.engine.set("nodes", value)?,
            "thread_num" => self.engine.set("threads", value)?,
            "pondering" => self.engine.set("ponder", value)?,
            _ => {}
        }
        Ok(())
    }

    fn set_hash(&mut self, megabytes: u64) -> Result<(), Failure> {
        Ok(self.engine.set("hash", &megabytes.max(1).to_string())?)
    }

    fn wind_clock(&mut self) {
        let MatchClock { main, increment } = self.clock;
        let main = main.filter(|main| !main.is_zero());
        let control = main.map(|main| TimeControl::Fischer { main, increment });
        self.engine.set_time_control(control.unwrap_or_default());
    }

    fn set_rule(&mut self, code: &str) -> Result<(), Failure> {
        let (win_rule, is_caro) = match whole(code, 0..=u64::MAX)? {
            0 => (WinRule::Overline, false),
            1 => (WinRule::Exact, false),
            4 | 5 => (WinRule::Renju, false),
            // To Piskvork, 2 is the continuous game.
            2 if self.is_yixin => (WinRule::Renju, false),
            8 => (WinRule::Overline, true),
            9 => (WinRule::Exact, true),
            other => {
                return Err(format!("rule {other} is not supported: use 0, 1, 4, 8 or 9").into());
            }
        };
        let rules = self.rules().with_win_rule(win_rule)?;
        let rules = if is_caro { rules.with_caro()? } else { rules };
        self.rebuild(rules, self.history.clone())
    }
}
