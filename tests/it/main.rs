//! Tests of the executable and the public API, in one binary.

mod analyze;
mod bench;
mod convert;
#[cfg(feature = "db")]
mod db;
mod formats;
mod layout;
mod library;
mod openings;
mod outputs;
mod play;
mod proofs;
mod protocol;
mod records;
mod referee;
mod released;
mod review;
mod run;
mod solve;
mod train;
mod tune;
mod typed;
#[cfg(feature = "web")]
mod web;
mod which_game;
