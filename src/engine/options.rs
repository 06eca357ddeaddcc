//! The engine's options: one table behind the command line's flags, `set` and `get`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use crate::eval::{Weights, WeightsError};
use crate::notation::{game_name, parse_game, parse_size, quoted};
use crate::rules::{Rules, RulesError};
use crate::search::{MAX_LEVEL, Settings};
use crate::strategy::StrategyKind;

const MAX_THREADS: u64 = 256;
const MAX_HASH_MB: u64 = 65_536;
const MAX_NODES: u64 = 1_000_000_000_000_000;

/// Why an option was not set. The options are then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {}: use {}", quoted(.0), TABLE.map(|spec| spec.name).join(", "))]
    Unknown(String),
    /// The option does not take this value.
    #[error("invalid {name}: {cause}")]
    Value {
        /// The option.
        name: &'static str,
        /// What is wrong with the value.
        cause: String,
    },
}

/// A valid choice of game, strategy and limits. Names and values are those of the
/// command line, without the dashes.
#[derive(Clone, Debug)]
pub struct Options {
    pub(super) rules: Rules,
    /// Until a game is named, the board size picks one.
    named: bool,
    pub(super) strategy: StrategyKind,
    pub(super) settings: Settings,
    pub(super) move_time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) lag: Duration,
    pub(super) ponder: bool,
    pub(super) free_order: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rules: Rules::CONNECT6,
            named: false,
            strategy: StrategyKind::default(),
            settings: Settings::default(),
            move_time: None,
            nodes: None,
            seed: None,
            lag: Duration::from_millis(10),
            ponder: false,
            free_order: false,
        }
    }
}

impl Options {
    /// Sets one option from its text form.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = OptionSpec::find(name)?;
        (spec.set)(self, value).map_err(|cause| OptionError::Value {
            name: spec.name,
            cause,
        })
    }

    /// As [`Options::set`], for chaining.
    pub fn with(mut self, name: &str, value: &str) -> Result<Options, OptionError> {
        self.set(name, value).map(|()| self)
    }

    /// The value of one option, in a form that [`Options::set`] takes.
    pub fn get(&self, name: &str) -> Result<String, OptionError> {
        Ok((OptionSpec::find(name)?.get)(self))
    }

    /// The game that the `game` and `size` options describe.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn move_time(&self) -> Option<Duration> {
        self.move_time
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    pub(crate) fn lag(&self) -> Duration {
        self.lag
    }

    pub(super) fn name_game(&mut self, rules: Rules) {
        self.rules = rules;
        self.named = true;
    }

    /// Follows a loaded game, which counts as named unless its size would have picked it.
    pub(super) fn adopt(&mut self, rules: Rules) {
        self.named |= game_for_size(rules.width(), rules.height()) != Ok(rules);
        self.rules = rules;
    }

    pub(super) fn resize(&mut self, width: usize, height: usize) -> Result<(), RulesError> {
        self.rules = if self.named {
            self.rules.with_size(width, height)?
        } else {
            game_for_size(width, height)?
        };
        Ok(())
    }
}

fn game_for_size(width: usize, height: usize) -> Result<Rules, RulesError> {
    match width.max(height) {
        ..=3 => Rules::new(width, height, 3, 1, 1),
        4 | 5 => Rules::new(width, height, 4, 1, 1),
        _ => Rules::CONNECT6.with_size(width, height),
    }
}

/// One row of the option table.
#[derive(Clone, Copy)]
pub(crate) struct OptionSpec {
    pub(crate) name: &'static str,
    /// The value's name in help texts; `None` for a switch, which is `true` or `false`.
    pub(crate) value: Option<&'static str>,
    pub(crate) help: &'static str,
    /// Changes nothing when it fails.
    set: fn(&mut Options, &str) -> Result<(), String>,
    get: fn(&Options) -> String,
}

impl OptionSpec {
    /// Every option, in the order in which flags are applied.
    pub(crate) fn all() -> &'static [OptionSpec] {
        &TABLE
    }

    fn find(name: &str) -> Result<&'static OptionSpec, OptionError> {
        let found = OptionSpec::all().iter().find(|spec| spec.name == name);
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }
}

const TABLE: [OptionSpec; 13] = [
    OptionSpec {
        name: "game",
        value: Some("GAME"),
        help: "connect6, tictactoe, gomoku, gomoku-standard, renju, mnk:M,N,K or \
               connect:M,N,K,P,Q [default: connect6, or what the size suggests]",
        set: |o, text| {
            o.name_game(parse_game(text).map_err(|e| e.to_string())?);
            Ok(())
        },
        get: |o| game_name(&o.rules),
    },
    OptionSpec {
        name: "size",
        value: Some("N|WxH"),
        help: "Board size, 3 to 25 a side [default: the game's]",
        set: |o, text| {
            let (width, height) = parse_size(text).map_err(|e| e.to_string())?;
            o.resize(width, height).map_err(|e| e.to_string())
        },
        get: |o| match (o.rules.width(), o.rules.height()) {
            (width, height) if width == height => width.to_string(),
            (width, height) => format!("{width}x{height}"),
        },
    },
    OptionSpec {
        name: "strategy",
        value: Some("NAME"),
        help: "How turns are chosen: search, rules, lines or random [default: search]",
        set: |o, text| strategy(text).map(|kind| o.strategy = kind),
        get: |o| o.strategy.name().to_owned(),
    },
    OptionSpec {
        name: "level",
        value: Some("N"),
        help: "Strength of the search, from 1 (beginner) to 6 (full) [default: 6]",
        set: |o, text| whole(text, 1..=MAX_LEVEL.into()).map(|n| o.settings.level = n as u8),
        get: |o| o.settings.level.to_string(),
    },
    OptionSpec {
        name: "move-time",
        value: Some("SECS"),
        help: "Time for one whole turn [default: 1, if there is no clock or node limit]",
        set: |o, text| optional(text, |text| seconds(text, 0.0001..=1e6)).map(|t| o.move_time = t),
        get: |o| or_none(o.move_time.map(|time| time.as_secs_f64())),
    },
    OptionSpec {
        name: "nodes",
        value: Some("N"),
        help: "Node limit for one turn, in place of time",
        set: |o, text| optional(text, |text| whole(text, 1..=MAX_NODES)).map(|n| o.nodes = n),
        get: |o| or_none(o.nodes),
    },
    OptionSpec {
        name: "seed",
        value: Some("N"),
        help: "Seeds every random choice [default: from the system]",
        set: |o, text| optional(text, |text| whole(text, 0..=u64::MAX)).map(|n| o.seed = n),
        get: |o| or_none(o.seed),
    },
    OptionSpec {
        name: "threads",
        value: Some("N"),
        help: "Search threads [default: 1]",
        set: |o, text| whole(text, 1..=MAX_THREADS).map(|n| o.settings.threads = n as usize),
        get: |o| o.settings.threads.to_string(),
    },
    OptionSpec {
        name: "hash",
        value: Some("MB"),
        help: "Memory for the search's tables, in MiB [default: 64]",
        set: |o, text| megabytes(text).map(|size| o.settings.hash_mb = size),
        get: |o| o.settings.hash_mb.to_string(),
    },
    OptionSpec {
        name: "weights",
        value: Some("FILE"),
        help: "The evaluation: builtin, none (hand-written) or a trained file [default: builtin]",
        set: |o, text| {
            o.settings.weights = weights(text, &o.rules).map_err(|e| e.to_string())?;
            Ok(())
        },
        get: |o| o.settings.weights.to_string(),
    },
    OptionSpec {
        name: "lag",
        value: Some("SECS"),
        help: "Time that a clock is assumed to lose on each reply [default: 0.01]",
        set: |o, text| seconds(text, 0.0..=60.0).map(|lag| o.lag = lag),
        get: |o| o.lag.as_secs_f64().to_string(),
    },
    OptionSpec {
        name: "ponder",
        value: None,
        help: "Think during the opponent's turn",
        set: |o, text| switch(text).map(|on| o.ponder = on),
        get: |o| o.ponder.to_string(),
    },
    OptionSpec {
        name: "free-order",
        value: None,
        help: "Allow a move out of turn, which starts a whole turn for its colour",
        set: |o, text| switch(text).map(|on| o.free_order = on),
        get: |o| o.free_order.to_string(),
    },
];

/// Reads plain decimal digits within `range`.
pub(crate) fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    let number = text.parse().ok().filter(|n| is_plain && range.contains(n));
    number.ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!(
            "{} is not a whole number from {low} to {high}",
            quoted(text)
        )
    })
}

/// Reads a decimal number of seconds within `range`.
pub(crate) fn seconds(text: &str, range: RangeInclusive<f64>) -> Result<Duration, String> {
    let is_unsigned = !text.starts_with(['+', '-']);
    let number = text.parse().ok();
    let number = number.filter(|n| is_unsigned && range.contains(n));
    number.map(Duration::from_secs_f64).ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!(
            "{} is not a time from {low} to {high} seconds",
            quoted(text)
        )
    })
}

/// A table size that the system will grant. A failed allocation inside the search would
/// abort the process, so the address space is tried here, without touching it.
fn megabytes(text: &str) -> Result<usize, String> {
    let size = whole(text, 1..=MAX_HASH_MB)? as usize;
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(size.saturating_mul(1 << 20));
    std::hint::black_box(&trial);
    granted.map_err(|_| format!("this machine cannot spare {size} MiB"))?;
    Ok(size)
}

fn weights(text: &str, rules: &Rules) -> Result<Weights, WeightsError> {
    let weights = match text {
        "builtin" => Weights::BUILTIN,
        "none" => Weights::NONE,
        path => Weights::load(Path::new(path))?,
    };
    weights.check(rules).map(|()| weights)
}

fn strategy(text: &str) -> Result<StrategyKind, String> {
    let mut kinds = StrategyKind::ALL.into_iter();
    let found = kinds.find(|kind| kind.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| {
        let names = StrategyKind::ALL.map(StrategyKind::name).join(", ");
        format!("{} is not one of {names}", quoted(text))
    })
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "1" => Ok(true),
        "false" | "off" | "0" => Ok(false),
        _ => Err(format!("{} is neither true nor false", quoted(text))),
    }
}

fn optional<T>(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    (text != "none").then(|| read(text)).transpose()
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_takes_its_own_value_and_refuses_absurd_ones() {
        for spec in OptionSpec::all() {
            let mut options = Options::default();
            let value = options.get(spec.name).unwrap();
            options.set(spec.name, &value).unwrap();
            for absurd in [
                "",
                "-1",
                "+1",
                "nan",
                "inf",
                "1e99",
                "3x",
                "99999999999999999999",
            ] {
                assert!(
                    options.set(spec.name, absurd).is_err(),
                    "{} {absurd}",
                    spec.name
                );
            }
            assert_eq!(options.get(spec.name).unwrap(), value);
        }
    }

    #[test]
    fn the_size_picks_the_game_until_one_is_named() {
        let mut options = Options::default();
        for (size, game) in [
            ("3", "tictactoe"),
            ("3x5", "mnk:3,5,4"),
            ("6x3", "connect6"),
        ] {
            options.set("size", size).unwrap();
            assert_eq!(options.get("game").unwrap(), game);
        }
        options.set("game", "renju").unwrap();
        options.set("size", "5").unwrap();
        assert_eq!(options.get("game").unwrap(), "renju");
        assert!(options.set("size", "4").is_err());
    }
}
