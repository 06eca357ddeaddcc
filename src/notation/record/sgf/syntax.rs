//! SGF's trees, as the raw properties of the main line.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while};
use nom::character::complete::{alpha1, anychar, char, one_of};
use nom::combinator::{eof, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Offset, Parser};

use crate::notation::quoted;
use crate::notation::record::{Fault, Parsed};

/// The most values on a main line, which bounds the memory that a record can ask for.
const MAX_VALUES: usize = 100_000;

/// One value of a property. A property with several values gives one of these for each.
pub(super) struct Property<'a> {
    /// The node's place on the main line; the root is 1.
    pub(super) node: usize,
    pub(super) name: String,
    /// Still escaped.
    pub(super) value: &'a str,
}

fn blank(input: &str) -> IResult<&str, &str, ()> {
    take_while(char::is_whitespace).parse(input)
}

fn value(input: &str) -> IResult<&str, &str, ()> {
    let piece = alt((is_not("\\]"), recognize((char('\\'), anychar))));
    delimited((blank, char('[')), recognize(many0_count(piece)), char(']')).parse(input)
}

fn name(input: &str) -> IResult<&str, &str, ()> {
    terminated(alpha1, peek((blank, char('[')))).parse(input)
}

/// Old files pad names with small letters (`AddBlack`), and a few have no capitals at all.
fn normal_name(name: &str) -> String {
    let capitals: String = name
        .chars()
        .filter(char::is_ascii_uppercase)
        .take(16)
        .collect();
    match capitals.is_empty() {
        true => name[..name.len().min(16)].to_ascii_uppercase(),
        false => capitals,
    }
}

/// Where the first tree starts. Brackets and winks in the text before it do not count.
pub(in crate::notation::record) fn find(text: &str) -> Option<usize> {
    let starts_tree = |input| {
        let property = (name, blank, char('[')).map(drop);
        let next = alt((
            property,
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

/// Reads one tree, and returns its main line and the text after it.
///
/// The main line takes the first variation at each fork, so it is all that comes
/// before the first `)`. A count therefore replaces recursion, and any depth is safe.
pub(super) fn main_line(text: &str) -> Parsed<'_, (Vec<Property<'_>>, &str)> {
    let is_bare = !text.starts_with('(');
    let (mut properties, mut rest) = (Vec::new(), text);
    let (mut depth, mut node, mut on_main_line) = (0_usize, 0, true);
    loop {
        rest = rest.trim_start();
        if let Ok((after, written)) = name(rest) {
            let name = normal_name(written);
            rest = after;
            while rest.trim_start().starts_with('[') {
                let unclosed =
                    |_| Fault::new(written, format!("the file ends inside the value of {name}"));
                let (after, value) = value(rest).map_err(unclosed)?;
                rest = after;
                if properties.len() == MAX_VALUES {
                    return Err(Fault::new(
                        value,
                        format!("a game may have at most {MAX_VALUES} values"),
                    ));
                }
                if on_main_line {
                    let name = name.clone();
                    properties.push(Property { node, name, value });
                }
            }
            continue;
        }
        match rest.chars().next() {
            Some(';') => node += 1,
            Some('(') => depth += 1,
            Some(')') if depth == 1 && !is_bare => return Ok((properties, &rest[1..])),
            Some(')') if depth > 0 => (depth, on_main_line) = (depth - 1, false),
            None if is_bare && depth == 0 => return Ok((properties, rest)),
            None => {
                return Err(Fault::new(
                    rest,
                    "the file ends before the record's closing ')'",
                ));
            }
            Some(_) => {
                let cause = format!("expected a property such as B[hh], found {}", quoted(rest));
                return Err(Fault::new(rest, cause));
            }
        }
        rest = &rest[1..];
    }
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
