//! Certificates, trees, parts and saved states against exhaustive search and the checker.

use std::io::{Read, Seek};

use rand::seq::IndexedRandom;

use super::*;
use crate::notation::{GameTree, NodeId, move_word};
use crate::proof::{LEMMA_MIB, ProofError, Verified, verify};
use crate::rules::Game;
use crate::search::{Only, ShortestWin};

fn certificate(solver: &mut Solver, position: &Position) -> String {
    let value = solve(solver, position, None).value.unwrap();
    let mut file = tempfile::tempfile().unwrap();
    let written = solver.certify(
        position,
        (&[], value),
        file.try_clone().unwrap(),
        order(None),
    );
    written.unwrap_or_else(|error| panic!("{error}: {position:?}"));
    let mut text = String::new();
    file.rewind().unwrap();
    file.read_to_string(&mut text).unwrap();
    text
}

pub(super) fn checked(text: &str) -> Result<Verified, ProofError> {
    verify(&mut text.as_bytes(), LEMMA_MIB)
}

pub(super) fn verified(text: &str) -> Verified {
    checked(text).unwrap_or_else(|error| panic!("{error}\n{text:.3000}"))
}

fn minimax(position: &Position) -> Value {
    Exhaustive::new(position).value(position, position.to_move())
}

/// A small position of either kind.
fn any_endgame(rng: &mut Xoshiro256PlusPlus, most_empty: usize) -> Position {
    loop {
        let (rules, empty) = (random_rules(rng, 7), rng.random_range(3..=most_empty));
        let kind = [endgame, contested][rng.random_range(0..2)];
        if let Some(position) = kind(rng, rules, empty) {
            return position;
        }
    }
}

#[test]
fn the_certificate_of_a_random_endgame_verifies() {
    let (mut rng, mut solver, mut all) = (rng(4), solver(1, 1), String::new());
    for _ in 0..1500 * THOROUGHNESS {
        let position = any_endgame(&mut rng, 18);
        let text = certificate(&mut solver, &position);
        let proved = verified(&text);
        assert_eq!(
            Board::new(&proved.position).key(),
            Board::new(&position).key()
        );
        if position.empty().len() <= 6 {
            assert_eq!(proved.value, minimax(&position), "{text}");
        }
        all += &text;
    }
    let steps = "play reply block skip end see hold potential pairing pairs dominated";
    for step in steps.split(' ') {
        assert!(all.contains(&format!("{{\"{step}\"")), "no {step}");
    }
}

#[test]
fn whole_small_games_have_certificates() {
    let renju = Position::new(Rules::RENJU.with_size(5, 5).unwrap());
    let connect6 = Position::new(Rules::CONNECT6.with_size(7, 7).unwrap());
    for (position, value) in [
        (mnk(3, 3, 3), Value::Draw),
        (mnk(5, 5, 4), Value::Draw),
        (mnk(6, 5, 4), Value::Win),
        (renju, Value::Draw),
        (connect6, Value::Draw),
    ] {
        assert_eq!(
            verified(&certificate(&mut solver(1, 2), &position)).value,
            value
        );
    }
}

/// Changes the claimed value or the position, and then perhaps a few steps.
fn mutated(rng: &mut Xoshiro256PlusPlus, text: &str, position: &Position) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let mut header: serde_json::Value = serde_json::from_str(&lines[0]).unwrap();
    let points: Vec<Point> = position.rules().points().collect();
    let any_point = |rng: &mut Xoshiro256PlusPlus| move_word(points.choose(rng).copied());
    let sides = ["black", "white"];
    match rng.random_range(0..4) {
        0 => {
            let value = *[Value::Loss, Value::Draw, Value::Win].choose(rng).unwrap();
            header["value"] = value.name().into();
            // Each claim is given one of the proofs that the file has.
            let steps = lines.split_off(2);
            let proofs: Vec<&[String]> = steps.split(|line| line.contains("claim")).collect();
            lines.truncate(1);
            for claimant in value.claimants(position.to_move()) {
                lines.push(format!(r#"{{"claim":"{}"}}"#, claimant.name()));
                lines.extend_from_slice(proofs.choose(rng).unwrap());
            }
        }
        _ if header["setup"].is_null() => {}
        1 => header["setup"]["to_move"] = (*sides.choose(rng).unwrap()).into(),
        kind => {
            let moved = any_point(rng);
            let owner = (kind == 2).then(|| *sides.choose(rng).unwrap());
            for side in sides {
                let old = header["setup"][side].as_str().unwrap().split(' ');
                let added = (owner == Some(side)).then_some(&moved[..]);
                let new: Vec<&str> = old.filter(|&word| word != moved).chain(added).collect();
                header["setup"][side] = new.join(" ").into();
            }
        }
    }
    lines[0] = header.to_string();
    for _ in 0..rng.random_range(0..3) {
        let (at, from) = (
            rng.random_range(1..lines.len()),
            rng.random_range(1..lines.len()),
        );
        match rng.random_range(0..4) {
            0 if lines.len() > 2 => drop(lines.remove(at)),
            1 => lines.insert(at, lines[from].clone()),
            2 => {
                let (from, to) = (any_point(rng), any_point(rng));
                lines[at] = lines[at].replace(&from, &to);
            }
            _ => {
                let stock = [
                    r#"{"end":null}"#,
                    r#"{"hold":null}"#,
                    r#"{"potential":null}"#,
                    r#"{"steal":null}"#,
                ];
                lines[at] = (*stock.choose(rng).unwrap()).to_owned();
            }
        }
    }
    lines.join("\n")
}

#[test]
fn no_mutation_proves_a_value_that_minimax_denies() {
    let (mut rng, mut solver) = (rng(5), solver(1, 1));
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..300 * THOROUGHNESS {
        let position = any_endgame(&mut rng, 7);
        let text = certificate(&mut solver, &position);
        let mut seen = std::collections::HashSet::new();
        for _ in 0..40 {
            let mutant = mutated(&mut rng, &text, &position);
            let Ok(Verified {
                position, value, ..
            }) = checked(&mutant)
            else {
                refused += 1;
                continue;
            };
            if seen.insert(mutant.lines().next().unwrap().to_owned()) {
                assert_eq!(value, minimax(&position), "{mutant}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 500 && refused > 5000, "{accepted} {refused}");
}

/// Wins by threes in Renju for Black and in Gomoku for White, and one by single threats.
fn open_wins() -> [Position; 3] {
    [
        played(Rules::RENJU, "H8 G8 J9 G9 G7 K10 H6 H7 J6 G6"),
        played(Rules::GOMOKU, "A1 H8 P1 J8 A15 H9 P15"),
        played(Rules::CONNECT6, "K10 G10 K8 J10 L12 H9 J8 M8 M10"),
    ]
}

#[test]
fn wins_on_open_boards_have_certificates_and_trees() {
    for position in open_wins() {
        let (solver, winner) = (&mut solver(16, 1), position.to_move());
        assert_eq!(verified(&certificate(solver, &position)).value, Value::Win);
        let mut tree = GameTree::from_game(&Game::from(position.clone()), &Default::default());
        assert!(solver.grow_tree(&position, winner, (&mut tree, NodeId::ROOT), order(None)));
        assert!(tree.has_variations());
        for leaf in tree.nodes().filter(|&node| tree.line_end(node) == node) {
            let outcome = tree.replay(leaf).unwrap().game.position().outcome();
            let is_won = outcome.and_then(|outcome| outcome.winner()) == Some(winner);
            assert!(is_won || tree.comment(leaf).starts_with("Another variation"));
        }
    }
}

#[test]
fn only_finds_its_own_kind_of_win_and_its_line_is_no_longer_than_it_says() {
    let [vct, ..] = open_wins();
    let vcf = played(Rules::RENJU, "H8 H9 M8 K9 G7 M9 J7 K7 N7 K6 F6 L6 J6 E5");
    let only = |position, only| {
        let solver = &mut solver(16, 1);
        let (solution, ShortestWin { turns, .. }) =
            solver.solve_only(position, only, order(Some(100_000)));
        assert_eq!(solution.value, turns.map(|_| Value::Win));
        let line = turns.map(|_| solver.main_line(position, order(None)).unwrap());
        assert!(line.map(|line| line.len().div_ceil(2)) <= turns.map(usize::from));
        turns
    };
    assert_eq!(only(&vcf, Only::Vcf), Some(3));
    assert_eq!(only(&vcf, Only::Vct), Some(3));
    assert_eq!(only(&vct, Only::Vcf), None);
    assert!(only(&vct, Only::Vct).is_some());
}

#[test]
fn a_second_pass_saves_either_colour_from_an_open_four() {
    for loser in Color::BOTH {
        let mut sides = ["D8 E8 F8 G8"; 2];
        sides[loser] = "A1 A3 A5 A7";
        let mut position = arranged(Rules::RENJU, sides[0], sides[1], !loser);
        position.pass().unwrap();
        let solution = solve(&mut solver(4, 1), &position, Some(100_000));
        assert_eq!(
            (solution.value, solution.turn),
            (Some(Value::Draw), Vec::new())
        );
        assert_eq!(
            verified(&certificate(&mut solver(4, 1), &position)).value,
            Value::Draw
        );
    }
}
