//! A k-in-a-row engine: Connect6, Gomoku, Renju, tic-tac-toe and every other
//! Connect(m,n,k,p,q) game, on one rules core.
//!
//! [`rules`] judges games, [`notation`] reads and writes them, [`engine`]
//! plays them, and [`study`] reviews them.

// In dependency order: a module uses only those above it. The blank lines keep
// rustfmt from sorting them, and a test reads the order from here.

pub mod rules;

mod files;

pub mod notation;

mod proof;

mod threat;

mod eval;

mod search;

mod solve;

mod strategy;

pub mod engine;

pub mod study;

mod protocol;

mod referee;

mod train;

mod bench;

mod ui;

#[doc(hidden)]
pub mod cli;
