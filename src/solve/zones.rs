//! Relevance-zone search (Wu and Lin, 2010), for wins that need quiet moves on an open board.
//!
//! It goes depth first and writes the certificate as it goes. Each win comes with the zones
//! outside which a further stone would not matter. So most positions cite an earlier win, or
//! follow one as far as it holds, which is Kawano's *simulation*. The playing search finds the
//! other wins by threats, and the [plan](super::plan) picks the quiet stones.

use std::fs::File;
use std::io;

use super::driver::Driver;
use super::guide::after;
use super::plan::Plan;
use super::precedents::{Key, Lemma, Precedents, Win};
use super::tape::Tape;
use super::{Solution, Value, part};
use crate::proof::{Header, Step};
use crate::rules::{Color, Point, PointSet, Position, Symmetry};
use crate::threat::{Board, Effort, Vcf};

/// For the win by fours that is sought at each of the winner's turns.
const FOURS: Effort = Effort {
    turns: 30,
    detours: 2,
    nodes: 400,
    generous: false,
};
/// The nodes for a win by threats before an earlier one is followed, which may be much longer.
const QUICK_NODES: u64 = 1000;
/// The farthest hint that is followed if its win has quiet stones, which make a failure dear.
const QUIET_DISTANCE: u32 = 20;
/// On an open board, the log-odds by which the winner's chances are lowered in the playing search,
/// which then tells a quick win from a slow one.
const HANDICAP: f32 = 2.5;
/// A stone is taken back if a later one takes so many times its nodes to choose, and at least
/// these. One that only follows a hint is taken back sooner.
const PATIENCE: (u64, u64) = (10, 10_000_000);
const SIMULATION_PATIENCE: u64 = 500_000;
/// The winner's latest blocks, any of which a lemma may lack.
const SPARE_BLOCKS: usize = 4;
/// A win by fours is found again more cheaply than it is kept, up to so many positions.
const SHORT_FOURS: u64 = 4;
/// The share of the table's memory that is added for lemmas.
const LEMMA_SHARE: usize = 4;

/// How hard a win is sought.
#[derive(Clone, Copy)]
struct Leeway {
    /// The quiet stones that a line may still have, besides those that the search has proved.
    quiet: u8,
    /// The stones without a proof that are tried in each position.
    tries: usize,
    /// The most nodes for choosing one of them.
    patience: u64,
    /// The nodes for a win by threats. With none, each stone must threaten a win by fours.
    nodes: u64,
}

impl Leeway {
    const FULL: Leeway = Leeway {
        quiet: u8::MAX,
        tries: 3,
        patience: u64::MAX,
        nodes: 25_000,
    };
    /// After a null move, which only a win by threats repays.
    const SKIPPED: Leeway = Leeway {
        quiet: 0,
        tries: 0,
        patience: 0,
        nodes: 10_000,
    };

    /// For following a win with so many `quiet` stones.
    fn simulating(self, quiet: u8) -> Leeway {
        Leeway {
            quiet,
            tries: 1,
            patience: SIMULATION_PATIENCE,
            nodes: if quiet > 0 { self.nodes } else { 0 },
        }
    }
}

/// A win of the side to move, with its stone unless a part had it.
type Attack = (Option<Point>, Win);

struct Prover<'d, 'a, const N: usize> {
    driver: &'d mut Driver<'a, N>,
    tape: Tape,
    precedents: Precedents,
    vcf: Vcf,
    board: PointSet,
    plan: Plan,
    /// The positions written so far.
    count: u64,
    /// The winner's stones on the present line that block a three or a four.
    blocks: Vec<Point>,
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
        let bytes = self.settings.hash_mb.saturating_mul(1 << 20) / LEMMA_SHARE;
        // Elsewhere the search proves draws, which would look better than a handicapped win.
        let handicap = self.tables.is_open().then_some(HANDICAP);
        (self.tables.searcher()).handicap(handicap.map(|log_odds| (winner, log_odds)));
        let mut prover = Prover {
            tape: Tape::new(file),
            precedents: Precedents::new(position.rules(), bytes),
            vcf: Vcf::new(self.tables.searcher().vcf_tt().clone()),
            board: position.rules().board(),
            plan: Plan::new(winner, handicap.unwrap_or(0.0)),
            count: 0,
            blocks: Vec::new(),
            driver: self,
        };
        prover.tape.write(&Header::new(position, moves, value));
        prover.tape.write(&Step::Claim(winner.name().to_owned()));
        let turn = match is_mover {
            true => (prover.attack(position, Leeway::FULL))
                .map(|found| found.map(|(point, _)| Vec::from_iter(point))),
            false => {
                (prover.defend(position, None, Leeway::FULL)).map(|found| found.map(|_| Vec::new()))
            }
        };
        let finished = prover.tape.finish();
        self.tables.searcher().handicap(None);
        let turn = turn?;
        finished.map(|()| self.solution(turn.map(|turn| (value, turn))))
    }
}

fn attack_by(point: Point, mut win: Win) -> Attack {
    win.zones.iter_mut().for_each(|zone| zone.insert(point));
    (Some(point), win)
}

impl<const N: usize> Prover<'_, '_, N> {
    /// Writes `step` and the proof that follows it, or else nothing.
    fn after<T>(
        &mut self,
        step: Step,
        prove: impl FnOnce(&mut Self) -> io::Result<Option<T>>,
    ) -> io::Result<Option<T>> {
        let mark = self.tape.mark();
        self.tape.write(&step);
        let found = prove(self)?;
        if found.is_none() {
            self.tape.rewind(mark);
            self.precedents.rewind(mark);
        }
        self.tape.check().map(|()| found)
    }

    /// Writes the win of the side to move.
    fn attack(&mut self, position: &Position, leeway: Leeway) -> io::Result<Option<Attack>> {
        let winner = position.to_move();
        let mut parts = self.driver.parts.iter();
        if let Some(part) = parts.find(|part| part.proves(position, winner, Value::Win)) {
            part.splice(winner, &mut self.tape)?;
            self.precedents.rewind(0);
            let (zones, quiet) = ([self.board; 3], u8::MAX);
            return Ok(Some((None, Win { zones, quiet })));
        }
        if position.outcome().is_some() || self.driver.account.is_spent() {
            return Ok(None);
        }
        let mut board = Board::new(position);
        if let Some(point) = self.fours(&mut board) {
            return self.play(position, &board, point, leeway);
        }
        if let Some(point) = part::winning_stone(self.driver.parts, position)
            && let Some(found) = self.play(position, &board, point, leeway)?
        {
            return Ok(Some(found));
        }
        match board.blocks().map(|blocks| blocks.first().copied()) {
            None => self.attack_freely(position, &board, leeway),
            Some(None) => Ok(None),
            Some(Some(block)) => self.play(position, &board, block, leeway),
        }
    }

    /// As [`Prover::attack`], where no stone is forced. The cheapest means come first.
    fn attack_freely(
        &mut self,
        position: &Position,
        board: &Board,
        leeway: Leeway,
    ) -> io::Result<Option<Attack>> {
        let stones = [board.to_move(), !board.to_move()].map(|color| board.stones(color));
        let keys = self.keys(Key::of(stones[0]));
        let plays = self.precedents.plays(&keys, board.empty());
        if let Some(cited) = self.precedents.cite(&plays, stones[1])
            && (cited.win.quiet == 0 || self.threats(position, board, 0).is_none())
        {
            (self.tape).write(&Step::Play([cited.point].into_iter().collect()));
            self.tape.write(&Step::See(cited.slot));
            return Ok(Some(attack_by(cited.point, cited.win)));
        }
        if self.threats(position, board, QUICK_NODES).is_none()
            && let Some(hint) = self.precedents.hint(&plays, stones, leeway.quiet)
            && (hint.quiet == 0 || hint.distance <= QUIET_DISTANCE)
            && let Some(found) =
                self.play(position, board, hint.point, leeway.simulating(hint.quiet))?
        {
            return Ok(Some(found));
        }
        if let Some(point) = self.threats(position, board, leeway.nodes) {
            let nodes = Leeway::FULL.nodes;
            return self.play(position, board, point, Leeway { nodes, ..leeway });
        }
        let mut tried = PointSet::EMPTY;
        while leeway.quiet > 0
            && tried.len() < leeway.tries.min(board.empty().len())
            && let Some((point, nodes)) =
                (self.plan).choose(self.driver, position, (tried, leeway.patience))
        {
            tried.insert(point);
            let patience = leeway.patience.min((PATIENCE.0 * nodes).max(PATIENCE.1));
            if let Some(found) = self.play(position, board, point, Leeway { patience, ..leeway })? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Writes the win by the stone on `point`.
    fn play(
        &mut self,
        position: &Position,
        board: &Board,
        point: Point,
        leeway: Leeway,
    ) -> io::Result<Option<Attack>> {
        let next = after(position, &[point]).expect("an empty point");
        let step = Step::Play([point].into_iter().collect());
        let blocks = self.blocks.len();
        if board.all_gaps(!board.to_move(), 2).contains(point) {
            self.blocks.push(point);
        }
        let win = self.after(step, |prover| prover.defend(&next, Some(point), leeway))?;
        self.blocks.truncate(blocks);
        Ok(win.map(|win| attack_by(point, win)))
    }

    /// `key`, and the same without some of the latest blocks.
    fn keys(&self, key: Key) -> Vec<Key> {
        let mut keys = vec![key];
        for &block in self.blocks.iter().rev().take(SPARE_BLOCKS) {
            keys.extend(keys.clone().into_iter().map(|key| key.toggled(block)));
        }
        keys
    }

    /// The first stone of a win by fours.
    fn fours(&mut self, board: &mut Board) -> Option<Point> {
        let win = self.vcf.search(board, FOURS).win();
        self.driver.account.add(board.nodes() + 1);
        win?.turn.first().copied()
    }

    /// The first stone of a win that the playing search knows, or finds within `nodes`.
    fn threats(&mut self, position: &Position, board: &Board, nodes: u64) -> Option<Point> {
        let known = |driver: &mut Driver<N>| driver.tables.searcher().known_win(board);
        if nodes > 0 && known(self.driver).is_none() {
            (self.driver).consult(nodes, |searcher, request| searcher.prove(position, request));
        }
        known(self.driver)?.turn.first().copied()
    }

    /// Writes the refutation of all that the side to move can try after the winner's `latest` stone.
    fn defend(
        &mut self,
        position: &Position,
        latest: Option<Point>,
        leeway: Leeway,
    ) -> io::Result<Option<Win>> {
        if let Some(outcome) = position.outcome() {
            return Ok(outcome.winner().map(|_| Win::default()));
        }
        let (board, loser) = (Board::new(position), *position.stones(position.to_move()));
        if board.finish().is_some() {
            return Ok(None);
        }
        let key = Key::of(position.stones(!position.to_move()));
        let plays = Vec::from_iter(latest.into_iter().flat_map(|point| {
            let keys = self.keys(key).into_iter();
            keys.map(move |key| (key.toggled(point), point))
        }));
        if let Some(cited) = self.precedents.cite(&plays, &loser) {
            self.tape.write(&Step::See(cited.slot));
            return Ok(Some(cited.win));
        }
        let (count, nodes) = (self.count, self.driver.account.nodes());
        let is_four = board.is_under_threat();
        self.count += 1;
        let Some(win) = self.refute(position, board, leeway)? else {
            return Ok(None);
        };
        let is_kept = !is_four || self.count - count > SHORT_FOURS;
        let slot = plays.first().filter(|_| is_kept).map(|&(key, point)| {
            self.precedents.keep(Lemma {
                key,
                point,
                loser,
                win,
                place: self.tape.mark(),
                nodes: self.driver.account.nodes() - nodes,
            })
        });
        self.tape.write(&Step::End(slot));
        Ok(Some(win))
    }

    /// Writes a win after each reply that matters. Near ones come first, as the likeliest to hold,
    /// but threes and fours last: they mostly just delay the others, whose wins then serve again.
    fn refute(
        &mut self,
        position: &Position,
        mut board: Board,
        mut leeway: Leeway,
    ) -> io::Result<Option<Win>> {
        let (rules, loser) = (position.rules(), position.to_move());
        let threats = board.all_gaps(!loser, 1);
        let mut win = Win {
            zones: [2, 3, 4].map(|gap| board.all_gaps(loser, gap) | threats),
            quiet: 0,
        };
        let (blocks, mut is_quiet) = (board.blocks(), false);
        let mut open = blocks.map_or(position.empty(), |all| all.iter().copied().collect());
        if blocks.is_none() {
            let _ = board.skip_turn();
            is_quiet = self.fours(&mut board).is_none();
            if is_quiet && leeway.nodes == 0 {
                return Ok(None);
            }
            leeway.quiet = leeway.quiet.saturating_sub(is_quiet.into());
            let mut next = position.clone();
            next.start_turn(!loser);
            let skipped = |prover: &mut Self| prover.attack(&next, Leeway::SKIPPED);
            if let Some((_, threat)) = self.after(Step::Skip(()), skipped)? {
                win.include(&threat, 1, self.board);
                open &= threat.zones[0];
            }
        }
        let [fours, threes] = [2, 3].map(|gap| board.all_gaps(loser, gap));
        let [black, white] = Color::BOTH.map(|color| position.stones(color));
        let symmetries = Symmetry::keeping(rules, &[black, white]);
        let (stones, mut replies) = (*black | *white, Vec::from_iter(open.iter()));
        replies.sort_by_cached_key(|&p| {
            let distance: usize = stones.iter().map(|stone| stone.distance(p)).sum();
            (fours.contains(p), threes.contains(p), distance)
        });
        for point in replies {
            if !open.contains(point) {
                continue;
            }
            let next = after(position, &[point]).expect("an empty point");
            let step = Step::Reply([point].into_iter().collect());
            let Some((_, later)) = self.after(step, |prover| prover.attack(&next, leeway))? else {
                return Ok(None);
            };
            open.remove(point);
            win.include(&later, 0, self.board);
            let images = symmetries.iter().map(|image| image.apply(rules, point));
            let images = open & images.collect();
            if !images.is_empty() {
                (open, win.zones) = (open - images, [self.board; 3]);
            }
        }
        win.quiet = win.quiet.saturating_add(is_quiet.into());
        Ok(Some(win))
    }
}
