//! The engine: a game, its options and clocks, and a strategy to play it.
