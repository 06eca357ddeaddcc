//! Records and opening files, through the public API.

use inarow::notation::{
    Collection, GameResult, GameSource, GameTree, Record, RecordError, RecordInfo, WinBy,
    parse_game, read_record_file, rules_name, vertices,
};
use inarow::rules::{Color, Game, Rules};

pub fn read_record(bytes: &[u8], current: &Rules) -> Result<Record, RecordError> {
    Collection::from_bytes(bytes)?.record(None, current)
}

pub fn write_sgf(game: &Game, info: &RecordInfo) -> String {
    GameTree::from_game(game, info).to_sgf()
}

/// The name of a game of five or six in a row, whatever its board.
pub fn game_name(rules: &Rules) -> String {
    let usual = match rules.k() {
        5 => rules.with_size(15, 15).unwrap(),
        6 => rules.with_size(19, 19).unwrap(),
        _ => *rules,
    };
    rules_name(&usual)
}

pub fn read(text: &str, current: Rules) -> Record {
    read_record(text.as_bytes(), &current).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn refusal(text: &str, current: Rules) -> String {
    read_record(text.as_bytes(), &current)
        .expect_err(text)
        .to_string()
}

pub fn stones(game: &Game) -> String {
    vertices(game.moves().filter_map(|played| played.point))
}

/// One text as editors on different systems save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        format!("Sent from the club ;) (see below)\n\n{text}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        crlf.into(),
    ]
}

#[test]
fn one_gomoku_game_is_the_same_in_every_format_however_saved() {
    for text in [
        "(;GM[4]SZ[15]\n;B[ih];W[cb]\n;B[oo])\n",
        "(;GaMe[4]SiZe[15];Black[ih](;White[cb];B[oo];)(;W[aa]))\n(;B[bb])\n",
        "Piskvorky 15x15, 11:11, 0\n9,8,0\n3,2,15\n15,15,7\n-1\n",
        "1,0, -5,-6, 7,7\n",
        "i8c14o1\n",
        "i8, c14, o1\n",
        "1. J8 C14\n2. P1\n",
        "black J8\nwhite C14\nblack P1\n",
    ] {
        for bytes in saved_forms(text) {
            let record = read_record(&bytes, &Rules::GOMOKU).expect(text);
            assert_eq!(
                (stones(&record.game), record.warnings),
                ("J8 C14 P1".into(), vec![]),
                "{text}"
            );
        }
    }
}

#[test]
fn every_connect6_dialect_sets_the_game() {
    for text in [
        "(;FF[4]EV[connect6.ch.1];B[j10];W[i9l12];B[a1])",
        "(;SZ[19];B[jj];W[ik];B[];W[lh];B[as])",
        "(;GM[4];B[jj];W[ik];B[tt];W[lh];B[as])",
        "(;GM[511];B[JJ];W[IK];W[LH];B[AS])",
        "(;GM[1]RU[Japanese];B[jj];W[ik][lh];B[as])",
        "(;B[jj];W[iklh];B[as])",
        ";B[JJ];W[IK];W[LH];B[AS]",
        "{[C6][甲][乙][][2024][];B(J,10)MARK[-1];W(I,9);W(L,12);B(A,1)}",
        "result\trecord\nBWin\t(;B[j10];W[i9l12];B[a1])",
    ] {
        for current in [Rules::CONNECT6, Rules::RENJU, Rules::TICTACTOE] {
            let game = read(text, current).game;
            assert_eq!(
                (*game.rules(), stones(&game)),
                (Rules::CONNECT6, "K10 J9 M12 A1".into()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_record_names_shows_or_keeps_the_game() {
    use GameSource::{Current, Named, Shown};
    for (text, current, game, source) in [
        ("(;SZ[15]RU[4];B[hh])", "connect6", "renju", Named),
        ("(;SZ[20]RU[1];B[hh])", "connect6", "gomoku-standard", Named),
        (
            "Piskvorky 15x15, 11:11, 0\n8,8,0\na\nb\n-1\n2,Renju",
            "gomoku",
            "renju",
            Named,
        ),
        ("(;SZ[15];B[hh];W[aa];B[bb])", "connect6", "gomoku", Shown),
        ("(;SZ[15];B[hh];W[aa];B[bb])", "tictactoe", "gomoku", Shown),
        ("(;SZ[3];B[bb])", "connect6", "tictactoe", Shown),
        ("JJ IIJK", "gomoku", "connect6", Shown),
        ("(;SZ[15];B[hh];W[aa];B[bb])", "renju", "renju", Current),
        (
            "(;SZ[15];B[hh];W[];B[bb];W[cc];B[dd])",
            "renju",
            "renju",
            Current,
        ),
        ("(;SZ[15];B[hh];W[aa])", "connect6", "connect6", Current),
        ("(;SZ[7:6];B[aa])", "mnk:7,6,4", "mnk:7,6,4", Current),
        ("A1 B2 C3", "connect6", "connect6", Current),
    ] {
        let record = read(text, parse_game(current).unwrap());
        assert_eq!(
            (game_name(record.game.rules()), record.source),
            (game.into(), source),
            "{text}"
        );
    }
}

#[test]
fn column_i_is_proved_declared_or_warned_of() {
    for (text, expected, warns) in [
        ("j10 i9 k11", "K10 J9 L11", false),
        ("K10 T19", "K10 T19", false),
        ("a1 h8", "A1 H8", false),
        ("j10k11", "K10 L11", false),
        ("# columns: with-i\nK10 L11", "L10 M11", false),
        ("# columns: gtp\nj10 k11", "J10 K11", false),
        ("K10 L11", "K10 L11", true),
        ("j10,k11", "K10 L11", true),
    ] {
        let record = read(text, Rules::CONNECT6);
        assert_eq!(
            (stones(&record.game), !record.warnings.is_empty()),
            (expected.into(), warns),
            "{text}"
        );
    }
    assert!(refusal("# columns: gtp\nI8", Rules::GOMOKU).contains("no column I"));
    assert!(refusal("I8 T19", Rules::CONNECT6).contains("'T19' is off the 19x19 board"));
}

#[test]
fn set_ups_take_ranges_and_either_side_to_move() {
    let game = read(
        "(;SZ[15]RU[renju]AB[aa:bb]AW[oo][on][om];AE[ab];W[hh])",
        Rules::GOMOKU,
    )
    .game;
    assert_eq!(
        (game.start().stone_count(), game.start().to_move()),
        (6, Color::White)
    );
    assert_eq!(stones(&game), "H8");
}

#[test]
fn one_spare_stone_may_follow_a_six() {
    let won = "A1 A9 B9 B1 C1 D9 E9 D1 E1 G9 H9 F1";
    assert_eq!(
        stones(&read(&format!("{won} H5"), Rules::CONNECT6).game),
        won
    );
    assert!(refusal(&format!("{won} H5 H6"), Rules::CONNECT6).contains("the game is over"));
}

#[test]
fn a_record_can_stop_before_a_move() {
    for (number, expected) in [
        (0, ""),
        (1, ""),
        (3, "K10 J9"),
        (4, "K10 J9"),
        (99, "K10 J9 M12"),
    ] {
        let mut record = read("(;RE[W+R];B[jj];W[ik];B[];W[lh])", Rules::CONNECT6);
        record.stop_before(number);
        assert_eq!(
            (stones(&record.game), record.info.result.is_some()),
            (expected.into(), number == 99)
        );
    }
}

#[test]
fn a_legacy_chinese_record_keeps_its_names_and_result() {
    let bytes = b"{[C6][\xba\xda][\xb0\xd7][\xba\xf3\xca\xd6\xca\xa4];B(J,10)}";
    let info = read_record(bytes, &Rules::GOMOKU).unwrap().info;
    assert_eq!((&info.black[..], &info.white[..]), ("黑", "白"));
    assert_eq!(
        info.result,
        Some(GameResult::Win(Color::White, WinBy::Line))
    );
}

#[test]
fn a_refusal_gives_the_place_and_the_cause() {
    for (text, expected) in [
        ("", "it holds no game"),
        ("Dear club,\nsee you soon", "it holds no game"),
        (
            "(;SZ[15]\n;B[hh];W[h",
            "line 2, column 8: the file ends inside the value of W",
        ),
        ("(;C[a\\", "the file ends inside the value of C"),
        ("(;B[hh]", "the file ends before the record's closing ')'"),
        (
            "(;B[hh]\n;W[hh])",
            "line 2, column 4: move 2 (White 'hh') is illegal: H8 is occupied",
        ),
        ("(;RU[gomoku];B[hh];B[aa])", "White is to play"),
        ("(;SZ[9];B[jj])", "'jj' is off the 9x9 board"),
        ("(;SZ[99999999999999999999])", "each side must be 3 to 25"),
        ("(;B[h])", "'h' is not a point"),
        ("(;SZ[9];B[hh];AB[jj])", "'jj' is off the 9x9 board"),
        ("(;INAROW[2])", "a newer inarow"),
        (
            "Piskvorky 15x15\n8,8,0\n9,x,0\n7,7,0",
            "line 3, column 1: '9,x,0' is not a move",
        ),
        (
            "Piskvorky 15x15\n8,8,0\n9,",
            "line 3, column 1: '9,' is not a move",
        ),
        ("{[C6];B(J,10);W(I,", "expected a move such as B(J,10)"),
        ("H8 H9x", "line 1, column 4: 'H9x' is not a move"),
        ("id,moves\n1,", "this row has no moves"),
        ("0,0, 1", "expected a pair of offsets"),
        (
            "id,moves\n1,h8,h9",
            "the header has 2 fields and this row has 3",
        ),
    ] {
        let error = refusal(text, Rules::GOMOKU);
        assert!(error.contains(expected), "{text}: {error}");
    }
    let foul = "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh];W[ai])";
    assert!(refusal(foul, Rules::GOMOKU).contains("H8 is forbidden (double three)"));
}

#[test]
fn a_cut_record_never_loads() {
    let game = read("(;B[jj];W[ik];W[lh])", Rules::CONNECT6).game;
    let sgf = write_sgf(&game, &RecordInfo::default());
    for length in 0..sgf.len() {
        assert!(
            read_record(&sgf.as_bytes()[..length], &Rules::CONNECT6).is_err(),
            "{length}"
        );
    }
}

#[test]
fn depth_is_free_and_size_is_limited() {
    let deep = format!("(;B[hh]{}{}", "(;".repeat(200_000), ")".repeat(200_001));
    assert_eq!(stones(&read(&deep, Rules::GOMOKU).game), "H8");
    let passes = format!("(;B[jj];W[aa]{})", ";B[]".repeat(10_000));
    assert!(refusal(&passes, Rules::CONNECT6).contains("at most 10000 moves"));
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(129 << 20).unwrap();
    let error = read_record_file(file.path(), &Rules::GOMOKU).unwrap_err();
    assert!(error.to_string().contains("limit of 128 MiB"), "{error}");
}

#[test]
fn only_regular_files_are_read_or_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (folder.path().to_owned(), "it is a folder"),
        #[cfg(unix)]
        {
            let pipe = folder.path().join("pipe");
            nix::unistd::mkfifo(&pipe, nix::sys::stat::Mode::S_IRWXU).unwrap();
            (pipe, "it is not a regular file")
        },
    ];
    for (path, cause) in cases {
        let expected = format!("{}: {cause}", path.display());
        assert_eq!(
            read_record_file(&path, &Rules::GOMOKU)
                .unwrap_err()
                .to_string(),
            expected
        );
    }
}
