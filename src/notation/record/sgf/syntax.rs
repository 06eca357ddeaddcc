//! SGF's grammar: where a tree starts, its tokens, and the escapes in its values.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n};
use nom::character::complete::{alpha1, alphanumeric1, char, multispace1, one_of};
use nom::combinator::{eof, peek, recognize};
use nom::sequence::terminated;
use nom::{IResult, Offset, Parser};

use crate::notation::record::{Fault, Parsed};
use crate::notation::{Charset, quoted};

/// One value of a property. A property with several values gives one of these for each.
#[derive(Clone)]
pub(super) struct Property<'a> {
    pub(super) name: Cow<'a, str>,
    /// Still escaped.
    pub(super) value: &'a str,
}

pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    Property(Property<'a>),
}

/// The character set that `CA` names.
pub(in crate::notation::record) fn declared_charset(bytes: &[u8]) -> Charset {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    // A label that can be read as ASCII is not in UTF-16.
    let named = Encoding::for_label_no_replacement(label).filter(|e| e.is_ascii_compatible())?;
    // Editors leave the label as it is when they convert a file.
    Some(str::from_utf8(bytes).map_or(named, |_| UTF_8))
}

fn blank(input: &str) -> IResult<&str, &str, ()> {
    take_while(char::is_whitespace).parse(input)
}

/// The text after the value that `input` starts with, and the value. People leave the `]` of a
/// pair of brackets in a text unescaped, so that one ends the value only where SGF goes on.
fn value(input: &str) -> Option<(&str, &str)> {
    let (inside, mut open) = (input.strip_prefix('[')?, 0_usize);
    let mut bytes = inside.bytes().enumerate();
    loop {
        match bytes.next()? {
            (_, b'\\') => drop(bytes.next()),
            (_, b'[') => open += 1,
            (end, b']') if open == 0 || goes_on(&inside[end + 1..]) => {
                return Some((&inside[end + 1..], &inside[..end]));
            }
            (_, b']') => open -= 1,
            _ => {}
        }
    }
}

/// Whether a text is what may follow a value.
fn goes_on(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ';' || c == '(');
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let is_property = after_name.starts_with('[') && !text.starts_with(char::is_lowercase);
    is_property || text.is_empty() || text.starts_with(')') || lone_name(text).is_ok()
}

/// A name with no value, as in `GN;`, which says nothing.
fn lone_name(input: &str) -> IResult<&str, &str, ()> {
    let capitals = take_while_m_n(1, 2, |c: char| c.is_ascii_uppercase());
    let next = alt((
        (blank, one_of(";()")).map(drop),
        (multispace1, name).map(drop),
    ));
    terminated(capitals, peek(next)).parse(input)
}

/// Renju programs write `5A`, so a name may have digits.
fn name(input: &str) -> IResult<&str, &str, ()> {
    terminated(alphanumeric1, peek((blank, char('[')))).parse(input)
}

/// Old files pad names with small letters (`AddBlack`), and a few have no capitals at all.
fn normal_name(name: &str) -> Cow<'_, str> {
    // Each value carries a copy, so a long name would multiply.
    const LONGEST: usize = 32;
    let is_small = |c: &char| c.is_ascii_lowercase();
    if !name.chars().any(|c| is_small(&c)) {
        name[..name.len().min(LONGEST)].into()
    } else if name.contains(|c: char| c.is_ascii_uppercase()) {
        name.chars()
            .filter(|c| !is_small(c))
            .take(LONGEST)
            .collect()
    } else {
        name[..name.len().min(LONGEST)].to_ascii_uppercase().into()
    }
}

/// Where the first tree starts. Brackets and winks in the text before it do not count.
pub(in crate::notation::record) fn find(text: &str) -> Option<usize> {
    let starts_tree = |input| {
        let property = (name, blank, char('[')).map(drop);
        let next = alt((
            property,
            (lone_name, blank, alt((name, recognize(one_of(";("))))).map(drop),
            one_of(";(").map(drop),
            (alt((alpha1, blank)), eof).map(drop),
        ));
        let with_node = (char(';'), blank, next).map(drop);
        // Some writers leave out the root's semicolon.
        let without =
            name.map_opt(|name| ["FF", "GM", "SZ", "CA", "AP"].contains(&name).then_some(()));
        (char('('), blank, alt((with_node, without)))
            .parse(input)
            .is_ok()
    };
    let mut starts = text.match_indices('(').map(|(start, _)| start);
    let empty_tree = || (text.trim() == "(;)").then(|| text.offset(text.trim()));
    starts
        .find(|&start| starts_tree(&text[start..]))
        .or_else(empty_tree)
}

/// Where a line of moves with no tree around it starts, as NCTU6 writes them.
pub(in crate::notation::record) fn find_bare(text: &str) -> Option<usize> {
    let starts_moves = |line: &&str| [";B[", "B["].iter().any(|start| line.starts_with(start));
    let line = text.lines().map(str::trim_start).find(starts_moves)?;
    Some(text.offset(line))
}

/// Whether a text is whole trees, with nothing around them.
pub(in crate::notation::record) fn is_all(mut text: &str) -> bool {
    while text.trim_start().starts_with('(') {
        let mut tokens = Tokens::new(text.trim_start());
        while let Ok(Some(_)) = tokens.next() {}
        if !tokens.is_over {
            return false;
        }
        text = tokens.rest;
    }
    text.trim().is_empty()
}

/// The tokens of the tree at the start of a text. A count replaces recursion, so any depth is safe.
pub(super) struct Tokens<'a> {
    /// What is still unread; at the end, the text after the tree.
    pub(super) rest: &'a str,
    depth: usize,
    is_bare: bool,
    is_over: bool,
    /// The property whose values are being read, as written and in its normal form.
    name: Option<(&'a str, Cow<'a, str>)>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Tokens<'a> {
        Tokens {
            rest: text,
            depth: 0,
            is_bare: !text.starts_with('('),
            is_over: false,
            name: None,
        }
    }

    pub(super) fn next(&mut self) -> Parsed<'a, Option<Token<'a>>> {
        if self.is_over {
            return Ok(None);
        }
        self.rest = self.rest.trim_start();
        while let Ok((after, _)) = lone_name(self.rest) {
            (self.rest, self.name) = (after.trim_start(), None);
        }
        let token = match self.rest.bytes().next() {
            Some(b';') => Token::Node,
            Some(b'(') => {
                self.depth += 1;
                Token::Open
            }
            Some(b')') if self.depth > 0 => {
                self.depth -= 1;
                self.is_over = self.depth == 0 && !self.is_bare;
                Token::Close
            }
            Some(_) => return self.property().map(|found| Some(Token::Property(found))),
            None if self.is_bare && self.depth == 0 => return Ok(None),
            None => {
                let cause = "the file ends before the record's closing ')'";
                return Err(Fault::new(self.rest, cause));
            }
        };
        (self.rest, self.name) = (&self.rest[1..], None);
        Ok(Some(token))
    }

    fn property(&mut self) -> Parsed<'a, Property<'a>> {
        if let Ok((after, written)) = name(self.rest) {
            (self.rest, self.name) = (after.trim_start(), Some((written, normal_name(written))));
        }
        let Some((written, name)) = self.name.clone().filter(|_| self.rest.starts_with('[')) else {
            let found = quoted(self.rest);
            let cause = format!("expected a property such as B[hh], found {found}");
            return Err(Fault::new(self.rest, cause));
        };
        let unclosed = || Fault::new(written, format!("the file ends inside the value of {name}"));
        let (after, value) = value(self.rest).ok_or_else(unclosed)?;
        self.rest = after;
        Ok(Property { name, value })
    }
}

/// A value that is said to be escaped already, with only what would break the file changed.
pub(super) fn mend(value: &str) -> String {
    let mut mended = String::with_capacity(value.len());
    let (mut is_escaped, mut is_blank_line) = (false, false);
    for c in value.chars() {
        match c {
            ']' if !is_escaped => mended.push('\\'),
            '\n' if is_blank_line => mended += "\\ ",
            _ => {}
        }
        mended.push(if c.is_control() && c != '\n' { ' ' } else { c });
        is_escaped = c == '\\' && !is_escaped;
        is_blank_line = c == '\n' || (is_blank_line && (c.is_whitespace() || c.is_control()));
    }
    mended.extend(is_escaped.then_some('\\'));
    mended
}

/// A value's text: escapes and soft line breaks removed, and no space at the ends of lines.
pub(super) fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.extend(chars.next().filter(|&next| next != '\n')),
            _ => text.push(c),
        }
    }
    let lines = text.trim().lines().flat_map(|line| ["\n", line.trim_end()]);
    lines.skip(1).collect()
}
