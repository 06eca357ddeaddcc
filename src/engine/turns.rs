//! The engine's own turns: choosing, playing and analysing them.

use std::time::Duration;

use web_time::Instant;

use super::ponder::{Recipe, spare_rng};
use super::{Decision, Engine, EngineError, Query, Watch};
use crate::notation::vertices;
use crate::rules::{Choice, Color, Opening, Point, Position};
use crate::search::{Limits, MAX_LEVEL, Scope, TimeBudget};
use crate::solve::{Order, Solution, Solver};
use crate::strategy::{Purpose, StrategyKind};

/// For a turn with no clock and no other limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
const DEFAULT_SOLVE_TIME: Duration = Duration::from_secs(10);

/// The stones of a chosen turn that are still to be played, and the position they follow.
pub(super) struct Plan {
    position: Position,
    rest: Decision,
}

impl Engine {
    /// Chooses and plays the rest of the turn for the colour to play.
    pub fn play_turn(&mut self) -> Result<Decision, EngineError> {
        self.play_turn_for(self.game.position().to_move(), Watch::default())
    }

    /// Chooses the rest of the turn for the colour to play, and plays nothing.
    pub fn hint(&mut self) -> Result<Decision, EngineError> {
        self.hint_for(self.game.position().to_move(), Watch::default())
    }

    /// As [`Engine::play_turn`], for a given colour and with a [`Watch`].
    pub fn play_turn_for(&mut self, color: Color, watch: Watch) -> Result<Decision, EngineError> {
        self.play_turn_with(color, &Query::default(), watch)
    }

    /// As [`Engine::play_turn_for`], choosing as [`Engine::hint_with`] does.
    pub fn play_turn_with(
        &mut self,
        color: Color,
        query: &Query,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        self.generate(color, usize::MAX, query, watch)
    }

    /// Plays one stone, the only one in the returned turn. The stones of a turn come from
    /// one search, so the later ones are played at once.
    pub fn play_stone_for(&mut self, color: Color, watch: Watch) -> Result<Decision, EngineError> {
        self.generate(color, 1, &Query::default(), watch)
    }

    /// As [`Engine::hint`], for a given colour and with a [`Watch`].
    pub fn hint_for(&mut self, color: Color, watch: Watch) -> Result<Decision, EngineError> {
        self.hint_with(color, &Query::default(), watch)
    }

    /// As [`Engine::hint_for`]. A limit in `query` takes the place of the options' limits and the
    /// clock's, for this turn alone. Barring points or asking for candidates calls for the search,
    /// whatever the strategy and the book.
    ///
    /// During an opening `query` is ignored, and a single stone must be one of the choices.
    pub fn hint_with(
        &mut self,
        color: Color,
        query: &Query,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let position = self.game.position_for(color)?;
        let plan = self.plan.as_ref().filter(|_| *query == Query::default());
        let decision = if let Some(plan) = plan.filter(|plan| plan.position == position) {
            plan.rest.clone()
        } else if self.game.opening().is_done() {
            self.decide(&position, query, watch)?
        } else {
            let game = self.game.clone();
            (self.choose_action(&game, &[Choice::Place(1, None)], &watch)?).1
        };
        check_turn(position, &decision.turn)?;
        log::info!("{color} {:?}: {}", decision.turn, decision.reason);
        self.last_decision = Some(decision.clone());
        Ok(decision)
    }

    /// The book's stones, and the strategy's for the rest of the turn.
    fn decide(
        &mut self,
        position: &Position,
        query: &Query,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let limits = query.limits().unwrap_or_else(|| self.limits(position));
        let scope = Some(query.scope(position)?);
        let scope = scope.filter(|scope| !scope.barred.is_empty() || scope.candidates > 0);
        let mut recipe = self.recipe();
        let mut turn = Vec::new();
        match scope {
            Some(_) => recipe.0 = StrategyKind::Search,
            None => turn = self.book_line(position, &Opening::default(), position.stones_left()),
        }
        let mut rest = position.clone();
        turn.iter().try_for_each(|&point| rest.place(point))?;
        if turn.len() == position.stones_left() || rest.outcome().is_some() {
            return Ok(Decision::for_purpose(turn, Purpose::Book));
        }
        let watch = if turn.is_empty() {
            watch
        } else {
            watch.silent()
        };
        let mut decision = watch.request(limits, &mut self.rng, |request| {
            request.scope = scope;
            self.ponderer.decide(recipe, &rest, request)
        })?;
        // The search's candidates are not for the turn's first stone if the book gave that.
        decision.analysis.take_if(|_| !turn.is_empty());
        decision.turn.splice(..0, turn);
        Ok(decision)
    }

    /// Searches `color`'s turn at full strength, whatever the strategy and level, until
    /// `watch` stops it, `time` is up or the result is proved. It plays nothing and leaves
    /// the seeded choices alone.
    pub fn analyze(
        &mut self,
        color: Color,
        time: Option<Duration>,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let position = self.game.position_for(color)?;
        let limits = Limits {
            time: time.map(TimeBudget::fixed),
            nodes: None,
        };
        self.search_in_full(&position, limits, None, watch)
    }

    /// Searches at the highest level, leaving the seeded choices alone.
    pub(super) fn search_in_full(
        &mut self,
        position: &Position,
        limits: Limits,
        scope: Option<Scope>,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let mut settings = self.options.settings.clone();
        settings.level = MAX_LEVEL;
        watch.request(limits, &mut spare_rng(), |request| {
            request.scope = scope;
            let recipe = (StrategyKind::Search, settings);
            self.ponderer.decide(recipe, position, request)
        })
    }

    /// Proves the result for the colour to play, or gives up when `watch` stops it or `time`
    /// is up. With no `time` it obeys the node limit or, without one, takes up to ten seconds.
    pub fn solve(&mut self, time: Option<Duration>, watch: Watch) -> Solution {
        self.prove(Solver::solve, time, watch)
    }

    /// As [`Engine::solve`], and goes on to prove the value of each legal move, for
    /// [`Solution::moves`].
    pub fn solve_moves(&mut self, time: Option<Duration>, watch: Watch) -> Solution {
        self.prove(Solver::solve_moves, time, watch)
    }

    fn prove(
        &mut self,
        solve: fn(&mut Solver, &Position, Order) -> Solution,
        time: Option<Duration>,
        watch: Watch,
    ) -> Solution {
        // The solver's table takes the place of the search's, within the same memory.
        self.forget();
        let nodes = self.options.nodes.filter(|_| time.is_none());
        let time = time.or(nodes.is_none().then_some(DEFAULT_SOLVE_TIME));
        let limits = Limits {
            time: time.map(TimeBudget::fixed),
            nodes,
        };
        let (mut solver, position) = (Solver::new(&self.options.settings), self.game.position());
        watch.request(limits, &mut spare_rng(), |request| {
            solve(&mut solver, position, Order::silent(request, limits))
        })
    }

    /// Plays at most `most` stones of `color`'s turn, on its clock.
    fn generate(
        &mut self,
        color: Color,
        most: usize,
        query: &Query,
        watch: Watch,
    ) -> Result<Decision, EngineError> {
        let (start, player) = (Instant::now(), self.game.opening().owner(color));
        let mut decision = self.hint_with(color, query, watch)?;
        let later = decision.turn.split_off(most.min(decision.turn.len()));
        self.play_or_pass(color, &decision.turn)?;
        let (position, ends_turn) = (self.game.position().clone(), later.is_empty());
        self.plan = None;
        if !ends_turn {
            let mut rest = decision.clone();
            // The search's candidates were for the stone that has just been played.
            (rest.turn, rest.analysis) = (later, None);
            self.plan = Some(Plan { position, rest });
        } else if self.ponders() && position.outcome().is_none() {
            self.ponderer.ponder(self.recipe(), position);
        }
        let stones = decision.turn.len().max(1) as u32;
        self.clocks[player].charge(start.elapsed() + self.options.lag, stones, ends_turn);
        Ok(decision)
    }

    /// A node limit asks for repeatable play, which tables filled by the clock would spoil.
    fn ponders(&self) -> bool {
        let options = &self.options;
        options.ponder && options.strategy == StrategyKind::Search && options.nodes.is_none()
    }

    fn recipe(&self) -> Recipe {
        (self.options.strategy, self.options.settings.clone())
    }

    /// Every limit that was given applies, and the first one reached ends the search.
    pub(super) fn limits(&self, position: &Position) -> Limits {
        let options = &self.options;
        let opening = self.game.opening();
        let player = opening.actor().unwrap_or(opening.owner(position.to_move()));
        let clock = self.clocks[player].budget(position, options.lag);
        let time = match (clock, options.move_time) {
            (Some(clock), Some(cap)) => Some(TimeBudget {
                target: clock.target.min(cap),
                maximum: clock.maximum.min(cap),
            }),
            (None, None) if options.nodes.is_none() => Some(TimeBudget::fixed(DEFAULT_MOVE_TIME)),
            (clock, cap) => clock.or(cap.map(TimeBudget::fixed)),
        };
        Limits {
            time,
            nodes: options.nodes,
        }
    }
}

/// Refuses a turn that is not legal and whole, before any of it is played.
fn check_turn(mut position: Position, turn: &[Point]) -> Result<(), EngineError> {
    let due = position.stones_left();
    let is_legal = position.play_stones(turn).is_ok()
        && turn.len() <= due
        && (turn.len() == due || turn.is_empty() || position.outcome().is_some());
    is_legal.then_some(()).ok_or_else(|| {
        let turn = vertices(turn.iter().copied());
        EngineError::Internal(format!("the strategy chose the illegal turn '{turn}'"))
    })
}
