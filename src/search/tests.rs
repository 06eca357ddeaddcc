use std::collections::HashMap;

use rand::RngExt;

use super::*;
use crate::rules::Color::{Black, White};
use crate::rules::testing::{arranged, played, points, random_position, random_rules, rng};
use crate::rules::{Color, PointSet, Position, Rules};
use crate::threat::{Board, ForcedWin, Memo, Prover, Turn};

fn settings(threads: usize) -> Settings {
    Settings {
        hash_mb: 1,
        threads,
        ..Settings::default()
    }
}

fn search_with(searcher: &mut Searcher, position: &Position, nodes: u64, seed: u64) -> Found {
    searcher.search(position, &mut Request::of_nodes(nodes, &mut rng(seed)))
}

fn search(position: &Position, nodes: u64) -> Found {
    search_with(&mut Searcher::new(&settings(1)), position, nodes, 0)
}

fn after(position: &Position, found: &Found) -> Position {
    let mut next = position.clone();
    if found.turn.is_empty() {
        next.pass().unwrap();
    }
    found
        .turn
        .iter()
        .for_each(|&point| next.place(point).unwrap());
    assert!(next.outcome().is_some() || next.to_move() != position.to_move());
    next
}

/// Plain minimax over the rules core: the winner under best play.
#[derive(Default)]
struct Exhaustive(HashMap<(PointSet, PointSet, Color, bool), Option<Color>>);

impl Exhaustive {
    fn winner(&mut self, position: &Position) -> Option<Color> {
        if let Some(outcome) = position.outcome() {
            return outcome.winner();
        }
        let mover = position.to_move();
        let key = (
            *position.stones(Black),
            *position.stones(White),
            mover,
            position.just_passed(),
        );
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let mut best = Some(!mover);
        for point in position.legal_points().map(Some).chain([None]) {
            let mut next = position.clone();
            let is_legal = match point {
                Some(point) => next.place(point).is_ok(),
                None => next.pass().is_ok(),
            };
            if is_legal && best != Some(mover) {
                let winner = self.winner(&next);
                best = if winner == Some(!mover) { best } else { winner };
            }
        }
        self.0.insert(key, best);
        best
    }
}

#[test]
fn verdicts_and_their_turns_agree_with_exhaustive_search() {
    let mut rng = rng(7);
    let mut seen = [0; 3];
    for round in 0..700 {
        let rules = random_rules(&mut rng, 7);
        let stones = rules.area().saturating_sub(rng.random_range(4..=10));
        let position = random_position(&mut rng, rules, stones);
        if position.empty().len() > 10 {
            continue;
        }
        let mut searcher = Searcher::new(&settings(1 + usize::from(round % 8 == 0)));
        let found = search_with(&mut searcher, &position, 20_000, round);
        let (mover, next) = (position.to_move(), after(&position, &found));
        let (kind, claimed) = match found.analysis.verdict {
            Some(Verdict::Win(_)) => (0, Some(mover)),
            Some(Verdict::Loss(_)) => (1, Some(!mover)),
            Some(Verdict::Draw) => (2, None),
            None => continue,
        };
        let mut exhaustive = Exhaustive::default();
        assert_eq!(exhaustive.winner(&position), claimed, "{position:?}");
        assert_eq!(exhaustive.winner(&next), claimed, "{position:?}");
        seen[kind] += 1;
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

/// Whether the side to move makes a line within `turns` against every defence.
fn converts(searcher: &mut Searcher, position: &Position, attacker: Color, turns: u32) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome.winner() == Some(attacker);
    }
    if position.to_move() == attacker {
        let next = after(position, &search_with(searcher, position, 50_000, 0));
        return turns > 0 && converts(searcher, &next, attacker, turns - 1);
    }
    let is_lost = |next: &Position| {
        let board = Board::new(next);
        next.outcome().is_none() && next.to_move() == attacker && board.finish().is_some()
    };
    position.legal_points().all(|point| {
        let mut next = position.clone();
        next.place(point).unwrap();
        (turns > 0 && is_lost(&next)) || converts(searcher, &next, attacker, turns)
    })
}

#[test]
fn wins_that_need_quiet_turns_survive_every_defence() {
    let mut rng = rng(8);
    let mut beyond_the_prover = 0;
    for round in 0..240 {
        let (rules, stones) = match round % 3 {
            0 => (Rules::new(6, 5, 4, 1, 1), 6),
            1 => (Rules::new(6, 6, 5, 2, 1), 11),
            _ => (Rules::GOMOKU_STANDARD.with_size(7, 7), 18),
        };
        let position = random_position(&mut rng, rules.unwrap(), stones);
        let mut searcher = Searcher::new(&settings(1));
        let found = search_with(&mut searcher, &position, 3000, 0);
        if let Some(Verdict::Win(turns @ 3..=4)) = found.analysis.verdict {
            let (attacker, next) = (position.to_move(), after(&position, &found));
            assert!(
                converts(&mut searcher, &next, attacker, turns - 1),
                "{position:?}"
            );
            let mut prover = Prover::new(Memo::new(1 << 12).into());
            let by_threats =
                prover.search(&mut Board::new(&position), tuning::Tuning::PURSUING.attack);
            beyond_the_prover += usize::from(by_threats.win().is_none());
        }
    }
    assert!(beyond_the_prover > 5, "{beyond_the_prover}");
}

#[test]
fn a_pursuits_wins_are_real_under_every_win_rule() {
    let mut rng = rng(10);
    let mut by_threes = 0;
    for round in 0..1500 {
        let (rules, stones) = match round % 3 {
            0 => (Rules::new(6, 5, 4, 1, 1), 6),
            1 => (Rules::GOMOKU_STANDARD.with_size(8, 8), 16),
            _ => (Rules::RENJU.with_size(8, 8), 16 + round % 2),
        };
        let position = random_position(&mut rng, rules.unwrap(), stones);
        let (tree, mut board) = (tree::Tree::new(1 << 18), Board::new(&position));
        let mut worker = playout::Worker::new(Memo::new(1 << 12).into());
        let pursuit = pursuit::Pursuit::of(&board).unwrap();
        let playouts = (0..150).position(|_| {
            let estimate = worker.pursue(pursuit, &tree, &mut board);
            estimate.status.is_proved()
        });
        // The first playout finds the wins by fours.
        if let Some(win) = pursuit.win(&tree, &board)
            && playouts > Some(0)
            && win.turns <= 4
        {
            let mut next = position.clone();
            next.place(win.turn[0]).unwrap();
            let (mut searcher, turns) = (Searcher::new(&settings(1)), u32::from(win.turns));
            assert!(
                converts(&mut searcher, &next, position.to_move(), turns - 1),
                "{position:?}"
            );
            by_threes += 1;
        }
        if by_threes == 24 {
            return;
        }
    }
    panic!("only {by_threes} wins by threes");
}

#[test]
fn a_win_by_threes_is_proved_and_its_line_ends_in_five() {
    for rules in [Rules::GOMOKU, Rules::GOMOKU_STANDARD, Rules::RENJU] {
        let mut position = arranged(rules, "A1 P1 A15 P15", "H8 J8 H9 K10", White);
        let found = search(&position, 200_000);
        assert!(matches!(found.analysis.verdict, Some(Verdict::Win(_))));
        for &(_, point) in &found.analysis.candidates[0].line {
            position.place(point).unwrap();
        }
        assert_eq!(position.outcome().unwrap().winner(), Some(White));
    }
}

#[test]
fn every_level_plays_whole_legal_games_under_any_rules() {
    let mut rng = rng(9);
    for round in 0..36 {
        let mut searcher = Searcher::new(&Settings {
            level: 1 + round % MAX_LEVEL,
            ..settings(1)
        });
        let mut position = Position::new(random_rules(&mut rng, 9));
        for _ in 0..2 * position.rules().area() {
            if position.outcome().is_none() {
                position = after(&position, &search_with(&mut searcher, &position, 200, 0));
            }
        }
        assert!(position.outcome().is_some());
    }
}

#[test]
fn a_forced_turn_is_answered_without_using_the_allowance() {
    let position = arranged(Rules::CONNECT6, "D5 E5 F5 G5 H5", "T19", White);
    let mut found = search(&position, 10_000_000);
    found.turn.sort();
    assert_eq!(found.turn, points("C5 J5"));
    assert!(found.forced && found.analysis.nodes < 20_000);
}

#[test]
fn the_shortest_win_is_played_and_its_line_is_legal() {
    let position = arranged(
        Rules::CONNECT6,
        "D5 E5 F5 K12 L12 M12 C15 D15",
        "A1 T1 A19",
        Black,
    );
    let found = search(&position, 100_000);
    assert_eq!(found.analysis.verdict, Some(Verdict::Win(2)));
    let mut end = position;
    for &(color, point) in &found.analysis.candidates[0].line {
        assert_eq!(end.to_move(), color);
        end.place(point).unwrap();
    }
    assert_eq!(
        end.outcome().and_then(|outcome| outcome.winner()),
        Some(Black)
    );
}

#[test]
fn a_win_proved_late_is_played_whole_although_its_first_stone_was_explored() {
    let position = arranged(Rules::CONNECT6, "D5 E5 F5 K12 L12 M12", "A1 T1 A19", Black);
    let (tree, mut board) = (tree::Tree::new(1 << 20), Board::new(&position));
    let turn: Turn = points("G5 N12").into_iter().collect();
    board.place(turn[0]);
    let mut ranked = vec![(0.0, points("A2")[0])];
    let options = node::Options {
        ranked: &mut ranked,
        others_lose_in: None,
        may_pass: false,
    };
    tree.insert(node::Node::new(board.key(), 0.0, options));
    board.remove(turn[0]);
    playout::store_win(&tree, &mut board, ForcedWin { turn, turns: 2 });
    let mut worker = playout::Worker::new(Memo::new(1 << 10).into());
    let manner = manner::Manner::of_level(MAX_LEVEL);
    assert_eq!(
        choice::turn(&tree, &mut worker, &position, manner, &mut rng(0)),
        *turn
    );
}

#[test]
fn the_opponents_coming_win_is_stopped() {
    let position = arranged(Rules::CONNECT6, "D5 E5 F5 K12 L12 M12", "A1 T1 A19", White);
    let next = after(&position, &search(&position, 50_000));
    assert!(!matches!(
        search(&next, 50_000).analysis.verdict,
        Some(Verdict::Win(..=3))
    ));
}

#[test]
fn a_full_table_recycles_nodes_and_the_search_goes_on() {
    let position = played(Rules::CONNECT6, "K10 J9 L9");
    let found = search_with(&mut Searcher::new(&settings(2)), &position, 400_000, 0);
    let visits: u64 = found.analysis.candidates.iter().map(|c| c.visits).sum();
    // A mebibyte holds about 2,000 nodes; the root must have outlived several sweeps.
    assert!(visits > 6000, "{visits}");
}

#[test]
fn far_more_threads_than_cores_still_obey_a_limit() {
    let position = played(Rules::CONNECT6, "K10 J9 L9");
    let found = search_with(&mut Searcher::new(&settings(32)), &position, 1, 0);
    // The prover's first slice, and a playout for each thread that started in time.
    assert!(found.analysis.nodes < 10_000, "{}", found.analysis.nodes);
}

#[test]
fn games_vary_with_the_seed_and_repeat_with_it() {
    let position = played(Rules::CONNECT6, "K10");
    let turn = |seed| search_with(&mut Searcher::new(&settings(1)), &position, 2000, seed).turn;
    assert_eq!(turn(1), turn(1));
    assert!((2..8).any(|seed| turn(seed) != turn(1)));
}
