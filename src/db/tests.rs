use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::entries::Entry;
use super::games::{Stored, Tally};
use super::key::{Hashes, image, position_of};
use super::*;
use crate::notation::{Collection, RecordInfo};
use crate::rules::testing::{played, point, random_position, random_rules, rng};
use crate::rules::{Color, Game, OpeningRule, Position, Rules, Symmetry};

fn with_database(work: impl FnOnce(&Database)) {
    let folder = tempfile::tempdir().unwrap();
    work(&Database::open_or_create(&folder.path().join("a.db")).unwrap());
}

fn import(database: &Database, text: &str, rules: Rules) -> Added {
    let (file, mut added) = (
        Collection::from_bytes(text.as_bytes()).unwrap(),
        Added::default(),
    );
    let add = |batch: Batch| {
        file.trees(&rules)
            .try_for_each(|read| batch.add_tree(&read.unwrap().tree, &mut added))
    };
    database
        .write(|batch| batch.adding_games(|| { add }(batch)))
        .unwrap();
    added
}

fn explore(database: &Database, position: &Position, filter: &Filter) -> Explored {
    database
        .read(|batch| batch.explore(position, filter))
        .unwrap()
}

#[test]
fn a_key_gives_its_position_back_and_its_points_map_both_ways() {
    let mut rng = rng(1);
    for _ in 0..300 {
        let (rules, stones) = (random_rules(&mut rng, 9), rng.random_range(0..12));
        let position = random_position(&mut rng, rules, stones);
        let (plain, key) = (image(&position, Symmetry::IDENTITY), Key::of(&position));
        assert_eq!(
            image(&position_of(&plain).unwrap(), Symmetry::IDENTITY),
            plain
        );
        let stored = position_of(&key.bytes).unwrap();
        assert_eq!(
            Hashes::of(&stored).slot(&stored),
            Hashes::of(&position).slot(&position)
        );
        for point in rules.points() {
            assert_eq!(
                stored.stone_at(key.to_stored(point)),
                position.stone_at(point)
            );
            assert_eq!(key.to_shown(key.to_stored(point)), Some(point));
        }
    }
}

#[test]
fn counts_agree_with_a_naive_recount_under_every_symmetry() {
    let mut rng = rng(2);
    let games = [
        Rules::TICTACTOE,
        Rules::new(4, 3, 3, 2, 1).unwrap(),
        Rules::RENJU.with_size(5, 5).unwrap(),
    ];
    for rules in games {
        let mut counts: HashMap<Vec<u8>, (Position, Tally)> = HashMap::new();
        let mut stored = Vec::new();
        for number in 0..60 {
            let (mut game, mut positions) = (Game::new(rules), vec![Position::new(rules)]);
            while game.position().outcome().is_none() {
                let stone = game.position().legal_points().choose(&mut rng);
                let stone = stone.filter(|_| !rules.allows_pass() || rng.random_bool(0.9));
                game.play_or_pass(game.position().to_move(), stone.as_slice())
                    .unwrap();
                positions.push(game.position().clone());
            }
            let winner = game.position().outcome().unwrap().winner();
            let images = |position: &Position| {
                Vec::from_iter(Symmetry::all(&rules).map(|symmetry| image(position, symmetry)))
            };
            let reached: std::collections::HashSet<_> = positions.iter().flat_map(images).collect();
            for bytes in reached {
                let position = position_of(&bytes).unwrap();
                let (_, tally) = counts.entry(bytes).or_insert((position, Tally::default()));
                tally.games += 1;
                *[
                    &mut tally.black_wins,
                    &mut tally.white_wins,
                    &mut tally.draws,
                ][winner.map_or(2, |color| color as usize)] += 1;
            }
            let info = RecordInfo {
                event: number.to_string(),
                result: game.position().outcome().map(Into::into),
                ..RecordInfo::default()
            };
            stored.push(Stored::new(&game, info, OpeningRule::Free));
        }
        with_database(|database| {
            for part in [&stored[..40], &stored[20..]] {
                let add = |batch: Batch| {
                    part.iter()
                        .try_for_each(|game| batch.add_game(game).map(drop))
                };
                database
                    .write(|batch| batch.adding_games(|| add(batch)))
                    .unwrap();
            }
            for (position, tally) in counts
                .values()
                .filter(|(position, _)| position.stone_count() < 5)
            {
                let slot = |batch: Batch| {
                    batch.tally(
                        batch.find(position, Hashes::of(position))?.unwrap(),
                        &Filter::default(),
                    )
                };
                assert_eq!(database.read(slot).unwrap(), *tally, "{position:?}");
            }
        });
    }
}

#[test]
fn two_positions_with_one_hash_keep_their_own_games() {
    with_database(|database| {
        let rules = Rules::GOMOKU;
        import(database, "(;B[hh])", rules);
        // The first game's position takes the slot of another.
        let (centre, corner) = (played(rules, "H8"), played(rules, "A1"));
        let [from, to] = [&centre, &corner].map(|position| Hashes::of(position).slot(position));
        let moved = database
            .write(|batch| batch.run("UPDATE positions SET slot = ? WHERE slot = ?", [to, from]));
        assert_eq!(moved.unwrap(), 1);
        assert_eq!(
            explore(database, &corner, &Filter::default())
                .figures
                .tally
                .games,
            0
        );
        import(database, "(;B[aa])(;B[oo])", rules);
        let ids = explore(database, &corner, &Filter::default())
            .examples
            .into_iter()
            .map(|game| game.id);
        assert_eq!(Vec::from_iter(ids), [3, 2]);
    });
}

#[test]
fn filters_choose_games_and_a_stored_game_keeps_its_record() {
    let text = "(;RU[renju soosyrv-8]PB[Ann]PW[Bo]DT[2019-05-01]RE[B+R];B[hh];W[hg])
        (;RU[renju]PB[Bo]PW[Robert'); DROP TABLE games;--]DT[2024]RE[0];B[hh];W[ig])(;RU[renju];B[hh];W[gh])";
    with_database(|database| {
        assert_eq!(import(database, text, Rules::RENJU).games, 3);
        assert_eq!(import(database, text, Rules::RENJU).repeats, 3);
        let filter = |player: Option<&str>, years, opening_rule| Filter {
            player: player.map(str::to_owned),
            years,
            opening_rule,
        };
        for (filter, ids) in [
            (Filter::default(), &[3, 2, 1][..]),
            (filter(Some("bo"), [None; 2], None), &[2, 1]),
            (filter(None, [Some(2020), None], None), &[2]),
            (filter(None, [None, Some(2019)], None), &[1]),
            (filter(None, [None; 2], Some(OpeningRule::Soosyrv8)), &[1]),
        ] {
            let found = explore(database, &played(Rules::RENJU, "H8"), &filter);
            assert_eq!(
                Vec::from_iter(found.examples.iter().map(|game| game.id)),
                ids
            );
            let distinct = found.moves.iter().filter(|next| !next.is_mirror);
            assert_eq!(
                distinct.map(|next| next.figures.tally.games).sum::<u32>(),
                ids.len() as u32
            );
        }
        let sgf = database
            .read(|batch| batch.game(1))
            .unwrap()
            .unwrap()
            .to_sgf();
        assert_eq!(import(database, &sgf, Rules::GOMOKU).repeats, 1, "{sgf}");
    });
}

#[test]
fn nothing_better_is_replaced_and_comments_add_up() {
    let finding = |nodes, proof: Option<(Color, u32)>| Finding {
        nodes,
        proof: proof.map(|(winner, turns)| Proof {
            winner: Some(winner),
            turns,
        }),
        ..Finding::default()
    };
    let (black, white) = (|turns| Some((Color::Black, turns)), Some((Color::White, 1)));
    with_database(|database| {
        let position = played(Rules::GOMOKU, "H8 J9");
        let key = Key::of(&position);
        for (new, kept) in [
            (finding(10, None), finding(10, None)),
            (finding(9, None), finding(10, None)),
            (finding(5, black(9)), finding(5, black(9))),
            (finding(999, None), finding(5, black(9))),
            (finding(999, white), finding(5, black(9))),
            (finding(1, black(8)), finding(1, black(8))),
        ] {
            database
                .write(|batch| batch.revise_finding(&key, &new))
                .unwrap();
            assert_eq!(
                database.read(|batch| batch.finding(&key)).unwrap(),
                Some(kept)
            );
        }
        import(
            database,
            "(;B[hh];W[ig]C[one])(;B[hh];W[gi]C[two])(;B[hh];W[gg]C[one])",
            Rules::GOMOKU,
        );
        assert_eq!(
            explore(database, &position, &Filter::default())
                .figures
                .comment
                .unwrap(),
            "one\n\ntwo"
        );
    });
}

/// Renju after H8 H9: Black wins in 23 plies, with a label and a comment.
const YIXIN: &[u8] = b"\x02\0\0\0\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"\
    \x07\0\x02\x0f\x0f\x07\x07\x06\x07\x11\0l\x19\x75\x53\0@BTXT@66A\x08ok";

#[test]
fn yixins_file_is_read_as_claims_and_written_back_byte_for_byte() {
    let read = |database: &Database, bytes: &[u8]| {
        database.write(|batch| yixin::import(batch, bytes, None, &mut Added::default()))
    };
    let written = |database: &Database, is_packed| {
        let mut bytes = Vec::new();
        database
            .read(|batch| yixin::export(batch, &Rules::RENJU, &mut bytes, is_packed))
            .unwrap();
        bytes
    };
    with_database(|database| {
        for length in 0..YIXIN.len() {
            assert!(read(database, &YIXIN[..length]).is_err());
        }
        assert_eq!(database.read(|batch| batch.rules()).unwrap(), []);
        read(database, YIXIN).unwrap();
        let position = played(Rules::RENJU, "H8 H9");
        let figures = explore(database, &position, &Filter::default()).figures;
        assert_eq!(
            (figures.claim.unwrap(), figures.proof, figures.winrate),
            ("Black wins".into(), None, None)
        );
        let key = Key::of(&position);
        let Entry { labels, .. } = database.read(|batch| batch.entry(&key)).unwrap().unwrap();
        assert!([point("G9"), point("J9")].contains(&key.to_shown(labels[0].0).unwrap()));
        assert_eq!(written(database, false), YIXIN);
        with_database(|other| {
            read(other, &written(database, true)).unwrap();
            assert_eq!(written(other, false), YIXIN);
        });
    });
}
