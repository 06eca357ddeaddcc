//! `inarow match`: referees a match between engines.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Error, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::games::{BoardArgs, OpeningArgs, TimeArgs, rate};
use super::interrupt::{self, INTERRUPTED};
use super::output::ForceArgs;
use super::report::{RatingArgs, SprtArgs, print};
#[cfg(feature = "web")]
use super::web::watch;
use crate::files::Destination;
use crate::referee::adjudication::Adjudication;
use crate::referee::folder::{self, Manifest};
use crate::referee::ladder;
use crate::referee::plan::{Conduct, Entrant, Plan};
use crate::referee::record::GameRecord;
use crate::referee::report::{Tally, Text, progress_line};
use crate::referee::runner::{Match, MatchError};
use crate::referee::shard::Shard;
use crate::referee::spec::EngineSpec;

/// How many forfeits are announced as they happen.
const MAX_ANNOUNCED: usize = 20;
/// How long the final standings are served.
const LAST_LOOK: Duration = Duration::from_secs(1);

#[cfg(not(feature = "web"))]
fn watch(_: u16) -> anyhow::Result<std::sync::Arc<crate::referee::live::Live>> {
    anyhow::bail!("--watch needs a build with the `web` feature")
}

#[derive(clap::Args)]
#[group(id = "match")]
#[command(
    override_usage = "inarow match [OPTIONS] --game GAME --engine SPEC... --games N --out DIR"
)]
#[command(after_help = "\
SPEC is [SETTING...] [gtp:|gomocup:|cloudict:]COMMAND LINE, split as a shell would and run without one.
Settings: name=NAME, dir=FOLDER, init=COMMAND (repeatable), time=SECS|BASE+INC[/SECS]|none.

Against another program:
  inarow match --game connect6 --games 100 --move-time 0.1 --openings balanced --out results \\
    --engine inarow --engine \"name=old time=none init='depth 4' cloudict:engines/cloudict\"

The same command resumes a match that was stopped. Engines may be added to it.")]
pub(super) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// An engine; give two or more
    #[arg(long = "engine", value_name = "SPEC", required_unless_present = "list")]
    engines: Vec<EngineSpec>,
    /// A file with a SPEC on each line
    #[arg(long = "engines", value_name = "FILE")]
    list: Option<PathBuf>,
    /// Grade one engine against fixed opponents, from random play to full strength
    #[arg(long, conflicts_with_all = ["list", "sprt"])]
    ladder: bool,
    /// An engine that cannot start forfeits its games, and the others play
    #[arg(long)]
    keep_going: bool,
    /// Games between each two engines, in pairs with colours swapped
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: u64,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: Destination,
    #[command(flatten)]
    force: ForceArgs,
    /// The first engine plays each of the others [default: all play all]
    #[arg(long)]
    gauntlet: bool,
    /// Games played at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    #[command(flatten)]
    openings: OpeningArgs,
    /// Seeds random or balanced openings, or shuffles a file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only part I of N, for I from 1 to N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// After each turn, keep the reply to this GTP command from engines that list it
    #[arg(long, value_name = "COMMAND")]
    note: Option<String>,
    /// Show the boards and the standings in a browser, on this port of 127.0.0.1
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8620")]
    watch: Option<u16>,
    /// Resume although an engine's files have changed
    #[arg(long)]
    allow_changed_engines: bool,
    #[command(flatten)]
    ratings: RatingArgs,
    #[command(flatten)]
    time: TimeArgs,
    #[command(flatten)]
    adjudication: AdjudicationArgs,
    #[command(flatten)]
    sprt: SprtArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Adjudication")]
struct AdjudicationArgs {
    /// A side loses once the referee's search gives it this win rate or less; 0 needs a proof
    #[arg(long, value_name = "RATE", value_parser = |text: &str| rate(text, 0.0..=0.4))]
    resign_rate: Option<f32>,
    /// A game is drawn once that search gives this draw rate or more; 1 needs a proof
    #[arg(long, value_name = "RATE", value_parser = |text: &str| rate(text, 0.5..=1.0))]
    draw_rate: Option<f32>,
    /// A game is drawn once the board has this many stones
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    draw_after: Option<u16>,
}

impl Args {
    fn plan(&self) -> anyhow::Result<Plan> {
        let rules = self.board.rules()?;
        let is_one_line = |command: &String| !command.contains(char::is_control);
        ensure!(
            self.note.iter().all(is_one_line),
            "--note takes one command"
        );
        let mut engines = self.engines.clone();
        if let Some(path) = &self.list {
            engines.extend(EngineSpec::read_all(path, self.openings.encoding)?);
        }
        if self.ladder {
            ensure!(engines.len() == 1, "--ladder grades one engine");
            engines.extend(ladder::opponents()?);
        }
        let plan = Plan {
            rules,
            joined_at: Vec::new(),
            entrants: Entrant::all(&engines, self.time.control()).map_err(Error::msg)?,
            gauntlet: self.gauntlet || self.ladder,
            games: self.games,
            openings: self.openings.openings(rules)?,
            seed: self.seed,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            sprt: self.sprt.test()?,
            adjudication: Adjudication {
                resign_rate: self.adjudication.resign_rate,
                draw_rate: self.adjudication.draw_rate,
                draw_stones: self.adjudication.draw_after.map(usize::from),
            },
            conduct: Conduct {
                keeps_going: self.keep_going,
                ..self.time.conduct(self.concurrency, self.note.clone())
            },
        };
        plan.check().map_err(Error::msg)?;
        if let Some(anchor) = &self.ratings.anchor {
            let is_known = plan.entrants.iter().any(|entrant| entrant.name == *anchor);
            ensure!(is_known, "--anchor names no engine: {anchor:?}");
        }
        Ok(plan)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut plan = args.plan()?;
    let interrupt = interrupt::flag()?;
    let outputs = |folder: &_| folder::outputs(&plan, folder);
    let out = args.force.guard().folder(&args.out, outputs)?;
    if let Some(earlier) = Manifest::read(&out)? {
        earlier.admit_late_entrants(&mut plan);
    }
    let contest = Match::open(&plan, &out, args.allow_changed_engines)?;
    let live = args.watch.map(watch).transpose()?;
    live.iter().for_each(|live| live.count(&contest.tally));
    let mut progress = Progress::new(contest.tally.games(), plan.game_count())?;
    let (tally, result) = contest.play(&interrupt, live.as_deref(), |record, tally| {
        progress.update(record, tally)
    });
    progress.bar.finish_and_clear();
    if result.is_ok() || tally.games() > 0 {
        let summary = args.ratings.rated(tally.summary())?;
        print(Text(&summary), &summary)?;
    }
    if let Some(live) = live {
        live.close(&tally, result.is_ok());
        thread::sleep(LAST_LOOK);
    }
    if let Err(MatchError::Interrupted) = result {
        progress.say(&format!(
            "Interrupted. {} finished games are kept in {}: run the same command to resume.",
            tally.games(),
            args.out
        ));
        return Ok(INTERRUPTED.into());
    }
    result?;
    Ok(ExitCode::SUCCESS)
}

/// A bar on stderr or, where that is no terminal, an occasional line.
struct Progress {
    bar: ProgressBar,
    total: u64,
    shown: Instant,
    forfeits: usize,
}

impl Progress {
    fn new(played: u64, total: u64) -> anyhow::Result<Progress> {
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len} ETA {eta}  {wide_msg}")?;
        let progress = Progress {
            bar: ProgressBar::new(total)
                .with_style(style)
                .with_position(played),
            total,
            shown: Instant::now(),
            forfeits: 0,
        };
        if played > 0 {
            progress.say(&format!("Resuming after {played} of {total} games."));
        }
        progress.bar.reset_eta();
        progress.bar.tick();
        Ok(progress)
    }

    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }

    fn update(&mut self, record: &GameRecord, tally: &Tally) {
        if let Some((id, detail)) = record.id.zip(record.detail.as_ref()) {
            self.forfeits += 1;
            if self.forfeits <= MAX_ANNOUNCED {
                self.say(&format!("game {id}: {detail}"));
            } else if self.forfeits == MAX_ANNOUNCED + 1 {
                self.say("Further forfeits are in games.jsonl only.");
            }
        }
        self.bar.set_position(tally.games());
        let interval = Duration::from_millis(if self.bar.is_hidden() { 10_000 } else { 100 });
        if self.shown.elapsed() >= interval {
            self.shown = Instant::now();
            let state = progress_line(&tally.summary());
            if self.bar.is_hidden() {
                self.say(&format!("{}/{} games: {state}", tally.games(), self.total));
            }
            self.bar.set_message(state);
        }
    }
}
