//! `inarow train loop`: generations of self-play, fitting and testing, with nobody watching.

use std::thread::available_parallelism;
use std::time::Duration;

use crate::cli::games::boards;
use crate::cli::output::ForceArgs;
use crate::cli::{console, interrupt};
use crate::eval::Weights;
use crate::files::Destination;
use crate::notation::{game_forms, parse_game, parse_size};
use crate::referee::time::parse_limit;
use crate::rules::Rules;
use crate::train::{Event, Generation, Plan, Run, files_in};

#[derive(clap::Args)]
#[group(id = "loop")]
#[command(
    override_usage = "inarow train loop --game GAME --out DIR (--time SECS | --generations N)"
)]
#[command(group = clap::ArgGroup::new("limit").required(true).multiple(true))]
pub(super) struct Args {
    #[arg(long, value_name = "GAME", value_parser = parse_game, required = true)]
    #[arg(help = format!("{}; repeat it to learn like games together", game_forms()))]
    game: Vec<Rules>,
    /// The run's folder, which gains best.nn and log.jsonl
    #[arg(long, value_name = "DIR")]
    out: Destination,
    #[command(flatten)]
    force: ForceArgs,
    /// Stop once the run has taken this long, over all its sittings
    #[arg(long, value_name = "SECS", group = "limit", value_parser = parse_limit)]
    time: Option<Duration>,
    /// Stop once the run has this many generations
    #[arg(long, value_name = "N", group = "limit")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// The weights to start from: builtin, none, or a file of any game [default: builtin]
    #[arg(long, value_name = "FILE")]
    from: Option<Weights>,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: Option<u16>,
    /// A board size; repeat it and each game draws one [default: the game's]
    #[arg(long, value_name = "N|WxH", value_parser = parse_size)]
    size: Vec<(usize, usize)>,
    /// Search effort for each stone
    #[arg(long, value_name = "N", default_value_t = 256)]
    #[arg(value_parser = clap::value_parser!(u64).range(8..=1_000_000))]
    playouts: u64,
    /// Self-play games in each generation [default: a fifth of the games so far]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    games: Option<u64>,
    /// Seeds the games and the fits [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

const HEADINGS: &str = "Generation     Games  CPU hours         Elo    Candidate";

fn row(entry: &Generation) -> String {
    let Generation {
        generation, games, ..
    } = entry;
    let hours = entry.spent.cpu_seconds / 3600.0;
    let best = format!("{:+.0} ± {:.0}", entry.elo, entry.error);
    let candidate = format!("{:+.0} ± {:.0}", entry.candidate_elo, entry.candidate_error);
    let fate = if entry.promoted {
        "promoted"
    } else {
        "not promoted"
    };
    format!("{generation:>10} {games:>9} {hours:>10.2} {best:>11} {candidate:>12}  {fate}")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let games = args.game.iter().map(|&game| boards(game, &args.size));
    let cores = || available_parallelism().map_or(1, usize::from);
    let plan = Plan {
        games: games.collect::<anyhow::Result<_>>()?,
        from: args.from,
        seed: args.seed,
        playouts: args.playouts,
        games_each_generation: args.games,
        threads: args.concurrency.map_or_else(cores, usize::from),
        time: args.time,
        generations: args.generations,
    };
    let folder = args.force.guard().folder(&args.out, files_in)?;
    let stop = interrupt::flag()?;
    let bar = console::progress_bar("{msg:24} {wide_bar} {human_pos}/{human_len}")?;
    let say = |line: &str| bar.suspend(|| console::say(line));
    let note = |line: &str| bar.suspend(|| console::note(line));
    let tell = |event: Event<'_>| match event {
        Event::Progress(generation, doing, done, all) => {
            let message = format!("generation {generation}: {doing}");
            if bar.message() != message {
                // A log file gets no bar, so it gets a line for each stage.
                bar.is_hidden().then(|| note(&message));
                bar.set_message(message);
            }
            bar.set_length(all);
            bar.set_position(done.min(all));
        }
        Event::Finished(entry) => say(&row(entry)),
        Event::Skipped(error) => note(&format!("warning: not learned from: {error}")),
    };
    let run = Run::open(&folder, &plan, &stop, &tell)?;
    say(HEADINGS);
    run.log().iter().for_each(|entry| say(&row(entry)));
    let result = run.run();
    bar.finish_and_clear();
    result?;
    let best = run.best_files();
    best.iter()
        .for_each(|path| say(&format!("The best weights are in {}", path.display())));
    if best.is_empty() {
        note("No network has been fitted yet. The same command with a larger limit goes on.");
    }
    Ok(())
}
