//! `inarow engine`.

use std::process::ExitCode;

#[derive(clap::Args)]
#[group(id = "engine")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not available yet")
}
