//! `inarow tune`: the search's constants, and their tuning by SPSA.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;

use super::console::{note, progress_bar};
use super::games::{BoardArgs, OpeningArgs, TimeArgs, rate};
use super::interrupt::{self, INTERRUPTED};
use super::output::ForceArgs;
use crate::files::Destination;
use crate::referee::runner::MatchError;
use crate::referee::spec::{Dialect, EngineSpec};
use crate::referee::tune::{Gains, State, Tuning, Values};
use crate::rules::Rules;
use crate::search::{Overrides, Param};

/// A log file gets no bar, so it gets a line after every so many pairs.
const LOG_EVERY: u64 = 100;

#[derive(clap::Args)]
#[group(id = "tune")]
#[command(after_help = "\
Example:
  inarow tune --game gomoku --vary cpuct,fpu --pairs 2000 --move-time 0.05 --openings random --out run

It prints a value for --params. The same command resumes a run that was stopped.")]
pub(super) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// Print the game's constants, and tune nothing
    #[arg(long, conflicts_with_all = ["vary", "out"])]
    list: bool,
    /// The constants to tune
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = Param::find)]
    #[arg(required_unless_present = "list")]
    vary: Vec<&'static Param>,
    /// The folder for the run's state
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<Destination>,
    /// Pairs of games in the whole run
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u64).range(1..=10_000_000))]
    pairs: u64,
    /// Values in place of the defaults: the first of those that vary, and the fixed ones
    #[arg(long, value_name = "NAME=X,...", default_value = "none")]
    params: Overrides,
    /// The part of its step that a constant moves for each net win, at the end of the run
    #[arg(long, value_name = "RATE", default_value_t = 0.02, value_parser = |text: &str| rate(text, 1e-9..=1.0))]
    rate: f32,
    /// The engine, as for `match` [default: this one]
    #[arg(long, value_name = "SPEC")]
    engine: Option<EngineSpec>,
    /// Games played at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    #[command(flatten)]
    openings: OpeningArgs,
    /// Seeds the nudges and the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    time: TimeArgs,
    #[command(flatten)]
    force: ForceArgs,
}

impl Args {
    fn tuning(&self, rules: Rules) -> anyhow::Result<Tuning> {
        let engine = self.engine.clone().map_or_else(EngineSpec::own, Ok)?;
        ensure!(
            engine.dialect == Dialect::Gtp,
            "the engine must be inarow, speaking GTP"
        );
        Ok(Tuning {
            rules,
            engine,
            fixed: self.params.clone(),
            time: self.time.control(),
            openings: self.openings.openings(rules)?,
            conduct: self.time.conduct(self.concurrency, None),
            gains: Gains {
                pairs: self.pairs,
                rate: self.rate,
                seed: self.seed,
            },
        })
    }

    fn first_values(&self, rules: &Rules) -> anyhow::Result<Values> {
        let mut values = Values::new();
        for &param in &self.vary {
            let name = param.name;
            ensure!(param.step > 0.0, "{name} does not change play");
            let is_new = values.iter().all(|(other, _)| other.name != name);
            ensure!(is_new, "--vary names {name} twice");
            values.push((param, self.params.value(param, rules)));
        }
        Ok(values)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let rules = args.board.rules()?;
    let Some(out) = &args.out else {
        list(&args.params, &rules)?;
        return Ok(ExitCode::SUCCESS);
    };
    let (tuning, values) = (args.tuning(rules)?, args.first_values(&rules)?);
    let folder = args.force.guard().folder(out, State::outputs)?;
    let mut state = State::open(&folder, &rules, values)?;
    let bar =
        progress_bar("{bar:20} {pos}/{len} ETA {eta}  {wide_msg}")?.with_position(state.pairs);
    bar.set_length(args.pairs);
    bar.reset_eta();
    let params = |state: &State| tuning.fixed.with(state.values.iter().copied());
    let result = tuning.run(&mut state, &interrupt::flag()?, |state| {
        if bar.is_hidden() && state.pairs.is_multiple_of(LOG_EVERY) {
            note(format!("{} pairs: {}", state.pairs, params(state)));
        }
        bar.set_message(params(state).to_string());
        bar.set_position(state.pairs);
    });
    bar.finish_and_clear();
    if let Err(MatchError::Interrupted) = result {
        let (pairs, folder) = (state.pairs, folder.display());
        let advice = "run the same command to resume";
        note(format!(
            "Interrupted. {pairs} pairs are kept in {folder}: {advice}."
        ));
        return Ok(INTERRUPTED.into());
    }
    result?;
    writeln!(io::stdout(), "{}", params(&state))?;
    Ok(ExitCode::SUCCESS)
}

fn list(overrides: &Overrides, rules: &Rules) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{:18} {:>7} {:>7}  meaning", "name", "value", "step")?;
    Param::all().iter().try_for_each(|param| {
        let Param {
            name, step, help, ..
        } = param;
        let value = overrides.value(param, rules);
        writeln!(out, "{name:18} {value:>7} {step:>7}  {help}")
    })
}
