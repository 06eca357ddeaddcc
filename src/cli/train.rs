//! `inarow train`: self-play data, and weights from it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::output::ForceArgs;
use crate::eval::Weights;
use crate::eval::network::MAX_BLOCKS;
use crate::files::{self, Destination, Kind};
use crate::notation::{game_forms, parse_game, parse_size};
use crate::referee::shard::Shard;
use crate::rules::Rules;
use crate::train::{Fit, Samples, Schedule, SelfPlay};

const WEIGHTS: Kind = Kind {
    name: "a weights file",
    ending: Some("nn"),
    holds: |path| Weights::load(path).is_ok(),
};

const SHARD: Kind = Kind {
    name: "self-play data",
    ending: None,
    holds: |path| files::is_json_with(path, "inarow-selfplay"),
};

#[derive(clap::Args)]
#[group(id = "train")]
pub(super) struct Args {
    #[command(subcommand)]
    stage: Stage,
}

#[derive(clap::Subcommand)]
enum Stage {
    /// Play games against itself and keep them as training data; the same command resumes
    Selfplay(SelfPlayArgs),
    /// Train a network on self-play data and write its weights
    Fit(FitArgs),
}

#[derive(clap::Args)]
struct SelfPlayArgs {
    #[arg(long, value_name = "GAME", value_parser = parse_game, help = game_forms())]
    game: Rules,
    /// A board size; repeat it and each game draws one [default: the game's]
    #[arg(long, value_name = "N|WxH", value_parser = parse_size)]
    size: Vec<(usize, usize)>,
    /// Games in all shards together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// The folder for the data
    #[arg(long, value_name = "DIR")]
    out: Destination,
    #[command(flatten)]
    force: ForceArgs,
    /// Search effort for each stone
    #[arg(long, value_name = "N", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u64).range(8..=1_000_000))]
    playouts: u64,
    /// The evaluation that plays: builtin, none or a weights file
    #[arg(long, value_name = "FILE", default_value = "builtin")]
    weights: Weights,
    /// Seeds the games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play only part I of N, for I from 1 to N; the parts may share a folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: u16,
}

#[derive(clap::Args)]
struct FitArgs {
    /// Self-play folders or shard files, all of one game
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: Destination,
    #[command(flatten)]
    force: ForceArgs,
    /// The weights to start from: builtin, or a file of any game [default: random ones]
    #[arg(long, value_name = "FILE")]
    from: Option<Weights>,
    /// Blocks that mix nearby points: more see further and run slower
    #[arg(long, value_name = "N", default_value_t = 2)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=MAX_BLOCKS as i64))]
    blocks: u8,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// The most positions in a pass, drawn at random [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 0.01)]
    rate: f32,
    /// Seeds the first weights and the order of the data
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.stage {
        Stage::Selfplay(args) => self_play(args)?,
        Stage::Fit(args) => fit(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn progress_bar(length: usize, unit: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    Ok(ProgressBar::new(length as u64).with_style(ProgressStyle::with_template(&template)?))
}

fn self_play(args: SelfPlayArgs) -> anyhow::Result<()> {
    args.weights.check(&args.game)?;
    let sized = args
        .size
        .iter()
        .map(|&(width, height)| args.game.with_size(width, height));
    let boards = sized.collect::<Result<Vec<_>, _>>()?;
    let run = SelfPlay {
        boards: if boards.is_empty() {
            vec![args.game]
        } else {
            boards
        },
        seed: args.seed,
        playouts: args.playouts,
        weights: args.weights,
    };
    let part = args.shard.unwrap_or(Shard::WHOLE);
    let name = format!("shard-{}-of-{}.jsonl", part.index, part.count);
    let mut guard = args.force.guard();
    let folder = guard.folder(&args.out, |folder| vec![(folder.join(&name), SHARD)])?;
    let path = folder.join(name);
    let (mut shard, missing) =
        run.resume(&path, (1..=args.games).filter(|&number| part.takes(number)))?;
    let count = missing.len();
    let bar = progress_bar(count, "games")?;
    run.run(&mut shard, missing, args.concurrency.into(), || {
        bar.inc(1);
        // A log file gets no bar, so it gets a line now and then.
        if bar.is_hidden() && bar.position().is_multiple_of(1000) {
            let _ = writeln!(io::stderr(), "{} of {count} games", bar.position());
        }
    })?;
    bar.finish_and_clear();
    Ok(writeln!(
        io::stdout(),
        "{count} new games in {}",
        path.display()
    )?)
}

fn fit(args: &FitArgs) -> anyhow::Result<()> {
    ensure!(
        args.rate > 0.0 && args.rate <= 0.1,
        "--rate must be above 0 and at most 0.1"
    );
    let from = args.from.iter().map(Weights::to_string);
    let mut guard = args.force.guard().reading(&args.data).reading(from);
    let out = guard.file(&args.out, WEIGHTS)?;

    // A closed stdout must not cost the weights.
    let say = |line: String| drop(writeln!(io::stdout(), "{line}"));
    let samples = Samples::load(&args.data)?;
    let (training, held_out) = samples.counts();
    say(format!(
        "{training} training and {held_out} held-out positions"
    ));
    let schedule = Schedule {
        epochs: args.epochs,
        positions: (args.positions).map_or(training, |most| training.min(most as usize)),
        peak_rate: args.rate,
        seed: args.seed,
        blocks: args.blocks.into(),
    };
    let mut fit = Fit::new(samples, schedule);
    if let Some(weights) = &args.from {
        ensure!(
            fit.start_from(weights),
            "--from {weights} has no network for this game"
        );
        if let Some(loss) = fit.held_out_loss() {
            say(format!("at the start: held-out loss {loss}"));
        }
    }
    for epoch in 1..=args.epochs {
        let bar = progress_bar(schedule.positions, "positions")?;
        let loss = fit.epoch(|done| bar.inc(done as u64));
        bar.finish_and_clear();
        let held_out = fit
            .held_out_loss()
            .map(|loss| format!(", held-out loss {loss}"));
        say(format!(
            "epoch {epoch}: training loss {loss}{}",
            held_out.unwrap_or_default()
        ));
    }
    files::replace(&out, &fit.weights_file()).with_context(|| format!("cannot write {}", args.out))
}
