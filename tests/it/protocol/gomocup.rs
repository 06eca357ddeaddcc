//! The Gomocup protocol.

use super::client::{Client, run};

/// The next line that is not a `MESSAGE`.
pub fn answer(client: &mut Client) -> String {
    let mut lines = std::iter::repeat_with(|| client.line());
    lines.find(|line| !line.starts_with("MESSAGE ")).unwrap()
}

/// The answers to commands that are separated by semicolons.
fn answers(script: &str) -> Vec<String> {
    let input = script.replace("; ", "\r\n");
    let mut lines = run("--protocol gomocup --nodes 2000 --move-time 0.05", input);
    lines.retain(|line| !line.starts_with("MESSAGE "));
    lines
}

fn is_move(text: &str) -> bool {
    let is_number = |part: &str| part.parse::<u8>().is_ok();
    text.split_once(',')
        .is_some_and(|(x, y)| is_number(x) && is_number(y))
}

#[test]
fn the_rule_decides_whether_six_in_a_row_wins() {
    let board =
        "YXBOARD; 2,3,1; 0,9,2; 3,3,1; 2,9,2; 4,3,1; 4,9,2; 6,3,1; 6,9,2; 7,3,1; 8,9,2; DONE";
    let after = |rule| {
        answers(&format!(
            "START 15; {board}; INFO RULE {rule}; YXSHOWFORBID; TURN 5,3"
        ))
    };
    assert_eq!(after(0), ["OK", "FORBID .", "ERROR the game is over"]);
    assert!(is_move(&after(1)[2]));
    assert_eq!(
        after(4),
        ["OK", "FORBID 0503.", "ERROR 5,3 is forbidden (overline)"]
    );
    assert_eq!(after(8), after(0));
    assert!(is_move(&after(9)[2]));
    assert!(after(3)[2].starts_with("ERROR rule 3 is not supported"));
}

#[test]
fn any_stone_can_be_taken_back() {
    let script = "START 20; PLAY 19,0; PLAY 3,4; TAKEBACK 19,0; TAKEBACK 19,0; PLAY 3,4; PLAY 19,0";
    let expected = [
        "OK",
        "19,0",
        "3,4",
        "OK",
        "ERROR 19,0 holds no stone",
        "ERROR 3,4 is occupied",
        "19,0",
    ];
    assert_eq!(answers(script), expected);
}

#[test]
fn bad_input_gets_one_error_and_keeps_the_board() {
    for bad in [
        "START 4",
        "START 26",
        "START 99999999999",
        "RECTSTART 15",
        "TURN 15,0",
        "TURN 0,-1",
        "TURN 7,7",
        "TURN 1,1,1",
        "TURN -1,-1",
        "BEGIN",
        "YXNBEST 0",
        "BOARD; 1,1,1; x; y; DONE",
        "BOARD; 1,1,1; 1,1,2; DONE",
        "BOARD; 1,1,3; DONE",
        "SWAP2BOARD; 1,1; DONE",
        &"x".repeat(100_000),
    ] {
        let lines = answers(&format!("START 15; PLAY 7,7; {bad}; TAKEBACK 7,7"));
        assert!(lines[2].starts_with("ERROR "), "{lines:?}");
        assert_eq!(lines[3..], ["OK"]);
    }
}

#[test]
fn openings_have_the_number_of_stones_asked_for() {
    let script = "START 15; YXBALANCETWO 0; YXBALANCEONE -50; YXNBEST 3; SWAP2BOARD; DONE";
    let lines = answers(script);
    let counts = lines[1..]
        .iter()
        .map(|line| line.split(' ').filter(|cell| is_move(cell)).count());
    assert_eq!(counts.collect::<Vec<_>>(), [2, 1, 1, 3]);
}

#[test]
fn stop_and_a_spent_clock_each_end_a_long_search() {
    let mut client = Client::start("--protocol gomocup");
    client.send("INFO timeout_turn 3600000\nSTART 15\nTURN 7,7");
    assert_eq!(answer(&mut client), "OK");
    client.send("YXSTOP");
    assert!(is_move(&answer(&mut client)));
    client.send("INFO time_left -3\nYXNBEST 1");
    assert!(is_move(&answer(&mut client)));
}

#[test]
fn end_stops_a_running_search() {
    let mut client = Client::start("--protocol gomocup --book none");
    client.send("YXSHOWINFO\nINFO timeout_turn 3600000\nSTART 15\nTURN 7,7");
    assert_eq!(client.line(), "OK");
    assert!(client.line().starts_with("MESSAGE depth "));
    client.send("END");
    assert!(is_move(client.finish().last().unwrap()));
}

#[cfg(target_os = "linux")]
#[test]
fn max_memory_caps_the_whole_process() {
    let mut client = Client::start("--protocol gomocup --hash 512");
    client.send("INFO max_memory 41943040\nINFO timeout_turn 300");
    for _ in 0..3 {
        client.send("START 15\nTURN 7,7");
        assert_eq!(answer(&mut client), "OK");
        assert!(is_move(&answer(&mut client)));
    }
    assert!(client.peak_memory() < 40);
}

#[test]
fn a_pass_is_never_sent_while_a_stone_is_legal() {
    // A second pass would save a lost game.
    let stones =
        "PLAY 0,0\nPLAY 5,7\nPLAY 0,2\nPLAY 6,7\nPLAY 0,4\nPLAY 7,7\nPLAY 0,6\nPLAY 8,7\nPLAY 0,8";
    let script = format!("START 15\n{stones}\nTURN -1,-1\n");
    let (_, replies, _) = crate::run::piped(
        "--protocol gomocup --game renju --nodes 2000",
        script.as_bytes(),
    );
    let last = replies.lines().last().unwrap();
    assert!(last.starts_with(|c: char| c.is_ascii_digit()), "{replies}");
}
