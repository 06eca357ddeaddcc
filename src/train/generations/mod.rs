//! The training loop. Each *generation* plays games with the best network, fits a candidate
//! on the window of recent games, and tests it in a match whose games are learned from too.
//! While one thread fits, the others play on.

mod folder;
mod window;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use folder::{FORMAT, Folder, Settings, Spent};
pub(crate) use folder::{Generation, files_in};
use window::Window;

use super::stage::{Stage, on_threads};
use super::{Fit, Schedule, SelfPlay};
use crate::eval::Weights;
use crate::files::FileError;
use crate::notation::game_name;
use crate::referee::shard::Shard;
use crate::referee::stats::Estimate;
use crate::rules::{Rules, zobrist};
use crate::usage::cpu_time;

/// A generation plays this share of the games so far. It plays at least enough to improve
/// on the hand-written evaluation, or on a trained start.
const GROWTH: f64 = 0.2;
const LEAST_GAMES: [u64; 2] = [200, 2000];
const MOST_GAMES: u64 = 20_000;
/// A test has one game for so many of self-play.
const GAMES_PER_TEST_GAME: u64 = 2;
/// The likelihood of superiority that promotes a candidate.
const EVIDENCE: f64 = 0.9;
/// Games leave the window once the best network is this much stronger than their player.
const STALE_ELO: f64 = 250.0;
/// A fit takes so many positions for each that the best network has not learned from. It
/// passes over the window at most once, since a trained value soon overfits, or so many times
/// from random weights.
const REUSE: usize = 3;
const FIRST_EPOCHS: usize = 3;
/// The learning rate for random weights, which falls with the generations to that for trained ones.
const RATES: [f32; 2] = [0.01, 0.002];
/// How much of its time a run forgets if it is killed.
const SAVE_INTERVAL: f64 = 2.0;

/// What a run is asked to do.
pub(crate) struct Plan {
    /// The boards of each game, which get equal numbers of games.
    pub(crate) games: Vec<Vec<Rules>>,
    /// For a new run, `None` is the embedded networks, or a random seed. A resumed one has its own.
    pub(crate) from: Option<Weights>,
    pub(crate) seed: Option<u64>,
    pub(crate) playouts: u64,
    /// In place of a number that grows.
    pub(crate) games_each_generation: Option<u64>,
    pub(crate) threads: usize,
    pub(crate) time: Option<Duration>,
    pub(crate) generations: Option<u64>,
}

/// What a run tells its caller.
pub(crate) enum Event<'a> {
    /// A generation, what it is doing, how much is done and of how much.
    Progress(u64, &'static str, u64, u64),
    Finished(&'a Generation),
    Skipped(FileError),
}

pub(crate) struct Run<'a> {
    plan: &'a Plan,
    /// The games that have a network each.
    members: Vec<Rules>,
    folder: Mutex<Folder>,
    window: Mutex<Window>,
    /// What earlier sittings spent, and when this one began by both clocks.
    start: (Spent, Instant, Option<Duration>),
    stop: &'a AtomicBool,
    tell: &'a (dyn Fn(Event<'_>) + Sync),
}

impl Plan {
    fn members(&self) -> Result<Vec<Rules>, String> {
        let mut members: Vec<Rules> = Vec::new();
        for game in self.games.iter().map(|boards| boards[0]) {
            let turns = |game: &Rules| (game.k(), game.p());
            if turns(&game) != turns(&self.games[0][0]) {
                let [first, other] = [&self.games[0][0], &game].map(game_name);
                return Err(format!(
                    "{first} and {other} differ in their lines or turns, so they cannot be learned together"
                ));
            }
            if !members.iter().any(|known| known.same_game(&game)) {
                members.push(game);
            }
        }
        Ok(members)
    }

    fn settings(&self, old: Option<Settings>) -> Result<Settings, String> {
        let sizes = |boards: &[Rules]| boards.iter().map(|b| (b.width(), b.height())).collect();
        let games = self.games.iter().map(|b| (game_name(&b[0]), sizes(b)));
        let from = self.from.as_ref().map(Weights::to_string);
        let from = from.or(old.as_ref().map(|old| old.from.clone()));
        let seed = self.seed.or(old.as_ref().map(|old| old.seed));
        let new = Settings {
            games: games.collect(),
            playouts: self.playouts,
            from: from.unwrap_or_else(|| Weights::BUILTIN.to_string()),
            seed: seed.unwrap_or_else(|| rand::random::<u32>().into()),
        };
        match old {
            Some(old) if old.games != new.games => {
                let names: Vec<String> = old.games.into_iter().map(|(name, _)| name).collect();
                let names = names.join(", ");
                Err(format!("it holds a run of other games or boards: {names}"))
            }
            Some(old) if old != new => Err(format!(
                "it holds a run with --from {} --playouts {} --seed {}",
                old.from, old.playouts, old.seed
            )),
            _ => Ok(new),
        }
    }
}

impl<'a> Run<'a> {
    /// Starts a run in the folder at `path`, or resumes the one that it holds.
    pub(crate) fn open(
        path: &Path,
        plan: &'a Plan,
        stop: &'a AtomicBool,
        tell: &'a (dyn Fn(Event<'_>) + Sync),
    ) -> Result<Run<'a>, FileError> {
        let members = plan.members().map_err(|cause| FileError::at(path, cause))?;
        let folder = Folder::open(path, &members, |old| plan.settings(old))?;
        // No game is played before the start is stored, and after that `--from` may change.
        if !folder.has_networks(0)
            && !folder.shard("play", 0, &plan.games[0][0]).exists()
            && folder.log.is_empty()
        {
            let from = plan
                .from
                .clone()
                .map_or_else(|| folder.settings().from.parse(), Ok);
            let from = from.map_err(|error| FileError::at(path, error))?;
            let starts = members.iter().map(|game| from.adapted(game));
            let starts: Option<Vec<_>> = starts.collect();
            for (game, network) in members.iter().zip(starts.unwrap_or_default()) {
                folder.store(0, game, &network.to_bytes())?;
            }
        }
        folder.publish()?;
        Ok(Run {
            plan,
            members,
            start: (folder.spent(), Instant::now(), cpu_time()),
            folder: Mutex::new(folder),
            window: Mutex::default(),
            stop,
            tell,
        })
    }

    fn folder(&self) -> MutexGuard<'_, Folder> {
        self.folder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The generations that are finished.
    pub(crate) fn log(&self) -> Vec<Generation> {
        self.folder().log.clone()
    }

    /// The files that hold the best networks, once there are any.
    pub(crate) fn best_files(&self) -> Vec<PathBuf> {
        let files = self
            .members
            .iter()
            .map(|game| self.folder().best_file(game));
        files.filter(|file| file.exists()).collect()
    }

    fn spent(&self) -> Spent {
        let (earlier, start, cpu_start) = self.start;
        let elapsed = start.elapsed();
        let cpu = cpu_time().zip(cpu_start).map(|(now, start)| now - start);
        // Where the system does not say, every thread is taken to have had a core.
        let cpu = cpu.unwrap_or(elapsed * self.plan.threads as u32);
        Spent {
            seconds: earlier.seconds + elapsed.as_secs_f64(),
            cpu_seconds: earlier.cpu_seconds + cpu.as_secs_f64(),
        }
    }

    fn seconds_left(&self) -> f64 {
        let limit = self.plan.time.map_or(f64::MAX, |time| time.as_secs_f64());
        limit - self.spent().seconds
    }

    fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.seconds_left() <= 0.0
    }

    /// Makes generations until a limit is reached or the run is stopped.
    pub(crate) fn run(&self) -> Result<(), FileError> {
        let last = self.plan.generations.unwrap_or(u64::MAX);
        while !self.is_over() && self.folder().generation() <= last {
            self.generation()?;
        }
        self.folder().save(self.spent())
    }

    fn generation(&self) -> Result<(), FileError> {
        let previous = self.folder().log.last().cloned().unwrap_or_default();
        let number = previous.generation + 1;
        let has_start = self.folder().has_networks(0);
        let least = LEAST_GAMES[usize::from(has_start)];
        let grown = ((previous.games as f64 * GROWTH) as u64).clamp(least, MOST_GAMES);
        let quota = self.plan.games_each_generation.unwrap_or(grown);
        let best = self.folder().best();
        let best = (best > 0 || has_start).then_some(best);

        let play = self.stage("play", best, None)?;
        // A fit that was stored before a kill is not made again.
        let has_candidate = self.folder().has_networks(number);
        let closing = match has_candidate {
            true => self.spent(),
            false => self.play_and_fit(&play, (quota, &previous), best)?,
        };
        if self.is_over() {
            return Ok(());
        }

        let test = self.stage("test", best, Some(number))?;
        let games = (play.games().min(quota) / GAMES_PER_TEST_GAME)
            .max(1)
            .next_multiple_of(2);
        on_threads(self.plan.threads, |_| {
            while !self.is_over() && self.play_one(&test, games, Some(("testing", games)))? {}
            Ok(())
        })?;
        if test.games() < games {
            return Ok(());
        }
        let entry = Generation {
            games: previous.games + play.games() + test.games(),
            spent: self.spent(),
            closing_seconds: self.spent().seconds - closing.seconds,
            ..judged(&previous, test.pairs())
        };
        self.folder().commit(entry.clone())?;
        (self.tell)(Event::Finished(&entry));
        Ok(())
    }

    /// Plays `quota` games, and more while one thread fits. Returns when the fit began.
    fn play_and_fit(
        &self,
        play: &Stage,
        (quota, previous): (u64, &Generation),
        best: Option<u64>,
    ) -> Result<Spent, FileError> {
        // The last generation is cut short, so that its games are not left unlearned.
        let is_late = || self.seconds_left() < 1.3 * previous.closing_seconds;
        let has_enough = || play.games() >= if is_late() { quota / 4 } else { quota }.max(1);
        let play_until = |is_done: &dyn Fn() -> bool, progress| {
            while !is_done() && !self.is_over() {
                self.play_one(play, u64::MAX, progress)?;
            }
            Ok(())
        };
        let (closing, is_fitted) = (OnceLock::new(), AtomicBool::new(false));
        on_threads(self.plan.threads, |thread| {
            if thread > 0 {
                return play_until(&|| is_fitted.load(Relaxed), None);
            }
            let played = play_until(&has_enough, Some(("playing", quota)));
            closing.get_or_init(|| self.spent());
            let fitted = played.and_then(|()| self.fit(best));
            is_fitted.store(true, Relaxed);
            fitted
        })?;
        Ok(closing.into_inner().unwrap_or_default())
    }

    /// The networks of a generation for `game`, or the hand-written evaluation.
    fn weights(&self, generation: Option<u64>, game: &Rules) -> Result<Weights, FileError> {
        let member = self.members.iter().find(|member| member.same_game(game));
        let load = |(generation, member)| self.folder().load(generation, member);
        generation.zip(member).map_or(Ok(Weights::NONE), load)
    }

    /// Differs for each generation, and for each `purpose` within it.
    fn seed(&self, purpose: u64) -> u64 {
        let folder = self.folder();
        let parts = [folder.settings().seed, folder.generation(), purpose];
        // JSON's readers hold no more bits exactly.
        parts
            .into_iter()
            .fold(0, |seed, part| zobrist::scatter(seed ^ part))
            >> 11
    }

    fn stage(
        &self,
        name: &str,
        best: Option<u64>,
        candidate: Option<u64>,
    ) -> Result<Stage, FileError> {
        let mut runs = Vec::new();
        for (index, boards) in self.plan.games.iter().enumerate() {
            let challenger = candidate.map(|_| self.weights(candidate, &boards[0]));
            let run = SelfPlay {
                boards: boards.clone(),
                seed: self.seed(2 * index as u64 + 1 + u64::from(candidate.is_some())),
                playouts: self.plan.playouts,
                weights: self.weights(best, &boards[0])?,
                challenger: challenger.transpose()?,
            };
            runs.push((run, self.folder().shard(name, index, &boards[0])));
        }
        Stage::open(runs, Shard::WHOLE)
    }

    fn play_one(
        &self,
        stage: &Stage,
        limit: u64,
        progress: Option<(&'static str, u64)>,
    ) -> Result<bool, FileError> {
        let has_played = stage.play_one(limit)?;
        if let Some((doing, games)) = progress {
            self.report(doing, stage.games(), games)?;
        }
        Ok(has_played)
    }

    /// Tells the caller, and now and then the folder, how far the run has come.
    fn report(&self, doing: &'static str, done: u64, all: u64) -> Result<(), FileError> {
        let (mut folder, spent) = (self.folder(), self.spent());
        (self.tell)(Event::Progress(folder.generation(), doing, done, all));
        if spent.seconds > folder.spent().seconds + SAVE_INTERVAL {
            folder.save(spent)?;
        }
        Ok(())
    }

    /// Fits and stores this generation's candidates, unless the run ends first.
    fn fit(&self, best: Option<u64>) -> Result<(), FileError> {
        if self.is_over() {
            return Ok(());
        }
        let (log, mut files) = (self.log(), self.folder().shards()?);
        // The strength of the network that played in a generation.
        let elo = |generation: u64| {
            let before = log.iter().rfind(|entry| entry.generation < generation);
            before.map_or(0.0, |entry| entry.elo)
        };
        let number = log.len() as u64 + 1;
        files.retain(|&(seen, _)| elo(seen) > elo(number) - STALE_ELO);
        let skip = |error| (self.tell)(Event::Skipped(error));
        let mut window = self.window.lock().unwrap_or_else(PoisonError::into_inner);
        let (samples, fresh) = window.load(&self.members, files, best.unwrap_or(0), skip);
        let all = samples.counts().0.max(1);
        let positions = (REUSE * fresh).min(all * if best.is_some() { 1 } else { FIRST_EPOCHS });
        let epochs = positions.div_ceil(all).max(1);
        let promotions = log.iter().filter(|entry| entry.promoted).count();
        let has_start = self.folder().has_networks(0);
        let schedule = Schedule {
            epochs: epochs as u32,
            positions: positions / epochs,
            peak_rate: match has_start {
                true => RATES[1],
                false => (RATES[0] / (1.0 + promotions as f32).sqrt()).max(RATES[1]),
            },
            seed: self.seed(0),
            blocks: None,
        };
        let starts = self
            .members
            .iter()
            .map(|game| Ok(self.weights(best, game)?.adapted(game)));
        let starts: Vec<_> = starts.collect::<Result<_, FileError>>()?;
        let mut fit = Fit::new(samples, schedule, &starts);
        let mut done = 0;
        for _ in 0..epochs {
            for batch in fit.batches() {
                fit.learn(&batch);
                done += batch.len();
                self.report("fitting", done as u64, positions as u64)?;
                if self.is_over() {
                    return Ok(());
                }
            }
        }
        let mut members = self.members.iter().enumerate();
        members.try_for_each(|(i, game)| self.folder().store(number, game, &fit.weights_file(i)))
    }
}

/// The generation after `previous`, as far as the `pairs` of its test decide it.
fn judged(previous: &Generation, pairs: [u64; 5]) -> Generation {
    // Half a point lost and half a point won keep the figures of a sweep finite.
    let padded = [pairs[0], pairs[1] + 1, pairs[2], pairs[3] + 1, pairs[4]];
    let estimate = Estimate::of(&padded);
    let gain = estimate.elo.unwrap_or(0.0);
    let ends = [estimate.elo_low, estimate.elo_high].into_iter().flatten();
    let one_sided = ends.map(|end| (end - gain).abs()).fold(0.0, f64::max);
    let error = estimate.elo_error.unwrap_or(one_sided);
    let promoted = Estimate::of(&pairs).los.is_some_and(|los| los >= EVIDENCE);
    let counted = f64::from(promoted);
    Generation {
        version: FORMAT.version,
        generation: previous.generation + 1,
        elo: previous.elo + counted * gain,
        error: previous.error.hypot(counted * error),
        candidate_elo: gain,
        candidate_error: error,
        promoted,
        ..Generation::default()
    }
}
