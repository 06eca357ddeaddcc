use std::collections::HashSet;

use super::*;
use crate::rules::Color::{Black, White};
use crate::rules::Point;
use crate::rules::Rules;
use crate::rules::testing::{arranged, played, random_rules, rng};
use crate::search::Settings;

fn decide(kind: StrategyKind, position: &Position, nodes: u64, seed: u64) -> Decision {
    let settings = Settings {
        hash_mb: 1,
        ..Settings::default()
    };
    kind.decide(
        &mut Searching::new(&settings),
        position,
        &mut Request::of_nodes(nodes, &mut rng(seed)),
    )
}

fn reason(kind: StrategyKind, position: &Position) -> String {
    decide(kind, position, 200_000, 0).reason.to_string()
}

#[test]
fn every_strategy_finishes_legal_games_under_any_rules() {
    let mut rng = rng(10);
    let kinds = [
        StrategyKind::Search,
        StrategyKind::Rules,
        StrategyKind::Lines,
        StrategyKind::Random,
    ];
    for (seed, kind) in (0..40).zip(kinds.into_iter().cycle()) {
        let mut position = Position::new(random_rules(&mut rng, 8));
        while position.outcome().is_none() {
            let (mover, turn) = (position.to_move(), decide(kind, &position, 300, seed).turn);
            if turn.is_empty() {
                position.pass().unwrap();
            }
            turn.iter()
                .for_each(|&point| position.place(point).unwrap());
            assert!(position.outcome().is_some() || position.to_move() != mover);
        }
    }
}

#[test]
fn random_reaches_every_empty_point() {
    let position = played(Rules::TICTACTOE, "B2 A1");
    let choose = |seed| decide(StrategyKind::Random, &position, 1, seed).turn[0];
    let chosen: HashSet<Point> = (0..100).map(choose).collect();
    assert_eq!(chosen, position.legal_points().collect());
}

#[test]
fn rules_and_lines_finish_then_block_then_take_the_centre() {
    for kind in [StrategyKind::Rules, StrategyKind::Lines] {
        let tell = |moves| reason(kind, &played(Rules::TICTACTOE, moves));
        assert_eq!(tell("A1 C1 A2 C2"), "A3 completes a line.");
        assert_eq!(
            tell("A1 C1 A2"),
            "A3 blocks a line that the opponent could finish."
        );
        assert_eq!(tell("A1"), "B2 takes the centre.");
    }
}

#[test]
fn lines_hinders_the_opponent_before_it_builds() {
    let tell = |black, white| {
        reason(
            StrategyKind::Lines,
            &arranged(Rules::GOMOKU, black, white, Black),
        )
    };
    assert!(tell("H8 H9 H10", "C3 D3").ends_with("most advanced open line (2 stones)."));
    assert!(tell("H8 H9", "").ends_with("extends the best open line (2 stones)."));
}

#[test]
fn the_search_says_what_it_found() {
    let tell = |black, white, color| {
        reason(
            StrategyKind::Search,
            &arranged(Rules::CONNECT6, black, white, color),
        )
    };
    assert_eq!(tell("A1 B1 C1 D1", "", Black), "E1 and F1 complete a line.");
    assert_eq!(
        tell("D5 E5 F5 A19 A18 A17", "", Black),
        "Forced win in 2 turns, starting with a triple threat on row 5 and column A."
    );
    assert_eq!(
        tell("D5 E5 F5 G5 A19 A18 A17 A16", "", White),
        "The opponent has a forced win within 1 turn, whatever is played."
    );
    assert_eq!(
        tell("D5 E5 F5 G5 H5", "", White),
        "C5 and J5 block a double threat and are the only turn that is not proved to lose."
    );
}

#[test]
fn small_boards_are_played_with_the_solver() {
    let rules = Rules::new(4, 4, 4, 1, 1).unwrap();
    let reason = reason(StrategyKind::Search, &Position::new(rules));
    assert!(
        reason.ends_with("keeps the draw that best play gives."),
        "{reason}"
    );
}
