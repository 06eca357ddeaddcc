//! The relevance-zone search, and the lemmas that it cites for other positions.

use std::io::{Read, Seek};

use super::proofs::{checked, verified};
use super::*;
use crate::proof::{Header, Points};

/// What the search writes for the side to move, if it wins.
fn zoned(solver: &mut Solver, position: &Position) -> Option<String> {
    let (mut file, mut text) = (tempfile::tempfile().unwrap(), String::new());
    let claim = (&[][..], position.to_move());
    let solution = solver.certify_win(position, claim, file.try_clone().unwrap(), order(None));
    file.rewind().unwrap();
    file.read_to_string(&mut text).unwrap();
    solution.unwrap().value.map(|_| text)
}

/// A position of four in a row that is not won at once, and whether the side to move wins.
fn middle_game(rng: &mut Xoshiro256PlusPlus, solver: &mut Solver) -> (Position, bool) {
    loop {
        let rules = Rules::new(rng.random_range(5..8), 6, 4, 1, 1).unwrap();
        let empty = rng.random_range(14..24);
        if let Some(position) = endgame(rng, rules, empty)
            && Board::new(&position).finish().is_none()
        {
            let is_won = wins(solver, &position);
            return (position, is_won);
        }
    }
}

fn wins(solver: &mut Solver, position: &Position) -> bool {
    solve(solver, position, None).value == Some(Value::Win)
}

#[test]
fn it_proves_the_won_positions_and_no_others() {
    let (mut rng, solver, mut counts) = (rng(6), &mut solver(1, 1), [0, 0]);
    while counts[0] < 8 || counts[1] < 100 {
        let (position, is_won) = middle_game(&mut rng, solver);
        if is_won || counts[0] < 8 {
            let value = zoned(solver, &position).map(|text| verified(&text).value);
            assert_eq!(value, is_won.then_some(Value::Win), "{position:?}");
            counts[usize::from(is_won)] += 1;
        }
    }
}

#[test]
fn a_win_with_quiet_moves_cites_lemmas() {
    let [large, small] = [16, 1].map(|mb| zoned(&mut solver(mb, 1), &mnk(7, 6, 4)));
    for text in [large.unwrap(), small.unwrap()] {
        assert_eq!(verified(&text).value, Value::Win);
        assert!(text.contains("{\"see\":"));
    }
}

#[test]
fn no_lemma_is_accepted_against_further_stones_that_spoil_its_win() {
    let (mut rng, solver) = (rng(7), &mut solver(1, 1));
    let (mut accepted, mut spoiled) = ([0; 4], 0);
    for _ in 0..300 * THOROUGHNESS {
        let (mut position, true) = middle_game(&mut rng, solver) else {
            continue;
        };
        // The win follows a null move, and is then cited against a block of further stones.
        let (winner, proof) = (position.to_move(), zoned(solver, &position).unwrap());
        let mut lines = Vec::from_iter(proof.lines());
        *lines.last_mut().unwrap() = r#"{"end":1000}"#;
        position.start_turn(!winner);
        let header = serde_json::to_string(&Header::new(&position, &[], Value::Loss)).unwrap();
        let skipped = [&[&header[..], lines[1], r#"{"skip":null}"#], &lines[2..]];
        let skipped = skipped.concat().join("\n");
        for count in (1..4).cycle().take(24) {
            let further = Points::from_iter(position.legal_points().sample(&mut rng, count));
            let mut later = position.clone();
            for &point in further.iter() {
                later.start_turn(!winner);
                let _ = later.place(point);
            }
            let is_won = later.outcome().is_none() && wins(solver, &later);
            let text = format!(
                "{skipped}\n{{\"block\":\"{further}\"}}\n{}\n{{\"see\":1000}}",
                lines[2]
            );
            if checked(&text)
                .unwrap_err()
                .to_string()
                .contains("cut short")
            {
                assert!(is_won, "{text}");
                accepted[count] += 1;
            }
            spoiled += usize::from(!is_won);
        }
    }
    let is_sharp = accepted[1..].iter().all(|&count| count > 50) && spoiled > 500;
    assert!(is_sharp, "{accepted:?} {spoiled}");
}
