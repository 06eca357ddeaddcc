//! The solver against plain exhaustive search, which knows only [`Position`].

mod proofs;
mod zones;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use web_time::Instant;

use super::edges;
use super::frame::Frame;
use super::maker_breaker::{HOPELESS, MakerBreaker, Means};
use super::meter::{Account, Meter};
use super::tt::Tt;
use super::*;
use crate::rules::testing::{arranged, played, point, random_rules, rng};
use crate::rules::{Cells, Color, Point, Position, Rules, WinRule, zobrist};
use crate::search::{Limits, Settings, TimeBudget};
use crate::threat::Board;

fn solver(hash_mb: usize, threads: usize) -> Solver {
    Solver::new(&Settings {
        hash_mb,
        threads,
        ..Settings::default()
    })
}

fn order(nodes: Option<u64>) -> Order<'static> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Order {
        start: Instant::now(),
        limits: Limits { time: None, nodes },
        stop: &NEVER,
        report: None,
    }
}

fn solve(solver: &mut Solver, position: &Position, nodes: Option<u64>) -> Solution {
    solver.solve(position, order(nodes))
}

fn solve_moves(solver: &mut Solver, position: &Position) -> Solution {
    solver.solve_moves(position, order(None))
}

fn mnk(m: usize, n: usize, k: usize) -> Position {
    Position::new(Rules::new(m, n, k, 1, 1).unwrap())
}

/// Each of `moves` that is legal, and the position after it.
fn successors<'a>(
    position: &'a Position,
    moves: &'a [Option<Point>],
) -> impl Iterator<Item = (usize, Position)> + 'a {
    moves.iter().enumerate().filter_map(|(index, &point)| {
        let is_legal = match point {
            Some(point) => position.check(point).is_ok(),
            None => position.rules().allows_pass(),
        };
        let mut after = is_legal.then(|| position.clone())?;
        match point {
            Some(point) => after.place(point).unwrap(),
            None => after.pass().unwrap(),
        }
        Some((index, after))
    })
}

/// Minimax over every move, for the positions that follow from one.
struct Exhaustive {
    /// Its empty points and a pass, in the order of [`Solution::moves`].
    moves: Vec<Option<Point>>,
    known: HashMap<u64, Value>,
}

impl Exhaustive {
    fn new(root: &Position) -> Exhaustive {
        Exhaustive {
            moves: root.empty().iter().map(Some).chain([None]).collect(),
            known: HashMap::new(),
        }
    }

    fn value(&mut self, position: &Position, color: Color) -> Value {
        let for_color = |side: Color, value: Value| if side == color { value } else { -value };
        if let Some(outcome) = position.outcome() {
            let winner = outcome.winner();
            return winner.map_or(Value::Draw, |winner| for_color(winner, Value::Win));
        }
        let mover = position.to_move();
        let turn = 4 * position.stones_left() + 2 * mover as usize;
        let state = (turn + usize::from(position.just_passed())) as u64;
        let key = self.moves.iter().flatten().fold(state, |key, &point| {
            3 * key + position.stone_at(point).map_or(2, |owner| owner as u64)
        });
        if let Some(&value) = self.known.get(&key) {
            return for_color(mover, value);
        }
        let mut best = Value::Loss;
        for (_, after) in successors(position, &self.moves.clone()) {
            best = best.max(self.value(&after, mover));
            if best == Value::Win {
                break;
            }
        }
        self.known.insert(key, best);
        for_color(mover, best)
    }
}

/// An unfinished position with `empty` points left. Both sides mostly block threats,
/// or nearly every position would be won at once.
fn endgame(rng: &mut Xoshiro256PlusPlus, rules: Rules, empty: usize) -> Option<Position> {
    let mut position = Position::new(rules);
    let mut board = Board::new(&position);
    while position.stone_count() + empty < rules.area() {
        let color = position.to_move();
        let threats = board.all_gaps(!color, rules.p());
        let own = board.all_gaps(color, rules.p() + rng.random_range(0..2));
        let quiet = |&point: &Point| {
            position.check(point).is_ok() && position.line_through(color, point).is_none()
        };
        let point = [threats, position.empty() - own, position.empty()]
            .iter()
            .find_map(|points| points.iter().filter(quiet).choose(rng))?;
        position.place(point).unwrap();
        board.place(point);
    }
    if rules.allows_pass() && rng.random_ratio(1, 4) {
        position.pass().unwrap();
    }
    Some(position)
}

/// Checks the value, the turn and every move, and returns the value.
fn check(solver: &mut Solver, position: &Position) -> Value {
    let (mut exhaustive, color) = (Exhaustive::new(position), position.to_move());
    let all = exhaustive.moves.clone();
    let mut truth = |after: &Position| exhaustive.value(after, color);
    let solution = solve_moves(solver, position);
    let value = truth(position);
    assert_eq!(solution.value, Some(value), "{position:?}");
    let moves = successors(position, &all).map(|(index, after)| MoveValue {
        point: all[index],
        value: Some(truth(&after)),
    });
    assert_eq!(solution.moves, moves.collect::<Vec<_>>(), "{position:?}");
    if value == Value::Loss {
        assert_eq!(solution.turn, []);
        return value;
    }
    let mut after = position.clone();
    for &point in &solution.turn {
        assert_eq!(after.to_move(), color);
        after.place(point).unwrap();
    }
    if solution.turn.is_empty() {
        after.pass().unwrap();
    }
    assert!(after.outcome().is_some() || after.to_move() != color);
    assert_eq!(truth(&after), value, "{:?} in {position:?}", solution.turn);
    value
}

/// Multiplies the number of random cases.
const THOROUGHNESS: usize = 1;

#[test]
fn agrees_with_exhaustive_search_on_random_endgames() {
    let (mut rng, mut solver) = (rng(1), solver(1, 1));
    let mut values: HashMap<_, usize> = HashMap::new();
    while values.values().sum::<usize>() < 3000 * THOROUGHNESS {
        let rules = random_rules(&mut rng, 7);
        let empty = rng.random_range(3..=7);
        if let Some(position) = endgame(&mut rng, rules, empty) {
            let kind = (
                rules.win_rule(),
                rules.p() > 1,
                check(&mut solver, &position),
            );
            *values.entry(kind).or_default() += 1;
        }
    }
    // Of five kinds of rules and three values, only a loss in Renju is rare.
    assert!(values.len() >= 14, "{values:?}");
}

/// Random play rarely leaves open windows on a full board, so this clears a few.
fn contested(rng: &mut Xoshiro256PlusPlus, rules: Rules, empty: usize) -> Option<Position> {
    let full = endgame(rng, rules, 2)?;
    let mut cleared = full.empty();
    while cleared.len() < empty.min(rules.area()) {
        let color = Color::BOTH[rng.random_range(0..2)];
        let window = rules.windows().choose(rng)?;
        let spoilers = window.iter().filter(|&&p| full.stone_at(p) != Some(color));
        for &point in spoilers.chain(window.iter().sample(rng, rules.p())) {
            if cleared.len() < empty {
                cleared.insert(point);
            }
        }
    }
    let kept = rules.points().filter(|&point| !cleared.contains(point));
    let stones: Vec<_> = kept.filter_map(|p| Some((full.stone_at(p)?, p))).collect();
    let mut position = Position::setup(rules, &stones).ok()?;
    position.start_turn(Color::BOTH[rng.random_range(0..2)]);
    let is_quiet = position.outcome().is_none() && Board::new(&position).finish().is_none();
    is_quiet.then_some(position)
}

#[test]
fn agrees_with_exhaustive_search_where_many_windows_are_open() {
    let (mut rng, mut solver) = (rng(2), solver(1, 1));
    let mut checked = 0;
    while checked < 200 * THOROUGHNESS {
        let rules = random_rules(&mut rng, 7);
        let empty = rng.random_range(7..=10) - usize::from(rules.allows_pass());
        if let Some(position) = contested(&mut rng, rules, empty) {
            check(&mut solver, &position);
            checked += 1;
        }
    }
}

#[test]
fn agrees_with_exhaustive_search_on_whole_small_games() {
    let mut solver = solver(1, 1);
    for (p, q) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
        for win_rule in [WinRule::Overline, WinRule::Exact] {
            for (width, k) in [(3, 3), (4, 3)] {
                let rules = Rules::new(width, 3, k, p, q).unwrap();
                check(
                    &mut solver,
                    &Position::new(rules.with_win_rule(win_rule).unwrap()),
                );
            }
        }
    }
}

/// Plain Maker-Breaker minimax: whether Maker fills one of `edges`.
fn maker_wins(
    edges: Vec<Cells<1>>,
    (maker, left, p): (bool, usize, usize),
    known: &mut HashMap<(Vec<u64>, bool, usize), bool>,
) -> bool {
    if edges.is_empty() || edges.iter().any(|edge| edge.is_empty()) {
        return !edges.is_empty();
    }
    let key = (edges.iter().map(|edge| edge.fold()).collect(), maker, left);
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let turn = if left > 1 {
        (maker, left - 1, p)
    } else {
        (!maker, p, p)
    };
    let succeeds = edges::live(&edges).iter().any(|cell| {
        let kept = edges.iter().filter(|edge| maker || !edge.contains(cell));
        let after = kept.map(|&edge| edge - Cells::only(cell)).collect();
        maker_wins(after, turn, known) == maker
    });
    known.insert(key, succeeds == maker);
    succeeds == maker
}

/// Zones, pairings and potentials need more room to go wrong than the real game's
/// exhaustive search can cover.
#[test]
fn every_defence_holds_in_the_maker_breaker_game() {
    let (mut rng, table, stop) = (rng(3), Tt::new(0), AtomicBool::new(false));
    let account = Account::new(Instant::now(), Limits::default(), &stop);
    let mut searched = [0; 2];
    while searched.iter().any(|&count| count < 60 * THOROUGHNESS) {
        let rules = random_rules(&mut rng, 6);
        let empty = rng.random_range(9..=14);
        let Some(position) = contested(&mut rng, rules, empty) else {
            continue;
        };
        let board = Board::new(&position);
        let frame = Frame::<1>::new(&board);
        for attacker in Color::BOTH {
            let mut on_poll = || ();
            let mut meter = Meter::new(&account, &stop, &mut on_poll);
            let mut means = Means {
                frame: &frame,
                tt: &table,
                writer: None,
                meter: &mut meter,
                until: u64::MAX,
            };
            let mut maker_breaker = MakerBreaker::new(rules.p(), rng.random_range(0..2));
            if maker_breaker
                .hold(&board, attacker, HOPELESS, &mut means)
                .is_ok()
            {
                let mut edges = Vec::new();
                frame.push_edges(&board, attacker, Cells::ALL, &mut edges);
                let turn = (board.to_move() == attacker, board.left(), rules.p());
                assert!(
                    !maker_wins(edges, turn, &mut HashMap::new()),
                    "{position:?}"
                );
                searched[usize::from(rules.p() > 1)] += usize::from(meter.nodes() > 2);
            }
        }
    }
}

#[test]
fn proves_the_published_values() {
    for (m, n, k, value) in [
        (3, 3, 3, Value::Draw),
        (4, 3, 3, Value::Win),
        (4, 4, 4, Value::Draw),
        (5, 5, 4, Value::Draw),
        (6, 5, 4, Value::Win),
        (6, 6, 5, Value::Draw),
    ] {
        for (hash_mb, threads) in [(1, 1), (16, 3)] {
            let solution = solve(&mut solver(hash_mb, threads), &mnk(m, n, k), None);
            assert_eq!(solution.value, Some(value), "{m},{n},{k}");
        }
    }
}

#[test]
fn only_the_diagonal_replies_hold_against_the_centre_of_5_5_4() {
    let position = played(*mnk(5, 5, 4).rules(), "C3");
    let moves = solve_moves(&mut solver(4, 1), &position).moves;
    assert_eq!(moves.len(), 24);
    for entry in moves {
        let holds = ["B2", "D2", "B4", "D4"]
            .map(point)
            .contains(&entry.point.unwrap());
        let value = if holds { Value::Draw } else { Value::Loss };
        assert_eq!(entry.value, Some(value), "{entry:?}");
    }
}

#[test]
fn a_block_that_renju_forbids_is_no_defence() {
    let (black, white) = ("C3 D3 E3 G3 H3 F8", "F4 F5 F6 F7 B3 J3");
    let stones = |rules| arranged(rules, black, white, Color::Black);
    let renju = solve(&mut solver(1, 1), &stones(Rules::RENJU), Some(10_000));
    assert_eq!(renju.value, Some(Value::Loss));
    let free = solve(&mut solver(1, 1), &stones(Rules::GOMOKU), Some(10_000));
    assert_eq!(
        (free.value, free.turn),
        (Some(Value::Win), vec![point("F3")])
    );
}

#[test]
fn long_lines_are_drawn_on_large_boards() {
    for position in [mnk(11, 11, 9), mnk(25, 25, 12)] {
        assert!(is_worth_trying(&position));
        let solution = solve(&mut solver(1, 1), &position, Some(10_000));
        assert_eq!(
            (solution.value, solution.turn.len()),
            (Some(Value::Draw), 1)
        );
    }
}

#[test]
fn only_small_or_quiet_positions_are_worth_trying() {
    assert!(is_worth_trying(&mnk(3, 3, 3)) && is_worth_trying(&mnk(6, 5, 4)));
    for rules in [Rules::CONNECT6, Rules::GOMOKU, Rules::RENJU] {
        assert!(!is_worth_trying(&played(rules, "H8 H9 J9")));
    }
}

#[test]
fn a_node_limit_gives_the_same_unknown_each_time() {
    for position in [mnk(9, 9, 5), Position::new(Rules::CONNECT6)] {
        let [first, second] = [(); 2].map(|()| solve(&mut solver(1, 1), &position, Some(1000)));
        assert_eq!((first.value, first.turn), (None, Vec::new()));
        assert!((1000..2000).contains(&first.nodes), "{}", first.nodes);
        assert_eq!(first.nodes, second.nodes);
    }
}

#[test]
fn a_stop_or_a_deadline_ends_an_endless_proof() {
    let (position, stop) = (Position::new(Rules::GOMOKU), AtomicBool::new(false));
    let time = Duration::from_millis(20);
    let timed = Limits {
        time: Some(TimeBudget {
            target: time,
            maximum: time,
        }),
        nodes: None,
    };
    for limits in [timed, Limits::default()] {
        let mut on_progress = |_: &Progress| stop.store(limits.time.is_none(), Relaxed);
        let order = Order {
            start: Instant::now(),
            limits,
            stop: &stop,
            report: Some(&mut on_progress),
        };
        let solution = solver(1, 2).solve_moves(&position, order);
        assert_eq!((solution.value, solution.moves.len()), (None, 225));
        assert!(solution.moves.iter().all(|entry| entry.value.is_none()));
    }
}

#[test]
fn the_table_keeps_its_entries_as_it_grows_to_its_limit() {
    let mut table = Tt::new(1 << 20);
    (0..200).for_each(|i| table.put(zobrist::scatter(i), i, 1));
    let growths = std::iter::from_fn(|| table.grow_towards(u64::MAX).then_some(())).count();
    assert!((16..34).contains(&growths), "{growths}");
    assert!((0..200).all(|i| table.get(zobrist::scatter(i)) == Some(i)));
    assert_eq!(table.get(zobrist::scatter(200)), None);
}
