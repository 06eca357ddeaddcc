//! `inarow verify`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use crate::files;
use crate::notation::{game_and_board, status_line};
use crate::proof::{self, LEMMA_MIB, Verified};

#[derive(clap::Args)]
#[group(id = "verify")]
pub(super) struct Args {
    /// The certificate, or - for stdin
    file: PathBuf,
    /// The most memory for the lemmas that it keeps, in MiB
    #[arg(long, value_name = "MB", default_value_t = LEMMA_MIB as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

/// Checks `input`, with its progress on a terminal.
fn check(input: impl Read, length: Option<u64>, lemma_mib: usize) -> anyhow::Result<Verified> {
    let (bar, template) = match length {
        Some(length) => (
            ProgressBar::new(length),
            "{wide_bar} {bytes}/{total_bytes}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{bytes} checked"),
    };
    let bar = bar.with_style(ProgressStyle::with_template(template)?);
    let verified = proof::verify(&mut bar.wrap_read(input), lemma_mib);
    bar.finish_and_clear();
    Ok(verified?)
}

pub(super) fn check_file(path: &Path, lemma_mib: usize) -> anyhow::Result<Verified> {
    let open_and_check = || {
        let file = files::open(path)?;
        check(&file, Some(file.metadata()?.len()), lemma_mib)
    };
    open_and_check().with_context(|| path.display().to_string())
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let lemma_mib = args.memory as usize;
    let verified = match args.file.to_str() {
        Some("-") => check(io::stdin().lock(), None, lemma_mib)?,
        _ => check_file(&args.file, lemma_mib)?,
    };
    let (position, mut out) = (&verified.position, io::stdout().lock());
    let (game, stones) = (game_and_board(position.rules()), position.stone_count());
    writeln!(out, "verified {}", verified.value)?;
    writeln!(
        out,
        "{game} with {stones} stones: {}",
        status_line(position)
    )?;
    writeln!(out, "{} lines checked", verified.lines)?;
    Ok(ExitCode::SUCCESS)
}
