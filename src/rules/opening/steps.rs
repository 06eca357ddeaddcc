//! Every opening rule, as the steps of one state machine.

use std::fmt;
use std::ops::RangeInclusive;

use crate::rules::{Point, Rules};

/// How a game's first stones are placed, and who gets which colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// No rule: the first player is Black and plays anywhere.
    #[default]
    Free,
    /// One player places three stones, and the other chooses a colour.
    Swap,
    /// As [`OpeningRule::Swap`], after one stone.
    Swap1,
    /// As [`OpeningRule::Swap`], or the second player adds two stones and the first chooses.
    Swap2,
    /// Black starts in the centre, and its second stone is outside the central 5x5.
    Pro,
    /// As [`OpeningRule::Pro`], outside the central 7x7.
    LongPro,
    /// One of the 26 openings, a swap, and two fifth moves of which White keeps one.
    Rif,
    /// As [`OpeningRule::Rif`], with the number of fifth moves declared with the opening.
    Yamaguchi,
    /// As [`OpeningRule::Rif`], with that number declared with stone 4, and a second swap.
    Soosyrv8,
    /// A swap after each of five stones, or ten fifth moves in place of the last two swaps.
    Taraguchi10,
}

/// Where a stone may be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    Anywhere,
    /// In the central square of this side.
    Within(usize),
    Outside(usize),
}

impl Area {
    pub(crate) fn contains(self, rules: &Rules, point: Point) -> bool {
        let distance = point.distance(rules.centre());
        match self {
            Area::Anywhere => true,
            Area::Within(side) => distance <= side / 2,
            Area::Outside(side) => distance > side / 2,
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Area::Anywhere => f.write_str("anywhere"),
            Area::Within(1) => f.write_str("on the centre"),
            Area::Within(side) => write!(f, "within the central {side}x{side}"),
            Area::Outside(side) => write!(f, "outside the central {side}x{side}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Swap,
    Keep,
    Place(usize),
    /// Places stones and declares the number of fifth moves.
    Declare(usize),
    Offer,
    Pick,
}

/// What may be done at one step, each with the step that it leads to.
type Step = &'static [(Deed, usize)];

/// The step after the last.
const DONE: usize = usize::MAX;

pub(super) struct Row {
    rule: OpeningRule,
    name: &'static str,
    pub(super) steps: &'static [Step],
    /// For each stone from the first. Later ones, and offers, may be anywhere.
    pub(super) areas: &'static [Area],
    /// How many fifth moves there can be. An offer has as many as were declared, or else the most.
    pub(super) fifths: Option<RangeInclusive<usize>>,
}

use Area::{Anywhere, Outside, Within};
use Deed::{Declare, Keep, Offer, Pick, Place, Swap};

const THREE_SINGLES: &[Step] = &[&[(Place(1), 1)], &[(Place(1), 2)], &[(Place(1), DONE)]];
const LAST_SWAP: Step = &[(Swap, DONE), (Place(1), DONE)];
const NAMED_OPENING: &[Area] = &[Within(1), Within(3), Within(5)];

#[rustfmt::skip]
static TABLE: [Row; 10] = [
    Row { rule: OpeningRule::Free, name: "free", areas: &[], fifths: None, steps: &[] },
    Row { rule: OpeningRule::Swap, name: "swap", areas: &[], fifths: None, steps: &[
        &[(Place(3), 1)],
        LAST_SWAP,
    ] },
    Row { rule: OpeningRule::Swap1, name: "swap1", areas: &[], fifths: None, steps: &[
        &[(Place(1), 1)],
        LAST_SWAP,
    ] },
    Row { rule: OpeningRule::Swap2, name: "swap2", areas: &[], fifths: None, steps: &[
        &[(Place(3), 1)],
        &[(Swap, DONE), (Place(1), DONE), (Place(2), 2)],
        LAST_SWAP,
    ] },
    Row { rule: OpeningRule::Pro, name: "pro", areas: &[Within(1), Anywhere, Outside(5)],
        fifths: None, steps: THREE_SINGLES },
    Row { rule: OpeningRule::LongPro, name: "long-pro", areas: &[Within(1), Anywhere, Outside(7)],
        fifths: None, steps: THREE_SINGLES },
    Row { rule: OpeningRule::Rif, name: "rif", areas: NAMED_OPENING, fifths: Some(2..=2), steps: &[
        &[(Place(3), 1)],
        &[(Swap, 2), (Place(1), 3)],
        &[(Place(1), 3)],
        &[(Offer, 4)],
        &[(Pick, DONE)],
    ] },
    // The rule's text has no largest number. Twelve is the one that game servers use.
    Row { rule: OpeningRule::Yamaguchi, name: "yamaguchi", areas: NAMED_OPENING, fifths: Some(1..=12), steps: &[
        &[(Declare(3), 1)],
        &[(Swap, 2), (Place(1), 3)],
        &[(Place(1), 3)],
        &[(Offer, 4)],
        &[(Pick, DONE)],
    ] },
    Row { rule: OpeningRule::Soosyrv8, name: "soosyrv-8", areas: NAMED_OPENING, fifths: Some(1..=8), steps: &[
        &[(Place(3), 1)],
        &[(Swap, 2), (Declare(1), 3)],
        &[(Declare(1), 3)],
        &[(Swap, 4), (Keep, 4), (Offer, 5)],
        &[(Offer, 5)],
        &[(Pick, DONE)],
    ] },
    Row { rule: OpeningRule::Taraguchi10, name: "taraguchi-10",
        areas: &[Within(1), Within(3), Within(5), Within(7), Within(9)], fifths: Some(1..=10), steps: &[
        &[(Place(1), 1)],
        &[(Swap, 2), (Place(1), 3)],
        &[(Place(1), 3)],
        &[(Swap, 4), (Place(1), 5)],
        &[(Place(1), 5)],
        &[(Swap, 6), (Place(1), 7)],
        &[(Place(1), 7)],
        &[(Swap, 8), (Place(1), 9), (Offer, 10)],
        &[(Place(1), 9)],
        LAST_SWAP,
        &[(Pick, DONE)],
    ] },
];

impl OpeningRule {
    /// Every rule, [`OpeningRule::Free`] first.
    pub fn all() -> impl Iterator<Item = OpeningRule> {
        TABLE.iter().map(|row| row.rule)
    }

    /// The name that options and records use, such as `soosyrv-8`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether the game has room for the rule, and cannot end before the rule does.
    pub fn fits(self, rules: &Rules) -> bool {
        let has_room = rules.width().min(rules.height()) >= 9;
        self == OpeningRule::Free
            || (has_room && rules.k() >= 5 && (rules.p(), rules.q()) == (1, 1))
    }

    /// Whether the players can change colours.
    pub fn has_swap(self) -> bool {
        self.swaps_from(0) > 0
    }

    /// How many chances to swap there must still be, from this step on.
    pub(super) fn swaps_from(self, step: usize) -> usize {
        let edges = self.row().steps.get(step).copied().unwrap_or_default();
        let later = edges.iter().map(|&(_, next)| self.swaps_from(next)).min();
        usize::from(edges.iter().any(|&(deed, _)| deed == Swap)) + later.unwrap_or(0)
    }

    /// The game in which tournaments use the rule.
    pub(crate) fn usual_game(self) -> Rules {
        match self.row().fifths {
            Some(_) => Rules::RENJU,
            None => Rules::GOMOKU_STANDARD,
        }
    }

    pub(super) fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
