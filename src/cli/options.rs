//! The engine's options as flags.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::engine::{OPTIONS, OptionError, OptionSpec, Options, Setting};
use crate::notation::Lettering;
use crate::rules::Rules;

/// Which of the engine's options a command has.
pub(super) trait Offer {
    fn has(name: &str) -> bool;
}

pub(super) struct All;

impl Offer for All {
    fn has(_: &str) -> bool {
        true
    }
}

/// The engine's options as flags, for `#[command(flatten)]`.
pub(super) struct EngineArgs<O: Offer = All> {
    /// Names and values, in the order of the option table.
    given: Vec<(&'static str, String)>,
    offer: PhantomData<O>,
}

impl<O: Offer> EngineArgs<O> {
    /// The defaults, changed by the flags that were given.
    pub(super) fn options(&self) -> Result<Options, OptionError> {
        self.options_for(None)
    }

    /// Whether the flag of this name was given.
    pub(super) fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(given, _)| *given == name)
    }

    /// The same, in `game` unless a flag names another. A weights file names its own.
    pub(super) fn options_for(&self, game: Option<Rules>) -> Result<Options, OptionError> {
        let given = self
            .given
            .iter()
            .map(|(name, value)| Setting::parse(name, value));
        let settings = given.collect::<Result<Vec<_>, _>>()?;
        let trained = settings.iter().find_map(|setting| match setting {
            Setting::Weights(weights) => Some(weights.file()?.1),
            _ => None,
        });
        let usual = game.unwrap_or(*Options::default().rules());
        let game = trained.filter(|own| !own.same_game(&usual)).or(game);
        Options::of(game.map(Setting::Game).into_iter().chain(settings))
    }

    fn specs() -> impl Iterator<Item = &'static OptionSpec> {
        OPTIONS.iter().filter(|spec| O::has(spec.name))
    }
}

impl<O: Offer> clap::FromArgMatches for EngineArgs<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Self::specs().filter_map(|spec| {
            let value = match spec.value {
                "" => matches.get_flag(spec.name).then(|| "true".to_owned()),
                _ => matches.get_one::<String>(spec.name).cloned(),
            };
            Some((spec.name, value?))
        });
        Ok(EngineArgs {
            given: given.collect(),
            offer: PhantomData,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|update| self.given.extend(update.given))
    }
}

impl<O: Offer> clap::Args for EngineArgs<O> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::specs().map(|spec| {
            let flag = Arg::new(spec.name).long(spec.name).help(spec.help());
            let flag = flag
                .help_heading("Engine options")
                .overrides_with(spec.name);
            match spec.value {
                "" => flag.action(ArgAction::SetTrue),
                value => flag.value_name(value).allow_negative_numbers(true),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

#[derive(clap::Args)]
pub(super) struct ColumnArgs {
    /// How points are shown and typed. JSON and records always have gtp
    #[arg(
        long,
        value_name = "STYLE",
        value_enum,
        ignore_case = true,
        default_value_t
    )]
    pub(super) columns: Lettering,
}
