//! What a board shows of an opening rule.

use serde::Serialize;

use crate::notation::{Replay, choice_text, move_word};
use crate::rules::{Choice, Color, Game, Point};

/// The `opening` of `tree_view`, which protocol.md describes.
#[derive(Serialize)]
pub(super) struct OpeningView {
    rule: &'static str,
    name: Option<&'static str>,
    black: &'static str,
    actor: Option<&'static str>,
    choices: Vec<ChoiceView>,
    placed: Vec<String>,
    offers: Vec<String>,
    actions: Vec<ActionView>,
}

#[derive(Serialize)]
struct ChoiceView {
    kind: &'static str,
    text: String,
    points: usize,
    declare: Option<usize>,
}

#[derive(Serialize)]
struct ActionView {
    player: &'static str,
    action: String,
    node: usize,
}

fn choice_view(game: &Game, choice: Choice) -> ChoiceView {
    let (points, declare) = match choice {
        Choice::Swap | Choice::Keep => (0, None),
        Choice::Place(stones, most) => (stones, most),
        Choice::Offer(count) => (count, None),
        Choice::Pick => (1, None),
    };
    ChoiceView {
        kind: choice.word(),
        text: choice_text(game, choice),
        points,
        declare,
    }
}

impl OpeningView {
    pub(super) fn of(replay: &Replay) -> OpeningView {
        let game = replay.before_action.as_ref().unwrap_or(&replay.game);
        let (opening, placed) = (game.opening(), replay.game.moves().skip(game.moves().len()));
        let choices = opening.choices().into_iter();
        let actions = opening.actions().zip(&replay.action_nodes);
        let actions = actions.map(|((player, action), node)| ActionView {
            player: player.name(),
            action: action.to_string(),
            node: node.index(),
        });
        OpeningView {
            rule: opening.rule().name(),
            name: game.opening_name(),
            black: opening.owner(Color::Black).name(),
            actor: opening.actor().map(|player| player.name()),
            choices: choices.map(|choice| choice_view(game, choice)).collect(),
            placed: placed.map(|played| move_word(played.point)).collect(),
            offers: opening.offers().iter().map(Point::to_string).collect(),
            actions: actions.collect(),
        }
    }
}
