//! `inarow review`: where the games of a record went wrong.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use indicatif::ProgressBar;

use super::console::{note, progress_bar};
use super::options::{ColumnArgs, EngineArgs};
use super::records::{Source, Warnings, question};
use crate::engine::{Engine, Options, Query};
use crate::notation::{GameTree, NodeId, PAGE_END, TreeRecord, printable};
use crate::study::{Report, Review, ReviewError, Reviewer};

#[derive(clap::Args)]
#[group(id = "review")]
#[command(after_help = "\
--nodes or --move-time is the effort for each position [default: 25000 nodes].
--game is for a record that neither names nor shows its own.")]
pub(super) struct Args {
    /// Records in any format that `inarow convert` reads, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only this game of each file, from 1
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// Print one JSON object a line for each game
    #[arg(long, group = "form")]
    json: bool,
    /// Print the games as SGF, with comments, and the better lines as variations
    #[arg(long, group = "form")]
    sgf: bool,
    /// Print one self-contained web page, with a graph and a diagram of each mistake
    #[arg(long, group = "form")]
    html: bool,
    #[command(flatten)]
    points: ColumnArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let (mut printed, mut status) = (0, ExitCode::SUCCESS);
    for path in &args.files {
        match args.review_file(path, &options, &mut printed) {
            Ok(0) => {}
            Ok(_) => status = ExitCode::FAILURE,
            Err(error) if error.is::<io::Error>() => return Err(error),
            Err(error) => {
                note(format!("error: {error:#}"));
                status = ExitCode::FAILURE;
            }
        }
    }
    if args.html && printed > 0 {
        write!(io::stdout(), "{}", PAGE_END.0)?;
    }
    Ok(status)
}

impl Args {
    /// Prints each game as it is finished, and counts it. Returns how many were skipped.
    fn review_file(
        &self,
        path: &Path,
        options: &Options,
        printed: &mut usize,
    ) -> anyhow::Result<usize> {
        let source = Source::open(path, self.number, options)?;
        let file = path.to_string_lossy();
        let each = |number, TreeRecord { tree, .. }: &TreeRecord| {
            if let Some(question) = question(&tree.provenance()) {
                return Ok(Err(question));
            }
            let bar = progress_bar("{bar:20} {pos}/{len} turns  {wide_msg}")?;
            let bar = bar.with_message(printable(&format!("{file}, game {number}")));
            let review = review(tree, options, &bar);
            bar.finish_and_clear();
            let review = match review {
                Ok(review) => review,
                Err(error) => return Ok(Err(error.to_string())),
            };
            let report = Report {
                file: &file,
                number,
                tree,
                review: &review,
                lettering: self.points.columns,
            };
            io::stdout().write_all(self.render(&report, *printed).as_bytes())?;
            *printed += 1;
            Ok(Ok(()))
        };
        let counts = source.each_tree(&mut Warnings::default(), each)?;
        source.suggest_number(counts);
        Ok(counts.skipped)
    }

    /// The output for a game that follows `index` others.
    fn render(&self, report: &Report<'_>, index: usize) -> String {
        if self.json {
            report.json() + "\n"
        } else if self.sgf {
            let mut tree = report.tree.clone();
            report.review.annotate(&mut tree);
            tree.to_sgf() + "\n"
        } else if self.html {
            report.html(index).into()
        } else {
            format!("{}{report}", if index == 0 { "" } else { "\n" })
        }
    }
}

fn review(tree: &GameTree, options: &Options, bar: &ProgressBar) -> Result<Review, ReviewError> {
    // A fresh engine gives a game the same review wherever it stands in its file.
    let mut engine = Engine::new(options.clone());
    let end = tree.line_end(NodeId::ROOT);
    let mut reviewer = Reviewer::new(tree, end, &Query::within(options))?;
    bar.set_length(reviewer.remaining() as u64);
    while reviewer
        .step(&mut engine, &AtomicBool::new(false))?
        .is_some()
    {
        bar.inc(1);
    }
    Ok(reviewer.finish())
}
