//! `loadsgf` and `printsgf` with real files.

use std::fs;

use super::client::Client;

#[test]
fn a_saved_game_loads_again_whole_or_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my game.sgf");
    let mut client = Client::start("--game connect:9,7,5,2,1");
    client.ask("gogui-play_sequence b E4 w A1 w J7 b C2");
    client.ask(&format!("printsgf \"{}\"", path.display()));
    let mut client = Client::start("");
    assert_eq!(
        client.ask(&format!("loadsgf \"{}\"", path.display())),
        "black"
    );
    assert_eq!(client.ask("list_moves"), "black E4\nwhite A1 J7\nblack C2");
    assert_eq!(
        client.ask(&format!("loadsgf \"{}\" 3", path.display())),
        "white"
    );
    assert_eq!(client.ask("final_status"), "in_progress white 1");
    // The record has named the game, so a size no longer picks one.
    client.ask("boardsize 11");
    assert_eq!(client.ask("game"), "connect:11,11,5,2,1");
}

#[test]
fn a_broken_or_missing_file_leaves_the_board_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.sgf"), "(;SZ[15];B[hh];W[i").unwrap();
    let mut client = Client::start("");
    client.ask("play b K10");
    for name in ["cut.sgf", "missing.sgf", "."] {
        client.send(&format!(
            "loadsgf \"{}\"",
            folder.path().join(name).display()
        ));
        assert!(client.reply().starts_with("? cannot load file: "));
    }
    client.send(&format!(
        "printsgf \"{}\"",
        folder.path().join("no/such.sgf").display()
    ));
    assert!(client.reply().starts_with("? cannot save file: "));
    assert_eq!(client.ask("list_moves"), "black K10");
}

#[test]
fn an_empty_line_in_a_comment_does_not_end_the_reply() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    fs::write(&path, "(;GM[4]SZ[15]RE[B+R]C[one\n\n= two];B[hh];W[ih])").unwrap();
    let mut client = Client::start("--game gomoku");
    client.ask(&format!("loadsgf \"{}\"", path.display()));
    let sgf = client.ask("printsgf");
    assert!(sgf.contains("RE[B+R]") && sgf.ends_with(";W[ih])"), "{sgf}");
    assert_eq!(client.ask("record_info comment"), "one\n= two");
    assert_eq!(client.ask("last_turn"), "J8");
    client.ask("undo");
    assert_eq!(client.ask("record_info result"), "");
}

#[test]
fn a_file_of_several_games_says_how_many_and_gives_any() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.sgf");
    let foul = "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])";
    fs::write(&path, format!("(;GM[4];B[aa]){foul}")).unwrap();
    let mut client = Client::start("--game gomoku");
    client.ask(&format!("loadsgf \"{}\"", path.display()));
    assert_eq!(client.ask("record_info games"), "2");
    assert!(client.ask("record_info warning").contains("holds 2 games"));
    client.ask(&format!("loadsgf \"{}\" game 2", path.display()));
    assert_eq!(client.ask("final_score"), "W+F");
    client.ask(&format!("loadsgf \"{}\" 2 game 2", path.display()));
    assert_eq!(client.ask("list_moves"), "black G8");
}
