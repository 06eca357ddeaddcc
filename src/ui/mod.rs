//! Front ends for people.

pub(crate) mod terminal;
