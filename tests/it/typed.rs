//! Records as people type and save them.

use inarow::notation::Collection;
use inarow::rules::{Color, Rules};

use crate::records::{read, refusal, stones};
use crate::records::{read_record, write_sgf};
use crate::run::{gtp, piped};

/// The result of each game, or `refused`.
fn results(text: &str) -> Vec<String> {
    let file = Collection::from_bytes(text.as_bytes()).unwrap();
    let results = file.trees(&Rules::GOMOKU).map(|read| match read {
        Ok(read) => read
            .tree
            .info
            .result
            .map_or("none".to_owned(), |r| r.to_string()),
        Err(_) => "refused".to_owned(),
    });
    results.collect()
}

#[test]
fn results_are_read_however_they_are_spelled() {
    for (text, expected) in [
        ("white h8 i9 j10\nblack a1 b2 c3\n", "W+1 B+1"),
        ("black h8 i9 j10\nwhite h8 g7 c3\ndraw a1\n", "B+1 W+1 0"),
        ("1-0 h8 i9\n0.5 a1 b2\n", "B+1 0"),
        ("h8 i9 ½-½", "0"),
        ("h8 i9 0.5", "0"),
        ("black h8\nwhite i9\n", "none"),
        ("```\nmoves,result\nh8,0.50\n```\n", "0"),
        ("n/a,0, 1,-1\n0,0, 1,0\n", "refused none"),
        ("moves;result\nh8;1\nh8;0,5\nh8;0\nh8;½–½\n", "B+1 0 W+1 0"),
        (
            "moves,result\nh8,1\nh8,0\nh8,white\n",
            "refused refused W+1",
        ),
        ("moves,note,result\nh8,\"two\nlines\",0\nh8,,W+R\n", "0 W+R"),
    ] {
        assert_eq!(results(text).join(" "), expected, "{text}");
    }
}

#[test]
fn a_record_that_ends_in_a_five_has_its_result() {
    let five: String = (1..=5).map(|x| format!("{x},1,0\n{x},3,0\n")).collect();
    let psq = format!(
        "Piskvorky 15x15, 11:11, 0\n{}-1\n",
        five.replace("5,3,0\n", "")
    );
    let (_, sgf, _) = piped("convert -", psq.as_bytes());
    assert!(sgf.contains("SZ[15]\nRE[B+1]"), "{sgf}");
    // An overline wins in only some of the games that it may be.
    let (_, sgf, _) = piped("convert -", b"?g=gm+a1a9b1c9c1e9e1g9f1i9d1");
    assert!(sgf.contains(";B[ao]") && !sgf.contains("RE["), "{sgf}");
}

#[test]
fn slips_in_sgf_are_read() {
    for (text, comment) in [
        (
            "(;C[best [for now] move];B[hh];W[ig])",
            "best [for now] move",
        ),
        (
            "(;C[see [a] and [b] (c); d];B[hh];W[ig])",
            "see [a] and [b] (c); d",
        ),
        ("(;C[open [ only];B[hh];W[ig])", "open [ only"),
        ("(;C[[a]]GN;B[hh];W[ig]N)", "[a]"),
        ("(;GN;B[hh];W[ig])", ""),
        ("(;GN GC[game]C[root];B[hh];W[ig])", "game\nroot"),
    ] {
        let record = read(text, Rules::GOMOKU);
        assert_eq!(
            (&stones(&record.game)[..], &record.info.comment[..]),
            ("H8 J9", comment),
            "{text}"
        );
    }
}

#[test]
fn white_may_move_first() {
    for (text, rules, to_move) in [
        ("(;GM[4];W[hh];B[ig];W[aa])", Rules::GOMOKU, Color::Black),
        ("white H8\nblack J9\n", Rules::GOMOKU, Color::White),
        ("(;W[jj];B[aa];B[bb])", Rules::CONNECT6, Color::White),
    ] {
        let game = read(text, rules).game;
        assert_eq!(
            (game.start().to_move(), game.position().to_move()),
            (Color::White, to_move)
        );
        let again = read(&write_sgf(&game, &Default::default()), rules).game;
        assert_eq!(again.position(), game.position(), "{text}");
    }
}

#[test]
fn moves_may_be_chained_or_parted_by_wide_commas() {
    for text in [
        "h8-i9-j10",
        "H8-J9-K10",
        "h8 – i9 – j10",
        "h8，i9、j10",
        "h8i9j10",
    ] {
        assert_eq!(
            stones(&read(text, Rules::GOMOKU).game),
            "H8 J9 K10",
            "{text}"
        );
    }
    let parts = |moves| piped(&format!("solve --game gomoku --split 1 {moves}"), b"").1;
    assert!(parts("H8 J9 K10").starts_with("H8 J9 K10"));
    for moves in ["h8-i9-j10", "h8，j9，k10", "h8i9j10"] {
        assert_eq!(parts(moves), parts("H8 J9 K10"), "{moves}");
    }
}

#[test]
fn a_contest_record_keeps_its_remarks_and_survives_a_stray_byte() {
    for remark in ["[好棋]", "MARK[好棋]", ";好棋", "（好棋）", " 好棋\n"] {
        let text = format!("{{[C5][a][b];B(H,8){remark};W(I,9)}}");
        let (_, sgf, _) = piped("convert -", text.as_bytes());
        assert!(sgf.contains(";B[hh]C[好棋];W[ig])"), "{remark}: {sgf}");
    }
    for damaged in ["W(I,", "X(I,9)", "W I,9", "(I,9)"] {
        let text = format!("{{[C5];B(H,8);{damaged};B(A,1)}}");
        assert!(
            refusal(&text, Rules::GOMOKU).contains("expected a move"),
            "{damaged}"
        );
    }
    let bytes = b"{[C5][\xba\xda][\xb0\xd7\x81 ][\xba\xf3\xca\xd6\xca\xa4];B(J,10)}";
    let info = read_record(bytes, &Rules::GOMOKU).unwrap().info;
    assert_eq!(
        (&info.black[..], info.result.unwrap().winner()),
        ("黑", Some(Color::White))
    );
}

#[test]
fn a_picture_is_no_record() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\nh8 i9\nh8 (;B[hh])";
    let error = Collection::from_bytes(png).unwrap_err();
    assert!(error.to_string().contains("it is binary"), "{error}");
}

/// A replay for each node would not end.
#[test]
fn a_book_follows_a_long_chain_of_set_ups() {
    let folder = tempfile::tempdir().unwrap();
    let (path, chain) = (folder.path().join("book"), ";AB[aa];AE[aa]".repeat(100_000));
    std::fs::write(&path, format!("(;SZ[15](;N[main])({chain};AB[bb];W[cd]))")).unwrap();
    let script = format!("set book \"{}\"; play b B14; genmove w", path.display());
    let reply = gtp("--game gomoku --nodes 1", &script, "").remove(2);
    assert!(["= C12", "= D13"].contains(&&reply[..]), "{reply}");
}
