//! The Go Text Protocol, version 2, with the extensions that protocol.md describes.

mod analysis;
mod args;
mod commands;
#[cfg(database)]
mod database;
mod framing;
mod gogui;
mod moves;
mod opening;
mod queries;
mod records;
mod sandbox;
mod session;
mod tree;
#[cfg(worker)]
mod worker;

use super::inbox::Line;
use super::link::Link;
use super::reply::{Failure, LINE_TOO_LONG};
use crate::engine::{Engine, whole};
use args::Args;
pub(super) use framing::urgency;
pub(crate) use sandbox::Sandbox;
use session::{Answer, Session};

pub(super) fn serve(engine: Engine, link: &mut Link, sandbox: Option<Sandbox>) {
    let mut session = Session::new(engine, link, sandbox);
    while !session.has_quit
        && let Some(line) = session.link.receive()
    {
        answer(&mut session, &line);
    }
}

/// Gives a line its one reply, unless it is blank.
fn answer(session: &mut Session, line: &Line) {
    let text = framing::clean(&line.text);
    if text.bytes().all(|byte| byte == b' ') && !line.is_cut {
        return;
    }
    let (id, answer) = match framing::split_id(&text) {
        (id, _) if !id.is_empty() && whole(id, 0..=framing::MAX_NUMBER).is_err() => {
            ("", Err("invalid id: the largest is 2147483647".into()))
        }
        (id, _) if line.is_cut => (id, Err(LINE_TOO_LONG.into())),
        (id, rest) => (id, run(session, id, rest)),
    };
    match answer {
        Ok(Answer::Streamed) => {}
        Ok(Answer::Text(text)) => framing::send_reply(session.link, id, Ok(text)),
        Err(failure) => framing::send_reply(session.link, id, Err(failure)),
    }
}

fn run(session: &mut Session, id: &str, text: &str) -> Result<Answer, Failure> {
    let (rest, name) = framing::first_word(text).ok_or("missing command")?;
    let command = commands::find(session, name)?;
    let mut args = Args {
        rest,
        id,
        name: command.name,
        usage: command.usage,
    };
    (command.run)(session, &mut args)
}
