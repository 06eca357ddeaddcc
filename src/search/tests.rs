use std::collections::{HashMap, HashSet};

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::mcts::Mcts;
use super::playout::Thread;
use super::root::Root;
use super::skill::Skill;
use super::threads::Shared;
use super::vct::Vct;
use super::*;
use crate::rules::Color::{Black, White};
use crate::rules::testing::{arranged, played, point, points, random_position, random_rules, rng};
use crate::rules::{Color, Point, PointSet, Position, Rules};
use crate::threat::{Board, ForcedWin, Turn, Vcf, VcfTt};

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

/// Runs `work` on a thread of a new search with no limits.
fn on_a_thread<T>(
    searcher: &mut Searcher,
    position: &Position,
    work: impl FnOnce(&mut Thread) -> T,
) -> T {
    let params = searcher.prepare(position.rules());
    let shared = Shared::unlimited(&searcher.tt, params, Skill::of_level(MAX_LEVEL));
    work(&mut Thread::new(&shared, &mut searcher.main, position))
}

/// Plain minimax over the rules core.
#[derive(Default)]
struct Exhaustive(HashMap<(PointSet, PointSet, Color, bool), Verdict>);

fn rank(verdict: Verdict) -> i64 {
    match verdict {
        Verdict::Win(turns) => 1000 - i64::from(turns),
        Verdict::Draw => 0,
        Verdict::Loss(turns) => i64::from(turns) - 1000,
    }
}

impl Exhaustive {
    fn best(&mut self, position: &Position) -> Verdict {
        let stones = Color::BOTH.map(|color| *position.stones(color));
        let key = (
            stones[0],
            stones[1],
            position.to_move(),
            position.just_passed(),
        );
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let moves = position.legal_points().map(Some).chain([None]);
        let results = moves.filter_map(|point| self.after(position, point));
        let best = results.max_by_key(|&verdict| rank(verdict)).unwrap();
        self.0.insert(key, best);
        best
    }

    /// The mover's result after a stone or a pass, if that is legal.
    fn after(&mut self, position: &Position, point: Option<Point>) -> Option<Verdict> {
        let mut next = position.clone();
        match point {
            Some(point) => next.place(point).ok()?,
            None => next.pass().ok()?,
        }
        Some(match next.outcome() {
            Some(outcome) => outcome.winner().map_or(Verdict::Draw, |_| Verdict::Win(1)),
            None => match self.best(&next) {
                verdict if next.to_move() == position.to_move() => verdict,
                Verdict::Win(turns) => Verdict::Loss(turns),
                Verdict::Loss(turns) => Verdict::Win(turns + 1),
                Verdict::Draw => Verdict::Draw,
            },
        })
    }
}

/// A claim may allow more turns than best play takes.
fn bears_out(truth: Verdict, claim: Verdict) -> bool {
    match (truth, claim) {
        (Verdict::Win(a), Verdict::Win(b)) | (Verdict::Loss(a), Verdict::Loss(b)) => a <= b,
        _ => truth == claim,
    }
}

#[test]
fn every_verdict_of_a_position_or_a_candidate_agrees_with_minimax() {
    let mut rng = rng(7);
    let mut seen = [0; 3];
    for round in 0..900 {
        let rules = random_rules(&mut rng, 7);
        let stones = rules.area().saturating_sub(rng.random_range(4..=9));
        let position = random_position(&mut rng, rules, stones);
        if position.empty().len() > 9 {
            continue;
        }
        let barred = position.legal_points().skip(1).choose(&mut rng);
        let scope = Scope {
            barred: barred.into_iter().filter(|_| round % 3 == 2).collect(),
            candidates: 9,
            ..Scope::default()
        };
        let mut searcher = Searcher::new(&settings(1 + usize::from(round % 8 == 0)));
        let mut request = Request::of_nodes([60, 20_000][round / 3 % 2], &mut rng);
        request.scope = (round % 3 > 0).then_some(scope);
        let found = searcher.search(&position, &mut request);
        let mut exhaustive = Exhaustive::default();
        for candidate in &found.analysis.candidates {
            assert!(!scope.barred.contains(candidate.point));
            if let Some(claim) = candidate.verdict {
                let truth = exhaustive.after(&position, Some(candidate.point)).unwrap();
                assert!(
                    bears_out(truth, claim),
                    "{position:?} {candidate:?} {truth:?}"
                );
                seen[(rank(claim).signum() + 1) as usize] += 1;
            }
        }
        if let Some(claim) = found.analysis.verdict {
            assert!(bears_out(exhaustive.best(&position), claim), "{position:?}");
            let mut last = position.clone();
            let (end, start) = found.turn.split_last().unzip();
            (start.into_iter().flatten()).for_each(|&point| last.place(point).unwrap());
            let kept = exhaustive.after(&last, end.copied()).unwrap();
            assert!(bears_out(kept, claim), "{position:?} {:?}", found.turn);
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn a_first_stone_outside_the_zone_is_not_lost_while_a_partner_holds() {
    let position = played(Rules::CONNECT6, "K10 L10 K9 J8 H8");
    let mut rng = rng(0);
    let mut request = Request::of_nodes(20_000, &mut rng);
    let barred = position.empty() - points("H9").into_iter().collect();
    request.scope = Some(Scope {
        barred,
        candidates: 1,
        ..Scope::default()
    });
    let found = Searcher::new(&settings(1)).search(&position, &mut request);
    let candidate = &found.analysis.candidates[0];
    assert_eq!((candidate.point, candidate.verdict), (point("H9"), None));
}

#[test]
fn a_lost_position_gives_its_longest_defence_with_the_proof() {
    let found = search(&played(Rules::GOMOKU, "H8 A1 J8 A3 K8 A5 L8"), 1000);
    let best = &found.analysis.candidates[0];
    assert_eq!(best.verdict, Some(Verdict::Loss(1)));
    assert!(points("G8 M8").contains(&best.point));
    assert_eq!((&found.turn[..], best.line.len()), (&[best.point][..], 2));
}

#[test]
fn a_renju_position_whose_every_stone_loses_is_lost_once_its_pass_is() {
    let rules = Rules::RENJU.with_size(9, 9).unwrap();
    let position = arranged(rules, "A1 J1 A9", "D2 E2 F2 D8 E8 F8", Black);
    let mut searcher = Searcher::new(&settings(1));
    let params = searcher.prepare(&rules);
    // The first level sees no null-move threat, which would settle the pass at once.
    let shared = Shared::unlimited(&searcher.tt, params, Skill::of_level(1));
    let mut thread = Thread::new(&shared, &mut searcher.main, &position);
    let mut verdicts = (0..20_000).map(|_| thread.search(Mcts, 1).status.verdict());
    assert_eq!(verdicts.find_map(|v| v), Some(Verdict::Loss(2)));
}

#[test]
fn a_symmetric_position_has_many_distinct_replies_in_one_orientation() {
    let position = played(Rules::GOMOKU, "H8");
    for seed in 0..4 {
        let mut streamed = PointSet::EMPTY;
        let mut report = |a: &Analysis| streamed |= a.candidates.iter().map(|c| c.point).collect();
        let mut rng = rng(seed);
        let mut request = Request::of_nodes(8000, &mut rng);
        request.scope = Some(Scope {
            barred: PointSet::EMPTY,
            candidates: 12,
            ..Scope::default()
        });
        request.observer = Some(Observer {
            interval: std::time::Duration::ZERO,
            report: &mut report,
        });
        let found = Searcher::new(&settings(1)).search(&position, &mut request);
        assert!(streamed.contains(found.turn[0]) && streamed.len() >= 12);
        let offsets = streamed
            .iter()
            .map(|p| [p.x().abs_diff(7), p.y().abs_diff(7)]);
        let distinct: HashSet<_> = offsets.map(|[x, y]| (x.min(y), x.max(y))).collect();
        assert_eq!(distinct.len(), streamed.len());
    }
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
    let mut beyond_vcf = 0;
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
            let effort = Params::new(position.rules(), &Overrides::default()).attack();
            let by_threats =
                Vcf::new(VcfTt::new(1 << 12).into()).search(&mut Board::new(&position), effort);
            beyond_vcf += usize::from(by_threats.win().is_none());
        }
    }
    assert!(beyond_vcf > 5, "{beyond_vcf}");
}

#[test]
fn every_vct_survives_every_defence_under_every_win_rule() {
    let mut rng = rng(10);
    for (rules, stones) in [
        (Rules::new(6, 5, 4, 1, 1), 6),
        (Rules::GOMOKU_STANDARD.with_size(8, 8), 16),
        (Rules::RENJU.with_size(8, 8), 16),
        (Rules::new(6, 6, 5, 2, 1), 11),
    ] {
        let rules = rules.unwrap();
        let is_a_vct = |round: &usize| {
            let position = random_position(&mut rng, rules, stones + round % 2);
            let mut searcher = Searcher::new(&settings(1));
            let win = on_a_thread(&mut searcher, &position, |thread| {
                let vct = Vct::of(&thread.board);
                let playouts = (0..100).position(|_| thread.search(vct, 1).status.is_proved());
                // The first playout finds any VCF.
                threat_search::known_win(thread.tt, &thread.board, thread.params)
                    .filter(|win| playouts > Some(0) && win.turns <= 4)
            });
            win.inspect(|win| {
                let mut next = position.clone();
                next.place(win.turn[0]).unwrap();
                let attacker = position.to_move();
                let turns = u32::from(win.turns) - u32::from(next.to_move() != attacker);
                assert!(
                    converts(&mut searcher, &next, attacker, turns),
                    "{position:?}"
                );
            })
            .is_some()
        };
        assert_eq!((0..2000).filter(is_a_vct).take(5).count(), 5, "{rules:?}");
    }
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
    let turn: Turn = points("G5 N12").into_iter().collect();
    let mut searcher = Searcher::new(&settings(1));
    let played = on_a_thread(&mut searcher, &position, |thread| {
        thread.skill = Skill::of_level(1);
        thread.skill.lapses = 0.0;
        let root = Root::new(thread, &position, &Scope::default(), &mut rng(0));
        thread.board.place(turn[0]);
        thread.search(mcts::Mcts, 1);
        thread.board.remove(turn[0]);
        root.record_win(thread, ForcedWin { turn, turns: 2 });
        choice::turn(thread, &root, &position, &mut rng(0))
    });
    assert_eq!(played, *turn);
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
    // The root's first slice of VCF, and a playout for each thread that started in time.
    assert!(found.analysis.nodes < 10_000, "{}", found.analysis.nodes);
}

#[test]
fn games_vary_with_the_seed_and_repeat_with_it() {
    let position = played(Rules::CONNECT6, "K10");
    let turn = |seed| search_with(&mut Searcher::new(&settings(1)), &position, 2000, seed).turn;
    assert_eq!(turn(1), turn(1));
    assert!((2..8).any(|seed| turn(seed) != turn(1)));
}

#[test]
fn a_point_barred_for_the_turn_is_neither_of_its_stones() {
    let position = played(Rules::CONNECT6, "K10 J9 L9");
    let mut rng = rng(0);
    let favourite = search(&position, 2000).turn;
    let mut request = Request::of_nodes(2000, &mut rng);
    let barred = PointSet::from_iter(favourite.iter().copied());
    request.scope = Some(Scope {
        barred,
        barred_for_the_turn: barred,
        candidates: 8,
        ..Scope::default()
    });
    let found = Searcher::new(&settings(1)).search(&position, &mut request);
    let own = found
        .analysis
        .candidates
        .iter()
        .flat_map(|one| one.line.iter().take(2));
    assert!(
        own.map(|stone| &stone.1)
            .chain(&found.turn)
            .all(|&point| !barred.contains(point))
    );
}
