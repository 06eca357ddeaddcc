//! `inarow web`.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use anyhow::anyhow;

use super::engine::EngineArgs;
use super::interrupt;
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

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.engine.options()?;
    let port = args.port;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::AddrInUse => "it is in use, perhaps by another 'inarow web'".to_owned(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on port {port}: {cause}. Choose another with --port N, or any with --port 0")
    })?;
    // The games live in the browser, so there is nothing to save first.
    interrupt::exit_after(|| {})?;
    let address = listener.local_addr()?;
    // The page works without this line, so a closed stdout does not matter.
    let _ = writeln!(
        io::stdout(),
        "Open http://{address}/ in a browser. Ctrl-C stops the server."
    );
    web::serve(listener, options)?;
    Ok(ExitCode::SUCCESS)
}
