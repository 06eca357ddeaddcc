//! Analyses the last position of a record: its threats, its best stones, and its value if that is
//! quickly proved.
//!
//!     cargo run --release --example analyse -- game.sgf

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use inarow::engine::{Engine, Query, Threats, Watch};
use inarow::notation::{Diagram, read_record_file, vertices};
use inarow::rules::{Color, Rules};

const TIME: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a record file")?);
    let game = read_record_file(&path, &Rules::GOMOKU)?.game;
    println!("{}", Diagram(&game));
    for color in Color::BOTH {
        let threats = Threats::of(game.position(), color);
        println!(
            "{color}'s threats: {} {}",
            threats.count,
            vertices(threats.points)
        );
    }

    let mover = game.position().to_move();
    let mut engine = Engine::default();
    engine.load(game);
    let mut query = Query::default();
    (query.time, query.candidates) = (Some(TIME), 3);
    let analysis = engine.query(mover, &query, Watch::default())?.analysis;
    for candidate in analysis.unwrap_or_default().candidates.iter().take(3) {
        let line = vertices(candidate.line.iter().map(|&(_, point)| point));
        println!("{:3.0}% {line}", 100.0 * candidate.win_rate);
    }

    for entry in engine.solve_moves(Some(TIME), Watch::default()).moves {
        if let Some((point, value)) = entry.point.zip(entry.value) {
            println!("{point} is a proved {value} for {mover}");
        }
    }
    Ok(())
}
