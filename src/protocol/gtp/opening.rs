//! The `opening_` commands: the steps of an opening rule.

use super::session::{Reply, Session};
use crate::engine::Watch;
use crate::protocol::inbox::StopOn;
use crate::rules::{Action, Game};

/// `done`, or the player to act and the kinds of action that are open.
pub(super) fn status(game: &Game) -> String {
    let Some(actor) = game.opening().actor() else {
        return "done".to_owned();
    };
    let mut words = vec![actor.name()];
    words.extend(game.opening().choices().iter().map(|choice| choice.word()));
    words.dedup();
    words.join(" ")
}

impl Session<'_, '_> {
    pub(super) fn act(&mut self, action: &Action) -> Reply {
        let acted = self.engine.act(action);
        acted.map_err(|cause| format!("illegal action: {cause}"))?;
        Ok(String::new())
    }

    pub(super) fn generate_action(&mut self) -> Reply {
        let stop = self.link.before_search(StopOn::UrgentLine);
        Ok(self.engine.play_action(Watch::until(&stop))?.to_string())
    }
}
