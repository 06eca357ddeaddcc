//! The engine as a WebAssembly module, for a page or for Node. `docs/platforms.md` builds it.

#[cfg(target_family = "wasm")]
mod module {
    use std::time::Duration;

    use inarow::engine::{Engine, Options, Setting};
    use inarow::notation::{parse_game, parse_vertex, vertices};
    use wasm_bindgen::prelude::*;

    /// The turn that the engine plays in `game` after `moves`, such as `K10 J9`.
    #[wasm_bindgen]
    pub fn best_turn(game: &str, moves: &str, milliseconds: u32) -> Result<String, JsError> {
        let mut engine = Engine::new(Options::of([
            Setting::Game(parse_game(game)?),
            Setting::MoveTime(Some(Duration::from_millis(milliseconds.into()))),
        ])?);
        for word in moves.split_whitespace() {
            engine.play(engine.game().position().to_move(), &[parse_vertex(word)?])?;
        }
        Ok(vertices(engine.play_turn()?.turn))
    }
}

// As a cdylib, maturin would take this example for the Python module.
fn main() {}
