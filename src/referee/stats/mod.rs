//! Match statistics. Counts are by score, lowest first: losses, draws and wins of
//! single games, or the five totals of pairs (the pentanomial model).

mod elo;
pub(crate) mod ratings;
mod sprt;

pub(crate) use elo::Estimate;
pub(crate) use sprt::{Model, Sprt, Verdict};

/// Standard deviations for a two-sided 95% interval.
const Z95: f64 = 1.959_964;
/// Normalized Elo for each unit of (score - 1/2) / standard deviation per game.
const NORMALIZED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// A distribution over evenly spaced scores from 0 to 1.
struct Distribution(Vec<f64>);

impl Distribution {
    fn of(weights: impl Iterator<Item = f64> + Clone) -> Distribution {
        let total: f64 = weights.clone().sum();
        Distribution(weights.map(|weight| weight / total).collect())
    }

    fn scores(&self) -> impl Iterator<Item = f64> + use<> {
        let steps = self.0.len() - 1;
        (0..=steps).map(move |step| step as f64 / steps as f64)
    }

    fn expectation(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.scores().zip(&self.0).map(|(a, p)| p * value(a)).sum()
    }

    fn mean_and_deviation(&self) -> (f64, f64) {
        let mean = self.expectation(|score| score);
        (
            mean,
            self.expectation(|score| (score - mean).powi(2)).sqrt(),
        )
    }

    /// The factor from a sample's standard deviation to one game's: 1, or √2 for pairs.
    fn deviation_per_game(&self) -> f64 {
        ((self.0.len() - 1) as f64 / 2.0).sqrt()
    }
}
