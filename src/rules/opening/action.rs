//! The words of an opening: its players, their actions, and why one is refused.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

use serde::{Deserialize, Serialize};

use super::OpeningRule;
use crate::rules::Point;

/// One of the two who play, whatever colour it has. A two-element array can be indexed by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    /// It begins, and is Black until colours change hands.
    #[default]
    First,
    /// The other.
    Second,
}

impl Player {
    /// Both, the first first.
    pub const BOTH: [Player; 2] = [Player::First, Player::Second];

    /// `first` or `second`.
    pub const fn name(self) -> &'static str {
        match self {
            Player::First => "first",
            Player::Second => "second",
        }
    }
}

impl Not for Player {
    type Output = Player;

    fn not(self) -> Player {
        [Player::Second, Player::First][self]
    }
}

impl<T> Index<Player> for [T; 2] {
    type Output = T;

    fn index(&self, player: Player) -> &T {
        &self[player as usize]
    }
}

impl<T> IndexMut<Player> for [T; 2] {
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self[player as usize]
    }
}

/// All that a player does at one step of an opening. It prints as GTP's `opening_play` takes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Places stones of alternating colours, and may declare the number of fifth moves.
    /// It declines any swap.
    Place(Vec<Point>, Option<usize>),
    /// Takes the colour that does not place the next stone.
    Swap,
    /// Declines a swap, where there is no stone to place.
    Keep,
    /// Offers fifth moves for Black. It declines any swap.
    Offer(Vec<Point>),
    /// Keeps one of the offers as stone 5.
    Pick(Point),
}

impl Action {
    /// The stones that it puts on the board.
    pub fn stones(&self) -> &[Point] {
        match self {
            Action::Place(points, _) => points,
            Action::Pick(point) => std::slice::from_ref(point),
            Action::Swap | Action::Keep | Action::Offer(_) => &[],
        }
    }

    /// Whether an ordinary move says all that it does.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Action::Place(points, None) if points.len() == 1)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, points) = match self {
            Action::Place(points, _) => ("place", &points[..]),
            Action::Swap => ("swap", &[][..]),
            Action::Keep => ("keep", &[][..]),
            Action::Offer(points) => ("offer", &points[..]),
            Action::Pick(_) => ("pick", self.stones()),
        };
        f.write_str(word)?;
        points.iter().try_for_each(|point| write!(f, " {point}"))?;
        match self {
            Action::Place(_, Some(count)) => write!(f, " declare {count}"),
            _ => Ok(()),
        }
    }
}

/// A kind of [`Action`] that is open to a player. It prints as a phrase: `place 3 stones`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// [`Action::Swap`].
    Swap,
    /// [`Action::Keep`].
    Keep,
    /// Placing this many stones and, if a number is given, declaring from 1 to that number.
    Place(usize, Option<usize>),
    /// Offering this many points.
    Offer(usize),
    /// [`Action::Pick`].
    Pick,
}

impl Choice {
    /// The word that its actions start with.
    pub const fn word(self) -> &'static str {
        match self {
            Choice::Swap => "swap",
            Choice::Keep => "keep",
            Choice::Place(..) => "place",
            Choice::Offer(_) => "offer",
            Choice::Pick => "pick",
        }
    }

    pub(super) fn admits(self, action: &Action) -> bool {
        match (self, action) {
            (Choice::Place(count, most), Action::Place(points, declared)) => {
                let is_in_range = |(count, most)| (1..=most).contains(&count);
                points.len() == count && (declared.zip(most)).map_or(*declared == most, is_in_range)
            }
            (Choice::Offer(count), Action::Offer(points)) => points.len() == count,
            (Choice::Swap, Action::Swap)
            | (Choice::Keep, Action::Keep)
            | (Choice::Pick, Action::Pick(_)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let s = |count: usize| if count == 1 { "" } else { "s" };
        match *self {
            Choice::Swap | Choice::Keep => f.write_str(self.word()),
            Choice::Place(count, None) => write!(f, "place {count} stone{}", s(count)),
            Choice::Place(count, Some(most)) => {
                write!(f, "{} and declare 1 to {most}", Choice::Place(count, None))
            }
            Choice::Offer(count) => write!(f, "offer {count} fifth move{}", s(count)),
            Choice::Pick => f.write_str("pick one of the offers"),
        }
    }
}

fn alternatives(choices: &[Choice]) -> String {
    let phrases: Vec<String> = choices.iter().map(Choice::to_string).collect();
    phrases.join(", or ")
}

/// Why an opening rule refuses something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// The rule is not for this game.
    #[error("{0} needs five or more in a row, one stone a turn and a board of at least 9x9")]
    Unfit(OpeningRule),
    /// The opening is over, or the game has none.
    #[error("no opening is in progress")]
    Done,
    /// This player must do one of these things instead.
    #[error("the {} player must {}", .0.name(), alternatives(.1))]
    Expected(Player, Vec<Choice>),
    /// The stone of this number may not be there, and the text says where it may.
    #[error("stone {0} must be {1}")]
    Area(usize, String),
    /// The point is offered more than once.
    #[error("{0} is offered twice")]
    Repeated(Point),
    /// These offers make the same shape.
    #[error("{0} and {1} are symmetric")]
    Symmetric(Point, Point),
    /// The point was not offered.
    #[error("{0} is not one of the offers")]
    NotOffered(Point),
}
