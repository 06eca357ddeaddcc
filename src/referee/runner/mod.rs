//! Runs a match: workers take games from one queue, and the calling thread alone
//! writes and counts them.

mod error;
mod worker;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

pub(crate) use self::error::MatchError;
use self::worker::{Finished, Worker};
use super::folder::{Claim, Folder, Manifest};
use super::live::Live;
use super::plan::Plan;
use super::process::{Interrupt, Log};
use super::record::{GameRecord, Reason};
use super::report::Tally;
use super::schedule::Fixture;
use super::shard::{Shard, partner_of};
use crate::files::FileError;
use crate::rules::Player;

/// A scheduler signals a job's processes one by one, so an engine may die this long before
/// the referee hears.
const SIGNAL_LAG: Duration = Duration::from_secs(2);

/// The games still to be handed out.
struct Queue<'a> {
    fixtures: Box<dyn Iterator<Item = Fixture> + Send + 'a>,
    /// The games of earlier runs.
    played: HashSet<u64>,
    latest: u64,
}

impl Queue<'_> {
    /// While winding down, a game is given only to complete a pair.
    fn next(&mut self, is_winding_down: bool) -> Option<Fixture> {
        let fixture = (self.fixtures).find(|fixture| !self.played.contains(&fixture.id))?;
        let partner = partner_of(fixture.id);
        if is_winding_down && partner != self.latest && !self.played.contains(&partner) {
            self.fixtures = Box::new(std::iter::empty());
            return None;
        }
        self.latest = fixture.id;
        Some(fixture)
    }
}

/// A match whose folder is locked and whose earlier games are counted.
pub(crate) struct Match<'a> {
    plan: &'a Plan,
    claim: Claim,
    pub(crate) tally: Tally,
}

impl<'a> Match<'a> {
    /// With `allows_changes`, the engines' files may differ from those of the earlier games.
    pub(crate) fn open(
        plan: &'a Plan,
        folder: &Path,
        allows_changes: bool,
    ) -> Result<Match<'a>, FileError> {
        let manifest = Manifest::of(plan);
        let mut tally = Tally::new(plan.sprt);
        tally.begin_folder(Some(&manifest));
        let claim = Claim::new(folder, manifest, allows_changes, |record| tally.add(record))?;
        Ok(Match { plan, claim, tally })
    }

    /// Plays the games that are left, calling `observe` once each is on disk.
    /// The tally is complete however the match ends.
    pub(crate) fn play(
        self,
        interrupt: &Interrupt,
        live: Option<&Live>,
        observe: impl FnMut(&GameRecord, &Tally),
    ) -> (Tally, Result<(), MatchError>) {
        let mut tally = self.tally;
        let result = run(self.plan, self.claim, &mut tally, interrupt, live, observe);
        (tally, result)
    }
}

/// Plays a plan of one pair of games with no folder, and returns the first engine's half points.
pub(super) fn play_pair(plan: &Plan, interrupt: &Interrupt) -> Result<usize, MatchError> {
    let mut worker = Worker::new(plan, &[], interrupt, None, &[]);
    worker.try_engines()?;
    let games = plan.fixtures().zip(Player::BOTH).map(|(fixture, player)| {
        let Finished { record, colors, .. } = confirmed(worker.play(&fixture)?, interrupt)?;
        if let Some(forfeit) = &record.detail {
            log::warn!("{forfeit}");
        }
        Ok(record.result.half_points(colors[player]))
    });
    games.sum()
}

/// Holds back a game lost by a crash until it is clear that no signal to the match caused it.
fn confirmed(game: Finished, interrupt: &Interrupt) -> Result<Finished, MatchError> {
    if game.record.reason != Reason::Crash {
        return Ok(game);
    }
    loop {
        if interrupt.load(Ordering::Relaxed) {
            return Err(MatchError::Interrupted);
        } else if game.ended.elapsed() >= SIGNAL_LAG {
            return Ok(game);
        }
        thread::sleep(Duration::from_millis(10));
    }
}

/// A shard sees too little to stop a test: `report` judges the shards together.
fn is_decided(plan: &Plan, tally: &Tally) -> bool {
    plan.shard == Shard::WHOLE && tally.has_verdict()
}

fn run(
    plan: &Plan,
    mut claim: Claim,
    tally: &mut Tally,
    interrupt: &Interrupt,
    live: Option<&Live>,
    mut observe: impl FnMut(&GameRecord, &Tally),
) -> Result<(), MatchError> {
    let logs = (0..plan.entrants.len()).map(|engine| claim.log(engine));
    let logs: Vec<Log> = logs.collect::<Result<_, _>>()?;
    let unfit = vec![OnceLock::new(); logs.len()];
    let left = plan.game_count().saturating_sub(tally.games());
    let count = left.min(plan.conduct.concurrency as u64);
    let mut workers: Vec<Worker> = (0..count)
        .map(|_| Worker::new(plan, &logs, interrupt, live, &unfit))
        .collect();
    if let Some(worker) = workers.first_mut().filter(|_| !is_decided(plan, tally)) {
        worker.try_engines()?;
    }
    let queue = Mutex::new(Queue {
        fixtures: Box::new(plan.fixtures()),
        played: std::mem::take(&mut claim.played),
        latest: 0,
    });
    let mut folder: Folder = claim.begin()?;
    let winding_down = AtomicBool::new(is_decided(plan, tally));
    let next = || {
        queue
            .lock()
            .ok()?
            .next(winding_down.load(Ordering::Relaxed))
    };
    let mut failure = None;
    let mut fail = |error| {
        // The first error is the cause. Later ones are the other workers being stopped.
        failure.get_or_insert(error);
        interrupt.store(true, Ordering::Relaxed);
    };
    thread::scope(|scope| {
        // Room for a burst, and no more: a slow disk holds the workers back.
        let (sender, finished) = mpsc::sync_channel(64);
        for mut worker in workers {
            let sender = sender.clone();
            let work = move || {
                while let Some(fixture) = next() {
                    let game = worker.play(&fixture);
                    let is_last = game.is_err();
                    if sender.send(game).is_err() || is_last {
                        break;
                    }
                }
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                fail(MatchError::Worker(error));
            }
        }
        drop(sender);
        for game in finished {
            let game = game.and_then(|game| confirmed(game, interrupt));
            match game.map(|game| (folder.add(&game.record, &game.sgf), game.record)) {
                Ok((Ok(()), record)) => {
                    tally.add(&record);
                    winding_down.store(is_decided(plan, tally), Ordering::Relaxed);
                    if let Some(live) = live {
                        live.finish(&record, tally);
                    }
                    observe(&record, tally);
                }
                // Nothing may follow a line that is perhaps half written.
                Ok((Err(error), _)) => return fail(error.into()),
                Err(error) => fail(error),
            }
        }
    });
    let closed = folder.close();
    failure.map_or_else(|| Ok(closed?), Err)
}
