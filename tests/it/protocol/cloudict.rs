//! Cloudict's protocol.

use super::client::{Client, run};

const FLAGS: &str = "--protocol cloudict --nodes 200 --seed 1";

/// ConnectMore sends the whole game before each turn, with a single stone doubled.
#[test]
fn a_whole_game_as_connectmore_plays_it() {
    let mut client = Client::start("--protocol cloudict --strategy lines --seed 1");
    client.send("depth 4\nvcf");
    let mut game = String::from("new xxx\n");
    for (turns, color) in ["black", "white"].iter().cycle().enumerate() {
        client.send(&format!("{game}next"));
        let line = client.line();
        let Some(turn) = line.strip_prefix("move ") else {
            assert_eq!(line, "error: the game is over");
            assert!(turns >= 6);
            break;
        };
        game += &format!("{color} {}\n", turn.repeat(4 / turn.len()));
    }
}

#[test]
fn the_engine_can_open_and_answer() {
    let lines = run(FLAGS, "new black\nmove AAAB\nexit\nname\n");
    assert_eq!(lines.iter().map(String::len).collect::<Vec<_>>(), [7, 9]);
}

#[test]
fn letters_are_the_column_and_the_row_from_the_bottom() {
    let lines = run(FLAGS, "black IB\nprint\n");
    assert_eq!(lines[18], " 2 . . . . . . . .(X). . . . . . . . . . 2");
}

#[test]
fn bad_input_gets_one_error_and_keeps_the_board() {
    let board = run(FLAGS, "black JJ\nprint\n");
    for bad in [
        "white JJKK",
        "white KKZZ",
        "white KKK",
        "move é",
        "white AABBCC",
        "depth x",
        "?",
    ] {
        let lines = run(FLAGS, format!("black JJ\n{bad}\nprint\n"));
        assert!(lines[0].starts_with("error: "), "{bad}");
        assert_eq!(lines[1..], board);
    }
}
