//! A file of every kind that release 0.1.0 wrote, as it wrote it, in `tests/released`.
//! Its browser storage is in `.ci/checks/browser/storage.js`. The weights of version 2 are
//! from release 0.2.0.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use inarow::notation::{read_record_file, rules_name};
use inarow::rules::Rules;
use serde_json::{Value, json};

use crate::run::{inarow, piped};

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/released")
        .join(name)
}

/// A scratch folder with copies of these files.
fn copies(names: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(released(name), path).unwrap();
    }
    folder
}

fn unpack(name: &str, to: &Path) {
    let mut packed = flate2::read::GzDecoder::new(fs::File::open(released(name)).unwrap());
    io::copy(&mut packed, &mut fs::File::create(to).unwrap()).unwrap();
}

#[test]
fn weights_of_version_2_give_the_values_that_they_gave() {
    let file = tempfile::NamedTempFile::new().unwrap();
    unpack("tictactoe-2.nn.gz", file.path());
    let args = format!(
        "analyze --game tictactoe --nodes 2 --weights {}",
        file.path().display()
    );
    let answer: Value = piped(&args, br#"{"moves":["A1"]}"#).1.parse().unwrap();
    let best = &answer["candidates"][0];
    assert_eq!(
        (&best["winrate"], &best["prior"]),
        (&json!(0.50102633), &json!(0.3923379))
    );
}

#[test]
fn records_open_whole() {
    for (name, rules, moves) in [
        ("connect6.sgf", "connect6", 4),
        ("renju.sgf", "mnk:9,11,5,renju", 2),
    ] {
        let record = read_record_file(&released(name), &Rules::TICTACTOE).unwrap();
        assert_eq!(rules_name(record.game.rules()), rules);
        assert_eq!((record.game.moves().len(), record.warning), (moves, None));
    }
}

#[test]
fn a_match_is_reported_and_resumed() {
    let folder = copies(&["match/games.jsonl", "match/match.json"]);
    let report = || {
        inarow(folder.path(), "report --json match")
            .unwrap()
            .parse::<Value>()
            .unwrap()
    };
    assert_eq!(report()["engines"][0]["wins"], 2);
    let program = Path::new(env!("CARGO_BIN_EXE_inarow"));
    let resumed = Command::new(program)
        .args(
            "match --game renju --size 9 --games 4 --openings random --seed 1 --out match"
                .split(' '),
        )
        .args(["--engine", "name=A inarow --strategy lines --seed 1"])
        .args([
            "--engine",
            "name=B gomocup:inarow --protocol gomocup --strategy rules --seed 2",
        ])
        .env("PATH", program.parent().unwrap())
        .current_dir(folder.path())
        .output();
    assert!(resumed.as_ref().unwrap().status.success(), "{resumed:?}");
    assert_eq!(report()["games"], 4);
    let games = fs::read(folder.path().join("match/games.jsonl")).unwrap();
    assert!(games.starts_with(&fs::read(released("match/games.jsonl")).unwrap()));
}

#[test]
fn self_play_goes_on_and_trains_further_from_old_weights() {
    let folder = copies(&["data/shard-1-of-1.jsonl"]);
    unpack("tictactoe.nn.gz", &folder.path().join("old.nn"));
    let run = |args| inarow(folder.path(), args).unwrap();
    let added = run("train selfplay --game tictactoe --games 32 --playouts 8 --seed 1 --out data");
    assert!(added.starts_with("2 new games"), "{added}");
    run("train fit data --from old.nn --epochs 1 --out new.nn");
    assert!(folder.path().join("new.nn").exists());
}

#[test]
fn a_solution_in_json_keeps_its_fields() {
    let old: Value = fs::read_to_string(released("solve.json"))
        .unwrap()
        .parse()
        .unwrap();
    let new = inarow(Path::new("."), "solve --game tictactoe --all --json B2 B3").unwrap();
    let new: Value = new.parse().unwrap();
    for (key, value) in old.as_object().unwrap() {
        let is_effort = matches!(&key[..], "nodes" | "seconds") && new[key].is_number();
        assert!(is_effort || new[key] == *value, "{key}");
    }
}
