//! Why the engine chose no turn.

use crate::rules::MoveError;

/// Why the engine chose no turn. The game is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The game is over, or it is the other colour's turn.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The game has changed since a weights file was chosen, and the file does not fit it.
    #[error("cannot search: {0}")]
    Weights(String),
    /// A [`Query`](super::Query) bars every legal point.
    #[error("no legal point is left to search")]
    NothingAllowed,
    /// A Python function that plays in the engine's place failed, or chose no legal turn.
    #[error("the bot gave no legal move: {0}")]
    Bot(String),
    /// The strategy panicked or chose an illegal turn. The engine stays usable.
    #[error("internal error: {0}")]
    Internal(String),
}
