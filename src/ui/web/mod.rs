//! The browser board: one embedded page, and an engine behind a WebSocket for each tab.

mod assets;
mod export;
mod guard;
mod socket;
mod watch;

use std::io;
use std::net::TcpListener;

use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};

use crate::engine::Options;
pub(crate) use export::export;
use socket::Engines;
pub(crate) use watch::watch;

/// Serves until the process ends. Every engine starts with `options`.
pub(crate) fn serve(listener: TcpListener, options: Options) -> io::Result<()> {
    let engines = Engines::new(options);
    let gtp = get(socket::upgrade).with_state(engines);
    run(
        listener,
        assets::router::<assets::Board>().route("/gtp", gtp),
    )
}

fn run(listener: TcpListener, router: Router) -> io::Result<()> {
    let router = router.layer(middleware::from_fn(guard::admit));
    listener.set_nonblocking(true)?;
    // One thread is enough: it only moves lines, and each engine has a thread of its own.
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        // Nagle's algorithm would hold back the second of two short replies for 40 ms.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
            if let Err(error) = stream.set_nodelay(true) {
                log::warn!("replies may lag: {error}");
            }
        });
        axum::serve(listener, router).await
    })
}
