//! `inarow solve`.

use std::process::ExitCode;

#[derive(clap::Args)]
#[group(id = "solve")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not available yet")
}
