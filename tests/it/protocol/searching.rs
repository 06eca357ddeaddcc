//! Input during a search, analysis streams, clocks and repeatability.

use super::client::{Client, replies};

/// An open position, and more time than any test waits.
fn thinking_forever() -> Client {
    let mut client = Client::start("--move-time 3600 --hash 8");
    client.ask("gogui-play_sequence b K10 w L11 w L9 b J9 b M10");
    client
}

#[test]
fn an_interrupt_gets_the_best_move_so_far_and_drops_no_command() {
    let mut client = thinking_forever();
    client.send("name\n1 genmove w");
    assert_eq!(client.reply(), "= inarow");
    client.send("2 final_status\n# interrupt");
    assert!(client.reply().starts_with("=1 "));
    assert_eq!(client.reply(), "=2 in_progress white 1");
    // The second stone comes from the same search.
    client.ask("genmove w");
    assert_eq!(client.ask("final_status"), "in_progress black 2");
}

#[test]
fn an_empty_clock_gets_a_legal_move_at_once() {
    let mut client = thinking_forever();
    client.ask("time_left w 0 0");
    client.ask("genturn w");
    client.ask("time_settings 0 0 0");
    client.ask("genturn b");
    assert_eq!(client.ask("final_status"), "in_progress white 2");
}

#[test]
fn any_line_closes_a_stream_before_its_own_reply() {
    let mut client = thinking_forever();
    for (line, next) in [
        ("", "=9 inarow"),
        ("# note", "=9 inarow"),
        ("8 komi 0", "=8"),
    ] {
        client.send("7 lz-analyze w 1");
        assert_eq!(client.line(), "=7 ");
        client.send(line);
        assert!(
            client
                .reply()
                .lines()
                .all(|info| info.starts_with("info move "))
        );
        client.send("9 name");
        assert_eq!(client.reply(), next);
    }
}

#[test]
fn a_proved_result_is_shown_for_the_named_colour_and_the_stream_stays_open() {
    let mut client = Client::start("--game tictactoe");
    client.ask("setup b A1 b A2 w C1 w C2");
    client.send("lz-analyze w 100000");
    assert_eq!(client.line(), "= ");
    let info = client.line();
    assert!(
        info.starts_with("info move A3 ") && info.contains(" winrate 0 "),
        "{info}"
    );
    client.send("name");
    assert_eq!([client.reply(), client.reply()], ["", "= inarow"]);
}

#[test]
fn the_end_of_input_stops_analysis_but_not_a_move() {
    let mut client = thinking_forever();
    client.send("kata-analyze 1");
    assert_eq!(client.line(), "= ");
    assert_eq!(client.finish().last().unwrap(), "");
    let flags = "--seed 3 --nodes 3000";
    let mut patient = Client::start(flags);
    patient.ask("play b K10");
    let turn = format!("= {}", patient.ask("genturn w"));
    assert_eq!(replies(flags, "play b K10\ngenturn w")[1], turn);
}

#[test]
fn a_seed_and_a_node_limit_repeat_a_game() {
    let game = "genturn b\ngenturn w\n".repeat(4);
    for strategy in ["search", "rules", "lines", "random"] {
        let flags = format!("--strategy {strategy} --nodes 500 --ponder");
        let first = replies(&format!("{flags} --seed 5"), &game);
        assert!(first.iter().all(|reply| reply.starts_with("= ")));
        let later = replies(&flags, format!("{game}clear_board\nset seed 5\n{game}"));
        assert_eq!(first, later[10..], "{strategy}");
    }
}

#[test]
fn analysis_leaves_the_seeded_choices_alone() {
    let flags = "--strategy random --seed 5";
    let plain = replies(flags, "genturn b\ngenturn w\n");
    assert_eq!(
        replies(flags, "genturn b\nlz-analyze 1\ngenturn w\n")[2],
        plain[1]
    );
}

#[test]
fn whole_games_end_under_every_clock_with_pondering_and_threads() {
    for clock in [
        "time_settings 0.3 0 0",
        "time_settings 0 0.03 2",
        "kata-time_settings fischer 0.1 0.01",
    ] {
        let mut client = Client::start("--size 8 --ponder --threads 2 --hash 8 --lag 0.001");
        client.ask(clock);
        while let Some(status) = client.ask("final_status").strip_prefix("in_progress ") {
            client.ask(&format!("genmove {}", &status[..5]));
        }
        assert!(["B+1", "W+1", "0"].contains(&client.ask("final_score").as_str()));
        client.finish();
    }
}

#[test]
fn explain_gives_the_reason_for_the_last_answer() {
    let mut client = Client::start("--seed 1 --nodes 2000 --book none");
    for command in [
        "play b K10",
        "genmove w",
        "play w A1",
        "reg_genturn b",
        "undo",
    ] {
        client.ask(command);
    }
    let (turn, reason) = (client.ask("reg_genturn w"), client.ask("explain"));
    assert!(reason.contains(&turn), "{turn}: {reason}");
}

#[test]
fn analysis_takes_allow_avoid_a_node_limit_and_many_candidates() {
    let mut client = Client::start("--game gomoku");
    client.ask("gogui-play_sequence b H8 w J10");
    let mut searched = |keys: &str| {
        // No line follows, so only the node limit can end the reply.
        let reply = client.ask(&format!("kata-analyze 10000 nodes 60000 {keys}"));
        let entries = reply.lines().last().unwrap().split("info move ").skip(1);
        let mut moves: Vec<_> = entries
            .map(|entry| entry.split(' ').next().unwrap())
            .collect();
        moves.sort_unstable();
        moves.join(" ")
    };
    assert_eq!(
        searched("allow b A1,B2,pass 1 allow b C3 1 avoid b B2 1"),
        "A1 C3"
    );
    assert_eq!(searched("allow w A1 1 minmoves 40").split(' ').count(), 40);
    for (command, cause) in [
        ("lz-analyze allow b H8 1", "no legal point"),
        ("lz-analyze avoid b T19 1", "T19 is off the board"),
        ("lz-analyze avoid b A1", "missing argument"),
        ("lz-genmove_analyze b avoid b A1 1", "are for lz-analyze"),
    ] {
        client.send(command);
        let reply = client.reply();
        assert!(reply.starts_with('?') && reply.contains(cause), "{reply}");
    }
}

#[test]
fn the_waiting_colour_gets_the_win_rate_of_the_position_alone() {
    let mut client = Client::start("");
    client.ask("gogui-play_sequence b K10 w L11");
    for (key, listed) in [("pvEdgeVisits true", 1), ("maxmoves 3", 3)] {
        let reply = client.ask(&format!("kata-analyze b 9999 nodes 3000 {key}"));
        assert_eq!(reply.matches("info move").count(), listed, "{reply}");
    }
}

#[test]
fn a_lost_game_of_renju_gets_a_stone_and_no_pass() {
    let mut client = Client::start("--game renju --nodes 400000 --seed 1");
    client.ask("setup w H8 w J8 w H9 w J9 b A1 b A3 b P1 b P3");
    assert_ne!(client.ask("genmove b"), "pass");
}
