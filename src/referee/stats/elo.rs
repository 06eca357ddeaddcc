//! Elo differences with their errors.

use serde::Serialize;

use super::{Distribution, NORMALIZED_SCALE, Z95};

/// What the counts show. A figure that would be infinite or undefined is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Estimate {
    /// Logistic.
    pub(crate) elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub(crate) elo_error: Option<f64>,
    pub(crate) elo_low: Option<f64>,
    pub(crate) elo_high: Option<f64>,
    pub(crate) normalized_elo: Option<f64>,
    pub(crate) normalized_elo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub(crate) los: Option<f64>,
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// Near a sweep the spread that is seen shrinks to nothing, and the likelihood would swing with
/// it. So it is held near that of equal engines with as many decisive games.
fn least_deviation(seen: &Distribution) -> f64 {
    let step = 1.0 / (seen.0.len() - 1) as f64;
    let variance = step * seen.expectation(|score| (score - 0.5).abs());
    (0.95 * variance).sqrt().max(f64::EPSILON)
}

impl Estimate {
    pub(crate) fn of(counts: &[u64]) -> Estimate {
        Estimate::resting_on(counts, counts.iter().sum())
    }

    /// As [`Estimate::of`], where only so many of the samples are independent.
    pub(crate) fn resting_on(counts: &[u64], samples: u64) -> Estimate {
        let samples = samples as f64;
        if samples == 0.0 {
            return Estimate::default();
        }
        let seen = Distribution::of(counts.iter().map(|&count| count as f64));
        let (mean, deviation) = seen.mean_and_deviation();
        // Samples that are all alike say nothing of the spread.
        let spread = (deviation > 0.0).then_some(deviation);
        let bound = |z: f64| elo(mean + z * spread? / samples.sqrt());
        let (elo_low, elo_high) = (bound(-Z95), bound(Z95));
        let scale = NORMALIZED_SCALE / seen.deviation_per_game();
        let z = (mean - 0.5) * samples.sqrt() / deviation.max(least_deviation(&seen));
        Estimate {
            elo: elo(mean),
            elo_error: elo_low.zip(elo_high).map(|(low, high)| (high - low) / 2.0),
            elo_low,
            elo_high,
            normalized_elo: spread.map(|spread| (mean - 0.5) / spread * scale),
            normalized_elo_error: spread.map(|_| Z95 / samples.sqrt() * scale),
            los: Some(0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first four are from fastchess's unit tests.
    #[test]
    fn reference_values_are_reproduced() {
        let cases: [(&[u64], &[f64]); 5] = [
            (&[96, 111, 136], &[40.70, 30.43, 49.77, 36.77, 99.60]),
            (&[89, 123, 76], &[-15.69, 30.46, -20.76, 40.13, 15.53]),
            (&[34, 54, 63, 64, 75], &[55.58, 27.65, 57.94, 28.28, 100.0]),
            (
                &[332, 433, 498, 333, 334],
                &[-8.64, 10.33, -9.17, 10.96, 5.05],
            ),
            (&[380, 200, 420], &[13.90, 19.29]),
        ];
        for (counts, expected) in cases {
            let e = Estimate::of(counts);
            let los = e.los.map(|los| los * 100.0);
            let found = [
                e.elo,
                e.elo_error,
                e.normalized_elo,
                e.normalized_elo_error,
                los,
            ];
            for (found, expected) in found.iter().zip(expected) {
                assert!(
                    (found.unwrap() - expected).abs() < 0.0075,
                    "{counts:?}: {e:?}"
                );
            }
        }
    }

    #[test]
    fn the_likelihood_never_falls_as_wins_are_added_or_results_improve() {
        for (length, limit) in [(3, 25_u64), (5, 6)] {
            for code in 1..limit.pow(length) {
                let counts: Vec<u64> = (0..length).map(|i| code / limit.pow(i) % limit).collect();
                let before = Estimate::of(&counts).los.unwrap() - 1e-9;
                for score in 1..counts.len() {
                    let mut more = counts.clone();
                    more[score] += 1;
                    if score > counts.len() / 2 {
                        assert!(Estimate::of(&more).los.unwrap() >= before, "{more:?}");
                    }
                    if let Some(fewer) = more[score - 1].checked_sub(1) {
                        more[score - 1] = fewer;
                        assert!(Estimate::of(&more).los.unwrap() >= before, "{more:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn lopsided_counts_give_no_figure_rather_than_a_false_one() {
        assert_eq!(Estimate::of(&[0, 0, 0]), Estimate::default());
        let sweep = Estimate::of(&[0, 0, 50]);
        assert_eq!((sweep.elo, sweep.elo_error), (None, None));
        assert!(sweep.los.unwrap() > 0.999);
        assert!(Estimate::of(&[0, 0, 0, 0, 1]).los.unwrap() < 0.95);
        let draws = Estimate::of(&[0, 50, 0]);
        assert_eq!(
            (draws.elo, draws.elo_error, draws.los),
            (Some(0.0), None, Some(0.5))
        );
        let nearly = Estimate::of(&[1, 0, 200]);
        assert!(nearly.elo_low.unwrap() > 700.0 && nearly.elo_high.is_none());
    }
}
