//! Loaded games whose end the board does not show: a Renju foul, whose stone is never placed,
//! and a result that holds under several games, none of which is known to be the record's.

use super::command::{Command, Overlay, TreeCommand};
use super::{Reply, Session, illegal};
use crate::engine::Value;
use crate::rules::{Color, MoveError};

impl Session<'_, '_> {
    /// The reply to a command that such an end settles.
    pub(super) fn after_end(&self, command: &Command) -> Option<Reply> {
        self.under_guess(command)
            .or_else(|| self.after_foul(command))
    }

    /// Refuses to go back into the game, where the guess would start to matter.
    fn under_guess(&self, command: &Command) -> Option<Reply> {
        use TreeCommand::{Choices, Games, Open, Upload};
        match command {
            Command::Tree(Upload(_) | Games | Choices(_) | Open(_)) => None,
            Command::Undo(1..) | Command::Tree(_) => self.provenance.question().map(|question| {
                Err(format!("{question}: choose one with 'game', and load it again").into())
            }),
            _ => None,
        }
    }

    fn after_foul(&self, command: &Command) -> Option<Reply> {
        let foul = self.foul?;
        Some(match command {
            Command::Status(_, query) => Ok(query(self.engine.game(), foul)),
            Command::FinalScore => Ok("W+F".to_owned()),
            Command::Solve(_) => Ok(Value::Loss.to_string()),
            Command::Play(_, stones) if stones.is_empty() => Ok(String::new()),
            Command::Play(..) | Command::PlaySequence(_) => Err(illegal(MoveError::GameOver)),
            Command::Analyze(_) | Command::Draw(Overlay::Candidates | Overlay::Win) => {
                Err(MoveError::GameOver.into())
            }
            _ => return None,
        })
    }

    /// What `color` says in place of a move after a foul.
    pub(super) fn word_after_foul(&self, color: Color) -> Option<&'static str> {
        self.foul.map(|_| ["resign", "pass"][color])
    }
}
