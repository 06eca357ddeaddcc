//! Writing SGF that Go programs open: `GM[1]`, a square board and one stone a node.

use std::collections::HashMap;
use std::io::{self, Write};

use super::syntax::mend;
use super::{FOREIGN_RULES, MARKS, SETUPS, VERSION, VERSION_PROPERTY, ruleset};
use crate::notation::text::sgf_escaped;
use crate::notation::{GameTree, NodeId, Note};
use crate::rules::{Color, Point};

const NODES_A_LINE: usize = 12;

impl GameTree {
    /// The tree as SGF, with no final newline and no blank line, so that it fits a GTP reply.
    ///
    /// A rectangle is padded to a square, at the top or the right, since GoGui opens no
    /// other board; `RU` holds its true size. A game that is only [a guess](GameTree::choices) is
    /// not written.
    pub fn to_sgf(&self) -> String {
        let mut bytes = Vec::new();
        write(self, &mut bytes).expect("memory takes any write");
        String::from_utf8(bytes).expect("only text was written")
    }
}

/// Writes [`GameTree::to_sgf`].
pub(in crate::notation::record) fn write(tree: &GameTree, out: &mut impl Write) -> io::Result<()> {
    write_heading(tree, out)?;
    let root = NodeId::ROOT;
    for line in [info(tree) + &notes(tree, root), setup(tree, root)] {
        if !line.is_empty() {
            write!(out, "\n{line}")?;
        }
    }
    // Whether a node has siblings, and so is in brackets.
    let is_variation = |node| {
        let first = tree
            .parent(node)
            .and_then(|parent| tree.first_child(parent));
        first.is_some_and(|first| tree.next_sibling(first).is_some())
    };
    let mut on_line = 0;
    for node in tree.nodes().skip(1) {
        if is_variation(node) {
            out.write_all(b"\n(")?;
            on_line = 0;
        } else if on_line % NODES_A_LINE == 0 {
            out.write_all(b"\n")?;
        }
        on_line += 1;
        write_node(tree, node, out)?;
        let mut finished = tree.first_child(node).is_none().then_some(node);
        while let Some(node) = finished {
            if is_variation(node) {
                out.write_all(b")")?;
            }
            finished = tree
                .parent(node)
                .filter(|_| tree.next_sibling(node).is_none());
        }
    }
    out.write_all(b")")
}

/// States the game and the board, as far as they are more than a guess.
fn write_heading(tree: &GameTree, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = (tree.rules().width(), tree.rules().height());
    let has_board = tree.choices().iter().all(|rules| rules.width() == width);
    let (go, version) = (
        if has_board { "GM[1]" } else { "" },
        env!("CARGO_PKG_VERSION"),
    );
    write!(
        out,
        "(;FF[4]{go}CA[UTF-8]AP[inarow:{version}]{VERSION_PROPERTY}[{VERSION}]"
    )?;
    if tree.choices().is_empty() {
        return write!(out, "SZ[{}]RU[{}]", rows(tree), ruleset::text_of(tree));
    }
    match has_board {
        true if width == height => write!(out, "SZ[{width}]")?,
        true => write!(out, "SZ[{width}:{height}]")?,
        false => {}
    }
    let stated = tree.stated_rules().map(mend);
    stated.map_or(Ok(()), |text| write!(out, "RU[{text}]"))
}

fn write_node(tree: &GameTree, node: NodeId, out: &mut impl Write) -> io::Result<()> {
    let is_plain = tree.notes(node).next().is_none() && !tree.is_bookmarked(node);
    out.write_all(b";")?;
    if !is_plain {
        out.write_all(setup(tree, node).as_bytes())?;
    }
    if let Some(played) = tree.played(node) {
        out.write_all(&[initial(played.color) as u8, b'['])?;
        if let Some(point) = played.point {
            out.write_all(&letters(tree, point))?;
        }
        out.write_all(b"]")?;
    }
    if !is_plain {
        out.write_all(notes(tree, node).as_bytes())?;
    }
    Ok(())
}

/// The rows of the board in the file. Without our `RU` a rectangle cannot be padded.
fn rows(tree: &GameTree) -> usize {
    let rules = tree.rules();
    match tree.choices() {
        [] => rules.width().max(rules.height()),
        _ => rules.height(),
    }
}

fn letters(tree: &GameTree, point: Point) -> [u8; 2] {
    [point.x(), rows(tree) - 1 - point.y()].map(|index| b'a' + index as u8)
}

fn point_text(tree: &GameTree, point: Point) -> String {
    letters(tree, point).map(char::from).iter().collect()
}

fn initial(color: Color) -> char {
    ['B', 'W'][color]
}

/// Properties from escaped values. Those of one name go together, where the first stood.
fn properties(mut values: Vec<(&str, String)>) -> String {
    let mut places = HashMap::new();
    for (place, &(name, _)) in values.iter().enumerate() {
        places.entry(name).or_insert(place);
    }
    values.sort_by_key(|(name, _)| places[name]);
    let mut text = String::new();
    for group in values.chunk_by(|a, b| a.0 == b.0) {
        text += group[0].0;
        text.extend(group.iter().flat_map(|(_, value)| ["[", value, "]"]));
    }
    text
}

fn info(tree: &GameTree) -> String {
    let info = &tree.info;
    let result = info.result.map(|result| result.to_string());
    let lines = [
        ("PB", &info.black),
        ("PW", &info.white),
        ("RE", &result.unwrap_or_default()),
        ("EV", &info.event),
        ("DT", &info.date),
    ];
    let lines = lines.map(|(name, text)| (name, sgf_escaped(&text.replace('\n', " "))));
    let values = lines
        .into_iter()
        .chain([("GC", sgf_escaped(&info.comment))]);
    properties(values.filter(|(_, value)| !value.is_empty()).collect())
}

fn setup(tree: &GameTree, node: NodeId) -> String {
    let (setup, mut values) = (tree.setup(node), Vec::new());
    for (name, color) in SETUPS {
        let changes = setup.changes.iter().filter(|change| change.1 == color);
        values.extend(changes.map(|&(point, _)| (name, point_text(tree, point))));
    }
    values.extend(setup.to_play.map(|color| ("PL", initial(color).into())));
    properties(values)
}

fn notes(tree: &GameTree, node: NodeId) -> String {
    let point = |point| point_text(tree, point);
    let comment = Some(sgf_escaped(&tree.comment(node))).filter(|text| !text.is_empty());
    let mut values = Vec::from_iter(comment.map(|text| ("C", text)));
    values.extend(tree.is_bookmarked(node).then(|| ("HO", "1".to_owned())));
    let is_root = node == NodeId::ROOT;
    values.extend(tree.notes(node).filter_map(|note| match note {
        Note::Label(at, text) => {
            let text = sgf_escaped(&text.replace('\n', " ")).replace(':', "\\:");
            Some(("LB", format!("{}:{text}", point(at))))
        }
        Note::Mark(at, shape) => {
            let (name, _) = MARKS.iter().find(|(_, known)| *known == shape)?;
            Some((*name, point(at)))
        }
        Note::Other("RU", text) => {
            let is_written = is_root && !(tree.choices().is_empty() && ruleset::is_foreign(text));
            (!is_written).then(|| (FOREIGN_RULES, mend(text)))
        }
        Note::Other("", _) => None,
        Note::Other("RE", _) if is_root && tree.info.result.is_some() => None,
        Note::Other(name, value) => Some((name, mend(value))),
        Note::Comment(_) | Note::Setup(..) | Note::ToPlay(_) => None,
    }));
    properties(values)
}
