//! `inarow bench`.

use std::process::ExitCode;

#[derive(clap::Args)]
#[group(id = "bench")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not available yet")
}
