//! The answer for a record that names no game, if every game that it fits gives the same.

use super::job::Job;
use super::report::Report;
use crate::engine::{Only, Options, Query};
use crate::rules::Game;

/// The most nodes for each game if no limit is given, so that the question soon comes.
const TRIAL_NODES: u64 = 1_000_000;

/// What was asked of the solver.
pub(super) struct Task<'a> {
    pub(super) options: &'a Options,
    pub(super) query: Query,
    pub(super) only: Option<Only>,
    pub(super) all: bool,
    pub(super) quiet: bool,
}

impl Task<'_> {
    /// The first game's report, if it is proved to hold in each. They share the limits.
    pub(super) fn agreed(mut self, games: &[Game]) -> anyhow::Result<Option<Report>> {
        let Some((first, others)) = games.split_first() else {
            return Ok(None);
        };
        let (query, count) = (&mut self.query, games.len() as u32);
        let trial = (!query.is_limited()).then_some(TRIAL_NODES);
        query.nodes = (query.nodes.map(|nodes| nodes.div_ceil(count.into()))).or(trial);
        query.time = query.time.map(|time| time / count);
        let mut report = self.solve(first, self.only, self.all)?;
        for game in others {
            if !report.is_complete() || !self.holds_in(game, &mut report)? {
                return Ok(None);
            }
        }
        report.games = games.iter().map(|game| *game.rules()).collect();
        Ok(Some(report))
    }

    fn solve(&self, game: &Game, only: Option<Only>, all: bool) -> anyhow::Result<Report> {
        Ok(Job::new(game.clone(), self.options, self.quiet)?.solve(&self.query, only, all))
    }

    /// Whether `report` is an answer for `game` too. The work is added to it.
    fn holds_in(&self, game: &Game, report: &mut Report) -> anyhow::Result<bool> {
        let other = self.solve(game, self.only, self.all)?;
        report.add_work(&other);
        let (own, theirs) = (&report.solution, &other.solution);
        let is_same = other.is_complete()
            && other.position.to_move() == report.position.to_move()
            && (own.value, &own.moves, report.turns) == (theirs.value, &theirs.moves, other.turns);
        if !is_same || own.turn == theirs.turn {
            return Ok(is_same);
        }
        // Several turns may keep the value.
        let (value, turn) = (own.value, &own.turn);
        let (mut after, mover) = (game.clone(), game.position().to_move());
        if after.play_or_pass(mover, turn).is_err() {
            return Ok(false);
        }
        let later = self.solve(&after, None, false)?;
        report.add_work(&later);
        let is_movers = later.position.to_move() == mover;
        Ok(later
            .solution
            .value
            .map(|later| if is_movers { later } else { -later })
            == value)
    }
}
