use std::collections::HashSet;

use rand::seq::IteratorRandom;

use super::testing::{arranged, played, point, points, random_rules, rng};
use super::*;
use Color::{Black, White};

/// Finds a winner by reading every maximal run on the board.
fn naive_winner(position: &Position) -> Option<Color> {
    let rules = position.rules();
    let at = |x: isize, y: isize| position.stone_at(rules.point(x as usize, y as usize)?);
    rules.points().find_map(|start| {
        let (x, y) = (start.x() as isize, start.y() as isize);
        let color = at(x, y)?;
        let exact = match rules.win_rule() {
            WinRule::Overline | WinRule::CaroOverline => false,
            WinRule::Exact | WinRule::Caro => true,
            WinRule::Renju => color == Black,
        };
        let wins = [(1, 0), (0, 1), (1, 1), (-1, 1)].iter().any(|(dx, dy)| {
            let run = (0..).take_while(|i| at(x + i * dx, y + i * dy) == Some(color));
            let run = run.count();
            let ends = [-1, run as isize].map(|i| at(x + i * dx, y + i * dy));
            let is_blocked = rules.ends_block() && ends == [Some(!color); 2];
            ends[0] != Some(color) && (run == rules.k() && !is_blocked || run > rules.k() && !exact)
        });
        wins.then_some(color)
    })
}

#[test]
fn random_games_agree_with_a_naive_scanner_and_undo_retraces_them() {
    let mut rng = rng(1);
    for _ in 0..300 {
        let rules = random_rules(&mut rng, 13);
        let mut game = Game::new(rules);
        let mut seen = Vec::new();
        while let Some(point) = game.position().legal_points().choose(&mut rng) {
            let before = game.position().clone();
            assert_eq!(
                (before.to_move(), before.stones_left()),
                rules.turn_at(seen.len())
            );
            game.play(before.to_move(), &[point]).unwrap();
            seen.push(before);
            let outcome = game.position().outcome();
            let winner = naive_winner(game.position());
            assert_eq!(outcome.and_then(Outcome::winner), winner, "{game:?}");
            assert_eq!(
                outcome.is_some(),
                winner.is_some() || seen.len() == rules.area()
            );
        }
        if let Some(Outcome::Win(color, line)) = game.position().outcome() {
            let held = |point| game.position().stone_at(point) == Some(color);
            assert!(line.points().all(held) && line.points().count() >= rules.k());
        }
        while let Some(before) = seen.pop() {
            assert!(game.undo());
            assert_eq!(game.position(), &before);
        }
        assert!(!game.undo());
    }
}

#[test]
fn a_set_up_with_real_counts_equals_the_played_position() {
    let mut rng = rng(2);
    for stones in 0..200 {
        let rules = random_rules(&mut rng, 9);
        let position = testing::random_position(&mut rng, rules, stones % 20);
        let stones: Vec<_> = rules
            .points()
            .filter_map(|point| Some((position.stone_at(point)?, point)))
            .collect();
        assert_eq!(Position::setup(rules, &stones), Ok(position));
    }
}

#[test]
fn after_an_impossible_set_up_either_colour_starts_a_whole_turn() {
    let stones = [(Black, point("A1")), (Black, point("B1"))];
    let mut game = Game::setup(Rules::CONNECT6, &stones).unwrap();
    assert_eq!(game.position().to_move(), Black);
    assert_eq!(game.play(White, &points("C3 C4")), Ok(2));
    assert_eq!(
        game.play(White, &points("C5")),
        Err(MoveError::OutOfTurn(Black))
    );
}

#[test]
fn bad_set_ups_name_their_cause() {
    let setup = |black: &str, white: &str| {
        let black = points(black).into_iter().map(|p| (Black, p));
        let white = points(white).into_iter().map(|p| (White, p));
        Position::setup(Rules::TICTACTOE, &black.chain(white).collect::<Vec<_>>())
    };
    assert_eq!(setup("D1", ""), Err(SetupError::OffBoard(point("D1"))));
    assert_eq!(setup("A1", "A1"), Err(SetupError::Repeated(point("A1"))));
    assert_eq!(setup("A1 A2 A3", "B1 B2 B3"), Err(SetupError::TwoWinners));
}

#[test]
fn a_turn_is_placed_whole_or_not_at_all() {
    let mut game = Game::from(played(Rules::CONNECT6, "K10"));
    let before = game.position().clone();
    for (stones, error) in [
        ("A1 K10", MoveError::Occupied(point("K10"))),
        ("A1 A1", MoveError::Occupied(point("A1"))),
        ("A1 U1", MoveError::OffBoard(point("U1"))),
        ("A1 A2 A3", MoveError::TooMany(White, 2)),
        ("", MoveError::NoStones),
    ] {
        assert_eq!(game.play(White, &points(stones)), Err(error));
        assert_eq!((game.position(), game.undoable()), (&before, 0));
    }
}

#[test]
fn a_stone_after_the_winning_one_is_dropped() {
    let position = arranged(Rules::CONNECT6, "A1 B1 C1 D1 E1", "", Black);
    let mut game = Game::from(position);
    assert_eq!(game.play(Black, &points("F1 T19")), Ok(1));
    assert_eq!(game.last_turn(), points("F1"));
}

#[test]
fn filler_passes_change_nothing_but_take_an_undo() {
    let mut game = Game::from(played(Rules::CONNECT6, "K10"));
    assert_eq!(game.pass(Black), Err(MoveError::OutOfTurn(White)));
    assert_eq!(game.pass(White), Err(MoveError::CannotPass(White)));
    game.play(White, &points("A1")).unwrap();
    assert_eq!(game.pass(Black), Ok(Pass::Filler));
    game.play(White, &points("A2")).unwrap();
    assert_eq!((game.last_turn(), game.undoable()), (points("A1 A2"), 3));
    for stones in [2, 2, 1] {
        game.undo();
        assert_eq!(game.position().stone_count(), stones);
    }
}

#[test]
fn free_order_starts_a_whole_turn_and_undoes_cleanly() {
    let mut game = Game::from(played(Rules::CONNECT6, "K10 A1"));
    game.set_free_order(true);
    let before = game.position().clone();
    game.play(Black, &points("B2")).unwrap();
    let position = game.position();
    assert_eq!((position.to_move(), position.stones_left()), (Black, 1));
    game.undo();
    assert_eq!(game.position(), &before);
}

#[test]
fn two_renju_passes_in_a_row_draw() {
    let mut game = Game::new(Rules::RENJU);
    assert_eq!(game.pass(Black), Ok(Pass::Real));
    game.play(White, &points("H8")).unwrap();
    game.pass(Black).unwrap();
    assert_eq!(game.position().outcome(), None);
    game.pass(White).unwrap();
    assert_eq!(game.position().outcome(), Some(Outcome::Draw));
}

#[test]
fn six_in_a_row_depends_on_the_win_rule() {
    let (row, gap) = ("C3 D3 E3 G3 H3", point("F3"));
    let result = |mut position: Position| {
        position.place(gap)?;
        Ok(position.outcome().and_then(Outcome::winner))
    };
    let black = |rules| result(arranged(rules, row, "", Black));
    assert_eq!(black(Rules::GOMOKU), Ok(Some(Black)));
    assert_eq!(black(Rules::GOMOKU_STANDARD), Ok(None));
    assert_eq!(
        black(Rules::RENJU),
        Err(MoveError::Forbidden(gap, Foul::Overline))
    );
    assert_eq!(
        result(arranged(Rules::RENJU, "", row, White)),
        Ok(Some(White))
    );
}

#[test]
fn in_caro_only_two_adjacent_stones_block_a_five() {
    for (row, overline_wins, exact_wins) in [
        (".XXXXX.", true, true),
        ("OXXXXX.", true, true),
        ("OXXXXX.O", true, true),
        ("XXXXXO", true, true),
        ("OXXXXXO", false, false),
        (".XXXXXX.", true, false),
        ("OXXXXXXO", true, false),
    ] {
        let of = |symbol| row.match_indices(symbol).map(|(x, _)| Point::at(x, 7));
        let words = |points: Vec<Point>| {
            points
                .iter()
                .map(Point::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let wins = |rules| {
            let black = words(of('X').filter(|point| point.x() != 3).collect());
            let mut position = arranged(rules, &black, &words(of('O').collect()), Black);
            position.place(point("D8")).unwrap();
            position.outcome().is_some()
        };
        let found = (wins(Rules::CARO_OVERLINE), wins(Rules::CARO));
        assert_eq!(found, (overline_wins, exact_wins), "{row}");
    }
    assert_eq!(Rules::CONNECT6.with_caro(), Err(RulesError::Caro));
    assert_eq!(Rules::RENJU.with_caro(), Err(RulesError::Caro));
}

#[test]
fn renju_fouls_follow_the_rif_text() {
    for (black, white, at, foul) in [
        ("F8 G8 H6 H7", "", "H8", Some(Foul::DoubleThree)),
        ("F8 G8 H6 H7", "E8", "H8", None),
        ("E8 F8 G8 H5 H6 H7", "D8 H4", "H8", Some(Foul::DoubleFour)),
        ("E8 G8 J8 L8", "", "H8", Some(Foul::DoubleFour)),
        ("E8 F8 G8 H6 H7", "", "H8", None),
        // A five outranks the overline in column H.
        ("D8 E8 F8 G8 H5 H6 H7 H9 H10", "", "H8", None),
        // Row 5 extends only at D5, which makes a five, so it is no three.
        ("C5 E5 F4 F6 D6 D7 D8 D9", "D10", "F5", None),
        // Row 5 extends only at D5, which is an overline.
        ("C5 E5 F4 F6 D3 D4 D6 D7 D8", "", "F5", None),
    ] {
        let position = arranged(Rules::RENJU, black, white, Black);
        assert_eq!(position.foul_at(point(at)), foul, "{black} at {at}");
    }
}

#[test]
fn rules_outside_the_limits_are_refused() {
    assert_eq!(Rules::new(2, 9, 3, 1, 1), Err(RulesError::Side));
    assert_eq!(Rules::new(9, 26, 3, 1, 1), Err(RulesError::Side));
    assert_eq!(Rules::new(25, 25, 13, 1, 1), Err(RulesError::Length));
    assert_eq!(Rules::new(4, 5, 6, 1, 1), Err(RulesError::LineTooLong(6)));
    assert_eq!(Rules::new(9, 9, 3, 3, 1), Err(RulesError::Stones));
    assert_eq!(Rules::new(9, 9, 6, 1, 5), Err(RulesError::Stones));
    assert_eq!(
        Rules::CONNECT6.with_win_rule(WinRule::Renju),
        Err(RulesError::Renju)
    );
}

#[test]
fn symmetries_are_distinct_and_stay_on_the_board() {
    for (rules, count) in [
        (Rules::CONNECT6, 8),
        (Rules::new(7, 5, 4, 1, 1).unwrap(), 4),
    ] {
        let images: HashSet<_> = Symmetry::all(&rules)
            .map(|symmetry| symmetry.apply(&rules, point("B1")))
            .filter(|&image| rules.contains(image))
            .collect();
        assert_eq!(images.len(), count);
    }
}

#[test]
fn a_dilated_set_has_the_square_around_each_member() {
    let mut set: PointSet = points("C3 H8 K10").into_iter().collect();
    set.remove(point("K10"));
    let dilated = set.dilated(&[0b001, 0b000, 0b110]);
    assert_eq!(Vec::from_iter(dilated.iter()), points("B2 C4 D4 G7 H9 J9"));
    assert_eq!(set.dilated(&[0, 0, 0b100, 0, 0]), set);
}

#[test]
fn what_follows_from_each_win_rule() {
    let exact = Rules::GOMOKU.with_win_rule(WinRule::Exact).unwrap();
    let caro = Rules::GOMOKU.with_caro().unwrap();
    for (rules, can_steal, ends_matter) in [
        (Rules::GOMOKU, true, false),
        (Rules::CONNECT6, false, false),
        (Rules::RENJU, false, false),
        (exact, false, true),
        (caro, false, true),
    ] {
        assert_eq!(Position::new(rules).can_steal(), can_steal);
        assert_eq!(rules.ends_matter(), ends_matter);
        assert!(!played(rules, "H8 J9").can_steal());
        let small = rules.with_size(9, 9).unwrap();
        assert_eq!(small.same_game(&Rules::GOMOKU), rules == Rules::GOMOKU);
    }
}

#[test]
fn a_foul_is_listed_and_named_and_one_stone_can_overrule_it() {
    let position = arranged(Rules::RENJU, "F8 G8 H6 H7", "", Black);
    assert_eq!(position.forbidden_points(), points("H8"));
    let foul = position.foul_at(point("H8")).unwrap();
    assert_eq!(foul.to_string(), "double three");
    let (black, empty) = (position.stones(Black), position.empty());
    let overruling = renju::overruling(black, &empty, point("H8"), White);
    assert_eq!(Vec::from_iter(overruling.iter()), points("H5 E8 J8 H9"));
}

#[test]
fn a_point_can_become_a_foul_only_with_room_for_two_fives_or_a_six() {
    for (white, expected) in [
        ("", true),
        ("A6 F1 B2", true),
        ("A6 B1 B2", false),
        ("A7 B1 B2", true),
        ("A5 E1 E5", false),
    ] {
        let white = points(white).into_iter().collect();
        let found = renju::could_become_foul(&Rules::RENJU, &white, point("A1"));
        assert_eq!(found, expected, "{white:?}");
    }
}

#[test]
fn a_turn_ends_with_its_last_stone_or_when_the_other_colour_moves() {
    let mut game = Game::new(Rules::CONNECT6);
    game.set_free_order(true);
    for (color, stones) in [
        (Black, "A1"),
        (White, "C1"),
        (Black, "E1 G1"),
        (Black, "J1"),
    ] {
        game.play(color, &points(stones)).unwrap();
        assert_eq!(game.last_turn(), points(stones));
        assert_eq!(game.position().turn_length(), 2);
    }
}

#[test]
fn applied_moves_name_an_opening_in_renju_alone() {
    for (rules, name) in [(Rules::RENJU, Some("D4 Kagetsu")), (Rules::GOMOKU, None)] {
        let mut game = Game::new(rules);
        for point in points("H8 H9 J9").into_iter().map(Some) {
            let color = game.position().to_move();
            game.apply(Move { color, point }).unwrap();
        }
        assert_eq!(game.opening_name(), name);
    }
}
