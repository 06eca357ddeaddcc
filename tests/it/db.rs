//! `inarow db` and `--db`.

use std::fs;
use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::run::{gtp, inarow, piped};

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

    inarow(folder, "db export a.db --to sgf --out book.sgf").unwrap();
    let flags = format!("--game gomoku --book {}", folder.join("book.sgf").display());
    let replies = gtp(&flags, "play b H8; genmove w; explain plain", "");
    assert!(replies[2].contains("book"), "{replies:?}");
    let rate = |moves: &str| query(folder, &format!("a.db {moves}"))["winrate"].as_f64();
    if let Some(after) = rate(&format!("H8 {}", &replies[1][2..])) {
        assert!(1.0 - after > rate("H8").unwrap() - 0.011);
    }
}

#[test]
fn a_proof_is_backed_up_to_the_root() {
    let folder = tempdir().unwrap();
    let grow = "db grow a.db --game mnk:5,5,3 --nodes 20 --positions 50";
    inarow(folder.path(), grow).unwrap();
    let found = query(folder.path(), "a.db");
    assert!(found["proof"].as_str().unwrap().starts_with("black:"));
}

#[test]
fn gtp_explores_and_fetches_a_game() {
    let folder = imported();
    let flags = format!("--game renju --db {}", folder.path().join("a.db").display());
    let replies = gtp(
        &flags,
        "play b H8; db_query player RECORD; db_game 2; db_game 9",
        "Cy",
    );
    let found: Value = serde_json::from_str(&replies[1][2..]).unwrap();
    assert_eq!(
        json!([found["games"], found["examples"][0]["id"]]),
        json!([1, 2])
    );
    let sgf = String::from_utf8(BASE64_STANDARD.decode(&replies[2][2..]).unwrap()).unwrap();
    assert!(
        sgf.contains("PW[Cy]") && sgf.contains(";B[hh];W[gh];B[gi]"),
        "{sgf}"
    );
    assert_eq!(replies[3], "? the database has no game 9");
}

#[test]
fn an_analysis_and_a_review_are_kept_and_no_shallower_one_replaces_them() {
    let folder = imported();
    let folder = folder.path();
    let analyse = |nodes: u32, moves: &str| {
        let args = format!(
            "analyze --game renju --nodes {nodes} --db {}",
            folder.join("a.db").display()
        );
        let (_, reply, _) = piped(&args, format!(r#"{{"moves": {moves}}}"#).as_bytes());
        let reply: Value = serde_json::from_str(&reply).unwrap();
        (reply["nodes"].as_u64().unwrap(), reply["winrate"].clone())
    };
    let deep = analyse(3000, r#"["H8", "H9"]"#);
    assert!(deep.0 >= 3000);
    assert_eq!(analyse(100, r#"["H8", "G8"]"#), deep);
    assert_eq!(query(folder, "a.db H8 H7")["nodes"], deep.0);

    assert!(query(folder, "a.db H8")["nodes"].is_null());
    inarow(folder, "review games.sgf --number 1 --nodes 200 --db a.db").unwrap();
    assert!(query(folder, "a.db H8")["nodes"].is_u64());
    assert!(query(folder, "a.db H8 H9")["nodes"].as_u64() >= Some(deep.0));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_loses_only_the_import() {
    let folder = imported();
    let folder = folder.path();
    let game = |n: u32| format!("(;RU[renju]PB[{n:0>900}];B[hh])");
    fs::write(
        folder.join("many.sgf"),
        String::from_iter((0..500).map(game)),
    )
    .unwrap();
    let limited = r#"trap "" XFSZ; ulimit -f 200; exec "$0" db import a.db many.sgf"#;
    let mut shell = std::process::Command::new("sh");
    let shell = shell.args(["-c", limited, env!("CARGO_BIN_EXE_inarow")]);
    let error = shell.current_dir(folder).output().unwrap().stderr;
    assert!(
        String::from_utf8(error)
            .unwrap()
            .contains("nothing was stored")
    );
    assert_eq!(query(folder, "a.db")["games"], 3);
    inarow(folder, "db import a.db many.sgf").unwrap();
    assert_eq!(query(folder, "a.db")["games"], 503);
}

/// What Yixin-Board's `script` gets for Renju, with `MESSAGE DATABASE` left out. `DIR` is `folder`.
fn yixin(folder: &Path, script: &str) -> Vec<String> {
    let start = "yxshowinfo; START 15; INFO rule 2; yxsetdatabase; DIR/a.db; info usedatabase 1";
    let script = format!("{start}; {script}\n").replace("; ", "\n");
    let script = script.replace("DIR", &folder.display().to_string());
    let (_, replies, _) = piped("--nodes 2000 --book none", script.as_bytes());
    let replies = replies.lines().skip(1);
    replies
        .map(|line| line.replace("MESSAGE DATABASE ", "").trim_end().to_owned())
        .collect()
}

#[test]
fn yixin_board_edits_outlast_its_engine() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let edits = "yxedittextdatabase \"a \\\"b; done\"7,7; done; yxeditlabeldatabase 6,6 A; 7,7; done; \
                 yxedittvddatabase 7 108 29977 20; 7,7; 6,7; done";
    assert_eq!(yixin(folder, edits), ["ONE 108 29977 20 3 l24"]);
    let shown = yixin(folder, "yxquerydatabaseallt; 7,7; done");
    assert_eq!(shown.len(), 12, "{shown:?}");
    for line in ["8 6 -1 0 0 0 0 A", "7 8 7090740 29977 20 3 0"] {
        assert!(shown.iter().any(|shown| shown == line), "{shown:?}");
    }
    assert_eq!(shown[9..], ["DONE", "TEXT \"a \\\"b", "done\""]);
    let found = query(folder, "a.db H8 H9");
    assert_eq!(
        json!([found["claim"], found["proof"]]),
        json!(["Black wins", null])
    );

    let refused = yixin(
        folder,
        "info database_readonly 1; yxdeletedatabaseone; 7,7; done",
    );
    assert_eq!(refused, ["ERROR the database is set to read-only"]);
    let closed = "info usedatabase 0; yxquerydatabaseall; 7,7; done; info usedatabase 1; yxquerydatabaseone; 7,7; 7,6; done";
    assert_eq!(yixin(folder, closed), ["ONE 108 29977 20 3 l24"]);
}

#[test]
fn yixin_board_deletes_only_what_nothing_else_leads_to() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let lines = "(;RU[renju];B[hh](;W[hg];B[ig](;W[jj])(;W[aa]))(;W[jj];B[ig]))";
    fs::write(folder.join("lines.sgf"), lines).unwrap();
    let script = "yxlibtodb; DIR/lines.sgf; yxedittvddatabase 1 119 0 0; 7,7; 7,6; done; \
                  yxboard; 7,7,1; 7,6,2; done; yxdbsplit; DIR/b.db; yxdeletedatabaseall w; 7,7; done; \
                  yxdbtotxt; DIR/a.csv";
    yixin(folder, script);
    let table = fs::read_to_string(folder.join("a.csv")).unwrap();
    let whites = table
        .lines()
        .skip(1)
        .map(|line| line.rsplit(';').next().unwrap().split_whitespace().count());
    assert_eq!(Vec::from_iter(whites), [1, 1, 1, 1, 2], "{table}");
    assert_eq!(
        query(folder, "b.db H8 H9 J9")["moves"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    yixin(folder, "yxdbmerge; DIR/b.db");
    assert_eq!(query(folder, "a.db H8 H9")["claim"], "White wins");
}

#[test]
fn yixin_board_is_shown_what_a_search_found() {
    let folder = tempdir().unwrap();
    let script =
        "yxboard; 7,7,1; 6,8,2; 5,4,1; done; yxnbest 2; yxquerydatabaseall; 7,7; 6,8; 5,4; done";
    let said = yixin(folder.path(), script);
    let at = said.iter().position(|line| line == "REFRESH").unwrap();
    let played = said[at - 1].replace(',', " ") + " ";
    let shown = said[at..]
        .iter()
        .find_map(|line| line.strip_prefix(&played))
        .unwrap();
    let tag: u32 = shown.split(' ').next().unwrap().parse().unwrap();
    assert_eq!(tag as u8, b'%');
}
