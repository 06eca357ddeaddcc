//! `inarow play`.

use std::process::ExitCode;

#[derive(clap::Args)]
#[group(id = "play")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not available yet")
}
