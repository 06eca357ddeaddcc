//! A review's remark on a turn, and finding it again in a comment that a person has added to.

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{alphanumeric1, digit1};
use nom::combinator::{opt, recognize};
use nom::multi::many_till;
use nom::{IResult, Parser};

use super::{Mark, TurnReview, percent};
use crate::engine::Verdict;
use crate::notation::move_words;

/// Starts the remark in a comment.
const SIGNATURE: &str = "inarow: ";
const LAST_EVEN: &str = " The game was last even before this turn.";

impl TurnReview {
    /// What happened, in sentences. [`remark`] must read whatever a release has written here.
    pub(super) fn remark(&self) -> String {
        let (color, best) = (self.color(), move_words(&self.best));
        let (before, after) = (percent(self.before), percent(self.after));
        let Some(mark) = self.mark else {
            return format!("{color}'s win rate is {after}.");
        };
        let better = match self.verdict {
            Some(Verdict::Win(1)) => format!("{best} would have won at once"),
            Some(Verdict::Win(turns)) => format!("{best} would have won within {turns} turns"),
            Some(Verdict::Draw) => format!("{best} would have held a draw"),
            _ => format!("{best} was better"),
        };
        let article = if mark == Mark::Inaccuracy { "An" } else { "A" };
        let what = mark.words();
        format!("{article} {what}: {color}'s win rate went from {before} to {after}. {better}.")
    }
}

/// A signed remark.
fn remark(text: &str) -> IResult<&str, &str> {
    let whose = || (alt((tag("Black"), tag("White"))), tag("'s win rate "));
    let plain = (whose(), tag("is "), digit1, tag("%."));
    let mark = take_while1(|c: char| c.is_ascii_alphabetic() || c == ' ');
    let drop = (tag("went from "), digit1, tag("% to "), digit1, tag("%. "));
    let within = recognize((tag("would have won within "), digit1, tag(" turns.")));
    let outcome = alt((
        tag("was better."),
        tag("would have held a draw."),
        tag("would have won at once."),
        within,
    ));
    let better = many_till((alphanumeric1, tag(" ")), outcome);
    let marked = (mark, tag(": "), whose(), drop, better);
    let sentences = alt((recognize(plain), recognize(marked)));
    recognize((tag(SIGNATURE), sentences, opt(tag(LAST_EVEN)))).parse(text)
}

fn place_of_remark(comment: &str) -> Option<Range<usize>> {
    let mut starts = comment.match_indices(SIGNATURE).map(|(start, _)| start);
    starts.find_map(|start| Some(start..start + remark(&comment[start..]).ok()?.1.len()))
}

/// `comment` with the remark on `turn` in place of an earlier review's, or else on a last line.
pub(super) fn with_remark(comment: &str, turn: &TurnReview, is_last_even: bool) -> String {
    let last_even = if is_last_even { LAST_EVEN } else { "" };
    let (new, mut text) = (
        format!("{SIGNATURE}{}{last_even}", turn.remark()),
        comment.to_owned(),
    );
    match place_of_remark(comment) {
        Some(old) => text.replace_range(old, &new),
        None if comment.is_empty() => text = new,
        None => text = format!("{comment}\n{new}"),
    }
    text
}

/// The part of `comment` that a review wrote.
pub(in crate::study) fn remark_in(comment: &str) -> &str {
    &comment[place_of_remark(comment).unwrap_or_default()]
}

/// Whether `comment` has text that no review wrote.
pub(super) fn has_own_text(comment: &str) -> bool {
    let remark = place_of_remark(comment).unwrap_or_default();
    let own = [&comment[..remark.start], &comment[remark.end..]];
    own.iter().any(|text| !text.trim().is_empty())
}
