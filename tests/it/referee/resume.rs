//! Stopping a match, going on with it, and keeping other matches out of its folder.

use std::process::Child;

use super::harness::{Scratch, eventually, mock};

const MATCH: &str = "match --game gomoku --games 20 --openings random --concurrency 4 --out out";

fn engines() -> [String; 2] {
    [
        mock("A", "gate=gate wrapped alive=alive"),
        mock("B", "gomocup seed=1"),
    ]
}

/// A match that has finished two games at each table and cannot finish more.
fn stalled(scratch: &Scratch) -> Child {
    scratch.write("gate", "");
    let referee = scratch.spawn(&format!("{MATCH} --move-time 600"), &engines());
    eventually("8 games end", || {
        scratch.read("out/games.jsonl").matches('\n').count() == 8
    });
    assert!(scratch.has_live_mock());
    referee
}

fn resume(scratch: &Scratch) {
    eventually("the mocks are gone", || !scratch.has_live_mock());
    std::fs::remove_file(scratch.path("gate")).unwrap();
    scratch
        .run(&format!("{MATCH} --move-time 600"), &engines())
        .succeeds();
    let games = scratch.games("out");
    let ids: Vec<u64> = games
        .iter()
        .map(|game| game["id"].as_u64().unwrap())
        .collect();
    assert_eq!(ids, Vec::from_iter(1..=20));
    for pair in games.chunks(2) {
        assert!(pair[0]["black"] == "A" && pair[1]["black"] == "B");
        assert!((0..3).all(|i| pair[0]["moves"][i] == pair[1]["moves"][i]));
    }
    assert_eq!(
        std::fs::read_dir(scratch.path("out/sgf")).unwrap().count(),
        20
    );
    assert_eq!(scratch.report("out")["games"], 20);
}

#[test]
fn a_killed_referee_leaves_no_engine_and_a_cut_line_is_played_again() {
    let scratch = Scratch::new();
    let mut referee = stalled(&scratch);
    scratch
        .run(MATCH, &engines())
        .fails_with("another match is using this folder");
    referee.kill().unwrap();
    referee.wait().unwrap();
    let text = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", &text[..text.len() - 40]);
    assert_eq!(scratch.report("out")["games"], 7);
    resume(&scratch);
}

#[cfg(unix)]
mod signals {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;
    use crate::referee::harness::Run;

    #[test]
    fn an_interrupt_keeps_finished_games_and_scores_no_open_one() {
        for signal in [Signal::SIGINT, Signal::SIGTERM] {
            let scratch = Scratch::new();
            let referee = stalled(&scratch);
            kill(Pid::from_raw(referee.id() as i32), signal).unwrap();
            let run = Run::from(referee.wait_with_output().unwrap());
            assert_eq!(run.status, Some(130));
            assert!(run.stdout.contains("8 of 20 games"), "{}", run.stdout);
            assert!(run.stderr.contains("run the same command to resume"));
            assert_eq!(scratch.games("out").len(), 8);
            resume(&scratch);
        }
    }

    #[test]
    fn an_engine_that_gets_the_signal_first_is_not_blamed() {
        let scratch = Scratch::new();
        let words = "match --game tictactoe --games 2 --out out";
        let referee = scratch.spawn(words, &[mock("A", "crash=1"), mock("B", "")]);
        eventually("the engine dies", || {
            scratch.read("out/logs/engine-1.log").contains("cheese")
        });
        std::thread::sleep(std::time::Duration::from_millis(100));
        kill(Pid::from_raw(referee.id() as i32), Signal::SIGTERM).unwrap();
        let run = Run::from(referee.wait_with_output().unwrap());
        assert_eq!(run.status, Some(130));
        assert_eq!(scratch.read("out/games.jsonl"), "");
    }
}

#[test]
fn a_different_match_is_refused_and_a_longer_one_goes_on() {
    let scratch = Scratch::new();
    let engines = [mock("A", ""), mock("B", "")];
    scratch.run(MATCH, &engines).succeeds();
    let before = scratch.read("out/games.jsonl");
    for (words, cause) in [
        (
            MATCH.replace("gomoku", "renju"),
            r#"game is "gomoku", not "renju""#,
        ),
        (MATCH.replace("20", "10"), "not lowered"),
        (format!("{MATCH} --seed 2"), "seed"),
        (format!("{MATCH} --draw-after 9"), "adjudication"),
        (format!("{MATCH} --shard 1/2"), "shard"),
        (format!("{MATCH} --move-time 1"), "time for engine 1"),
    ] {
        scratch.run(&words, &engines).fails_with(cause);
    }
    scratch
        .run(MATCH, &[mock("A", ""), mock("B", "seed=1")])
        .fails_with("command for engine 2");
    scratch.run(MATCH, &engines).succeeds();
    assert_eq!(scratch.read("out/games.jsonl"), before);
    scratch.run(&MATCH.replace("20", "24"), &engines).succeeds();
    assert!(scratch.read("out/games.jsonl").starts_with(&before));
    assert_eq!(scratch.games("out").len(), 24);
}

#[test]
fn a_changed_engine_is_refused_unless_allowed_and_then_reported() {
    let scratch = Scratch::new();
    let engines = [mock("A", "weights.bin"), mock("B", "")];
    scratch.write("weights.bin", "old");
    scratch.run(MATCH, &engines).succeeds();
    scratch.write("weights.bin", "new");
    let longer = MATCH.replace("20", "22");
    let change = r#"the file "weights.bin" of engine "A" changed"#;
    scratch.run(&longer, &engines).fails_with(change);
    assert_eq!(scratch.games("out").len(), 20);
    let allowed = format!("{longer} --allow-changed-engines");
    scratch.run(&allowed, &engines).succeeds();
    assert_eq!(scratch.games("out").len(), 22);
    let report = scratch.run("report out", &[]).succeeds();
    assert!((report.stdout + &report.stderr).contains(change));
}

#[test]
fn a_manifest_with_no_fingerprints_or_adjudication_resumes() {
    let scratch = Scratch::new();
    scratch.duel("--game tictactoe --games 2", "", "");
    let mut manifest: serde_json::Value = scratch.read("out/match.json").parse().unwrap();
    for field in ["adjudication", "files", "changes"] {
        manifest.as_object_mut().unwrap().remove(field).unwrap();
    }
    scratch.write("out/match.json", manifest.to_string());
    assert_eq!(scratch.duel("--game tictactoe --games 4", "", "").len(), 4);
}

#[test]
fn games_saved_by_an_editor_are_kept() {
    let save = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let scratch = Scratch::new();
    let games = scratch.duel("--game tictactoe --games 2", "", "");
    for file in ["out/games.jsonl", "out/match.json"] {
        scratch.write(file, save(&scratch.read(file)));
    }
    let engines = [mock("A", ""), mock("B", "")];
    scratch
        .run("match --game tictactoe --games 4 --out out", &engines)
        .succeeds();
    assert!(
        scratch
            .read("out/games.jsonl")
            .contains(&games[1]["moves"].to_string())
    );
    assert_eq!(scratch.report("out")["games"], 4);
}

#[test]
fn a_damaged_or_newer_folder_is_refused_untouched() {
    let scratch = Scratch::new();
    let engines = [mock("A", ""), mock("B", "")];
    scratch.run(MATCH, &engines).succeeds();
    let damaged = scratch.read("out/games.jsonl").replacen("\n{", "\n", 1);
    scratch.write("out/games.jsonl", &damaged);
    scratch
        .run(MATCH, &engines)
        .fails_with("games.jsonl: line 2");
    scratch.write("out/match.json", r#"{"version": 2}"#);
    scratch
        .run(MATCH, &engines)
        .fails_with("needs a newer inarow");
    std::fs::remove_file(scratch.path("out/match.json")).unwrap();
    scratch.run(MATCH, &engines).fails_with("no match.json");
    assert_eq!(scratch.read("out/games.jsonl"), damaged);
}
