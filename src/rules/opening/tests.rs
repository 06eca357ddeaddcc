use std::collections::HashSet;

use super::*;
use crate::rules::testing::{played, point, points, rng};
use crate::rules::{Game, Rules, Symmetry};

use OpeningRule::*;

fn action(text: &str) -> Action {
    let (text, declared) = text.split_once(" declare ").unwrap_or((text, ""));
    match text.split_once(' ').unwrap_or((text, "")) {
        ("swap", _) => Action::Swap,
        ("keep", _) => Action::Keep,
        ("offer", rest) => Action::Offer(points(rest)),
        ("pick", rest) => Action::Pick(point(rest)),
        _ => Action::Place(points(text), declared.parse().ok()),
    }
}

/// The game after actions parted by commas, each led by A or B for who must be the one to act.
fn acted(rule: OpeningRule, script: &str) -> Game {
    let mut game = Game::with_opening(Rules::RENJU, rule).unwrap();
    for text in script.split(", ").filter(|text| !text.is_empty()) {
        let player = Player::BOTH[usize::from(text.starts_with('B'))];
        assert_eq!(game.player_to_act(), player, "{script}: {text}");
        match action(&text[2..]) {
            Action::Place(stones, None) if game.opening().is_done() => {
                game.play(game.position().to_move(), &stones).map(drop)
            }
            action => game.act(&action),
        }
        .unwrap_or_else(|error| panic!("{script}: {text}: {error}"));
    }
    game
}

const TEN: &str = "offer H5 H7 J5 J6 J7 J8 J9 J10 K6 K7";
const FOUR_SINGLES: &str = "A H8, B swap, A H9, B H6, A H10";

#[test]
fn legal_openings_end_with_the_right_player_as_black() {
    use Player::{First, Second};
    #[rustfmt::skip]
    let examples = [
        (Swap1, "A C3, B swap, A H8", Second),
        (Swap, "A H8 J8 L10, B swap, A J9", Second),
        (Swap2, "A H8 J8 L10, B J9 K7, A swap, B G9", First),
        (Swap2, "A H8 J8 L10, B J9 K7, A G9, B G10", Second),
        (Swap2, "A H8 J8 L10, B J9, A K7", First),
        (Pro, "A H8, B J9, A L8", First),
        (LongPro, "A H8, B J9, A M8", First),
        (Rif, "A H8 H9 H6, B H10, A offer G7 H7, B pick G7, B J9", First),
        (Yamaguchi, "A H8 H9 H7 declare 2, B swap, A H6, B offer G8 J9, A pick J9, A G7", Second),
        (Soosyrv8, "A H8 H9 J9, B J8 declare 3, A swap, B offer G7 G9 J10, A pick G7, A G8", Second),
        (Soosyrv8, "A H8 H9 J9, B J8 declare 1, A keep, A offer G7, B pick G7, B G8", First),
        (Taraguchi10, &format!("{FOUR_SINGLES}, B {TEN}, A pick K7, A J7"), Second),
        (Taraguchi10, &format!("{FOUR_SINGLES}, B swap, A D4, B swap, A A1"), Second),
    ];
    for (rule, script, black) in examples {
        let game = acted(rule, script);
        assert!(game.opening().is_done(), "{script}");
        assert_eq!(game.opening().owner(Color::Black), black, "{script}");
    }
}

#[test]
fn illegal_actions_name_their_cause_and_change_nothing() {
    let yamaguchi = "A H8 H9 H7 declare 2, B swap, A H6";
    #[rustfmt::skip]
    let examples = [
        (Swap1, "A C3, B swap", "swap", "no opening is in progress"),
        (Swap, "", "H8 J8", "the first player must place 3 stones"),
        (Swap, "", "swap", "the first player must place 3 stones"),
        (Swap, "", "H8 J8 H8", "H8 is occupied"),
        (Swap2, "A H8 J8 L10", "keep", "the second player must swap, or place 1 stone, or place 2 stones"),
        (Swap2, "A H8 J8 L10, B J9 K7", "G9 G10", "the first player must swap, or place 1 stone"),
        (Pro, "", "H9", "stone 1 must be on the centre"),
        (Pro, "A H8, B J9", "K10", "stone 3 must be outside the central 5x5"),
        (LongPro, "A H8, B J9", "L11", "stone 3 must be outside the central 7x7"),
        (Rif, "", "H8 H9 H5", "stone 3 must be within the central 5x5"),
        (Rif, "", "H8 H9 H6 declare 2", "the first player must place 3 stones"),
        (Rif, "A H8 H9 H6, B H10", "offer G7 J7", "G7 and J7 are symmetric"),
        (Rif, "A H8 H9 H6, B H10", "offer G7 G7", "G7 is offered twice"),
        (Rif, "A H8 H9 H6, B H10", "offer G7 H8", "H8 is occupied"),
        (Rif, "A H8 H9 H6, B H10, A offer G7 H7", "pick J7", "J7 is not one of the offers"),
        (Yamaguchi, "", "H8 H9 H7", "the first player must place 3 stones and declare 1 to 12"),
        (Yamaguchi, yamaguchi, "offer G8 J7", "G8 and J7 are symmetric"),
        (Yamaguchi, yamaguchi, "offer G8 J9 A1", "the second player must offer 2 fifth moves"),
        (Soosyrv8, "A H8 H9 J9", "J8 declare 9", "the second player must swap, or place 1 stone and declare 1 to 8"),
        (Soosyrv8, "A H8 H9 J9, B J8 declare 3, A swap", "offer G9 K8 J10", "G9 and K8 are symmetric"),
        (Taraguchi10, "A H8, B swap, A H9, B H6", "H12", "stone 4 must be within the central 7x7"),
        (Taraguchi10, FOUR_SINGLES, "C8", "stone 5 must be within the central 9x9"),
        (Taraguchi10, FOUR_SINGLES, &TEN[..TEN.len() - 3], "the second player must swap, or place 1 stone, or offer 10 fifth moves"),
        (Taraguchi10, &format!("{FOUR_SINGLES}, B swap"), TEN, "the first player must place 1 stone"),
    ];
    for (rule, script, illegal, cause) in examples {
        let before = acted(rule, script);
        let mut game = before.clone();
        assert_eq!(game.act(&action(illegal)).unwrap_err().to_string(), cause);
        assert_eq!(game.opening(), before.opening());
        assert_eq!(game.position(), before.position());
    }
    assert!(acted(Pro, "A H8").pass(Color::White).is_err());
    assert!(Game::with_opening(Rules::CONNECT6, Swap).is_err());
}

#[test]
fn offers_are_symmetric_about_the_stones_and_not_the_board() {
    let classes: [(&str, &[&str]); 5] = [
        ("H8 H9 H6 H10", &["G7 J7", "G8 J8", "H7"]),
        ("H8 H9 H7 H6", &["G7 G8 J7 J8"]),
        ("H8 H9 J9 J8", &["G7 K10", "G9 H10 J7 K8"]),
        ("H8 J9 K9 J8", &["G7 L10", "H10 K7"]),
        ("H8 J9 K10 J8", &["G7", "H9", "K7"]),
    ];
    for (stones, classes) in classes {
        let position = played(Rules::RENJU, stones);
        for class in classes.iter().map(|class| points(class)) {
            let like = |&other: &Point| are_symmetric(&position, class[0], other);
            let found: HashSet<Point> = position.legal_points().filter(like).collect();
            assert_eq!(found, class.into_iter().collect(), "{stones}");
        }
    }
}

#[test]
fn the_26_openings_have_their_names_in_every_orientation() {
    let direct = "Kansei H10 Keigetsu J10 Sosei K10 Kagetsu J9 Zangetsu K9 Ugetsu J8 Kinsei K8 \
        Shogetsu H7 Kyugetsu J7 Shingetsu K7 Zuisei H6 Sangetsu J6 Yusei K6";
    let indirect = "Chosei K10 Kyogetsu K9 Kosei K8 Suigetsu K7 Ryusei K6 Ungetsu J8 Hogetsu J7 \
        Rangetsu J6 Gingetsu H7 Myojo H6 Shagetsu G7 Meigetsu G6 Suisei F6";
    let rules = Rules::RENJU;
    for (letter, second, list) in [('D', "H9", direct), ('I', "J9", indirect)] {
        let words: Vec<&str> = list.split_whitespace().collect();
        for (pair, number) in words.chunks(2).zip(1..) {
            for symmetry in Symmetry::all(&rules) {
                let stones = ["H8", second, pair[1]].map(|v| symmetry.apply(&rules, point(v)));
                let expected = format!("{letter}{number} {}", pair[0]);
                assert_eq!(name(rules.centre(), stones), Some(&expected[..]));
            }
        }
    }
    assert_eq!(acted(Rif, "A H8 G7 H9").opening_name(), Some("I9 Gingetsu"));
    assert_eq!(acted(Swap, "A H7 H9 H6").opening_name(), None);
}

#[test]
fn random_actions_reach_a_playable_game_and_undo_retraces_them() {
    let mut rng = rng(1);
    let smallest = Rules::RENJU.with_size(9, 10).unwrap();
    for (rule, place) in OpeningRule::all().zip(0..) {
        assert_eq!(rule as usize, place);
        for rules in [Rules::RENJU, Rules::CARO, smallest].repeat(40) {
            let (mut game, mut trail) = (Game::with_opening(rules, rule).unwrap(), Vec::new());
            while let Some(action) = game.any_action(&mut rng) {
                trail.push(game.clone());
                game.act(&action).unwrap();
            }
            assert!(game.opening().is_done());
            trail.push(game.clone());
            let stone = game.position().legal_points().next().unwrap();
            game.play(game.position().to_move(), &[stone]).unwrap();
            while let Some(before) = trail.pop() {
                assert_eq!(game.undoable(), trail.len() as u64 + 1);
                assert!(game.undo());
                assert_eq!(game.opening(), before.opening());
                assert_eq!(game.position(), before.position());
            }
            assert!(!game.undo());
        }
    }
}

#[test]
fn each_rule_counts_its_swaps() {
    let swapless = Vec::from_iter(OpeningRule::all().filter(|rule| !rule.has_swap()));
    assert_eq!(swapless, [Free, Pro, LongPro]);
    let game = acted(Soosyrv8, "A H8 H9 J9");
    let opening = game.opening();
    assert_eq!(
        (opening.swaps_left(), opening.swaps_after(Choice::Swap)),
        (2, 1)
    );
    let game = acted(Swap2, "A H8 J8 L10");
    assert_eq!(game.opening().swaps_after(Choice::Swap), 0);
    assert_eq!(game.opening().swaps_after(Choice::Place(2, None)), 1);
    assert!(game.into_free().opening().is_done());
}

#[test]
fn pro_bars_the_five_by_five_centre_to_the_third_stone() {
    let game = acted(Pro, "A H8, B J9");
    assert_eq!(game.opening().barred(game.position()).len(), 25 - 2);
}

#[test]
fn an_action_prints_as_it_is_typed() {
    for text in ["swap", "keep", "pick G7", "offer G7 H7", "J8 declare 3"] {
        let printed = action(text).to_string();
        assert_eq!(printed.trim_start_matches("place "), text);
    }
}
