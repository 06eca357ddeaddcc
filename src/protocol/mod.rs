//! The engine's side of four line protocols, each a thin layer on [`Engine`].
//!
//! A session runs on the calling thread. It takes lines from an [`Inbox`], which another
//! thread or task fills through its [`Feed`], and writes replies to any writer.

mod analysis;
mod cloudict;
mod gomocup;
mod gtp;
mod inbox;
mod link;

use std::io::{self, Write};

use crate::engine::{Engine, Verdict};
use crate::rules::{Color, Point, Position};
pub(crate) use gtp::Sandbox;
use inbox::Urgency;
pub(crate) use inbox::{Feed, Inbox};
use link::Link;

const NAME: &str = env!("CARGO_PKG_NAME");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const LINE_TOO_LONG: &str = "line too long: the limit is 64 KiB";

/// Why a command failed, as the controller will read it. Any error converts to one.
#[derive(Debug, PartialEq, Eq)]
struct Failure(String);

impl<E: std::fmt::Display> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.to_string())
    }
}

/// The points that Renju forbids to Black, whoever is to play.
fn forbidden_points(position: &Position) -> Vec<Point> {
    let points = position.rules().points();
    points
        .filter(|&point| position.foul_at(point).is_some())
        .collect()
}

/// `draw`, or the winner and the most turns that it needs: `black:3`.
fn proof_word(verdict: Verdict, mover: Color) -> String {
    match verdict {
        Verdict::Draw => "draw".to_owned(),
        Verdict::Win(turns) => format!("{}:{turns}", mover.name()),
        Verdict::Loss(turns) => format!("{}:{turns}", (!mover).name()),
    }
}

/// A protocol, with the settings of one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Gtp,
    /// GTP for a controller that is not trusted with the machine.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    SandboxedGtp(Sandbox),
    Gomocup,
    Cloudict,
    /// JSON queries, with the board size that a flag gave.
    Analysis(Option<(usize, usize)>),
}

impl Protocol {
    /// The two ends of a new session's input.
    pub(crate) fn channel(self) -> (Feed, Inbox) {
        inbox::channel(match self {
            Protocol::Gtp | Protocol::SandboxedGtp(_) => gtp::urgency,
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
            Protocol::Gtp => gtp::serve(engine, &mut link, None),
            Protocol::SandboxedGtp(sandbox) => gtp::serve(engine, &mut link, Some(sandbox)),
            Protocol::Gomocup => gomocup::serve(engine, &mut link),
            Protocol::Cloudict => cloudict::serve(engine, &mut link),
            Protocol::Analysis(size) => analysis::serve(engine, &mut link, size),
        };
        ran.map_err(|Failure(cause)| io::Error::other(cause))?;
        link.close()
    }
}
