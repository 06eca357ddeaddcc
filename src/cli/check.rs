//! `inarow check`: a trial of a bot, or golden-file testing for GTP engines.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use diffy::DiffOptions;

use super::console::say;
use super::games::{TimeArgs, boards};
use super::output::ForceArgs;
use super::trial;
use crate::files::{self, Destination, Guard, Kind};
use crate::notation::{decode_text, parse_game, parse_size};
use crate::referee::check::Checker;
use crate::referee::spec::{Dialect, EngineSpec};
use crate::referee::time::parse_limit;
use crate::rules::Rules;

const LIMIT_MIB: usize = 16;

/// It is always an input, so no other file needs to be told from it.
const TRANSCRIPT: Kind = Kind {
    name: "a transcript",
    ending: None,
    holds: |_| true,
};

#[derive(clap::Args)]
#[group(id = "check")]
#[command(after_help = "\
With --game and no transcript, the engine is tried as a tournament would, with 1 s a turn by default.
A transcript holds commands, each after '> ' and followed by the reply expected.
In a reply, [..] stands for any text and a line [...] for any lines.
A line '$ engine ARGS' starts a fresh engine with ARGS added.")]
pub(super) struct Args {
    /// Transcripts, or Markdown files with transcripts in `gtp` code blocks
    #[arg(required_unless_present = "game", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The engine, as for `match` [default: this program]
    #[arg(long, value_name = "SPEC")]
    engine: Option<EngineSpec>,
    /// The game to try it in
    #[arg(long, value_name = "GAME", value_parser = parse_game, conflicts_with = "files")]
    game: Option<Rules>,
    /// The board: N or WxH [default: the game's]
    #[arg(long, value_name = "N|WxH", value_parser = parse_size, requires = "game")]
    size: Option<(usize, usize)>,
    /// Print the trial as JSON
    #[arg(long, requires = "game")]
    json: bool,
    /// Write the engine's replies into the files where they differ
    #[arg(long, conflicts_with = "game")]
    bless: bool,
    /// The longest wait for one reply
    #[arg(long, value_name = "SECS", default_value = "60", value_parser = parse_limit)]
    timeout: Duration,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    time: TimeArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let engine = args.engine.map_or_else(EngineSpec::own, Ok)?;
    if let Some(game) = args.game {
        return trial::run(
            &engine,
            boards(game, args.size.as_slice())?[0],
            &args.time,
            args.json,
        );
    }
    ensure!(
        engine.dialect == Dialect::Gtp,
        "transcripts can be replayed against GTP engines only"
    );
    let checker = Checker {
        engine,
        timeout: args.timeout,
    };
    let mut failed = 0;
    for path in &args.files {
        let bless = args.bless.then(|| args.force.guard().reading([path]));
        let (passed, message) = check_file(&checker, path, bless)
            .unwrap_or_else(|error| (false, format!("FAILED {}: {error:#}", path.display())));
        failed += usize::from(!passed);
        say(message.trim_end());
    }
    say(format!(
        "{} passed, {failed} failed",
        args.files.len() - failed
    ));
    Ok(ExitCode::from(u8::from(failed > 0)))
}

/// Whether the file passed, and what to tell the user.
fn check_file(
    checker: &Checker,
    path: &Path,
    bless: Option<Guard<'_>>,
) -> anyhow::Result<(bool, String)> {
    let bytes = files::read(path, LIMIT_MIB)?;
    let text = decode_text(&bytes, None);
    // Only the replies are to change, so every other character must have been understood.
    let keeps_all = |_: &_| !text.contains('\u{fffd}');
    let blessed =
        bless.map(|mut guard| guard.revision(&Destination::new(path), TRANSCRIPT, keeps_all));
    let is_markdown = path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("md") || ending.eq_ignore_ascii_case("markdown")
    });
    let replay = checker.replay(&text, is_markdown)?;
    let name = path.display().to_string();
    let Some(revised) = replay.revised else {
        return Ok((true, format!("ok {name} ({} commands)", replay.commands)));
    };
    let mut options = DiffOptions::new();
    options.set_original_filename(format!("{name} (expected)"));
    options.set_modified_filename(format!("{name} (engine)"));
    let diff = options.create_patch(&text, &revised).to_string();
    if let Some(path) = blessed.transpose()? {
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
        let revised = revised.replace('\n', if has_crlf { "\r\n" } else { "\n" });
        files::replace(&path, revised.as_bytes()).context("cannot write the file")?;
        return Ok((true, format!("blessed {name}\n{diff}")));
    }
    let hint = "If the engine is right, run again with --bless.";
    Ok((false, format!("FAILED {name}\n{diff}{hint}")))
}
