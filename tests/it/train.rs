//! The training pipeline, from self-play to an engine that loads the weights.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use inarow::engine::Weights;
use serde_json::Value;

use crate::run::inarow;

const SELFPLAY: &str = "train selfplay --game gomoku --size 9 --games 6 --playouts 8 --out data";

#[test]
fn shards_resume_and_their_weights_play_their_game_alone() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| inarow(folder.path(), args);
    for (shard, games) in [("1/2", "3 new"), ("2/2", "3 new"), ("1/2", "0 new")] {
        assert!(
            run(&format!("{SELFPLAY} --shard {shard}"))
                .unwrap()
                .starts_with(games)
        );
    }
    assert!(
        run("train fit data --out net --epochs 1")
            .unwrap()
            .contains("epoch 1: training loss")
    );
    assert!(run("train fit data --from net --out next --epochs 1").is_ok());
    let error = run("train fit data --from none --out next").unwrap_err();
    assert!(error.contains("has no network for this game"), "{error}");

    let script = "$ inarow --game gomoku --weights net --nodes 500\n\
                  > setup b A1 b A2 b A3 b A4\n=\n> genmove w\n= A5\n";
    fs::write(folder.path().join("t.gtp"), script).unwrap();
    run("check t.gtp").unwrap();
    let error = run("--game renju --weights net").unwrap_err();
    assert!(
        error.contains("the weights are for gomoku, not renju"),
        "{error}"
    );

    let mut bytes = fs::read(folder.path().join("net")).unwrap();
    bytes[5000] ^= 1;
    fs::write(folder.path().join("net"), bytes).unwrap();
    assert!(
        run("--game gomoku --weights net")
            .unwrap_err()
            .contains("damaged")
    );
}

#[test]
fn a_bad_path_is_refused_before_any_training() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        (
            "train fit data --out missing/net",
            "there is no such folder",
        ),
        ("train fit data --out .", "it is a folder"),
        ("train fit . --out net", "holds no .jsonl file"),
        ("train fit . --out net --rate NaN", "expected a number from"),
    ] {
        let error = inarow(folder.path(), args).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

const LOOP: &str = "train loop --game mnk:5,5,4 --playouts 8 --games 4 --out run";

fn log(folder: &Path) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("run/log.jsonl")).unwrap_or_default();
    text.lines().filter_map(|line| line.parse().ok()).collect()
}

#[test]
fn the_loop_survives_being_killed_at_each_stage_and_a_larger_limit_extends_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) = (folder.path(), |args: &str| inarow(folder.path(), args));
    for stage in ["1: playing", "1: fitting", "1: testing", "2: fitting"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        command
            .args(LOOP.split(' '))
            .args(["--generations", "2", "--concurrency", "1"])
            .current_dir(path);
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let _ = lines
            .map_while(Result::ok)
            .find(|line| line.ends_with(stage));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for generations in [2, 3] {
        let table = run(&format!(
            "{LOOP} --generations {generations} --concurrency {}",
            generations - 1
        ))
        .unwrap();
        assert_eq!(table.matches("promoted").count(), generations, "{table}");
        let log = log(path);
        assert_eq!(log.len(), generations);
        for (pair, number) in log.windows(2).zip(2..) {
            assert_eq!(pair[1]["generation"], number);
            for field in ["games", "cpu_seconds"] {
                assert!(pair[1][field].as_f64() > pair[0][field].as_f64(), "{field}");
            }
            assert!(pair[1]["elo"].is_number() && pair[1]["error"].is_number());
            let is_promoted = pair[1]["promoted"] == true;
            assert_eq!(pair[1]["elo"] != pair[0]["elo"], is_promoted);
        }
    }
    let error = run(&format!("{LOOP} --generations 4 --size 6")).unwrap_err();
    assert!(error.contains("a run of other games or boards"), "{error}");
    fs::write(path.join("run/loop.json"), "").unwrap();
    let error = run(&format!("{LOOP} --generations 4 --force")).unwrap_err();
    assert!(error.contains("loop.json"), "{error}");
    assert!(Weights::load(&path.join("run/best.nn")).is_ok());
}

#[test]
fn the_loop_learns_from_games_that_are_added_and_names_those_that_it_cannot_use() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| inarow(folder.path(), args).unwrap();
    let once = format!("{LOOP} --generations 1 --seed 1 --concurrency 1");
    run(&once.replace("run", "alone"));
    run("train selfplay --game mnk:5,5,4 --games 9 --playouts 8 --out run/games/laptop");
    run("train selfplay --game tictactoe --games 1 --playouts 8 --out run/games/stray");
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command
        .args(once.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && warnings.contains("its games are tictactoe"),
        "{warnings}"
    );
    run(&once.replace("run", "again"));
    let [alone, again, joined] = ["alone", "again", "run"]
        .map(|name| fs::read(folder.path().join(name).join("best.nn")).unwrap());
    assert!(alone == again && alone != joined);
}

#[test]
fn the_loop_takes_no_folder_that_holds_other_work() {
    let folder = tempfile::tempdir().unwrap();
    let mine = folder.path().join("run/best.nn");
    fs::create_dir(folder.path().join("run"))
        .and_then(|()| fs::write(&mine, "mine"))
        .unwrap();
    for (args, cause) in [
        ("--generations 1", "it is not a file of a training loop"),
        ("--time 0", "from 0.001"),
        ("--seed 1", "--time <SECS>|--generations <N>"),
    ] {
        let error = inarow(folder.path(), &format!("{LOOP} {args}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(fs::read(mine).unwrap(), b"mine");
    let error = inarow(
        folder.path(),
        "train loop --game gomoku --game connect6 --time 1 --out new",
    );
    assert!(error.unwrap_err().contains("cannot be learned together"));
}
