//! `inarow match`, `report` and `check`, against the scripted engine in `mock_engine.rs`.

mod check;
mod dialects;
mod faults;
mod harness;
mod reports;
mod resume;
mod schedule;
mod time;
