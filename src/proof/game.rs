//! Checking a claim in the real game: the *claimant* wins or, in a draw, does not lose.
//!
//! Where the claimant is to move, one move will do. Where its opponent is, every turn must
//! be refuted. The order of a turn's stones does not matter, so a refuted stone stands for
//! every turn that contains it.

use super::format::{Header, Points, Step};
use super::lemmas::{Lemma, Lemmas};
use super::windows::{Stones, Windows, dominators, minimal, union};
use super::zone::Zones;
use super::{ProofError, Reader, Value};
use crate::notation::{move_word, parse_color};
use crate::rules::{Cells, Color, Point, Position, Rules, Symmetry, renju};

pub(super) type Checked<T> = Result<T, ProofError>;

pub(super) struct Checker<'a, 'b, const N: usize> {
    reader: &'a mut Reader<'b>,
    pub(super) windows: Windows<N>,
    pub(super) lemmas: Lemmas<N>,
    pub(super) claimant: Color,
    /// The least that the claimant must get.
    goal: Value,
    /// The header's moves, and the steps from there to the present position.
    start: Vec<String>,
    pub(super) path: Vec<Step>,
    /// Whether the present proof must be a win by continuous threats.
    is_forcing: bool,
}

/// What has been refuted of the opponent's turn.
struct Refuted<const N: usize> {
    stones: Cells<N>,
    pass: bool,
    blocks: Vec<Cells<N>>,
    /// Every turn with no stone in it.
    zone: Option<Cells<N>>,
}

impl<'a, 'b, const N: usize> Checker<'a, 'b, N> {
    pub(super) fn new(reader: &'a mut Reader<'b>, rules: &Rules, lemma_mib: usize) -> Self {
        Checker {
            reader,
            windows: Windows::new(rules),
            lemmas: Lemmas::new(lemma_mib),
            claimant: Color::Black,
            goal: Value::Win,
            start: Vec::new(),
            path: Vec::new(),
            is_forcing: false,
        }
    }

    pub(super) fn check(mut self, header: &Header, position: &Position) -> Checked<()> {
        self.start = header.moves.clone();
        self.goal = header.value.max(-header.value);
        for claimant in header.value.claimants(position.to_move()) {
            self.claimant = claimant;
            self.lemmas.clear();
            match self.next()? {
                Step::Claim(name) if parse_color(&name) == Some(claimant) => {}
                _ => return Err(self.fail(format!("the claim for {claimant} is missing"))),
            }
            self.prove(position)?;
        }
        Ok(())
    }

    /// The error that names the present position.
    pub(super) fn fail(&self, cause: impl ToString) -> ProofError {
        let steps = self.path.iter().map(|step| match step {
            Step::Play(stones) | Step::Reply(stones) if stones.is_empty() => move_word(None),
            Step::Play(stones) | Step::Reply(stones) | Step::Block(stones) => stones.to_string(),
            _ => "(skip)".to_owned(),
        });
        let moves: Vec<String> = self.start.iter().cloned().chain(steps).collect();
        let claim = match self.goal {
            Value::Win => "wins",
            _ => "does not lose",
        };
        ProofError::Unproved {
            position: match moves.join(" ").as_str() {
                "" => format!("{} {claim} from the start", self.claimant),
                moves => format!("{} {claim} after {moves}", self.claimant),
            },
            line: self.reader.line,
            cause: cause.to_string(),
        }
    }

    pub(super) fn require(&self, holds: bool, cause: &str) -> Checked<()> {
        holds.then_some(()).ok_or_else(|| self.fail(cause))
    }

    pub(super) fn next(&mut self) -> Checked<Step> {
        (self.reader.step()?).ok_or_else(|| self.fail("the file is cut short"))
    }

    pub(super) fn cells(&self, points: &[Point]) -> Checked<Cells<N>> {
        match points.iter().find(|&&p| !self.windows.rules.contains(p)) {
            Some(point) => Err(self.fail(format!("{point} is off the board"))),
            None => Ok(self.windows.cells(points.iter().copied())),
        }
    }

    /// Checks the proof for `position`, and returns its zones.
    fn prove(&mut self, position: &Position) -> Checked<Zones<N>> {
        if let Some(outcome) = position.outcome() {
            let is_enough = Value::of(outcome, self.claimant) >= self.goal;
            self.require(is_enough, "the game has ended otherwise")?;
            return Ok(self.no_zones());
        }
        let (is_own_turn, draws) = (
            position.to_move() == self.claimant,
            self.goal == Value::Draw,
        );
        let can_draw = !is_own_turn && position.just_passed() && !draws;
        self.require(!can_draw, "a second pass draws")?;
        match self.next()? {
            Step::Hold(()) if draws => self.hold(position).map(|()| Zones::everywhere()),
            Step::Steal(()) if draws && is_own_turn => {
                self.require(position.can_steal(), "no strategy can be stolen")?;
                Ok(Zones::everywhere())
            }
            Step::Play(stones) if is_own_turn => self.play(position, stones),
            _ if is_own_turn => Err(self.fail("no move is given")),
            Step::See(slot) if !self.is_forcing => self.see(position, slot),
            first => self.refute(position, first),
        }
    }

    /// The zones to start from. Only a win has any.
    fn no_zones(&self) -> Zones<N> {
        match self.goal {
            Value::Win => Zones::nowhere(&self.windows.rules),
            _ => Zones::everywhere(),
        }
    }

    /// Checks the proof for the position that `step` has led to.
    fn descend(&mut self, step: Step, next: &Position) -> Checked<Zones<N>> {
        self.path.push(step);
        let zones = self.prove(next)?;
        self.path.pop();
        Ok(zones)
    }

    /// Checks the win after a null move.
    fn skip(&mut self, position: &Position) -> Checked<Zones<N>> {
        let (mut next, rules) = (position.clone(), position.rules());
        next.hand_over(self.claimant, rules.p());
        // The lemmas of a draw are no wins.
        self.is_forcing = !rules.is_monotone() || self.goal != Value::Win;
        let goal = std::mem::replace(&mut self.goal, Value::Win);
        let zones = self.descend(Step::Skip(()), &next)?;
        (self.goal, self.is_forcing) = (goal, false);
        Ok(zones)
    }

    /// The position after some or all of the stones left in the turn, or a pass.
    fn after(&self, position: &Position, stones: &[Point]) -> Checked<Position> {
        self.require(stones.len() <= position.stones_left(), "too many stones")?;
        let mut next = position.clone();
        let played = next.play_stones(stones);
        played.map(|()| next).map_err(|error| self.fail(error))
    }

    /// The cells where a stone of `color` would change Black's right to play `point`.
    fn overruling(&self, position: &Position, point: Point, color: Color) -> Cells<N> {
        let black = position.stones(Color::Black);
        let points = renju::overruling(black, &position.empty(), point, color);
        self.windows.cells(points.iter())
    }

    fn play(&mut self, at: &Position, stones: Points) -> Checked<Zones<N>> {
        let next = self.after(at, &stones)?;
        let mut needed = self.windows.cells(stones.iter().copied());
        for &point in stones
            .iter()
            .filter(|_| self.is_forcing && at.rules().has_fouls(at.to_move()))
        {
            needed |= self.overruling(at, point, Color::White);
        }
        let mut zones = self.descend(Step::Play(stones), &next)?;
        zones.need(needed);
        Ok(zones)
    }

    fn see(&self, position: &Position, slot: u32) -> Checked<Zones<N>> {
        let sets = self.lemmas.get(slot, position.stones_left(), false);
        let sets = sets.map_err(|cause| self.fail(cause))?;
        let (kept, stones) = ([sets[0], sets[1]], self.windows.stones(position));
        let (zones, own) = (Zones(sets[2..].into()), self.claimant);
        let is_monotone = position.rules().is_monotone();
        // Where a stone never hurts its owner, the claimant may have more and the opponent fewer.
        if is_monotone
            && kept[own].is_subset(stones[own])
            && let Some(zones) = zones.after(stones[!own] - kept[!own], &self.windows)
        {
            return Ok(zones);
        }
        let is_same = kept == stones || is_monotone && self.edges(kept) == self.edges(stones);
        self.require(is_same, "the lemma is about another position")?;
        Ok(zones)
    }

    /// The minimal edges of each colour.
    fn edges(&self, stones: Stones<N>) -> [Vec<Cells<N>>; 2] {
        Color::BOTH.map(|color| minimal(self.windows.edges(stones, color, Rules::MAX_K)))
    }

    /// Checks that no turn of the opponent's helps it. `step` has been read already.
    fn refute(&mut self, position: &Position, mut step: Step) -> Checked<Zones<N>> {
        let (rules, left) = (position.rules(), position.stones_left());
        let (stones, mut zones) = (self.windows.stones(position), self.no_zones());
        let counters = self
            .windows
            .edges(stones, !self.claimant, left + zones.orders());
        let is_lost = counters.iter().any(|edge| !edge.has(left + 1));
        self.require(!is_lost, "the opponent completes a line")?;
        let (threats, reach) = self.windows.threats(stones, self.claimant);
        zones.fear(&counters, left);
        zones.need(reach);
        if self.is_forcing {
            self.require(!threats.is_empty(), "the threats have stopped")?;
            let blocks = union(&threats).iter().map(|cell| self.windows.point(cell));
            for point in blocks.filter(|&point| position.check(point).is_err()) {
                zones.need(self.overruling(position, point, Color::Black));
            }
        }
        let mut refuted = Refuted {
            stones: Cells::NONE,
            pass: self.goal == Value::Draw || !rules.allows_pass(),
            blocks: Vec::new(),
            zone: None,
        };
        let slot = loop {
            match &step {
                Step::Block(given) => {
                    let next = self.after_blocks(position, given)?;
                    refuted.blocks.push(self.cells(given)?);
                    zones.include(&self.descend(step, &next)?, 0);
                }
                Step::Reply(stone) if !self.is_forcing && stone.len() <= 1 => {
                    let next = self.after(position, stone)?;
                    refuted.stones |= self.cells(stone)?;
                    refuted.pass |= stone.is_empty();
                    zones.include(&self.descend(step, &next)?, 0);
                }
                Step::Skip(()) if !self.is_forcing => {
                    let win = self.skip(position)?;
                    refuted.zone = Some(win.of(left));
                    zones.include(&win, left);
                }
                Step::End(slot) => break *slot,
                _ => return Err(self.fail("the step is out of place")),
            }
            step = self.next()?;
        };
        if self.cover(position, &threats, &refuted)? {
            zones = Zones::everywhere();
        }
        if let Some(slot) = slot {
            self.keep(slot, left, false, [&stones[..], &zones.0].concat().into())?;
        }
        Ok(zones)
    }

    pub(super) fn keep(
        &mut self,
        slot: u32,
        left: usize,
        is_maker_breaker: bool,
        sets: Box<[Cells<N>]>,
    ) -> Checked<()> {
        let lemma = Lemma {
            left,
            is_maker_breaker,
            sets,
        };
        (self.lemmas.keep(slot, lemma)).map_err(|cause| self.fail(cause))
    }

    /// The position after the opponent's turn has been all of `stones`. A win against more
    /// stones than a turn has is a win against fewer, if a stone never hurts its owner.
    fn after_blocks(&self, position: &Position, stones: &[Point]) -> Checked<Position> {
        let (rules, left) = (position.rules(), position.stones_left());
        let fits = stones.len() == left || stones.len() > left && rules.is_monotone();
        self.require(fits, "the blocks are not a whole turn")?;
        let mut next = position.clone();
        for &point in stones {
            next.hand_over(!self.claimant, 1);
            next.place(point).map_err(|error| self.fail(error))?;
        }
        Ok(next)
    }

    /// Checks that every turn is among those `refuted`, or loses at once to one of `threats`.
    /// Returns whether that rests on symmetry or dominance, which a further stone could upset.
    fn cover(&self, at: &Position, threats: &[Cells<N>], refuted: &Refuted<N>) -> Checked<bool> {
        let mut defences = Vec::new();
        if !threats.is_empty() {
            self.defences(at, threats, Cells::NONE, &mut defences);
            let is_whole = |turn: &Cells<N>| turn.len() == at.stones_left();
            let is_given = |turn: &Cells<N>| refuted.blocks.iter().any(|&b| turn.is_subset(b));
            defences.retain(|turn| !(is_whole(turn) && is_given(turn)));
        } else {
            self.require(refuted.pass || refuted.zone.is_some(), "a pass is not met")?;
            let zone = refuted.zone.unwrap_or(Cells::ALL);
            let needed = self.windows.cells(at.empty().iter()) & zone;
            let is_legal = |&cell: &usize| at.check(self.windows.point(cell)).is_ok();
            defences.extend(needed.iter().filter(is_legal).map(Cells::only));
        }
        defences.retain(|turn| !turn.meets(refuted.stones));
        if defences.is_empty() {
            return Ok(false);
        }
        let covered = self.no_better(at, refuted.stones, union(&defences));
        let Some(turn) = defences.iter().find(|turn| !turn.meets(covered)) else {
            return Ok(true);
        };
        let turn: Points = turn.iter().map(|cell| self.windows.point(cell)).collect();
        Err(self.fail(format!("{turn} is not met")))
    }

    /// Collects the legal ways to add to `blocks` until they touch every threat.
    fn defences(
        &self,
        position: &Position,
        threats: &[Cells<N>],
        blocks: Cells<N>,
        found: &mut Vec<Cells<N>>,
    ) {
        let Some(threat) = threats.iter().find(|threat| !threat.meets(blocks)) else {
            return found.push(blocks);
        };
        let is_legal = |&cell: &usize| position.check(self.windows.point(cell)).is_ok();
        if blocks.len() < position.stones_left() {
            for cell in threat.iter().filter(is_legal) {
                self.defences(position, threats, blocks | Cells::only(cell), found);
            }
        }
    }

    /// Those of the `wanted` cells that are no better a next stone than one of the `tried`.
    fn no_better(&self, position: &Position, tried: Cells<N>, wanted: Cells<N>) -> Cells<N> {
        let (rules, stones) = (position.rules(), self.windows.stones(position));
        let symmetries = Symmetry::keeping(rules, &Color::BOTH.map(|c| position.stones(c)));
        let images = symmetries.iter().map(|&s| self.windows.image(tried, s));
        let mut covered = images.fold(tried, |all, image| all | image);
        if rules.is_monotone() {
            let edges = self.edges(stones).concat();
            let is_dominated = |&cell: &usize| dominators(&edges, cell).meets(tried);
            covered |= wanted.iter().filter(is_dominated).collect();
        } else if rules.ends_matter() && self.windows.inert(stones).meets(tried) {
            covered |= self.windows.inert(stones);
        }
        covered
    }
}
