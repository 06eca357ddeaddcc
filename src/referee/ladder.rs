//! Fixed opponents with measured ratings, against which one engine gets a grade.

use serde::Serialize;

use super::spec::EngineSpec;
use super::time::TimeControl;

/// Each opponent's name and flags, from the weakest. None depends on the machine's speed.
const RUNGS: [(&str, &str); 8] = [
    ("ladder random", "--strategy random"),
    ("ladder rules", "--strategy rules"),
    ("ladder level 1", "--level 1"),
    ("ladder level 2", "--level 2"),
    ("ladder level 3", "--level 3"),
    ("ladder level 4", "--level 4"),
    ("ladder level 5", "--level 5"),
    ("ladder full", "--book none"),
];
const NODES: &str = "50000";

/// By game and board. `docs/teaching.md` has the method.
const RATINGS: [(&str, [u16; RUNGS.len()]); 5] = [
    (
        "connect6 19x19",
        [0, 610, 1160, 1450, 1840, 2160, 2730, 2830],
    ),
    ("gomoku 15x15", [0, 610, 1140, 1610, 1910, 2430, 3000, 3410]),
    (
        "gomoku-standard 15x15",
        [0, 610, 1140, 1580, 1910, 2400, 3000, 3360],
    ),
    ("renju 15x15", [0, 610, 1110, 1530, 1850, 2210, 2720, 3030]),
    ("caro 15x15", [0, 610, 1140, 1630, 1980, 2400, 2850, 3070]),
];

pub(crate) fn opponents() -> std::io::Result<Vec<EngineSpec>> {
    let own = EngineSpec::own()?;
    let opponent = |(name, flags): (&str, &str)| EngineSpec {
        name: Some(name.to_owned()),
        arguments: (flags
            .split(' ')
            .chain(["--nodes", NODES])
            .map(str::to_owned))
        .collect(),
        time: Some(TimeControl::None),
        ..own.clone()
    };
    Ok(RUNGS.map(opponent).into())
}

/// How one engine did against the ladder.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Grade {
    /// The strongest opponent up to which it made at least half the points against each.
    pub(super) holds: Option<&'static str>,
    /// Its performance rating, where the opponents' are known.
    pub(super) rating: Option<u16>,
}

impl Grade {
    /// `against` gives its points and games against an opponent. It must have met them all.
    pub(super) fn of(game: &str, against: impl Fn(&str) -> Option<(f64, f64)>) -> Option<Grade> {
        let scores: Vec<(f64, f64)> = RUNGS
            .iter()
            .map(|(name, _)| against(name))
            .collect::<Option<_>>()?;
        let held = scores
            .iter()
            .take_while(|(points, games)| 2.0 * points >= *games);
        let rating = |ratings: &[u16; RUNGS.len()]| {
            let surplus = |rating: u16| -> f64 {
                let expected = |other: u16| {
                    1.0 / (1.0 + 10f64.powf((f64::from(other) - f64::from(rating)) / 400.0))
                };
                (scores.iter().zip(ratings))
                    .map(|((points, games), &other)| points - games * expected(other))
                    .sum()
            };
            // A score of none or all has no rating, and stops at these bounds.
            let top = ratings[RUNGS.len() - 1] + 400;
            (0..top)
                .step_by(10)
                .find(|&rating| surplus(rating) <= 0.0)
                .unwrap_or(top)
        };
        Some(Grade {
            holds: held.zip(RUNGS).last().map(|(_, (name, _))| name),
            rating: RATINGS
                .iter()
                .find(|(name, _)| *name == game)
                .map(|(_, ratings)| rating(ratings)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expected_scores_of_a_rung_earn_its_rating() {
        let (game, ratings) = RATINGS[1];
        let against = |name: &str| {
            let other = ratings[RUNGS.iter().position(|rung| rung.0 == name)?];
            Some((
                100.0
                    / (1.0 + 10f64.powf((f64::from(other) - f64::from(ratings[3]) + 1.0) / 400.0)),
                100.0,
            ))
        };
        let grade = Grade::of(game, against).unwrap();
        assert_eq!(
            (grade.holds, grade.rating),
            (Some("ladder level 1"), Some(ratings[3]))
        );
        assert_eq!(Grade::of("tictactoe 3x3", against).unwrap().rating, None);
        assert_eq!(Grade::of(game, |_| None), None);
    }
}
