//! Another program's choices in place of the engine's, behind the same rules, clocks and protocols.

use super::{Engine, EngineError};
use crate::notation::{parse_action, parse_move};
use crate::rules::{Action, Color, Game};
use crate::strategy::{Decision, Purpose};

/// Answers with one or more moves or, during an opening, an action; or with why it cannot.
type Choose = dyn Fn(&Game) -> Result<String, String> + Send + Sync;

pub(crate) struct Bot {
    pub(crate) name: String,
    pub(crate) choose: Box<Choose>,
}

fn refusal(cause: impl ToString) -> EngineError {
    EngineError::Bot(cause.to_string())
}

impl Bot {
    /// Asks until the turn is whole.
    pub(super) fn turn(&self, game: &Game, color: Color) -> Result<Decision, EngineError> {
        let (mut game, mut turn) = (game.clone(), Vec::new());
        if game.position().to_move() != color {
            game = game.position_for(color)?.into();
        }
        while game.position().to_move() == color && game.position().outcome().is_none() {
            let answer = (self.choose)(&game).map_err(refusal)?;
            let moves: Result<Vec<_>, _> = answer.split_whitespace().map(parse_move).collect();
            let (moves, mut position) = (moves.map_err(refusal)?, game.position().clone());
            let stones = Vec::from_iter(moves.iter().copied().flatten());
            match moves[..] {
                [None] => position.pass().and_then(|()| game.pass(color).map(drop)),
                _ => game
                    .play(color, &stones)
                    .map(|placed| turn.extend(&stones[..placed])),
            }
            .map_err(refusal)?;
        }
        Ok(Decision::for_purpose(turn, Purpose::Bot))
    }

    /// A bare vertex is the action that places it.
    pub(super) fn action(&self, game: &Game) -> Result<Action, EngineError> {
        let answer = (self.choose)(game).map_err(refusal)?;
        let action = parse_action(&format!("place {answer}")).or_else(|_| parse_action(&answer));
        let action = action.map_err(refusal)?;
        game.clone().act(&action).map_err(refusal)?;
        Ok(action)
    }
}

impl Engine {
    /// What the protocols call it.
    pub(crate) fn name(&self) -> &str {
        self.bot
            .as_ref()
            .map_or(env!("CARGO_PKG_NAME"), |bot| &bot.name)
    }
}
