//! Going back and forth in a game, and giving it up.

use std::io;

use super::{Concession, Next, Session};
use crate::rules::Game;

impl Session {
    /// For a game that has just replaced another.
    pub(super) fn forget_history(&mut self) {
        (self.saved, self.conceded) = (None, None);
        self.provenance = Default::default();
        self.undone.clear();
    }

    /// Takes back a resignation or a foul, or else goes back to the start of the last turn that a
    /// person played or began.
    pub(super) fn undo(&mut self) -> io::Result<Next> {
        if self.conceded.take().is_some() {
            return Ok(Next::Show);
        }
        let mut game = self.engine.game().clone();
        // A filler pass is no move of anyone's.
        let steps = |game: &Game| game.moves().len() + game.opening().actions().len();
        let mut has_found = false;
        while !has_found || game.position().is_mid_turn() {
            let before = steps(&game);
            if !game.undo() {
                break;
            }
            has_found |= steps(&game) < before && self.is_persons_turn(&game);
        }
        if !has_found {
            return self.tell("There is nothing to undo.");
        }
        self.undone.push(self.engine.game().clone());
        self.go_to(game)
    }

    fn go_to(&mut self, game: Game) -> io::Result<Next> {
        let mine = self.my_color();
        self.engine.load(game);
        self.conceded = None;
        self.say_new_sides(mine).map(|()| Next::Show)
    }

    /// Plays again what the last undo took back, the engine's reply included.
    pub(super) fn redo(&mut self) -> io::Result<Next> {
        match self.undone.pop() {
            Some(game) => self.go_to(game),
            None => self.tell("There is nothing to redo."),
        }
    }

    pub(super) fn resign(&mut self) -> io::Result<Next> {
        let game = self.engine.game();
        let loser = match self.preferences.two_players {
            true => game.player_to_act(),
            false => self.mine,
        };
        self.conceded = Some(Concession::Resignation(game.opening().color_of(loser)));
        self.reply()
    }
}
