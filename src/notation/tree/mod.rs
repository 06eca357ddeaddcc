//! The game tree: moves with their variations and notes.

mod annotation;
mod lines;
mod notes;
mod opening;
mod provenance;
mod replay;

use std::iter;

use super::RecordInfo;
use crate::rules::{Color, Move, Point, Rules};
use notes::NoteStore;
pub use notes::{Note, Shape};
pub(crate) use provenance::Provenance;
pub(super) use replay::by_turns;
pub use replay::{LineError, Replay};
pub(crate) use replay::{Ply, PlyKind};

/// A node of one [`GameTree`]. It stays valid for the tree's life, even once detached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The node before the first move.
    pub const ROOT: NodeId = NodeId(0);

    /// A number for the node, which [`GameTree::node`] turns back. Later nodes have higher ones.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The root is nobody's child or sibling, so a link to it is no link.
    fn linked(self) -> Option<NodeId> {
        (self != NodeId::ROOT).then_some(self)
    }
}

/// Twenty bytes, since opening libraries have ten million of them.
#[derive(Clone, Copy, Debug)]
struct Node {
    parent: NodeId,
    /// Children form a ring, so the last one leads to the first.
    last_child: NodeId,
    next: NodeId,
    last_note: u32,
    /// A point's index, or [`PASS`].
    point: u16,
    /// `None` without a move.
    color: Option<Color>,
    is_bookmarked: bool,
}

const PASS: u16 = u16::MAX;

impl Node {
    fn under(parent: NodeId) -> Node {
        Node {
            parent,
            last_child: NodeId::ROOT,
            next: NodeId::ROOT,
            last_note: 0,
            point: PASS,
            color: None,
            is_bookmarked: false,
        }
    }
}

/// A game with its variations. Each node has at most one stone or pass, and any [`Note`]s.
/// The first child at each fork is on the *main line*.
///
/// A tree holds what a file said, legal or not; [`GameTree::replay`] judges a line.
/// Nothing here recurses, so any depth is safe. A [`NodeId`] of another tree may cause a panic.
///
/// ```
/// use inarow::notation::{GameTree, NodeId, parse_vertex};
/// use inarow::rules::{Color, Move, Rules};
///
/// let stone = |color, vertex| Move { color, point: parse_vertex(vertex).ok() };
/// let mut tree = GameTree::new(Rules::RENJU);
/// let centre = tree.play(NodeId::ROOT, stone(Color::Black, "H8"))?;
/// tree.play(centre, stone(Color::White, "H9"))?;
/// let slant = tree.play(centre, stone(Color::White, "J9"))?;
/// tree.set_comment(slant, "indirect");
/// tree.promote(slant);
/// assert!(tree.to_sgf().ends_with("(;W[ig]C[indirect])\n(;W[hg]))"));
/// # Ok::<(), inarow::notation::LineError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameTree {
    /// Names, result and the like. Its comment is on the game, not on the root's position.
    pub info: RecordInfo,
    /// Whether a move may be out of turn.
    pub free_order: bool,
    pub(super) rules: Rules,
    choices: Vec<Rules>,
    nodes: Vec<Node>,
    notes: NoteStore,
}

impl GameTree {
    /// A tree with only its root.
    pub fn new(rules: Rules) -> GameTree {
        GameTree {
            info: RecordInfo::default(),
            free_order: false,
            rules,
            choices: Vec::new(),
            nodes: vec![Node::under(NodeId::ROOT)],
            notes: NoteStore::default(),
        }
    }

    /// The game and its board.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The node with this [`NodeId::index`], if there is one.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        (index < self.nodes.len()).then_some(NodeId(index as u32))
    }

    /// The node's stone or pass. The root has none, nor has a node that only holds notes.
    pub fn played(&self, node: NodeId) -> Option<Move> {
        let Node { color, point, .. } = self.nodes[node.index()];
        let point = (point != PASS).then(|| Point::from_index(point.into()));
        color.map(|color| Move { color, point })
    }

    /// The node before this one; `None` for the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        node.linked().map(|node| self.nodes[node.index()].parent)
    }

    /// The continuations, the main one first.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        iter::successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    /// The nodes from the root to `node`, both included.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = iter::successors(Some(node), |&at| self.parent(at)).collect();
        path.reverse();
        path
    }

    /// The leaf that first children lead to from `node`. From the root it ends the main line.
    pub fn line_end(&self, node: NodeId) -> NodeId {
        let line = iter::successors(Some(node), |&at| self.first_child(at));
        line.last().unwrap_or(node)
    }

    /// Every node that is not detached, depth first, so the main line comes first.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        iter::successors(Some(NodeId::ROOT), |&node| {
            self.first_child(node).or_else(|| {
                let mut ancestors = iter::successors(Some(node), |&at| self.parent(at));
                ancestors.find_map(|at| self.next_sibling(at))
            })
        })
    }

    /// Adds a last child without judging its move.
    ///
    /// # Panics
    /// If its stone is off the board.
    pub fn add_child(&mut self, parent: NodeId, played: Option<Move>) -> NodeId {
        let child = NodeId(u32::try_from(self.nodes.len()).expect("under 2^32 nodes"));
        self.nodes.push(Node::under(parent));
        played.into_iter().for_each(|m| self.set_played(child, m));
        self.link(child);
        child
    }

    /// Takes a node and all that follows it out of the tree, and returns its place among its
    /// siblings, for [`GameTree::attach`]. `None` for the root or a node already detached.
    pub fn detach(&mut self, node: NodeId) -> Option<usize> {
        let parent = self.parent(node)?;
        let mut siblings: Vec<_> = self.children(parent).collect();
        let place = siblings.iter().position(|&sibling| sibling == node)?;
        siblings.remove(place);
        self.relink(parent, siblings);
        Some(place)
    }

    /// Puts a node, detached or not, at this place among its siblings, or last if they are too few.
    pub fn attach(&mut self, node: NodeId, place: usize) {
        if let Some(parent) = self.parent(node) {
            let mut siblings: Vec<_> = self.children(parent).filter(|&n| n != node).collect();
            siblings.insert(place.min(siblings.len()), node);
            self.relink(parent, siblings);
        }
    }

    /// Makes the main line run through `node`.
    pub fn promote(&mut self, node: NodeId) {
        for node in self.path(node) {
            self.attach(node, 0);
        }
    }

    /// Whether the node is marked as worth coming back to: RenLib's mark, SGF's `HO`.
    pub fn is_bookmarked(&self, node: NodeId) -> bool {
        self.nodes[node.index()].is_bookmarked
    }

    /// Sets or clears the node's bookmark.
    pub fn set_bookmarked(&mut self, node: NodeId, is_bookmarked: bool) {
        self.nodes[node.index()].is_bookmarked = is_bookmarked;
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes and notes held, detached ones included.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len() + self.notes.len()
    }

    pub(crate) fn has_variations(&self) -> bool {
        self.nodes().any(|node| self.next_sibling(node).is_some())
    }

    pub(super) fn set_played(&mut self, node: NodeId, played: Move) {
        assert!(played.point.is_none_or(|point| self.rules.contains(point)));
        let node = &mut self.nodes[node.index()];
        node.color = Some(played.color);
        node.point = played.point.map_or(PASS, |point| point.index() as u16);
    }

    pub(super) fn first_child(&self, node: NodeId) -> Option<NodeId> {
        let last = self.nodes[node.index()].last_child.linked()?;
        Some(self.nodes[last.index()].next)
    }

    pub(super) fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        let Node { parent, next, .. } = self.nodes[node.linked()?.index()];
        (self.nodes[parent.index()].last_child != node).then_some(next)
    }

    /// Makes a node the last child of its parent.
    fn link(&mut self, child: NodeId) {
        let parent = self.nodes[child.index()].parent;
        let last = std::mem::replace(&mut self.nodes[parent.index()].last_child, child);
        self.nodes[child.index()].next = match last.linked() {
            Some(last) => std::mem::replace(&mut self.nodes[last.index()].next, child),
            None => child,
        };
    }

    fn relink(&mut self, parent: NodeId, children: Vec<NodeId>) {
        self.nodes[parent.index()].last_child = NodeId::ROOT;
        children.into_iter().for_each(|child| self.link(child));
    }
}
