//! The golden transcripts and protocol.md, against the engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::client::{Client, EXECUTABLE};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn check(files: &[PathBuf]) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(EXECUTABLE);
    let output = command
        .arg("check")
        .args(files)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}{}\nTo accept: cargo run -- check --bless protocol.md tests/transcripts/*.gtp",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
}

#[test]
fn golden_transcripts_hold() {
    let entries = fs::read_dir(in_project("tests/transcripts")).unwrap();
    check(
        &entries
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>(),
    );
}

#[test]
fn the_gtp_examples_hold() {
    check(&[in_project("protocol.md")]);
}

/// Blocks marked `gomocup` or `cloudict` hold `> INPUT` lines and the output that follows.
#[test]
fn the_examples_of_the_other_protocols_hold() {
    let manual = fs::read_to_string(in_project("protocol.md")).unwrap();
    for protocol in ["gomocup", "cloudict"] {
        let blocks = manual
            .split("```")
            .filter_map(|block| block.strip_prefix(protocol));
        let blocks: Vec<&str> = blocks.collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            let mut client = Client::start(&format!("--protocol {protocol} --nodes 1000"));
            for line in block.trim().lines() {
                match line.strip_prefix("> ") {
                    Some(input) => client.send(input),
                    None => assert_eq!(super::gomocup::answer(&mut client), line),
                }
            }
            assert_eq!(client.finish(), [""; 0]);
        }
    }
}

#[test]
fn every_command_and_option_has_a_row_in_the_manual() {
    let manual = fs::read_to_string(in_project("protocol.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `"));
    let heads = rows.flat_map(|row| row.split(" | ").next().unwrap().split(", `"));
    let documented: Vec<&str> = heads
        .filter_map(|head| head.split([' ', '`']).next())
        .collect();
    let mut client = Client::start("");
    let (commands, help) = (client.ask("list_commands"), client.ask("help set"));
    let options = help
        .lines()
        .skip(2)
        .filter_map(|line| line.split_whitespace().next());
    for name in commands.lines().chain(options) {
        assert!(documented.contains(&name), "{name} is not in protocol.md");
    }
}
