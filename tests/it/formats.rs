//! The formats of other programs and sites, and their quirks, through the public API.

use std::io::Write;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use inarow::notation::{Collection, GameTree, NodeId};
use inarow::rules::{Foul, Rules};

use crate::records::{game_name, read, read_record, refusal, saved_forms, stones};

const LIB: &[u8] = b"\xffRenLib\xff\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

fn tree(bytes: &[u8]) -> GameTree {
    let file = Collection::from_bytes(bytes).unwrap();
    file.tree(1, &Rules::RENJU).unwrap().tree
}

/// The SGF after its first line, without line breaks.
fn body(tree: &GameTree) -> String {
    tree.to_sgf().lines().skip(1).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

const RIF: &str = r#"<?xml version="1.0"?>
<database><!-- &copy; -->
<rules><rule id="1" name="Soosyrv-8" category="1"/><rule id="2" category="2"><info/></rule></rules>
<players><player id="7" name="Player" surname="A &amp; B"/></players>
<tournaments><tournament id="3" name="Cup" year="2005"/></tournaments>
<games>
<game tournament="3" round="2" rule="2" black="7" white="" bresult="0.5"><move>i8 c14 o1</move><info>a &lt; b</info></game>
<game rule="1"><move>h8 h8</move></game>
<game rule="1" bresult="0"><move></move></game>
</games></database>
"#;

#[test]
fn every_format_of_five_in_a_row_gives_the_same_game() {
    let texts = [
        RIF,
        "[Event \"?\"]\n[GameType \"61,15\"]\n\n1. i8 c14 2.\no1 1-0\n",
        "https://www.playok.com/p/?g=gm+i8c14o1#2\n",
        "playok.com/p/?g=gm.W0dhbWVUeXBlICI2MSwxNSJdCgoxLiBpOCBjMTQgMi4gbzEgMS0w\n",
        "(;GM[4]SZ[15];QPR[ih,cb,oo])\n",
        "15\n15\n3\n7 8\n1 2\n14 14\n",
        "{[C5][a B][b W][][][];B(I,8)MARK[1];W(C,14);B(O,1)}\n",
        "{C5;B(I,8);W(C,14);B(O,1)}\n",
        "Cup,1999=[a,b,+,983EF1,?,R,one, two]\n",
    ];
    let binary = [
        [LIB, b"\x79\0\x13\0\xef\x40"].concat(),
        b"\x03\x71\x11\xe0".to_vec(),
        gzipped(RIF.as_bytes()),
    ];
    for bytes in texts.into_iter().flat_map(saved_forms).chain(binary) {
        let shown = String::from_utf8_lossy(&bytes);
        let record = read_record(&bytes, &Rules::CONNECT6).expect(&shown);
        let rules = record.game.rules();
        assert_eq!(
            (
                &stones(&record.game)[..],
                rules.k(),
                rules.width(),
                record.warnings
            ),
            ("J8 C14 P1", 5, 15, vec![]),
            "{shown}"
        );
    }
    for bytes in saved_forms("One\nTwo\n10,10,703\n0,19,31\n0\n") {
        let record = read_record(&bytes, &Rules::CONNECT6).unwrap();
        assert_eq!(
            (&stones(&record.game)[..], &record.info.white[..]),
            ("L10 A1", "Two")
        );
    }
}

#[test]
fn a_database_joins_its_tables_and_a_bad_game_spoils_only_itself() {
    let file = Collection::from_bytes(RIF.as_bytes()).unwrap();
    let games: Vec<_> = file.trees(&Rules::CONNECT6).collect();
    let [Ok(first), Err(error), Ok(third)] = &games[..] else {
        panic!("{games:?}");
    };
    assert_eq!(game_name(first.tree.rules()), "gomoku-standard");
    let expected = "PB[Player A & B]RE[0]EV[Cup]DT[2005]GC[a < b]RO[2];B[ih];W[cb];B[oo])";
    assert_eq!(body(&first.tree), expected);
    assert!(error.to_string().starts_with("line 8, column 25: move 2") && !error.spoils_file());
    assert!(third.tree.to_sgf().contains("RU[renju Soosyrv-8]\nRE[W+1]"));
    let record = file.record(Some(3), &Rules::CONNECT6).unwrap();
    assert_eq!((record.games, *record.game.rules()), (3, Rules::RENJU));
    let cut = Collection::from_bytes(&RIF.as_bytes()[..RIF.len() - 12]).unwrap();
    assert!(
        cut.trees(&Rules::RENJU)
            .last()
            .unwrap()
            .unwrap_err()
            .spoils_file()
    );
}

#[test]
fn a_library_keeps_its_variations_comments_labels_and_marks() {
    let records: [&[u8]; 5] = [
        b"\x78\x18Title\x08one\r\ntwo\0\0",
        b"\x68\x81\0\x01A\0",
        b"\0\x60p\xfd",
        b"\x01\xc3\0\x01no\0\0",
        b"\x69\x40",
    ];
    let expected = ";B[hh]C[Titleonetwo]HO[1]LB[hg:A][aa:no](;W[hg];B[]C[på])(;W[ig]))";
    for header in [LIB, b""] {
        let tree = tree(&[header, &records.concat()].concat());
        assert_eq!(body(&tree), expected);
        assert_eq!(tree.comment(tree.node(1).unwrap()), "Title\none\ntwo");
    }
    let read = |records: &[u8]| read_record(&[LIB, records].concat(), &Rules::GOMOKU);
    assert!(
        read(b"\x78\x80\x68\x40")
            .unwrap()
            .warnings
            .join("; ")
            .contains("may be cut")
    );
    assert_eq!(
        *read(b"\x78\0\0\0\x68\x40").unwrap().game.rules(),
        Rules::RENJU
    );
    for (records, cause) in [
        (
            &b"\x78\x48text"[..],
            "byte 20: the library ends inside this move",
        ),
        (
            b"\x78\0\x70\x40",
            "byte 22: 0x70 is no point of a RenLib board",
        ),
    ] {
        assert_eq!(read(records).unwrap_err().to_string(), cause);
    }
}

#[test]
fn sgf_keeps_what_it_does_not_know() {
    let text = "(;GM[5]5A[gg][ji]XY[a\\]b\\:]RE[Void];B[hh]N[x]LB[zz:off]TR[aa:ab](;W[ii]BL[3.5])(;W[zz]PB[b]))";
    let expected =
        "5A[gg][ji]XY[a\\]b\\:]RE[Void];B[hh]N[x]LB[zz:off]TR[aa][ab](;W[ii]BL[3.5])(;W[zz]PB[b]))";
    assert_eq!(body(&tree(text.as_bytes())), expected);
}

#[test]
fn text_with_control_characters_is_written_the_same_each_time() {
    let once = tree(b"(;GM[4];B[hh]C[\x08title\x08one\x08\ntwo\x08])");
    assert_eq!(body(&once), ";B[hh]C[title onetwo])");
    assert_eq!(tree(once.to_sgf().as_bytes()).to_sgf(), once.to_sgf());
}

#[test]
fn a_deep_tree_is_read_walked_and_written() {
    let depth = 200_000;
    let text = format!(
        "(;GM[4]{}{}",
        "(;".repeat(depth),
        ")(;)".repeat(depth) + ")"
    );
    let deep = tree(text.as_bytes());
    assert_eq!(deep.path(deep.line_end(NodeId::ROOT)).len(), depth + 1);
    assert_eq!(
        tree(deep.to_sgf().as_bytes()).nodes().count(),
        2 * depth + 1
    );
}

#[test]
fn the_game_and_board_are_those_that_the_writer_meant() {
    for (text, game, side, moves) in [
        (
            "(;GM[4];QPR[hh,hg,jf];QSLW[ig];W[ig];B[gg])",
            "gomoku",
            15,
            "H8 H9 K10 J9 G9",
        ),
        ("(;GM[4]SZ[15]AB[hh][ig]AW[gi][gh])", "gomoku", 15, ""),
        ("(;GM[4];B[hh];W[ii])", "gomoku", 15, "H8 J7"),
        ("(;GM[5];B[hh])", "gomoku", 15, "H8"),
        ("Piskvorky 15x15\n8,8,0\n-1", "gomoku", 15, "H8"),
        (
            "(;GM[4];B[hh];W[];B[ii];W[aa];B[bb])",
            "renju",
            15,
            "H8 J7 A15 B14",
        ),
        ("(;RU[Yamaguchi]5A[gg][ji];B[hh])", "renju", 15, "H8"),
        ("(;RU[Soosyrv-8]B[hh]W[hi])", "renju", 15, "H8 H7"),
        ("(;RU[Taraguchi10])", "renju", 15, ""),
        (
            "(;AP[GoGui:1.4.9];B[jj];W[aa];B[bb])",
            "gomoku",
            19,
            "K10 A19 B18",
        ),
        ("(;B[jj];W[ap];B[bb])", "gomoku", 19, "K10 A4 B18"),
        ("(;RU[renju];B[jj];W[ap])", "renju", 19, "K10 A4"),
    ] {
        let found = read(text, Rules::CONNECT6).game;
        assert_eq!(
            (
                &game_name(found.rules())[..],
                found.rules().width(),
                &stones(&found)[..]
            ),
            (game, side, moves),
            "{text}"
        );
    }
    let overline = "?g=gm+a1a9b1c9c1e9e1g9f1i9d1k9";
    assert_eq!(
        *read(overline, Rules::GOMOKU).game.rules(),
        Rules::GOMOKU_STANDARD
    );
}

#[test]
fn stones_may_be_set_up_in_mid_game() {
    let text = "(;GM[4];B[hh];W[aa];AB[bb][cc]AW[dd]AE[aa]PL[W];W[aa];B[ee])";
    for (before, count, moves) in [(99, 6, "A15 E11"), (3, 4, ""), (2, 1, "H8")] {
        let mut record = read(text, Rules::CONNECT6);
        record.stop_before(before);
        let found = (record.game.position().stone_count(), stones(&record.game));
        assert_eq!(found, (count, moves.into()));
    }
}

#[test]
fn a_last_stone_that_is_a_foul_loses() {
    let text = "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh];)";
    let mut record = read(text, Rules::GOMOKU);
    assert_eq!(
        record.foul,
        Some((Rules::RENJU.centre(), Foul::DoubleThree))
    );
    assert_eq!(record.info.result.unwrap().to_string(), "W+F");
    assert!(
        record
            .warnings
            .join("; ")
            .contains("H8, is a foul (double three)")
    );
    record.stop_before(9);
    assert_eq!(
        (record.foul, record.info.result, record.game.moves().len()),
        (None, None, 8)
    );
}

#[test]
fn doubtful_files_say_how_they_were_read() {
    for (text, warning) in [
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,1", "may be cut"),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9", "may be cut"),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\nA\n", "may be cut"),
        ("[GameType \"61,15\"]\n\n1. h8 h3", "may be cut"),
        ("a\nb\n10,10,7\n10,1", "may be cut"),
        ("1,2,3,4", "offsets from the centre"),
        ("1, 2\n3, 4\n", "offsets from the centre"),
        ("a\nb\n1,2,3\n4,5,6\n", "read as a Gomocup .rec"),
    ] {
        let found = read(text, Rules::GOMOKU).warnings.join("; ");
        assert!(found.contains(warning), "{text}: {found}");
    }
    for (text, cause) in [
        ("15\n15\n3\n7 7\n", "announces 3 stones and holds 1"),
        (",=[,,,8887", "cut or damaged"),
        ("[GameType \"20\"]\n\n1. e4", "is not Gomoku"),
        ("playok.com/p/?g=gm123456", "there are no moves"),
    ] {
        assert!(refusal(text, Rules::GOMOKU).contains(cause), "{text}");
    }
}

#[test]
fn names_follow_the_colours_and_not_the_seats() {
    let tags = "[Black \"A\"]\n[White \"B\"]\n[GameType \"61,15\"]\n\n1. h2 g2 2. e3";
    for (text, black, result) in [
        (
            "Piskvorky 15x15, 11:11, 0\n8,8,0\nA\nB\n-1".to_owned(),
            "A",
            None,
        ),
        (
            "Piskvorky 15x15, 11:11, 1\n8,8,0\nA\nB\n-1".to_owned(),
            "B",
            None,
        ),
        (format!("{tags} white 3. -- e5 0-1"), "A", Some("W+1")),
        (format!("{tags} black 3. e5 f5 0-1"), "B", Some("B+1")),
    ] {
        let info = read(&text, Rules::GOMOKU).info;
        let found = info.result.map(|result| result.to_string());
        assert_eq!(
            (&info.black[..], found.as_deref()),
            (black, result),
            "{text}"
        );
    }
}

#[test]
fn names_in_legacy_character_sets_are_read() {
    for (encoding, declared, black, white) in [
        (SHIFT_JIS, "", "先手の表", "後手の能"),
        (BIG5, "", "黑棋許功", "白棋選手"),
        (EUC_KR, "", "검은 돌", "하얀 돌"),
        (GBK, "", "黑方选手", "白方选手"),
        (WINDOWS_1251, "", "Чёрные", "Белые"),
        (WINDOWS_1252, "", "José", "b"),
        (WINDOWS_1252, "", "René", "Jörg Müller"),
        (SHIFT_JIS, "CA[sjis]", "表", "b"),
        (encoding_rs::UTF_8, "CA[gb2312]", "黑", "b"),
    ] {
        let text = format!("(;GM[4]{declared}PB[{black}]PW[{white}];B[hh])");
        let info = tree(&encoding.encode(&text).0).info;
        assert_eq!((&info.black[..], &info.white[..]), (black, white));
    }
}

#[test]
fn what_would_grow_past_the_limits_is_refused() {
    let bomb = gzipped(&vec![b' '; 1 << 20]).repeat(129);
    let error = Collection::from_bytes(&bomb).unwrap_err().to_string();
    assert!(error.contains("limit of 128 MiB"), "{error}");
    let ranges = format!("(;SZ[25](;)(;TR{}))", "[aa:yy]".repeat(4000));
    assert!(refusal(&ranges, Rules::GOMOKU).contains("at most 2000000 points"));
}
