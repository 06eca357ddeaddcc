//! No output costs the user a file, unless it is forced.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::run::{inarow, piped};

const STUDY: &str = "(;RU[tictactoe]XY[kept];B[bb]C[centre](;W[aa])(;W[ba]))";
const TABLE: &str = "id,moves\n1,B2 A1\n";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// `args` is refused for `cause` before any work, and replaces `victim` only by force.
#[track_caller]
fn assert_guards(folder: &Path, args: &str, victim: &str, cause: &str) {
    let before = fs::read(folder.join(victim)).ok();
    let said = inarow(folder, args).expect_err(args);
    let is_clear = said.starts_with("error: ") && said.contains(cause) && said.contains("--force");
    assert!(is_clear, "{args}: {said}");
    assert_eq!(fs::read(folder.join(victim)).ok(), before, "{args}");
    inarow(folder, &format!("{args} --force")).unwrap();
    assert_ne!(fs::read(folder.join(victim)).ok(), before, "{args}");
}

#[test]
fn a_file_of_another_kind_is_replaced_only_by_force() {
    let engine = format!("--engine {}", env!("CARGO_BIN_EXE_inarow"));
    let game = "--game tictactoe";
    let contest = format!("match {game} --games 1 --move-time 9 {engine} {engine} --out .");
    let tune = format!("tune {game} --vary cpuct --pairs 1 --move-time 9 --out .");
    let self_play = format!("train selfplay {game} --games 1 --out .");
    for (args, victim) in [
        ("convert a.sgf --out notes", "notes"),
        ("convert a.sgf --to moves --out notes", "notes"),
        ("convert a.sgf --to psq --out notes", "notes"),
        ("solve --game tictactoe --proof notes", "notes"),
        ("solve --game tictactoe B2 B1 --tree notes", "notes"),
        ("solve --game tictactoe --state notes", "notes"),
        (&contest, "match.json"),
        (&contest, "games.jsonl"),
        (&contest, "sgf/000001.sgf"),
        (&tune, "tune.json"),
        (&self_play, "shard-1-of-1.jsonl"),
    ] {
        let folder = folder_with(&[("a.sgf", STUDY), (victim, "Buy milk\n")]);
        assert_guards(folder.path(), args, victim, "it is not ");
        // Its own output is of the right kind.
        inarow(folder.path(), args).unwrap();
    }
}

#[test]
fn an_input_is_replaced_only_by_force() {
    let folder = folder_with(&[]);
    let run = |args| inarow(folder.path(), args).unwrap();
    run("train selfplay --game tictactoe --games 30 --playouts 8 --out data");
    run("train fit data --epochs 1 --out w");
    let shard = "data/shard-1-of-1.jsonl";
    for (args, victim, cause) in [
        ("train fit data --from w --epochs 1 --out w", "w", "input"),
        ("solve --game tictactoe --weights w --proof w", "w", "input"),
        (&format!("train fit data --out {shard}"), shard, "it is not"),
    ] {
        assert_guards(folder.path(), args, victim, cause);
    }
    for (text, args) in [
        (TABLE, "convert a --game tictactoe --out ./a"),
        ("Cup,1999=[a,b,+,8887,G7,R,]\n", "convert a --out a"),
        (&format!("Dear all,\n{STUDY}"), "convert a --out a"),
        (&STUDY.repeat(2), "convert a --number 1 --out a"),
        (&STUDY.replace("aa", "ab"), "solve --record a --tree a"),
    ] {
        assert_guards(folder_with(&[("a", text)]).path(), args, "a", "input");
    }
}

#[test]
fn an_input_is_known_through_a_link_and_on_stdin() {
    let games = STUDY.repeat(2);
    let folder = folder_with(&[("a", &games)]);
    let path = |name| folder.path().join(name);
    let args = format!("convert - --number 1 --out {}", path("a").display());
    let (ok, _, stderr) = piped(&args, games.as_bytes());
    assert!(!ok && stderr.contains("it is an input"), "{stderr}");
    fs::hard_link(path("a"), path("hard")).unwrap();
    assert_guards(
        folder.path(),
        "convert a --number 1 --out hard",
        "hard",
        "input",
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a", path("soft")).unwrap();
        assert_guards(
            folder.path(),
            "convert a --number 1 --out soft",
            "a",
            "input",
        );
    }
}

#[test]
fn sgf_is_converted_in_place_when_nothing_is_lost() {
    let folder = folder_with(&[("a.sgf", &STUDY.repeat(2))]);
    inarow(folder.path(), "convert a.sgf --out a.sgf").unwrap();
    let text = fs::read_to_string(folder.path().join("a.sgf")).unwrap();
    for kept in ["INAROW", "XY[kept]", "C[centre]", "(;W[ba])"] {
        assert_eq!(text.matches(kept).count(), 2, "{text}");
    }
}

#[test]
fn no_file_gets_the_ending_of_another_format_or_two_purposes() {
    let folder = folder_with(&[("a.sgf", STUDY)]);
    for (args, name) in [
        ("convert a.sgf --out g.POS", "g.POS"),
        ("convert a.sgf --to moves --out g.sgf", "g.sgf"),
        ("solve --game tictactoe --proof g.gz", "g.gz"),
    ] {
        assert_guards(folder.path(), args, name, "is not what the ending");
    }
    let args = "solve --game tictactoe --proof new --state ./new --force";
    let said = inarow(folder.path(), args).unwrap_err();
    assert!(said.contains("two purposes"), "{said}");
}

#[test]
fn printsgf_adds_to_the_file_that_was_loaded_or_leaves_it_alone() {
    let saved = |text: &str, flags: &str, commands: &str| {
        let folder = folder_with(&[("a", text)]);
        let path = folder.path().join("a");
        let script = commands.replace("FILE", &format!("\"{}\"", path.display()));
        let (_, replies, _) = piped(flags, script.replace("; ", "\n").as_bytes());
        (!replies.contains('?'), fs::read_to_string(path).unwrap())
    };
    let (ok, text) = saved(STUDY, "", "loadsgf FILE; play b C1; printsgf FILE");
    let expected = "XY[kept]\n;B[bb]C[centre]\n(;W[aa];B[cc])\n(;W[ba]))\n";
    assert!(ok && text.ends_with(expected), "{text}");
    for (text, commands) in [
        (STUDY, "loadsgf FILE; undo; printsgf FILE"),
        (STUDY, "loadsgf FILE; clear_board; printsgf FILE"),
        (&STUDY.repeat(2), "loadsgf FILE; printsgf FILE"),
        (STUDY, "game tictactoe; set book FILE; printsgf FILE"),
        (TABLE, "printsgf FILE"),
    ] {
        assert_eq!(
            saved(text, "", commands),
            (false, text.into()),
            "{commands}"
        );
        let (ok, forced) = saved(text, "--force", commands);
        assert!(ok && forced.contains("INAROW"), "{commands}");
    }
}
