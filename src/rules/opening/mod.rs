//! Opening rules: who places the first stones, and who then has which colour.

mod action;
mod random;
mod shapes;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::{Color, MoveError, Point, PointSet, Position};
pub use action::{Action, Choice, OpeningError, Player};
pub(crate) use random::distinct_offers;
use shapes::are_symmetric;
pub(super) use shapes::name;
pub(crate) use steps::Area;
use steps::Deed;
pub use steps::OpeningRule;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct State {
    step: usize,
    actor: Player,
    black: Player,
    declared: Option<usize>,
}

/// How far a [`Game`](super::Game) has come under its [`OpeningRule`].
///
/// ```
/// use inarow::notation::parse_action;
/// use inarow::rules::{Color, Game, OpeningRule, Player, Rules};
///
/// let mut game = Game::with_opening(Rules::GOMOKU_STANDARD, OpeningRule::Swap2)?;
/// game.act(&parse_action("place H8 J8 L10")?)?;
/// assert_eq!(game.opening().actor(), Some(Player::Second));
/// game.act(&parse_action("swap")?)?;
/// assert!(game.opening().is_done());
/// assert_eq!(game.opening().owner(Color::Black), Player::Second);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Opening {
    rule: OpeningRule,
    state: State,
    /// Each action, with the state before it.
    history: Vec<(Action, State)>,
}

impl Opening {
    pub(super) fn new(rule: OpeningRule) -> Opening {
        Opening {
            rule,
            ..Opening::default()
        }
    }

    /// The rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// Whether the rule has nothing more to say, so that play is ordinary.
    pub fn is_done(&self) -> bool {
        self.edges().is_empty()
    }

    /// Who is to act, until it is done.
    pub fn actor(&self) -> Option<Player> {
        (!self.is_done()).then_some(self.state.actor)
    }

    /// What the player to act may do.
    pub fn choices(&self) -> Vec<Choice> {
        let edges = self.edges().iter();
        edges.map(|&(deed, _)| self.choice(deed)).collect()
    }

    /// Who has this colour now.
    pub fn owner(&self, color: Color) -> Player {
        [self.state.black, !self.state.black][color]
    }

    /// The colour that this player has now.
    pub fn color_of(&self, player: Player) -> Color {
        Color::BOTH[usize::from(player != self.state.black)]
    }

    /// The actions so far, and who made each.
    pub fn actions(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Player, &Action)> + ExactSizeIterator {
        let history = self.history.iter();
        history.map(|(action, before)| (before.actor, action))
    }

    /// The fifth moves that wait for a pick.
    pub fn offers(&self) -> &[Point] {
        match self.history.last() {
            Some((Action::Offer(points), _)) => points,
            _ => &[],
        }
    }

    /// How many of the game's stones its actions have placed.
    pub fn stone_count(&self) -> usize {
        self.actions()
            .map(|(_, action)| action.stones().len())
            .sum()
    }

    /// Where the stone of this index, from 0, may be placed.
    pub(crate) fn area(&self, index: usize) -> Area {
        let area = self.rule.row().areas.get(index);
        area.copied().unwrap_or(Area::Anywhere)
    }

    /// The legal points where the next stone may go.
    pub(crate) fn allowed(&self, position: &Position) -> impl Iterator<Item = Point> {
        let area = self.area(position.stone_count());
        let is_allowed = move |&point: &Point| area.contains(position.rules(), point);
        position.legal_points().filter(is_allowed)
    }

    /// The legal points where the next stone may not go.
    pub(crate) fn barred(&self, position: &Position) -> PointSet {
        let area = self.area(position.stone_count());
        let is_barred = |&point: &Point| !area.contains(position.rules(), point);
        position.legal_points().filter(is_barred).collect()
    }

    /// How many chances to swap there must still be, any present one included.
    pub(crate) fn swaps_left(&self) -> usize {
        self.rule.swaps_from(self.state.step)
    }

    /// As [`Opening::swaps_left`], after an action of this kind.
    pub(crate) fn swaps_after(&self, choice: Choice) -> usize {
        let mut edges = self.edges().iter();
        let edge = edges.find(|&&(deed, _)| self.choice(deed) == choice);
        edge.map_or(0, |&(_, step)| self.rule.swaps_from(step))
    }

    /// The numbers of fifth moves that are still possible, under a rule that has them.
    pub(crate) fn fifths(&self) -> Option<RangeInclusive<usize>> {
        let declared = self.state.declared.map(|count| count..=count);
        declared.or(self.rule.row().fifths.clone())
    }

    /// The refusal of anything that is not one of the choices.
    pub(crate) fn expected(&self) -> OpeningError {
        let expected = |actor| OpeningError::Expected(actor, self.choices());
        self.actor().map_or(OpeningError::Done, expected)
    }

    fn edges(&self) -> &'static [(Deed, usize)] {
        let step = self.rule.row().steps.get(self.state.step);
        step.copied().unwrap_or_default()
    }

    fn choice(&self, deed: Deed) -> Choice {
        let most = self.fifths().map_or(0, |counts| *counts.end());
        match deed {
            Deed::Swap => Choice::Swap,
            Deed::Keep => Choice::Keep,
            Deed::Place(stones) => Choice::Place(stones, None),
            Deed::Declare(stones) => Choice::Place(stones, Some(most)),
            Deed::Offer => Choice::Offer(most),
            Deed::Pick => Choice::Pick,
        }
    }

    /// Judges an action in `position`, and takes it in. The caller places its stones.
    pub(super) fn advance(
        &mut self,
        position: &Position,
        action: &Action,
    ) -> Result<(), MoveError> {
        let mut edges = self.edges().iter();
        let edge = edges.find(|&&(deed, _)| self.choice(deed).admits(action));
        let &(_, step) = edge.ok_or_else(|| self.expected())?;
        let mut state = State { step, ..self.state };
        match action {
            Action::Place(points, declared) => {
                let to_move = self.check_stones(position.clone(), points)?;
                // Whoever has placed leaves the next stone, and any swap, to the other.
                state.actor = !state.actor;
                state.black = [state.actor, !state.actor][to_move];
                state.declared = declared.or(state.declared);
            }
            Action::Swap => (state.actor, state.black) = (!state.actor, !state.black),
            Action::Keep => {}
            Action::Offer(points) => {
                check_offers(position, points)?;
                state.actor = !state.actor;
            }
            Action::Pick(point) if self.offers().contains(point) => {}
            &Action::Pick(point) => return Err(OpeningError::NotOffered(point).into()),
        }
        let before = std::mem::replace(&mut self.state, state);
        self.history.push((action.clone(), before));
        Ok(())
    }

    /// Returns the colour to play after the stones.
    fn check_stones(&self, mut position: Position, points: &[Point]) -> Result<Color, MoveError> {
        for &point in points {
            let area = self.area(position.stone_count());
            position.place(point)?;
            if !area.contains(position.rules(), point) {
                return Err(OpeningError::Area(position.stone_count(), area.to_string()).into());
            }
        }
        Ok(position.to_move())
    }

    /// Takes back the last action. The caller removes its stones.
    pub(super) fn retreat(&mut self) -> Option<Action> {
        let (action, before) = self.history.pop()?;
        self.state = before;
        Some(action)
    }
}

fn check_offers(position: &Position, points: &[Point]) -> Result<(), MoveError> {
    for (index, &point) in points.iter().enumerate() {
        position.check(point)?;
        let mut earlier = points[..index].iter();
        match earlier.find(|&&other| are_symmetric(position, other, point)) {
            Some(&other) if other == point => return Err(OpeningError::Repeated(point).into()),
            Some(&other) => return Err(OpeningError::Symmetric(other, point).into()),
            None => {}
        }
    }
    Ok(())
}
