//! `inarow match`, `report` and `check`, against the scripted engine in `mock_engine.rs`.

mod adjudication;
mod check;
mod class;
mod dialects;
mod faults;
mod harness;
mod openings;
mod reports;
mod resume;
mod schedule;
mod time;
#[cfg(feature = "web")]
mod watch;
