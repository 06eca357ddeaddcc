//! Threats, defences and wins by continuous threats, for any rules.
//!
//! A *window* is `k` consecutive points. It is *open* for a colour that could
//! still win in it, and *hot* if that colour could fill it in one turn. A
//! colour's *threat count* is the least number of stones that touch all its hot
//! windows. Everything here follows from those three definitions.

mod attack;
mod block;
mod board;
mod lane;
mod potential;
mod summary;
#[cfg(test)]
mod tests;
mod tt;
mod turn;
mod vcf;
mod zone;

pub(crate) use attack::promise;
pub(crate) use board::Board;
pub(crate) use lane::{Lane, Lanes, bits};
pub use summary::Threats;
pub(crate) use tt::VcfTt;
pub(crate) use turn::{ForcedWin, Turn};
pub(crate) use vcf::{Effort, Search, Vcf};
pub(crate) use zone::Ply;
