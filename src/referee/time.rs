//! Time controls.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::engine;

/// About four months. Sums of such times cannot overflow an `Instant`.
const MAX_SECONDS: f64 = 1e7;

/// Reads a decimal number of seconds, which may be zero.
pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    engine::seconds(text.strip_prefix('+').unwrap_or(text), 0.0..=MAX_SECONDS)
}

/// Reads a decimal number of seconds of at least a millisecond.
pub(crate) fn parse_limit(text: &str) -> Result<Duration, String> {
    engine::seconds(text.strip_prefix('+').unwrap_or(text), 0.001..=MAX_SECONDS)
}

/// How much time an engine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeControl {
    /// The engine is told nothing and follows its own settings.
    None,
    /// This much for each whole turn.
    PerTurn(Duration),
    /// One clock for the game, which gains `increment` after each turn. No turn may take over `cap`.
    Clock {
        base: Duration,
        increment: Duration,
        cap: Option<Duration>,
    },
}

impl TimeControl {
    /// Reads `BASE+INC` or `BASE`.
    pub(crate) fn parse_clock(text: &str) -> Result<TimeControl, String> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        Ok(TimeControl::Clock {
            base: parse_limit(base)?,
            increment: parse_seconds(increment)?,
            cap: None,
        })
    }

    /// This control, with at most `time` for a turn.
    pub(crate) fn capped(self, time: Duration) -> TimeControl {
        match self {
            TimeControl::Clock {
                base, increment, ..
            } => TimeControl::Clock {
                base,
                increment,
                cap: Some(time),
            },
            _ => TimeControl::PerTurn(time),
        }
    }
}

impl FromStr for TimeControl {
    type Err = String;

    /// Reads `none`, `SECS`, `BASE+INC` or `BASE+INC/SECS`.
    fn from_str(text: &str) -> Result<TimeControl, String> {
        if text.eq_ignore_ascii_case("none") {
            Ok(TimeControl::None)
        } else if let Some((clock, cap)) = text.split_once('/') {
            Ok(TimeControl::parse_clock(clock)?.capped(parse_limit(cap)?))
        } else if text.contains('+') {
            TimeControl::parse_clock(text)
        } else {
            parse_limit(text).map(TimeControl::PerTurn)
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TimeControl::None => f.write_str("none"),
            TimeControl::PerTurn(time) => write!(f, "{}", seconds(*time)),
            TimeControl::Clock {
                base,
                increment,
                cap,
            } => {
                write!(f, "{}+{}", seconds(*base), seconds(*increment))?;
                cap.map_or(Ok(()), |cap| write!(f, "/{}", seconds(cap)))
            }
        }
    }
}

/// Seconds to the microsecond, which print without a tail of rounding error.
pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_read_back_and_absurd_ones_are_refused() {
        for text in ["none", "0.1", "1.1", "10+0.02", "60+0"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "0", "-1", "nan", "inf", "1e99", "1+", "+1", "1+2+x"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
