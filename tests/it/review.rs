//! `inarow review`, and the reviewer behind it.

use std::sync::atomic::AtomicBool;

use inarow::engine::{Engine, Options, Query, Watch};
use inarow::notation::{Collection, GameTree, NodeId, RecordInfo};
use inarow::rules::{Game, Point, Rules};
use inarow::study::{Mark, Reviewer};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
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

/// A self-play game in which one turn was thrown away on the board's edge, and the index of its
/// first stone. `None` unless the mover stood at 40% to 80% before it and went on to lose.
fn planted(game: &str, rng: &mut Xoshiro256PlusPlus) -> Option<(Game, usize)> {
    let mut options = Options::default();
    let seed = rng.random::<u64>().to_string();
    for (name, value) in [("game", game), ("nodes", "10000"), ("seed", &seed)] {
        options.set(name, value).unwrap();
    }
    let (rules, query) = (*options.rules(), Query::within(&options));
    let mut engine = Engine::new(options);
    let centre = rules.centre();
    let ring = |p: &Point| p.x().abs_diff(centre.x()).max(p.y().abs_diff(centre.y()));
    for point in rules.points().filter(|p| ring(p) <= 4).sample(rng, 3) {
        engine
            .play(engine.game().position().to_move(), &[point])
            .ok()?;
    }
    for _ in 0..rng.random_range(3..16) {
        engine.play_turn().ok()?;
    }
    let position = engine.game().position().clone();
    let mover = position.to_move();
    let rate = engine
        .query(mover, &query, Watch::default())
        .ok()?
        .analysis?
        .win_rate();
    let edge: Vec<Point> = position
        .legal_points()
        .filter(|p| ring(p) == centre.x())
        .collect();
    let wasted: Vec<Point> = edge.sample(rng, position.stones_left()).copied().collect();
    (0.4..=0.8)
        .contains(&rate)
        .then(|| engine.play(mover, &wasted).ok())??;
    while engine.play_turn().is_ok() {}
    let has_lost = engine.game().position().outcome()?.winner() == Some(!mover);
    has_lost.then(|| (engine.game().clone(), position.stone_count()))
}

/// The figures in docs/review.md. `SEED` draws other games.
#[test]
#[ignore = "takes minutes"]
fn planted_blunders_are_found() {
    let seed = std::env::var("SEED").map_or(1, |text| text.parse().unwrap());
    let (mut rng, mut total) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0);
    for name in ["connect6", "gomoku", "gomoku-standard", "renju"] {
        let (mut blunders, mut marked, mut others, mut turns) = (0, 0, 0, 0);
        for (game, at) in std::iter::repeat_with(|| planted(name, &mut rng))
            .flatten()
            .take(25)
        {
            let tree = GameTree::from_game(&game, &RecordInfo::default());
            let end = tree.line_end(NodeId::ROOT);
            let mut reviewer = Reviewer::new(&tree, end, &Query::default()).unwrap();
            let mut engine = Engine::default();
            while let Some(turn) = reviewer.step(&mut engine, &AtomicBool::new(false)).unwrap() {
                let is_blunder = usize::from(turn.mark == Some(Mark::Blunder));
                if turn.at == at {
                    blunders += is_blunder;
                    marked += usize::from(turn.mark.is_some());
                } else if turn.at >= 3 {
                    (others, turns) = (others + is_blunder, turns + 1);
                }
            }
        }
        println!(
            "{name}: of 25 planted, {blunders} are blunders and {marked} have a mark; \
             of the engine's {turns} turns, {others} are blunders"
        );
        total += blunders;
    }
    assert!(total >= 90, "{total}");
}
