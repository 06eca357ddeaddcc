//! Front ends for people.

pub(crate) mod terminal;
#[cfg(feature = "web")]
pub(crate) mod web;
