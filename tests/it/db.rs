//! `inarow db` and `--db`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::run::{gtp, inarow};

const GAMES: &str = "(;RU[renju]PB[Ann]PW[Bo]RE[B+R];B[hh];W[hg];B[ig]C[Kagetsu])
    (;RU[renju]PB[Bo]PW[Cy]RE[0];B[hh];W[gh];B[gi])(;RU[renju]RE[W+R];B[hh];W[ig])";

/// A folder whose `a.db` holds [`GAMES`].
fn imported() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("games.sgf"), GAMES).unwrap();
    let said = inarow(folder.path(), "db import a.db games.sgf games.sgf").unwrap();
    assert!(said.contains("stored 3 games") && said.contains("3 games were there"));
    folder
}

fn query(folder: &Path, args: &str) -> Value {
    serde_json::from_str(&inarow(folder, &format!("db query --json {args}")).unwrap()).unwrap()
}

#[test]
fn games_are_found_in_any_orientation_and_survive_export_and_merge() {
    let folder = imported();
    let folder = folder.path();
    inarow(folder, "db export a.db --to sgf --out all.sgf").unwrap();
    inarow(folder, "db import b.db all.sgf").unwrap();
    inarow(folder, "db merge c.db a.db b.db").unwrap();
    for file in ["a.db", "b.db", "c.db"] {
        let found = query(folder, &format!("{file} H8 J8 J7"));
        let fields = ["games", "black_wins", "draws", "comment"].map(|field| &found[field]);
        assert_eq!(json!(fields), json!([2, 1, 1, "Kagetsu"]), "{file}");
    }
    assert_eq!(query(folder, "a.db --player cy")["games"], 1);
}

#[test]
fn a_file_that_is_foreign_damaged_or_newer_is_refused_and_left_alone() {
    let folder = imported();
    let folder = folder.path();
    let ours = fs::read(folder.join("a.db")).unwrap();
    let changed = |at: usize| [&ours[..at], &[9], &ours[at + 1..]].concat();
    for (bytes, cause) in [
        (GAMES.into(), "position database"),
        (changed(68), "position database"),
        (changed(63), "format version 9"),
        (ours[..5000].to_vec(), "malformed"),
    ] {
        fs::write(folder.join("bad.db"), &bytes).unwrap();
        for command in [
            "db query bad.db",
            "db import bad.db games.sgf",
            "--db bad.db",
        ] {
            let error = inarow(folder, command).unwrap_err();
            assert!(error.contains(cause), "{command}: {error}");
            assert_eq!(fs::read(folder.join("bad.db")).unwrap(), bytes);
        }
    }
}

#[test]
fn a_failed_import_stores_nothing() {
    let folder = imported();
    let error = inarow(folder.path(), "db import b.db games.sgf missing.sgf").unwrap_err();
    assert!(error.contains("nothing was stored"), "{error}");
    assert_eq!(query(folder.path(), "b.db --game renju")["games"], 0);
}

#[test]
fn growth_resumes_and_the_engine_plays_from_the_book() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let grow = "db grow a.db --game gomoku --nodes 2000 --positions 6 H8";
    assert!(inarow(folder, grow).unwrap().contains("6 in the book"));
    let said = inarow(folder, grow).unwrap();
    assert!(said.contains("12 in the book"), "{said}");
    let flags = format!("--game gomoku --db {}", folder.join("a.db").display());
    let replies = gtp(&flags, "play b H8; genmove w", "");
    assert!(
        said.contains(&format!("turn is {},", &replies[1][2..])),
        "{said}"
    );
}

#[test]
fn a_proof_is_backed_up_to_the_root() {
    let folder = tempdir().unwrap();
    let grow = "db grow a.db --game mnk:5,5,3 --nodes 20 --positions 50";
    inarow(folder.path(), grow).unwrap();
    let found = query(folder.path(), "a.db");
    assert!(found["proof"].as_str().unwrap().starts_with("black:"));
}
