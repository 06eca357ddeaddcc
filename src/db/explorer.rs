//! A position and its known next stones, as an opening explorer shows them.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::entries::{Entry, Proof};
use super::games::{Example, Filter, Tally};
use super::key::{Hashes, Key};
use super::store::{Batch, DbError};
use crate::notation::{move_word, rules_name};
use crate::rules::{Color, Position};

/// Of the JSON.
const VERSION: u32 = 1;

/// What is known of one position.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Figures {
    #[serde(flatten)]
    pub(crate) tally: Tally,
    pub(crate) winrate: Option<f32>,
    pub(crate) nodes: Option<u64>,
    /// As in `analyze`.
    pub(crate) proof: Option<String>,
    /// What another program holds, in words.
    pub(crate) claim: Option<String>,
    pub(crate) comment: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Next {
    pub(crate) r#move: String,
    /// An earlier one leads to a mirror image of its position.
    pub(crate) is_mirror: bool,
    #[serde(flatten)]
    pub(crate) figures: Figures,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Explored {
    version: u32,
    pub(crate) game: String,
    pub(crate) to_move: Color,
    #[serde(flatten)]
    pub(crate) figures: Figures,
    /// The most played first, and then the best.
    pub(crate) moves: Vec<Next>,
    pub(crate) examples: Vec<Example>,
}

impl Figures {
    /// With the win rate for `side`.
    fn new(position: &Position, side: Color, tally: Tally, entry: Entry) -> Figures {
        let (finding, mover) = (entry.finding.as_ref(), position.to_move());
        let word = |Proof { winner, turns }| {
            winner.map_or("draw".to_owned(), |color| {
                format!("{}:{turns}", color.name())
            })
        };
        Figures {
            tally,
            winrate: finding.map(|found| {
                if side == mover {
                    found.winrate
                } else {
                    1.0 - found.winrate
                }
            }),
            nodes: finding.map(|found| found.nodes),
            proof: finding.and_then(|found| found.proof).map(word),
            claim: entry.claim.and_then(|claim| claim.words(mover)),
            comment: Some(entry.comments.join("\n\n")).filter(|text| !text.is_empty()),
        }
    }
}

impl Batch<'_> {
    pub(crate) fn explore(self, position: &Position, filter: &Filter) -> Result<Explored, DbError> {
        let (rules, mover, hashes) = (position.rules(), position.to_move(), Hashes::of(position));
        let tally =
            |slot: Option<_>| slot.map_or(Ok(Tally::default()), |slot| self.tally(slot, filter));
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for point in position.legal_points().map(Some).chain([None]) {
            let mut next = position.clone();
            if next.apply(point).is_err() {
                continue;
            }
            let games = tally(self.find(&next, hashes.with(rules, mover, point))?)?;
            let key = Key::of(&next);
            let entry = self.entry(&key)?;
            if games.games > 0 || entry.is_some() {
                moves.push(Next {
                    r#move: move_word(point),
                    is_mirror: !seen.insert(key.bytes),
                    figures: Figures::new(&next, mover, games, entry.unwrap_or_default()),
                });
            }
        }
        moves.sort_by_key(|next| {
            Reverse((
                next.figures.tally.games,
                next.figures.winrate.map(f32::to_bits),
            ))
        });
        let (slot, entry) = (
            self.find(position, hashes)?,
            self.entry(&Key::of(position))?,
        );
        Ok(Explored {
            version: VERSION,
            game: rules_name(rules),
            to_move: mover,
            figures: Figures::new(position, mover, tally(slot)?, entry.unwrap_or_default()),
            moves,
            examples: slot.map_or(Ok(Vec::new()), |slot| self.examples(slot, filter))?,
        })
    }
}
