//! `match --watch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use super::harness::{Scratch, eventually, mock};

#[test]
fn a_spectator_sees_the_standings_and_the_game_in_play_with_names_as_text() {
    let scratch = Scratch::new();
    scratch.write("gate", "");
    let engines = [mock("<b>A", "gate=gate"), mock("B", "")];
    let words = "match --game tictactoe --games 4 --out out --watch 0";
    let mut referee = scratch.spawn(words, &engines);
    let mut stderr = BufReader::new(referee.stderr.take().unwrap()).lines();
    let line = stderr.next().unwrap().unwrap();
    let address = line.split('/').nth(2).unwrap();
    let mut page = String::new();
    eventually("the third game is on show", || {
        let mut stream = TcpStream::connect(address).unwrap();
        let request = format!("GET /live HTTP/1.0\r\nHost: {address}\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        page.clear();
        stream.read_to_string(&mut page).unwrap();
        page.contains("Game 3: &lt;b&gt;A (Black) against B") && page.contains("Black won: line")
    });
    assert!(page.contains("<table") && !page.contains("<b>"), "{page}");
    std::fs::remove_file(scratch.path("gate")).unwrap();
    assert!(referee.wait().unwrap().success());
}
