//! A session in a Web Worker, which cannot wait for input and so is given one line at a time.

use std::io::{self, Write};

use wasm_bindgen::prelude::*;

use super::session::Session;
use super::{Sandbox, answer, urgency};
use crate::engine::{Engine, Options, Setting};
use crate::host;
use crate::protocol::inbox::{self, Feed, Line};
use crate::protocol::link::Link;

/// Little enough for a phone.
const HASH_MIB: usize = 96;

/// Sends what it has at each flush, which ends on a whole line.
struct Page(Vec<u8>);

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        host::send(&String::from_utf8_lossy(&std::mem::take(&mut self.0)));
        Ok(())
    }
}

/// The one session of a worker, which lasts as long.
#[wasm_bindgen]
pub struct Gtp {
    session: Session<'static, 'static>,
    /// Without it, the session would take the page to have gone.
    _feed: Feed,
}

#[wasm_bindgen]
impl Gtp {
    /// Starts with the default options.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Gtp, JsError> {
        let options = Options::of([Setting::Hash(HASH_MIB)])?;
        let (sandbox, (feed, inbox)) = (Sandbox::of(&options), inbox::channel(urgency));
        let link = Link::new(inbox, Box::leak(Box::new(Page(Vec::new()))));
        Ok(Gtp {
            session: Session::new(Engine::new(options), Box::leak(link.into()), Some(sandbox)),
            _feed: feed,
        })
    }

    /// Answers whole lines. Returns whether the session goes on.
    pub fn answer(&mut self, lines: &str) -> bool {
        for line in lines.lines() {
            if !self.session.has_quit {
                answer(&mut self.session, &Line::new(line.as_bytes()));
            }
        }
        self.session.link.flush();
        !self.session.has_quit
    }
}
