//! Relevance-zone search (Wu and Lin, 2010), for wins that need quiet moves on an open board.
//!
//! It goes depth first and writes the certificate as it goes, so its memory does not grow with
//! the proof. The playing search picks the winner's stones. Each refutation comes with the zone
//! outside which a further stone would not matter, and so refutes those replies too.

use std::cmp::Reverse;
use std::fs::File;
use std::io;

use super::driver::Driver;
use super::guide::after;
use super::proof_writer::ProofWriter;
use super::{Solution, Value};
use crate::proof::{Header, Step};
use crate::rules::{Color, Point, PointSet, Position, Symmetry};
use crate::search::{Analysis, Scope, Verdict};
use crate::threat::{Board, Effort, Vcf};

/// For the win by fours that is sought at each of the winner's turns.
const FOURS: Effort = Effort {
    turns: 30,
    detours: 2,
    nodes: 400,
    generous: false,
};
/// The nodes for a win by threats: after a null move, and then in each further try after a reply.
const THREAT_NODES: [u64; 2] = [10_000, 60_000];
/// The nodes for choosing a stone without a proof, and the win rate that ends the choice. A quiet
/// stone takes about a million nodes to prove, and many times that if it is a slow one.
const CHOICES: [(u64, f32); 4] = [
    (200_000, 0.99),
    (600_000, 0.96),
    (2_000_000, 0.85),
    (6_000_000, 0.6),
];
/// Below this win rate a position is given up, and an earlier stone is chosen again.
const HOPELESS: f32 = 0.5;
const TRIES: usize = 3;
/// The nodes for finding the best reply, which is refuted first in case it cannot be.
const REPLY_NODES: u64 = 20_000;
/// The share of the table's memory that decides how many lemmas are kept.
const LEMMA_SHARE: usize = 4;

/// A win stands further stones of the loser's if fewer than j are in the zone of order j.
#[derive(Clone, Copy)]
struct Zones([PointSet; 3]);

impl Zones {
    /// Takes in a later win that must also stand `given` stones. Past the last order is `board`.
    fn include(&mut self, later: &Zones, given: usize, board: PointSet) {
        for (zone, order) in self.0.iter_mut().zip(given..) {
            *zone |= later.0.get(order).copied().unwrap_or(board);
        }
    }
}

struct Prover<'d, 'a, const N: usize> {
    driver: &'d mut Driver<'a, N>,
    writer: ProofWriter<Zones>,
    vcf: Vcf,
    board: PointSet,
    /// The positions written so far.
    count: u64,
    /// Whether the present proof follows a null move, which only a win by threats repays.
    has_skipped: bool,
}

impl<const N: usize> Driver<'_, N> {
    pub(super) fn certify_win(
        &mut self,
        position: &Position,
        moves: &[Option<Point>],
        winner: Color,
        file: File,
    ) -> io::Result<Solution> {
        let is_mover = position.to_move() == winner;
        let value = if is_mover { Value::Win } else { Value::Loss };
        let mut prover = Prover {
            writer: ProofWriter::new(
                file,
                self.settings.hash_mb.saturating_mul(1 << 20) / LEMMA_SHARE,
            ),
            vcf: Vcf::new(self.tables.searcher().vcf_tt().clone()),
            board: position.rules().points().collect(),
            count: 0,
            has_skipped: false,
            driver: self,
        };
        prover.writer.write(&Header::new(position, moves, value));
        prover.writer.write(&Step::Claim(winner.name().to_owned()));
        let turn = match is_mover {
            true => prover
                .attack(position)?
                .map(|(point, _)| Vec::from_iter(point)),
            false => prover.defend(position)?.map(|_| Vec::new()),
        };
        prover.writer.finish()?;
        Ok(self.solution(turn.map(|turn| (value, turn))))
    }
}

impl<const N: usize> Prover<'_, '_, N> {
    /// Writes `step` and the proof that follows it, or else nothing.
    fn after<T>(
        &mut self,
        step: Step,
        prove: impl FnOnce(&mut Self) -> io::Result<Option<T>>,
    ) -> io::Result<Option<T>> {
        let mark = self.writer.mark();
        self.writer.write(&step);
        let found = prove(self)?;
        if found.is_none() {
            self.writer.rewind(mark);
        }
        self.writer.check().map(|()| found)
    }

    /// Writes the win of the side to move. Returns its stone, unless a part had it, and its zones.
    fn attack(&mut self, position: &Position) -> io::Result<Option<(Option<Point>, Zones)>> {
        let winner = position.to_move();
        let mut parts = self.driver.parts.iter();
        if let Some(part) = parts.find(|part| part.proves(position, winner, Value::Win)) {
            part.splice(winner, &mut self.writer)?;
            return Ok(Some((None, Zones([self.board; 3]))));
        }
        let mut tried = PointSet::EMPTY;
        while let Some(point) = self.choose(position, tried) {
            tried.insert(point);
            let next = after(position, &[point]).expect("an empty point");
            let step = Step::Play([point].into_iter().collect());
            if let Some(Zones(mut zones)) = self.after(step, |prover| prover.defend(&next))? {
                zones.iter_mut().for_each(|zone| zone.insert(point));
                return Ok(Some((Some(point), Zones(zones))));
            }
        }
        Ok(None)
    }

    /// The stone likeliest to win quickly, other than those `tried`.
    fn choose(&mut self, position: &Position, tried: PointSet) -> Option<Point> {
        if position.outcome().is_some() || self.driver.account.is_spent() {
            return None;
        }
        let mut board = Board::new(position);
        let fours = self.vcf.search(&mut board, FOURS).win();
        self.driver.account.add(board.nodes() + 1);
        let forced = fours.map(|win| win.turn).or_else(|| board.blocks());
        if let Some(stones) = forced {
            return stones
                .first()
                .copied()
                .filter(|&point| !tried.contains(point));
        }
        for nodes in THREAT_NODES.into_iter().filter(|_| tried.is_empty()) {
            let known = |driver: &mut Driver<N>| driver.tables.searcher().known_win(&board);
            if known(self.driver).is_none() {
                (self.driver).consult(nodes, |searcher, request| searcher.prove(position, request));
            }
            match known(self.driver) {
                Some(win) => return win.turn.first().copied(),
                None if self.has_skipped => break,
                None => {}
            }
        }
        if self.has_skipped || tried.len() == TRIES || tried.len() == position.empty().len() {
            return None;
        }
        for (nodes, enough) in CHOICES {
            let found = self.analyse(position, nodes, tried);
            let (best, rate) = (found.candidates.first()?, found.win_rate());
            if rate <= HOPELESS {
                break;
            } else if rate >= enough {
                let is_proved = matches!(best.verdict, Some(Verdict::Win(_)));
                log::info!(
                    "stone {}: {} {}",
                    position.stone_count() + 1,
                    best.point,
                    if is_proved {
                        "wins".to_owned()
                    } else {
                        format!("has {rate:.2}")
                    }
                );
                return Some(best.point);
            }
        }
        None
    }

    fn analyse(&mut self, position: &Position, nodes: u64, barred: PointSet) -> Analysis {
        self.driver.consult(nodes, |searcher, request| {
            request.scope = Some(Scope {
                barred,
                ..Scope::default()
            });
            let found = searcher.search(position, request).analysis;
            let nodes = found.nodes;
            (found, nodes)
        })
    }

    /// Writes the refutation of all that the side to move can try, and returns its zones.
    fn defend(&mut self, position: &Position) -> io::Result<Option<Zones>> {
        let (board, loser) = (Board::new(position), position.to_move());
        if let Some(outcome) = position.outcome() {
            return Ok(outcome.winner().map(|_| Zones([PointSet::EMPTY; 3])));
        } else if board.finish().is_some() {
            return Ok(None);
        } else if let Some(zones) = self.writer.cite(board.key()) {
            return Ok(Some(zones));
        }
        let (count, threats) = (self.count, board.all_gaps(!loser, 1));
        self.count += 1;
        let mut zones = Zones([2, 3, 4].map(|gap| board.all_gaps(loser, gap) | threats));
        let mut open = board
            .blocks()
            .map_or(position.empty(), |blocks| blocks.iter().copied().collect());
        let mut is_threatened = !threats.is_empty();
        if !is_threatened && let Some(win) = self.skip(position)? {
            zones.include(&win, 1, self.board);
            open &= win.0[0];
            is_threatened = self.count - count < u64::from(FOURS.turns);
        }
        let rules = position.rules();
        let symmetries = Symmetry::keeping(rules, &Color::BOTH.map(|color| position.stones(color)));
        for point in self.replies(position, open, is_threatened) {
            if !open.contains(point) {
                continue;
            }
            let next = after(position, &[point]).expect("an empty point");
            let step = Step::Reply([point].into_iter().collect());
            let Some((_, win)) = self.after(step, |prover| prover.attack(&next))? else {
                return Ok(None);
            };
            open.remove(point);
            let stands_for_others = !(open - win.0[0]).is_empty();
            if stands_for_others {
                self.writer.write(&Step::Zone(()));
                open &= win.0[0];
            }
            zones.include(&win, stands_for_others.into(), self.board);
            let images: PointSet = symmetries
                .iter()
                .map(|image| image.apply(rules, point))
                .collect();
            if !(open & images).is_empty() {
                (open, zones) = (open - images, Zones([self.board; 3]));
            }
        }
        self.writer
            .end(Some((board.key(), zones)), self.count - count - 1);
        Ok(Some(zones))
    }

    /// Writes a win after the null move, if one comes easily.
    fn skip(&mut self, position: &Position) -> io::Result<Option<Zones>> {
        let mut next = position.clone();
        next.start_turn(!position.to_move());
        let had_skipped = std::mem::replace(&mut self.has_skipped, true);
        let found = self.after(Step::Skip(()), |prover| prover.attack(&next))?;
        self.has_skipped = had_skipped;
        Ok(found.map(|(_, zones)| zones))
    }

    /// The `open` points, the farthest from the stones first, since their refutations are quick
    /// and stand for many others.
    fn replies(&mut self, position: &Position, open: PointSet, is_threatened: bool) -> Vec<Point> {
        let stones = *position.stones(Color::Black) | *position.stones(Color::White);
        let mut points = Vec::from_iter(open.iter());
        let distance = |point: Point| {
            stones
                .iter()
                .map(|stone| stone.distance(point))
                .sum::<usize>()
        };
        points.sort_by_cached_key(|&point| Reverse(distance(point)));
        if !is_threatened && points.len() > 1 {
            let found = self.analyse(position, REPLY_NODES, position.empty() - open);
            points.splice(..0, found.candidates.first().map(|best| best.point));
        }
        points
    }
}
