//! A review written into its game tree.

use super::{Mark, Review, TurnReview, for_black};
use crate::notation::{GameTree, NodeId, Note};

/// Starts each line that a review adds to a comment, so that the next one can replace it.
const SIGNATURE: &str = "inarow: ";
/// Black's win rate in percent, from which Sabaki draws its graph.
const WIN_RATE: &str = "SBKV";
/// SGF's judgements of a move, of which a node may have one.
const JUDGEMENTS: [&str; 4] = ["BM", "DO", "IT", "TE"];

fn say(tree: &mut GameTree, node: NodeId, remark: &str) {
    let old = tree.comment(node);
    let own = format!("{SIGNATURE}{remark}");
    let others = old.lines().filter(|line| !line.starts_with(SIGNATURE));
    let lines: Vec<&str> = others.chain([&own[..]]).collect();
    tree.set_comment(node, &lines.join("\n"));
}

impl Review {
    /// Adds to the tree that was reviewed: a comment on each turn and, for a marked one,
    /// the better line as a variation. What the tree held stays.
    pub fn annotate(&self, tree: &mut GameTree) {
        let last_even = self.last_even().map(|turn| turn.at);
        for turn in &self.turns {
            let Some(&node) = turn.nodes.last() else {
                continue;
            };
            let mut remark = turn.remark();
            if Some(turn.at) == last_even {
                remark += " The game was last even before this turn.";
            }
            say(tree, node, &remark);
            let rate = format!("{:.2}", 100.0 * for_black(turn.color(), turn.after));
            tree.retain_notes(node, |note| !matches!(note, Note::Other(WIN_RATE, _)));
            tree.add_note(node, Note::Other(WIN_RATE, &rate));
            let judgement = match turn.mark {
                None => continue,
                Some(Mark::Inaccuracy) => Note::Other("DO", ""),
                Some(Mark::Mistake) => Note::Other("BM", "1"),
                Some(Mark::Blunder | Mark::MissedWin) => Note::Other("BM", "2"),
            };
            let is_judgement = |note| matches!(note, Note::Other(n, _) if JUDGEMENTS.contains(&n));
            if !tree.notes(node).any(is_judgement) {
                tree.add_note(node, judgement);
            }
            add_line(tree, turn);
        }
    }
}

fn add_line(tree: &mut GameTree, turn: &TurnReview) {
    let first = turn.nodes[0];
    let mut node = tree.parent(first).unwrap_or(NodeId::ROOT);
    // A set-up in the turn's own node belongs to the variation too.
    let setup = tree.notes(first).filter_map(|note| match note {
        Note::Setup(point, color) => Some(Note::Setup(point, color)),
        Note::ToPlay(color) => Some(Note::ToPlay(color)),
        _ => None,
    });
    let setup: Vec<Note<'static>> = setup.collect();
    if !setup.is_empty() {
        node = tree.add_child(node, None);
        setup.into_iter().for_each(|note| tree.add_note(node, note));
    }
    for &played in &turn.line {
        match tree.play(node, played) {
            Ok(child) => node = child,
            Err(_) => break,
        }
    }
}
