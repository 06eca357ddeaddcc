//! The engine in openings: rules, books and `inarow openings`.

use std::fs;

use inarow::engine::{Engine, Options, Watch};
use inarow::notation::{parse_action, parse_vertex, read_record_file};
use inarow::rules::{Action, Color, OpeningRule, Player, Point, Rules};

use crate::records::saved_forms;
use crate::run::inarow;
use inarow::engine::Setting;

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new(Options::default());
    for (name, value) in options {
        engine.apply(Setting::parse(name, value).unwrap()).unwrap();
    }
    engine
}

fn points(text: &str) -> Vec<Point> {
    text.split(' ')
        .map(|word| parse_vertex(word).unwrap())
        .collect()
}

#[test]
fn every_rule_is_played_to_its_end_and_the_seed_varies_it() {
    for rule in OpeningRule::all().skip(1) {
        let opening = |seed: &str, strategy, nodes| {
            let options = [("strategy", strategy), ("nodes", nodes), ("seed", seed)];
            let mut engine = engine(&options);
            engine
                .apply(Setting::parse("opening-rule", rule.name()).unwrap())
                .unwrap();
            let mut actions = Vec::new();
            while !engine.game().opening().is_done() {
                actions.push(engine.play_action(Watch::default()).unwrap());
            }
            assert!(engine.play_action(Watch::default()).is_err());
            engine.play_turn().unwrap();
            actions
        };
        let first = opening("1", "search", "1000");
        assert_eq!(opening("1", "search", "1000"), first);
        opening("1", "search", "1");
        opening("1", "random", "1");
        if rule.has_swap() {
            let is_other = |seed| opening(seed, "search", "1000") != first;
            assert!(["2", "3", "4"].into_iter().any(is_other), "{rule}");
        }
    }
}

#[test]
fn the_better_colour_is_taken() {
    for (stones, black) in [("H8 A1 J9", Player::Second), ("A1 H8 P15", Player::First)] {
        let mut engine = engine(&[("opening-rule", "swap2"), ("nodes", "5000")]);
        engine.act(&Action::Place(points(stones), None)).unwrap();
        engine.play_action(Watch::default()).unwrap();
        assert_eq!(engine.game().opening().owner(Color::Black), black);
    }
}

#[test]
fn the_fifth_move_that_is_worst_for_black_is_picked() {
    let mut engine = engine(&[("opening-rule", "rif"), ("nodes", "5000")]);
    for action in ["place H8 H9 J9", "place G7", "offer J8 A1"] {
        engine.act(&parse_action(action).unwrap()).unwrap();
    }
    assert_eq!(
        engine.play_action(Watch::default()).unwrap().to_string(),
        "pick A1"
    );
}

#[test]
fn every_offer_in_a_symmetric_position_is_a_searched_stone() {
    let mut engine = engine(&[("opening-rule", "yamaguchi"), ("nodes", "5000")]);
    for action in ["place H8 J7 J9 declare 7", "place K8"] {
        engine.act(&parse_action(action).unwrap()).unwrap();
    }
    let Action::Offer(offers) = engine.play_action(Watch::default()).unwrap() else {
        panic!("Black must offer");
    };
    let is_near = |offer: &Point| offer.x().abs_diff(8) <= 4 && offer.y().abs_diff(7) <= 4;
    assert!(offers.iter().all(is_near), "{offers:?}");
}

#[test]
fn a_book_is_followed_under_symmetry_and_transposition() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.sgf");
    // H8 J9 K8 A1 C2, with a variation, and a game on another board.
    let text = "(;GM[4]SZ[15];B[hh];W[ig](;B[jh];W[ao];B[cn])(;B[aa]))\n(;GM[4]SZ[9];B[aa])\n";
    for bytes in saved_forms(text) {
        fs::write(&path, bytes).unwrap();
        let book = path.to_str().unwrap();
        let mut engine = engine(&[("book", book), ("game", "gomoku"), ("nodes", "100")]);
        for (stones, reply) in [
            ("K8 A1 H8 J9", "C2"),
            ("H8 G9 F8 P1", "N2"),
            ("H8 J9 H10 A1", "B3"),
        ] {
            engine.clear();
            for point in points(stones) {
                engine
                    .play(engine.game().position().to_move(), &[point])
                    .unwrap();
            }
            let decision = engine.play_turn().unwrap();
            assert_eq!((decision.turn, decision.analysis), (points(reply), None));
            assert!(engine.play_turn().unwrap().analysis.is_some());
        }
    }
}

#[test]
fn a_turn_that_the_book_only_starts_is_searched_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.txt");
    fs::write(&path, "C2 A1\n").unwrap();
    let mut engine = engine(&[("book", path.to_str().unwrap()), ("nodes", "100")]);
    engine.play(Color::Black, &points("C2")).unwrap();
    let turn = engine.play_turn().unwrap().turn;
    assert_eq!((turn.len(), turn[0]), (2, points("A1")[0]));
    fs::write(&path, "\n").unwrap();
    assert!(
        engine
            .apply(Setting::parse("book", path.to_str().unwrap()).unwrap())
            .is_err()
    );
}

#[test]
fn even_openings_are_a_file_that_a_match_reads() {
    let folder = tempfile::tempdir().unwrap();
    let make = |flags: &str| inarow(folder.path(), &format!("openings --seed 1 --game {flags}"));
    let path = folder.path().join("even.txt");
    fs::write(
        &path,
        make("connect6 --count 1 --stones 4..6 --margin 0.2").unwrap(),
    )
    .unwrap();
    let opening = read_record_file(&path, &Rules::CONNECT6).unwrap();
    assert_eq!((opening.games, opening.game.moves().len()), (1, 5));
    for (flags, cause) in [
        (
            "connect6 --count 1 --stones 4",
            "no turn of this game ends after 4 to 4",
        ),
        ("gomoku --count 1 --stones 5..3", "from 5 to 312"),
        (
            "tictactoe --count 4 --stones 1",
            "different even openings were found",
        ),
    ] {
        assert!(make(flags).unwrap_err().contains(cause), "{flags}");
    }
}

#[test]
fn the_built_in_book_opens_each_game_at_full_strength_only() {
    let reason = |flags: &str, commands: &str| {
        let replies = crate::run::gtp(
            &format!("--nodes 500 {flags}"),
            &format!("{commands}; explain plain"),
            "",
        );
        replies.last().unwrap().contains("follows the book")
    };
    for game in ["connect6", "gomoku", "gomoku-standard", "renju"] {
        assert!(
            reason(&format!("--game {game}"), "genturn b; genturn w"),
            "{game}"
        );
    }
    assert!(!reason("--book none", "genturn b; genturn w"));
    assert!(!reason("--level 5", "genturn b; genturn w"));
}
