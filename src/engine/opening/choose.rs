//! Choosing an action: even stones before a swap, else the best, and the better colour.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::appraiser::{Appraised, Appraiser, seen_by};
use crate::engine::EngineError;
use crate::rules::{Action, Choice, Color, Game, Point};
use crate::strategy::Purpose;

/// Within this of a half, neither colour is better, and the seed picks one.
const EVEN: f32 = 0.005;
/// Within this of a half, a book's position is even enough to start with.
const EVEN_START: f32 = 0.05;
/// The most placements that are compared for being best, not even.
const BEST_FIELD: usize = 6;

pub(super) type Chosen = (Action, Purpose);

impl Appraiser<'_> {
    /// An action of one of these kinds, which must be open in `game`.
    pub(super) fn choose(&mut self, game: &Game, choices: &[Choice]) -> Appraised<Chosen> {
        let (position, opening) = (game.position(), game.opening());
        let offer = choices.iter().find(|c| matches!(c, Choice::Offer(_)));
        let place = choices.iter().find(|c| matches!(c, Choice::Place(..)));
        let goes_on = offer.or(place).is_some();
        // Whoever may swap holds the colour to play.
        let mut rate = None;
        if choices.contains(&Choice::Swap) {
            let is_last = opening.swaps_left() == 1;
            let own = match is_last {
                true => seen_by(
                    position.to_move(),
                    self.worth(game, if goes_on { 0.5 } else { 1.0 })?,
                ),
                false => 0.5,
            };
            let is_even = (own - 0.5).abs() < EVEN;
            let swaps = if is_even {
                self.engine.rng.random()
            } else {
                own < 0.5
            };
            if swaps || !goes_on {
                let (action, own) = if swaps {
                    (Action::Swap, 1.0 - own)
                } else {
                    (Action::Keep, own)
                };
                return Ok((
                    action,
                    if is_last {
                        Purpose::Best(own)
                    } else {
                        Purpose::Any
                    },
                ));
            }
            rate = Some(own);
        }
        // A stone in place of the offers is followed by a swap, and so is worth a half.
        let is_ahead = rate.is_some_and(|rate| rate > 0.5);
        match offer.filter(|_| is_ahead).or(place).or(offer) {
            Some(&Choice::Place(count, most)) => self.place(game, count, most),
            Some(&Choice::Offer(count)) => {
                let (points, rates): (_, Vec<f32>) =
                    self.offers(position, count, 1.0)?.into_iter().unzip();
                let worst = rates.into_iter().fold(1.0, f32::min);
                Ok((Action::Offer(points), Purpose::Best(worst)))
            }
            _ => self.best_of(
                game,
                opening.offers().iter().copied().map(Action::Pick).collect(),
            ),
        }
    }

    fn place(&mut self, game: &Game, count: usize, most: Option<usize>) -> Appraised<Chosen> {
        let (position, opening) = (game.position(), game.opening());
        let action = |stones: Vec<Point>| Action::Place(stones, most);
        let line = self.engine.book_line(position, opening, count);
        if line.len() == count {
            return match most {
                None => Ok((action(line), Purpose::Book)),
                Some(_) => self.best_of(game, vec![action(line)]),
            };
        }
        if let Some(chosen) = self.even_start(game, count).filter(|_| most.is_none()) {
            return Ok(chosen);
        }
        let size = match opening.swaps_after(Choice::Place(count, most)) {
            0 if opening.fifths().is_none() => {
                let (limits, barred) = (self.share(1.0), opening.barred(position));
                let best = self.best(position, limits, 1, barred)?;
                let best = best.first().ok_or(EngineError::NothingAllowed)?;
                return Ok((action(vec![best.point]), Purpose::Best(best.win_rate)));
            }
            0 => self.field_size().min(BEST_FIELD),
            // A curve takes several times the search that one value does.
            1 if opening.fifths().is_some() && position.stone_count() + count < 5 => {
                self.field_size().div_ceil(4).max(2)
            }
            1 => self.field_size(),
            // Whoever places before the last swap can still make the position even.
            _ => {
                let stones = self.cluster(position, opening, count);
                return Ok((action(stones), Purpose::Any));
            }
        };
        let field = self.field(position, opening, count, size)?;
        self.best_of(game, field.into_iter().map(action).collect())
    }

    /// Stones for the empty board that the book knows to be even, if only a swap is to follow.
    fn even_start(&mut self, game: &Game, count: usize) -> Option<Chosen> {
        let (position, opening) = (game.position(), game.opening());
        if position.stone_count() > 0 || opening.fifths().is_some() || opening.swaps_left() == 0 {
            return None;
        }
        let starts = self
            .engine
            .options
            .book()?
            .starts(*position.rules(), count)
            .into_iter();
        let even = starts.filter(|(_, rate)| (rate - 0.5).abs() <= EVEN_START);
        let chosen = even.map(|(stones, rate)| (Action::Place(stones, None), Purpose::Even(rate)));
        chosen
            .filter(|(action, _)| game.clone().act(action).is_ok())
            .choose(&mut self.engine.rng)
    }

    /// The action that is best for its player. One that declares a number gets the best number
    /// up to its own.
    fn best_of(&mut self, game: &Game, actions: Vec<Action>) -> Appraised<Chosen> {
        let actor = game.player_to_act();
        let found = self.winner(actions, |appraiser, action, part| {
            let mut after = game.clone();
            after.act(action)?;
            let scores = match *action {
                Action::Place(_, Some(most)) => appraiser.curve(after.position(), most, part)?,
                _ => vec![appraiser.worth(&after, part)?],
            };
            let opening = after.opening();
            let judge = |black: f32| match opening.swaps_left() {
                0 => {
                    let own = seen_by(opening.color_of(actor), black);
                    (own, Purpose::Best(own))
                }
                _ => (
                    black.min(seen_by(Color::White, black)),
                    Purpose::Even(black),
                ),
            };
            let judged = scores.into_iter().map(judge).zip(1..);
            let best = judged.min_by(|((a, _), _), ((b, _), _)| b.total_cmp(a));
            let ((merit, purpose), number) = best.ok_or(EngineError::NothingAllowed)?;
            Ok((merit, (purpose, number)))
        })?;
        let (mut action, (purpose, number)) = found.ok_or(EngineError::NothingAllowed)?;
        if let Action::Place(_, Some(declared)) = &mut action {
            *declared = number;
        }
        Ok((action, purpose))
    }
}
