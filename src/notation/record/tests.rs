//! Seeded properties of the readers and the writer.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::notation::{GameTree, NodeId, RecordInfo, Replay};
use crate::notation::{Note, Shape};
use crate::rules::Move;
use crate::rules::testing::{random_rules, rng};
use crate::rules::{Color, Game, Rules};

fn read_record(bytes: &[u8], current: &Rules) -> Result<Record, RecordError> {
    Collection::from_bytes(bytes)?.record(None, current)
}

/// Any rules, sometimes with a set-up, passes and moves out of turn.
fn random_game(rng: &mut Xoshiro256PlusPlus) -> Game {
    let max_side = *[5, 9, 25].choose(rng).unwrap();
    let rules = random_rules(rng, max_side);
    let count = if rng.random_ratio(1, 3) {
        rng.random_range(1..8)
    } else {
        0
    };
    let points = rules.points().sample(rng, count);
    let stones: Vec<_> = points
        .into_iter()
        .map(|point| (*Color::BOTH.choose(rng).unwrap(), point))
        .collect();
    let mut game = Game::setup(rules, &stones).unwrap_or_else(|_| Game::new(rules));
    game.set_free_order(rng.random_ratio(1, 3));
    for _ in 0..rng.random_range(0..40) {
        let to_move = game.position().to_move();
        let color = if rng.random_ratio(1, 4) {
            !to_move
        } else {
            to_move
        };
        // A refused move changes nothing, so only what the rules allow remains.
        if rng.random_ratio(1, 8) {
            let _ = game.pass(color);
        } else {
            let _ = game.play(color, &[rules.points().choose(rng).unwrap()]);
        }
    }
    game
}

fn assert_reads_back(game: &Game, info: &RecordInfo) -> Record {
    let sgf = GameTree::from_game(game, info).to_sgf();
    assert!(sgf.lines().all(|line| !line.trim().is_empty()), "{sgf}");
    let record = read_record(sgf.as_bytes(), &Rules::GOMOKU)
        .unwrap_or_else(|error| panic!("{error}\n{sgf}"));
    assert_eq!(record.game.start(), game.start(), "{sgf}");
    assert_eq!(record.game.position(), game.position(), "{sgf}");
    assert!(record.game.moves().eq(game.moves()), "{sgf}");
    record
}

#[test]
fn every_game_reads_back_as_written() {
    let mut rng = rng(1);
    for _ in 0..2000 {
        let record = assert_reads_back(&random_game(&mut rng), &RecordInfo::default());
        assert_eq!(record.source, GameSource::Named);
    }
}

#[test]
fn notes_stay_text() {
    let wins = [WinBy::Line, WinBy::Resignation, WinBy::Time, WinBy::Forfeit];
    let wins = wins.map(|by| GameResult::Win(Color::White, by));
    for result in wins.into_iter().chain([GameResult::Draw]) {
        let info = RecordInfo {
            black: "a]b\\".into(),
            white: "];B[aa])(;PB[黑".into(),
            result: Some(result),
            event: "connect6.club, moves".into(),
            date: "2024-04-25".into(),
            comment: "one\\\n\n\nPiskvorky 9x9\nmoves,winner\n{[C6]}".into(),
        };
        assert_eq!(
            assert_reads_back(&Game::new(Rules::RENJU), &info).info,
            info
        );
    }
}

const TEXTS: [&str; 7] = ["a", "<script>", "]", "\\", "x:y\\:", "(;B[aa])", "黑の é"];

/// A tree of legal lines. `for_library` keeps to what `.lib` can hold.
fn random_tree(rng: &mut Xoshiro256PlusPlus, for_library: bool) -> GameTree {
    let rules = match for_library {
        true => Rules::RENJU,
        false => random_rules(rng, 25),
    };
    let (mut tree, mut nodes) = (GameTree::new(rules), vec![NodeId::ROOT]);
    for _ in 0..rng.random_range(0..50) {
        let recent = nodes.len().saturating_sub(rng.random_range(1..6));
        let (mut node, point) = (nodes[recent], rules.points().choose(rng).unwrap());
        let text = *TEXTS.choose(rng).unwrap();
        let is_labelled = |note| matches!(note, Note::Label(at, _) if at == point);
        match rng.random_range(0..if for_library { 9 } else { 13 }) {
            0 => tree.set_comment(
                node,
                [text, "\n\n", text, "\n!"][..rng.random_range(1..5)]
                    .concat()
                    .trim(),
            ),
            1 if !tree.notes(node).any(is_labelled) => {
                tree.add_note(node, Note::Label(point, text))
            }
            2 => tree.set_bookmarked(node, true),
            9 => tree.add_note(
                node,
                Note::Mark(point, *[Shape::Cross, Shape::Square].choose(rng).unwrap()),
            ),
            10 => tree.add_note(node, Note::Other("5A", "a\\]b:c\\: \n")),
            11 => {
                node = tree.add_child(node, None);
                let color = [None, Some(Color::Black), Some(Color::White)].choose(rng);
                tree.add_note(node, Note::Setup(point, *color.unwrap()));
                tree.add_note(node, Note::ToPlay(Color::White));
                nodes.push(node);
            }
            12 => tree.info.comment = text.to_owned(),
            _ => {
                let point = Some(point).filter(|_| rng.random_ratio(9, 10));
                if let Ok(Replay {
                    game, foul: None, ..
                }) = tree.replay(node)
                    && game.position().outcome().is_none()
                {
                    let color = game.position().to_move();
                    nodes.extend(tree.play(node, Move { color, point }));
                }
            }
        }
    }
    tree
}

/// All that a tree says, apart from the order of a node's notes.
fn contents(tree: &GameTree) -> Vec<String> {
    let line = |node| {
        let mut notes: Vec<_> = tree.notes(node).map(|note| format!("{note:?}")).collect();
        notes.sort();
        let shape = (tree.path(node).len(), tree.is_bookmarked(node));
        format!("{shape:?} {:?} {notes:?}", tree.played(node))
    };
    let heading = format!("{:?} {:?}", tree.rules(), tree.info);
    tree.nodes().map(line).chain([heading]).collect()
}

/// The file, and what it could not hold.
pub(super) fn written(tree: &GameTree, format: Format) -> Option<(Vec<u8>, Vec<&'static str>)> {
    let mut bytes = Vec::new();
    let mut writer = TreeWriter::new(format, &mut bytes);
    writer.write(tree).unwrap().ok()?;
    let losses = writer.finish().unwrap();
    Some((bytes, losses))
}

#[test]
fn random_trees_come_back_whole_from_sgf_and_lib() {
    let (mut rng, mut with_variations) = (rng(3), 0);
    for format in [Format::Sgf, Format::Lib].repeat(500) {
        let tree = random_tree(&mut rng, format == Format::Lib);
        let (bytes, _) = written(&tree, format).unwrap();
        let read = Collection::from_bytes(&bytes).and_then(|file| file.tree(1, &Rules::RENJU));
        let read = read.unwrap_or_else(|error| panic!("{error}\n{}", tree.to_sgf()));
        assert_eq!(contents(&read.tree), contents(&tree), "{}", tree.to_sgf());
        with_variations += usize::from(tree.has_variations());
    }
    assert!(with_variations > 500, "{with_variations}");
}

#[test]
fn a_branch_can_be_deleted_brought_back_and_promoted() {
    let file = Collection::from_bytes(b"(;GM[4](;B[aa])(;B[bb](;W[cc])(;W[dd]))(;B[ee]))").unwrap();
    let mut tree = file.tree(1, &Rules::GOMOKU).unwrap().tree;
    let order = |tree: &GameTree| tree.nodes().map(NodeId::index).collect::<Vec<_>>();
    let [branch, leaf] = [2, 4].map(|index| tree.node(index).unwrap());
    assert_eq!((tree.detach(branch), tree.detach(branch)), (Some(1), None));
    assert_eq!(order(&tree), [0, 1, 5]);
    tree.attach(branch, 1);
    assert_eq!(order(&tree), [0, 1, 2, 3, 4, 5]);
    tree.promote(leaf);
    assert_eq!(order(&tree), [0, 2, 4, 3, 1, 5]);
    let occupied = tree.played(branch).unwrap();
    let error = tree.play(leaf, occupied).unwrap_err().to_string();
    assert_eq!(error, "move 3 (Black B14) is illegal: B14 is occupied");
    assert_eq!((order(&tree).len(), tree.node(6)), (6, None));
}

const BINARY_SAMPLES: [&[u8]; 4] = [
    b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0\x08a\x08b\0\x78\x10\x68\x81\0\x01A\0\0\x60x\xfd\x69\x43\0\x01\xba\xda\0\0",
    b"\x78\0\x68\xc0\x69\x40",
    b"\x05\x70\x71\x6f\xf0\x72",
    // `h8i9j10`, gzipped.
    b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xcb\xb0\xc8\xb4\xcc\x32\x34\x00\x00\xc3\x83\xd9\x71\x07\x00\x00\x00",
];

const SAMPLES: [&str; 24] = [
    "(;GN;RU[Рэндзю (Pente)]C[a [b] c];W[hh];B[ii])",
    "white h8-i9-j10\n½-½ h8，j9\n",
    "(;GM[4]RU[Soosyrv-8]5A[gg];QPR[hh,hg,jf];QSLW[ig];B[gg]LB[aa:x]TR[aa:bb];AB[cc]AE[hh]HO[1](;W[ii])(;W[zz]))",
    "<database><rule id=\"1\" name=\"RIF\" category=\"1\"/><player id=\"1\" name=\"A &amp; é\"/><games><game rule=\"1\" black=\"1\"><move>h8 i9</move><info>é</info></game><game/></games></database>",
    "[Black \"a\"]\n[GameType \"61,15\"]\n\n1. h2 g2 2. e3 white 3. -- e5 0-1\n",
    "playok.com/p/?g=gm+h8i9j10#2",
    "playok.com/p/?g=gm.W0dhbWVUeXBlICI2MSwxNSJdCgoxLiBoOCBpOSAxLTA=",
    "15\n15\n2\n7 7\n6 8\n",
    "{[C5][a][b][先手胜];B(J,10)MARK[1];W(L,10)}",
    "one\ntwo\n10,10,703\n9,9,31\n0\n",
    "Cup,1999=[a,b,+,888700A9,?,R,x, y]\n,=[,,,88,,,]\n",
    "(;RU[renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])",
    "(;FF[4]GM[1]INAROW[1]SZ[9]RU[mnk:9,7,4 exact free-order]AB[cc:dd]AE[cd]AW[ii]PL[W];W[ee](;B[ef]C[a\\]])(;B[]))",
    "(;EV[connect6.ch]RE[B+R];B[j10];W[i9l10];B[resign])",
    "(;GM[4]RU[4]SZ[15:13];B[hh];W[tt];B[ii])(;B[aa])",
    ";B[JJ];W[LH];W[HH]",
    "{[C6][黑][白][先手胜][][];B(J,10)MARK[1];W(I,11);W(I,12)}",
    "Piskvorky 15x15, 11:11, 0\n8,2,0\n9,2,0\nA\nB\n-1\n1,Renju\n",
    "id,moves,winner\n1,\"j10,k11,i11\",white\n",
    "result\trecord\nWWin\t(;B[j10];W[j9l11])\n",
    "Title\n# columns: gtp\n1. B K10 2. W L11 pass W+R",
    "0,0, 1,-1\n-7,7, 2,2\n",
    "h8i9j10\nd3e5f6\n",
    "JJ IIJK IKKI\n",
];

/// One of the samples, with a few bytes changed.
fn damaged(rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let sample = |rng: &mut Xoshiro256PlusPlus| {
        let samples = SAMPLES.map(str::as_bytes).into_iter().chain(BINARY_SAMPLES);
        samples.choose(rng).unwrap()
    };
    let own = sample(rng);
    let mut bytes = own.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let donor = if rng.random() { own } else { sample(rng) };
        let at = rng.random_range(0..=bytes.len());
        let from = rng.random_range(0..donor.len());
        let (removed, inserted) = match rng.random_range(0..5) {
            0 => (1, vec![rng.random()]),
            1 => (1, vec![b'9'; rng.random_range(0..20)]),
            _ => {
                let end = donor.len().min(from + rng.random_range(0..9));
                (rng.random_range(0..4), donor[from..end].to_vec())
            }
        };
        bytes.splice(at..bytes.len().min(at + removed), inserted);
    }
    bytes
}

/// `FUZZ_ROUNDS` makes it a longer run.
#[test]
fn damaged_records_are_refused_in_one_line_or_give_a_sound_game() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20_000, |text| text.parse().unwrap());
    let (mut rng, mut accepted) = (rng(2), 0);
    for _ in 0..rounds {
        let bytes = damaged(&mut rng);
        let games = [Rules::CONNECT6, Rules::RENJU, Rules::TICTACTOE];
        let current = games.choose(&mut rng).unwrap();
        match read_record(&bytes, current) {
            Ok(record) => {
                assert_reads_back(&record.game, &record.info);
                accepted += 1;
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
        let Ok(file) = Collection::from_bytes(&bytes) else {
            continue;
        };
        for TreeRecord { tree, .. } in file.trees(current).flatten() {
            let format = *[Format::Sgf, Format::Lib, Format::Psq]
                .choose(&mut rng)
                .unwrap();
            let Some((copy, _)) = written(&tree, format) else {
                continue;
            };
            let again = Collection::from_bytes(&copy).and_then(|copy| copy.tree(1, tree.rules()));
            // The other formats drop the rules, and with them what is legal.
            if format == Format::Sgf {
                let again = again.unwrap_or_else(|error| panic!("{error}\n{}", tree.to_sgf()));
                assert_eq!(
                    again.tree.nodes().count(),
                    tree.nodes().count(),
                    "{}",
                    tree.to_sgf()
                );
            }
        }
    }
    assert!(
        accepted > rounds / 20,
        "only {accepted} got past the parsers"
    );
}
