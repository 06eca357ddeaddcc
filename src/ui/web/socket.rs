//! GTP over a WebSocket: each text message holds whole lines, in either direction.

use std::io::{self, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;

use crate::engine::{Engine, Options};
use crate::protocol::{Feed, Protocol, Sandbox};

const MAX_ENGINES: usize = 8;
/// Twice GTP's longest line, so that a line that is somewhat too long gets GTP's answer.
const MAX_MESSAGE: usize = 128 << 10;
/// An engine waits once this many of its messages are unsent.
const BACKLOG: usize = 16;
/// As much as a main thread usually has.
const ENGINE_STACK: usize = 8 << 20;
/// How long to wait for a reloaded tab's old engine to stop, or for a close to be answered.
const GRACE: Duration = Duration::from_secs(1);

/// Starts engines, up to a limit.
#[derive(Clone)]
pub(super) struct Engines {
    options: Options,
    protocol: Protocol,
    places: Arc<Semaphore>,
}

impl Engines {
    /// No client may raise `threads` or `hash` above its value in `options`.
    pub(super) fn new(options: Options) -> Engines {
        Engines {
            protocol: Protocol::Gtp(Some(Sandbox::of(&options))),
            options,
            places: Arc::new(Semaphore::new(MAX_ENGINES)),
        }
    }

    /// A new engine's input and output. It ends when they are dropped.
    async fn start(self) -> Result<(Feed, mpsc::Receiver<String>), CloseFrame> {
        let Ok(Ok(place)) = timeout(GRACE, self.places.acquire_owned()).await else {
            let cause = format!("All {MAX_ENGINES} engines are in use. Close another tab.");
            return Err(closing(close_code::AGAIN, &cause));
        };
        let (feed, inbox) = self.protocol.channel();
        let (sender, output) = mpsc::channel(BACKLOG);
        let session = move || {
            // Held until the search has really stopped and its tables are freed.
            let _place = place;
            let mut lines = Lines {
                sender,
                partial: Vec::new(),
            };
            let engine = Engine::new(self.options);
            if let Err(error) = self.protocol.serve(engine, inbox, &mut lines) {
                log::error!("{error}");
            }
        };
        let builder = thread::Builder::new().name("engine".to_owned());
        match builder.stack_size(ENGINE_STACK).spawn(session) {
            Ok(_) => Ok((feed, output)),
            Err(error) => {
                log::error!("cannot start an engine: {error}");
                Err(closing(close_code::ERROR, "Cannot start an engine."))
            }
        }
    }
}

pub(super) async fn upgrade(State(engines): State<Engines>, request: WebSocketUpgrade) -> Response {
    let request = request.max_message_size(MAX_MESSAGE);
    let request = request.max_frame_size(MAX_MESSAGE);
    request.on_upgrade(|mut socket| async move {
        // A browser shows its page the reason for a close, but not that for a refused upgrade.
        let last = match engines.start().await {
            Ok((feed, output)) => relay(&mut socket, feed, output).await,
            Err(refusal) => Some(refusal),
        };
        let farewell = async {
            let _ = socket.send(Message::Close(last)).await;
            // Leaving input unread would reset the connection, and lose the reason.
            while let Some(Ok(_)) = socket.recv().await {}
        };
        let _ = timeout(GRACE, farewell).await;
    })
}

/// Moves lines until one side ends. Returns what to tell a client that is still there.
async fn relay(
    socket: &mut WebSocket,
    feed: Feed,
    mut output: mpsc::Receiver<String>,
) -> Option<CloseFrame> {
    loop {
        tokio::select! {
            // Replies first, so that a client that sends without reading is slowed down.
            biased;
            lines = output.recv() => match lines {
                Some(lines) => socket.send(Message::text(lines)).await.ok()?,
                None => return Some(closing(close_code::NORMAL, "The engine has quit.")),
            },
            message = socket.recv() => match message? {
                Ok(Message::Text(text)) if feed.offer(&text) => {}
                Ok(Message::Text(_)) => {
                    let cause = "The engine has quit, or too many commands are waiting.";
                    return Some(closing(close_code::POLICY, cause));
                }
                Ok(Message::Binary(_)) => {
                    return Some(closing(close_code::UNSUPPORTED, "GTP is sent as text."));
                }
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                Ok(Message::Close(_)) => return None,
                Err(_) => {
                    let cause = format!("A message must be text of at most {MAX_MESSAGE} bytes.");
                    return Some(closing(close_code::POLICY, &cause));
                }
            },
        }
    }
}

fn closing(code: u16, reason: &str) -> CloseFrame {
    let reason = reason.into();
    CloseFrame { code, reason }
}

/// Passes whole lines from an engine's thread to its socket.
struct Lines {
    sender: mpsc::Sender<String>,
    partial: Vec<u8>,
}

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.partial.extend_from_slice(bytes);
        if let Some(end) = self.partial.iter().rposition(|&byte| byte == b'\n') {
            let lines = String::from_utf8_lossy(&self.partial[..=end]).into_owned();
            self.partial.drain(..=end);
            let sent = self.sender.blocking_send(lines);
            sent.map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
