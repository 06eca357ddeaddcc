//! A marked turn's better line as a variation, which the next review takes out again.

use super::TurnReview;
use crate::notation::{GameTree, NodeId, Note, move_word, parse_move};

/// A private property of the marked turn with two values: the better line, and how many of
/// its last nodes the review added.
const ADDED: &str = "IRV";

/// Takes out what an earlier review added for `turn`, and adds its better line if it is marked.
pub(super) fn replace(tree: &mut GameTree, turn: &TurnReview) {
    let (Some(&first), Some(&last)) = (turn.nodes.first(), turn.nodes.last()) else {
        return;
    };
    prune(tree, first, last);
    tree.retain_notes(last, |note| !matches!(note, Note::Other(ADDED, _)));
    if turn.mark.is_none() {
        return;
    }
    let mut added = 0;
    let mut node = fork(tree, first).unwrap_or_else(|| {
        added += 1;
        let node = tree.add_child(tree.parent(first).unwrap_or(NodeId::ROOT), None);
        setup(tree, first)
            .into_iter()
            .for_each(|note| tree.add_note(node, note));
        node
    });
    let mut words = Vec::new();
    for &played in &turn.line {
        let known = tree.children(node).count();
        let Ok(child) = tree.play(node, played) else {
            break;
        };
        added += tree.children(node).count() - known;
        node = child;
        words.push(move_word(played.point));
    }
    if added > 0 {
        tree.add_note(last, Note::Other(ADDED, &words.join(" ")));
        tree.add_note(last, Note::Other(ADDED, &added.to_string()));
    }
}

/// A set-up in a turn's own node, which belongs to its variation too.
fn setup(tree: &GameTree, node: NodeId) -> Vec<Note<'static>> {
    let notes = tree.notes(node).filter_map(|note| match note {
        Note::Setup(point, color) => Some(Note::Setup(point, color)),
        Note::ToPlay(color) => Some(Note::ToPlay(color)),
        _ => None,
    });
    notes.collect()
}

/// The node under which another turn stands for the one that starts at `first`, if there is one.
fn fork(tree: &GameTree, first: NodeId) -> Option<NodeId> {
    let (parent, wanted) = (
        tree.parent(first).unwrap_or(NodeId::ROOT),
        setup(tree, first),
    );
    let is_same = |&node: &NodeId| tree.played(node).is_none() && setup(tree, node) == wanted;
    wanted
        .is_empty()
        .then_some(parent)
        .or_else(|| tree.children(parent).find(is_same))
}

/// Takes out the added nodes from the last one back, as far as a person has left them alone.
fn prune(tree: &mut GameTree, first: NodeId, last: NodeId) -> Option<()> {
    let [line, added] = *tree.properties(last, ADDED).collect::<Vec<_>>() else {
        return None;
    };
    let follow = |from: NodeId, word: &str| {
        let point = parse_move(word).ok()?;
        tree.children(from)
            .find(|&child| tree.played(child).is_some_and(|m| m.point == point))
    };
    let (start, added) = (fork(tree, first)?, added.parse().ok()?);
    let end = line.split(' ').try_fold(start, follow)?;
    for node in tree.path(end).into_iter().rev().take(added) {
        let own_notes = if node == start {
            setup(tree, node).len()
        } else {
            0
        };
        if tree.children(node).next().is_some() || tree.notes(node).count() > own_notes {
            break;
        }
        tree.detach(node);
    }
    Some(())
}
