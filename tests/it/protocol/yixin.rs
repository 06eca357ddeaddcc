//! The lines that the two Yixin-Boards send.

use super::client::run;

const ORIGINAL: &str = "info show_detail 1; yxshowinfo; START 15 15";
const FORK: &str = "info show_detail 3; yxshowinfo; START 15";

/// All that follows the `OK`, with no flag but a node limit and `--force-utf8`.
fn lines(start: &str, script: &str) -> Vec<String> {
    let input = format!("{start}; {script}\n").replace("; ", "\n");
    let lines = run("--force-utf8 --nodes 3000 --seed 1", input);
    assert!(lines[0].starts_with("MESSAGE INFO MAX_THREAD_NUM") && lines[2] == "OK");
    lines[3..].to_vec()
}

fn starting(lines: &[String], start: &str) -> Vec<String> {
    let rests = lines.iter().filter_map(|line| line.strip_prefix(start));
    rests.map(str::to_owned).collect()
}

/// What the original takes for a move.
fn moves(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| !line.starts_with("MESSAGE ") && !line.starts_with("UNKNOWN "));
    lines
}

const FOUR: &str = "board; 7,3,1; 0,0,2; 7,4,1; 7,2,2; 7,5,1; 0,4,2; 7,6,1; 0,8,2; done";

#[test]
fn the_original_gets_one_move_whatever_surrounds_it() {
    let script = format!(
        "INFO rule 2; yxhashdump; my.hash; yxquerydatabaseall; done; {FOUR}; \
         yxquerydatabaseallt; 7,7; 1,1; done; yxsetbestmovedatabase; 7,7; done; yxstop"
    );
    let lines = lines(ORIGINAL, &script);
    assert_eq!(starting(&lines, "MESSAGE REALTIME BEST "), ["7,7"]);
    assert_eq!(starting(&lines, "MESSAGE REALTIME PV "), ["H8"]);
    assert_eq!(moves(lines), ["7,7"]);
}

#[test]
fn a_blocked_point_stays_so_until_it_is_freed() {
    for free in ["yxblockreset", "yxblockundo; 7,7; done"] {
        let script = format!("yxblock; 7,7; done; START 15; {FOUR}; {free}; {FOUR}");
        let moves = moves(lines(ORIGINAL, &script));
        assert!(moves[1] != "7,7" && moves[2] == "7,7", "{moves:?}");
    }
}

#[test]
fn the_fork_gets_a_block_for_each_of_the_best_moves() {
    let lines = lines(FORK, "yxboard; 7,7,1; 6,8,2; 5,5,1; done; yxnbest 3");
    assert_eq!(
        starting(&lines, "INFO PV ")[..6],
        ["0", "DONE", "1", "DONE", "2", "DONE"]
    );
    let best = &starting(&lines, "INFO BESTLINE ")[0];
    assert_eq!(best.split(' ').next(), lines.last().map(String::as_str));
}

#[test]
fn swap2_has_its_three_steps() {
    let script = "yxswap2step1; yxboard; 7,7,2; 0,0,1; 8,8,2; done; yxswap2step2; \
                  yxboard; 0,0,2; 7,7,1; 14,14,2; 8,8,1; 0,14,2; done; yxswap2step3";
    let said = starting(&lines(FORK, script), "MESSAGE SWAP2 ");
    let words: Vec<&str> = said.iter().map(|line| &line[..5]).collect();
    assert_eq!(words[..3], ["MOVE1", "MOVE2", "MOVE3"]);
    assert_eq!(said[3..], ["SWAP1 YES", "SWAP2 NO"]);
}

#[test]
fn soosyrv_has_its_six_steps() {
    let (three, four) = ("7,7; 6,7; 6,8", "7,7; 6,7; 6,8; 8,6");
    let script = format!(
        "INFO rule 2; yxsoosorvstep1; yxsoosorvstep2; {three}; done; yxsoosorvstep3; {three}; done; \
         yxsoosorvstep4 2; {four}; done; yxsoosorvstep5 2; {four}; done; \
         yxsoosorvstep6; {four}; 7,8; 0,0; done"
    );
    let said = starting(&lines(ORIGINAL, &script), "MESSAGE SOOSORV ");
    let words: Vec<&str> = said.iter().map(|line| &line[..5]).collect();
    assert_eq!(
        words[..8].join(" "),
        "MOVE1 MOVE2 MOVE3 SWAP1 MOVE4 SWAP2 MOVE5 MOVE5"
    );
    assert_eq!((&said[0][..], said[4].split(' ').count()), ("MOVE1 7 7", 4));
    assert_eq!(said[8..], ["MOVE5 REFRESH", "MOVE5 DONE", "MOVE5C 0 0"]);
}

#[test]
fn a_quoted_comment_may_span_lines_and_run_into_what_follows() {
    let script = "yxshowinfo\nSTART 15\nyxedittextdatabase \"a \\\"b\ndone\nBEGIN\nend\\\\\"7,7\ndone\n\
                  yxedittextdatabase \"hi\"done\nyxshowforbid\n";
    let (_, replies, _) = crate::run::piped("", script.as_bytes());
    let words: Vec<_> = replies
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(words, ["OK", "ERROR", "ERROR", "FORBID"], "{replies}");
}
