//! `inarow review`, and the reviewer behind it.

use std::sync::atomic::AtomicBool;

use inarow::engine::{Engine, Query};
use inarow::notation::{Collection, NodeId};
use inarow::rules::Rules;
use inarow::study::Reviewer;
use serde_json::{Value, json};

use crate::run::piped;

/// White loses at move 2, Black lets the win go at move 5, and the rest is a draw.
const TICTACTOE: &str = "(;RU[tictactoe]PB[<script>a\\]\\\\]PW[\u{1b}[2J&]C[</style><b>]\
                         ;B[bb];W[ba]C[mine];B[aa];W[cc];B[bc];W[ab];B[ac];W[ca];B[cb])";

fn review(flags: &str, record: &str) -> String {
    let (ok, stdout, stderr) = piped(
        &format!("review - --nodes 20000 {flags}"),
        record.as_bytes(),
    );
    assert!(ok, "{stderr}");
    stdout
}

fn turns(record: &str) -> Vec<Value> {
    let game: Value = review("--json", record).parse().unwrap();
    game["turns"].as_array().unwrap().clone()
}

#[test]
fn a_solved_game_is_marked_exactly() {
    let game: Value = review("--json", TICTACTOE).parse().unwrap();
    assert_eq!(
        (&game["version"], &game["game"]),
        (&json!(1), &json!("tictactoe"))
    );
    let turns = game["turns"].as_array().unwrap();
    let marked = turns.iter().filter(|turn| !turn["mark"].is_null());
    let marked: Vec<_> = marked
        .map(|t| json!([t["at"], t["mark"], t["before"], t["after"]]))
        .collect();
    assert_eq!(
        json!(marked),
        json!([[1, "blunder", 0.5, 0.0], [4, "missed-win", 1.0, 0.5]])
    );
    assert_eq!(
        (&game["missed_wins"], &game["last_even"]),
        (&json!([4]), &json!(8))
    );
}

#[test]
fn forced_turns_and_those_of_a_lost_game_are_no_blunders() {
    // White blocks a four, and then faces an open one.
    let turns = turns(
        "(;RU[gomoku]AB[aa][ba][ca][da][hh][ih][jh]AW[oo][om][mo][ao][co][am]PL[W]\
                       ;W[ea];B[gh];W[ok];B[fh])",
    );
    assert_eq!(
        (&turns[0]["at"], &turns[0]["best"]),
        (&json!(13), &json!(["E15"]))
    );
    assert!(turns.iter().all(|turn| turn["mark"].is_null()), "{turns:?}");
    assert_eq!(
        (&turns[0]["before"], &turns[1]["after"]),
        (&json!(0.0), &json!(1.0))
    );
}

#[test]
fn a_connect6_turn_is_judged_whole() {
    // Black's first stone is one of the two that would make six.
    let turns = turns(
        "(;RU[connect6]AB[ba][ca][da][ea]AW[aa][hj][ij][jj][kj]PL[B];B[fa];B[ss];W[lj];W[mj])",
    );
    assert_eq!(turns.len(), 2);
    assert_eq!(
        (&turns[0]["played"], &turns[0]["mark"]),
        (&json!(["F19", "T1"]), &json!("missed-win"))
    );
    assert!([json!(["F19", "G19"]), json!(["G19", "F19"])].contains(&turns[0]["best"]));
}

#[test]
fn a_foul_loses_and_is_never_the_best() {
    let turns = turns("(;RU[renju];B[gh];W[];B[ih];W[ac];B[hg];W[ae];B[hi];W[oo];B[hh])");
    assert_eq!(turns[1]["played"], json!(["pass"]));
    let foul = &turns[8];
    assert!(foul["after"] == 0.0 && foul["best"] != foul["played"] && !foul["mark"].is_null());
}

#[test]
fn every_output_keeps_names_and_comments_as_text() {
    let text = review("", TICTACTOE);
    assert!(
        text.starts_with("<script>a]\\ (Black) against  [2J& (White)\n"),
        "{text}"
    );
    assert!(
        text.contains("A forced win was missed at move 5, Black B1"),
        "{text}"
    );
    let html = review("--html", &TICTACTOE.repeat(2));
    assert!(
        html.contains("&#60;script&#62;a]\\")
            && !html.contains("<script")
            && !html.contains("http")
    );
    let count = |part| html.matches(part).count();
    assert_eq!(
        ["</style>", "</html>", "class=\"graph\"", "class=\"board\""].map(count),
        [1, 1, 2, 4]
    );
    let sgf = review("--sgf", TICTACTOE);
    let remarks =
        |sgf: &str| ["inarow: ", "SBKV", "BM", "C[mine"].map(|part| sgf.matches(part).count());
    assert_eq!(remarks(&review("--sgf", &sgf)), remarks(&sgf));
    let file = Collection::from_bytes(sgf.as_bytes()).unwrap();
    let tree = file.tree(1, &Rules::GOMOKU).unwrap().tree;
    let line = tree.path(tree.line_end(NodeId::ROOT));
    assert_eq!((&tree.info.black[..], line.len()), ("<script>a]\\", 10));
    assert!(
        tree.comment(line[2]).starts_with("mine\ninarow: A blunder"),
        "{sgf}"
    );
    assert_eq!(tree.children(line[1]).count(), 2);
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let (ok, stdout, stderr) = piped("review missing.sgf - --json", b"(;RU[tictactoe])");
    assert!(!ok && stderr.contains("missing.sgf") && stdout.ends_with("\"turns\":[]}\n"));
}

#[test]
fn a_review_can_stop_and_go_on_and_leaves_the_engine_its_game() {
    let file = Collection::from_bytes(TICTACTOE.as_bytes()).unwrap();
    let tree = file.tree(1, &Rules::GOMOKU).unwrap().tree;
    let mut reviewer =
        Reviewer::new(&tree, tree.line_end(NodeId::ROOT), &Query::default()).unwrap();
    let mut engine = Engine::default();
    let mut step = |stop| {
        reviewer
            .step(&mut engine, &AtomicBool::new(stop))
            .unwrap()
            .map(|t| t.at)
    };
    assert_eq!(
        [false, true, false].map(&mut step),
        [Some(8), None, Some(7)]
    );
    assert_eq!(
        (reviewer.remaining(), reviewer.finish().turns.len()),
        (7, 2)
    );
    assert_eq!(*engine.game().rules(), Rules::CONNECT6);
}
