//! The engine's own turns: choosing, playing and analysing them.

use std::time::Duration;

use web_time::Instant;

use super::ponder::spare_rng;
use super::{Decision, Engine, EngineError, Query, Watch};
use crate::notation::vertices;
use crate::rules::{Choice, Color, Opening, Point, Position};
use crate::search::{Limits, MAX_LEVEL, Scope, TimeBudget};
use crate::solve::{Order, Solution, Solver};
use crate::strategy::{Purpose, StrategyKind};

/// For a turn with no clock and no other limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
const DEFAULT_SOLVE_TIME: Duration = Duration::from_secs(10);

type Answer = Result<Decision, EngineError>;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    /// Values, at full strength and within the query's limits alone.
    Analysis,
    /// The turn that the options and the clock call for.
    Hint,
    /// That turn, played.
    PlayTurn,
    /// Its first stone, played. The stones of a turn come from one search, so the next comes at once.
    PlayStone,
}

impl Engine {
    /// Chooses and plays the rest of the turn for the colour to play.
    pub fn play_turn(&mut self) -> Result<Decision, EngineError> {
        let color = self.game.position().to_move();
        self.search(Intent::PlayTurn, color, &Query::default(), Watch::default())
    }

    /// Plays the turn that [`Engine::hint_with`] chooses.
    pub fn play_turn_with(&mut self, color: Color, query: &Query, watch: Watch) -> Answer {
        self.search(Intent::PlayTurn, color, query, watch)
    }

    /// Chooses the rest of `color`'s turn, and plays nothing. A limit in `query` takes the place
    /// of the options' limits and the clock's, for this turn alone. Barring points or asking for
    /// candidates calls for the search, whatever the strategy and the book.
    ///
    /// During an opening `query` is ignored, and a single stone must be one of the choices.
    pub fn hint_with(&mut self, color: Color, query: &Query, watch: Watch) -> Answer {
        self.search(Intent::Hint, color, query, watch)
    }

    /// Searches `color`'s turn at full strength until `watch` stops it, a limit of `query`
    /// is reached or the result is proved. It uses its limits on an obvious turn too, plays
    /// nothing, and leaves the seeded choices alone.
    ///
    /// Where points are barred, the position's verdict is given only if it is a win.
    pub fn query(&mut self, color: Color, query: &Query, watch: Watch) -> Answer {
        self.search(Intent::Analysis, color, query, watch)
    }

    /// The one way into the search, which the methods above name for each intent.
    pub(crate) fn search(
        &mut self,
        intent: Intent,
        color: Color,
        query: &Query,
        watch: Watch,
    ) -> Answer {
        let (start, position) = (Instant::now(), self.game.position_for(color)?);
        if intent == Intent::Analysis {
            let limits = query.limits().unwrap_or_default();
            #[cfg(database)]
            return self.analyse_and_keep(&position, limits, query.scope(&position)?, watch);
            #[cfg(not(database))]
            return self.analyse(&position, limits, query.scope(&position)?, watch);
        }
        let mut decision = match &self.plan {
            Some((at, rest)) if *at == position && *query == Query::default() => rest.clone(),
            _ if self.game.opening().is_done() => self.decide(&position, query, watch)?,
            _ => (self.choose_action(&self.game.clone(), &[Choice::Place(1, None)], &watch)?).1,
        };
        check_turn(position, &decision.turn)?;
        log::info!("{color} {:?}: {}", decision.turn, decision.reason);
        self.last_decision = Some(decision.clone());
        if intent != Intent::Hint {
            let now = if intent == Intent::PlayStone {
                1
            } else {
                usize::MAX
            };
            let later = decision.turn.split_off(now.min(decision.turn.len()));
            self.commit(color, &decision, later, start)?;
        }
        Ok(decision)
    }

    /// The book's stones, and the strategy's for the rest of the turn.
    fn decide(&mut self, position: &Position, query: &Query, watch: Watch) -> Answer {
        if let Some(bot) = &self.bot {
            return bot.turn(&self.game, position.to_move());
        }
        let limits = query.limits().unwrap_or_else(|| self.limits(position));
        let scope = Some(query.scope(position)?);
        let scope = scope.filter(|scope| !scope.barred.is_empty() || scope.candidates > 0);
        let kind = scope
            .as_ref()
            .map_or(self.options.strategy, |_| StrategyKind::Search);
        let turn = match scope {
            Some(_) => Vec::new(),
            None => self.book_line(position, &Opening::default(), position.stones_left()),
        };
        // A user's own book comes first, then their database, then the built-in book.
        #[cfg(database)]
        if (kind, scope.is_none()) == (StrategyKind::Search, true)
            && (turn.is_empty()
                || self
                    .options
                    .book()
                    .is_some_and(|book| book.path().is_none()))
            && let Some(decision) = self.kept_turn(position, limits)
        {
            return Ok(decision);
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
            self.searcher
                .decide((kind, &self.options.settings), &rest, request)
        })?;
        // The search's candidates are not for the turn's first stone if the book gave that.
        decision.analysis.take_if(|_| !turn.is_empty());
        decision.turn.splice(..0, turn);
        Ok(decision)
    }

    /// Searches at the highest level, leaving the seeded choices alone.
    pub(super) fn analyse(
        &mut self,
        position: &Position,
        limits: Limits,
        scope: Scope,
        watch: Watch,
    ) -> Answer {
        let mut settings = self.options.settings.clone();
        settings.level = MAX_LEVEL;
        watch.request(limits, &mut spare_rng(), |request| {
            request.scope = Some(scope);
            self.searcher
                .decide((StrategyKind::Search, &settings), position, request)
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
        let limits = Limits::fixed(time, nodes);
        let (mut solver, position) = (Solver::new(&self.options.settings), self.game.position());
        watch.request(limits, &mut spare_rng(), |request| {
            solve(&mut solver, position, Order::silent(request, limits))
        })
    }

    /// Plays `decision` on the clock that has run since `start`, and keeps the `later` stones.
    fn commit(
        &mut self,
        color: Color,
        decision: &Decision,
        later: Vec<Point>,
        start: Instant,
    ) -> Result<(), EngineError> {
        let player = self.game.opening().owner(color);
        self.play_or_pass(color, &decision.turn)?;
        let (position, ends_turn) = (self.game.position().clone(), later.is_empty());
        self.plan = None;
        if !ends_turn {
            let mut rest = decision.clone();
            // The search's candidates were for the stone that has just been played.
            (rest.turn, rest.analysis) = (later, None);
            self.plan = Some((position, rest));
        } else if self.ponders() && position.outcome().is_none() {
            self.searcher.ponder(&self.options.settings, position);
        }
        let stones = decision.turn.len().max(1) as u32;
        self.clocks[player].charge(start.elapsed() + self.options.lag, stones, ends_turn);
        Ok(())
    }

    /// A node limit asks for repeatable play, which tables filled by the clock would spoil.
    fn ponders(&self) -> bool {
        let options = &self.options;
        options.ponder && options.strategy == StrategyKind::Search && options.nodes.is_none()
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
