//! The moving window of games that a fit learns from. It keeps them in memory, so that each
//! generation reads only the files that are new or have grown.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::files::FileError;
use crate::rules::Rules;
use crate::train::Samples;
use crate::train::shard::Shard;

/// Bounds the memory, at about 100 bytes each.
const MOST_POSITIONS: usize = 16_000_000;

#[derive(Default)]
pub(super) struct Window {
    /// Each file's length when it was read, and its games unless it could not be used.
    shards: HashMap<PathBuf, (u64, Option<Arc<Shard>>)>,
}

impl Window {
    /// The positions of `files`, which come newest first with their generations, and how many
    /// of them are from generations after `learned`. A file that cannot be used goes to `skip`,
    /// since one bad copy must not end a run that nobody is watching.
    pub(super) fn load(
        &mut self,
        members: &[Rules],
        files: Vec<(u64, PathBuf)>,
        learned: u64,
        skip: impl Fn(FileError),
    ) -> (Samples, usize) {
        let (mut samples, mut fresh) = (Samples::of(members), 0);
        let mut old = std::mem::take(&mut self.shards);
        for (generation, path) in files {
            if samples.counts().0 >= MOST_POSITIONS {
                break;
            }
            let length = path.metadata().map_or(0, |file| file.len());
            let known = old.remove(&path).filter(|&(read, _)| read == length);
            let read = || Shard::read(&path).map(Arc::new).map_err(&skip).ok();
            let (_, mut shard) = known.unwrap_or_else(|| (length, read()));
            if let Some(Err(cause)) = shard.clone().map(|shard| samples.add(shard)) {
                skip(FileError::at(&path, cause));
                shard = None;
            }
            if generation > learned {
                fresh = samples.counts().0;
            }
            self.shards.insert(path, (length, shard));
        }
        (samples, fresh)
    }
}
