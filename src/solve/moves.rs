//! The moves that the proof-number search must consider, with their keys.

use std::cmp::Reverse;

use super::edges;
use super::frame::Frame;
use super::potential::Scale;
use crate::rules::{Cells, Color, Point, PointSet, Rules, Symmetry, zobrist};
use crate::threat::Board;

#[derive(Clone, Copy)]
pub(super) struct Move {
    /// `None` for a Renju pass.
    pub(super) point: Option<Point>,
    /// The key of the position that follows.
    pub(super) key: u64,
    /// The potential of both colours at the point: a guess at its worth.
    pub(super) weight: u32,
}

/// What the edges say about one empty cell.
#[derive(Clone, Copy)]
struct Facts<const N: usize> {
    weight: u32,
    /// What a stone of the side to move adds to the edges' key.
    change: u64,
    /// The cells that are in all its edges, and so are at least as good in a monotone game.
    dominators: Cells<N>,
}

impl<const N: usize> Facts<N> {
    const DEAD: Facts<N> = Facts {
        weight: 0,
        change: 0,
        dominators: Cells::ALL,
    };
}

/// Reads positions for one attacker.
pub(super) struct MoveGen<'a, const N: usize> {
    frame: &'a Frame<N>,
    attacker: Color,
    scale: Scale,
    edges: Vec<Cells<N>>,
    /// A random number for each colour and cell. An edge is known by their XOR.
    tags: [Vec<u64>; 2],
    facts: Vec<Facts<N>>,
}

impl<'a, const N: usize> MoveGen<'a, N> {
    pub(super) fn new(frame: &'a Frame<N>, rules: &Rules, attacker: Color) -> MoveGen<'a, N> {
        MoveGen {
            frame,
            attacker,
            scale: Scale::new(rules.p()),
            edges: Vec::new(),
            tags: Color::BOTH.map(|color| {
                let points = (0..Cells::<N>::CAPACITY).map(Point::from_index);
                points.map(|point| zobrist::stone(color, point)).collect()
            }),
            facts: vec![Facts::DEAD; Cells::<N>::CAPACITY],
        }
    }

    /// The key of the question whether the attacker wins on `board`.
    pub(super) fn key(&mut self, board: &Board) -> u64 {
        self.read(board) ^ self.turn_key(board.rules(), board.to_move(), board.left())
    }

    fn turn_key(&self, rules: &Rules, to_move: Color, left: usize) -> u64 {
        zobrist::scatter(zobrist::game(rules) ^ zobrist::turn(to_move, left) ^ self.attacker as u64)
    }

    /// Fills in the facts about each cell. Returns the position's key without the turn.
    fn read(&mut self, board: &Board) -> u64 {
        let vacant = self.frame.vacant(board);
        for cell in vacant.iter() {
            self.facts[cell] = Facts::DEAD;
        }
        let mut key = 0u64;
        for color in Color::BOTH {
            self.edges.clear();
            self.frame.push_edges(board, color, vacant, &mut self.edges);
            let (tags, moves) = (&self.tags[color], color == board.to_move());
            for edge in &self.edges {
                let tag = edge.iter().fold(0, |tag, cell| tag ^ tags[cell]);
                let hash = zobrist::scatter(tag);
                key = key.wrapping_add(hash);
                for cell in edge.iter() {
                    let after = u64::from(moves) * zobrist::scatter(tag ^ tags[cell]);
                    let change = &mut self.facts[cell].change;
                    *change = change.wrapping_add(after).wrapping_sub(hash);
                }
            }
            edges::drop_supersets(&mut self.edges, 0);
            for &edge in &self.edges {
                let weight = self.scale.edge(edge.len());
                for cell in edge.iter() {
                    self.facts[cell].weight += weight;
                    self.facts[cell].dominators &= edge;
                }
            }
        }
        if board.rules().is_monotone() {
            key
        } else {
            board.key() ^ zobrist::turn(board.to_move(), board.left())
        }
    }

    /// The legal points of `board`, heaviest first.
    pub(super) fn ranked(&mut self, board: &Board) -> Vec<Point> {
        self.read(board);
        self.rank(board, board.empty())
    }

    /// The legal ones of `points`, heaviest first and then nearest the centre.
    fn rank(&self, board: &Board, points: &PointSet) -> Vec<Point> {
        let rules = board.rules();
        let offset = |at: usize, side: usize| (2 * at + 1).abs_diff(side).pow(2);
        let mut points: Vec<Point> = points.iter().filter(|&p| board.allows(p)).collect();
        points.sort_by_cached_key(|&point| {
            let distance = offset(point.x(), rules.width()) + offset(point.y(), rules.height());
            (Reverse(self.weight(point)), distance as u32)
        });
        points
    }

    fn weight(&self, point: Point) -> u32 {
        self.frame
            .cell(point)
            .map_or(0, |cell| self.facts[cell].weight)
    }

    /// Enough moves, heaviest first, to include a best one of those `among` the
    /// given points. With no such limit they include the defender's Renju pass.
    /// The attacker gains nothing by a pass, since a second one would draw.
    pub(super) fn moves(&mut self, board: &Board, among: Option<PointSet>) -> Vec<Move> {
        let (rules, color) = (board.rules(), board.to_move());
        let base = self.read(board);
        let turn_key = match board.left() {
            1 => self.turn_key(rules, !color, rules.p()),
            left => self.turn_key(rules, color, left - 1),
        };
        let mut untried = among.unwrap_or(*board.empty());
        let inert = self.inert(board);
        let points = self.rank(board, &untried);
        let symmetries = Symmetry::keeping(rules, &Color::BOTH.map(|color| board.stones(color)));
        let mut chosen = Cells::NONE;
        let mut moves = Vec::with_capacity(points.len() + 1);
        for point in points {
            if !untried.contains(point) {
                continue;
            }
            let key = match self.frame.cell(point) {
                _ if !rules.is_monotone() => base ^ zobrist::stone(color, point),
                Some(cell) if (self.facts[cell].dominators & chosen).is_empty() => {
                    chosen |= Cells::only(cell);
                    base.wrapping_add(self.facts[cell].change)
                }
                _ => continue,
            };
            if inert.contains(point) {
                untried -= inert;
            }
            for symmetry in &symmetries {
                untried.remove(symmetry.apply(rules, point));
            }
            moves.push(Move {
                point: Some(point),
                key: key ^ turn_key,
                weight: self.weight(point),
            });
        }
        if rules.allows_pass() && among.is_none() && color != self.attacker {
            moves.push(Move {
                point: None,
                key: base ^ turn_key,
                weight: 0,
            });
        }
        moves
    }

    /// Under exact-k and in Caro, the points that are neither in an open window nor at its
    /// ends. They only spend a stone, so one stands for all.
    fn inert(&self, board: &Board) -> PointSet {
        if !board.rules().ends_matter() {
            return PointSet::EMPTY;
        }
        let near = |lane, open| board.gaps(lane, open) | board.ends(lane, open);
        let [black, white] = Color::BOTH.map(|color| board.gather(color, board.rules().k(), near));
        *board.empty() - black - white
    }
}
