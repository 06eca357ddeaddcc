//! Going back and forth in a game, and giving it up.

use std::io;

use super::{Concession, Next, Session};
use crate::engine::Engine;

impl Session {
    /// For a game that has just replaced another.
    pub(super) fn forget_history(&mut self) {
        (self.saved, self.conceded) = (None, None);
        self.undone.clear();
    }

    /// Takes back a resignation or a foul, or else goes back to the start of the last turn that a
    /// person played or began.
    pub(super) fn undo(&mut self) -> io::Result<Next> {
        if self.conceded.take().is_some() {
            return Ok(Next::Show);
        }
        let mut moves: Vec<_> = self.engine.game().moves().collect();
        let Some(last) = moves.iter().rposition(|m| self.is_person(m.color)) else {
            return self.tell("There is nothing to undo.");
        };
        let is_inside_turn = |engine: &Engine| engine.game().position().is_mid_turn();
        while (self.engine.game().moves().len() > last || is_inside_turn(&self.engine))
            && self.engine.undo()
        {}
        self.undone
            .push(moves.split_off(self.engine.game().moves().len()));
        Ok(Next::Show)
    }

    /// Plays again what the last undo took back, the engine's reply included.
    pub(super) fn redo(&mut self) -> io::Result<Next> {
        let Some(moves) = self.undone.pop() else {
            return self.tell("There is nothing to redo.");
        };
        let mut game = self.engine.game().clone();
        if let Err(error) = moves.into_iter().try_for_each(|played| game.apply(played)) {
            return self.tell(format!("Not played: {error}."));
        }
        self.engine.load(game);
        self.conceded = None;
        Ok(Next::Show)
    }

    pub(super) fn resign(&mut self) -> io::Result<Next> {
        self.conceded = Some(Concession::Resignation(
            match self.preferences.two_players {
                true => self.engine.game().position().to_move(),
                false => self.mine,
            },
        ));
        self.reply()
    }
}
