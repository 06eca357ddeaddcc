//! `inarow openings`: even openings, as a file for `match --openings`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;

use super::games::{BoardArgs, rate};
use crate::engine::whole;
use crate::notation::{game_and_board, vertices};
use crate::referee::openings::key;
use crate::study::Balancer;

/// After this many mirror images in a row, a small game is taken to have no more openings.
const MOST_REPEATS: usize = 100;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// How many openings to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Stones in an opening, which ends with a whole turn [default: 3..7]
    #[arg(long, value_name = "MIN..MAX", value_parser = stones)]
    stones: Option<RangeInclusive<usize>>,
    /// How far Black's win rate may be from a half
    #[arg(long, value_name = "RATE", default_value_t = Balancer::MARGIN)]
    #[arg(value_parser = |text: &str| rate(text, 0.001..=0.5))]
    margin: f32,
    /// The same seed gives the same openings [default: from the system]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn stones(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let least = whole(least, 1..=312)?;
    Ok(least as usize..=whole(most, least..=312)? as usize)
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (rules, margin) = (args.board.rules()?, args.margin);
    let balancer = Balancer::new(rules, args.stones, margin)?;
    let seed = args.seed.unwrap_or_else(rand::random);
    let (game, mut out) = (game_and_board(&rules), io::stdout().lock());
    writeln!(out, "# Even openings for {game}, from seed {seed}.")?;
    writeln!(
        out,
        "# The search gives Black a win rate within {margin} of a half."
    )?;
    let (mut seen, mut repeats) = (HashSet::new(), 0);
    for number in 1.. {
        let stones = balancer.opening(seed, number)?;
        if seen.insert(key(&rules, &stones)) {
            writeln!(out, "{}", vertices(stones))?;
            repeats = 0;
        } else {
            repeats += 1;
        }
        let found = seen.len();
        if found == args.count as usize {
            break;
        }
        ensure!(
            repeats < MOST_REPEATS,
            "only {found} different even openings were found"
        );
    }
    Ok(ExitCode::SUCCESS)
}
