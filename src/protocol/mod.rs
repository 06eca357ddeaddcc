//! The engine's side of four line protocols, each a thin layer on [`Engine`].
//!
//! A session runs on the calling thread. It takes lines from an [`Inbox`], which another
//! thread or task fills through its [`Feed`], and writes replies to any writer.

pub(crate) mod analysis;
mod cloudict;
mod gomocup;
mod gtp;
mod inbox;
mod link;
mod reply;

use std::io::{self, Write};

use crate::engine::Engine;
pub(crate) use gtp::Sandbox;
use inbox::Urgency;
pub(crate) use inbox::{Feed, Inbox};
use link::Link;
use reply::Failure;

/// A protocol, with the settings of one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// With the limits for a controller that is not trusted with the machine.
    Gtp(Option<Sandbox>),
    Gomocup,
    Cloudict,
    /// JSON queries, with the board size that a flag gave.
    Analysis(Option<(usize, usize)>),
}

impl Protocol {
    /// The two ends of a new session's input.
    pub(crate) fn channel(self) -> (Feed, Inbox) {
        inbox::channel(match self {
            Protocol::Gtp(_) => gtp::urgency,
            Protocol::Gomocup => gomocup::urgency,
            Protocol::Cloudict | Protocol::Analysis(_) => |_| Urgency::Waits,
        })
    }

    /// Answers commands until one says to quit, the input ends or the output closes.
    /// Each flush of `output` ends on a whole line.
    pub(crate) fn serve(
        self,
        engine: Engine,
        inbox: Inbox,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let mut link = Link::new(inbox, output);
        let ran = match self {
            Protocol::Gtp(sandbox) => {
                gtp::serve(engine, &mut link, sandbox);
                Ok(())
            }
            Protocol::Gomocup => gomocup::serve(engine, &mut link),
            Protocol::Cloudict => cloudict::serve(engine, &mut link),
            Protocol::Analysis(size) => analysis::serve(engine, &mut link, size),
        };
        ran.map_err(|Failure(cause)| io::Error::other(cause))?;
        link.close()
    }
}
