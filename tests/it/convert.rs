//! `inarow convert`.

use std::fs;

use crate::run::piped;

const STUDY: &str = "(;GM[4]RU[renju]PB[a\\]<script>]PW[12]RE[B+R]XY[1]AB[hh]AW[hg]\
                     ;B[ii]C[one]TR[aa](;W[aa];B[];W[bb])(;W[cc]LB[dd:x])(;B[ee]))";

fn convert(args: &str, input: &str) -> (String, String) {
    let (ok, stdout, stderr) = piped(&format!("convert - {args}"), input.as_bytes());
    assert!(ok, "{stderr}");
    (stdout, stderr)
}

#[test]
fn each_format_says_what_it_cannot_hold() {
    let (sgf, stderr) = convert("", STUDY);
    assert_eq!((convert("", &sgf).0, stderr), (sgf, String::new()));
    let (moves, stderr) = convert("--to moves", STUDY);
    assert_eq!(moves, "H8 H9 J7 A15 pass B14\n");
    assert!(
        stderr.contains("cannot hold variations; comments; labels; marks; set-up"),
        "{stderr}"
    );
    let (psq, stderr) = convert("--to psq", STUDY);
    let stones = "8,8,0\n8,7,0\n9,9,0\n1,1,0";
    assert_eq!(
        psq,
        format!("Piskvorky 15x15, 11:11, 0\n{stones}\na]<script>\n'12'\n-1\n1,Renju\n")
    );
    assert!(stderr.contains("a pass"), "{stderr}");
    for format in ["psq", "lib"] {
        let (ok, _, stderr) = piped(&format!("convert - --to {format}"), b"(;B[jj];W[ik];W[lh])");
        assert!(!ok && stderr.contains("this is connect6"), "{stderr}");
    }
}

#[test]
fn games_merge_into_one_library() {
    let path = tempfile::tempdir().unwrap();
    let path = path.path().join("out.LIB");
    let games = format!("{STUDY}(;GM[4];B[hh];W[hg];B[oo])");
    let (_, stderr) = convert(&format!("--out {}", path.display()), &games);
    assert!(
        stderr.contains("variations whose stones do not alternate"),
        "{stderr}"
    );
    let (_, sgf, _) = piped("convert -", &fs::read(path).unwrap());
    assert_eq!(
        sgf.lines().skip(1).collect::<String>(),
        ";B[hh];W[hg](;B[ii]C[one](;W[aa];B[];W[bb]C[a\\]<script> - 12, B+R])(;W[cc]LB[dd:x]))(;B[oo]))"
    );
}

#[test]
fn any_game_can_be_chosen_and_a_damaged_one_is_skipped() {
    let games = "(;RU[renju];B[hh])(;RU[renju];B[h])(;RU[renju];B[aa])";
    let (ok, moves, stderr) = piped("convert - --to moves", games.as_bytes());
    assert_eq!((ok, &moves[..]), (false, "H8\nA15\n"));
    assert!(
        stderr.contains("game 2 was skipped: line 1, column 33"),
        "{stderr}"
    );
    assert_eq!(convert("--to moves --number 3", games).0, "A15\n");
    for (number, cause) in [
        (2, "'h' is not a point"),
        (4, "no game 4: the file holds 3"),
    ] {
        let (ok, _, stderr) = piped(&format!("convert - --number {number}"), games.as_bytes());
        assert!(!ok && stderr.contains(cause), "{stderr}");
    }
    let lists = "H8 G7 F6\nA1 G7 F6\n";
    assert_eq!(convert("--to moves --game gomoku", lists).0, lists);
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("study.sgf");
    fs::write(&path, STUDY).unwrap();
    for (args, cause) in [
        (format!("- --out {}", path.display()), "closing ')'"),
        (
            format!("{0} --to moves --out {0}", path.display()),
            "part of it would be lost",
        ),
    ] {
        let (ok, _, stderr) = piped(&format!("convert {args}"), b"(;B[hh])(;B[hh]");
        assert!(!ok && stderr.contains(cause), "{stderr}");
        assert_eq!(fs::read_to_string(&path).unwrap(), STUDY);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn no_command_waits_on_a_named_pipe() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["games.jsonl", "match.json"] {
        nix::unistd::mkfifo(&folder.path().join(name), nix::sys::stat::Mode::S_IRWXU).unwrap();
    }
    for command in ["check", "convert"] {
        let said = crate::run::inarow(folder.path(), &format!("{command} games.jsonl"));
        assert!(said.unwrap_err().contains("it is not a regular file"));
    }
    assert!(crate::run::inarow(folder.path(), "report .").is_err());
}
