//! Running a subcommand to its end.

use std::path::Path;
use std::process::Command;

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
