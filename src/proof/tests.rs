//! Short certificates, most of which break one rule of `docs/proofs.md`.

use serde_json::json;

use super::*;

/// What the checker says of `steps`, such as `play A1; end`, as a proof for Black. `game` is
/// the rules, Black's stones, White's and the side to move, parted by `|`.
fn verdict(game: &str, value: Value, steps: &str) -> String {
    let [game, black, white, to_move] = game.split('|').collect::<Vec<_>>()[..] else {
        panic!("{game}");
    };
    let rules = crate::notation::parse_game(game).unwrap();
    let header = json!({
        "format": "inarow-proof", "version": 1, "game": game,
        "width": rules.width(), "height": rules.height(), "moves": [], "value": value.name(),
        "setup": {"black": black, "white": white, "to_move": to_move, "left": 1},
    });
    let step = |step: &str| match step.split_once(' ') {
        Some((name, points)) => json!({name: points}).to_string(),
        None => json!({step: null}).to_string(),
    };
    let steps = Vec::from_iter(steps.split("; ").map(step)).join("\n");
    let text = format!("{header}\n{{\"claim\":\"black\"}}\n{steps}");
    match verify(&mut text.as_bytes(), 1) {
        Ok(verified) => format!("{} lines", verified.lines),
        Err(ProofError::Unproved {
            position, cause, ..
        }) => format!("{position}: {cause}"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_win_is_checked_step_by_step() {
    let (three, four) = ("F5 G5 H5 H10 J10 K10|D5", "E5 F5 G5 H5 H10 J10 K10|D5");
    #[rustfmt::skip]
    let cases = [
        ("gomoku", four, "block J5 A15; play L10; end; end", "6 lines"),
        ("gomoku", four, "block J5; play L10; end; end; end", "the file goes on"),
        ("renju", four, "block J5 A15", "the blocks are not a whole turn"),
        ("renju", four, "block J5; end", "Black wins after J5: no move is given"),
        ("renju", three, "reply ; end", "Black wins after pass: no move is given"),
        ("renju", three, "skip; play E5; end", "Black wins after (skip) E5: J5 is not met"),
        ("renju", three, "skip; play E5; block J5; play L10; end; end; end", "from the start: E5 is not met"),
    ];
    for (game, stones, steps, expected) in cases {
        let found = verdict(&format!("{game}|{stones}|white"), Value::Loss, steps);
        assert!(found.contains(expected), "{steps}: {found}");
    }
}

/// White has four edges, one at the top of each column.
const COLUMNS: &str = "mnk:4,5,5||A1 A2 A3 B1 B2 B3 C1 C2 C3 D1 D2 D3";

#[test]
fn breakers_steps_are_refused_out_of_their_place() {
    let (maker, breaker) = (format!("{COLUMNS}|white"), format!("{COLUMNS}|black"));
    for (game, steps, expected) in [
        (&maker[..], "play A4", "the step is out of place"),
        (&breaker, "end", "no move is given"),
        (&breaker, "play A1", "not one free point"),
        (&breaker, "play A4 B4", "not one free point"),
        ("connect6|||black", "pairs A1 A2", "one stone a turn"),
    ] {
        let found = verdict(game, Value::Draw, &format!("hold; {steps}"));
        assert!(found.contains(expected), "{steps}: {found}");
    }
}

#[test]
fn a_zone_has_every_point_that_its_defence_rests_on() {
    let meet = |column: char, others: &str| {
        let pairs = Vec::from_iter(others.chars().map(|other| format!("{other}4 {other}5")));
        format!(
            "reply {column}4; play {column}5; pairing {}",
            pairs.join(" ")
        )
    };
    let [b, c, d] = [meet('B', "CD"), meet('C', "BD"), meet('D', "BC")];
    let nested = format!(
        "reply A4; play A5; {b}; dominated B5; {c}; dominated C5; {d}; dominated D5; end; dominated A5"
    );
    let rest = [meet('B', "ACD"), meet('C', "ABD"), meet('D', "ABC")].join("; ");
    for (steps, unmet) in [
        (meet('A', "BCD"), "B4"),
        (
            "reply A4; play A5; pairs B4 B5 C4 C5 D4 D5; pairing ".to_owned(),
            "B4",
        ),
        (format!("{nested}; {rest}"), "B5"),
    ] {
        let found = verdict(
            &format!("{COLUMNS}|white"),
            Value::Draw,
            &format!("hold; {steps}; end"),
        );
        assert_eq!(
            found,
            format!("Black does not lose from the start: {unmet} is not met"),
            "{steps}"
        );
    }
}
