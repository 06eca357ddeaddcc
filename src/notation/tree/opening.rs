//! An opening rule and its actions, kept as notes.
//!
//! The root names the rule. An action that is more than one plain stone is a note on its last
//! stone or, if it has none, on a node of its own.

use super::{GameTree, NodeId, Note};
use crate::notation::action::NamedOpening;
use crate::notation::{parse_action, parse_opening_rule};
use crate::rules::{Action, Choice, Game, Move, OpeningRule, Position};

pub(super) const RULE: &str = "OPENING";
const ACTION: &str = "ACTION";

impl GameTree {
    /// The opening rule that the tree's games are played under. Where only the record's `RU` names
    /// it, the actions are not known, and so [`GameTree::replay`] gives a game without a rule.
    pub fn opening_rule(&self) -> OpeningRule {
        match self.noted_rule() {
            OpeningRule::Free => self
                .named_opening()
                .and_then(|named| named.rule)
                .unwrap_or_default(),
            rule => rule,
        }
    }

    /// The rule that the record's `RU` names.
    pub(in crate::notation) fn named_opening(&self) -> Option<NamedOpening<'_>> {
        NamedOpening::find(self.stated_rules()?)
    }

    /// The rule whose actions the tree notes.
    pub(crate) fn noted_rule(&self) -> OpeningRule {
        let name = self.property(NodeId::ROOT, RULE);
        let rule = name.and_then(|name| parse_opening_rule(name.trim()).ok());
        rule.unwrap_or_default()
    }

    /// The action that ends at this node, unless it is one plain stone.
    pub fn action(&self, node: NodeId) -> Option<Action> {
        parse_action(self.property(node, ACTION)?).ok()
    }

    pub(super) fn name_opening_rule(&mut self, rule: OpeningRule) {
        if rule != OpeningRule::Free {
            self.add_note(NodeId::ROOT, Note::Other(RULE, rule.name()));
        }
    }

    /// Follows or adds the actions of `game` from the root, and returns where they end.
    pub(crate) fn add_opening(&mut self, game: &Game) -> NodeId {
        let (mut node, mut moves) = (NodeId::ROOT, game.moves());
        for (_, action) in game.opening().actions() {
            let mut stones: Vec<Move> = moves.by_ref().take(action.stones().len()).collect();
            let last = stones.pop();
            for played in stones {
                node = self.follow(node, Some(played), None);
            }
            node = self.follow(node, last, Some(action).filter(|action| !action.is_plain()));
        }
        node
    }

    pub(super) fn child_with(
        &self,
        parent: NodeId,
        played: Option<Move>,
        action: Option<&Action>,
    ) -> Option<NodeId> {
        let is_same = |&n: &NodeId| self.played(n) == played && self.action(n).as_ref() == action;
        self.children(parent).find(is_same)
    }

    fn follow(&mut self, parent: NodeId, played: Option<Move>, action: Option<&Action>) -> NodeId {
        self.child_with(parent, played, action).unwrap_or_else(|| {
            let child = self.add_child(parent, played);
            if let Some(action) = action {
                self.add_note(child, Note::Other(ACTION, &action.to_string()));
            }
            child
        })
    }

    /// `free`, the game of `path`, under the tree's rule, and the node at which each action ends.
    /// `None` if the line does not follow the rule, as a study's variation need not. If it stops
    /// among the stones of an action, the game lacks those.
    pub(super) fn with_opening(&self, path: &[NodeId], free: &Game) -> Option<(Game, Vec<NodeId>)> {
        let rule = self.noted_rule();
        if rule == OpeningRule::Free || *free.start() != Position::new(self.rules) {
            return None;
        }
        // Each action, with how many stones stand before it.
        let (mut stones, mut noted) = (Vec::new(), Vec::new());
        for &node in path {
            stones.extend(self.played(node).map(|_| node));
            if let Some(action) = self.action(node) {
                noted.push((
                    stones.len().checked_sub(action.stones().len())?,
                    action,
                    node,
                ));
            }
        }
        let (mut game, mut ends) = (Game::with_opening(self.rules, rule).ok()?, Vec::new());
        let (mut noted, moves) = (noted.into_iter().peekable(), Vec::from_iter(free.moves()));
        loop {
            let count = game.moves().len();
            if let Some((_, action, node)) = noted.next_if(|&(before, ..)| before == count) {
                game.act(&action).ok()?;
                ends.push(node);
            } else if noted.peek().is_none()
                && is_amid_action(&game, moves.len().checked_sub(count)?)
            {
                return game
                    .moves()
                    .eq(moves[..count].iter().copied())
                    .then_some((game, ends));
            } else if let Some(&played) = moves.get(count) {
                ends.extend(stones.get(count).filter(|_| !game.opening().is_done()));
                game.apply(played).ok()?;
            } else {
                return game.moves().eq(moves).then_some((game, ends));
            }
        }
    }
}

/// Whether so many more stones are only the start of the action that is due.
fn is_amid_action(game: &Game, stones: usize) -> bool {
    let choices = game.opening().choices();
    let is_longer = |choice: &Choice| matches!(*choice, Choice::Place(count, _) if count > stones);
    stones > 0 && choices.iter().any(is_longer) && !choices.contains(&Choice::Place(1, None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{Collection, RecordInfo};
    use crate::rules::Rules;
    use crate::rules::testing::rng;

    #[test]
    fn sgf_keeps_every_action_at_every_step() {
        let mut rng = rng(1);
        for rule in OpeningRule::all().flat_map(|rule| [rule; 10]) {
            let mut game = Game::with_opening(Rules::RENJU, rule).unwrap();
            for _ in 0..12 {
                let sgf = GameTree::from_game(&game, &RecordInfo::default()).to_sgf();
                let read = Collection::from_bytes(sgf.as_bytes())
                    .unwrap()
                    .record(None, &Rules::CONNECT6)
                    .unwrap()
                    .game;
                assert_eq!(read.opening(), game.opening(), "{sgf}");
                assert_eq!(read.position(), game.position(), "{sgf}");
                let (color, stone) = (
                    game.position().to_move(),
                    game.position().legal_points().last(),
                );
                match game.any_action(&mut rng) {
                    Some(action) => game.act(&action).unwrap(),
                    None => game
                        .apply(Move {
                            color,
                            point: stone,
                        })
                        .unwrap(),
                }
            }
        }
    }

    #[test]
    fn a_line_that_breaks_the_rule_is_a_free_game() {
        for sgf in [
            "(;RU[renju]OPENING[pro];B[hh];W[hg];B[hi])",
            "(;RU[renju]OPENING[swap];B[hh];W[hg];B[hi]ACTION[place A1 A2 A3])",
            "(;RU[renju]OPENING[swap]ACTION[place A1 A2 A3];B[hh];W[hg];B[hi])",
        ] {
            let game = Collection::from_bytes(sgf.as_bytes())
                .unwrap()
                .record(None, &Rules::RENJU)
                .unwrap()
                .game;
            assert_eq!(game.opening().rule(), OpeningRule::Free);
            assert_eq!(game.moves().len(), 3);
        }
    }
}
