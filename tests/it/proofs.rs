//! Certificates, trees, saved states and splits on the command line.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::tempdir;

const VCF: &str = "--game renju H8 H9 M8 K9 G7 M9 J7 K7 N7 K6 F6 L6 J6 E5";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args(line.split_whitespace()).current_dir(folder);
    command
}

/// What a command prints: on stdout if it succeeds, and on stderr if it exits with 1.
fn run(folder: &Path, line: &str) -> Result<String, String> {
    let output = command(folder, line).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn first_line(folder: &Path, line: &str) -> String {
    let printed = run(folder, line).unwrap();
    printed.lines().next().unwrap().to_owned()
}

fn answer(folder: &Path, flags: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("solve --json {flags}")).unwrap()).unwrap()
}

#[test]
fn each_value_has_a_certificate_that_verifies() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (moves, value) in [("B2 A2", "win"), ("B2 A2 A1", "loss"), ("B2", "draw")] {
        run(folder, &format!("solve --game tictactoe --proof p {moves}")).unwrap();
        assert_eq!(first_line(folder, "verify p"), format!("verified {value}"));
    }
    let text = fs::read_to_string(folder.join("p")).unwrap();
    let header: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    let expected = json!({
        "format": "inarow-proof", "version": 2, "game": "tictactoe", "width": 3, "height": 3,
        "moves": ["B2"], "value": "draw",
    });
    assert_eq!(header, expected);
    fs::write(
        folder.join("p"),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
    )
    .unwrap();
    assert_eq!(first_line(folder, "verify p"), "verified draw");
}

#[test]
fn a_bad_certificate_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    let header = r#"{"format":"inarow-proof","version":1,"game":"tictactoe","width":3,"height":3,"moves":["B2","A2"],"value":"win"}"#;
    let start = format!("{header}\n{{\"claim\":\"black\"}}\n{{\"play\":\"A1\"}}\n");
    for (text, cause) in [
        (String::new(), "the file is empty"),
        ("(;GM[4])".to_owned(), "header of an inarow-proof file"),
        (header.replace(":1,", ":3,"), "version 3"),
        (header.replace("A2", "B2"), "B2 is occupied"),
        (
            start.clone(),
            "Black wins after B2 A2 A1: the file is cut short",
        ),
        (
            start.clone() + r#"{"end":null}"#,
            "after B2 A2 A1: C3 is not met",
        ),
        (start.clone() + r#"{"see":0}"#, "cyclic"),
        (start.clone() + &" ".repeat(70_000), "limit of 64 KiB"),
    ] {
        fs::write(folder.path().join("p"), text).unwrap();
        let error = run(folder.path(), "verify p").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn no_file_is_touched_without_a_result_for_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("kept"), "mine").unwrap();
    run(
        folder,
        "solve --game gomoku --nodes 100 --proof kept --force",
    )
    .unwrap();
    run(folder, "solve --game tictactoe --tree kept --force").unwrap();
    for (flags, cause) in [
        ("--state kept", "kept"),
        ("--proof kept --tree kept --force", "two purposes"),
        ("--proof missing/p", "cannot write"),
    ] {
        let error = run(folder, &format!("solve --game tictactoe {flags}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(fs::read_to_string(folder.join("kept")).unwrap(), "mine");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn a_puzzle_gets_its_length_its_line_and_a_tree() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let found = answer(folder, &format!("--only vcf --tree t.sgf --proof p {VCF}"));
    assert_eq!(
        (&found["value"], &found["turns"]),
        (&json!("win"), &json!(3))
    );
    assert_eq!(found["line"].as_array().unwrap().len(), 5);
    assert_eq!(first_line(folder, "verify p"), "verified win");
    let end = run(folder, "solve --record t.sgf").unwrap();
    assert!(end.contains("Black wins"), "{end}");
    assert_eq!(
        answer(folder, "--only vcf --game renju H8 H9")["value"],
        "unknown"
    );
}

#[test]
fn a_solve_resumes_after_it_is_killed() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let mut endless = command(folder, "solve --game mnk:9,9,5 --state s");
    let mut child = endless.stderr(Stdio::null()).spawn().unwrap();
    while fs::metadata(folder.join("s")).map_or(0, |file| file.len()) < 1000 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let again = command(folder, "solve --game mnk:9,9,5 --state s --nodes 10").output();
    let stderr = String::from_utf8(again.unwrap().stderr).unwrap();
    assert!(stderr.contains("resuming from s"), "{stderr}");
    let error = run(folder, "solve --game mnk:9,9,5 --state s E5").unwrap_err();
    assert!(error.contains("another position"), "{error}");
}

#[test]
fn short_runs_add_up_to_a_proof() {
    let folder = tempdir().unwrap();
    let flags = "--game mnk:5,5,4 --nodes 3000 --state s --proof p";
    let runs = (0..30).position(|_| answer(folder.path(), flags)["value"] == "draw");
    assert!(runs > Some(0), "{runs:?}");
    assert_eq!(first_line(folder.path(), "verify p"), "verified draw");
}

#[test]
fn the_certificates_of_a_split_join_into_one() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (game, favour, value) in [
        ("mnk:5,5,4", "white", "draw"),
        ("mnk:6,5,4", "black", "win"),
    ] {
        let parts = run(
            folder,
            &format!("solve --game {game} --split 6 --favour {favour}"),
        )
        .unwrap();
        let mut files = String::new();
        for (number, moves) in parts.lines().enumerate() {
            run(
                folder,
                &format!("solve --game {game} --proof {number} {moves}"),
            )
            .unwrap();
            files += &format!(" {number}");
        }
        let whole = answer(
            folder,
            &format!("--game {game} --nodes 500 --proof whole --join{files}"),
        );
        assert_eq!(whole["value"], value);
        assert_eq!(
            first_line(folder, "verify whole"),
            format!("verified {value}")
        );
    }
    let error = run(folder, "solve --game tictactoe --join 0").unwrap_err();
    assert!(error.contains("does not follow"), "{error}");
}

#[test]
fn a_winners_parts_join_into_the_whole_game_with_no_further_search() {
    let folder = tempdir().unwrap();
    let (folder, game) = (folder.path(), "--game mnk:7,7,4");
    let parts = run(folder, &format!("solve {game} --split 2 D4")).unwrap();
    let mut files = String::new();
    for (number, moves) in parts.lines().enumerate() {
        let command = format!("solve {game} --winner black --proof {number} {moves}");
        run(folder, &command).unwrap();
        files += &format!(" {number}");
    }
    let whole = answer(
        folder,
        &format!("{game} --winner black --nodes 11000 --proof whole --join{files}"),
    );
    assert_eq!(whole["turn"][0], "D4");
    assert_eq!(first_line(folder, "verify whole"), "verified win");
}
