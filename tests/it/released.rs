//! A file of every kind that a release stores, as it wrote it, in `tests/released`. What the
//! browser stores is opened by `.ci/checks/browser/storage.js`.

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
        "analyze --game tictactoe --nodes 2 --params evaluation_visits=1,correction=0 --weights {}",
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
fn a_weights_file_names_its_game() {
    let folder = tempfile::tempdir().unwrap();
    unpack("tictactoe-2.nn.gz", &folder.path().join("w.nn"));
    let solved = inarow(folder.path(), "solve --weights w.nn").unwrap();
    assert!(solved.contains("tictactoe on 3x3"), "{solved}");
    let refusal = inarow(folder.path(), "solve --weights w.nn --game renju").unwrap_err();
    assert!(
        refusal.contains("are for tictactoe, not renju"),
        "{refusal}"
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
        assert_eq!(
            (record.game.moves().len(), record.warnings),
            (moves, vec![])
        );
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

/// Whether `new` has every field of `old`, with its value.
fn has_all(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(fields) => fields.iter().all(|(key, value)| has_all(&new[key], value)),
        Value::Array(items) => (0..).zip(items).all(|(i, item)| has_all(&new[i], item)),
        _ => new == old,
    }
}

#[test]
fn reviews_and_analyses_in_json_keep_their_fields() {
    let stored = |name| fs::read_to_string(released(name)).unwrap().parse().unwrap();
    let review = inarow(&released(""), "review ttt.sgf --json").unwrap();
    assert!(
        has_all(&review.parse().unwrap(), &stored("review.json")),
        "{review}"
    );
    let query = br#"{"id":"a","game":"tictactoe","moves":["B2","B3","A3"],"candidates":2}"#;
    let (_, answer, _) = crate::run::piped("analyze", query);
    assert!(
        has_all(&answer.parse().unwrap(), &stored("analysis.json")),
        "{answer}"
    );
}

#[test]
fn a_certificate_verifies_and_a_solve_resumes() {
    let folder = copies(&["win.proof", "draw.state"]);
    let run = |args| inarow(folder.path(), args).unwrap();
    assert!(run("verify win.proof").starts_with("verified win"));
    let nodes = |args| {
        run(args).parse::<Value>().unwrap()["nodes"]
            .as_u64()
            .unwrap()
    };
    let resumed = nodes("solve --game mnk:5,5,4 --json --state draw.state");
    assert!(resumed < nodes("solve --game mnk:5,5,4 --json"));
}

#[test]
fn a_tuning_run_keeps_the_constants_that_still_exist() {
    let folder = copies(&["tune/tune.json"]);
    let saved = fs::read_to_string(released("tune/tune.json")).unwrap();
    let saved = &saved.parse::<Value>().unwrap()["values"];
    let args = "tune --game mnk:6,6,4 --vary cpuct,value_weight --pairs 2 --out tune";
    let values = format!(
        "cpuct={},value_weight={}",
        saved["cpuct"], saved["distrust"]
    );
    assert_eq!(inarow(folder.path(), args).unwrap().trim(), values);
}

#[test]
fn the_claims_in_a_matchs_notes_are_audited() {
    let audit = inarow(&released(""), "bench claims noted").unwrap();
    let line = audit
        .lines()
        .find(|line| line.starts_with("forced wins"))
        .unwrap();
    assert!(line.ends_with("4 of 4"), "{audit}");
}
