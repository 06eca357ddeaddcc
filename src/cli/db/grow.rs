//! `inarow db grow`.

use std::time::{Duration, Instant};

use anyhow::ensure;

use super::start;
use crate::cli::console::{note, print};
use crate::cli::interrupt;
use crate::cli::options::{ColumnArgs, EngineArgs, Offer};
use crate::db::{DATABASE, Database};
use crate::files::Destination;
use crate::notation::turn_words;
use crate::referee::time::parse_limit;
use crate::study::{Grower, Growth};

const DEFAULT_NODES: u64 = 200_000;
const REPORT_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[group(id = "grow")]
#[command(group = clap::ArgGroup::new("limit").required(true).multiple(true))]
#[command(override_usage = "inarow db grow DB [MOVE]... (--time SECS | --positions N)")]
#[command(mut_arg("nodes", |nodes| nodes.help(format!("For each position [default: {DEFAULT_NODES}]"))))]
pub(super) struct Args {
    #[arg(value_name = "DB")]
    database: Destination,
    /// The stones that lead to the book's root
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// Start no search after this long
    #[arg(long, value_name = "SECS", group = "limit", value_parser = parse_limit)]
    time: Option<Duration>,
    /// Stop after searching this many positions
    #[arg(long, value_name = "N", group = "limit")]
    positions: Option<u64>,
    #[command(flatten)]
    points: ColumnArgs,
    #[command(flatten)]
    engine: EngineArgs<Args>,
}

impl Offer for Args {
    fn has(name: &str) -> bool {
        [
            "game", "size", "nodes", "threads", "hash", "weights", "params", "force",
        ]
        .contains(&name)
    }
}

fn summary(growth: &Growth) -> String {
    let root = growth.root.iter().map(|root| {
        let value = match root.analysis.verdict {
            Some(verdict) => format!("proved to score {}", verdict.score()),
            None => format!(
                "with a win rate of {:.0}%",
                100.0 * root.analysis.win_rate()
            ),
        };
        format!("; the best turn is {}, {value}", turn_words(&root.turn))
    });
    format!(
        "{} positions stored, {} in the book{}",
        growth.searched,
        growth.size,
        String::from_iter(root)
    )
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let options = args.engine.options()?;
    let database = Database::open_or_create(&options.guard().resumed(&args.database, DATABASE)?)?;
    let root = start::position(
        start::rules(&database, &options)?,
        &args.moves,
        args.points.columns,
    )?;
    ensure!(root.outcome().is_none(), "the game is over");
    let grower = Grower {
        database: &database,
        root,
        nodes: options.nodes().unwrap_or(DEFAULT_NODES),
        options,
        stop: &*interrupt::flag()?,
    };
    let (start, mut reported) = (Instant::now(), Instant::now());
    let growth = grower.run(|growth| {
        if reported.elapsed() >= REPORT_INTERVAL {
            reported = Instant::now();
            note(args.points.columns.show(summary(growth)));
        }
        args.time.is_none_or(|time| start.elapsed() < time)
            && args.positions.is_none_or(|most| growth.searched < most)
    })?;
    Ok(print(args.points.columns.show(summary(&growth)) + "\n")?)
}
