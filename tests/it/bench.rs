//! The figures of `inarow bench` that do not depend on time.

use std::fs;

use crate::run::inarow;

/// Runs a suite beside these files, and returns its lines with single spaces.
fn bench(args: &str, files: &[(&str, &str)]) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let printed = inarow(folder.path(), &format!("bench {args}"))?;
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(printed.lines().map(squeeze).collect())
}

#[test]
fn tic_tac_toe_is_counted_and_played_perfectly_and_every_connect6_line_wins() {
    assert_eq!(
        bench("rules --nodes 1000000", &[]).unwrap(),
        [
            "tic-tac-toe positions 5478",
            "tic-tac-toe games 255168",
            "open positions whose exact value is kept 4520 of 4520",
            "Connect6 lines that win 924 of 924",
        ]
    );
}

/// Update these with any change to play or to the weights, and with nothing else.
#[test]
fn the_search_signature_is_the_same_on_every_machine() {
    for (weights, expected) in [
        ("builtin", ["74114", "45972", "35418", "50063"]),
        ("none", ["73756", "50036", "50028", "50025"]),
    ] {
        let lines = bench(&format!("search --nodes 10000 --weights {weights}"), &[]).unwrap();
        let signatures = lines
            .iter()
            .filter_map(|line| line.split_once("signature "));
        assert_eq!(signatures.map(|(_, n)| n).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn puzzles_are_proved_and_played_out_in_both_forms() {
    let moves = "turns\tstones\n2\tj10,a1,s1,k10,l10,a19,s19,d4,d5,a10,s10,d6,p16,j1,j19\n";
    let sets = "\u{feff}attacker\tblack\twhite\r\nwhite\ta1\th8i8j8\r\n";
    let sheet = format!("Puzzles;\n{};\n", moves.replace('\t', ";"));
    for (game, text) in [("connect6", moves), ("connect6", &sheet), ("renju", sets)] {
        let lines = bench(
            &format!("puzzles p --game {game} --nodes 9000"),
            &[("p", text)],
        )
        .unwrap();
        assert_eq!(lines[1], "proved puzzles won when played out 1 of 1");
        assert_eq!(lines[2], "won in more turns than the file gives 0");
    }
    let error = bench("puzzles p", &[("p", "stones\nj10,j10\n")]).unwrap_err();
    assert!(error.contains("p: line 2: K10 is given twice"), "{error}");
}

#[test]
fn the_solver_is_held_against_a_table_and_against_play() {
    let table = [("p", "id\tmoves\nwon\tB2 A2\ndrawn\tB2 A1\n")];
    let error = bench("solve p --game tictactoe", &table).unwrap_err();
    let words: Vec<&str> = error.split_whitespace().collect();
    let expected = "line 3 draw wins that the solver proves 1 of 2";
    assert!(words.join(" ").contains(expected), "{error}");
    let lines = bench("provers 3 --game mnk:6,6,4 --move-time 60", &[]).unwrap();
    assert_eq!(lines[0], "wins that the solver proves 3 of 3");
}

#[test]
fn a_game_that_stops_short_of_its_stated_win_fails_the_check() {
    let games = "moves,winner\n\"a1,b1,a2,b2,a3\",black\n\"a1,b1,a2\",black\n";
    let error = bench("games g.csv --game tictactoe", &[("g.csv", games)]).unwrap_err();
    assert!(error.contains("1 of 2  FAILED"), "{error}");
}

#[test]
fn a_forced_win_that_came_late_or_never_is_reported() {
    let game = |result: &str, replies: &[&str]| {
        let note = |reply| serde_json::json!({"at": 0, "color": "black", "reply": reply});
        let notes: Vec<_> = replies.iter().map(note).collect();
        let game = serde_json::json!({
            "black": "a", "white": "b", "result": result, "reason": "line", "moves": [], "notes": notes
        });
        format!("{game}\n")
    };
    let (claim, end) = ("Forced win in 2 turns.", "A1 completes a line.");
    let kept = game(
        "black",
        &["A1 looks best, with a win rate of 64%.", claim, end],
    );
    assert_eq!(
        bench("claims .", &[("games.jsonl", &kept)]).unwrap()[1..],
        [
            "forced wins made within the turns claimed 1 of 1",
            "win rates from 60% mean 64.0%, scored 100.0%, 1 turns",
            "falls of over 40 points, a 0 in 1 turns"
        ]
    );
    let rates = ["a win rate of 91%", "the only turn", "a win rate of 51%"];
    let lost = "The opponent has a forced win within 3 turns, whatever is played.";
    let fallen = game("white", &[&rates[..], &[lost]].concat());
    let lines = bench("claims .", &[("games.jsonl", &fallen)]).unwrap();
    assert_eq!(lines[4], "falls of over 40 points, a 1 in 2 turns");
    let all = kept + &game("white", &[claim]) + &game("black", &[claim, "", end]);
    let error = bench("claims .", &[("games.jsonl", &all)]).unwrap_err();
    assert!(error.contains("1 of 3  FAILED"), "{error}");

    // An adjudication excuses only a claim that had turns left.
    let stopped = game("draw", &[claim, claim]).replace(r#""line""#, r#""adjudication""#);
    let error = bench("claims .", &[("games.jsonl", &stopped)]).unwrap_err();
    assert!(error.contains("0 of 1  FAILED"), "{error}");
}

#[test]
fn mined_puzzles_have_certificates_and_a_false_one_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| crate::run::inarow(folder.path(), args);
    let mined = run("puzzles --game gomoku --count 2 --seed 1").unwrap();
    std::fs::write(folder.path().join("a.tsv"), &mined).unwrap();
    assert!(
        run("bench certify a.tsv --game gomoku")
            .unwrap()
            .ends_with("2 of 2\n")
    );
    std::fs::write(
        folder.path().join("a.tsv"),
        mined + "gomoku\t1\t3\tH8 A1 J8 A3 K8 A5 L8\n",
    )
    .unwrap();
    assert!(
        run("bench certify a.tsv --game gomoku")
            .unwrap_err()
            .contains("2 of 3")
    );
}
