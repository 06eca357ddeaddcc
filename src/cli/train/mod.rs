//! `inarow train`: self-play data, and weights from it.

mod generations;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use indicatif::ProgressBar;

use super::console::{self, note, say};
use super::games::{boards, rate};
use super::output::ForceArgs;
use crate::eval::Weights;
use crate::eval::network::MAX_BLOCKS;
use crate::files::{self, Destination, Kind};
use crate::notation::{game_forms, parse_game, parse_size};
use crate::referee::shard::Shard;
use crate::rules::Rules;
use crate::train::{Fit, Loss, SHARD, Samples, Schedule, SelfPlay, Stage, on_threads};

const WEIGHTS: Kind = Kind {
    name: "a weights file",
    ending: Some("nn"),
    holds: |path| Weights::load(path).is_ok(),
};

#[derive(clap::Args)]
#[group(id = "train")]
pub(super) struct Args {
    #[command(subcommand)]
    stage: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Play, fit and test by turns until a limit; the same command resumes
    Loop(generations::Args),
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
    /// Blocks that mix nearby points: more see further and run slower [default: 2, or more if
    /// --from has more]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=MAX_BLOCKS as i64))]
    blocks: Option<u8>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// The most positions in a pass, drawn at random [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 0.01, value_parser = |text: &str| rate(text, 1e-9..=0.1))]
    rate: f32,
    /// Seeds the first weights and the order of the data
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.stage {
        Step::Loop(args) => generations::run(args)?,
        Step::Selfplay(args) => self_play(args)?,
        Step::Fit(args) => fit(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn progress_bar(length: usize, unit: &str) -> anyhow::Result<ProgressBar> {
    let bar = console::progress_bar(&format!(
        "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"
    ))?;
    bar.set_length(length as u64);
    Ok(bar)
}

fn self_play(args: SelfPlayArgs) -> anyhow::Result<()> {
    args.weights.check(&args.game)?;
    let run = SelfPlay {
        boards: boards(args.game, &args.size)?,
        seed: args.seed,
        playouts: args.playouts,
        weights: args.weights,
        challenger: None,
    };
    let part = args.shard.unwrap_or(Shard::WHOLE);
    let name = format!("shard-{}-of-{}.jsonl", part.index, part.count);
    let mut guard = args.force.guard();
    let folder = guard.folder(&args.out, |folder| vec![(folder.join(&name), SHARD)])?;
    let path = folder.join(name);
    let stage = Stage::open(vec![(run, path.clone())], part)?;
    let (before, all) = (
        stage.games(),
        (1..=args.games)
            .filter(|&number| part.takes(number))
            .count(),
    );
    let bar = progress_bar(all, "games")?.with_position(before);
    on_threads(args.concurrency.into(), |_| {
        while stage.play_one(args.games)? {
            bar.inc(1);
            // A log file gets no bar, so it gets a line now and then.
            if bar.is_hidden() && bar.position().is_multiple_of(1000) {
                note(format!("{} of {all} games", bar.position()));
            }
        }
        Ok(())
    })?;
    let count = stage.games() - before;
    bar.finish_and_clear();
    Ok(console::print(format!(
        "{count} new games in {}\n",
        path.display()
    ))?)
}

fn fit(args: &FitArgs) -> anyhow::Result<()> {
    let from = args.from.iter().map(Weights::to_string);
    let mut guard = args.force.guard().reading(&args.data).reading(from);
    let out = guard.file(&args.out, WEIGHTS)?;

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
        blocks: args.blocks.map(usize::from),
    };
    let start = |from: &Weights| {
        let network = from.adapted(&samples.members()[0]);
        network.with_context(|| format!("--from {from} has no network for this game"))
    };
    let start = args.from.as_ref().map(start).transpose()?;
    let mut fit = Fit::new(samples, schedule, &[start]);
    if let Some(loss) = args.from.as_ref().and_then(|_| fit.held_out_loss()) {
        say(format!("at the start: held-out loss {loss}"));
    }
    for epoch in 1..=args.epochs {
        let bar = progress_bar(schedule.positions, "positions")?;
        let mut loss = Loss::default();
        for batch in fit.batches() {
            loss += fit.learn(&batch);
            bar.inc(batch.len() as u64);
        }
        bar.finish_and_clear();
        let held_out = fit
            .held_out_loss()
            .map(|loss| format!(", held-out loss {loss}"));
        say(format!(
            "epoch {epoch}: training loss {loss}{}",
            held_out.unwrap_or_default()
        ));
    }
    files::replace(&out, &fit.weights_file(0)).with_context(|| format!("cannot write {}", args.out))
}
