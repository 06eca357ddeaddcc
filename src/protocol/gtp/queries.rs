//! Replies that describe the game.

use super::session::{Reply, lines};
use crate::engine::Threats;
use crate::notation::{move_words, vertices};
use crate::rules::{Color, Game, Move, Outcome, Point, Position};
use crate::usage;

pub(super) fn status(game: &Game) -> String {
    let position = game.position();
    match position.outcome() {
        Some(Outcome::Win(color, line)) => {
            labelled(&format!("win {}", color.name()), line.points())
        }
        Some(Outcome::Draw) => "draw".to_owned(),
        None => {
            let (color, left) = (position.to_move().name(), position.stones_left());
            format!("in_progress {color} {left}")
        }
    }
}

pub(super) fn score(game: &Game) -> Result<&'static str, &'static str> {
    let outcome = game.position().outcome();
    let outcome = outcome.ok_or("cannot score: the game is in progress")?;
    Ok(outcome.winner().map_or("0", |color| ["B+1", "W+1"][color]))
}

/// A word, then vertices.
pub(super) fn labelled(label: &str, points: impl IntoIterator<Item = Point>) -> String {
    format!("{label} {}", vertices(points))
        .trim_end()
        .to_owned()
}

pub(super) fn stones(position: &Position) -> String {
    lines(Color::BOTH.map(|color| labelled(color.name(), position.stones(color).iter())))
}

/// One line for each turn, in the form that `play` takes.
pub(super) fn moves(game: &Game) -> String {
    let line = |turn: Vec<Move>| format!("{} {}", turn[0].color.name(), move_words(&turn));
    lines(game.turns().map(line))
}

/// The stones that it takes to stop `color`'s threats, then the points that they need.
pub(super) fn threats(game: &Game, color: Color) -> String {
    let threats = Threats::of(game.position(), color);
    labelled(&threats.count.to_string(), threats.points)
}

pub(super) fn cpu_time() -> Reply {
    let time = usage::cpu_time().ok_or("CPU time is not available on this system")?;
    Ok(format!("{:.3}", time.as_secs_f64()))
}
