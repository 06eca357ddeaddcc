//! `inarow` with no command: the engine on stdin and stdout. Its flags serve other commands too.

use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::engine::{OptionError, OptionSpec, Options};

/// The engine's options as flags, for `#[command(flatten)]`.
#[derive(Clone, Debug, Default)]
pub(super) struct EngineArgs {
    /// Names and values, in the order of the option table.
    given: Vec<(&'static str, String)>,
}

impl EngineArgs {
    /// The defaults, changed by the flags that were given.
    pub(super) fn options(&self) -> Result<Options, OptionError> {
        let mut given = self.given.iter();
        given.try_fold(Options::default(), |options, (name, value)| {
            options.with(name, value)
        })
    }
}

impl clap::FromArgMatches for EngineArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<EngineArgs, clap::Error> {
        let given = OptionSpec::all().iter().filter_map(|spec| {
            let value = match spec.value {
                Some(_) => matches.get_one::<String>(spec.name).cloned(),
                None => matches.get_flag(spec.name).then(|| "true".to_owned()),
            };
            Some((spec.name, value?))
        });
        Ok(EngineArgs {
            given: given.collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        EngineArgs::from_arg_matches(matches).map(|update| self.given.extend(update.given))
    }
}

impl clap::Args for EngineArgs {
    fn augment_args(command: Command) -> Command {
        command.args(OptionSpec::all().iter().map(|spec| {
            let flag = Arg::new(spec.name).long(spec.name).help(spec.help);
            let flag = flag
                .help_heading("Engine options")
                .overrides_with(spec.name);
            match spec.value {
                Some(value) => flag.value_name(value).allow_negative_numbers(true),
                None => flag.action(ArgAction::SetTrue),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        EngineArgs::augment_args(command)
    }
}

#[derive(clap::Args)]
#[group(id = "engine")]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.engine.options()?;
    anyhow::bail!("not available yet")
}
