//! Keeping analysis in the position database, and answering and playing from it.

use serde::{Deserialize, Serialize};

use super::{Analysis, Candidate, Decision, Engine, EngineError, Options, Verdict, Watch};
use crate::db::{Batch, DbError, Finding, Key, Proof};
use crate::rules::{Color, Point, Position};
use crate::search::{Limits, MAX_LEVEL, Observer, Scope};

/// The most candidates that are kept, unless more were asked for.
const CANDIDATES: usize = 10;
/// A book plays any trusted stone whose win rate is within this of the best.
const BOOK_MARGIN: f32 = 0.01;

/// One search of a position, as the database keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub(crate) turn: Vec<Point>,
    pub(crate) analysis: Analysis,
    /// How many candidates had a fair share of the search.
    pub(crate) breadth: usize,
    /// Whether its values have been backed up from searches below it.
    pub(crate) is_grown: bool,
    /// The candidates whose values those are.
    pub(crate) searched: Vec<Point>,
    network: Option<String>,
}

/// What `verdict` for `mover` proves.
pub(crate) fn proof(verdict: Verdict, mover: Color) -> Proof {
    let (winner, turns) = match verdict {
        Verdict::Win(turns) => (Some(mover), turns),
        Verdict::Loss(turns) => (Some(!mover), turns),
        Verdict::Draw => (None, 0),
    };
    Proof { winner, turns }
}

impl Kept {
    pub(crate) fn new(
        decision: &Decision,
        breadth: usize,
        position: &Position,
        options: &Options,
    ) -> Kept {
        let mut analysis = decision.analysis.clone().unwrap_or_default();
        analysis.candidates.truncate(breadth.max(CANDIDATES));
        Kept {
            turn: decision.turn.clone(),
            analysis,
            breadth,
            is_grown: false,
            searched: Vec::new(),
            network: options.settings.weights.fingerprint(position.rules()),
        }
    }

    fn points(&mut self) -> impl Iterator<Item = &mut Point> {
        let candidates = self.analysis.candidates.iter_mut();
        let lines = candidates.flat_map(|one| {
            one.line
                .iter_mut()
                .map(|(_, point)| point)
                .chain([&mut one.point])
        });
        lines.chain(&mut self.turn).chain(&mut self.searched)
    }

    pub(crate) fn load(batch: Batch, position: &Position) -> Result<Option<Kept>, DbError> {
        let key = Key::of(position);
        let Some(finding) = batch.finding(&key)? else {
            return Ok(None);
        };
        let mut kept: Kept = serde_json::from_value(finding.detail)?;
        for point in kept.points() {
            *point = key.to_shown(*point).ok_or(DbError::Damaged)?;
        }
        position
            .clone()
            .play_stones(&kept.turn)
            .map_err(|_| DbError::Damaged)?;
        Ok(Some(kept))
    }

    /// Stores it, unless a proof or a deeper search is there.
    pub(crate) fn store(mut self, batch: Batch, position: &Position) -> Result<(), DbError> {
        let (key, mover) = (Key::of(position), position.to_move());
        self.points()
            .for_each(|point| *point = key.to_stored(*point));
        let finding = Finding {
            winrate: self.analysis.win_rate(),
            nodes: self.analysis.nodes,
            proof: self.analysis.verdict.map(|verdict| proof(verdict, mover)),
            book: self.book_stones(),
            network: self.network.clone(),
            detail: serde_json::to_value(&self)?,
        };
        match self.is_grown {
            true => batch.revise_finding(&key, &finding),
            false => batch.add_finding(&key, finding).map(drop),
        }
    }

    /// Whether a candidate's value rests on enough search to be acted on.
    pub(crate) fn trusts(&self, candidate: &Candidate) -> bool {
        let most = self.analysis.candidates.iter().map(|one| one.visits).max();
        candidate.verdict.is_some()
            || self.searched.contains(&candidate.point)
            || Some(10 * candidate.visits) >= most
    }

    /// None where the result is proved, since a search finds that again and says so.
    fn book_stones(&self) -> Vec<Point> {
        let least = self.analysis.win_rate() - BOOK_MARGIN;
        let is_good = |one: &&Candidate| {
            self.analysis.verdict.is_none() && self.trusts(one) && one.win_rate >= least
        };
        self.analysis
            .candidates
            .iter()
            .filter(is_good)
            .map(|one| one.point)
            .collect()
    }

    /// Whether a search within `limits` would learn nothing more.
    fn meets(&self, limits: Limits) -> bool {
        let Analysis {
            nodes,
            elapsed,
            verdict,
            ..
        } = self.analysis;
        // A search ends a little before its time.
        let has_time = limits
            .time
            .is_some_and(|time| elapsed >= time.target.mul_f32(0.95));
        verdict.is_some() || has_time || limits.nodes.is_some_and(|most| nodes >= most)
    }

    fn is_deeper_than(&self, other: &Analysis) -> bool {
        let depth = |analysis: &Analysis| (analysis.verdict.is_some(), analysis.nodes);
        depth(&self.analysis) > depth(other)
    }

    fn decision(self, position: &Position) -> Decision {
        Decision::recalled(position, self.turn, self.analysis)
    }
}

impl Engine {
    /// A fault of the database is logged, and never costs an answer.
    fn kept(&self, position: &Position) -> Option<Kept> {
        let kept = self
            .options
            .database
            .as_ref()?
            .lock()
            .read(|batch| Kept::load(batch, position));
        kept.inspect_err(|error| log::warn!("{error}")).ok()?
    }

    /// The turn of a proof, of a grown book, or of a search as deep as `limits` allow.
    pub(super) fn kept_turn(&self, position: &Position, limits: Limits) -> Option<Decision> {
        if self.options.level() != MAX_LEVEL {
            return None;
        }
        let kept = self.kept(position)?;
        let is_lost = matches!(kept.analysis.verdict, Some(Verdict::Loss(_)));
        let mut after = position.clone();
        after.play_stones(&kept.turn).ok()?;
        let is_whole = after.outcome().is_some() || after.to_move() != position.to_move();
        (is_whole && !is_lost && (kept.is_grown || kept.meets(limits)))
            .then(|| kept.decision(position))
    }

    /// As [`Engine::analyse`]. What is kept is shown until the search is deeper, and that is then kept.
    pub(super) fn analyse_and_keep(
        &mut self,
        position: &Position,
        limits: Limits,
        scope: Scope,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        if self.options.database.is_none() || !scope.barred.is_empty() {
            return self.analyse(position, limits, scope, watch);
        }
        let is_broad = |kept: &Kept| kept.breadth >= scope.candidates;
        let kept = self.kept(position);
        if let Some(kept) = kept
            .clone()
            .filter(|kept| kept.meets(limits) && is_broad(kept))
        {
            return Ok(kept.decision(position));
        }
        let kept = kept.filter(|kept| is_broad(kept) || limits == Limits::default());
        let Watch { stop, mut observer } = watch;
        let interval = observer.as_ref().map(|observer| observer.interval);
        let report = &mut |found: &Analysis| {
            let deeper = kept.as_ref().filter(|kept| kept.is_deeper_than(found));
            let shown = deeper.map_or(found, |kept| &kept.analysis);
            observer
                .iter_mut()
                .for_each(|observer| (observer.report)(shown));
        };
        kept.iter().for_each(|kept| report(&kept.analysis));
        let observer = interval.map(|interval| Observer { interval, report });
        let decision = self.analyse(position, limits, scope, Watch { stop, observer })?;
        let found = decision.analysis.clone().unwrap_or_default();
        if let Some(kept) = kept.filter(|kept| kept.is_deeper_than(&found)) {
            return Ok(kept.decision(position));
        }
        self.keep(position, &decision, scope.candidates);
        Ok(decision)
    }

    /// Stores a search of all the stones of `position`, in which `breadth` had a fair share.
    pub(crate) fn keep(&self, position: &Position, decision: &Decision, breadth: usize) {
        let new = Kept::new(decision, breadth, position, &self.options);
        if let Some(database) = &self.options.database
            && !new.analysis.candidates.is_empty()
            && let Err(error) = database.lock().write(|batch| new.store(batch, position))
        {
            log::warn!("the analysis is not kept: {error}");
        }
    }
}
