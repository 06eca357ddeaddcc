//! The one table of options. The typed [`Setting`], the flags, GTP's `set` and `get`, the help
//! and the table in `protocol.md` all come from it.

use std::path::PathBuf;
use std::time::Duration;

use super::Options;
use super::values::{Cause, Form, OrNone, Switch, Words, strategy};
use crate::eval::Weights;
use crate::notation::{
    Book, game_forms, game_name, opening_rule_names, parse_encoding, parse_game,
    parse_opening_rule, parse_size, quoted,
};
use crate::rules::{OpeningRule, Rules};
use crate::search::MAX_LEVEL;
use crate::strategy::StrategyKind;

/// Why an option was not set. The options are then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {}: use {}", quoted(.0), Vec::from_iter(OPTIONS.iter().map(|row| row.name)).join(", "))]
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

/// One row of the table.
pub(crate) struct OptionSpec {
    pub(crate) name: &'static str,
    /// The value's name in help texts. A switch has none.
    pub(crate) value: &'static str,
    meaning: &'static str,
    values: fn() -> String,
    read: fn(&str) -> Result<Setting, Cause>,
    write: fn(&Options) -> String,
}

/// A row has the meaning, the typed value, the name, the value's name and its [`Form`], then how
/// to get it from `$o` and how to set it there. That must change nothing if it fails.
macro_rules! options {
    ($o:ident; $(
        #[doc = $meaning:literal]
        $(#[cfg($when:meta)])?
        $variant:ident($($field:ident: $type:ty),+) $name:literal $value:literal $form:expr,
            get $get:expr, set $set:expr;
    )*) => {
        /// One option with its value, for [`Options::apply`] and [`Engine::apply`](crate::engine::Engine::apply).
        ///
        /// ```
        /// use inarow::engine::{Options, Setting};
        /// use inarow::rules::Rules;
        ///
        /// let options = Options::of([Setting::Game(Rules::RENJU), Setting::parse("nodes", "1000")?])?;
        /// assert_eq!(options.nodes(), Some(1000));
        /// assert!(Options::of([Setting::Level(7)]).is_err());
        /// # Ok::<(), inarow::engine::OptionError>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = $meaning] $(#[cfg($when)])? $variant($($type),+),)*
        }

        impl Setting {
            /// The option's name, as a flag has it without the dashes.
            pub fn name(&self) -> &'static str {
                match self {
                    $($(#[cfg($when)])? Setting::$variant(..) => $name,)*
                }
            }

            #[allow(unused_parens)]
            fn apply_to(self, $o: &mut Options) -> Result<(), Cause> {
                match self {
                    $($(#[cfg($when)])? Setting::$variant($($field),+) => {
                        $form.check(&($($field.clone()),+))?;
                        $set;
                    })*
                }
                Ok(())
            }
        }

        /// Every option, in the order in which flags are applied.
        #[allow(unused_parens)]
        pub(crate) const OPTIONS: &[OptionSpec] = &[$($(#[cfg($when)])? OptionSpec {
            name: $name,
            value: $value,
            meaning: $meaning.trim_ascii(),
            values: || Form::<($($type),+)>::values(&$form),
            read: |text| $form.read(text).map(|($($field),+)| Setting::$variant($($field),+)),
            write: |$o| Form::<($($type),+)>::write(&$form, &$get),
        },)*];
    };
}

options! {
    o;
    /// The game
    Game(rules: Rules) "game" "GAME" Words(game_forms, parse_game, game_name),
        get o.rules, set o.name_game(rules);
    /// The board, 3 to 25 a side, in place of the game's
    Size(width: usize, height: usize) "size" "N|WxH" Words(String::new, parse_size, size_name),
        get (o.rules.width(), o.rules.height()), set o.resize(width, height)?;
    /// How a game starts
    OpeningRule(rule: OpeningRule) "opening-rule" "RULE"
        Words(opening_rule_names, parse_opening_rule, OpeningRule::to_string),
        get o.opening_rule, set o.set_opening_rule(rule)?;
    /// How turns are chosen
    Strategy(kind: StrategyKind) "strategy" "NAME"
        Words(StrategyKind::names, strategy, |kind: &StrategyKind| kind.name().to_owned()),
        get o.strategy, set o.strategy = kind;
    /// Strength of the search
    Level(level: u8) "level" "N" (1..=u64::from(MAX_LEVEL)),
        get o.settings.level, set o.settings.level = level;
    /// Seconds for a turn, 1 if nothing else limits it
    MoveTime(time: Option<Duration>) "move-time" "SECS" OrNone(0.0001..=1e6),
        get o.move_time, set o.move_time = time;
    /// Node limit for a turn, in place of time
    Nodes(nodes: Option<u64>) "nodes" "N" OrNone(1..=1_000_000_000_000_000),
        get o.nodes, set o.nodes = nodes;
    /// Seeds every random choice, in place of the system
    Seed(seed: Option<u64>) "seed" "N" OrNone(0..=u64::MAX),
        get o.seed, set o.seed = seed;
    /// Search threads
    Threads(threads: usize) "threads" "N" (1..=256),
        get o.settings.threads, set o.claim_memory(o.settings.hash_mb, threads)?;
    /// Memory for the search's tables, in MiB
    Hash(mib: usize) "hash" "MB" (1..=65_536),
        get o.settings.hash_mb, set o.claim_memory(mib, o.settings.threads)?;
    /// The evaluation: builtin, none (hand-written) or a trained file
    Weights(weights: Weights) "weights" "FILE" Words(String::new, str::parse::<Weights>, Weights::to_string),
        get o.settings.weights, set o.settings.weights = weights.check(&o.rules).map(|()| weights)?;
    /// The character set of a record that does not name its own, in place of detection
    Encoding(name: Option<String>) "encoding" "NAME" OrNone(()),
        get o.charset.map(|charset| charset.name().to_owned()),
        set o.charset = name.as_deref().map(parse_encoding).transpose()?;
    /// Moves that are played without a search: builtin, none or a record file
    Book(path: Option<PathBuf>) "book" "FILE" OrNone(()),
        get o.book.as_ref().map(|book| book.name().to_owned()),
        set o.book = path.map(|path| Book::open(&path, o.charset, o.rules)).transpose()?;
    /// A position database, which keeps analysis and is played from
    #[cfg(database)]
    Db(path: Option<PathBuf>) "db" "DB" OrNone(()),
        get o.database.as_ref().map(|shared| shared.lock().path().to_owned()),
        set o.database = path.as_deref().map(crate::db::Shared::open).transpose()?;
    /// Search constants to change; `inarow tune --list` names them
    Params(values: String) "params" "NAME=X,..." (),
        get o.settings.overrides.to_string(), set o.settings.overrides = values.parse()?;
    /// Seconds that a clock is assumed to lose on each reply
    Lag(lag: Duration) "lag" "SECS" (0.0..=60.0),
        get o.lag, set o.lag = lag;
    /// Think during the opponent's turn
    Ponder(is_on: bool) "ponder" "" Switch,
        get o.ponder, set o.ponder = is_on;
    /// Allow a move out of turn, which starts a whole turn for its colour
    FreeOrder(is_on: bool) "free-order" "" Switch,
        get o.free_order, set o.free_order = is_on;
    /// Let an output replace an input, or a file of another kind
    Force(is_on: bool) "force" "" Switch,
        get o.force, set o.force = is_on;
}

fn size_name(&(width, height): &(usize, usize)) -> String {
    match width == height {
        true => width.to_string(),
        false => format!("{width}x{height}"),
    }
}

fn invalid(name: &'static str) -> impl Fn(Cause) -> OptionError {
    move |cause| OptionError::Value {
        name,
        cause: cause.to_string(),
    }
}

impl OptionSpec {
    pub(crate) fn find(name: &str) -> Result<&'static OptionSpec, OptionError> {
        let found = OPTIONS.iter().find(|spec| spec.name == name);
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    /// Its value in `options`, in a form that [`Setting::parse`] takes.
    pub(crate) fn text(&self, options: &Options) -> String {
        (self.write)(options)
    }

    /// Its meaning, its values, and its default if that tells anything.
    pub(crate) fn help(&self) -> String {
        let (values, default) = ((self.values)(), self.text(&Options::default()));
        let values = (!values.is_empty()).then(|| format!(": {values}"));
        let is_telling = self.name != "size" && !matches!(&*default, "none" | "false");
        let default = is_telling.then(|| format!(" [default: {default}]"));
        self.meaning.to_owned() + &values.unwrap_or_default() + &default.unwrap_or_default()
    }
}

impl Setting {
    /// Reads an option's name and value, as the command line has them without the dashes.
    pub fn parse(name: &str, value: &str) -> Result<Setting, OptionError> {
        let spec = OptionSpec::find(name)?;
        (spec.read)(value).map_err(invalid(spec.name))
    }

    /// Whether it clears the board.
    pub(crate) fn starts_game(&self) -> bool {
        matches!(
            self,
            Setting::Game(_) | Setting::Size(..) | Setting::OpeningRule(_)
        )
    }
}

impl Options {
    /// The defaults, changed by each setting in order.
    pub fn of(settings: impl IntoIterator<Item = Setting>) -> Result<Options, OptionError> {
        Options::default().changed(settings)
    }

    /// These, changed by each setting in order.
    pub(crate) fn changed(
        &self,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Result<Options, OptionError> {
        let mut options = self.clone();
        for setting in settings {
            options.apply(setting)?;
        }
        Ok(options)
    }

    /// Sets one option.
    pub fn apply(&mut self, setting: Setting) -> Result<(), OptionError> {
        let name = setting.name();
        setting.apply_to(self).map_err(invalid(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(options: &mut Options, name: &str, value: &str) -> Result<(), OptionError> {
        options.apply(Setting::parse(name, value)?)
    }

    #[test]
    fn every_option_takes_its_own_value_and_refuses_absurd_ones() {
        let absurd = [
            "",
            "-1",
            "+1",
            "nan",
            "inf",
            "1e99",
            "3x",
            "99999999999999999999",
        ];
        // Any text can name a new database.
        for spec in OPTIONS.iter().filter(|spec| spec.name != "db") {
            let mut options = Options::default();
            let value = spec.text(&options);
            set(&mut options, spec.name, &value).unwrap();
            for text in absurd {
                assert!(
                    set(&mut options, spec.name, text).is_err(),
                    "{} {text}",
                    spec.name
                );
            }
            assert_eq!(spec.text(&options), value);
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
            set(&mut options, "size", size).unwrap();
            assert_eq!(game_name(options.rules()), game);
        }
        set(&mut options, "game", "renju").unwrap();
        set(&mut options, "size", "5").unwrap();
        assert_eq!(game_name(options.rules()), "renju");
        assert!(set(&mut options, "size", "4").is_err());
    }

    #[test]
    fn the_manual_has_this_table() {
        let row = |spec: &OptionSpec| {
            let usage = format!("{} {}", spec.name, spec.value).replace('|', "\\|");
            format!("| `{}` | {} |\n", usage.trim_end(), spec.help())
        };
        let table = format!(
            "|---|---|\n{}\n",
            String::from_iter(OPTIONS.iter().map(row))
        );
        let manual = include_str!("../../../protocol.md").replace('\r', "");
        assert!(manual.contains(&table), "protocol.md must have\n{table}");
    }
}
