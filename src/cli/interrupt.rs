//! Ctrl-C and SIGTERM, which mean the same to every subcommand.
//!
//! SIGHUP is left alone, so that `nohup` works.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The status that a shell gives to a command ended by Ctrl-C.
pub(super) const INTERRUPTED: u8 = 130;
const POLL: Duration = Duration::from_millis(50);

/// A flag that an interrupt raises, in place of ending the process.
pub(super) fn flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}

/// Makes an interrupt run `farewell` and end the process with success.
pub(super) fn exit_after(farewell: fn()) -> io::Result<()> {
    let flag = flag()?;
    let watch = move || {
        while !flag.load(Relaxed) {
            thread::sleep(POLL);
        }
        farewell();
        process::exit(0);
    };
    thread::Builder::new().spawn(watch).map(drop)
}
