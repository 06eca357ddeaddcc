//! `inarow report`.

use serde_json::json;

use super::harness::{Scratch, mock};

/// A folder with only the required fields, in which `name` has these wins, losses and draws.
fn results(name: &str, counts: [usize; 3]) -> Scratch {
    let line = |result| json!({"black": name, "white": "B", "result": result, "reason": "line", "moves": []});
    let lines = ["black", "white", "draw"].map(|result| format!("{}\n", line(result)));
    let scratch = Scratch::new();
    scratch.write(
        "out/games.jsonl",
        [0, 1, 2].map(|i| lines[i].repeat(counts[i])).concat(),
    );
    scratch
}

/// The normal approximation of the ratio gives 0.591.
#[test]
fn the_reference_match_gives_the_reference_figures_and_names_its_model() {
    let text = results("A", [420, 380, 200])
        .run("report out --sprt 0,5", &[])
        .succeeds()
        .stdout;
    assert!(
        text.contains("+13.9 ± 19.3 (logistic, 95%, per game)"),
        "{text}"
    );
    assert!(
        text.contains("LLR 0.590 (-2.944, 2.944) for logistic Elo 0 against 5"),
        "{text}"
    );
}

#[test]
fn identical_games_are_no_new_evidence() {
    let pairing = |games| {
        let scratch = Scratch::new();
        let flags = format!("--game tictactoe --games {games} --sprt 0,50");
        assert_eq!(scratch.duel(&flags, "", "says=resign").len(), games);
        scratch.report("out")["pairings"][0].clone()
    };
    let (once, often) = (pairing(2), pairing(100));
    assert_eq!(
        (&often["sprt"], &often["los"]),
        (&once["sprt"], &once["los"])
    );
    assert!(
        often["wins"] == 100 && often["sprt"]["verdict"].is_null(),
        "{often}"
    );
}

#[test]
fn lopsided_results_never_print_nan() {
    for counts in [[50, 0, 0], [0, 0, 50], [1, 200, 1], [0, 0, 0], [1, 0, 0]] {
        let scratch = results("A", counts);
        for format in ["", "--json", "--html"] {
            let text = scratch
                .run(&format!("report out --sprt 0,5 {format}"), &[])
                .succeeds()
                .stdout;
            assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        }
        assert_eq!(scratch.report("out")["games"], counts.iter().sum::<usize>());
    }
}

#[test]
fn the_page_is_self_contained_and_names_stay_text() {
    let scratch = results("<script>&", [30, 20, 10]);
    let page = scratch
        .run("report out --html --sprt 0,5", &[])
        .succeeds()
        .stdout;
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script"));
    assert!(!page.contains("http") && !page.contains("src="));
    assert!(page.contains("58.3% (30-20-10)") && page.contains("41.7% (20-30-10)"));
    assert_eq!(page.matches("<svg").count(), 2);
}

#[test]
fn a_game_is_counted_once_however_often_its_folder_is_given() {
    let scratch = Scratch::new();
    scratch.duel("--game tictactoe --games 4", "", "");
    for file in ["games.jsonl", "match.json"] {
        scratch.write(
            &format!("copy/{file}"),
            scratch.read(&format!("out/{file}")),
        );
    }
    let report = scratch.report("out ./out copy");
    assert!(report["games"] == 4 && report["scheduled"] == 4, "{report}");
}

#[test]
fn folders_of_one_game_merge_by_name_and_others_are_refused() {
    let scratch = Scratch::new();
    scratch.duel("--game tictactoe --games 2", "says=resign", "");
    let engines = [mock("B", ""), mock("A", "says=resign")];
    scratch
        .run(
            "match --game tictactoe --games 4 --seed 1 --out more",
            &engines,
        )
        .succeeds();
    assert_eq!(
        scratch.report("out more")["pairings"][0]["pentanomial"],
        json!([3, 0, 0, 0, 0])
    );
    scratch
        .run("match --game gomoku --games 2 --out other", &engines)
        .succeeds();
    scratch
        .run("report out other", &[])
        .fails_with("holds gomoku 15x15, not tictactoe 3x3");
    scratch
        .run("report absent", &[])
        .fails_with("absent: not a match folder");
}

#[test]
fn ratings_follow_the_games_and_the_anchor() {
    let scratch = results("A", [30, 10, 0]);
    let games = scratch.read("out/games.jsonl");
    let next = games.replace("\"B\"", "\"C\"").replace("\"A\"", "\"B\"");
    scratch.write("out/games.jsonl", games + &next);
    let step = 400.0 * 3_f64.log10();
    for (flag, top) in [("", step), ("--anchor C", 2.0 * step), ("--anchor A", 0.0)] {
        let report = scratch.report(&format!("out {flag}"));
        for (place, name) in ["A", "B", "C"].into_iter().enumerate() {
            let rating = &report["ratings"][place];
            let miss = rating["elo"].as_f64().unwrap() - (top - place as f64 * step);
            assert!(rating["name"] == name && miss.abs() < 0.01, "{report}");
            assert_eq!(rating["error"] == 0.0, flag.ends_with(name));
        }
    }
    scratch
        .run("report out --anchor D", &[])
        .fails_with("--anchor names no engine");
}

#[test]
fn a_colour_that_wins_nearly_all_brings_a_warning() {
    for (counts, warns) in [([5, 55, 0], true), ([20, 40, 0], false), ([0, 4, 0], false)] {
        let warnings = results("A", counts).report("out")["warnings"].to_string();
        assert_eq!(warnings.contains("hides differences"), warns, "{warnings}");
    }
}
