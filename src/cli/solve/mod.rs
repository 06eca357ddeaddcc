//! `inarow solve`.

mod report;
mod ticker;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::interrupt;
use crate::engine::{OptionSpec, Options, seconds};
use crate::notation::{Collection, parse_move};
use crate::rules::Position;
use crate::search::{Limits, TimeBudget};
use crate::solve::{Progress, Solver};
use report::Report;
use ticker::Ticker;

#[derive(clap::Args)]
#[group(id = "solve")]
#[command(after_help = "More examples:
  inarow solve --game mnk:5,5,4 --all c3
  inarow solve --record game.sgf --before 31 --time 60 --json")]
pub(super) struct Args {
    /// Stones to play first, in order, as GTP vertices (or 'pass' in Renju)
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    #[arg(long, value_name = "GAME", help = OptionSpec::help_of("game"))]
    game: Option<String>,
    #[arg(long, value_name = "N|WxH", allow_negative_numbers = true, help = OptionSpec::help_of("size"))]
    size: Option<String>,
    /// Start from the end of this game record. If it names its game, that one is used
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The game of the record's file, from 1 [default: the first]
    #[arg(long, value_name = "N", requires = "record")]
    number: Option<usize>,
    /// Stop the record before move N, counting each stone and each pass from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    before: Option<u64>,
    /// Also prove the value of every legal move
    #[arg(long)]
    all: bool,
    /// Give up after this long [default: never]
    #[arg(long, value_name = "SECS", allow_negative_numbers = true, value_parser = |text: &str| seconds(text, 0.0001..=1e9))]
    time: Option<Duration>,
    /// Give up after this many nodes [default: never]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    nodes: Option<String>,
    #[arg(long, value_name = "N", allow_negative_numbers = true, help = OptionSpec::help_of("threads"))]
    threads: Option<String>,
    /// The most memory for the solver's tables, in MiB [default: 64]
    #[arg(long, value_name = "MB", allow_negative_numbers = true)]
    hash: Option<String>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Show no progress on stderr
    #[arg(long, short)]
    quiet: bool,
}

impl Args {
    /// The flags shared with the engine go through its options, to be checked in the same way.
    fn options(&self) -> anyhow::Result<Options> {
        let mut options = Options::default();
        for (name, value) in [
            ("game", &self.game),
            ("size", &self.size),
            ("nodes", &self.nodes),
            ("threads", &self.threads),
            ("hash", &self.hash),
        ] {
            if let Some(value) = value {
                options.set(name, value)?;
            }
        }
        Ok(options)
    }

    fn position(&self, options: &Options) -> anyhow::Result<Position> {
        let mut position = Position::new(*options.rules());
        if let Some(path) = &self.record {
            let mut record = Collection::open(path)?.record(self.number, options.rules())?;
            record.stop_before(self.before.unwrap_or(u64::MAX));
            position = record.game.position().clone();
        }
        let words = self
            .moves
            .iter()
            .flat_map(|text| text.split([' ', ',', '\t', '\r', '\n']));
        for (index, word) in words.filter(|word| !word.is_empty()).enumerate() {
            play(&mut position, word).with_context(|| format!("move {}", index + 1))?;
        }
        Ok(position)
    }
}

fn play(position: &mut Position, word: &str) -> anyhow::Result<()> {
    Ok(position.apply(parse_move(word)?)?)
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.options()?;
    let position = args.position(&options)?;
    let mut solver = Solver::new(options.settings());
    let limits = Limits {
        time: args.time.map(TimeBudget::fixed),
        nodes: options.nodes(),
    };
    let stop = interrupt::flag()?;
    let mut ticker = Ticker::new();
    let mut on_progress = |progress: &Progress| {
        if !args.quiet {
            ticker.show(progress);
        }
    };
    let solve = if args.all {
        Solver::solve_moves
    } else {
        Solver::solve
    };
    let start = Instant::now();
    let solution = solve(
        &mut solver,
        &position,
        limits,
        start,
        &stop,
        &mut on_progress,
    );
    ticker.clear();
    let report = Report {
        position,
        solution,
        all: args.all,
    };
    let mut out = io::stdout().lock();
    let written = if args.json {
        writeln!(out, "{}", report.json())
    } else {
        write!(out, "{report}")
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
