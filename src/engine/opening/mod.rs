//! The engine's part in an opening: the actions of a rule, balanced stones, and the book.

mod appraiser;
mod balance;
mod choose;
mod fifths;

use rand::seq::IndexedRandom;
use web_time::Instant;

use super::{Decision, Engine, EngineError, Watch};
use crate::rules::{Action, Choice, Game, MoveError, Opening, Point, Position};
use crate::strategy::{Purpose, StrategyKind};
use appraiser::Appraiser;

impl Engine {
    /// Makes the opening's next action, as [`Game::act`] does.
    pub fn act(&mut self, action: &Action) -> Result<(), MoveError> {
        self.game.act(action)
    }

    /// Chooses and makes the opening's next action, on its player's clock and within one turn's
    /// limits. [`Engine::last_decision`] then has the reason.
    ///
    /// ```
    /// use inarow::engine::{Engine, Options, Setting, Watch};
    /// use inarow::rules::OpeningRule;
    ///
    /// let options = Options::of([Setting::OpeningRule(OpeningRule::Swap2), Setting::Nodes(Some(2000))])?;
    /// let mut engine = Engine::new(options);
    /// assert_eq!(engine.play_action(Watch::default())?.stones().len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_action(&mut self, watch: Watch) -> Result<Action, EngineError> {
        let (start, game) = (Instant::now(), self.game.clone());
        let (action, _) = self.choose_action(&game, &game.opening().choices(), &watch)?;
        self.act(&action)?;
        let clock = &mut self.clocks[game.player_to_act()];
        clock.charge(start.elapsed() + self.options.lag, 1, true);
        Ok(action)
    }

    /// Chooses an action in `game`, of one of these kinds, and makes none. It is an error if
    /// there is no kind, or if one is not open. `Swap` and `Keep` alone ask only whether to swap.
    pub(crate) fn choose_action(
        &mut self,
        game: &Game,
        choices: &[Choice],
        watch: &Watch,
    ) -> Result<(Action, Decision), EngineError> {
        let open = game.opening().choices();
        let is_open = |choice| open.contains(choice) || *choice == Choice::Keep;
        if choices.is_empty() || !choices.iter().all(is_open) {
            return Err(MoveError::from(game.opening().expected()).into());
        }
        let (action, purpose) = if let Some(bot) = &self.bot {
            (bot.action(game)?, Purpose::Bot)
        } else if self.options.strategy == StrategyKind::Random {
            let choice = choices.choose(&mut self.rng);
            let action = choice.and_then(|&choice| game.random_action(choice, &mut self.rng));
            (action.ok_or(EngineError::NothingAllowed)?, Purpose::Random)
        } else {
            let limits = self.limits(game.position());
            Appraiser::new(self, limits, watch).choose(game, choices)?
        };
        let decision = Decision::for_purpose(action.stones().to_vec(), purpose);
        log::info!("{action}: {}", decision.reason);
        self.last_decision = Some(decision.clone());
        Ok((action, decision))
    }

    /// Up to `count` stones from the book, where `opening` allows them. A stone that more of the
    /// book's lines play is likelier.
    pub(super) fn book_line(
        &mut self,
        position: &Position,
        opening: &Opening,
        count: usize,
    ) -> Vec<Point> {
        let Some(book) = self.options.book() else {
            return Vec::new();
        };
        let keeps_color = opening.fifths().is_none() && opening.swaps_left() == 0;
        let mut position = position.clone();
        let next = || {
            let (mut moves, barred) = (
                book.moves(&position, keeps_color),
                opening.barred(&position),
            );
            moves.retain(|&(point, _)| !barred.contains(point));
            let chosen = moves.choose_weighted(&mut self.rng, |&(_, lines)| u64::from(lines));
            let &(point, _) = chosen.ok()?;
            position.place(point).ok().map(|()| point)
        };
        std::iter::from_fn(next).take(count).collect()
    }
}
