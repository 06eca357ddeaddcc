//! Tunes the search's constants by games of the engine against itself.

mod spsa;
mod state;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;

use self::spsa::Probe;
pub(crate) use self::spsa::{Gains, Values};
pub(crate) use self::state::State;
use super::openings::{Opening, Openings};
use super::plan::{Conduct, Entrant, Plan};
use super::process::Interrupt;
use super::runner::{MatchError, play_pair};
use super::shard::Shard;
use super::spec::EngineSpec;
use super::time::TimeControl;
use crate::rules::Rules;
use crate::search::Overrides;

/// What is played in a tuning run.
pub(crate) struct Tuning {
    pub(crate) rules: Rules,
    pub(crate) engine: EngineSpec,
    /// Values for the constants that do not vary.
    pub(crate) fixed: Overrides,
    pub(crate) time: TimeControl,
    pub(crate) openings: Openings,
    pub(crate) conduct: Conduct,
    pub(crate) gains: Gains,
}

impl Tuning {
    /// Plays the pairs that `state` still lacks, calling `observe` once each is on disk.
    pub(crate) fn run(
        &self,
        state: &mut State,
        interrupt: &Interrupt,
        observe: impl Fn(&State) + Sync,
    ) -> Result<(), MatchError> {
        let openings = self.openings.rounds(self.rules, Some(self.gains.seed));
        let pairs = (1..=self.gains.pairs).zip(openings);
        let shared = Mutex::new((pairs.skip(state.pairs as usize), state));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let work = || loop {
            let (probe, engines, opening) = {
                let (pairs, state) = &mut *lock();
                let Some((number, opening)) = pairs.next() else {
                    return Ok(());
                };
                let probe = Probe::new(self.gains, number, state.values.len());
                let engines = probe.engines(&state.values, &self.fixed);
                (probe, engines, opening)
            };
            let net_wins = self.play(engines, opening, interrupt)?;
            let (_, state) = &mut *lock();
            probe.apply(&mut state.values, net_wins);
            state.pairs += 1;
            state.save()?;
            observe(state);
        };
        // The first error is the cause. Later ones are the other workers being stopped.
        let failure = Mutex::new(None);
        let fail = |error: MatchError| {
            let mut failure = failure.lock().unwrap_or_else(PoisonError::into_inner);
            failure.get_or_insert(error);
            interrupt.store(true, Relaxed);
        };
        thread::scope(|scope| {
            for _ in 0..self.conduct.concurrency {
                let worker = thread::Builder::new().spawn_scoped(scope, || work().map_err(fail));
                if let Err(error) = worker {
                    fail(MatchError::Worker(error));
                }
            }
        });
        let failure = failure.into_inner().unwrap_or_else(PoisonError::into_inner);
        failure.map_or(Ok(()), Err)
    }

    /// The first engine's wins less its losses, in one game with each colour.
    fn play(
        &self,
        engines: [Overrides; 2],
        opening: Opening,
        interrupt: &Interrupt,
    ) -> Result<f32, MatchError> {
        let entrant = |overrides: Overrides| {
            let mut spec = self.engine.clone();
            spec.init.push(format!("set params {overrides}"));
            Entrant {
                name: overrides.to_string(),
                time: spec.time.unwrap_or(self.time),
                spec,
            }
        };
        let openings = match self.openings {
            Openings::EmptyBoard(rule) => Openings::EmptyBoard(rule),
            _ => Openings::Book(
                self.openings
                    .stones(&opening, Some(self.gains.seed))?
                    .into(),
            ),
        };
        let plan = Plan {
            joined_at: Vec::new(),
            rules: self.rules,
            entrants: engines.map(entrant).into(),
            gauntlet: false,
            games: 2,
            openings,
            seed: None,
            shard: Shard::WHOLE,
            sprt: None,
            adjudication: Default::default(),
            conduct: self.conduct.clone(),
        };
        Ok(play_pair(&plan, interrupt)? as f32 - 2.0)
    }
}
