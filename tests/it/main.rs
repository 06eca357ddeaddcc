//! Tests of the executable and the public API, in one binary.

mod layout;
mod play;
mod protocol;
mod records;
mod referee;
mod solve;
#[cfg(feature = "web")]
mod web;
