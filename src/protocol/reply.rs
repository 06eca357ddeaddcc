//! What every protocol says of the engine, and of a failure.

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const LINE_TOO_LONG: &str = "line too long: the limit is 64 KiB";

/// Why a command failed, as the controller will read it. Any error converts to one.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Failure(pub(super) String);

impl<E: std::fmt::Display> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.to_string())
    }
}
