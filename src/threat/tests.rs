use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;

use super::*;
use crate::rules::Color::{self, Black, White};
use crate::rules::testing::{arranged, point, points, random_position, random_rules, rng};
use crate::rules::{Point, PointSet, Position, Rules};

const EFFORT: Effort = Effort {
    turns: 20,
    detours: 3,
    nodes: 20_000,
    generous: true,
};

fn vcf() -> Vcf {
    Vcf::new(Arc::new(VcfTt::new(1 << 16)))
}

/// White to move against this pattern on row 5, from column B.
fn row(pattern: &str) -> Board {
    let of = |symbol| {
        let columns = pattern.match_indices(symbol).map(|(x, _)| x + 1);
        crate::notation::vertices(columns.map(|x| Point::at(x, 4)))
    };
    Board::new(&arranged(Rules::CONNECT6, &of('X'), &of('O'), White))
}

#[test]
fn threat_counts_and_defences_are_exact() {
    for (pattern, threats, defences) in [
        ("..XXXX..", 2, vec![[0, 6], [1, 6], [1, 7]]),
        ("..XXXXX..", 2, vec![[1, 7]]),
        ("XX..XX..XX", 2, vec![[2, 6], [2, 7], [3, 6], [3, 7]]),
        ("..XXXX.X..", 2, vec![[0, 6], [1, 6]]),
        ("..XXXX..XXXX..", 3, vec![]),
        ("OXXXX..", 1, vec![]),
        ("..XX.XX..", 1, vec![]),
        ("..XX..XX..", 1, vec![]),
        ("OXXXXXO", 0, vec![]),
    ] {
        let board = row(pattern);
        assert_eq!(board.threats(Black), threats, "{pattern}");
        assert_eq!(board.defences(&mut |_| {}), threats > 1, "{pattern}");
        if threats > 1 {
            let mut found = Vec::new();
            board.defences(&mut |turn| found.push([turn[0].x() - 1, turn[1].x() - 1]));
            assert_eq!(found, defences, "{pattern}");
        }
    }
}

#[test]
fn one_stone_on_a_crossing_stops_two_lanes() {
    let position = arranged(Rules::CONNECT6, "A6 B6 C6 D6 F1 F2 F3 F4", "", White);
    assert_eq!(Threats::of(&position, Black).count, 1);
}

#[test]
fn a_split_block_is_a_defence() {
    let mut board = row("O.XXXX..");
    let split = [point("C5"), point("J5")];
    assert!(board.blocks().unwrap().contains(&split[0]));
    board.place(split[0]);
    assert!(board.blocks().unwrap().contains(&split[1]));
}

/// The empty points of the windows that `color` wins by filling with at most `gap` stones.
fn naive_gaps(position: &Position, color: Color, gap: usize) -> PointSet {
    let rules = position.rules();
    let is_open = |window: &Vec<Point>| {
        let beyond = |end: Point, inner: Point| {
            let x = (2 * end.x()).wrapping_sub(inner.x());
            position.stone_at(rules.point(x, (2 * end.y()).wrapping_sub(inner.y()))?)
        };
        let last = window.len() - 1;
        let ends = [
            beyond(window[0], window[1]),
            beyond(window[last], window[last - 1]),
        ];
        window.iter().all(|&p| position.stone_at(p) != Some(!color))
            && !(rules.needs_exact(color) && ends.contains(&Some(color)))
            && !(rules.ends_block() && ends == [Some(!color); 2])
    };
    let gaps = |window: Vec<Point>| {
        let empty = window
            .into_iter()
            .filter(|&p| position.stone_at(p).is_none());
        empty.collect::<Vec<_>>()
    };
    let open = rules.windows().filter(is_open).map(gaps);
    open.filter(|gaps| gaps.len() <= gap).flatten().collect()
}

#[test]
fn incremental_windows_match_a_recount() {
    let mut rng = rng(3);
    for round in 0..150 {
        let rules = random_rules(&mut rng, if round % 10 == 0 { 25 } else { 10 });
        let stones = rng.random_range(0..rules.area() / 2);
        let position = random_position(&mut rng, rules, stones);
        let mut board = Board::new(&position);
        let key = board.key();
        let detour: Turn = position.empty().iter().step_by(3).take(4).collect();
        let past = board.place_all(detour);
        board.take_back(past);
        assert_eq!(board.key(), key);
        for color in Color::BOTH {
            for gap in 1..=rules.k() {
                assert_eq!(
                    board.all_gaps(color, gap),
                    naive_gaps(&position, color, gap)
                );
            }
        }
        for point in position.empty().iter() {
            assert_eq!(board.allows(point), position.check(point).is_ok());
        }
    }
}

/// Checks claims by trying every defence, with the rules core as the only judge.
struct Refuter {
    attacker: Color,
    known: HashMap<(PointSet, PointSet, Color, usize, u8), bool>,
}

impl Refuter {
    /// Whether the attacker, following the VCF, wins within `turns` of its turns.
    fn wins(&mut self, position: &Position, turns: u8) -> bool {
        if let Some(outcome) = position.outcome() {
            return outcome.winner() == Some(self.attacker);
        }
        let (color, left) = (position.to_move(), position.stones_left());
        let key = (
            *position.stones(Black),
            *position.stones(White),
            color,
            left,
            turns,
        );
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let after = |points: &[Point]| {
            let mut next = position.clone();
            points.iter().for_each(|&point| next.place(point).unwrap());
            next
        };
        let wins = if color == self.attacker {
            let effort = Effort {
                turns,
                detours: turns,
                nodes: u64::MAX,
                generous: false,
            };
            let win = vcf().search(&mut Board::new(position), effort).win();
            turns > 0 && win.is_some_and(|win| self.wins(&after(&win.turn), turns - 1))
        } else {
            let mut points = position.legal_points();
            points.all(|point| self.wins(&after(&[point]), turns))
        };
        self.known.insert(key, wins);
        wins
    }

    fn new(attacker: Color) -> Refuter {
        Refuter {
            attacker,
            known: HashMap::new(),
        }
    }
}

fn small_positions(seed: u64, count: usize) -> impl Iterator<Item = Position> {
    let mut rng = rng(seed);
    let positions = std::iter::repeat_with(move || {
        let rules = random_rules(&mut rng, 8);
        let stones = rng.random_range(0..rules.area() * 2 / 3);
        random_position(&mut rng, rules, stones)
    });
    positions
        .filter(|position| position.empty().len().pow(position.rules().p() as u32) < 1500)
        .filter(|position| !Color::BOTH.iter().any(|&c| Board::new(position).is_hot(c)))
        .take(count)
}

#[test]
fn forced_wins_survive_every_defence() {
    let mut long_wins = 0;
    for position in small_positions(4, 1200) {
        if let Some(win) = vcf().search(&mut Board::new(&position), EFFORT).win() {
            let mut refuter = Refuter::new(position.to_move());
            assert!(refuter.wins(&position, win.turns), "{position:?} {win:?}");
            long_wins += usize::from(win.turns > 2);
        }
    }
    assert!(long_wins > 20, "{long_wins}");
}

#[test]
fn turns_outside_the_zone_lose() {
    let mut checked = 0;
    for start in small_positions(5, 1500) {
        let Some(threat) = vcf().null_move_threat(&mut Board::new(&start), EFFORT) else {
            continue;
        };
        let mut rng = rng(6);
        for _ in 0..4 {
            let mut position = start.clone();
            for _ in 0..start.stones_left() {
                let outside = position
                    .legal_points()
                    .filter(|&p| !threat.zone.contains(p));
                if let Some(point) = rand::seq::IteratorRandom::choose(outside, &mut rng) {
                    position.place(point).unwrap();
                }
            }
            if position.to_move() != start.to_move() {
                let mut refuter = Refuter::new(position.to_move());
                assert!(
                    refuter.wins(&position, threat.turns),
                    "{start:?} {position:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "{checked}");
}

#[test]
fn three_threats_do_not_win_while_the_defender_has_one() {
    let black = "C3 D3 E3 C9 D9 E9";
    let search = |white| {
        let position = arranged(Rules::CONNECT6, black, white, Black);
        let effort = Effort { turns: 2, ..EFFORT };
        vcf().search(&mut Board::new(&position), effort).win()
    };
    assert_eq!(search("").map(|win| win.turns), Some(2));
    assert_eq!(search("T19 T18 T17 T16"), None);
}

#[test]
fn white_wins_when_blacks_only_block_is_forbidden() {
    let win = |rules| {
        let position = arranged(rules, "F8 G8 H6 H7 C13", "D12 E11 F10", White);
        let effort = Effort { turns: 2, ..EFFORT };
        vcf().search(&mut Board::new(&position), effort).win()
    };
    assert_eq!(win(Rules::RENJU).map(|win| win.turn[0]), Some(point("G9")));
    assert_eq!(win(Rules::GOMOKU), None);
}

#[test]
fn the_zone_of_a_win_by_a_foul_holds_every_stone_that_lifts_it() {
    let start = arranged(Rules::RENJU, "F8 G8 H6 H7 C13", "D12 E11 F10", Black);
    let threat = vcf()
        .null_move_threat(&mut Board::new(&start), EFFORT)
        .unwrap();
    // It turns the three on row 8 into a four, far from White's line.
    assert!(threat.zone.contains(point("D8")));
    assert!(threat.zone.len() < 30, "{}", threat.zone.len());
    for outside in start.legal_points().filter(|&p| !threat.zone.contains(p)) {
        let mut position = start.clone();
        position.place(outside).unwrap();
        assert!(
            Refuter::new(White).wins(&position, threat.turns),
            "{outside}"
        );
    }
}

#[test]
fn in_caro_a_four_is_also_stopped_at_its_free_end() {
    let blocks = |black, white| {
        let board = Board::new(&arranged(Rules::CARO, black, white, White));
        board.blocks().map(|blocks| blocks.to_vec())
    };
    assert_eq!(blocks("E8 F8 G8 H8", "D8"), Some(points("J8 K8")));
    assert_eq!(blocks("E8 F8 G8 H8", "C8"), Some(points("J8")));
    assert_eq!(blocks("E8 F8 G8 H8", "A1"), Some(Vec::new()));
    assert_eq!(blocks("G8 H8 J8 K8", "F8 M8"), None);
}
