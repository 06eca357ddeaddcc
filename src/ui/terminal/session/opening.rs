//! The steps of an opening rule, by a person or by the engine.

use std::io;

use super::{Next, Session, THINKING};
use crate::engine::{Decision, Engine, EngineError, Watch};
use crate::notation::turn_words;
use crate::rules::{Action, Choice, Color, Opening, Point};

/// What bare points mean at this step.
pub(super) fn action_of(opening: &Opening, points: Vec<Point>) -> Action {
    let choices = opening.choices();
    let offers = choices.iter().any(|c| matches!(c, Choice::Offer(_)));
    match points[..] {
        [point] if choices.contains(&Choice::Pick) => Action::Pick(point),
        _ if offers && !choices.contains(&Choice::Place(points.len(), None)) => {
            Action::Offer(points)
        }
        _ => Action::Place(points, None),
    }
}

/// Has the engine act or move, and returns what it did as a person would type it.
pub(super) fn engine_step(engine: &mut Engine) -> Result<(String, String), EngineError> {
    let text = match engine.game().opening().is_done() {
        true => turn_words(&engine.play_turn()?.turn),
        false => engine.play_action(Watch::default())?.to_string(),
    };
    let reason = |decision: &Decision| decision.reason.in_plain_words();
    Ok((text, engine.last_decision().map(reason).unwrap_or_default()))
}

impl Session {
    pub(super) fn act(&mut self, action: &Action) -> io::Result<Next> {
        let mine = self.my_color();
        let acted = self.engine.act(action);
        self.say_new_sides(mine)?;
        self.after_move(acted.err())
    }

    pub(super) fn engine_turn(&mut self) -> io::Result<Next> {
        let (mine, game) = (self.my_color(), self.engine.game());
        let subject = match game.opening().is_done() {
            true => format!(
                "The engine, {}, plays",
                self.view.side(game.position().to_move())
            ),
            false => "The engine chooses:".to_owned(),
        };
        match self
            .console
            .during(THINKING, || engine_step(&mut self.engine))?
        {
            Ok((deed, reason)) => {
                // Below the board, where it stays in view on a screen of 24 lines.
                self.console.say(self.view.board(self.engine.game()))?;
                self.console.say(format!("{subject} {deed}. {reason}"))?;
                self.say_new_sides(mine)?;
                self.reply()
            }
            // The game is kept, so that it can be saved or played on.
            Err(error) => self.tell(format!(
                "The engine could not move ({error}). Type its move, or undo."
            )),
        }
    }

    /// Says who has which colour, if that is no longer as it was when the person had `before`.
    pub(super) fn say_new_sides(&mut self, before: Color) -> io::Result<()> {
        match self.my_color() == before {
            true => Ok(()),
            false => self.say_sides(),
        }
    }
}
