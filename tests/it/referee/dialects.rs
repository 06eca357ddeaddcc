//! What engines of each dialect are sent, and how their answers are judged.

use inarow::notation::read_record_file;
use inarow::rules::Rules;

use super::harness::{INAROW, Scratch, assert_ended, mock, moves};

#[test]
fn gtp_and_gomocup_engines_see_the_same_lopsided_opening() {
    let scratch = Scratch::new();
    scratch.write("book.txt", "J8 B3 C14\n");
    let flags = "--game gomoku --games 2 --openings book.txt";
    let games = scratch.duel(flags, "chatty log=gtp.log", "gomocup chatty log=gomo.log");
    assert!(
        scratch
            .read("gtp.log")
            .contains("play b J8\nplay w B3\nplay b C14\nplay w A15\ngenmove b\n")
    );
    let log = scratch.read("gomo.log");
    assert!(log.starts_with("START 15\nINFO rule 0\n"), "{log}");
    assert!(log.contains("BOARD\n8,7,2\n1,12,1\n2,1,2\nDONE\n") && log.contains("TURN 0,14\n"));
    assert_eq!(
        moves(&games[0]),
        "J8 B3 C14 A15 A1 B15 B1 C15 C1 D15 D1 E15"
    );
    assert_ended(&games[0], "white", "line", "");
    assert!(log.ends_with("END\n"));
    let stderr = std::fs::metadata(scratch.path("out/logs/engine-1.log")).unwrap();
    assert!((1 << 20..(1 << 20) + 100).contains(&stderr.len()));
}

#[test]
fn every_habit_of_a_gomocup_brain_gives_the_same_games() {
    let flags = "--game gomoku --size 7 --games 4";
    let plain = Scratch::new().duel(flags, "gomocup", "");
    for (habit, starts, sent) in [
        ("template", 1, "RESTART\nINFO rule 0\n"),
        ("refuses=RESTART", 4, "RESTART\nEND\nSTART 7\n"),
        ("ignores=RESTART", 4, "RESTART\nEND\nSTART 7\n"),
        ("refuses=INFO", 1, "BEGIN\n"),
        ("cr", 1, "BEGIN\n"),
        ("suggests", 1, "BEGIN\nPLAY 0,0\n"),
    ] {
        let scratch = Scratch::new();
        let games = scratch.duel(flags, &format!("gomocup name=a log=log {habit}"), "");
        for (game, expected) in games.iter().zip(&plain) {
            assert_eq!(moves(game), moves(expected), "{habit}: {game}");
            assert_eq!(game["reason"], "line");
        }
        let log = scratch.read("log");
        assert_eq!(log.matches("START 7").count(), starts, "{log}");
        assert!(log.contains(sent), "{log}");
    }
}

#[test]
fn a_gomocup_engine_that_is_busy_after_its_move_loses_no_request() {
    let flags = "--game mnk:7,7,5 --games 2 --move-time 5";
    for habit in ["name=Embryo", "name=Rapfi", "name=other slow=30"] {
        let games = Scratch::new().duel(flags, &format!("gomocup busy=20 {habit}"), "");
        let reasons: Vec<_> = games.iter().map(|game| &game["reason"]).collect();
        assert_eq!(reasons, ["line", "line"], "{habit}");
    }
}

#[test]
fn connect6_needs_only_required_gtp_commands_and_no_filler_passes() {
    let scratch = Scratch::new();
    let cloudict = "init='depth 4' init=vcf -- cloudict chatty log=cloud.log says=JJIK";
    let flags = "--game connect6 --games 1 --move-time 50";
    let games = scratch.duel(flags, "log=gtp.log says=B3/C3/D3/E3/F3/G3", cloudict);
    assert_eq!(moves(&games[0]), "B3 K10 J11 C3 D3 A1 B1 E3 F3 C1 D1 G3");
    assert_ended(&games[0], "black", "line", "");
    let log = scratch.read("gtp.log");
    assert!(log.contains("genmove b\nplay w K10\nplay w J11\ngenmove b\ngenmove b\nplay w A1\n"));
    assert!(!log.contains("time") && !log.contains("game") && !log.contains("pass"));
    let log = scratch.read("cloud.log");
    assert!(log.starts_with("name\ndepth 4\nvcf\n") && log.ends_with("quit\n"));
    assert!(
        log.contains("new xxx\nblack BCBC\nwhite JJIK\nblack CCDC\nnext\n"),
        "{log}"
    );
}

#[test]
fn a_lone_cloudict_stone_must_end_the_turn_and_cloudicts_own_is_swapped() {
    let flags = "--game connect6 --games 1";
    let games = Scratch::new().duel(
        flags,
        "cloudict name=Cloudict.x says=CB",
        "cloudict says=JK",
    );
    assert_eq!(moves(&games[0]), "B3 K11");
    assert_ended(&games[0], "black", "illegal", "too few stones");
}

#[test]
fn inarow_plays_itself_in_every_dialect() {
    let engine = |dialect: &str| {
        let program = shell_words::quote(INAROW);
        format!("{dialect}:{program} --protocol {dialect} --strategy lines --seed 1")
    };
    for (game, dialect) in [
        ("connect6", "cloudict"),
        ("renju", "gomocup"),
        ("gomoku-standard --size 12x9", "gomocup"),
        ("connect:9,7,6,3,2", "gtp"),
    ] {
        let scratch = Scratch::new();
        let flags = "--games 2 --openings random --clock 100+0.5 --note explain --out out";
        let engines = [engine("gtp"), engine(dialect)];
        scratch
            .run(&format!("match --game {game} {flags}"), &engines)
            .succeeds();
        for (played, file) in scratch.games("out").iter().zip(["000001", "000002"]) {
            assert!(played["detail"].is_null(), "{played}");
            assert!(played["notes"][0]["reply"].is_string(), "{played}");
            let path = scratch.path(&format!("out/sgf/{file}.sgf"));
            let saved = read_record_file(&path, &Rules::TICTACTOE).unwrap().game;
            assert_eq!(
                saved.moves().len(),
                played["moves"].as_array().unwrap().len()
            );
            assert!(saved.position().outcome().is_some());
        }
    }
}

#[test]
fn a_renju_foul_loses_and_is_named() {
    let black = "says=C3/D3/E3/G3/H3/F3";
    let white = "says=A15/C15/E15/G15/J15";
    let games = Scratch::new().duel("--game renju --games 1", black, white);
    assert_ended(&games[0], "white", "illegal", "F3 is forbidden (overline)");
    let games = Scratch::new().duel("--game gomoku --games 1", black, white);
    assert_ended(&games[0], "black", "line", "");
}

#[test]
fn renju_has_real_passes_and_other_games_have_none() {
    let scratch = Scratch::new();
    let white = "gomocup resumes log=log says=0,0/1,0/-1,-1";
    let games = scratch.duel("--game renju --games 1", "says=H8/pass/PASS", white);
    assert_eq!(moves(&games[0]), "H8 A15 pass B15 pass pass");
    assert_ended(&games[0], "draw", "passes", "");
    let board = "RESTART\nINFO rule 4\nBOARD\n7,7,2\n0,0,1\nDONE\n";
    assert!(scratch.read("log").contains(board));
    let games = Scratch::new().duel("--game gomoku --games 1", "says=pass", "");
    assert_ended(&games[0], "white", "illegal", "may not pass");
}

#[test]
fn a_full_board_is_a_draw_and_the_next_game_starts() {
    let scratch = Scratch::new();
    scratch.write("book.txt", "B2 A3 C3 A1 A2 C2 B1 B3\n");
    let games = scratch.duel(
        "--game tictactoe --games 2 --openings book.txt",
        "log=log",
        "log=log",
    );
    assert_ended(&games[0], "draw", "full", "");
    assert_ended(&games[1], "draw", "full", "");
    assert_eq!(scratch.read("log").matches("genmove").count(), 2);
    assert!(scratch.read("out/sgf/000001.sgf").contains("RE[0]"));
}

#[test]
fn the_recorded_command_is_asked_once_a_turn_of_engines_that_list_it() {
    let scratch = Scratch::new();
    let flags = "--game connect6 --games 1 --note why";
    let games = scratch.duel(flags, "says=T19/resign", "lists=why");
    let note = serde_json::json!([{"at": 1, "color": "white", "reply": "move 2"}]);
    assert_eq!(games[0]["notes"], note);
    let sgf = scratch.read("out/sgf/000001.sgf");
    assert!(sgf.contains(";W[as]C[move 2]"), "{sgf}");
    let words = format!("match --out other {flags}");
    scratch
        .run(&words, &[mock("A", ""), mock("B", "")])
        .fails_with("no engine lists");
}

#[test]
fn a_dialect_that_cannot_express_the_game_is_refused() {
    let scratch = Scratch::new();
    scratch.write("half.txt", "K10 K11\n");
    for (game, dialect, cause) in [
        ("connect6", "gomocup", "one stone a turn"),
        ("mnk:9,9,4", "prepared=no -- gomocup", "only five in a row"),
        ("gomoku", "cloudict", "Connect6 on 19x19"),
        ("connect6 --openings half.txt", "cloudict", "mid-turn"),
    ] {
        let words = format!("match --games 2 --out out --game {game}");
        scratch
            .run(&words, &[mock("A", ""), mock("B", dialect)])
            .fails_with(cause);
    }
}

#[test]
fn a_brain_gets_the_whole_board_after_a_swap2() {
    let scratch = Scratch::new();
    let flags = "--game gomoku --games 1 --opening-rule swap2 --draw-after 7";
    let first = "gomocup resumes log=a 'says=7,7 7,8 8,8'";
    scratch.duel(flags, first, "gomocup resumes log=b says=9,9");
    let stones = "7,7,1\n7,8,2\n8,8,1\n9,9,2\n";
    let restart = "DONE\nRESTART\nINFO rule 0\nBOARD\n";
    assert!(
        scratch
            .read("a")
            .contains(&format!("{restart}{stones}DONE\nTURN "))
    );
    assert!(scratch.read("b").contains(restart));
}

#[test]
fn a_game_that_gomocup_cannot_name_may_be_among_the_arguments() {
    let program = shell_words::quote(INAROW);
    let brain = format!("gomocup:{program} --protocol gomocup --strategy lines --game tictactoe");
    let run = |flags| {
        Scratch::new().run(
            &format!("match --games 1 --out out {flags}"),
            &[brain.clone(), brain.clone()],
        )
    };
    run("--game tictactoe").succeeds();
    run("--game gomoku --opening-rule pro").fails_with("cannot name this opening rule");
}
