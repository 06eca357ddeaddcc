//! `inarow solve`.

mod agreement;
mod job;
mod report;
mod start;
mod ticker;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::print;
use super::options::{EngineArgs, Offer};
use crate::engine::{Only, Options, Query, STATE, Solution, Value, seconds};
use crate::files::{self, Destination, Kind};
use crate::notation::{Format, move_word};
use crate::proof;
use crate::rules::{Color, Game};
use agreement::Task;
use job::Job;
use report::Report;
use start::{Start, StartArgs};

const MAX_PARTS: i64 = 1_000_000;

const CERTIFICATE: Kind = Kind {
    name: "a certificate",
    ending: None,
    holds: |path| files::is_json_with(path, proof::FORMAT),
};

#[derive(clap::Args)]
#[group(id = "solve")]
#[command(after_help = "More examples:
  inarow solve --game mnk:5,5,4 --all c3
  inarow solve --record game.sgf --before 31 --time 60 --json
  inarow solve --game renju --only vct --tree win.sgf H8 G8 J9 G9 G7 K10 H6 H7 J6 G6
  inarow solve --game mnk:9,4,4 --state 944.state --proof 944.proof")]
#[command(mut_arg("nodes", |nodes| nodes.help("Give up after this many nodes [default: never]")))]
pub(super) struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// Also prove the value of every legal move
    #[arg(long)]
    all: bool,
    /// Look only for the shortest win by fours (vcf), or also by threes (vct)
    #[arg(long, value_name = "KIND", hide_possible_values = true, ignore_case = true, conflicts_with_all = ["all", "state", "join"])]
    #[arg(value_parser = PossibleValuesParser::new(["vcf", "vct"]).map(|kind| if kind.eq_ignore_ascii_case("vcf") { Only::Vcf } else { Only::Vct }))]
    only: Option<Only>,
    /// Write a certificate of the value, for `inarow verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<Destination>,
    /// Write the win as SGF, with a variation for each real defence
    #[arg(long, value_name = "FILE")]
    tree: Option<Destination>,
    /// Keep the work in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    state: Option<Destination>,
    /// In place of solving, print the moves of about N positions to solve apart
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_PARTS))]
    #[arg(conflicts_with_all = ["all", "only", "proof", "tree", "state", "join", "json", "time", "nodes"])]
    split: Option<u32>,
    /// In a split, take only the likeliest move of this side, which is expected not to lose
    #[arg(
        long,
        value_name = "COLOR",
        requires = "split",
        hide_possible_values = true,
        ignore_case = true
    )]
    #[arg(value_parser = colors())]
    favour: Option<Color>,
    /// Prove only that this side wins, writing --proof on the way. For deep wins on open boards
    #[arg(
        long,
        value_name = "COLOR",
        requires = "proof",
        hide_possible_values = true,
        ignore_case = true
    )]
    #[arg(value_parser = colors(), conflicts_with_all = ["all", "only", "tree", "state"])]
    winner: Option<Color>,
    /// Verify these certificates of later positions, and build on them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    join: Vec<PathBuf>,
    /// Give up after this long [default: never]
    #[arg(long, value_name = "SECS", allow_negative_numbers = true, value_parser = |text: &str| seconds(text, 0.0001..=1e9))]
    time: Option<Duration>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Show no progress on stderr
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engine: EngineArgs<Args>,
}

fn colors() -> impl TypedValueParser<Value = Color> {
    let names = PossibleValuesParser::new(Color::BOTH.map(Color::name));
    names.map(|name| Color::BOTH[usize::from(name.eq_ignore_ascii_case("white"))])
}

impl Offer for Args {
    fn has(name: &str) -> bool {
        [
            "game", "size", "encoding", "nodes", "threads", "hash", "weights", "params", "force",
        ]
        .contains(&name)
    }
}

impl Args {
    fn query(&self, options: &Options) -> Query {
        Query {
            time: self.time,
            ..Query::within(options)
        }
    }

    /// Whether more is wanted than an answer. The rest is always of one game, and an open one.
    fn wants_more(&self) -> bool {
        let outputs = [&self.proof, &self.tree, &self.state];
        outputs.iter().any(|to| to.is_some()) || self.split.is_some() || !self.join.is_empty()
    }

    fn print(&self, report: &Report) -> io::Result<()> {
        match self.json {
            true => print(format_args!("{}\n", report.json())),
            false => print(self.start.points.columns.show(report)),
        }
    }

    /// The paths for the certificate, the tree and the state.
    fn outputs(&self, options: &Options) -> anyhow::Result<[Option<PathBuf>; 3]> {
        let mut guard = options
            .guard()
            .reading(self.start.record.iter().chain(&self.join));
        let mut file =
            |to: &Option<_>, kind| to.as_ref().map(|to| guard.file(to, kind)).transpose();
        let proof = file(&self.proof, CERTIFICATE)?;
        let tree = file(&self.tree, Format::Sgf.kind())?;
        let state = self.state.as_ref().map(|to| guard.resumed(to, STATE));
        Ok([proof, tree, state.transpose()?])
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let report = match args.start.start(&options)? {
        Start::Known(game, None) => return solve(&args, &options, *game),
        Start::Known(_, Some(foul)) if args.wants_more() => {
            let foul = args.start.points.columns.show(foul);
            bail!("the game has ended with Black's foul at {foul}: --before stops earlier")
        }
        Start::Known(game, foul) => Report {
            foul,
            ..Report::new(game.position(), Solution::evident(Value::Loss), args.all)
        },
        Start::Doubtful(_, question) if args.wants_more() => bail!(question),
        Start::Doubtful(games, question) => {
            let task = Task {
                options: &options,
                query: args.query(&options),
                only: args.only,
                all: args.all,
                quiet: args.quiet,
            };
            task.agreed(&games)?.context(question)?
        }
    };
    args.print(&report)?;
    Ok(ExitCode::SUCCESS)
}

fn solve(args: &Args, options: &Options, game: Game) -> anyhow::Result<ExitCode> {
    let [proof, tree, state] = args.outputs(options)?;
    let parts = job::verified_parts(&args.join, game.position())?;
    let mut job = Job::new(game, options, args.quiet)?;
    if let Some(count) = args.split {
        let given = args.start.moves()?;
        for stones in job.split(count as usize, args.favour)? {
            let moves = given.iter().copied().chain(stones.into_iter().map(Some));
            let words: Vec<String> = moves.map(move_word).collect();
            print(args.start.points.columns.show(words.join(" ")) + "\n")?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(path) = &state {
        job.keep_state(path)?;
    }
    job.join(parts);
    if let Some((winner, path)) = args.winner.zip(proof.as_ref()) {
        args.print(&job.prove_winner(winner, &args.query(options), path)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let report = job.solve(&args.query(options), args.only, args.all);
    let printed = args.print(&report);
    // One failure does not cost the other results.
    let value = report.solution.value;
    let saved = [
        state.map(|path| job.save_state(&path)),
        tree.map(|path| job.write_tree(&path, value)),
        proof.map(|path| job.write_proof(&path, value)),
    ];
    saved
        .into_iter()
        .flatten()
        .collect::<anyhow::Result<()>>()?;
    printed?;
    Ok(ExitCode::SUCCESS)
}
