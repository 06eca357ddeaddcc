//! `inarow play`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::interrupt;
use super::options::{ColumnArgs, EngineArgs};
use crate::notation::parse_game;
use crate::rules::Rules;
use crate::ui::terminal::{self, Console, First, Preferences, Symbol};

#[derive(clap::Args)]
#[group(id = "play")]
pub(super) struct Args {
    /// connect6 (the default), gomoku, renju, tictactoe, or any other value of --game
    #[arg(value_name = "GAME", conflicts_with = "game", value_parser = parse_game)]
    name: Option<Rules>,
    /// Who moves first, as Black or as the first player of an opening rule
    #[arg(long, value_name = "WHO", value_enum, ignore_case = true, default_value_t = First::Me)]
    first: First,
    /// Two people share the keyboard, and the engine only gives hints
    #[arg(long)]
    two_players: bool,
    /// The symbol of whoever moves first
    #[arg(long, value_name = "SYMBOL", value_enum, ignore_case = true, default_value_t = Symbol::X)]
    first_symbol: Symbol,
    #[command(flatten)]
    points: ColumnArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options_for(args.name)?;
    if let Some(game) = &args.name {
        options.settings().weights.check(game)?;
    }
    anyhow::ensure!(
        !(args.two_players && args.first == First::Engine),
        "--first engine needs an engine, and with --two-players none plays"
    );
    // At a prompt the line editor reads Ctrl-C as a key. This is for a search or a pipe,
    // when the terminal is in its usual mode and there is nothing to put back.
    interrupt::exit_after(|| {
        if io::stderr().is_terminal() {
            let _ = writeln!(io::stderr());
        }
    })?;
    let preferences = Preferences {
        first: args.first,
        two_players: args.two_players,
        first_symbol: args.first_symbol,
        lettering: args.points.columns,
    };
    match terminal::play(options, preferences, Console::standard()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
