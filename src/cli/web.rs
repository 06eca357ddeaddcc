//! `inarow web`, and the server of `match --watch`.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::{anyhow, bail};

use super::console::{note, say};
use super::interrupt;
use super::options::EngineArgs;
use crate::engine::OPTIONS;
use crate::files::Destination;
use crate::referee::live::Live;
use crate::ui::web;

#[derive(clap::Args)]
#[group(id = "web")]
pub(super) struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8619)]
    port: u16,
    /// In place of serving, write the board and its engine as static files for any web server
    #[arg(long, value_name = "DIR", conflicts_with = "port")]
    export: Option<Destination>,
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
    if let Some(folder) = &args.export {
        let given = OPTIONS
            .iter()
            .find(|spec| spec.name != "force" && args.engine.has(spec.name));
        if let Some(spec) = given {
            bail!(
                "--{} does not apply to --export: visitors choose in the page",
                spec.name
            );
        }
        web::export(folder, options.guard())?;
        say(format!(
            "The site is in {folder}. Any web server can serve it."
        ));
        return Ok(ExitCode::SUCCESS);
    }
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
