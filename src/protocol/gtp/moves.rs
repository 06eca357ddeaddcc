//! The commands that change the board, and the passes that keep Go controllers in step.

use std::time::Duration;

use super::command::{Order, Wording};
use super::{Reply, Session, illegal, unacceptable};
use crate::engine::{Decision, Engine, EngineError, Value, Watch};
use crate::notation::turn_words;
use crate::protocol::Failure;
use crate::protocol::inbox::StopOn;
use crate::rules::{Color, Game, Move, Outcome, Point};

impl Session<'_, '_> {
    pub(super) fn resize(&mut self, width: usize, height: Option<usize>) -> Result<(), Failure> {
        let rules = *self.engine.game().rules();
        let (width, height) = match height {
            Some(height) => (width, height),
            // GoGui was told the longer side of a rectangle, and sends it back.
            None if self.is_gogui && width == rules.width().max(rules.height()) => {
                (rules.width(), rules.height())
            }
            None => (width, width),
        };
        self.engine.set_size(width, height).map_err(unacceptable)?;
        self.new_game();
        Ok(())
    }

    pub(super) fn setup(&mut self, stones: &[(Color, Point)]) -> Result<(), Failure> {
        let game = Game::setup(*self.engine.game().rules(), stones);
        let game = game.map_err(|cause| format!("illegal setup: {cause}"))?;
        self.new_game().load(game);
        Ok(())
    }

    pub(super) fn play(&mut self, color: Color, points: &[Point]) -> Result<(), Failure> {
        self.engine.play_or_pass(color, points).map_err(illegal)
    }

    pub(super) fn play_sequence(
        &mut self,
        moves: &[(Color, Option<Point>)],
    ) -> Result<(), Failure> {
        let mut game = self.engine.game().clone();
        for &(color, point) in moves {
            game.apply(Move { color, point }).map_err(illegal)?;
        }
        self.engine.load(game);
        Ok(())
    }

    pub(super) fn undo(&mut self, count: u32) -> Result<(), Failure> {
        match self.engine.game().undoable() + u64::from(self.foul.is_some()) {
            most if most >= u64::from(count) => {}
            0 => return Err("cannot undo: no move has been played".into()),
            most => return Err(format!("cannot undo: only {most} can be taken back").into()),
        }
        for _ in 0..count {
            if self.foul.take().is_none() {
                self.engine.undo();
            }
        }
        Ok(())
    }

    pub(super) fn generate(&mut self, color: Color, order: Order) -> Reply {
        if let Some(word) = self.answer_without_search(color, order)? {
            return Ok(word.to_owned());
        }
        let stop = self.link.before_search(StopOn::UrgentLine);
        let decision = search(&mut self.engine, color, order, Watch::until(&stop))?;
        Ok(turn_words(&decision.turn))
    }

    /// `pass` or `resign` for a colour that has nothing to decide, and a failure for one
    /// that may not move. `None` calls for a search.
    pub(super) fn answer_without_search(
        &mut self,
        color: Color,
        order: Order,
    ) -> Result<Option<&'static str>, Failure> {
        if let Some(word) = self.word_after_foul(color) {
            return Ok(Some(word));
        }
        let game = self.engine.game();
        if game.position().outcome().and_then(Outcome::winner) == Some(!color) {
            return Ok(Some("resign"));
        }
        if !game.is_filler(color) {
            let position = game.position_for(color);
            position.map_err(|cause| format!("out of turn: {cause}"))?;
            return Ok(None);
        }
        if matches!(order, Order::PlayStone | Order::PlayTurn) {
            self.engine.pass(color)?;
        }
        Ok(Some("pass"))
    }

    pub(super) fn solve(&mut self, time: Option<Duration>) -> String {
        let stop = self.link.before_search(StopOn::UrgentLine);
        let solution = self.engine.solve(time, Watch::until(&stop));
        let is_over = self.engine.game().position().outcome().is_some();
        match solution.value {
            None => "unknown".to_owned(),
            Some(value) if is_over || value == Value::Loss => value.to_string(),
            Some(value) => format!("{value} {}", turn_words(&solution.turn)),
        }
    }

    pub(super) fn explain(&self, wording: Wording) -> Reply {
        let decision = self.engine.last_decision();
        let decision = decision.ok_or("nothing to explain: no turn has been generated")?;
        Ok(match wording {
            Wording::Expert => decision.reason.to_string(),
            Wording::Plain => decision.reason.in_plain_words(),
        })
    }
}

pub(super) fn search(
    engine: &mut Engine,
    color: Color,
    order: Order,
    watch: Watch,
) -> Result<Decision, EngineError> {
    match order {
        Order::PlayStone => engine.play_stone_for(color, watch),
        Order::PlayTurn => engine.play_turn_for(color, watch),
        Order::SuggestTurn => engine.hint_for(color, watch),
        Order::SuggestStone => engine.hint_for(color, watch).map(|mut decision| {
            decision.turn.truncate(1);
            decision
        }),
    }
}
