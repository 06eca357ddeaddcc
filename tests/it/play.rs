//! `inarow play` on a pipe.
//!
//! Each file in `tests/play` is a command line and all that it prints. What follows a
//! prompt is the input. `BLESS=1 cargo test --test it play` rewrites the files.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

fn start(folder: &Path, flags: &str) -> Child {
    Command::new(env!("CARGO_BIN_EXE_inarow"))
        .arg("play")
        .args(flags.split_whitespace())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// All that a session prints. It must end well and leave stderr empty.
fn play(flags: &str, input: impl AsRef<[u8]>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start(folder.path(), flags);
    // It may quit before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn golden_sessions() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/play");
    let paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let golden = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (command, expected) = golden.split_once('\n').unwrap();
        let typed = expected
            .lines()
            .filter_map(|line| Some(line.split_once("]> ")?.1));
        let input = typed.collect::<Vec<_>>().join("\n");
        let actual = play(command.strip_prefix("$ inarow play").unwrap(), input);
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, format!("{command}\n{actual}")).unwrap();
        } else {
            let diff = diffy::create_patch(expected, &actual);
            assert!(actual == expected, "{path:?}\n{diff}");
        }
    }
}

#[test]
fn every_strategy_plays_a_whole_game_and_gives_its_reasons() {
    for strategy in ["search", "rules", "lines", "random"] {
        let flags = format!("--size 3 --first engine --nodes 2000 --strategy {strategy}");
        let output = play(&flags, "1\n2\n3\n4\n5\n6\n7\n8\n9\n");
        let turns = output
            .lines()
            .filter_map(|line| line.strip_prefix("The engine, Black (X), plays "));
        let reasons: Vec<&str> = turns.map(|turn| turn.split_once(". ").unwrap().1).collect();
        assert!(
            reasons.len() >= 3 && reasons.iter().all(|reason| reason.ends_with('.')),
            "{output}"
        );
        let (game, _) = output.split_once("\nAnother game?").unwrap();
        let last = game.lines().last().unwrap();
        assert!(last.contains("wins") || last.contains("draw"), "{output}");
    }
}

#[test]
fn undo_takes_back_the_engines_reply_too() {
    // The second A1 and B1 would be occupied if the undo had not gone back far enough.
    let output = play(
        "--strategy random --seed 1",
        "k10\nundo\nundo\nk10\na1 b1\nundo\na1 b1\n",
    );
    assert_eq!(
        output.matches("There is nothing to undo.").count(),
        1,
        "{output}"
    );
    assert_eq!(
        output.matches("The engine, White (O), plays").count(),
        4,
        "{output}"
    );
    assert!(!output.contains("Not played"), "{output}");
}

#[test]
fn a_hint_plays_nothing_and_leaves_a_seeded_game_alone() {
    let flags = "--game gomoku --size 7 --strategy random --seed 5 --nodes 200";
    let hinted = play(flags, "hint\nd4\n");
    let is_hint = |line: &&str| line.ends_with("> hint") || line.starts_with("Hint: ");
    assert_eq!(hinted.lines().filter(is_hint).count(), 2, "{hinted}");
    assert!(
        hinted
            .lines()
            .filter(|line| !is_hint(line))
            .eq(play(flags, "d4\n").lines())
    );
}

#[test]
fn the_first_move_is_tossed_for_in_each_game_or_asked_for() {
    let output = play(
        "--size 3 --first random --strategy random --seed 1",
        "new\n".repeat(20),
    );
    assert!(output.contains("You are Black") && output.contains("You are White"));
    let output = play("--size 3 --first ask --strategy random", "maybe\nn\n");
    assert!(output.contains("Please answer y or n.") && output.contains("You are White"));
}

#[test]
fn loading_gives_the_person_the_side_to_move() {
    let input = "save a.sgf\nnew\ny\nload a.sgf\n";
    let output = play(
        "--size 3 --first ask --strategy random",
        format!("n\n{input}"),
    );
    assert!(
        output.contains("Loaded a.sgf.\nYou are White (O)"),
        "{output}"
    );
}

#[test]
fn odd_bytes_are_only_malformed_entries() {
    let input = [
        b"\xef\xbb\xbfb2\r\n\xff\x1b[2J\n",
        &b"a1 ".repeat(100_000)[..],
        b"\nc3",
    ]
    .concat();
    let output = play("--size 3 --two-players", input);
    assert_eq!(output.matches("Not understood").count(), 2, "{output}");
    assert!(
        output.contains(" 3 . .(O)3\n 2 . X . 2\n 1 . . . 1") && !output.contains('\x1b'),
        "{output}"
    );
}

#[test]
fn bad_flags_fail_before_the_welcome() {
    for flags in [
        "--game go",
        "--first you",
        "--level 0",
        "--two-players --first engine",
    ] {
        let output = start(Path::new("."), flags).wait_with_output().unwrap();
        assert!(
            !output.status.success() && output.stdout.is_empty(),
            "{flags}"
        );
    }
}

#[test]
fn a_closed_output_ends_it_quietly() {
    let mut child = start(Path::new("."), "--two-players");
    drop(child.stdout.take());
    let _ = child.stdin.as_mut().unwrap().write_all(b"help\n");
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_it_cleanly() {
    use std::io::Read;

    use nix::sys::signal::{Signal, kill};
    let mut child = start(Path::new("."), "--move-time 600");
    // Kept open, so that only the signal can end the session.
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"k10\n").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill(
        nix::unistd::Pid::from_raw(child.id() as i32),
        Signal::SIGINT,
    )
    .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn redo_brings_back_the_engines_reply_until_another_move() {
    let output = play(
        "gomoku --size 7 --strategy random",
        "redo\nd4\nmoves\nundo\nmoves\nredo\nmoves\nundo\na1\nredo\n",
    );
    let lists: Vec<&str> = output
        .lines()
        .filter(|l| l.starts_with("  1. X D4"))
        .collect();
    assert!(
        lists.len() == 2 && lists[0] == lists[1] && lists[0].contains("2. O "),
        "{output}"
    );
    let count = |text| output.matches(text).count();
    let counts = ["nothing to redo", "No move has been played", "The engine, "].map(count);
    assert_eq!(counts, [2, 1, 2], "{output}");
}

#[test]
fn a_resigned_game_is_reviewed_and_can_be_taken_up_again() {
    let output = play(
        "tictactoe --two-players",
        "b2\nb3\nresign\na1\nreview\nundo\na1\n",
    );
    for text in [
        "Black (X) resigns, so White (O) wins.",
        "Please answer y or n.",
        "tictactoe on 3x3; White won",
        "White: 1 blunder.",
        " 1(X). . 1",
    ] {
        assert!(output.contains(text), "{text}: {output}");
    }
}

#[test]
fn the_level_is_shown_set_and_checked() {
    let output = play("--strategy lines", "level\nlevel 7\nlevel\nlevel 2\n");
    let count = |text| output.matches(text).count();
    let counts = [
        "plays the strategy 'lines'",
        "Not changed: invalid level",
        "plays at level 2",
    ];
    assert_eq!(counts.map(count), [2, 1, 1], "{output}");
}

#[test]
fn a_loaded_game_that_ends_in_a_foul_is_over() {
    let folder = tempfile::tempdir().unwrap();
    let record = "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])";
    fs::write(folder.path().join("foul.sgf"), record).unwrap();
    let mut child = start(folder.path(), "");
    let input = b"load foul.sgf\nsave copy.sgf\n";
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let ending = "played H8, a foul (double three), so White (O) wins.\nAnother game?";
    assert!(output.contains(ending), "{output}");
    let copy = fs::read_to_string(folder.path().join("copy.sgf")).unwrap();
    assert!(copy.contains("RE[W+F]"), "{copy}");
}

#[test]
fn columns_with_an_i_are_shown_and_typed() {
    let said = play(
        "renju --columns with-i --level 1 --seed 1",
        "i9\ni9\nquit\n",
    );
    assert!(
        said.contains("H I J K L M N O\n") && said.contains("I9 is occupied"),
        "{said}"
    );
    let solve = "solve --game gomoku --columns with-i H8 A1 I8 A3 J8 A5 K8 G8";
    assert!(
        crate::run::inarow(Path::new("."), solve)
            .unwrap()
            .contains("L8")
    );
}
