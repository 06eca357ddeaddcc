//! `inarow db import`, `merge` and `export`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};

use super::start;
use crate::cli::console::{note, print};
use crate::cli::options::{EngineArgs, Offer};
use crate::cli::output::ForceArgs;
use crate::cli::records::{Source, Warnings, question};
use crate::db::{Added, Batch, DATABASE, Database, DbError, yixin};
use crate::engine::Options;
use crate::files::{self, Destination};
use crate::notation::{Format, TreeWriter};
use crate::rules::Rules;

#[derive(clap::Args)]
#[command(mut_arg("game", |game| game.help("The game of a record that neither names nor shows its own")))]
pub(super) struct ImportArgs {
    #[arg(value_name = "DB")]
    database: Destination,
    /// Records that `inarow convert` reads, match folders, or Yixin's .db files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs<ImportArgs>,
}

impl Offer for ImportArgs {
    fn has(name: &str) -> bool {
        matches!(name, "game" | "size" | "encoding" | "force")
    }
}

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    #[arg(value_name = "DB")]
    database: Destination,
    /// The databases to add to it
    #[arg(value_name = "OTHER", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    Sgf,
    Lib,
    Yixin,
    YixinLz4,
}

#[derive(clap::Args)]
pub(super) struct ExportArgs {
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// The format. Yixin's holds no games, and only Rapfi opens it packed
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: Destination,
    #[command(flatten)]
    engine: EngineArgs<ExportArgs>,
}

impl Offer for ExportArgs {
    fn has(name: &str) -> bool {
        matches!(name, "game" | "size" | "force")
    }
}

/// Makes one change, which is kept whole or not at all, and says what it has brought.
fn change(
    database: &Database,
    work: impl FnOnce(Batch, &mut Added) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (mut added, mut failure) = (Added::default(), None);
    let written = database.write(|batch| {
        work(batch, &mut added).map_err(|error| DbError::Refused(failure.insert(error).to_string()))
    });
    written
        .map_err(|error| failure.unwrap_or(error.into()))
        .context("nothing was stored")?;
    Ok(print(format!("{added}\n"))?)
}

/// Adds one file or match folder, and returns how many of its games were skipped.
fn import_file(
    batch: Batch,
    path: &Path,
    options: &Options,
    added: &mut Added,
) -> anyhow::Result<usize> {
    let name = || path.display().to_string();
    if path.is_dir() {
        let records = path
            .join("sgf")
            .read_dir()
            .with_context(|| format!("{}: it is not a match folder", name()))?;
        let mut records = records
            .map(|entry| Ok(entry?.path()))
            .collect::<anyhow::Result<Vec<_>>>()?;
        records.retain(|record| record.extension().is_some_and(|ending| ending == "sgf"));
        records.sort();
        return records
            .iter()
            .map(|record| import_file(batch, record, options, added))
            .sum();
    }
    ensure!(
        !(DATABASE.holds)(path),
        "{}: it is a position database, which 'db merge' adds",
        name()
    );
    if yixin::is_likely(path) {
        let file = files::open(path).with_context(name)?;
        yixin::import(batch, file, options.charset(), added).with_context(name)?;
        return Ok(0);
    }
    let source = Source::open(path, None, options)?;
    let counts = source.each_tree(&mut Warnings::default(), |_, read| {
        Ok(match question(&read.tree.provenance()) {
            Some(question) => Err(question),
            None => Ok(batch.add_tree(&read.tree, added)?),
        })
    })?;
    Ok(counts.skipped)
}

pub(super) fn import(args: &ImportArgs) -> anyhow::Result<ExitCode> {
    let (options, mut skipped) = (args.engine.options()?, 0);
    let path = options
        .guard()
        .reading(&args.files)
        .resumed(&args.database, DATABASE)?;
    change(&Database::open_or_create(&path)?, |batch, added| {
        batch.adding_games(|| {
            for file in &args.files {
                skipped += import_file(batch, file, &options, added)?;
            }
            Ok(())
        })
    })?;
    Ok(ExitCode::from(u8::from(skipped > 0)))
}

pub(super) fn merge(args: &MergeArgs) -> anyhow::Result<()> {
    let others = args
        .files
        .iter()
        .map(|path| Database::open(path))
        .collect::<Result<Vec<_>, _>>()?;
    let path = args.force.guard().resumed(&args.database, DATABASE)?;
    change(&Database::open_or_create(&path)?, |batch, added| {
        let merge = |other: &Database| other.read(|other| batch.merge(other, added));
        Ok(others.iter().try_for_each(merge)?)
    })
}

fn write_records(
    batch: Batch,
    rules: &Rules,
    format: Format,
    file: &mut File,
) -> Result<(), DbError> {
    let mut writer = TreeWriter::new(format, file);
    batch.each_tree(rules, |tree| {
        writer
            .write(tree)?
            .map_err(|error| DbError::Refused(error.to_string()))
    })?;
    let losses = writer.finish()?;
    if !losses.is_empty() {
        note(format!(
            "warning: {} cannot hold {}",
            format.kind().name,
            losses.join("; ")
        ));
    }
    Ok(())
}

pub(super) fn export(args: &ExportArgs) -> anyhow::Result<()> {
    let (database, options) = (Database::open(&args.database)?, args.engine.options()?);
    let rules = start::rules(&database, &options)?;
    if !database.read(|batch| batch.rules())?.contains(&rules) {
        bail!("the database holds nothing of this game");
    }
    let format = match args.to {
        Target::Sgf => Some(Format::Sgf),
        Target::Lib => Some(Format::Lib),
        Target::Yixin | Target::YixinLz4 => None,
    };
    let path = options
        .guard()
        .reading([&args.database])
        .file(&args.out, format.map_or(yixin::FILE, Format::kind))?;
    let write = |batch: Batch, file: &mut File| {
        match format {
        Some(format) => write_records(batch, &rules, format, file),
        None => yixin::export(batch, &rules, file, args.to == Target::YixinLz4).map(|left_out| {
            if left_out > 0 {
                note(format!("warning: {left_out} positions are left out, for a pass, a set-up or too long a text"));
            }
        }),
    }
    };
    let written = database.read(|batch| files::replace_with(&path, |file| write(batch, file)));
    written.with_context(|| format!("{} was not written", args.out))
}
