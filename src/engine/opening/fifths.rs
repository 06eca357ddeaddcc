//! What a position is worth when White will choose among several fifth moves.

use super::appraiser::{Appraised, Appraiser};
use crate::rules::{Color, Game, Point, PointSet, Position, distinct_offers};
use crate::search::Limits;

/// More stones are searched than offered, since the network's first ranking is rough.
const SPARE_STONES: usize = 4;
/// Two stones of each colour have at most so many symmetries.
const MOST_IMAGES: usize = 4;
/// The part of an allowance that finds those stones. The rest values each alike.
const RANKING_SHARE: f64 = 0.3;
/// What each further offer costs Black beyond its value: it is one more chance that White's search
/// refutes what Black's took to be sound.
const OFFER_RISK: f32 = 0.06;
/// White's fourth moves that are tried in valuing three stones.
const FOURTH_MOVES: usize = 3;

impl Appraiser<'_> {
    /// The `count` best stones, less those that make the same shape as a better one.
    fn shapes(
        &mut self,
        position: &Position,
        limits: Limits,
        count: usize,
    ) -> Appraised<Vec<(Point, f32)>> {
        let found = self.best(position, limits, count, PointSet::EMPTY)?;
        let distinct = distinct_offers(position, found.iter().map(|one| one.point), count);
        let kept = found.iter().filter(|one| distinct.contains(&one.point));
        Ok(kept.map(|one| (one.point, one.win_rate)).collect())
    }

    /// Black's `count` best fifth moves that make different shapes, with their win rates.
    pub(super) fn offers(
        &mut self,
        position: &Position,
        count: usize,
        part: f64,
    ) -> Appraised<Vec<(Point, f32)>> {
        let limits = self.share(part * RANKING_SHARE);
        let mut best = self.shapes(position, limits, count + SPARE_STONES)?;
        if best.len() < count {
            best = self.shapes(position, limits, MOST_IMAGES * count)?;
            best.truncate(count + SPARE_STONES);
        }
        // That search spent most on its favourite, but it is the last offer that counts.
        let limits = self.share(part * (1.0 - RANKING_SHARE) / best.len().max(1) as f64);
        for (point, rate) in &mut best {
            if self.is_spent() {
                break;
            }
            let mut after = position.clone();
            after.place(*point)?;
            *rate = self.value(&after, limits)?;
        }
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        let wishes = best
            .iter()
            .map(|&(point, _)| point)
            .chain(position.legal_points());
        // A search too short to reach a stone knows only that it is no better than the others.
        let rate = |point| {
            let found = best.iter().find(|found| found.0 == point).or(best.last());
            (point, found.map_or(0.5, |found| found.1))
        };
        let offers = distinct_offers(position, wishes, count);
        Ok(offers.into_iter().map(rate).collect())
    }

    /// Black's expected score if it must offer 1, 2 and so on up to `most` fifth moves.
    pub(super) fn curve(
        &mut self,
        position: &Position,
        most: usize,
        part: f64,
    ) -> Appraised<Vec<f32>> {
        if position.to_move() == Color::Black {
            let offers = self.offers(position, most, part)?;
            let risked = |(index, (_, rate)): (usize, (Point, f32))| {
                f32::max(rate - OFFER_RISK * index as f32, 0.0)
            };
            return Ok(offers.into_iter().enumerate().map(risked).collect());
        }
        let each = part / (FOURTH_MOVES + 1) as f64;
        let mut lowest = vec![1.0_f32; most];
        for fourth in self.best(position, self.share(each), FOURTH_MOVES, PointSet::EMPTY)? {
            let mut after = position.clone();
            after.place(fourth.point)?;
            let curve = self.curve(&after, most, each)?;
            (lowest.iter_mut().zip(curve)).for_each(|(low, rate)| *low = low.min(rate));
        }
        Ok(lowest)
    }

    /// Black's expected score in `game`, counting what its rule still asks of Black.
    pub(super) fn worth(&mut self, game: &Game, part: f64) -> Appraised<f32> {
        let position = game.position();
        let Some(counts) = game
            .opening()
            .fifths()
            .filter(|_| position.stone_count() < 5)
        else {
            return self.value(position, self.share(part));
        };
        let curve = self.curve(position, *counts.end(), part)?;
        // With no number fixed, Black may offer them all, or place one stone and face a swap.
        let [best, worst] = [counts.start(), counts.end()].map(|count| curve[count - 1]);
        Ok(best.min(0.5).max(worst))
    }
}
