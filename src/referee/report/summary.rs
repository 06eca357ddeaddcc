//! The figures of a report. Serialised, this is `report --json`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::referee::ladder::Grade;
use crate::referee::record::{Reason, TimeUsed};
use crate::referee::stats::ratings::{self, Encounter};
use crate::referee::stats::{Estimate, Sprt, Verdict};

/// The time to fit ratings grows with the cube of the number of engines.
const MAX_RATED: usize = 1000;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Score {
    pub(super) wins: u64,
    pub(super) losses: u64,
    pub(super) draws: u64,
}

impl Score {
    pub(super) fn add(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
    }

    pub(super) fn counts(&self) -> [u64; 3] {
        [self.losses, self.draws, self.wins]
    }

    pub(super) fn games(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub(super) fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, from 0 to 1.
    pub(super) fn share(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }

    /// As the opponent sees it.
    pub(super) fn reversed(&self) -> Score {
        Score {
            wins: self.losses,
            losses: self.wins,
            draws: self.draws,
        }
    }
}

/// One engine against all its opponents.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Standing {
    pub(super) name: String,
    pub(super) time_control: Option<String>,
    #[serde(flatten)]
    pub(super) total: Score,
    pub(super) score: Option<f64>,
    #[serde(flatten)]
    pub(super) estimate: Estimate,
    pub(super) as_black: Score,
    pub(super) as_white: Score,
    pub(super) losses_by_reason: BTreeMap<Reason, u64>,
    pub(super) time: TimeUsed,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct TestState {
    #[serde(flatten)]
    pub(super) test: Sprt,
    pub(super) llr: f64,
    pub(super) bounds: [f64; 2],
    pub(super) verdict: Option<Verdict>,
    /// After how many games the ratio first crossed a bound.
    pub(super) decided_after: Option<u64>,
}

/// The state of a pairing at some point of the match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) games: u64,
    pub(super) estimate: Estimate,
    pub(super) llr: Option<f64>,
}

/// Two engines' games with each other, seen from the first.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pairing {
    pub(super) first: String,
    pub(super) second: String,
    /// Of the two, among the summary's engines.
    #[serde(skip)]
    pub(super) places: [usize; 2],
    #[serde(flatten)]
    pub(super) total: Score,
    pub(super) score: Option<f64>,
    /// Pairs in which the first engine made 0, ½, 1, 1½ and 2 points.
    pub(super) pentanomial: [u64; 5],
    /// What the estimate takes as one sample: `pair` or `game`.
    pub(super) unit: &'static str,
    #[serde(flatten)]
    pub(super) estimate: Estimate,
    pub(super) sprt: Option<TestState>,
    #[serde(skip)]
    pub(super) history: Vec<Sample>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rating {
    pub(super) name: String,
    pub(super) elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub(super) error: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Summary {
    pub(super) version: u32,
    pub(super) game: Option<String>,
    pub(super) size: Option<String>,
    pub(super) games: u64,
    pub(super) scheduled: u64,
    pub(super) black_wins: u64,
    pub(super) white_wins: u64,
    pub(super) draws: u64,
    /// Of the games under an opening rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) first_player: Option<Score>,
    pub(super) reasons: BTreeMap<Reason, u64>,
    /// Games with the players, moves and result of an earlier one.
    pub(super) duplicates: u64,
    pub(super) engines: Vec<Standing>,
    pub(super) pairings: Vec<Pairing>,
    /// With three engines or more, once they have been fitted. The best comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) ratings: Vec<Rating>,
    /// Of the first engine, if it has played the ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) grade: Option<Grade>,
    pub(crate) warnings: Vec<String>,
}

impl Summary {
    fn ladder_grade(&self) -> Option<Grade> {
        Grade::of(
            &format!("{} {}", self.game.as_ref()?, self.size.as_ref()?),
            |name| {
                let pairing = (self.pairings.iter())
                    .find(|pairing| pairing.places[0] == 0 && pairing.second == name)?;
                Some((pairing.total.points(), pairing.total.games() as f64))
            },
        )
    }

    /// Fits ratings, with `anchor` at 0. It fails if no engine has that name.
    pub(crate) fn rate(&mut self, anchor: Option<&str>) -> Result<(), String> {
        let place_of = |name| {
            let place = self.engines.iter().position(|engine| engine.name == name);
            place.ok_or_else(|| format!("--anchor names no engine: {name:?}"))
        };
        let anchor = anchor.map(place_of).transpose()?;
        self.grade = self.ladder_grade();
        let mut warn =
            |applies: bool, text: &str| self.warnings.extend(applies.then(|| text.to_owned()));
        let count = self.engines.len();
        warn(
            count > MAX_RATED,
            &format!("no ratings are fitted to over {MAX_RATED} engines"),
        );
        // The ladder's own ratings are better than any fitted to these few games.
        if !(3..=MAX_RATED).contains(&count)
            || (self.grade.is_some() && self.pairings.len() < count && anchor.is_none())
        {
            return Ok(());
        }
        let encounters = self.pairings.iter().map(|pairing| Encounter {
            players: pairing.places,
            counts: pairing.total.counts(),
        });
        let fit = ratings::fit(count, &encounters.collect::<Vec<_>>(), anchor);
        warn(
            fit.is_padded,
            "some ratings would be infinite, so they are all fitted with a draw added to each pairing",
        );
        warn(
            fit.ratings.contains(&None),
            "some engines have no rating, since no chain of games links them to the others",
        );
        let ratings = self
            .engines
            .iter()
            .zip(fit.ratings)
            .map(|(engine, rating)| Rating {
                name: engine.name.clone(),
                elo: rating.map(|(elo, _)| elo),
                error: rating.map(|(_, error)| error),
            });
        self.ratings = ratings.collect();
        let rank = |rating: &Rating| rating.elo.unwrap_or(f64::MIN);
        self.ratings.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        Ok(())
    }
}
