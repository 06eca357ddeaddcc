//! A review written into its game tree, and read back.

use std::iter;

use super::{Mark, Review, TurnReview, comment, for_black, variation};
use crate::notation::{GameTree, NodeId, Note, WIN_RATE, move_words, parse_move};
use crate::rules::Move;

/// A private property with two values: the mark's name, and the better turn.
const OWN_MARK: &str = "IRM";
/// SGF's judgements of a move, of which a node may have one.
const JUDGEMENTS: [&str; 4] = ["BM", "DO", "IT", "TE"];

impl Review {
    /// Adds to the tree that was reviewed: a comment on each turn and, for a marked one,
    /// the better line as a variation. These replace an earlier review's. All else stays.
    pub fn annotate(&self, tree: &mut GameTree) {
        let last_even = self.last_even().map(|turn| turn.at);
        for turn in &self.turns {
            turn.annotate(tree, Some(turn.at) == last_even);
        }
    }
}

impl TurnReview {
    pub(super) fn annotate(&self, tree: &mut GameTree, is_last_even: bool) {
        let Some(&node) = self.nodes.last() else {
            return;
        };
        let text = comment::with_remark(&tree.comment(node), self, is_last_even);
        tree.set_comment(node, &text);
        variation::replace(tree, self);
        // What an earlier review wrote gives way. A person's judgement stays.
        let earlier = tree.properties(node, OWN_MARK).next().and_then(named);
        tree.retain_notes(node, |note| {
            !matches!(note, Note::Other(WIN_RATE | OWN_MARK, _))
                && Some(note) != earlier.map(judgement)
        });
        let rate = format!("{:.2}", 100.0 * for_black(self.color(), self.after));
        tree.add_note(node, Note::Other(WIN_RATE, &rate));
        let Some(mark) = self.mark else {
            return;
        };
        tree.add_note(node, Note::Other(OWN_MARK, mark.name()));
        tree.add_note(node, Note::Other(OWN_MARK, &move_words(&self.best)));
        let is_judgement = |note| matches!(note, Note::Other(n, _) if JUDGEMENTS.contains(&n));
        if !tree.notes(node).any(is_judgement) {
            tree.add_note(node, judgement(mark));
        }
    }
}

/// What a review has left on a node.
pub(in crate::study) struct Annotation {
    /// Black's expected score.
    pub(in crate::study) win_rate: Option<f32>,
    pub(in crate::study) mark: Option<Mark>,
    /// The last node of the better turn.
    pub(in crate::study) better: Option<NodeId>,
    /// Whether the comment has text that no review wrote.
    pub(in crate::study) has_own_comment: bool,
}

impl Annotation {
    pub(in crate::study) fn of(tree: &GameTree, node: NodeId) -> Annotation {
        let percent = tree
            .properties(node, WIN_RATE)
            .find_map(|text| text.parse::<f32>().ok());
        let mut own = tree.properties(node, OWN_MARK);
        Annotation {
            win_rate: percent
                .filter(|p| (0.0..=100.0).contains(p))
                .map(|p| p / 100.0),
            mark: own.next().and_then(named),
            better: own.next().and_then(|turn| find_turn(tree, node, turn)),
            has_own_comment: comment::has_own_text(&tree.comment(node)),
        }
    }
}

fn named(name: &str) -> Option<Mark> {
    Mark::ALL.into_iter().find(|mark| mark.name() == name)
}

fn judgement(mark: Mark) -> Note<'static> {
    match mark {
        Mark::Inaccuracy => Note::Other("DO", ""),
        Mark::Mistake => Note::Other("BM", "1"),
        Mark::Blunder | Mark::MissedWin => Note::Other("BM", "2"),
    }
}

/// The end of the variation that has `turn` in place of the turn that ends at `node`.
fn find_turn(tree: &GameTree, node: NodeId, turn: &str) -> Option<NodeId> {
    let color = tree.played(node)?.color;
    let follow = |from: NodeId, word: &str| {
        let point = parse_move(word).ok()?;
        let is_next = |&child: &NodeId| tree.played(child) == Some(Move { color, point });
        tree.children(from).find(is_next)
    };
    let ancestors = iter::successors(tree.parent(node), |&at| tree.parent(at));
    // Each stone of a turn may have a filler pass before it.
    let mut starts = ancestors.take(2 * tree.rules().p().max(tree.rules().q()));
    starts.find_map(|start| turn.split(' ').try_fold(start, follow))
}
