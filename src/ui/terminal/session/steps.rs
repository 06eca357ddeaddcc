//! The engine's turns and hints, and the steps of an opening rule.

use std::io;

use super::{Next, Session};
use crate::engine::{Decision, Engine, EngineError, MAX_LEVEL, Setting, StrategyKind, Watch};
use crate::notation::turn_words;
use crate::rules::{Action, Choice, Color, Point};

const THINKING: &str = "Thinking...";

/// Has the engine act or move, and returns what it did as a person would type it.
fn engine_step(engine: &mut Engine) -> Result<(String, String), EngineError> {
    let text = match engine.game().opening().is_done() {
        true => turn_words(&engine.play_turn()?.turn),
        false => engine.play_action(Watch::default())?.to_string(),
    };
    let reason = |decision: &Decision| decision.reason.in_plain_words();
    Ok((text, engine.last_decision().map(reason).unwrap_or_default()))
}

impl Session {
    /// Makes the action that bare points mean at this step.
    pub(super) fn act_with(&mut self, points: Vec<Point>) -> io::Result<Next> {
        let choices = self.engine.game().opening().choices();
        let offers = choices.iter().any(|c| matches!(c, Choice::Offer(_)));
        self.act(&match points[..] {
            [point] if choices.contains(&Choice::Pick) => Action::Pick(point),
            _ if offers && !choices.contains(&Choice::Place(points.len(), None)) => {
                Action::Offer(points)
            }
            _ => Action::Place(points, None),
        })
    }

    /// Asks an engine of its own, so that a weak opponent does not give weak advice
    /// and a seeded game goes on as it would have without the hint.
    pub(super) fn hint(&mut self) -> io::Result<Next> {
        let options = self.engine.options().changed([
            Setting::Strategy(StrategyKind::Search),
            Setting::Level(MAX_LEVEL),
            Setting::Ponder(false),
        ]);
        let mut adviser = Engine::new(options.map_err(io::Error::other)?);
        adviser.load(self.engine.game().clone());
        match self
            .console
            .during(THINKING, || engine_step(&mut adviser))?
        {
            Ok((deed, reason)) => self.tell_points(format!("Hint: {deed}. {reason}")),
            Err(error) => self.tell(format!("No hint: {error}.")),
        }
    }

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
                self.tell_points(format!("{subject} {deed}. {reason}"))?;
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
