//! Ratings fitted to all games together: the Bradley-Terry model by maximum likelihood, with a
//! draw as half a win, as in Ordo.

use nalgebra::{DMatrix, DVector};

use super::Z95;

const ELO_PER_NAT: f64 = 400.0 / std::f64::consts::LN_10;
/// Newton's method takes under ten steps on any ordinary table.
const MAX_STEPS: usize = 100;
/// The most that a rating moves in one step, in nats, which keeps the method from overshooting.
const MAX_STEP: f64 = 2.0;

/// Two players' games with each other.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    pub(crate) players: [usize; 2],
    /// The first one's losses, draws and wins.
    pub(crate) counts: [u64; 3],
}

impl Encounter {
    fn games(&self) -> f64 {
        self.counts.iter().sum::<u64>() as f64
    }

    fn points(&self) -> f64 {
        self.counts[2] as f64 + self.counts[1] as f64 / 2.0
    }

    fn expected(&self, ratings: &[f64]) -> f64 {
        1.0 / (1.0 + (ratings[self.players[1]] - ratings[self.players[0]]).exp())
    }
}

pub(crate) struct Fit {
    /// Each player's Elo and half the width of its 95% interval; `None` if no chain of games
    /// links the player to the others.
    pub(crate) ratings: Vec<Option<(f64, f64)>>,
    /// Some players took no point from the rest, or gave none, so each encounter was given a draw.
    pub(crate) is_padded: bool,
}

/// Who can be reached from `start` along the encounters that `leads` from their player 0 or 1.
fn reach(
    count: usize,
    encounters: &[Encounter],
    start: usize,
    leads: impl Fn(&Encounter, usize) -> bool,
) -> Vec<bool> {
    let mut next = vec![Vec::new(); count];
    for encounter in encounters {
        for from in (0..2).filter(|&from| leads(encounter, from)) {
            next[encounter.players[from]].push(encounter.players[1 - from]);
        }
    }
    let (mut reached, mut stack) = (vec![false; count], vec![start]);
    while let Some(player) = stack.pop() {
        if !std::mem::replace(&mut reached[player], true) {
            stack.append(&mut next[player]);
        }
    }
    reached
}

/// Rates the players linked to `anchor`, who gets 0. Without one it rates those linked to the
/// first encounter, with a mean of 0.
pub(crate) fn fit(count: usize, encounters: &[Encounter], anchor: Option<usize>) -> Fit {
    let origin = anchor.or(encounters.first().map(|first| first.players[0]));
    let origin = origin.unwrap_or(0);
    let linked = reach(count, encounters, origin, |_, _| true);
    let mut encounters = encounters.to_vec();
    encounters.retain(|encounter| linked[encounter.players[0]]);
    let scored = |e: &Encounter, side: usize| e.counts[1] + e.counts[2 - 2 * side] > 0;
    let is_padded = (0..2)
        .any(|flip| reach(count, &encounters, origin, |e, from| scored(e, from ^ flip)) != linked);
    for encounter in &mut encounters {
        encounter.counts[1] += u64::from(is_padded);
    }
    let is_free = |player: usize| linked[player] && player != origin;
    let (ratings, covariance) = maximise(count, &encounters, is_free);
    let members = linked.iter().filter(|&&is_linked| is_linked).count() as f64;
    let share = f64::from(anchor.is_none()) / members;
    let zero = share * ratings.iter().sum::<f64>();
    let dispersion = dispersion(&encounters, &ratings);
    let rate = |player: usize| {
        let weight = |other| f64::from(is_free(other)) * (f64::from(other == player) - share);
        let weights = DVector::from_iterator(count, (0..count).map(weight));
        let variance = weights.dot(&(&covariance * &weights));
        let error = Z95 * (dispersion * variance).sqrt();
        (ELO_PER_NAT * (ratings[player] - zero), ELO_PER_NAT * error)
    };
    let ratings = (0..count).map(|player| (linked[player] && members > 1.0).then(|| rate(player)));
    Fit {
        ratings: ratings.collect(),
        is_padded,
    }
}

/// The likeliest ratings in nats, and their covariance. Those not free stay at 0.
fn maximise(
    count: usize,
    encounters: &[Encounter],
    is_free: impl Fn(usize) -> bool,
) -> (Vec<f64>, DMatrix<f64>) {
    let (mut ratings, mut steps) = (vec![0.0; count], 0);
    loop {
        let (mut gradient, mut matrix) = (DVector::zeros(count), DMatrix::zeros(count, count));
        for encounter in encounters {
            let ([a, b], expected) = (encounter.players, encounter.expected(&ratings));
            let surplus = encounter.points() - encounter.games() * expected;
            let weight = encounter.games() * expected * (1.0 - expected);
            for (own, other, surplus) in [(a, b, surplus), (b, a, -surplus)] {
                gradient[own] += surplus * f64::from(is_free(own));
                matrix[(own, own)] += weight;
                matrix[(own, other)] -= weight * f64::from(is_free(own) && is_free(other));
            }
        }
        for fixed in (0..count).filter(|&player| !is_free(player)) {
            matrix[(fixed, fixed)] = 1.0;
        }
        let information = nalgebra::Cholesky::new_with_substitute(matrix, f64::EPSILON);
        let information = information.expect("a positive substitute cannot fail");
        let step: DVector<f64> = information.solve(&gradient);
        let longest = step.amax();
        steps += 1;
        if longest < 1e-7 || steps == MAX_STEPS {
            return (ratings, information.inverse());
        }
        for (rating, step) in ratings.iter_mut().zip(&step) {
            *rating += step * (MAX_STEP / longest).min(1.0);
        }
    }
}

/// The variance of the games' scores against what it would be with no draws. One such game is
/// added, so that nothing but draws still leaves an error.
fn dispersion(encounters: &[Encounter], ratings: &[f64]) -> f64 {
    let (mut seen, mut undrawn) = (0.25, 0.25);
    for encounter in encounters {
        let expected = encounter.expected(ratings);
        for (score, count) in [0.0, 0.5, 1.0].into_iter().zip(encounter.counts) {
            seen += count as f64 * (score - expected) * (score - expected);
        }
        undrawn += encounter.games() * expected * (1.0 - expected);
    }
    seen / undrawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::stats::Estimate;

    fn encounters(rows: &[([usize; 2], [u64; 3])]) -> Vec<Encounter> {
        let rows = rows.iter();
        rows.map(|&(players, counts)| Encounter { players, counts })
            .collect()
    }

    #[test]
    fn a_chain_adds_its_differences_and_their_variances() {
        let counts = [[960, 1110, 1360], [890, 1230, 760]];
        let chain = encounters(&[([0, 1], counts[0]), ([1, 2], counts[1])]);
        let [first, second] = counts.map(|counts| Estimate::of(&counts));
        let ratings = fit(3, &chain, Some(2)).ratings;
        let (elo, error) = ratings[0].unwrap();
        assert!((elo - first.elo.unwrap() - second.elo.unwrap()).abs() < 1e-3);
        let expected = first.elo_error.unwrap().hypot(second.elo_error.unwrap());
        assert!((error / expected - 1.0).abs() < 0.03, "{error} {expected}");
        assert_eq!(ratings[2], Some((0.0, 0.0)));
    }

    #[test]
    fn each_player_is_expected_to_make_the_points_that_it_made() {
        let table = encounters(&[
            ([0, 1], [0, 0, 9]),
            ([0, 2], [5, 2, 1]),
            ([1, 2], [1, 0, 30]),
            ([2, 3], [500, 1, 0]),
        ]);
        let found = fit(4, &table, None);
        let nats: Vec<f64> = (found.ratings.iter().map(|r| r.unwrap().0 / ELO_PER_NAT)).collect();
        assert!(!found.is_padded && nats.iter().sum::<f64>().abs() < 1e-9);
        let mut surplus = [0.0; 4];
        for e in &table {
            let more = e.points() - e.games() * e.expected(&nats);
            surplus[e.players[0]] += more;
            surplus[e.players[1]] -= more;
        }
        assert!(surplus.iter().all(|s: &f64| s.abs() < 1e-4), "{surplus:?}");
    }

    #[test]
    fn two_players_share_their_difference_and_its_error() {
        let table = encounters(&[([0, 1], [100, 200, 700])]);
        let (elo, error) = fit(2, &table, Some(1)).ratings[0].unwrap();
        // The score is 0.8, with a variance of 0.11 a game, or 0.16 if none were drawn.
        let variance: f64 = (0.25 + 110.0) / (0.25 + 160.0) / 160.0;
        assert!((error - ELO_PER_NAT * Z95 * variance.sqrt()).abs() < 1e-3);
        for (rating, sign) in fit(2, &table, None).ratings.into_iter().zip([1.0, -1.0]) {
            let (half, half_error) = rating.unwrap();
            assert!((2.0 * half - sign * elo).abs() + (2.0 * half_error - error).abs() < 1e-3);
        }
    }

    #[test]
    fn a_sweep_stays_finite_and_an_unlinked_player_has_no_rating() {
        let table = encounters(&[([0, 1], [0, 0, 10]), ([2, 3], [1, 0, 1])]);
        let found = fit(5, &table, None);
        assert!(found.is_padded);
        assert!((found.ratings[0].unwrap().0 - 200.0 * 21_f64.log10()).abs() < 1e-3);
        assert_eq!(found.ratings[2..], [None; 3]);
        assert!(fit(2, &table[..1], Some(1)).is_padded);
    }
}
