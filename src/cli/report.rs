//! `inarow report`: summarises match folders.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::console;
use crate::referee::report::{self, Summary, Text};
use crate::referee::stats::{Model, Sprt};

#[derive(clap::Args)]
#[group(id = "report")]
pub(super) struct Args {
    /// Folders written by `inarow match`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print one self-contained web page, with a cross table and plots
    #[arg(long, conflicts_with = "json")]
    html: bool,
    /// Print a table for a spreadsheet
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["json", "html"])]
    csv: Option<Table>,
    #[command(flatten)]
    ratings: RatingArgs,
    #[command(flatten)]
    sprt: SprtArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Table {
    Games,
    Standings,
}

#[derive(clap::Args)]
pub(super) struct RatingArgs {
    /// The engine whose rating is 0 [default: the mean is 0]
    #[arg(long, value_name = "NAME")]
    pub(super) anchor: Option<String>,
}

impl RatingArgs {
    pub(super) fn rated(&self, mut summary: Summary) -> anyhow::Result<Summary> {
        let fitted = summary.rate(self.anchor.as_deref());
        fitted.map(|()| summary).map_err(anyhow::Error::msg)
    }
}

/// The flags of a sequential test, which `match` has too.
#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
pub(super) struct SprtArgs {
    /// Test whether the first engine leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = two_numbers, allow_hyphen_values = true)]
    sprt: Option<[f64; 2]>,
    /// The scale of ELO0 and ELO1
    #[arg(
        long,
        value_name = "MODEL",
        default_value = "logistic",
        requires = "sprt"
    )]
    sprt_model: Model,
    /// The chances of wrongly accepting ELO1 and ELO0
    #[arg(long, value_name = "ALPHA,BETA", value_parser = two_numbers)]
    #[arg(default_value = "0.05,0.05", requires = "sprt")]
    sprt_errors: [f64; 2],
}

fn two_numbers(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers = text.split_once(',');
    match numbers.map(|(a, b)| (a.trim().parse(), b.trim().parse())) {
        Some((Ok(a), Ok(b))) => Ok([a, b]),
        _ => Err("expected two numbers with a comma between them"),
    }
}

impl SprtArgs {
    pub(super) fn test(&self) -> anyhow::Result<Option<Sprt>> {
        let [alpha, beta] = self.sprt_errors;
        let test = self.sprt.map(|[elo0, elo1]| Sprt {
            model: self.sprt_model,
            elo0,
            elo1,
            alpha,
            beta,
        });
        test.map(Sprt::checked)
            .transpose()
            .map_err(anyhow::Error::msg)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut games = report::GAMES_HEADER.to_owned();
    let summary = report::merge(&args.folders, args.sprt.test()?, |game| {
        games.extend((args.csv == Some(Table::Games)).then(|| report::game_row(game)));
    })?;
    let summary = args.ratings.rated(summary)?;
    let report = match args.csv {
        Some(Table::Games) => games,
        Some(Table::Standings) => summary.standings_csv(),
        None if args.json => serde_json::to_string_pretty(&summary)? + "\n",
        None if args.html => summary.html().0,
        None => Text(&summary).to_string(),
    };
    print(report, &summary)?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a report to stdout and the summary's warnings to stderr.
pub(super) fn print(report: impl Display, summary: &Summary) -> io::Result<()> {
    let written = console::print(report);
    for warning in &summary.warnings {
        console::note(format!("warning: {warning}"));
    }
    written
}
