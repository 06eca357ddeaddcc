//! Lists of engines, late entrants, the ladder, CSV, and the trial of a bot.

use serde_json::Value;

use super::harness::{Scratch, assert_ended, mock};

const MATCH: &str = "match --game tictactoe --engines list.txt --out out";

#[test]
fn engines_join_late_in_any_place_and_none_may_leave() {
    let scratch = Scratch::new();
    let play = |names: &str, games: u32| {
        let specs: Vec<String> = names.split(' ').map(|name| mock(name, "")).collect();
        scratch.write(
            "list.txt",
            format!("\u{feff}# The class\r\n\r\n{}\r\n", specs.join("\r\n")),
        );
        scratch.run(&format!("{MATCH} --games {games}"), &[])
    };
    play("B D", 2).succeeds();
    let first = scratch.read("out/games.jsonl");
    play("A B C D", 2).succeeds();
    play("A B C D =E", 4).succeeds();
    play("A B C D =E", 4).succeeds();
    assert!(scratch.read("out/games.jsonl").starts_with(&first));
    let report = scratch.report("out");
    assert_eq!(report["games"], 40);
    let pairings = report["pairings"].as_array().unwrap();
    assert!(
        pairings
            .iter()
            .all(|pairing| pairing["pentanomial"][2] == 2)
    );
    play("A B D =E F", 4).fails_with("\"C\", which may not leave");
    let standings = scratch
        .run("report out --csv standings", &[])
        .succeeds()
        .stdout;
    assert!(
        standings.contains("\r\n1,'=E,8,16,8,0,8,0,0.500,0,"),
        "{standings}"
    );
    let games = scratch.run("report out --csv games", &[]).succeeds().stdout;
    assert_eq!(games.lines().count(), 41);
}

#[test]
fn an_engine_that_cannot_start_forfeits_only_if_the_match_is_to_keep_going() {
    let scratch = Scratch::new();
    scratch.write("list.txt", format!("name=gone ./gone\n{}", mock("A", "")));
    scratch
        .run(&format!("{MATCH} --games 2"), &[])
        .fails_with("cannot be started");
    scratch
        .run(&format!("{MATCH} --games 2 --keep-going"), &[])
        .succeeds();
    for (game, winner) in scratch.games("out").iter().zip(["white", "black"]) {
        assert_ended(game, winner, "crash", "gone cannot be started");
    }
    scratch.write("list.txt", "a\n'b");
    scratch
        .run(&format!("{MATCH} --games 2"), &[])
        .fails_with("list.txt: line 2");
}

#[test]
fn the_ladder_grades_one_engine() {
    let scratch = Scratch::new();
    let perfect = format!("'{}'", env!("CARGO_BIN_EXE_inarow"));
    let report = scratch.run(
        "match --game tictactoe --ladder --games 2 --out out",
        &[perfect],
    );
    assert!(
        report
            .succeeds()
            .stdout
            .ends_with("Holds        ladder full\n")
    );
}

#[test]
fn a_trial_passes_sound_engines_and_explains_the_others() {
    let trial = |game: &str, arguments: &str| {
        let flags = format!("check --json --move-time 100 --game {game}");
        let report: Value =
            serde_json::from_str(&Scratch::new().run(&flags, &[mock("A", arguments)]).stdout)
                .unwrap();
        let checks = report["checks"].as_array().unwrap();
        assert_eq!(checks.len(), 7);
        let failed = checks.iter().find(|check| check["passed"] == false);
        failed
            .map(|check| format!("{} {}", check["name"], check["cause"]))
            .unwrap_or_default()
    };
    for (game, dialect) in [
        ("connect6", ""),
        ("connect6", "cloudict"),
        ("gomoku", "gomocup"),
        ("mnk:4,3,3", ""),
    ] {
        assert_eq!(trial(game, dialect), "", "{game} {dialect}");
    }
    assert!(trial("gomoku", "crash=2").starts_with("\"as-black\" \"It crashed"));
    assert!(trial("gomoku", "says=Z99").contains("no legal move"));
}
