//! Why a match stopped early.

use crate::files::FileError;
use crate::rules::MoveError;
use crate::study::BalanceError;

/// The games finished by then are on disk.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error("the match was interrupted")]
    Interrupted,
    #[error("engine {0:?} {1}")]
    Engine(String, String),
    #[error("engine {0:?} did not answer at start-up: check its dialect, or raise --startup-limit")]
    Silent(String),
    #[error("no engine lists the command {0:?} that --note names")]
    Unlisted(String),
    #[error("an opening cannot be played: {0}")]
    Opening(MoveError),
    #[error(transparent)]
    Balance(#[from] BalanceError),
    #[error("cannot start a worker: {0}")]
    Worker(std::io::Error),
    #[error(transparent)]
    Folder(#[from] FileError),
}
