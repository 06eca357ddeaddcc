//! The solver on the command line.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

fn command(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.arg("solve").args(flags.split_whitespace());
    command
}

fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The lines printed, but for the one with the nodes and the time.
fn text(command: &mut Command) -> Vec<String> {
    let printed = stdout(command.output().unwrap());
    let mut lines: Vec<String> = printed.lines().map(str::to_owned).collect();
    assert!(lines.remove(2).contains(" nodes in "), "{printed}");
    lines
}

fn json(flags: &str) -> Value {
    serde_json::from_str(&stdout(command(flags).arg("--json").output().unwrap())).unwrap()
}

#[test]
fn an_empty_board_gets_its_value_and_a_whole_turn() {
    assert_eq!(
        text(&mut command("--game mnk:6,5,4"))[1],
        "mnk:6,5,4 on 6x5: Black to play"
    );
    for (flags, value, stones) in [
        ("--game mnk:6,5,4", "win", 1),
        ("--game mnk:5,5,4 --threads 2 --hash 1", "draw", 1),
        ("--game connect6 --size 7 d4", "draw", 2),
        ("--game connect:5,5,4,2,3", "win", 3),
    ] {
        let answer = json(flags);
        assert_eq!(answer["value"], value, "{flags}");
        assert_eq!(answer["turn"].as_array().unwrap().len(), stones, "{flags}");
    }
}

#[test]
fn every_move_is_listed_under_its_value() {
    let lines = text(&mut command("--game tictactoe --all B2"));
    assert_eq!(lines[2..], ["draw: A1 C1 A3 C3", "loss: B1 A2 C2 B3"]);
}

#[test]
fn json_has_a_version_and_every_field() {
    let mut answer = json("--game tictactoe --all b2,a2,a1,c3 c1 b1");
    let fields = answer.as_object_mut().unwrap();
    assert!(fields.remove("nodes").unwrap().is_u64());
    assert!(fields.remove("seconds").unwrap().is_f64());
    let expected = json!({
        "version": 1, "game": "tictactoe", "width": 3, "height": 3, "to_move": "black",
        "value": "win", "at_least": "win", "at_most": "win", "turn": ["A3"],
        "moves": [
            {"move": "C2", "value": "draw"},
            {"move": "A3", "value": "win"},
            {"move": "B3", "value": "draw"},
        ],
    });
    assert_eq!(answer, expected);
}

#[test]
fn a_record_is_solved_at_its_end_or_before_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game.txt");
    fs::write(&path, "\u{feff}B2 A2 A1 C3 C1 B1 A3\r\n").unwrap();
    let solve = |flags| {
        text(
            command(flags)
                .args(["--game", "tictactoe", "--record"])
                .arg(&path),
        )
    };
    assert_eq!(solve(""), ["loss", "tictactoe on 3x3: Black wins"]);
    assert_eq!(solve("--before 7")[0], "win A3");
    assert_eq!(solve("--before 7 b3")[0], "draw A3");
}

#[test]
fn a_renju_pass_is_a_move_with_a_value() {
    let answer = json("--game renju --size 5 --all c3 pass");
    assert_eq!(answer["value"], "draw");
    let pass = json!({"move": "pass", "value": "draw"});
    assert_eq!(answer["moves"].as_array().unwrap().last(), Some(&pass));
}

#[test]
fn a_limit_gives_unknown() {
    for flags in ["--game gomoku --nodes 100", "--time 0.01"] {
        assert_eq!(text(&mut command(flags))[0], "unknown");
    }
}

#[test]
fn a_limit_keeps_the_bounds_that_were_proved() {
    let flags = "--game gomoku --nodes 100";
    let answer = json(flags);
    assert!(
        answer["at_least"] == "draw" && answer["at_most"] == "win",
        "{answer}"
    );
    assert_eq!(text(&mut command(flags))[2], "at least draw, at most win");
}

#[test]
fn a_search_for_one_kind_of_win_says_whether_it_ended() {
    let threes = "--game gomoku H8 A1 J8 A3 H9 P1 J10 P3";
    for (flags, value, exhausted) in [
        ("--only vcf", "unknown", true),
        ("--only vct --nodes 1", "unknown", false),
        ("--only vcf K8 A15", "win", true),
    ] {
        let answer = json(&format!("{threes} {flags}"));
        assert!(
            answer["value"] == value && answer["exhausted"] == exhausted,
            "{answer}"
        );
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (flags, cause) in [
        ("--game tictactoe b2 b2", "move 2: B2 is occupied"),
        ("--game tictactoe d4", "off the board"),
        ("--game gomoku i8", "no column I"),
        ("--game gomoku pass", "may not pass"),
        ("--game chess", "invalid game"),
        ("--hash 0", "invalid hash"),
        ("--time -1", "not a time"),
        ("--record missing.sgf", "missing.sgf"),
        ("--before 3", "--record"),
    ] {
        let output = command(flags).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(stderr.contains(cause), "{flags}: {stderr}");
    }
}

#[cfg(unix)]
#[test]
fn progress_goes_to_stderr_and_an_interrupt_gives_unknown() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let mut command = command("--game connect6 --time 60");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut line = String::new();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut line).unwrap();
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let printed = stdout(child.wait_with_output().unwrap());
    assert!(line.ends_with(" nodes: nothing proved yet\n"), "{line}");
    assert!(printed.starts_with("unknown\n"), "{printed}");
}
