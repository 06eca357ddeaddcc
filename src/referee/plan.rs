//! What a match is: who plays what, how often and under which limits.

use std::path::Path;
use std::time::Duration;

use super::adjudication::Adjudication;
use super::client::check_dialect;
use super::openings::Openings;
use super::shard::Shard;
use super::spec::EngineSpec;
use super::stats::Sprt;
use super::time::TimeControl;
use crate::rules::Rules;

/// An engine with its name and time settled.
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(super) spec: EngineSpec,
    pub(super) time: TimeControl,
}

impl Entrant {
    /// Gives every engine a distinct name, and `time` to those without their own.
    pub(crate) fn all(specs: &[EngineSpec], time: TimeControl) -> Result<Vec<Entrant>, String> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for spec in specs {
            let is_used = |name: &String| entrants.iter().any(|other| other.name == *name);
            let is_given = |name: &String| specs.iter().any(|s| s.name.as_ref() == Some(name));
            let name = match &spec.name {
                Some(name) if is_used(name) => {
                    return Err(format!("two engines are named {name:?}"));
                }
                Some(name) => name.clone(),
                None => {
                    let plain = short_command(spec);
                    let (mut name, mut number) = (plain.clone(), 1);
                    while is_used(&name) || is_given(&name) {
                        number += 1;
                        name = format!("{plain} #{number}");
                    }
                    name
                }
            };
            entrants.push(Entrant {
                name,
                spec: spec.clone(),
                time: spec.time.unwrap_or(time),
            });
        }
        Ok(entrants)
    }
}

/// The command line on one line, without the folders of its paths.
fn short_command(spec: &EngineSpec) -> String {
    let last_part = |word: &String| match Path::new(word).file_name() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => word.clone(),
    };
    let words: Vec<String> = spec.words().map(last_part).collect();
    words.join(" ").replace(char::is_control, " ")
}

/// How games are run. It may change when a match is resumed.
#[derive(Clone)]
pub(crate) struct Conduct {
    /// How far a turn may overrun.
    pub(crate) margin: Duration,
    /// For an engine to start and to set up a game, off the clock.
    pub(crate) startup_limit: Duration,
    /// For one turn of an engine that has no clock.
    pub(crate) hang_limit: Duration,
    /// The GTP command whose reply is kept after each turn.
    pub(crate) noted_command: Option<String>,
    pub(crate) concurrency: usize,
    /// Whether an engine that cannot start forfeits its games, in place of stopping the match.
    pub(crate) keeps_going: bool,
}

pub(crate) struct Plan {
    pub(crate) rules: Rules,
    pub(crate) entrants: Vec<Entrant>,
    /// How many entrants there were each time that more joined.
    pub(crate) joined_at: Vec<usize>,
    /// Whether the first engine plays all the others, and they not each other.
    pub(crate) gauntlet: bool,
    /// Between each two engines that meet.
    pub(crate) games: u64,
    pub(crate) openings: Openings,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Shard,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) adjudication: Adjudication,
    pub(crate) conduct: Conduct,
}

impl Plan {
    /// Says why the match cannot be played, if so.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.entrants.len() < 2 {
            return Err(
                "a match needs at least two engines: give --engine for each, or --engines".into(),
            );
        }
        if self.sprt.is_some() && self.entrants.len() != 2 {
            return Err("--sprt compares exactly two engines".into());
        }
        let mid_turn = self.openings.any_ends_mid_turn(&self.rules);
        self.entrants.iter().try_for_each(|entrant| {
            check_dialect(&entrant.spec, &self.rules, self.openings.rule(), mid_turn)
                .map_err(|cause| format!("engine {:?} cannot play: {cause}", entrant.name))
        })
    }
}
