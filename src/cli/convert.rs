//! `inarow convert`: records from one format to another.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::options::{ColumnArgs, EngineArgs, Offer};
use super::records::{Source, Warnings, question};
use crate::files::{self, Destination};
use crate::notation::{Doubt, Format, TreeWriter};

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
#[command(mut_arg("game", |game| game.help("The game of a record that neither names nor shows its own")))]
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
    out: Option<Destination>,
    #[command(flatten)]
    points: ColumnArgs,
    #[command(flatten)]
    engine: EngineArgs<Args>,
}

impl Offer for Args {
    fn has(name: &str) -> bool {
        matches!(name, "game" | "size" | "encoding" | "force")
    }
}

impl Args {
    fn format(&self) -> Format {
        let ending = self.out.as_ref().and_then(Destination::ending);
        let by_ending = || clap::ValueEnum::from_str(&ending?, true).ok();
        match self.to.or_else(by_ending).unwrap_or(Target::Sgf) {
            Target::Sgf => Format::Sgf,
            Target::Moves => Format::Moves,
            Target::Psq => Format::Psq,
            Target::Lib => Format::Lib,
        }
    }

    /// Fails in its exit status if a game was skipped.
    fn convert(&self, source: &Source<'_>, out: impl Write) -> anyhow::Result<ExitCode> {
        let (mut writer, mut warnings) = (TreeWriter::new(self.format(), out), Warnings::default());
        writer.lettering = self.points.columns;
        let mut unanswered = None;
        let counts = source.each_tree(&mut warnings, |_, read| {
            let needs_answer = match read.doubt {
                Doubt::Nothing => false,
                Doubt::Colors => self.format() != Format::Moves,
                Doubt::Points => true,
            };
            match question(&read.tree.provenance()) {
                Some(question) if needs_answer => return Ok(Err(question)),
                question => unanswered = unanswered.take().or(question),
            }
            Ok(writer.write(&read.tree)?.map_err(|error| error.to_string()))
        })?;
        source.suggest_number(counts);
        if let Some(question) =
            unanswered.filter(|_| matches!(self.format(), Format::Sgf | Format::Psq))
        {
            warnings.tell(&format!("{question}, or none is written"));
        }
        let losses = writer.finish()?;
        if !losses.is_empty() {
            let name = self.format().kind().name;
            warnings.tell(&format!("{name} cannot hold {}", losses.join("; ")));
        }
        Ok(ExitCode::from(u8::from(counts.skipped > 0)))
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let source = Source::open(&args.file, args.number, &options)?;
    let format = args.format();
    let Some(out) = &args.out else {
        ensure!(
            !(format == Format::Lib && io::stdout().is_terminal()),
            ".lib is binary: name a file with --out"
        );
        return args.convert(&source, io::stdout().lock());
    };
    let keeps_all = |_: &_| format == Format::Sgf && source.is_whole_as_sgf();
    let mut guard = source.guarded(options.guard());
    let path = guard.revision(out, format.kind(), keeps_all)?;
    let mut status = ExitCode::SUCCESS;
    files::replace_with(&path, |file| {
        args.convert(&source, file).map(|ended| status = ended)
    })
    .with_context(|| format!("{out} was not written"))?;
    Ok(status)
}
