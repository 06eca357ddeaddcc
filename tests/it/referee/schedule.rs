//! Who plays whom, from which opening, and when a match ends.

use serde_json::{Value, json};

use super::harness::{Scratch, mock, moves};

/// Each game's players and moves.
fn outline(games: &[Value]) -> Vec<String> {
    let line = |game: &Value| format!("{} {} {}", game["black"], game["white"], moves(game));
    games.iter().map(line).collect()
}

#[test]
fn each_opening_is_played_with_both_colours_repeatably_however_the_book_was_saved() {
    let play = |book: &str| {
        let scratch = Scratch::new();
        scratch.write("book.txt", book);
        let flags = "--game gomoku --games 6 --openings book.txt --seed 5";
        let games = scratch.duel(flags, "says=resign", "says=resign");
        assert_eq!(scratch.report("out")["duplicates"], 0);
        outline(&games)
    };
    let mut games = play("H8 H9\nC3\nJ8 B3 C14\n");
    assert_eq!(games, play("\u{feff}H8 H9\r\nC3\r\nJ8 B3 C14"));
    games.sort();
    let expected = [r#""A" "B""#, r#""B" "A""#]
        .map(|sides| ["C3", "H8 H9", "J8 B3 C14"].map(|opening| format!("{sides} {opening}")));
    assert_eq!(games, expected.concat());
}

#[test]
fn repeated_games_bring_a_warning() {
    let words = "match --game tictactoe --games 6 --out out";
    let run = Scratch::new()
        .run(words, &[mock("A", ""), mock("B", "")])
        .succeeds();
    assert!(
        run.stderr.contains("4 of 6 games are duplicates"),
        "{}",
        run.stderr
    );
}

#[test]
fn saved_games_credit_the_right_player() {
    let scratch = Scratch::new();
    let engines = [mock("A", "says=resign"), mock(r"a]b\", "")];
    scratch
        .run("match --game gomoku --games 2 --out out", &engines)
        .succeeds();
    assert!(
        scratch
            .read("out/sgf/000001.sgf")
            .contains(r"PB[A]PW[a\]b\\]RE[W+R]")
    );
    assert!(
        scratch
            .read("out/sgf/000002.sgf")
            .contains(r"PB[a\]b\\]PW[A]RE[B+R]")
    );
    let pairing = &scratch.report("out")["pairings"][0];
    assert!(pairing["first"] == "A" && pairing["wins"] == 0 && pairing["losses"] == 2);
    assert_eq!(pairing["pentanomial"], json!([1, 0, 0, 0, 0]));
}

#[test]
fn all_play_all_unless_one_runs_the_gauntlet() {
    let engines = ["A", "B", "C"].map(|name| mock(name, ""));
    for (flag, expected) in [
        ("", "AB BA AC CA BC CB AB AC BC"),
        ("--gauntlet", "AB BA AC CA AB AC"),
    ] {
        let scratch = Scratch::new();
        let words = format!("match --game tictactoe --games 3 --out out {flag}");
        scratch.run(&words, &engines).succeeds();
        let sides = |game: &Value| format!("{}{}", game["black"], game["white"]).replace('"', "");
        let sides: Vec<String> = scratch.games("out").iter().map(sides).collect();
        assert_eq!(sides.join(" "), expected);
    }
}

#[test]
fn shards_are_whole_pairs_that_add_up_to_the_match() {
    let scratch = Scratch::new();
    let flags = "--game connect6 --games 14 --openings random --seed 3";
    let whole = scratch.duel(flags, "", "cloudict");
    let mut parts = Vec::new();
    for shard in 1..=3 {
        let words = format!("match {flags} --shard {shard}/3 --out {shard}");
        scratch
            .run(&words, &[mock("A", ""), mock("B", "cloudict")])
            .succeeds();
        let games = scratch.games(&shard.to_string());
        assert!(
            games
                .chunks(2)
                .all(|pair| pair[0]["opening"] == pair[1]["opening"])
        );
        parts.extend(games);
    }
    parts.sort_by_key(|game| game["id"].as_u64());
    assert_eq!(outline(&parts), outline(&whole));
    assert_eq!(
        scratch.report("1 2 3")["pairings"],
        scratch.report("out")["pairings"]
    );
    assert_eq!(
        scratch.report("1 3")["warnings"],
        json!(["only 2 of 3 shards are included"])
    );
}

#[test]
fn a_sweep_ends_a_sequential_test_on_a_whole_pair_and_it_stays_ended() {
    let scratch = Scratch::new();
    let flags = "--game gomoku --openings random --games 5000 --sprt -20,20 --concurrency 2";
    let games = scratch.duel(flags, "", "says=resign");
    assert!(
        games.len() < 200 && games.len().is_multiple_of(2),
        "{}",
        games.len()
    );
    assert_eq!(
        scratch.report("out")["pairings"][0]["sprt"]["verdict"],
        "H1"
    );
    assert_eq!(scratch.duel(flags, "", "says=resign"), games);
}

#[test]
fn senseless_flags_are_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", "B2\nA1 A1\n");
    let engines = [mock("A", ""), mock("B", "")];
    let words = "match --game tictactoe --games 2 --out out";
    for (flags, cause) in [
        ("--shard 0/2", "I from 1 to N"),
        ("--sprt 5,0", "ELO0 < ELO1"),
        ("--sprt nan,1", "ELO0 < ELO1"),
        ("--sprt 0,5 --sprt-errors 0,0.9", "error rates"),
        ("--sprt 0,5 --engine x", "exactly two"),
        ("--ladder", "grades one engine"),
        ("--move-time 1e300", "seconds"),
        ("--size 2", "3 to 25"),
        ("--engine 'name=A x'", "two engines are named"),
        ("--openings bad.txt", "A1 is occupied"),
        ("--openings absent.txt", "absent.txt"),
    ] {
        scratch
            .run(&format!("{words} {flags}"), &engines)
            .fails_with(cause);
    }
    scratch
        .run(words, &engines[..1])
        .fails_with("at least two engines");
    assert!(!scratch.path("out").exists());
}
