//! A record's game is named, chosen or unknown, and an unknown one is never guessed.

use std::fs;

use inarow::notation::{Collection, NodeId};
use inarow::rules::{OpeningRule, Rules};
use serde_json::Value;

use crate::records::game_name;
use crate::records::read;
use crate::run::{gtp, inarow, piped};

/// H8 is a double three, and Black's only quick win.
const PUZZLE: &str = "(;GM[4];B[gh];W[aa];B[ih];W[ao];B[hg];W[oa];B[hi];W[on])";
const OPEN_FOUR: &str = "(;GM[4];B[gh];W[aa];B[hh];W[ac];B[ih];W[ae];B[jh];W[ag])";
const CHOICES: &str = "may be gomoku, gomoku-standard, renju, caro or caro-overline";

fn on_file(args: &str, record: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), record).unwrap();
    inarow(folder.path(), args)
}

fn converted(args: &str, record: &str) -> String {
    on_file(format!("convert a {args}").trim_end(), record).unwrap()
}

#[test]
fn what_would_depend_on_a_guess_is_refused_with_the_choices() {
    for args in [
        "solve --record a --nodes 5000",
        "solve --record a --only vct --nodes 5000",
        "solve --record a --split 2",
        "review a --nodes 10",
    ] {
        let said = on_file(args, PUZZLE).unwrap_err();
        assert!(
            said.contains(CHOICES) && said.contains("--game"),
            "{args}: {said}"
        );
        on_file(&format!("{args} --game renju"), PUZZLE).unwrap();
    }
    let replies = gtp(
        "",
        "load_record RECORD; tree_upload RECORD; tree_open; tree_choices; game",
        PUZZLE,
    );
    assert!(
        replies[0].contains(CHOICES) && replies[2].contains(CHOICES),
        "{replies:?}"
    );
    assert!(
        replies[3].contains("\ngomoku-standard Standard Gomoku\n"),
        "{replies:?}"
    );
    assert_eq!(replies[4], "= connect6");
    // A game that an earlier record named is not the user's choice.
    let script = "load_record KDtSVVtnb21va3VdKQ==; load_record RECORD; game";
    assert!(gtp("", script, PUZZLE)[1].contains(CHOICES));
    assert_eq!(gtp("--game renju", script, PUZZLE)[2], "= renju");
}

#[test]
fn an_answer_that_holds_in_every_game_needs_no_choice() {
    let answer: Value = on_file("solve --record a --json", OPEN_FOUR)
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        answer["value"] == "win" && answer["games"][2] == "renju",
        "{answer}"
    );
    let finished = OPEN_FOUR.replace(')', ";B[kh])");
    let replies = gtp(
        "",
        "load_record RECORD; final_score; printsgf; undo",
        &finished,
    );
    assert_eq!(replies[1], "= B+1");
    assert!(
        !replies[2].contains("RU[") && replies[3].contains(CHOICES),
        "{replies:?}"
    );
}

#[test]
fn a_guess_is_not_written_and_unknown_rules_are_kept() {
    let copy = converted("", PUZZLE);
    assert!(!copy.contains("RU["), "{copy}");
    assert!(converted("--game renju", &copy).contains("RU[renju]"));
    assert!(converted("--to psq", PUZZLE).ends_with("\n-1\n"));
    let foreign = PUZZLE.replace("GM[4]", "GM[4]RU[House rules]");
    assert!(converted("", &foreign).contains("SZ[15]RU[House rules]"));
    let chosen = converted("--game caro", &foreign);
    assert!(chosen.contains("RU[caro]\nFILERU[House rules]"), "{chosen}");
    let printed = gtp("--game caro", "load_record RECORD; printsgf", &foreign);
    assert_eq!(printed[1], format!("= {}", chosen.trim_end()));
    // Nor is a board that depends on the guess.
    assert!(!converted("", "(;B[jj])").contains("SZ["));
    assert!(converted("", "(;SZ[9:7];B[aa];W[bb];B[ig])").contains("SZ[9:7]\n;B[aa];W[bb];B[ig]"));
}

#[test]
fn rules_are_known_by_their_names_in_other_languages() {
    for (name, game) in [
        ("Рэндзю", "renju"),
        ("连珠", "renju"),
        ("連珠", "renju"),
        ("렌주", "renju"),
        ("Standard Renju", "renju"),
        ("Gomoku (standard)", "gomoku-standard"),
        ("六子棋", "connect6"),
    ] {
        let record = read(&format!("(;RU[{name}];B[hh])"), Rules::CARO);
        assert_eq!(game_name(record.game.rules()), game, "{name}");
    }
}

#[test]
fn moves_without_colours_and_variations_show_their_turns() {
    assert!(converted("", "h8 i9 j10 g7").ends_with("SZ[15]\n;B[hh];W[ig];B[jf];W[gi])\n"));
    let six = "K10 A1 A3 L10 M10 C1 C3 N10 O10 E1 E3 P10";
    assert!(converted("", six).contains("RU[connect6]\nRE[B+1]"));
    let said = on_file("convert a", "K10 J9 M12").unwrap_err();
    assert!(said.contains("caro-overline or connect6"), "{said}");
    assert_eq!(converted("--to moves", "K10 J9 M12"), "K10 J9 M12\n");
    let study = "(;SZ[15](;B[hh])(;B[gg];W[hg];B[ii]))";
    assert_eq!(read(study, Rules::CONNECT6).choices().len(), 5);
    let study = study.replace("B[ii]", "W[ii]");
    assert_eq!(
        game_name(read(&study, Rules::RENJU).game.rules()),
        "connect6"
    );
}

#[test]
fn a_final_foul_is_the_one_result_of_every_command() {
    let foul = PUZZLE.replace("GM[4]", "RU[renju]").replace(')', ";B[hh])");
    for load in ["name; load_record RECORD", "tree_upload RECORD; tree_open"] {
        let asked =
            "final_status; final_score; gogui-rules_legal_moves; solve; genmove b; genmove w";
        let replies = gtp(
            "",
            &format!("{load}; {asked}; play b A1; printsgf; undo; final_status"),
            &foul,
        );
        let expected = ["= win white", "= W+F", "= ", "= loss", "= resign", "= pass"];
        assert_eq!(replies[2..8], expected);
        assert!(replies[8].contains("the game is over"), "{replies:?}");
        assert!(
            replies[9].contains("RE[W+F]") && replies[9].ends_with(";B[hh])"),
            "{replies:?}"
        );
        assert_eq!(replies[11], "= in_progress black 1");
    }
    let solved = on_file("solve --record a", &foul).unwrap();
    assert!(
        solved.starts_with("loss\nrenju on 15x15: White wins by Black's foul at H8"),
        "{solved}"
    );
}

#[test]
fn an_opening_rule_that_the_record_names_is_known_and_its_stones_are_not_judged() {
    for (name, rule, judged) in [
        ("Soosyrv-8", OpeningRule::Soosyrv8, 3),
        ("Taraguchi", OpeningRule::Taraguchi10, 3),
        ("Sakata", OpeningRule::Free, 3),
        ("Gomoku (Swap2)", OpeningRule::Swap2, 5),
        ("Renju, no swap", OpeningRule::Free, 8),
    ] {
        let sgf = PUZZLE.replace("GM[4]", &format!("RU[{name}]"));
        let file = Collection::from_bytes(converted("", &sgf).as_bytes()).unwrap();
        let tree = file.tree(1, &Rules::CONNECT6).unwrap().tree;
        assert_eq!(tree.opening_rule(), rule, "{name}");
        let (end, effort) = (tree.line_end(NodeId::ROOT), Default::default());
        let reviewer = inarow::study::Reviewer::new(&tree, end, &effort).unwrap();
        assert_eq!(reviewer.remaining(), judged, "{name}");
    }
}

#[test]
fn a_variation_among_the_stones_of_an_action_keeps_the_rule() {
    let sgf = "(;RU[renju]OPENING[swap2];B[hh];W[hg];B[ig]ACTION[place H8 H9 J9])";
    let script = "tree_upload RECORD; tree_open; tree_goto 1; tree_view; \
                  tree_play w A1; tree_play b B2; opening_status";
    let replies = gtp("", script, sgf);
    let view: Value = replies[3][2..].parse().unwrap();
    assert!(
        view["opening"]["rule"] == "swap2" && view["opening"]["placed"][0] == "H8",
        "{view}"
    );
    assert!(replies[6].starts_with("= second swap"), "{replies:?}");
}

#[test]
fn a_saved_study_opens_again_with_moves_after_a_foul() {
    let study = PUZZLE
        .replace("GM[4]", "RU[renju]")
        .replace(')', "(;B[hh];W[bb])(;B[oo]))");
    let script = "tree_upload RECORD; tree_open; tree_goto 11; tree_delete; tree_save";
    let saved = gtp("", script, &study).remove(4);
    let script = format!("tree_upload {}; tree_open; tree_save", &saved[2..]);
    assert_eq!(gtp("", &script, "")[2], saved);
}

#[test]
fn a_character_set_can_be_named_for_a_file_that_names_none() {
    let sgf = |label: &str| [b"(;RU[renju]", label.as_bytes(), b"PB[\xba\xda\xff];B[hh])"].concat();
    for (label, flags) in [("", "--encoding gbk"), ("CA[GB2312]", "--encoding big5")] {
        let (ok, text, _) = piped(&format!("convert - {flags}"), &sgf(label));
        assert!(ok && text.contains("PB[黑\u{fffd}]"), "{text}");
    }
    let unmarked = Vec::from_iter(PUZZLE.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(piped("convert -", &unmarked).2.contains("needs --encoding"));
    assert!(piped("convert - --encoding utf-16le", &unmarked).0);
    assert!(
        piped("convert - --encoding morse", b"")
            .2
            .contains("not a character set")
    );
}
