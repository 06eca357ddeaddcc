//! What is known of a position apart from its games: our analysis, another program's claim,
//! comments, and labels on its points.

use std::cmp::Reverse;

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::key::{Key, RULES_BYTES, position_of, rules_bytes, rules_of};
use super::store::{Batch, DbError};
use crate::rules::{Color, Point, Position, Rules};

/// A result that inarow has proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proof {
    /// `None` for a draw.
    pub(crate) winner: Option<Color>,
    /// The most turns that the winner needs.
    pub(crate) turns: u32,
}

/// Our analysis of a position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// The expected score of the side to move. In a grown book it is backed up from below.
    pub(crate) winrate: f32,
    pub(crate) nodes: u64,
    pub(crate) proof: Option<Proof>,
    /// The checksum of the network, or `None` for the hand-written evaluation.
    pub(crate) network: Option<String>,
    /// In a grown book, the stones that are good enough to play, in the stored orientation.
    pub(crate) book: Vec<Point>,
    /// The engine's candidates and turn, in the stored orientation.
    pub(crate) detail: serde_json::Value,
}

impl Finding {
    /// A proof outranks any estimate, a quicker win a slower, and a deeper search a shallower.
    fn rank(&self) -> (Option<Reverse<u32>>, u64) {
        (self.proof.map(|proof| Reverse(proof.turns)), self.nodes)
    }

    pub(super) fn improves_on(&self, old: &Finding) -> bool {
        let winners = old
            .proof
            .zip(self.proof)
            .map(|(old, new)| (old.winner, new.winner));
        winners.is_none_or(|(old, new)| old == new) && self.rank() > old.rank()
    }
}

/// What another program says of a position, in the terms of Yixin's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) label: u8,
    pub(crate) value: i16,
    pub(crate) depth_and_bound: i16,
}

impl Claim {
    fn rank(self) -> impl Ord {
        (b"wld".contains(&self.label), self.depth_and_bound)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) finding: Option<Finding>,
    pub(crate) claim: Option<Claim>,
    pub(crate) comments: Vec<String>,
    /// In the stored orientation.
    pub(crate) labels: Vec<(Point, String)>,
}

fn parsed<T: serde::de::DeserializeOwned>(json: Option<String>) -> Result<Option<T>, DbError> {
    Ok(json.as_deref().map(serde_json::from_str).transpose()?)
}

impl Batch<'_> {
    pub(crate) fn entry(self, key: &Key) -> Result<Option<Entry>, DbError> {
        let key = [&key.bytes];
        let read = |row: &rusqlite::Row| {
            let label = |row: &rusqlite::Row| {
                Ok((Point::from_index(row.get::<_, u16>(0)?.into()), row.get(1)?))
            };
            Ok(Entry {
                finding: parsed(row.get(0)?)?,
                claim: parsed(row.get(1)?)?,
                comments: self.all(
                    "SELECT text FROM comments WHERE key = ? ORDER BY rowid",
                    key,
                    |row| Ok(row.get(0)?),
                )?,
                labels: self.all("SELECT point, text FROM labels WHERE key = ?", key, label)?,
            })
        };
        Ok(self
            .all(
                "SELECT finding, claim FROM entries WHERE key = ?",
                key,
                read,
            )?
            .pop())
    }

    pub(crate) fn finding(self, key: &Key) -> Result<Option<Finding>, DbError> {
        let found = self.all(
            "SELECT finding FROM entries WHERE key = ?",
            [&key.bytes],
            |row| parsed(row.get(0)?),
        );
        Ok(found?.pop().flatten())
    }

    /// Takes in `new`, and loses nothing better that is there. Returns whether the position is new.
    pub(crate) fn add_entry(self, key: &Key, new: &Entry) -> Result<bool, DbError> {
        let old = self.entry(key)?;
        let (is_new, old) = (old.is_none(), old.unwrap_or_default());
        if is_new {
            self.note_rules(&rules_of(&key.bytes).ok_or(DbError::Damaged)?)?;
            self.run("INSERT INTO entries (key) VALUES (?)", [&key.bytes])?;
        }
        if let Some(finding) = &new.finding
            && old.finding.is_none_or(|old| finding.improves_on(&old))
        {
            self.set_finding(key, finding)?;
        }
        if let Some(claim) = new
            .claim
            .filter(|claim| old.claim.is_none_or(|old| claim.rank() > old.rank()))
        {
            self.write_claim(key, claim)?;
        }
        for text in new
            .comments
            .iter()
            .filter(|text| !text.is_empty() && !old.comments.contains(text))
        {
            self.run(
                "INSERT INTO comments VALUES (?, ?)",
                params![key.bytes, text],
            )?;
        }
        for (point, text) in &new.labels {
            self.run(
                "INSERT OR IGNORE INTO labels VALUES (?, ?, ?)",
                params![key.bytes, point.index() as u16, text],
            )?;
        }
        Ok(is_new)
    }

    /// Keeps `finding`, unless a proof or a deeper one is there.
    pub(crate) fn add_finding(self, key: &Key, finding: Finding) -> Result<bool, DbError> {
        let finding = Some(finding);
        self.add_entry(
            key,
            &Entry {
                finding,
                ..Entry::default()
            },
        )
    }

    /// As [`Batch::add_finding`], but it also replaces its equal: the same search, with what the
    /// positions below have shown.
    pub(crate) fn revise_finding(self, key: &Key, finding: &Finding) -> Result<(), DbError> {
        match self.finding(key)? {
            Some(old) if old.rank() == finding.rank() && old.proof.is_none() => {
                self.set_finding(key, finding)
            }
            _ => self.add_finding(key, finding.clone()).map(drop),
        }
    }

    pub(super) fn write_claim(self, key: &Key, claim: Claim) -> Result<(), DbError> {
        let values = params![serde_json::to_string(&claim)?, key.bytes];
        self.run("UPDATE entries SET claim = ? WHERE key = ?", values)
            .map(drop)
    }

    /// The stones, and the pass, that lead to a position with an entry.
    pub(crate) fn children(
        self,
        position: &Position,
    ) -> Result<Vec<(Option<Point>, Position, Entry)>, DbError> {
        let mut children = Vec::new();
        for point in position.legal_points().map(Some).chain([None]) {
            let mut next = position.clone();
            if next.apply(point).is_ok()
                && let Some(entry) = self.entry(&Key::of(&next))?
            {
                children.push((point, next, entry));
            }
        }
        Ok(children)
    }

    fn set_finding(self, key: &Key, finding: &Finding) -> Result<(), DbError> {
        let values = params![serde_json::to_string(finding)?, key.bytes];
        self.run("UPDATE entries SET finding = ? WHERE key = ?", values)
            .map(drop)
    }

    /// Hands `visit` each entry, or each of these rules, in the stored orientation and with the
    /// fewest stones first.
    pub(crate) fn each_entry(
        self,
        rules: Option<&Rules>,
        mut visit: impl FnMut(Position, Entry) -> Result<(), DbError>,
    ) -> Result<(), DbError> {
        let sql = format!(
            "SELECT key FROM entries WHERE ?1 IS NULL OR substr(key, 1, {RULES_BYTES}) = ?1 ORDER BY length(key), key"
        );
        self.each(&sql, [rules.map(rules_bytes)], |row| {
            let position = position_of(&row.get::<_, Vec<u8>>(0)?).ok_or(DbError::Damaged)?;
            let entry = self.entry(&Key::of(&position))?.ok_or(DbError::Damaged)?;
            let is_sound = entry
                .labels
                .iter()
                .all(|&(point, _)| position.rules().contains(point));
            visit(position, is_sound.then_some(entry).ok_or(DbError::Damaged)?)
        })
    }
}
