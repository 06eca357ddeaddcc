//! `inarow web`, and the server of `match --watch`.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::anyhow;

use super::console::{note, say};
use super::interrupt;
use super::options::EngineArgs;
use crate::referee::live::Live;
use crate::ui::web;

#[derive(clap::Args)]
#[group(id = "web")]
pub(super) struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8619)]
    port: u16,
    #[command(flatten)]
    engine: EngineArgs,
}

/// `flag` is what the user writes before a port.
fn listen(port: u16, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::AddrInUse => "it is in use, perhaps by another inarow".to_owned(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on port {port}: {cause}. Choose another with {flag}N, or any with {flag}0")
    })
}

/// Starts to serve a match to spectators.
pub(super) fn watch(port: u16) -> anyhow::Result<Arc<Live>> {
    let (listener, live) = (listen(port, "--watch ")?, Arc::new(Live::default()));
    let address = listener.local_addr()?;
    note(format!("Watch the match at http://{address}/"));
    let shared = Arc::clone(&live);
    thread::Builder::new().spawn(move || {
        web::watch(listener, shared).inspect_err(|error| log::warn!("--watch has stopped: {error}"))
    })?;
    Ok(live)
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let listener = listen(args.port, "--port ")?;
    // The games live in the browser, so there is nothing to save first.
    interrupt::exit_after(|| {})?;
    let address = listener.local_addr()?;
    say(format!(
        "Open http://{address}/ in a browser. Ctrl-C stops the server."
    ));
    web::serve(listener, options)?;
    Ok(ExitCode::SUCCESS)
}
