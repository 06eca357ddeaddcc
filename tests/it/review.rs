//! `inarow review`, and the reviewer behind it.

use std::sync::atomic::AtomicBool;

use inarow::engine::{Engine, Query};
use inarow::notation::{Collection, GameTree, NodeId};
use inarow::rules::{Move, Point, Rules};
use inarow::study::{Review, Reviewer};
use serde_json::{Value, json};

use crate::run::{gtp, piped};

/// White loses at move 2, Black lets the win go at move 5, and the rest is a draw.
const TICTACTOE: &str = "(;RU[tictactoe]PB[<script>a\\]\\\\]PW[\u{1b}[2J&]C[</style><b>]\
                         ;B[bb];W[ba]C[mine];B[aa];W[cc];B[bc];W[ab];B[ac];W[ca];B[cb])";

fn review(flags: &str, record: &str) -> String {
    let (ok, stdout, stderr) = piped(&format!("review - --nodes 2000 {flags}"), record.as_bytes());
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
        html.contains("&lt;script&gt;a]\\") && !html.contains("<script") && !html.contains("http")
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

fn tree_of(sgf: &str) -> GameTree {
    let file = Collection::from_bytes(sgf.as_bytes()).unwrap();
    file.tree(1, &Rules::GOMOKU).unwrap().tree
}

fn reviewed(tree: &GameTree, nodes: u64) -> Review {
    let mut effort = Query::default();
    effort.nodes = Some(nodes);
    let mut reviewer = Reviewer::new(tree, tree.line_end(NodeId::ROOT), &effort).unwrap();
    let (mut engine, stop) = (Engine::default(), AtomicBool::new(false));
    while reviewer.step(&mut engine, &stop).unwrap().is_some() {}
    reviewer.finish()
}

/// The review, with another better line for its first blunder.
fn with_line(mut review: Review, line: &[(usize, usize)]) -> Review {
    let turn = &mut review.turns[1];
    let colors = [turn.color(), !turn.color()].into_iter().cycle();
    let stone = |(&(x, y), color)| Move {
        color,
        point: Point::new(x, y),
    };
    turn.line = line.iter().zip(colors).map(stone).collect();
    review
}

#[test]
fn another_review_replaces_the_variations_of_the_last_and_keeps_a_persons() {
    let own = TICTACTOE
        .replace(";W[ba]", "(;W[ba]")
        .replace("[cb])", "[cb])(;W[aa];B[cc]))");
    let original = tree_of(&own);
    let review = reviewed(&original, 2000);
    let mut once = original.clone();
    review.annotate(&mut once);
    // One line is new, and the other runs on from the person's.
    for line in [&[(2, 0), (0, 1), (2, 1)][..], &[(0, 2), (2, 0), (2, 2)]] {
        let mut tree = original.clone();
        with_line(review.clone(), line).annotate(&mut tree);
        let mut saved = tree_of(&tree.to_sgf());
        assert_ne!(saved.to_sgf(), once.to_sgf());
        reviewed(&saved, 2000).annotate(&mut saved);
        assert_eq!(saved.to_sgf(), once.to_sgf());
    }
    let mut tree = original.clone();
    with_line(review.clone(), &[(2, 1), (0, 1), (1, 0)]).annotate(&mut tree);
    let fork = tree.children(NodeId::ROOT).next().unwrap();
    let better = tree.children(fork).last().unwrap();
    tree.set_comment(better, "worth a look");
    review.annotate(&mut tree);
    assert!(tree.children(fork).any(|child| child == better));
    assert_eq!(tree.children(better).count(), 0);
}

#[test]
fn another_review_keeps_what_a_person_typed_around_its_remark() {
    let sgf = review("--sgf", TICTACTOE);
    let typed = sgf
        .replace("mine\ninarow: ", "inarow: too slow\nOh. inarow: ")
        .replacen(
            "held a draw.",
            "held a draw. I saw that. B2 was better.\nLater",
            1,
        )
        .replace("rate is 50%.]", "rate is 50%. Dull]");
    assert!(typed.contains("Later") && typed.contains("Dull"));
    let comments = |sgf: &str| {
        let tree = tree_of(sgf);
        let line = tree.path(tree.line_end(NodeId::ROOT)).into_iter();
        line.map(|node| tree.comment(node)).collect::<Vec<_>>()
    };
    assert_eq!(comments(&review("--sgf", &typed)), comments(&typed));
}

#[test]
fn the_variation_that_is_shown_outlasts_a_review() {
    let mut tree = tree_of(TICTACTOE);
    with_line(reviewed(&tree, 2000), &[(2, 1)]).annotate(&mut tree);
    let steps = "tree_review_step; ".repeat(9);
    let commands =
        format!("tree_upload RECORD; tree_open 1; tree_review; tree_goto 1 1; {steps}tree_view");
    let replies = gtp("--game tictactoe", &commands, &tree.to_sgf());
    assert!(
        replies.iter().all(|reply| reply.starts_with('=')),
        "{replies:?}"
    );
    assert!(
        replies[replies.len() - 1].contains(r#""move":"C2""#),
        "{replies:?}"
    );
}

#[test]
fn stones_under_an_opening_rule_are_not_judged() {
    let turns = turns("(;RU[gomoku swap2]SZ[15];B[hh];W[aa];B[hi])");
    assert_eq!(turns, [] as [Value; 0]);
}

#[test]
fn a_proof_holds_for_the_rest_of_the_line_that_it_covers() {
    // At this effort the win is proved from move 15, and not from the moves just after it.
    let game = "(;SZ[9]RU[gomoku];B[ee];W[cg];B[fe];W[de];B[ff];W[dd];B[ef];W[ed];B[fd];W[fc];B[cf]\
                ;W[df];B[dg];W[gd];B[eh];W[gb];B[ha];W[dc];B[db];W[ad];B[fh];W[fg];B[ch];W[bi];B[dh])";
    let (_, json, _) = piped(
        "review - --json --nodes 1000 --weights none",
        game.as_bytes(),
    );
    let review: Value = json.parse().unwrap();
    for turn in &review["turns"].as_array().unwrap()[14..] {
        let score = f64::from(turn["color"] == "black");
        assert!(turn["before"] == score && turn["after"] == score, "{turn}");
    }
}
