//! What a program that depends on the crate can do.

use std::collections::HashSet;
use std::time::Duration;

use inarow::engine::{
    Engine, Options, Query, ReasonKind, Setting, StrategyKind, Threats, Value, Watch, Weights,
};
use inarow::notation::{parse_vertex, vertices};
use inarow::rules::{Color, OpeningRule, Rules};

use crate::records::read_record;
use crate::run::piped;

fn engine_after(moves: &str, rules: Rules) -> Engine {
    let mut engine = Engine::new(Options::of([Setting::Nodes(Some(100_000))]).unwrap());
    engine.load(read_record(moves.as_bytes(), &rules).unwrap().game);
    engine
}

fn hint(engine: &mut Engine) -> Result<inarow::engine::Decision, inarow::engine::EngineError> {
    let color = engine.game().position().to_move();
    engine.hint_with(color, &Query::default(), Watch::default())
}

#[test]
fn a_typed_setting_does_what_its_text_does() {
    let half = Duration::from_millis(500);
    let mut options = Options::default();
    for (setting, text) in [
        (Setting::Game(Rules::CARO), "caro"),
        (Setting::Size(9, 11), "9x11"),
        (Setting::OpeningRule(OpeningRule::LongPro), "long-pro"),
        (Setting::Strategy(StrategyKind::Lines), "lines"),
        (Setting::Level(2), "2"),
        (Setting::MoveTime(Some(half)), "0.5"),
        (Setting::Nodes(Some(7)), "7"),
        (Setting::Seed(Some(8)), "8"),
        (Setting::Threads(3), "3"),
        (Setting::Hash(4), "4"),
        (Setting::Weights(Weights::NONE), "none"),
        (Setting::Book(None), "none"),
        (Setting::Lag(half), "0.5"),
        (Setting::Ponder(true), "true"),
        (Setting::FreeOrder(true), "true"),
    ] {
        assert_eq!(Setting::parse(setting.name(), text).as_ref(), Ok(&setting));
        options.apply(setting).unwrap();
    }
    assert_eq!(
        (options.level(), options.threads(), options.hash_mib()),
        (2, 3, 4)
    );
    assert_eq!(
        (options.move_time(), options.nodes(), options.seed()),
        (Some(half), Some(7), Some(8))
    );
    for setting in [
        Setting::Size(2, 9),
        Setting::Level(0),
        Setting::MoveTime(Some(Duration::ZERO)),
        Setting::Nodes(Some(0)),
        Setting::Threads(0),
        Setting::Hash(usize::MAX),
        Setting::Lag(Duration::MAX),
    ] {
        let before = format!("{options:?}");
        assert!(options.apply(setting.clone()).is_err(), "{setting:?}");
        assert_eq!(format!("{options:?}"), before);
    }
}

#[test]
fn one_search_can_have_its_own_limit_and_barred_points() {
    let mut engine = engine_after("H8 J9 K7", Rules::GOMOKU);
    let mut query = Query::default();
    query.nodes = Some(500);
    let first = engine
        .hint_with(Color::White, &query, Watch::default())
        .unwrap();
    assert!(first.analysis.unwrap().nodes < 5000);
    query.avoid = first.turn;
    let second = engine
        .play_turn_with(Color::White, &query, Watch::default())
        .unwrap();
    assert_ne!(second.turn, query.avoid);
    assert_eq!(engine.options().nodes(), Some(100_000));
}

#[test]
fn values_reasons_and_threats_are_data() {
    let mut engine = engine_after("B2 B3 A3", Rules::TICTACTOE);
    let threats = Threats::of(engine.game().position(), Color::Black);
    assert_eq!((threats.count, vertices(threats.points)), (1, "C1".into()));
    let moves = engine.solve_moves(None, Watch::default()).moves;
    assert!(moves.len() == 6 && moves.iter().all(|m| m.value == Some(Value::Loss)));
    engine
        .play(Color::White, &[parse_vertex("C1").unwrap()])
        .unwrap();
    assert_eq!(
        hint(&mut engine).unwrap().reason.kind(),
        ReasonKind::Proved(Value::Win)
    );
}

#[test]
fn transposed_positions_are_one_key() {
    let position = |moves| engine_after(moves, Rules::GOMOKU).game().position().clone();
    assert_eq!(
        HashSet::from(["H8 J9 K7", "K7 J9 H8", "J9 H8 K7"].map(position)).len(),
        2
    );
}

#[test]
fn values_go_through_serde_and_bad_ones_are_refused() {
    use inarow::engine::Analysis;
    use inarow::rules::{Game, Move, Point};
    use serde_json::{from_str, from_value, json, to_value};

    let rules = Rules::GOMOKU_STANDARD.with_size(9, 11).unwrap();
    let mut engine =
        Engine::new(Options::of([Setting::Game(rules), Setting::Nodes(Some(500))]).unwrap());
    engine
        .play(Color::Black, &[parse_vertex("E5").unwrap()])
        .unwrap();
    let moves: Vec<Move> = engine.game().moves().collect();
    assert_eq!(
        to_value((rules, moves)).unwrap(),
        json!(["mnk:9,11,5,exact", [{"color": "black", "point": "E5"}]])
    );
    let analysis = hint(&mut engine).unwrap().analysis.unwrap();
    let (game, read): (Game, Analysis) =
        from_value(to_value((engine.game(), &analysis)).unwrap()).unwrap();
    assert_eq!(
        (game.position(), read),
        (engine.game().position(), analysis)
    );
    assert!(from_str::<Point>(r#""I8""#).is_err() && from_str::<Rules>(r#""mnk:3,3,4""#).is_err());
}

#[test]
fn the_completions_and_the_manual_cover_the_subcommands() {
    for (flags, words) in [
        ("--completions bash", "--opening-rule"),
        ("--manual", "INAROW TRAIN FIT"),
    ] {
        let (succeeds, text, _) = piped(flags, b"");
        assert!(succeeds && text.contains(words), "{flags}");
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn threads_that_do_not_fit_in_memory_are_refused() {
    let script = r#"ulimit -v 1000000; echo genturn b | "$0" --threads 256"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_inarow")])
        .output()
        .unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(error.contains("cannot spare 4336 MiB"), "{error}");
}
