//! `inarow bench`: speed figures, and checks against known answers.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::EngineArgs;
use crate::bench::{Sheet, claims, exact, process, puzzles, solver, speed};

#[derive(clap::Args)]
#[group(id = "bench")]
#[command(mut_args(|flag| flag.global(true)))]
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
    Rules,
    /// Nodes/s, playouts/s and node-count signatures in Connect6, Gomoku, Renju and Caro
    Search,
    /// The network's speed with each instruction set
    Eval,
    /// First reply, commands/s through a pipe, and the time to stop
    Process,
    /// Peak memory over a long search
    Memory {
        /// How long to search
        #[arg(value_name = "SECS", default_value_t = 60)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
        seconds: u32,
    },
    /// Replay a file of finished games and compare the winners
    Games { file: PathBuf },
    /// Prove and play out a table of won positions
    Puzzles { file: PathBuf },
    /// Write and verify a certificate for each win of a table
    Certify { file: PathBuf },
    /// Give the solver each won position of a table, for the move time
    Solve { file: PathBuf },
    /// Give the solver the wins that self-play proves, for ten times the move time
    Provers {
        /// How many wins
        #[arg(value_name = "N", default_value_t = 50)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
        count: u32,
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
    let options = &args.engine.options()?;
    let quick = vec![Suite::Rules, Suite::Search, Suite::Eval, Suite::Process];
    for suite in args.suite.map_or(quick, |suite| vec![suite]) {
        match suite {
            Suite::Rules => exact::rules(sheet, options),
            Suite::Search => speed::search(sheet, options),
            Suite::Eval => speed::evaluation(sheet, options),
            Suite::Process => process::responsiveness(sheet, options),
            Suite::Memory { seconds } => process::memory(sheet, options, seconds.into()),
            Suite::Games { file } => exact::games(sheet, &file, options),
            Suite::Puzzles { file } => puzzles::play_out(sheet, &file, options),
            Suite::Certify { file } => puzzles::certify(sheet, &file, options),
            Suite::Solve { file } => solver::table(sheet, &file, options),
            Suite::Provers { count } => solver::self_play(sheet, count as usize, options),
            Suite::Claims { folders } => claims::audit(sheet, &folders),
        }?;
    }
    Ok(ExitCode::from(u8::from(sheet.has_failed())))
}
