//! SPSA, *simultaneous perturbation stochastic approximation* (Spall, 1992): every constant
//! is nudged up or down at random, the nudged engine plays its opposite, and the constants
//! move towards the winner.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::rules::zobrist;
use crate::search::{Overrides, Param};

/// Spall's exponents for the decay of the gain and of the nudges.
const ALPHA: f32 = 0.602;
const GAMMA: f32 = 0.101;
/// The share of the run by which the gain's decay is delayed, which calms the first steps.
const STABILITY: f32 = 0.1;

/// The length of a run, and how boldly it moves.
#[derive(Clone, Copy)]
pub(crate) struct Gains {
    pub(crate) pairs: u64,
    /// The part of its `step` by which a constant moves for each net win at the end of the run.
    pub(crate) rate: f32,
    pub(crate) seed: u64,
}

/// The constants being tuned, with their present values.
pub(crate) type Values = Vec<(&'static Param, f32)>;

/// The nudges of one pair of games.
pub(super) struct Probe {
    /// For each constant, in its steps.
    nudges: Vec<f32>,
    gain: f32,
}

impl Probe {
    /// The probe for the pair with this number, from 1.
    pub(super) fn new(gains: Gains, number: u64, constants: usize) -> Probe {
        let (now, end) = (number as f32, gains.pairs as f32);
        let size = (end / now).powf(GAMMA);
        let delay = STABILITY * end;
        let gain = gains.rate * ((delay + end) / (delay + now)).powf(ALPHA);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(zobrist::scatter(gains.seed) ^ number);
        let nudge = |_| if rng.random() { size } else { -size };
        let nudges = (0..constants).map(nudge).collect();
        Probe { nudges, gain }
    }

    /// The constants of the nudged engine and of its opposite.
    pub(super) fn engines(&self, values: &Values, fixed: &Overrides) -> [Overrides; 2] {
        [1.0, -1.0].map(|sign| {
            let nudged = values.iter().zip(&self.nudges);
            fixed.with(nudged.map(|(&(p, value), nudge)| (p, value + sign * nudge * p.step)))
        })
    }

    /// Moves `values`, given the nudged engine's wins less its losses.
    pub(super) fn apply(&self, values: &mut Values, net_wins: f32) {
        for ((param, value), nudge) in values.iter_mut().zip(&self.nudges) {
            let moved = *value + self.gain * net_wins * param.step / nudge;
            *value = moved.clamp(param.min, param.max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rules;
    use crate::rules::testing::rng;

    #[test]
    fn noisy_games_lead_to_the_best_values_and_never_out_of_range() {
        let [cpuct, fpu] = ["cpuct", "fpu"].map(|name| Param::find(name).unwrap());
        let best = [(cpuct, 1.5), (fpu, -0.1)];
        let elo = |engine: &Overrides| -> f32 {
            let miss = |&(param, best): &(&Param, f32)| {
                ((engine.value(param, &Rules::GOMOKU) - best) / param.step).powi(2)
            };
            -5.0 * best.iter().map(miss).sum::<f32>()
        };
        let gains = Gains {
            pairs: 3000,
            rate: 0.02,
            seed: 1,
        };
        let (mut values, mut rng) = (vec![(cpuct, 0.75), (fpu, 0.2)], rng(1));
        for number in 1..=gains.pairs {
            let probe = Probe::new(gains, number, values.len());
            let [ours, theirs] = probe
                .engines(&values, &Overrides::default())
                .each_ref()
                .map(elo);
            let chance = 1.0 / (1.0 + 10f32.powf((theirs - ours) / 400.0));
            let game = |_| (chance - rng.random::<f32>()).signum();
            probe.apply(&mut values, (0..2).map(game).sum());
        }
        assert!((values[0].1 - 1.5).abs() < 0.15, "{values:?}");
        assert!((0.0..0.05).contains(&values[1].1), "{values:?}");
    }
}
