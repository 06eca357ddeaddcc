//! `inarow analyze`.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::run::piped;

fn answers(flags: &str, lines: &[String]) -> Vec<Value> {
    let input = format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"));
    let (ok, stdout, stderr) = piped(&format!("analyze {flags}"), input.as_bytes());
    assert!(ok, "{stderr}");
    let answers: Vec<Value> = stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers.len(), lines.len(), "{stdout}");
    answers
}

fn answer(flags: &str, query: Value) -> Value {
    answers(flags, &[query.to_string()]).remove(0)
}

fn moves(answer: &Value) -> HashSet<&str> {
    let candidates = answer["candidates"].as_array().unwrap().iter();
    candidates.map(|c| c["move"].as_str().unwrap()).collect()
}

#[test]
fn a_proved_position_has_its_proof_and_line() {
    let id = "<script>\"\\\n";
    let moves = ["H8", "pass", "J8", "A1", "K8", "A3", "L8", "G8"];
    let found = answer(
        "--nodes 5000",
        json!({"id": id, "game": "renju", "moves": moves}),
    );
    assert_eq!(
        (&found["id"], &found["to_move"]),
        (&json!(id), &json!("black"))
    );
    assert_eq!(
        (&found["winrate"], &found["drawrate"]),
        (&json!(1.0), &json!(0.0))
    );
    assert_eq!(found["proof"], "black:1");
    assert_eq!(found["candidates"][0]["pv"], json!(["M8"]));
    let drawn = answer("--game tictactoe", json!({"moves": ["B2"], "nodes": 1e6}));
    assert_eq!(
        (&drawn["proof"], &drawn["drawrate"]),
        (&json!("draw"), &json!(1.0))
    );
}

#[test]
fn candidates_are_searched_as_asked_allowed_and_avoided() {
    let query = |mut extra: Value| {
        extra["moves"] = json!(["H8", "J10"]);
        extra.to_string()
    };
    let found = answers(
        "--game gomoku --nodes 60000",
        &[
            query(json!({"candidates": 40})),
            query(json!({"allow": ["a1", "P15", "G7"], "avoid": ["G7"]})),
        ],
    );
    assert_eq!(moves(&found[0]).len(), 40);
    let mut candidates = found[0]["candidates"].as_array().unwrap().iter();
    assert!(candidates.all(|c| c["visits"].as_u64() > Some(0) || !c["proof"].is_null()));
    assert_eq!(moves(&found[1]), HashSet::from(["A1", "P15"]));
}

#[test]
fn stones_are_set_up_before_the_moves() {
    let stones = json!({"black": ["A1", "B1"], "white": ["A3", "B3"]});
    for (query, mover, win) in [
        (json!({"stones": stones}), "black", "C1"),
        (json!({"stones": stones, "to_move": "white"}), "white", "C3"),
        (
            json!({"stones": stones, "to_move": "white", "moves": ["B2"]}),
            "black",
            "C1",
        ),
    ] {
        let found = answer("--game tictactoe", query);
        assert!(
            found["to_move"] == mover && found["candidates"][0]["move"] == win,
            "{found}"
        );
    }
}

#[test]
fn the_table_is_reused() {
    let query = |nodes| json!({"moves": ["K10", "J9", "L9"], "nodes": nodes}).to_string();
    let found = answers("", &[query(50_000), query(1)]);
    let visits = |answer: &Value| answer["candidates"][0]["visits"].as_u64().unwrap();
    assert!(visits(&found[1]) > visits(&found[0]) / 2, "{found:?}");
}

#[test]
fn a_bad_query_gets_its_cause_and_the_rest_go_on() {
    let long = format!("\"x\": \"{}\"", "x".repeat(70_000));
    let deep = format!("\"x\": {}", "[".repeat(9_000));
    let cases = [
        (r#""moves": ["H8", "H8"]"#, "move 2: H8 is occupied"),
        (r#""moves": ["I8"]"#, "no column I"),
        (r#""moves": ["pass"]"#, "may not pass"),
        (r#""moves": "H8""#, "invalid moves"),
        (
            r#""initialStones": [["B", "H8"]]"#,
            "unknown field 'initialStones'",
        ),
        (
            r#""stones": {"red": []}"#,
            "invalid stones: unknown field 'red'",
        ),
        (
            r#""stones": {"black": ["A1"], "white": ["A1"]}"#,
            "A1 is given twice",
        ),
        (r#""to_move": "red""#, "invalid to_move"),
        (r#""game": "go""#, "unknown game"),
        (r#""size": 99"#, "invalid size"),
        (
            r#""game": "renju", "moves": ["P15"]"#,
            "P15 is off the board",
        ),
        (r#""nodes": -1"#, "invalid nodes"),
        (r#""move_time": true"#, "invalid move_time"),
        (r#""candidates": 0"#, "invalid candidates"),
        (r#""avoid": ["Z25"]"#, "invalid avoid: Z25 is off the board"),
        (r#""moves": ["A1"], "allow": ["A1"]"#, "no legal point"),
        (
            r#""game": "tictactoe", "moves": ["A1", "B1", "A2", "B2", "A3"]"#,
            "game is over",
        ),
        (&long, "line too long"),
        (&deep, "invalid JSON"),
    ];
    let mut lines = cases
        .map(|(fields, _)| format!("{{\"id\": \"q\", {fields}}}"))
        .to_vec();
    lines.push(r#"{"id": "last"}"#.to_owned());
    let found = answers("--game gomoku --size 13 --nodes 100", &lines);
    for (answer, (fields, cause)) in found.iter().zip(cases) {
        assert!(
            answer["error"].as_str().unwrap().contains(cause),
            "{answer}"
        );
        assert_eq!(answer["id"] == "q", fields.len() < 1000);
    }
    assert!(!moves(&found[cases.len()]).is_empty());
}
