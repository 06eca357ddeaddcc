//! `inarow` with no command: the engine on stdin and stdout.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use super::console::note;
use super::options::EngineArgs;
use crate::engine::Engine;
use crate::protocol::Protocol;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ProtocolName {
    Gtp,
    Gomocup,
    Cloudict,
}

impl ProtocolName {
    /// Some GUIs start a bare executable, so its name has to choose.
    fn of_executable(path: &Path) -> ProtocolName {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        match name.trim_end_matches(".exe") {
            name if name.starts_with("pbrain-") => ProtocolName::Gomocup,
            name if name.ends_with("-cloudict") => ProtocolName::Cloudict,
            _ => ProtocolName::Gtp,
        }
    }
}

#[derive(clap::Args)]
#[group(id = "engine")]
pub(super) struct Args {
    /// What to speak [default: gtp; gomocup if the executable is named pbrain-*, cloudict
    /// if *-cloudict; gomocup if the first line is Yixin-Board's]
    #[arg(long, value_name = "PROTOCOL")]
    protocol: Option<ProtocolName>,
    /// Yixin-Board passes this on Windows. Text is always UTF-8
    #[arg(long, hide = true)]
    force_utf8: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Waits for the first input, and leaves it unread. Yixin-Board starts an engine with no flag
/// and under a fixed name, so only this tells it from a GTP controller.
fn is_yixin_board() -> bool {
    let mut stdin = io::stdin().lock();
    let input = stdin.fill_buf().unwrap_or_default().to_ascii_lowercase();
    input.starts_with(b"info show_detail") || input.starts_with(b"yxshowinfo")
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let executable = std::env::args_os().next().unwrap_or_default();
    let by_name = || ProtocolName::of_executable(Path::new(&executable));
    let named = args.protocol.unwrap_or_else(by_name);
    let options = |name| {
        let game = (name == ProtocolName::Gomocup).then_some(Rules::GOMOKU);
        args.engine.options_for(game)
    };
    // A bad flag is reported before any input is awaited.
    let (mut name, mut chosen) = (named, options(named)?);
    let is_open = args.protocol.is_none() && named == ProtocolName::Gtp;
    if is_open && !io::stdin().is_terminal() && is_yixin_board() {
        (name, chosen) = (ProtocolName::Gomocup, options(ProtocolName::Gomocup)?);
    }
    let (protocol, hint) = match name {
        ProtocolName::Gtp => (
            Protocol::Gtp(None),
            "GTP: try 'genturn b', 'showboard', 'help' or 'quit'",
        ),
        ProtocolName::Gomocup => (
            Protocol::Gomocup,
            "Gomocup: try 'START 15', 'BEGIN' or 'END'",
        ),
        ProtocolName::Cloudict => (
            Protocol::Cloudict,
            "Cloudict: try 'new black', 'help' or 'quit'",
        ),
    };
    serve(protocol, Engine::new(chosen), hint)
}

/// Speaks `protocol` on stdin and stdout. `hint` is for a person who has come here by mistake.
pub(super) fn serve(protocol: Protocol, engine: Engine, hint: &str) -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() {
        note(format!(
            "This is the engine, speaking {hint}. For a game, run 'inarow play'."
        ));
    }
    let (feed, inbox) = protocol.channel();
    // Never joined: after `quit` it may still be waiting for input.
    thread::Builder::new()
        .name("stdin".to_owned())
        .spawn(move || feed.pump(io::stdin().lock()))?;
    protocol.serve(engine, inbox, &mut io::stdout().lock())?;
    Ok(ExitCode::SUCCESS)
}
