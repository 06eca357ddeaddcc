//! The ways in which an exchange with an engine can fail.

/// Why an engine gave no usable answer. Each text continues a sentence about the engine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    /// The referee was told to stop. It is not the engine's fault.
    #[error("was interrupted")]
    Interrupted,
    /// The system could not run the program.
    #[error("cannot be started: {0}")]
    Start(String),
    /// The deadline passed.
    #[error("did not answer in time")]
    Timeout,
    /// The deadline passed after this much of a GTP reply.
    #[error("sent {0:?}, and not the blank line that must end a GTP reply")]
    Unended(String),
    /// The process ended or closed a pipe.
    #[error("{0}")]
    Crash(String),
    /// It refused a valid command or broke the framing.
    #[error("{0}")]
    Protocol(String),
}

impl Fault {
    /// The engine answered a valid `command` with the error `reply`.
    pub(super) fn refused(command: &str, reply: &str) -> Fault {
        let reply: String = reply.chars().take(200).collect();
        Fault::Protocol(format!("refused {command:?} with {reply:?}"))
    }
}
