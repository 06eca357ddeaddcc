//! The one table of option names, help texts, readers and writers.

use std::sync::LazyLock;

use super::setting::{Cause, HASH_MIB, LAG_SECONDS, LEVELS, MOVE_SECONDS, NODES, Setting, THREADS};
use super::values::{optional, or_none, seconds, strategy, switch, whole};
use super::{OptionError, Options};
use crate::notation::{
    game_forms, game_name, opening_rule_names, parse_encoding, parse_game, parse_opening_rule,
    parse_size,
};

/// One row of the option table.
#[derive(Clone, Copy)]
pub(crate) struct OptionSpec {
    pub(crate) name: &'static str,
    /// The value's name in help texts; `None` for a switch, which is `true` or `false`.
    pub(crate) value: Option<&'static str>,
    pub(crate) help: &'static str,
    /// Changes nothing when it fails.
    pub(super) set: fn(&mut Options, &str) -> Result<(), Cause>,
    pub(super) get: fn(&Options) -> String,
}

impl OptionSpec {
    /// Every option, in the order in which flags are applied.
    pub(crate) fn all() -> &'static [OptionSpec] {
        &*TABLE
    }

    /// The help text of an option, for a command that offers only some.
    pub(crate) fn help_of(name: &str) -> Option<&'static str> {
        OptionSpec::find(name).ok().map(|spec| spec.help)
    }

    /// Whether setting this option clears the board.
    pub(crate) fn starts_game(name: &str) -> bool {
        matches!(name, "game" | "size" | "opening-rule")
    }

    pub(super) fn find(name: &str) -> Result<&'static OptionSpec, OptionError> {
        let found = OptionSpec::all().iter().find(|spec| spec.name == name);
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }
}

/// Every option's name, for an error.
pub(super) fn names() -> String {
    TABLE.map(|spec| spec.name).join(", ")
}

static GAME_HELP: LazyLock<String> = LazyLock::new(|| {
    let forms = game_forms();
    format!("{forms} [default: connect6, or what the size suggests]")
});

static OPENING_HELP: LazyLock<String> = LazyLock::new(|| {
    format!(
        "How a game starts: {} [default: free]",
        opening_rule_names()
    )
});

static TABLE: LazyLock<[OptionSpec; 18]> = LazyLock::new(|| {
    [
        OptionSpec {
            name: "game",
            value: Some("GAME"),
            help: &GAME_HELP,
            set: |o, text| o.take(Setting::Game(parse_game(text)?)),
            get: |o| game_name(&o.rules),
        },
        OptionSpec {
            name: "size",
            value: Some("N|WxH"),
            help: "Board size, 3 to 25 a side [default: the game's]",
            set: |o, text| {
                let (width, height) = parse_size(text)?;
                o.take(Setting::Size(width, height))
            },
            get: |o| match (o.rules.width(), o.rules.height()) {
                (width, height) if width == height => width.to_string(),
                (width, height) => format!("{width}x{height}"),
            },
        },
        OptionSpec {
            name: "opening-rule",
            value: Some("RULE"),
            help: &OPENING_HELP,
            set: |o, text| o.take(Setting::OpeningRule(parse_opening_rule(text)?)),
            get: |o| o.opening_rule.to_string(),
        },
        OptionSpec {
            name: "strategy",
            value: Some("NAME"),
            help: "How turns are chosen: search, rules, lines or random [default: search]",
            set: |o, text| o.take(Setting::Strategy(strategy(text)?)),
            get: |o| o.strategy.name().to_owned(),
        },
        OptionSpec {
            name: "level",
            value: Some("N"),
            help: "Strength of the search, from 1 (beginner) to 6 (full) [default: 6]",
            set: |o, text| o.take(Setting::Level(whole(text, LEVELS)? as u8)),
            get: |o| o.settings.level.to_string(),
        },
        OptionSpec {
            name: "move-time",
            value: Some("SECS"),
            help: "Time for one whole turn [default: 1, if there is no clock or node limit]",
            set: |o, text| {
                o.take(Setting::MoveTime(optional(text, |text| {
                    seconds(text, MOVE_SECONDS)
                })?))
            },
            get: |o| or_none(o.move_time.map(|time| time.as_secs_f64())),
        },
        OptionSpec {
            name: "nodes",
            value: Some("N"),
            help: "Node limit for one turn, in place of time",
            set: |o, text| o.take(Setting::Nodes(optional(text, |text| whole(text, NODES))?)),
            get: |o| or_none(o.nodes),
        },
        OptionSpec {
            name: "seed",
            value: Some("N"),
            help: "Seeds every random choice [default: from the system]",
            set: |o, text| {
                o.take(Setting::Seed(optional(text, |text| {
                    whole(text, 0..=u64::MAX)
                })?))
            },
            get: |o| or_none(o.seed),
        },
        OptionSpec {
            name: "threads",
            value: Some("N"),
            help: "Search threads [default: 1]",
            set: |o, text| o.take(Setting::Threads(whole(text, THREADS)? as usize)),
            get: |o| o.settings.threads.to_string(),
        },
        OptionSpec {
            name: "hash",
            value: Some("MB"),
            help: "Memory for the search's tables, in MiB [default: 256]",
            set: |o, text| o.take(Setting::Hash(whole(text, HASH_MIB)? as usize)),
            get: |o| o.settings.hash_mb.to_string(),
        },
        OptionSpec {
            name: "weights",
            value: Some("FILE"),
            help: "The evaluation: builtin, none (hand-written) or a trained file [default: builtin]",
            set: |o, text| o.take(Setting::Weights(text.parse()?)),
            get: |o| o.settings.weights.to_string(),
        },
        OptionSpec {
            name: "encoding",
            value: Some("NAME"),
            help: "The character set of a record that does not name its own [default: detected]",
            set: |o, text| {
                o.charset = optional(text, parse_encoding)?;
                Ok(())
            },
            get: |o| or_none(o.charset.map(|encoding| encoding.name())),
        },
        OptionSpec {
            name: "book",
            value: Some("FILE"),
            help: "A game tree or collection whose moves are played without a search [default: none]",
            set: |o, text| o.take(Setting::Book((text != "none").then(|| text.into()))),
            get: |o| or_none(o.book.as_ref()),
        },
        OptionSpec {
            name: "params",
            value: Some("NAME=X,..."),
            help: "Search constants to change; `inarow tune --list` names them [default: none]",
            set: |o, text| {
                o.settings.overrides = text.parse()?;
                Ok(())
            },
            get: |o| o.settings.overrides.to_string(),
        },
        OptionSpec {
            name: "lag",
            value: Some("SECS"),
            help: "Time that a clock is assumed to lose on each reply [default: 0.01]",
            set: |o, text| o.take(Setting::Lag(seconds(text, LAG_SECONDS)?)),
            get: |o| o.lag.as_secs_f64().to_string(),
        },
        OptionSpec {
            name: "ponder",
            value: None,
            help: "Think during the opponent's turn",
            set: |o, text| o.take(Setting::Ponder(switch(text)?)),
            get: |o| o.ponder.to_string(),
        },
        OptionSpec {
            name: "free-order",
            value: None,
            help: "Allow a move out of turn, which starts a whole turn for its colour",
            set: |o, text| o.take(Setting::FreeOrder(switch(text)?)),
            get: |o| o.free_order.to_string(),
        },
        OptionSpec {
            name: "force",
            value: None,
            help: "Let a saved game replace an input, or a file of another kind",
            set: |o, text| {
                o.force = switch(text)?;
                Ok(())
            },
            get: |o| o.force.to_string(),
        },
    ]
});
