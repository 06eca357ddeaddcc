//! A bot that plays a game against itself and says why it makes each turn.
//!
//!     cargo run --release --example bot -- renju soosyrv-8

use std::error::Error;
use std::time::Duration;

use inarow::engine::{Engine, Options, Setting, Watch};
use inarow::notation::{Diagram, parse_game, parse_opening_rule, vertices};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let mut engine = Engine::new(Options::of([
        Setting::Game(parse_game(args.next().as_deref().unwrap_or("connect6"))?),
        Setting::OpeningRule(parse_opening_rule(
            args.next().as_deref().unwrap_or("free"),
        )?),
        Setting::MoveTime(Some(Duration::from_millis(100))),
    ])?);
    while let Some(player) = engine.game().opening().actor() {
        println!(
            "{}: {}",
            player.name(),
            engine.play_action(Watch::default())?
        );
    }
    while engine.game().position().outcome().is_none() {
        let color = engine.game().position().to_move();
        let decision = engine.play_turn()?;
        println!("{color} {}: {}", vertices(decision.turn), decision.reason);
    }
    println!("{}", Diagram(engine.game()));
    Ok(())
}
