//! Running a subcommand to its end.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

/// What `inarow ARGS` prints in `folder`: stdout if it succeeds, else stdout and stderr.
pub fn inarow(folder: &Path, args: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command
        .args(args.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stdout) + &text(&output.stderr))
    }
}

/// Whether `inarow ARGS` succeeds on this input, and its stdout and stderr.
pub fn piped(args: &str, input: &[u8]) -> (bool, String, String) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin
        .write_all(input)
        .and_then(|()| stdin.rewind())
        .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command
        .args(args.split_whitespace())
        .stdin(stdin)
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        output.status.success(),
        text(&output.stdout),
        text(&output.stderr),
    )
}

/// The engine's replies to commands parted by `; `, in which `RECORD` stands for `record` in base64.
pub fn gtp(flags: &str, commands: &str, record: &str) -> Vec<String> {
    let script = commands.replace("RECORD", &BASE64_STANDARD.encode(record));
    let (_, replies, _) = piped(flags, script.replace("; ", "\n").as_bytes());
    replies
        .split_terminator("\n\n")
        .map(str::to_owned)
        .collect()
}
