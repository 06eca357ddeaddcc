//! `inarow bench`: speed figures, and checks against known answers.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::engine::EngineArgs;
use crate::bench::{Sheet, claims, exact, process, provers, puzzles, speed};

#[derive(clap::Args)]
#[group(id = "bench")]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "With no command it runs rules, search, eval and process.")]
pub(super) struct Args {
    #[command(subcommand)]
    suite: Option<Suite>,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Subcommand)]
enum Suite {
    /// Count tic-tac-toe, play all of it, and try every Connect6 line
    Rules(EngineArgs),
    /// Nodes/s, playouts/s and node-count signatures in Connect6, Gomoku and Renju
    Search(EngineArgs),
    /// The network's speed with each instruction set
    Eval(EngineArgs),
    /// First reply, commands/s through a pipe, and the time to stop
    Process(EngineArgs),
    /// Peak memory over a long search
    Memory {
        /// How long to search
        #[arg(value_name = "SECS", default_value_t = 60)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
        seconds: u32,
        #[command(flatten)]
        engine: EngineArgs,
    },
    /// Replay a file of finished games and compare the winners
    Games {
        file: PathBuf,
        #[command(flatten)]
        engine: EngineArgs,
    },
    /// Prove and play out a table of won positions
    Puzzles {
        file: PathBuf,
        #[command(flatten)]
        engine: EngineArgs,
    },
    /// Give the solver each won position of a table, for the move time
    Solve {
        file: PathBuf,
        #[command(flatten)]
        engine: EngineArgs,
    },
    /// Give the solver the wins that self-play proves, for ten times the move time
    Provers {
        /// How many wins
        #[arg(value_name = "N", default_value_t = 50)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
        count: u32,
        #[command(flatten)]
        engine: EngineArgs,
    },
    /// Hold forced-win claims and win rates against the results of matches played with --note explain
    Claims {
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
    },
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout();
    let sheet = &mut Sheet::new(&mut out);
    let quick = [Suite::Rules, Suite::Search, Suite::Eval, Suite::Process];
    let quick = quick.map(|suite| suite(args.engine.clone()));
    for suite in args.suite.map_or(Vec::from(quick), |suite| vec![suite]) {
        match suite {
            Suite::Rules(engine) => exact::rules(sheet, &engine.options()?),
            Suite::Search(engine) => speed::search(sheet, &engine.options()?),
            Suite::Eval(engine) => speed::evaluation(sheet, &engine.options()?),
            Suite::Process(engine) => process::responsiveness(sheet, &engine.options()?),
            Suite::Memory { seconds, engine } => process::memory(
                sheet,
                &engine.options()?,
                Duration::from_secs(seconds.into()),
            ),
            Suite::Games { file, engine } => exact::games(sheet, &file, &engine.options()?),
            Suite::Puzzles { file, engine } => puzzles::play_out(sheet, &file, &engine.options()?),
            Suite::Solve { file, engine } => provers::table(sheet, &file, &engine.options()?),
            Suite::Provers { count, engine } => {
                provers::self_play(sheet, count as usize, &engine.options()?)
                    .map_err(io::Error::other)
            }
            Suite::Claims { folders } => claims::audit(sheet, &folders),
        }?;
    }
    Ok(ExitCode::from(u8::from(sheet.has_failed())))
}
