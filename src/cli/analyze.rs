//! `inarow analyze`: analysis for programs, in JSON.

use std::process::ExitCode;

use super::engine::serve;
use super::options::EngineArgs;
use crate::engine::Engine;
use crate::protocol::Protocol;

#[derive(clap::Args)]
#[group(id = "analyze")]
#[command(
    after_help = r#"It reads one query a line on stdin, and answers each with one line:
  {"id": "a", "game": "renju", "moves": ["H8", "H9"], "nodes": 100000, "candidates": 3}
A query may also have size, move_time, allow and avoid. The flags are its defaults."#
)]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let size = (options.rules().width(), options.rules().height());
    let protocol = Protocol::Analysis(args.engine.has("size").then_some(size));
    let hint = r#"JSON: try {"id": "a", "moves": ["K10"]}"#;
    serve(protocol, Engine::new(options), hint)
}
