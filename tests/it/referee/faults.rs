//! Engines that misbehave.

use std::fs;

use super::harness::{Scratch, assert_ended, eventually, mock, mock_path, moves};

const TWO_GAMES: &str = "--game tictactoe --games 2";

#[test]
fn a_crash_with_no_clock_loses_at_once_and_the_next_game_has_a_fresh_process() {
    let games = Scratch::new().duel(TWO_GAMES, "crash=2", "");
    assert_ended(
        &games[0],
        "white",
        "crash",
        r#"3) after writing "out of cheese""#,
    );
    assert_ended(&games[1], "black", "crash", "A ended");
    assert_eq!([moves(&games[0]), moves(&games[1])], ["A1 B1", "A1 B1 C1"]);
}

#[test]
fn an_engine_that_dies_between_games_is_restarted_without_a_loss() {
    let games = Scratch::new().duel(TWO_GAMES, "quitter", "gomocup quitter");
    assert!(
        games.iter().all(|game| game["reason"] == "line"),
        "{games:?}"
    );
}

#[test]
fn a_bad_answer_loses_and_is_named() {
    for (engine, reason, detail) in [
        ("says=B2/B2", "illegal", "B2 is occupied"),
        ("says=D1", "illegal", "D1 is off the board"),
        ("says=banana", "illegal", "'banana' is not a vertex"),
        ("'says=A2 B2'", "illegal", "too many stones"),
        ("says=", "illegal", "no stone"),
        ("gomocup says=3,0", "illegal", "'3,0' is off the board"),
        ("gomocup 'says=ERROR no idea'", "protocol", "ERROR no idea"),
        ("refuses=genmove", "protocol", r#"refused "genmove b""#),
        ("refuses=play", "protocol", r#"refused "play w B1""#),
        ("babble=1", "protocol", "over 4096 lines"),
    ] {
        let games = Scratch::new().duel("--game tictactoe --games 1", engine, "");
        assert_ended(&games[0], "white", reason, detail);
    }
}

#[test]
fn a_malformed_move_is_no_loss_on_time() {
    for (game, engine) in [
        ("gomoku", "gomocup 'says=7 7'"),
        ("gomoku", "gomocup says=h8"),
        ("connect6", "cloudict 'says=J J'"),
    ] {
        let flags = format!("--game {game} --games 1 --hang-limit 1");
        assert_ended(
            &Scratch::new().duel(&flags, engine, "")[0],
            "white",
            "illegal",
            "is not a move",
        );
    }
}

#[test]
fn a_hang_loses_even_with_no_clock_or_with_endless_chatter() {
    for engine in ["hang=1 wrapped alive=alive", "gomocup babble=1 alive=alive"] {
        let scratch = Scratch::new();
        let games = scratch.duel("--game tictactoe --games 1 --hang-limit 0.2", engine, "");
        assert_ended(&games[0], "white", "time", "no move within 0.2 s");
        eventually("the mock is gone", || !scratch.has_live_mock());
    }
}

#[test]
fn an_engine_that_cannot_play_stops_the_match_before_any_score() {
    let scratch = Scratch::new();
    let words = format!("match --out out {TWO_GAMES}");
    for (engine, cause) in [
        (
            "./missing --book 'a b.txt'".into(),
            r#""./missing" with arguments ["--book", "a b.txt"]"#,
        ),
        (mock("B", "dir=nowhere --"), "nowhere is not a folder"),
        (mock("B", "refuses=boardsize"), r#"refused "boardsize 3""#),
        (mock("B", "init=fly --"), r#"refused "fly""#),
        (mock("B", "gomocup refuses=START"), r#"refused "START 3""#),
    ] {
        scratch
            .run(&words, &[mock("A", ""), engine])
            .fails_with(cause);
        assert!(!scratch.path("out/games.jsonl").exists());
    }
    assert_eq!(scratch.duel(TWO_GAMES, "", "").len(), 2);
}

#[test]
fn a_gtp_reply_with_no_blank_line_is_shown() {
    let words = format!("match --out out {TWO_GAMES} --startup-limit 2");
    Scratch::new()
        .run(&words, &[mock("A", "terse name=Curt"), mock("B", "")])
        .fails_with(r#"sent "= Curt", and not the blank line"#);
}

#[test]
fn paths_and_arguments_may_hold_spaces_and_an_engine_has_its_own_folder() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("my engines")).unwrap();
    let program = format!("my engines/bot one{}", std::env::consts::EXE_SUFFIX);
    #[cfg(unix)]
    std::os::unix::fs::symlink(mock_path(), scratch.path(&program)).unwrap();
    #[cfg(not(unix))]
    fs::copy(mock_path(), scratch.path(&program)).unwrap();
    let engines = ["", "dir='my engines'"].map(|dir| format!(r#"{dir} "{program}" "log=a b.txt""#));
    scratch
        .run(&format!("match --out out {TWO_GAMES}"), &engines)
        .succeeds();
    assert!(scratch.read("a b.txt").contains("genmove"));
    assert!(scratch.read("my engines/a b.txt").contains("genmove"));
    let game = &scratch.games("out")[0];
    assert_eq!(
        game["white"],
        format!("{} #2", game["black"].as_str().unwrap())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn restarts_leak_no_children_or_descriptors_and_quit_cannot_be_ignored() {
    let scratch = Scratch::new();
    let flags = "--game tictactoe --games 200";
    let games = scratch.duel(flags, "says=Z9 census=census", "deaf wrapped alive=alive");
    assert!(games.iter().all(|game| game["reason"] == "illegal"));
    let census = scratch.read("census");
    assert_eq!(census.lines().count(), 200);
    for line in census.lines() {
        let (descriptors, children) = line.split_once(' ').unwrap();
        // Two engines and their guards.
        assert!(children.parse::<u32>().unwrap() <= 4, "{line}");
        assert!(descriptors.parse::<u32>().unwrap() < 60, "{line}");
    }
    eventually("the deaf mock is gone", || !scratch.has_live_mock());
}
