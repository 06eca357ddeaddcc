//! The position database: one SQLite file of games, analyses, proofs and comments.
//! `docs/database.md` gives its schema.
//!
//! A position is one entry whatever the order of its moves and its orientation: see [`key`].

mod edits;
mod entries;
mod explorer;
mod games;
mod key;
mod store;
#[cfg(test)]
mod tests;
mod trees;
pub(crate) mod yixin;

pub(crate) use edits::outcome_of;
pub(crate) use entries::{Claim, Entry, Finding, Proof};
pub(crate) use explorer::{Explored, Figures};
pub(crate) use games::Filter;
pub(crate) use key::Key;
pub(crate) use store::{Batch, DATABASE, Database, DbError, Shared};
pub(crate) use trees::Added;
