//! Numbered games of self-play, which any number of threads play by turns and write as they end.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::data::ShardFile;
use super::selfplay::SelfPlay;
use crate::files::FileError;
use crate::referee::shard::Shard;

pub(crate) struct Stage {
    runs: Vec<SelfPlay>,
    part: Shard,
    progress: Mutex<Progress>,
}

struct Progress {
    shards: Vec<ShardFile>,
    /// The games that have been handed out or passed over.
    taken: u64,
}

impl Stage {
    /// Opens a file for each run, with the games that it already has. Only those of `part` are played.
    pub(crate) fn open(runs: Vec<(SelfPlay, PathBuf)>, part: Shard) -> Result<Stage, FileError> {
        let shards = runs.iter().map(|(run, path)| run.open(path));
        let shards = shards.collect::<Result<_, _>>()?;
        Ok(Stage {
            runs: runs.into_iter().map(|(run, _)| run).collect(),
            part,
            progress: Mutex::new(Progress { shards, taken: 0 }),
        })
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The games that have ended.
    pub(crate) fn games(&self) -> u64 {
        let shards = &self.progress().shards;
        shards.iter().map(|shard| shard.results.len() as u64).sum()
    }

    /// Plays the next game that is missing among the first `limit`. Returns false if none is.
    pub(crate) fn play_one(&self, limit: u64) -> Result<bool, FileError> {
        let runs = self.runs.len() as u64;
        let mut progress = self.progress();
        let (run, number) = loop {
            if progress.taken >= limit {
                return Ok(false);
            }
            // The runs take turns, a pair of games each.
            let (pair, game) = (progress.taken / 2, progress.taken % 2);
            let (run, number) = ((pair % runs) as usize, pair / runs * 2 + game + 1);
            progress.taken += 1;
            if self.part.takes(number) && !progress.shards[run].results.contains_key(&number) {
                break (run, number);
            }
        };
        drop(progress);
        let episode = self.runs[run].play(number);
        self.progress().shards[run].add(&episode).map(|()| true)
    }

    /// How many pairs of a match gave the challenger each total, from two losses to two wins.
    pub(super) fn pairs(&self) -> [u64; 5] {
        let mut counts = [0; 5];
        for results in self.progress().shards.iter().map(|shard| &shard.results) {
            for (number, as_black) in results.iter().filter(|(number, _)| *number % 2 == 1) {
                if let Some(as_white) = results.get(&number.wrapping_add(1)) {
                    counts[(2 + as_black.signum() - as_white.signum()) as usize] += 1;
                }
            }
        }
        counts
    }
}

/// Runs `work` on this many threads, each with its number from 0, and returns the first error.
pub(crate) fn on_threads(
    threads: usize,
    work: impl Fn(usize) -> Result<(), FileError> + Sync,
) -> Result<(), FileError> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..threads).map(|i| scope.spawn(move || work(i))).collect();
        let join = |thread: std::thread::ScopedJoinHandle<'_, _>| {
            (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        threads.into_iter().try_for_each(join)
    })
}
