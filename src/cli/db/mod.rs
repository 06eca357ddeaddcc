//! `inarow db`: the position database.

mod grow;
mod query;
mod start;
mod transfer;

use std::process::ExitCode;

#[derive(clap::Args)]
#[group(id = "database_commands")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add records, match folders and Yixin's .db files
    Import(transfer::ImportArgs),
    /// Show a position's games, analysis and next moves
    Query(query::Args),
    /// Deepen a book below a position; the same command goes on
    Grow(grow::Args),
    /// Add all that other databases hold
    Merge(transfer::MergeArgs),
    /// Write the games and the book in another format
    Export(transfer::ExportArgs),
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        Command::Import(args) => return transfer::import(&args),
        Command::Query(args) => query::run(&args)?,
        Command::Grow(args) => grow::run(&args)?,
        Command::Merge(args) => transfer::merge(&args)?,
        Command::Export(args) => transfer::export(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}
