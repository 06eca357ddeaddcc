//! Seeded properties of the readers and the writer.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::rules::Color;
use crate::rules::testing::{random_rules, rng};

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
    let sgf = write_sgf(game, info);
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

const SAMPLES: [&str; 12] = [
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

#[test]
fn damaged_records_are_refused_in_one_line_or_give_a_sound_game() {
    let mut rng = rng(2);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut bytes = SAMPLES.choose(&mut rng).unwrap().as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let donor = SAMPLES.choose(&mut rng).unwrap().as_bytes();
            let (at, from) = (
                rng.random_range(0..=bytes.len()),
                rng.random_range(0..donor.len()),
            );
            let removed = at..bytes.len().min(at + rng.random_range(0..4));
            let inserted = match rng.random_range(0..4) {
                0 => vec![rng.random()],
                1 => b"99999999999999999999"[..rng.random_range(0..20)].to_vec(),
                _ => donor[from..donor.len().min(from + rng.random_range(0..9))].to_vec(),
            };
            bytes.splice(removed, inserted);
        }
        let current = [Rules::CONNECT6, Rules::RENJU, Rules::TICTACTOE]
            .choose(&mut rng)
            .unwrap();
        match read_record(&bytes, current) {
            Ok(record) => {
                assert_reads_back(&record.game, &record.info);
                accepted += 1;
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
    assert!(accepted > 1000, "only {accepted} got past the parsers");
}
