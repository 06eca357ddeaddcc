//! Games that the referee ends early.

use super::harness::{Scratch, assert_ended, moves};

#[test]
fn a_proved_loss_ends_the_game_before_the_line_is_made() {
    let scratch = Scratch::new();
    let flags = "--game gomoku --games 1 --resign-rate 0";
    let games = scratch.duel(flags, "says=H8/J8/K8/L8/M8", "");
    assert_ended(&games[0], "black", "adjudication", "");
    assert!(moves(&games[0]).split(' ').count() < 8, "{}", games[0]);
    assert!(scratch.read("out/sgf/000001.sgf").contains("RE[B+R"));
}

#[test]
fn a_draw_is_given_by_proof_or_by_length() {
    let games = Scratch::new().duel("--game tictactoe --games 1 --draw-rate 1", "", "");
    assert_ended(&games[0], "draw", "adjudication", "");
    let games = Scratch::new().duel("--game gomoku --games 1 --draw-after 6", "", "");
    assert_ended(&games[0], "draw", "adjudication", "");
    assert_eq!(moves(&games[0]), "A1 B1 C1 D1 E1 F1");
}

#[test]
fn a_line_on_the_last_allowed_stone_stands() {
    let flags = "--game tictactoe --games 1 --draw-after 5";
    let games = Scratch::new().duel(flags, "says=A3/B3/C3", "");
    assert_ended(&games[0], "black", "line", "");
}
