//! Pairs of games, and the parts of a match that are made of them.

use std::fmt;
use std::str::FromStr;

use crate::notation::quoted;

/// One of several disjoint parts of a match, each made of whole pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Whether the piece of work with this number, from 1, falls to this part.
    pub(crate) fn takes(self, number: u64) -> bool {
        (number - 1) % self.count == self.index - 1
    }

    pub(super) fn holds(self, game_id: u64) -> bool {
        self.takes(pair_of(game_id))
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.parse(), n.parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Shard { index, count })
            }
            _ => Err(format!("{} is not I/N with I from 1 to N", quoted(text))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The pair, from 1, to which a game belongs.
pub(super) fn pair_of(game_id: u64) -> u64 {
    game_id.div_ceil(2)
}

/// The other game of the pair.
pub(super) fn partner_of(game_id: u64) -> u64 {
    ((game_id - 1) ^ 1) + 1
}
