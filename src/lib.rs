//! A k-in-a-row engine: Connect6, Gomoku, Renju, tic-tac-toe and every other
//! Connect(m,n,k,p,q) game, on one rules core.
//!
//! [`rules`] judges games, [`notation`] reads and writes them, [`engine`]
//! plays them, and [`study`] reviews them. The `examples` folder has a bot, an analyser and
//! a record converter.
//!
//! The features `db`, `web` and `site` are for the executable, and `python` is the Python module. The value types have `Serialize` and
//! `Deserialize`: points, rules and actions are stored as their text, and games and trees as SGF.
//!
//! On `wasm32-unknown-unknown` the four modules work with one thread and no files.

// There, what only the executable uses has no caller.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// In dependency order: a module uses only those above it. The blank lines keep
// rustfmt from sorting them, and a test reads the order from here.

pub mod rules;

#[cfg(worker)]
mod host;

mod files;

pub mod notation;

#[cfg(not(target_family = "wasm"))]
mod journal;

mod usage;

#[cfg(database)]
mod db;

mod proof;

mod threat;

mod eval;

mod search;

mod solve;

mod strategy;

pub mod engine;

pub mod study;

#[cfg(any(worker, not(target_family = "wasm")))]
mod protocol;

#[cfg(not(target_family = "wasm"))]
mod referee;

#[cfg(not(target_family = "wasm"))]
mod train;

#[cfg(not(target_family = "wasm"))]
mod bench;

#[cfg(not(target_family = "wasm"))]
mod ui;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "python")]
mod python;
