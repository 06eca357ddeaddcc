//! The generalized sequential probability ratio test: each hypothesis is
//! represented by the likeliest distribution that has its Elo.

use serde::{Deserialize, Serialize};

use super::{Distribution, NORMALIZED_SCALE};

/// What an empty bucket counts as, so that every score stays possible.
const EMPTY_BUCKET: f64 = 0.001;

/// The scale on which the hypotheses are stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Model {
    /// Ordinary Elo, a function of the score
    Logistic,
    /// The score's lead in standard deviations
    Normalized,
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

/// A test of whether the first engine leads by `elo0` (H0) or by `elo1` (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(crate) model: Model,
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub(crate) alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub(crate) beta: f64,
}

impl Sprt {
    /// The test itself, if its numbers make one.
    pub(crate) fn checked(self) -> Result<Sprt, String> {
        let limit = match self.model {
            Model::Logistic => 1000.0,
            Model::Normalized => 100.0,
        };
        if !(-limit <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= limit) {
            return Err(format!(
                "an SPRT needs ELO0 < ELO1, both from -{limit} to {limit}"
            ));
        }
        if ![self.alpha, self.beta]
            .iter()
            .all(|rate| (1e-9..0.5).contains(rate))
        {
            return Err("an SPRT needs error rates above 0 and below 0.5".into());
        }
        Ok(self)
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        let Sprt { alpha, beta, .. } = self;
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    pub(crate) fn verdict(&self, llr: f64) -> Option<Verdict> {
        let [lower, upper] = self.bounds();
        (llr >= upper)
            .then_some(Verdict::H1)
            .or((llr <= lower).then_some(Verdict::H0))
    }

    /// The log-likelihood ratio of H1 to H0.
    pub(crate) fn llr(&self, counts: &[u64]) -> f64 {
        if counts.iter().all(|&count| count == 0) {
            return 0.0;
        }
        let weights = counts.iter().map(|&count| (count as f64).max(EMPTY_BUCKET));
        let seen = Distribution::of(weights.clone());
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.likeliest(&seen, elo));
        let ratios = h0.0.iter().zip(&h1.0).map(|(p0, p1)| (p1 / p0).ln());
        weights
            .zip(ratios)
            .map(|(weight, ratio)| weight * ratio)
            .sum()
    }

    fn likeliest(&self, seen: &Distribution, elo: f64) -> Distribution {
        if self.model == Model::Logistic {
            let expected = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            return constrain(seen, |score| score - expected);
        }
        // The constraint (mean - 1/2) / deviation = lead is not linear, so it is
        // linearised around the latest solution until that settles.
        let lead = elo / NORMALIZED_SCALE * seen.deviation_per_game();
        let uniform = Distribution::of(seen.0.iter().map(|_| 1.0));
        (0..10).fold(uniform, |latest, _| {
            let (mean, deviation) = latest.mean_and_deviation();
            constrain(seen, |score| {
                let distance = (score - mean) / deviation;
                score - 0.5 - 0.5 * lead * deviation * (1.0 + distance * distance)
            })
        })
    }
}

/// The distribution likeliest to give `seen` among those under which `excess` averages zero.
fn constrain(seen: &Distribution, excess: impl Fn(f64) -> f64) -> Distribution {
    let excesses: Vec<f64> = seen.scores().map(excess).collect();
    let least = excesses.iter().copied().fold(-1e-9, f64::min);
    let most = excesses.iter().copied().fold(1e-9, f64::max);
    let tilted =
        |theta: f64| (seen.0.iter().zip(&excesses)).map(move |(p, x)| p / (1.0 + theta * x));
    // The average falls from +∞ to -∞ between these poles.
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..50 {
        let theta = (low + high) / 2.0;
        if tilted(theta)
            .zip(&excesses)
            .map(|(p, x)| p * x)
            .sum::<f64>()
            > 0.0
        {
            low = theta;
        } else {
            high = theta;
        }
    }
    Distribution::of(tilted((low + high) / 2.0))
}

#[cfg(test)]
mod tests {
    use super::Model::{Logistic, Normalized};
    use super::*;

    fn test(model: Model, elo0: f64, elo1: f64) -> Sprt {
        let (alpha, beta) = (0.05, 0.05);
        Sprt {
            model,
            elo0,
            elo1,
            alpha,
            beta,
        }
        .checked()
        .unwrap()
    }

    #[test]
    fn bounds_must_be_in_order_and_in_range() {
        for (elo0, elo1) in [(-101.0, 0.0), (0.0, 101.0), (5.0, 5.0), (5.0, 0.0)] {
            let sprt = Sprt {
                elo0,
                elo1,
                ..test(Normalized, -100.0, 100.0)
            };
            assert!(sprt.checked().is_err(), "{elo0} {elo1}");
        }
    }

    /// All but the last are from fastchess's unit tests.
    #[test]
    fn reference_values_are_reproduced() {
        let cases: [(&[u64], Sprt, f64, f64); 6] = [
            (
                &[365, 16618, 36229, 16974, 390],
                test(Normalized, 0.0, 2.0),
                2.25,
                0.005,
            ),
            (
                &[127, 4883, 10712, 5150, 104],
                test(Normalized, -1.75, 0.25),
                3.01,
                0.005,
            ),
            (&[0, 0, 0, 0, 5550], test(Normalized, 0.0, 5.0), 111.8, 0.05),
            (
                &[223, 9863, 21279, 10037, 246],
                test(Logistic, 0.5, 2.5),
                -3.07,
                0.005,
            ),
            (
                &[21184, 40708, 21404],
                test(Logistic, 0.5, 2.5),
                -1.57,
                0.005,
            ),
            (&[380, 200, 420], test(Logistic, 0.0, 5.0), 0.591, 0.001),
        ];
        for (counts, sprt, expected, tolerance) in cases {
            let llr = sprt.llr(counts);
            assert!((llr - expected).abs() < tolerance, "{counts:?}: {llr}");
        }
        let [lower, upper] = test(Logistic, 0.0, 5.0).bounds();
        assert!((upper - 2.944).abs() < 0.001 && (lower + 2.944).abs() < 0.001);
    }

    #[test]
    fn a_long_sweep_ends_the_test_and_two_games_do_not() {
        for sprt in [test(Logistic, 0.0, 5.0), test(Normalized, 0.0, 5.0)] {
            let verdict = |counts: [u64; 5]| sprt.verdict(sprt.llr(&counts));
            assert_eq!(verdict([0, 0, 0, 0, 1]), None);
            assert_eq!(verdict([0, 0, 0, 0, 300]), Some(Verdict::H1));
            assert_eq!(verdict([300, 0, 0, 0, 0]), Some(Verdict::H0));
        }
    }

    #[test]
    fn the_ratio_is_finite_for_any_counts_and_hypotheses() {
        let tests = [
            test(Logistic, -1000.0, 1000.0),
            test(Logistic, 0.0, 0.01),
            test(Normalized, -100.0, 100.0),
            test(Normalized, 0.0, 0.01),
        ];
        for code in 0..3_usize.pow(5) {
            let counts = [1, 3, 9, 27, 81].map(|place| [0, 1, 5_000_000][code / place % 3]);
            for sprt in tests {
                assert!(sprt.llr(&counts).is_finite(), "{counts:?} {sprt:?}");
            }
        }
    }
}
