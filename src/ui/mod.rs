//! Front ends for people.
