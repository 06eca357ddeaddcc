//! Clocks, and what engines are told of them.

use super::harness::{INAROW, Scratch, assert_ended, mock};

/// What a mock with these arguments was sent about time in one game.
fn told(flags: &str, arguments: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let flags = format!("--game tictactoe --games 1 --margin 100 {flags}");
    scratch.duel(&flags, &format!("{arguments} log=log"), "");
    let log = scratch.read("log");
    let lines = log
        .lines()
        .filter(|line| line.contains("time") || line.contains("genmove"));
    lines.map(str::to_owned).collect()
}

fn seconds_left(line: &str) -> f64 {
    line.split(' ').nth(2).unwrap().parse().unwrap()
}

#[test]
fn a_plain_engine_is_told_before_each_move_and_never_more_than_it_has() {
    let lines = told("--clock 10+0.1", "lists=time_settings,time_left slow=150");
    assert_eq!(
        lines[..3],
        ["time_settings 10 0 0", "time_left b 10 0", "genmove b"]
    );
    for turn in lines[3..].chunks(2) {
        assert!(
            seconds_left(&turn[0]) <= 9.0 && turn[1] == "genmove b",
            "{lines:?}"
        );
    }
    let lines = told("--move-time 1.9", "lists=time_settings,time_left");
    assert_eq!(lines[..2], ["time_settings 0 1 1", "time_left b 1 1"]);
}

#[test]
fn fractions_and_increments_reach_engines_that_can_take_them() {
    let kata = "lists=kata-time_settings,time_settings,time_left,set";
    let lines = told("--clock 10.5+1000", kata);
    assert_eq!(
        lines[..2],
        ["kata-time_settings fischer 10.5 1000", "time_left b 10.5 0"]
    );
    assert!(
        (900.0..=1010.5).contains(&seconds_left(&lines[3])),
        "{lines:?}"
    );
    let lines = told("--move-time 0.1", kata);
    assert_eq!(
        lines[..2],
        ["kata-time_settings canadian 0 0.1 1", "time_left b 0.1 1"]
    );
    let lines = told("--move-time 0.1", &format!("{kata} name=inarow"));
    assert_eq!(lines[..3], ["set move-time 0.1", "genmove b", "genmove b"]);
    assert_eq!(
        told("--move-time 0.1", &format!("time=none -- {kata}"))[0],
        "genmove b"
    );
}

#[test]
fn gomocup_engines_get_milliseconds() {
    let lines = told("--move-time 0.2", "gomocup");
    assert_eq!(
        lines[..2],
        ["INFO timeout_turn 200", "INFO timeout_match 100000000"]
    );
    let lines = told("", "time=60+1 -- gomocup");
    assert_eq!(
        lines[1..3],
        ["INFO timeout_match 60000", "INFO time_left 60000"]
    );
}

#[test]
fn an_engines_own_time_is_not_overridden() {
    assert_eq!(told("--move-time 1", "time=none -- gomocup"), [""; 0]);
    let own = ["INFO timeout_turn 5", "INFO timeout_match 900"];
    let brain = format!("init='{}' init='{}' -- gomocup", own[0], own[1]);
    assert_eq!(told("--move-time 1", &brain), own);
    let plain = "init='time_settings 0 1 1' -- lists=time_settings,time_left";
    assert_eq!(
        told("--move-time 9", plain)[..2],
        ["time_settings 0 1 1", "genmove b"]
    );
    // Otherwise each would think for an hour.
    let engines = ["gtp", "gomocup"].map(|dialect| {
        let program = shell_words::quote(INAROW);
        format!("{dialect}:{program} --protocol {dialect} --move-time 0.01")
    });
    let words = "match --game gomoku --games 1 --move-time 3600 --draw-after 4 --out out";
    Scratch::new().run(words, &engines).succeeds();
}

#[test]
fn the_stones_of_a_turn_share_its_time() {
    let flags = "--game connect6 --games 1 --margin 0";
    let games = Scratch::new().duel(flags, "", "time=0.3 -- slow=200");
    assert_ended(&games[0], "black", "time", "overran its 0.300 s");
    assert_eq!(games[0]["time"]["white"]["turns"], 1);
}

#[test]
fn a_clock_runs_down_over_turns_and_the_margin_forgives_lag() {
    let flags = "--game tictactoe --games 1 --margin";
    let slow = "time=0.25+0.01 -- slow=100";
    let scratch = Scratch::new();
    assert_ended(
        &scratch.duel(&format!("{flags} 0"), slow, "")[0],
        "white",
        "time",
        "overran",
    );
    assert!(scratch.read("out/sgf/000001.sgf").contains("RE[W+T]"));
    let games = Scratch::new().duel(&format!("{flags} 100"), slow, "");
    assert_ended(&games[0], "black", "line", "");
    let time = &games[0]["time"]["black"];
    let [total, longest] = ["total", "longest"].map(|key| time[key].as_f64().unwrap());
    assert!(
        time["turns"] == 4 && longest >= 0.1 && total >= longest + 0.29,
        "{time}"
    );
}

#[test]
fn start_up_is_off_the_clock_and_has_its_own_limit() {
    let scratch = Scratch::new();
    let flags = "--game tictactoe --games 1 --move-time 1 --margin 1";
    let words = format!("match --out out {flags} --startup-limit 0.2");
    let engines = [mock("A", "sleepy=3000"), mock("B", "")];
    scratch
        .run(&words, &engines)
        .fails_with("raise --startup-limit");
    assert_ended(
        &scratch.duel(flags, "sleepy=3000", "")[0],
        "black",
        "line",
        "",
    );
}

#[test]
fn a_clock_and_a_limit_for_each_turn_both_hold() {
    let both = "--clock 600+1 --move-time 5";
    assert_eq!(
        told(both, "lists=time_settings,time_left")[..2],
        ["time_settings 0 5 1", "time_left b 5 1"]
    );
    assert_eq!(
        told("", "time=60+1/2 -- gomocup")[..2],
        ["INFO timeout_turn 2000", "INFO timeout_match 60000"]
    );
    let flags = "--game tictactoe --games 1 --margin 0 --clock 600 --move-time 0.05";
    let games = Scratch::new().duel(flags, "hang=1", "");
    super::harness::assert_ended(&games[0], "white", "time", "overran its 0.050 s");
}
