//! `inarow convert`: records from one format to another.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::records::{Source, Warnings};
use crate::engine::{OptionSpec, Options};
use crate::files;
use crate::notation::{Format, TreeWriter};
use crate::rules::Rules;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Every game, with all variations and notes
    Sgf,
    /// Each main line on one line, as GTP vertices
    Moves,
    /// Piskvork: main lines and names
    Psq,
    /// RenLib: one tree of all the games, with comments and labels
    Lib,
}

#[derive(clap::Args)]
#[group(id = "convert")]
#[command(after_help = "\
It reads SGF, RenLib .lib, RenjuNet .rif, .psq, .pos, .sav, .rec, .bdt, PlayOK, C5, C6,
tables and move lists, gzipped or not, and knows them by content.")]
pub(super) struct Args {
    /// The record, or - for stdin
    file: PathBuf,
    /// The format to write [default: by the ending of --out, else sgf]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// Write this file, whole or not at all, in place of stdout
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The game of a record that neither names nor shows its own, such as renju
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    #[arg(long, value_name = "N|WxH", help = OptionSpec::help_of("size"))]
    size: Option<String>,
}

impl Args {
    fn format(&self) -> (Format, &'static str) {
        let ending = self.out.as_deref().and_then(Path::extension);
        let by_ending = || clap::ValueEnum::from_str(ending?.to_str()?, true).ok();
        match self.to.or_else(by_ending).unwrap_or(Target::Sgf) {
            Target::Sgf => (Format::Sgf, "SGF"),
            Target::Moves => (Format::Moves, "a move list"),
            Target::Psq => (Format::Psq, ".psq"),
            Target::Lib => (Format::Lib, ".lib"),
        }
    }

    fn rules(&self) -> anyhow::Result<Rules> {
        let mut options = Options::default();
        for (name, value) in [("game", &self.game), ("size", &self.size)] {
            value.iter().try_for_each(|text| options.set(name, text))?;
        }
        Ok(*options.rules())
    }

    /// Returns whether all of the file went into the output.
    fn convert(&self, source: &Source<'_>, out: impl Write) -> anyhow::Result<bool> {
        let (format, name) = self.format();
        let (mut writer, mut warnings) = (TreeWriter::new(format, out), Warnings::default());
        let skipped = source.each_tree(&mut warnings, |_, tree| {
            Ok(writer.write(tree)?.map_err(|error| error.to_string()))
        })?;
        let losses = writer.finish()?;
        if !losses.is_empty() {
            warnings.tell(&format!("{name} cannot hold {}", losses.join("; ")));
        }
        Ok(losses.is_empty() && skipped == 0 && self.number.is_none())
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let source = Source::open(&args.file, args.number, args.rules()?, args.game.is_some())?;
    let Some(path) = &args.out else {
        let is_binary = args.format().0 == Format::Lib;
        ensure!(
            !(is_binary && io::stdout().is_terminal()),
            ".lib is binary: name a file with --out"
        );
        args.convert(&source, io::stdout().lock())?;
        return Ok(ExitCode::SUCCESS);
    };
    let real = |path: &Path| path.canonicalize().ok();
    let is_in_place = real(path).is_some_and(|path| Some(path) == real(&args.file));
    files::replace_with(path, |file| {
        let is_whole = args.convert(&source, file)?;
        ensure!(
            is_whole || !is_in_place,
            "it is the input, and part of it would be lost"
        );
        Ok(())
    })
    .with_context(|| format!("{} was not written", path.display()))?;
    Ok(ExitCode::SUCCESS)
}
