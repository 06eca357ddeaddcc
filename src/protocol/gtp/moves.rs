//! The commands that change the board, and the passes that keep Go controllers in step.

use std::time::Duration;

use super::session::{Reply, Session, illegal, unacceptable};
use crate::engine::{Intent, OptionError, Query, Reason, Setting, Value, Watch};
use crate::notation::{game_name, parse_game, turn_words};
use crate::protocol::inbox::StopOn;
use crate::protocol::reply::Failure;
use crate::rules::{Color, Game, Move, Outcome, Point};

impl Session<'_, '_> {
    /// Without a name, it prints the game.
    pub(super) fn name_game(&mut self, name: Option<&str>) -> Reply {
        let Some(name) = name else {
            return Ok(game_name(self.game().rules()));
        };
        self.apply(Setting::Game(parse_game(name)?))?;
        Ok(String::new())
    }

    pub(super) fn resize(&mut self, width: usize, height: Option<usize>) -> Result<(), Failure> {
        let rules = *self.game().rules();
        let (width, height) = match height {
            Some(height) => (width, height),
            // GoGui was told the longer side of a rectangle, and sends it back.
            None if self.is_gogui && width == rules.width().max(rules.height()) => {
                (rules.width(), rules.height())
            }
            None => (width, width),
        };
        match self.apply(Setting::Size(width, height)) {
            Err(OptionError::Value { cause, .. }) => Err(unacceptable(cause)),
            other => Ok(other?),
        }
    }

    pub(super) fn setup(&mut self, stones: &[(Color, Point)]) -> Result<(), Failure> {
        let game = Game::setup(*self.game().rules(), stones);
        let game = game.map_err(|cause| format!("illegal setup: {cause}"))?;
        self.new_game().load(game);
        Ok(())
    }

    pub(super) fn play(&mut self, color: Color, points: &[Point]) -> Result<(), Failure> {
        if self.foul.is_some() && points.is_empty() {
            return Ok(());
        }
        self.check_no_foul().map_err(illegal)?;
        self.engine.play_or_pass(color, points).map_err(illegal)
    }

    pub(super) fn play_sequence(&mut self, moves: &[Move]) -> Result<(), Failure> {
        self.check_no_foul().map_err(illegal)?;
        let mut game = self.game().clone();
        for &played in moves {
            game.apply(played).map_err(illegal)?;
        }
        self.engine.load(game);
        Ok(())
    }

    pub(super) fn undo(&mut self, count: u32) -> Result<(), Failure> {
        if count > 0 {
            self.check_no_guess()?;
        }
        match self.game().undoable() + u64::from(self.foul.is_some()) {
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

    pub(super) fn generate(&mut self, color: Color, intent: Intent, most: usize) -> Reply {
        if let Some(word) = self.answer_without_search(color, intent)? {
            return Ok(word.to_owned());
        }
        let stop = self.link.before_search(StopOn::UrgentLine);
        let mut decision =
            self.engine
                .search(intent, color, &Query::default(), Watch::until(&stop))?;
        decision.turn.truncate(most);
        Ok(turn_words(&decision.turn))
    }

    /// `pass` or `resign` for a colour that has nothing to decide, and a failure for one
    /// that may not move. `None` calls for a search.
    pub(super) fn answer_without_search(
        &mut self,
        color: Color,
        intent: Intent,
    ) -> Result<Option<&'static str>, Failure> {
        if self.foul.is_some() {
            return Ok(Some(["resign", "pass"][color]));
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
        if intent != Intent::Hint {
            self.engine.play_or_pass(color, &[])?;
        }
        Ok(Some("pass"))
    }

    pub(super) fn solve(&mut self, time: Option<Duration>) -> String {
        if self.foul.is_some() {
            return Value::Loss.to_string();
        }
        let stop = self.link.before_search(StopOn::UrgentLine);
        let solution = self.engine.solve(time, Watch::until(&stop));
        let is_over = self.game().position().outcome().is_some();
        match solution.value {
            None => "unknown".to_owned(),
            Some(value) if is_over || value == Value::Loss => value.to_string(),
            Some(value) => format!("{value} {}", turn_words(&solution.turn)),
        }
    }

    pub(super) fn reason(&self) -> Result<&Reason, &'static str> {
        let reason = self.engine.last_decision().map(|decision| &decision.reason);
        reason.ok_or("nothing to explain: no turn has been generated")
    }

    pub(super) fn explain(&self, is_plain: bool) -> Reply {
        Ok(match is_plain {
            true => self.reason()?.in_plain_words(),
            false => self.reason()?.to_string(),
        })
    }
}
