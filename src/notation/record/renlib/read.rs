//! Reading a library.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::*;
use crate::notation::encoding::detect;
use crate::notation::record::draft::{Body, Draft, Family, MAX_TREE};
use crate::notation::record::{Fault, Parsed};
use crate::notation::{Charset, GameTree, NodeId, Note};
use crate::rules::{Color, Move, Point, Rules};

const CENTRE: u8 = 0x78;

/// One node as the file has it.
struct Item<'a> {
    /// `None` for the root or a pass.
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// The records of a file, up to the one that closes the tree.
struct Items<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// How many lines are still to end.
    open: usize,
}

impl<'a> Items<'a> {
    fn new(bytes: &'a [u8]) -> Items<'a> {
        let offset = if has_header(bytes) { HEADER_LENGTH } else { 0 };
        Items {
            bytes,
            offset,
            open: 1,
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.offset..).unwrap_or_default()
    }

    fn pair(&mut self) -> Option<[u8; 2]> {
        let pair = *self.rest().first_chunk()?;
        self.offset += 2;
        Some(pair)
    }

    /// A text up to and including the byte that `is_last` finds. It is padded to an even length.
    fn text(&mut self, is_last: impl Fn(&u8) -> bool) -> Option<&'a [u8]> {
        let rest = self.rest();
        let text = &rest[..=rest.iter().position(is_last)?];
        self.offset += text.len().next_multiple_of(2);
        Some(text.strip_suffix(b"\0").unwrap_or(text))
    }

    /// The comment and the label that follow these flags.
    fn texts(&mut self, flags: u8) -> Option<(&'a [u8], &'a [u8])> {
        let has_label = flags & HAS_EXTENSION != 0 && self.pair()?[1] & HAS_LABEL != 0;
        let comment = if flags & HAS_OLD_COMMENT != 0 {
            self.text(|byte| !byte.is_ascii())?
        } else if flags & HAS_COMMENT != 0 {
            self.text(|&byte| byte == 0)?
        } else {
            &[]
        };
        let label = match has_label {
            true => self.text(|&byte| byte == 0)?,
            false => &[],
        };
        Some((comment, label))
    }

    fn next(&mut self) -> Parsed<'static, Option<Item<'a>>> {
        let start = self.offset;
        let fault = |cause: &str| Fault::new("", format!("byte {start}: {cause}")).spoiling();
        let Some([code, flags]) = (self.open > 0).then(|| self.pair()).flatten() else {
            return Ok(None);
        };
        let (row, column) = (usize::from(code / 16), usize::from(code % 16));
        if code != 0 && (column == 0 || row == SIDE) {
            return Err(fault(&format!("{code:#04x} is no point of a RenLib board")));
        }
        let texts = self.texts(flags);
        let (comment, label) = texts.ok_or_else(|| fault("the library ends inside this move"))?;
        self.open += usize::from(flags & HAS_SIBLING != 0);
        self.open -= usize::from(flags & IS_LEAF != 0);
        Ok(Some(Item {
            point: (code != 0).then(|| Point::at(column - 1, SIDE - 1 - row)),
            flags,
            comment,
            label,
        }))
    }
}

pub(in crate::notation::record) fn has_header(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// The oldest libraries start with the centre. Only one that ends where its tree does is taken.
pub(in crate::notation::record) fn fits_without_header(bytes: &[u8]) -> bool {
    if bytes.first() != Some(&CENTRE) || bytes.len() <= 2 {
        return false;
    }
    let mut items = Items::new(bytes);
    while let Ok(Some(_)) = items.next() {}
    items.open == 0 && items.rest().is_empty()
}

/// The writer's code page, which the file does not name. The pass also checks every record.
fn survey(bytes: &[u8]) -> Parsed<'static, &'static Encoding> {
    let (mut items, mut sample, mut size) = (Items::new(bytes), Vec::new(), 0);
    while let Some(item) = items.next()? {
        size += 1 + usize::from(!item.comment.is_empty()) + usize::from(!item.label.is_empty());
        if size > MAX_TREE {
            let cause = format!("a tree may have at most {MAX_TREE} nodes and notes");
            return Err(Fault::new("", cause).spoiling());
        }
        let is_old = item.flags & HAS_OLD_COMMENT != 0;
        for text in [if is_old { &[] } else { item.comment }, item.label] {
            if !text.is_ascii() {
                sample.extend(text.iter().chain(b"\n"));
            }
        }
    }
    Ok(detect(&sample))
}

fn comment<'a>(item: &Item<'a>, encoding: &'static Encoding) -> Cow<'a, str> {
    let text = if item.flags & HAS_OLD_COMMENT != 0 {
        // Seven bits, in the Swedish variant of ASCII.
        let letter = |&byte: &u8| match byte & 0x7f {
            b'}' => 'å',
            b'{' => 'ä',
            b'|' => 'ö',
            b']' => 'Å',
            b'[' => 'Ä',
            b'\\' => 'Ö',
            byte => char::from(byte),
        };
        item.comment.iter().map(letter).collect()
    } else {
        encoding.decode_without_bom_handling(item.comment).0
    };
    match text.contains([TITLE_END, '\r']) {
        true => (text.replace("\r\n", "\n").replace([TITLE_END, '\r'], "\n")).into(),
        false => text,
    }
}

pub(in crate::notation::record) fn read(
    bytes: &[u8],
    charset: Charset,
) -> Parsed<'static, Draft<'static>> {
    let mut draft = Draft::of_five("", SIDE);
    if has_header(bytes) {
        let Some(&[major, minor, ..]) = bytes.get(SIGNATURE.len()..HEADER_LENGTH) else {
            return Err(draft.fault("the library ends inside its header").spoiling());
        };
        if [major, minor] > VERSION {
            let cause =
                format!("RenLib's format {major}.{minor} is newer than 3.4, the last known");
            return Err(draft.fault(cause).spoiling());
        }
    }
    let encoding = charset.unwrap_or(survey(bytes)?);
    let (mut items, mut tree) = (Items::new(bytes), GameTree::new(Rules::GOMOKU));
    // A node, and the colour to play after it.
    let (mut current, mut forks) = ((NodeId::ROOT, Color::Black), Vec::new());
    let mut is_first = true;
    while let Some(item) = items.next()? {
        let ((parent, color), point) = (current, item.point);
        let is_root = std::mem::take(&mut is_first) && point.is_none();
        if item.flags & HAS_SIBLING != 0 {
            forks.push(current);
        }
        if !is_root && item.flags & IS_NO_MOVE == 0 {
            current = (tree.add_child(parent, Some(Move { color, point })), !color);
            if point.is_none() {
                draft.family = Family::FiveWithPasses;
            }
        }
        if item.flags & IS_MARKED != 0 {
            tree.set_bookmarked(current.0, true);
        }
        if !item.comment.is_empty() {
            match comment(&item, encoding).trim() {
                "" => {}
                text => tree.add_note(current.0, Note::Comment(text)),
            }
        }
        if let Some(point) = point.filter(|_| !item.label.is_empty()) {
            let text = encoding.decode_without_bom_handling(item.label).0;
            tree.add_note(parent, Note::Label(point, &text));
        }
        if item.flags & IS_LEAF != 0 {
            current = forks.pop().unwrap_or(current);
        }
    }
    if items.open > 0 && !is_first {
        draft.may_be_cut("the library stops before its last variation");
    } else if let extra @ 2.. = items.rest().len() {
        let warning = format!("{extra} bytes after the end of the library were not read");
        draft.warnings.push(warning);
    }
    draft.body = Body::Tree(Box::new(tree));
    Ok(draft)
}
