//! The command line: one file for each subcommand.

mod analyze;
mod bench;
mod check;
mod console;
mod convert;
#[cfg(database)]
mod db;
mod engine;
mod games;
mod help;
mod interrupt;
mod manual;
mod matches;
mod openings;
mod options;
mod output;
mod play;
mod puzzles;
mod records;
mod report;
mod review;
mod solve;
mod train;
mod trial;
mod tune;
mod verify;
#[cfg(feature = "web")]
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A k-in-a-row engine for Connect6, Gomoku, Renju and tic-tac-toe.
///
/// For a game, run `inarow play` or `inarow web`. With no command it is the engine: it
/// reads GTP on stdin and answers on stdout.
#[derive(Parser)]
#[command(name = "inarow", version, args_conflicts_with_subcommands = true)]
#[command(override_usage = "inarow [OPTIONS | COMMAND]")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: engine::Args,
    #[command(flatten)]
    manual: manual::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Play and analyse on a board in the browser
    #[cfg(feature = "web")]
    Web(web::Args),
    /// Find the mistakes in recorded games
    Review(review::Args),
    /// Answer JSON queries about positions, for programs
    Analyze(analyze::Args),
    /// Convert game records between formats
    Convert(convert::Args),
    /// Keep games, analyses and proofs by position
    #[cfg(database)]
    Db(db::Args),
    /// Prove the result of a position or of a whole small game
    Solve(solve::Args),
    /// Check a certificate that solve --proof has written
    Verify(verify::Args),
    /// Referee a match between engines
    Match(matches::Args),
    /// Make even openings for matches
    Openings(openings::Args),
    /// Make puzzles from the engine's own games
    Puzzles(puzzles::Args),
    /// Summarise one or more match folders
    Report(report::Args),
    /// Try a bot as a tournament would, or replay golden transcripts
    Check(check::Args),
    /// Measure speed, and check the rules and search against known answers
    Bench(bench::Args),
    /// Make self-play data and train network weights
    Train(train::Args),
    /// Tune the search's constants by games against itself
    Tune(tune::Args),
}

/// Runs the executable and returns its exit status.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    let matches = help::arranged(Cli::command()).get_matches();
    match run(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())) {
        Ok(status) => status,
        Err(error) => {
            // Whoever closed the pipe has stopped listening.
            let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
            if kind != Some(io::ErrorKind::BrokenPipe) {
                let _ = writeln!(io::stderr(), "error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        None if cli.manual.print(Cli::command)? => Ok(ExitCode::SUCCESS),
        None => engine::run(cli.engine),
        Some(Command::Play(args)) => play::run(args),
        #[cfg(feature = "web")]
        Some(Command::Web(args)) => web::run(args),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Analyze(args)) => analyze::run(args),
        Some(Command::Convert(args)) => convert::run(args),
        #[cfg(database)]
        Some(Command::Db(args)) => db::run(args),
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        Some(Command::Match(args)) => matches::run(args),
        Some(Command::Openings(args)) => openings::run(args),
        Some(Command::Puzzles(args)) => puzzles::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Tune(args)) => tune::run(args),
    }
}
