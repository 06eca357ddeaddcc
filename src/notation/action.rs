//! Opening rules and their actions as words.

use super::{VertexError, parse_vertex, quoted};
use crate::rules::{Action, Area, Choice, Game, OpeningRule};

/// Why a text is no action or opening rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningTextError {
    /// It has none of the forms of an action.
    #[error(
        "{} is not an action: use place V... [declare N], swap, keep, offer V... or pick V",
        quoted(.0)
    )]
    Action(String),
    /// No rule has this name.
    #[error("unknown opening rule {}: use {}", quoted(.0), opening_rule_names())]
    Rule(String),
    /// A word in the place of a vertex is none.
    #[error(transparent)]
    Vertex(#[from] VertexError),
}

/// The names that [`parse_opening_rule`] reads, for help texts and errors.
pub(crate) fn opening_rule_names() -> String {
    let names: Vec<&str> = OpeningRule::all().map(OpeningRule::name).collect();
    names.join(", ")
}

/// Reads an [`OpeningRule::name`], in any letter case.
pub fn parse_opening_rule(text: &str) -> Result<OpeningRule, OpeningTextError> {
    let found = OpeningRule::all().find(|rule| rule.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| OpeningTextError::Rule(text.to_owned()))
}

/// Renju's opening rules, with those that cannot be played here.
const RENJU_RULES: [&str; 7] = [
    "rif",
    "sakata",
    "yamaguchi",
    "tarannikov",
    "taraguchi",
    "jonsson",
    "soosyrv",
];

/// An opening rule, as a record's free text names it.
pub(super) struct NamedOpening<'a> {
    pub(super) word: &'a str,
    pub(super) is_renju: bool,
    /// `None` for one that cannot be played here.
    pub(super) rule: Option<OpeningRule>,
}

impl NamedOpening<'_> {
    /// The first word of `text` that names a rule, as `Soosyrv-8` and `Swap2` do.
    pub(super) fn find(text: &str) -> Option<NamedOpening<'_>> {
        fn stem(word: &str) -> &str {
            word.trim_end_matches(|c: char| !c.is_alphabetic())
        }
        let plain = |word: &str| word.replace('-', "").to_ascii_lowercase();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let mut affirmed = words.take_while(|word| !word.eq_ignore_ascii_case("no"));
        affirmed.find_map(|word| {
            let name = plain(word);
            let is_called =
                |rule: &OpeningRule| plain(rule.name()) == name || stem(rule.name()) == name;
            let rule = OpeningRule::all().skip(1).find(is_called);
            let is_renju = RENJU_RULES.contains(&stem(&name));
            (is_renju || rule.is_some()).then_some(NamedOpening {
                word,
                is_renju,
                rule,
            })
        })
    }

    /// How many stones are always placed under it.
    pub(super) fn stones(&self) -> usize {
        match self.rule {
            _ if self.is_renju => 5,
            Some(OpeningRule::Swap1) => 1,
            _ => 3,
        }
    }
}

/// Reads an action as it prints, in any letter case.
pub fn parse_action(text: &str) -> Result<Action, OpeningTextError> {
    let (lower, unknown) = (text.to_ascii_lowercase(), || {
        OpeningTextError::Action(text.into())
    });
    let words: Vec<&str> = lower.split_whitespace().collect();
    let points =
        |words: &[&str]| -> Result<Vec<_>, _> { words.iter().map(|w| parse_vertex(w)).collect() };
    Ok(match &words[..] {
        ["swap"] => Action::Swap,
        ["keep"] => Action::Keep,
        ["pick", vertex] => Action::Pick(parse_vertex(vertex)?),
        ["place" | "offer"] | ["place", .., "declare"] => return Err(unknown()),
        ["place", stones @ .., "declare", count] => {
            Action::Place(points(stones)?, Some(count.parse().map_err(|_| unknown())?))
        }
        ["place", stones @ ..] => Action::Place(points(stones)?, None),
        ["offer", offers @ ..] => Action::Offer(points(offers)?),
        _ => return Err(unknown()),
    })
}

/// What a choice means in this game, for a person: `swap to take Black`.
pub(crate) fn choice_text(game: &Game, choice: Choice) -> String {
    let (position, color) = (game.position(), game.position().to_move());
    let first = position.stone_count();
    match choice {
        Choice::Swap => format!("swap to take {}", !color),
        Choice::Keep => format!("keep {color}"),
        Choice::Offer(1) | Choice::Pick => choice.to_string(),
        Choice::Offer(_) => format!("{choice} for Black, no two symmetric"),
        Choice::Place(count, most) => {
            let stone = |index| match (game.rules().turn_at(index).0, game.opening().area(index)) {
                (color, Area::Anywhere) => color.to_string(),
                (color, area) => format!("{color} {area}"),
            };
            let stones: Vec<String> = (first..first + count).map(stone).collect();
            let declare = most.map(|most| format!(" and declare 1 to {most} fifth moves"));
            let place = Choice::Place(count, None);
            format!(
                "{place} ({}){}",
                stones.join(", "),
                declare.unwrap_or_default()
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_read_back_and_malformed_ones_are_refused() {
        for text in [
            "swap",
            "keep",
            "pick G7",
            "offer G7 H7",
            "place H8 H9 H7 declare 2",
        ] {
            assert_eq!(
                parse_action(&text.to_uppercase()).unwrap().to_string(),
                text
            );
        }
        for text in [
            "",
            "swap now",
            "pick",
            "pick A1 A2",
            "place",
            "place I8",
            "place A1 declare -1",
        ] {
            assert!(parse_action(text).is_err(), "{text}");
        }
    }
}
