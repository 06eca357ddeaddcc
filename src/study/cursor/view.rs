//! What a board shows of a tree: the current node's notes, and the nodes around it.

use std::collections::{BTreeMap, HashSet, VecDeque};

use serde::Serialize;

use super::Cursor;
use super::opening::OpeningView;
use crate::notation::{NodeId, Note, game_title, move_word};
use crate::study::Mark;
use crate::study::review::{Annotation, remark_in};

/// Of the view's format.
const VERSION: u32 = 1;
/// How far the current line is followed in each direction: further than any game goes.
const REACH: usize = 1000;
/// The most nodes beside the line, which makes the cost of a view independent of the tree.
const NEIGHBOURS: usize = 300;

#[derive(Serialize)]
struct View<'a> {
    version: u32,
    title: String,
    black: &'a str,
    white: &'a str,
    result: Option<String>,
    event: &'a str,
    date: &'a str,
    about: &'a str,
    size: usize,
    restorable: usize,
    node: usize,
    path: Vec<usize>,
    comment: String,
    remark: String,
    labels: BTreeMap<String, &'a str>,
    marks: BTreeMap<String, &'static str>,
    foul: Option<String>,
    pass_draws: bool,
    opening: OpeningView,
    line: Vec<usize>,
    nodes: Vec<Node>,
}

#[derive(Serialize)]
struct Node {
    id: usize,
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    children: usize,
    noted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    winrate: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<usize>,
}

impl Cursor {
    /// The reply of `tree_view`, which protocol.md describes.
    pub(crate) fn view(&self) -> impl Serialize {
        let (tree, info, line) = (&self.tree, &self.tree.info, self.line());
        let (mut labels, mut marks) = (BTreeMap::new(), BTreeMap::new());
        for note in tree.notes(self.node) {
            match note {
                Note::Label(point, text) => drop(labels.insert(point.to_string(), text)),
                Note::Mark(point, shape) => drop(marks.insert(point.to_string(), shape.into())),
                _ => {}
            }
        }
        let position = self.game().position();
        View {
            version: VERSION,
            title: game_title(tree.rules()),
            black: &info.black,
            white: &info.white,
            result: info.result.map(|result| result.to_string()),
            event: &info.event,
            date: &info.date,
            about: &info.comment,
            size: tree.size(),
            restorable: self.deleted.len(),
            node: self.node.index(),
            path: self.places(self.node).unwrap_or_default(),
            comment: tree.comment(self.node),
            remark: remark_in(&tree.comment(self.node)).to_owned(),
            labels,
            marks,
            foul: self.replay.foul.map(|(_, foul)| foul.to_string()),
            pass_draws: position.just_passed() && position.outcome().is_none(),
            opening: OpeningView::of(&self.replay),
            nodes: self.around(&line).map(|id| self.describe(id)).collect(),
            line: line.into_iter().map(NodeId::index).collect(),
        }
    }

    fn line(&self) -> Vec<NodeId> {
        let line = self.tree.path(self.line_end());
        let at = line.iter().position(|&node| node == self.node).unwrap_or(0);
        line[at.saturating_sub(REACH)..line.len().min(at + REACH)].to_vec()
    }

    /// The line and its nearest branches, depth first. A small tree comes whole.
    fn around(&self, line: &[NodeId]) -> impl Iterator<Item = NodeId> {
        let at = line.iter().position(|&node| node == self.node).unwrap_or(0);
        let mut nearest: Vec<usize> = (0..line.len()).collect();
        nearest.sort_by_key(|index| index.abs_diff(at));
        let mut waiting: VecDeque<NodeId> = nearest.into_iter().map(|i| line[i]).collect();
        let mut chosen: HashSet<NodeId> = line.iter().copied().collect();
        while let Some(node) = waiting.pop_front() {
            for child in self.tree.children(node) {
                if chosen.len() < line.len() + NEIGHBOURS && chosen.insert(child) {
                    waiting.push_back(child);
                }
            }
        }
        let mut stack = vec![line[0]];
        std::iter::from_fn(move || {
            let (node, first) = (stack.pop()?, stack.len());
            stack.extend(self.tree.children(node).filter(|n| chosen.contains(n)));
            stack[first..].reverse();
            Some(node)
        })
    }

    fn describe(&self, id: NodeId) -> Node {
        let tree = &self.tree;
        // Where passing is not allowed, a pass only keeps a Go program in step.
        let played = tree.played(id);
        let played = played.filter(|m| m.point.is_some() || tree.rules().allows_pass());
        let judged = Annotation::of(tree, id);
        Node {
            id: id.index(),
            parent: tree.parent(id).map(NodeId::index),
            color: played.map(|played| played.color.name()),
            r#move: played.map(|played| move_word(played.point)),
            action: tree.action(id).map(|action| action.to_string()),
            children: tree.children(id).count(),
            noted: judged.has_own_comment || tree.is_bookmarked(id),
            winrate: judged.win_rate,
            mark: judged.mark.map(Mark::name),
            better: judged.better.map(NodeId::index),
        }
    }
}
