//! `INFO` keys: the rule, and the limits of time and memory.

use std::time::Duration;

use super::display::Detail;
use super::{MatchClock, Session};
use crate::engine::{Setting, TimeControl, whole};
use crate::protocol::reply::Failure;
use crate::rules::{Color, WinRule};

/// The `time_left` that stands for no limit, in milliseconds.
const ENDLESS: u64 = i32::MAX as u64;
/// What the process may need beside its tables, in MiB.
const OVERHEAD_MB: u64 = 32;
/// A generous `max_memory` is not a request to use it all.
const MOST_HASH_MB: u64 = 1024;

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
                let allowed =
                    allowed.clamp(Duration::from_millis(1), Duration::from_secs(1_000_000));
                self.engine.apply(Setting::MoveTime(Some(allowed)))?;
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
                let mib = limit.saturating_sub(OVERHEAD_MB).max(limit / 4);
                self.set("hash", &mib.clamp(1, MOST_HASH_MB).to_string())?;
            }
            "show_detail" => {
                self.detail =
                    [Detail::None, Detail::Marks, Detail::Labels][number()?.min(2) as usize];
            }
            "hash_size" => self.set("hash", &(number()? >> 10).max(1).to_string())?,
            "max_node" if matches!(value, "0" | "-1") => self.set("nodes", "none")?,
            "max_node" => self.set("nodes", value)?,
            "thread_num" => self.set("threads", value)?,
            "pondering" => self.set("ponder", value)?,
            #[cfg(database)]
            "usedatabase" => self.switch_database(number()? > 0)?,
            #[cfg(database)]
            "database_readonly" => self.database.is_read_only = number()? > 0,
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        Ok(self.engine.apply(Setting::parse(name, value)?)?)
    }

    fn wind_clock(&mut self) {
        let MatchClock { main, increment } = self.clock;
        let main = main.filter(|main| !main.is_zero());
        let control = main.map(|main| TimeControl::Fischer { main, increment });
        self.engine.set_time_control(control.unwrap_or_default());
    }

    fn set_rule(&mut self, code: &str) -> Result<(), Failure> {
        let win_rule = match whole(code, 0..=u64::MAX)? {
            0 => WinRule::Overline,
            1 => WinRule::Exact,
            4 | 5 => WinRule::Renju,
            // To Piskvork, 2 is the continuous game.
            2 if self.is_yixin => WinRule::Renju,
            8 => WinRule::CaroOverline,
            9 => WinRule::Caro,
            other => {
                return Err(format!("rule {other} is not supported: use 0, 1, 4, 8 or 9").into());
            }
        };
        let rules = self.rules().with_win_rule(win_rule)?;
        self.rebuild(rules, self.history.clone())
    }
}
