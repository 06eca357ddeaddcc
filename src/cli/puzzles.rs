//! `inarow puzzles`: forced wins from self-play, as a table for the page and for `bench`.

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::ensure;

use super::console::print;
use super::games::BoardArgs;
use crate::engine::{Options, Setting};
use crate::notation::{rules_name, vertices};
use crate::referee::openings::key;
use crate::study::puzzles::mine;

/// After this many games in a row with no new puzzle, a small game is taken to have no more.
const MOST_BARREN: u64 = 300;

#[derive(clap::Args)]
#[group(id = "puzzles")]
pub(super) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// How many puzzles to make
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same puzzles [default: from the system]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (rules, seed) = (args.board.rules()?, args.seed.unwrap_or_else(rand::random));
    let (options, name) = (Options::of([Setting::Game(rules)])?, rules_name(&rules));
    print("game\tgrade\tturns\tmoves\n")?;
    let (mut seen, mut latest) = (HashSet::new(), 0);
    for number in 1.. {
        if let Some(puzzle) = mine(&options, seed, number)? {
            let stones = Vec::from_iter(puzzle.game.moves().filter_map(|played| played.point));
            if seen.insert(key(&rules, &stones)) {
                print(format!(
                    "{name}\t{}\t{}\t{}\n",
                    puzzle.grade,
                    puzzle.turns,
                    vertices(stones)
                ))?;
                latest = number;
            }
        }
        if seen.len() == args.count as usize {
            break;
        }
        ensure!(
            number - latest < MOST_BARREN,
            "only {} puzzles were found",
            seen.len()
        );
    }
    Ok(ExitCode::SUCCESS)
}
