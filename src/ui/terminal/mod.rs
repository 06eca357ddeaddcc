//! Playing in a terminal or through a pipe. The engine judges every move.

mod console;
mod entry;
mod session;
mod view;

use crate::notation::Lettering;
pub(crate) use console::Console;
pub(crate) use session::play;

/// Who moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum First {
    Me,
    Engine,
    Random,
    Ask,
}

/// How a side's stones are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Symbol {
    X,
    O,
}

/// The choices that are not the engine's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preferences {
    pub(crate) first: First,
    pub(crate) two_players: bool,
    pub(crate) first_symbol: Symbol,
    pub(crate) lettering: Lettering,
}
