//! Replies that describe the game.

use super::{Reply, lines};
use crate::engine::Threats;
use crate::notation::{Diagram, foul_line, move_words, star_points, status_line, vertices};
use crate::rules::{Color, Game, Move, Outcome, Point, Position};

pub(super) fn diagram(game: &Game) -> String {
    format!("\n{}\n{}", Diagram(game), status_line(game.position()))
}

pub(super) fn diagram_after_foul(game: &Game, foul: Point) -> String {
    format!("\n{}\n{}", Diagram(game), foul_line(foul))
}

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

pub(super) fn score(game: &Game) -> Reply {
    let outcome = game.position().outcome();
    let outcome = outcome.ok_or("cannot score: the game is in progress")?;
    let score = outcome.winner().map_or("0", |color| ["B+1", "W+1"][color]);
    Ok(score.to_owned())
}

/// A word, then vertices.
pub(super) fn labelled(label: &str, points: impl IntoIterator<Item = Point>) -> String {
    format!("{label} {}", vertices(points))
        .trim_end()
        .to_owned()
}

fn stones_by_color(position: &Position) -> String {
    lines(Color::BOTH.map(|color| labelled(color.name(), position.stones(color).iter())))
}

pub(super) fn stones(game: &Game) -> String {
    stones_by_color(game.position())
}

pub(super) fn setup(game: &Game) -> String {
    stones_by_color(game.start())
}

/// One line for each turn, in the form that `play` takes.
pub(super) fn moves(game: &Game) -> String {
    let line = |turn: Vec<Move>| format!("{} {}", turn[0].color.name(), move_words(&turn));
    lines(game.turns().map(line))
}

pub(super) fn last_turn(game: &Game) -> String {
    vertices(game.last_turn())
}

pub(super) fn stars(game: &Game) -> String {
    vertices(star_points(game.rules()))
}

pub(super) fn fouls(game: &Game) -> String {
    vertices(crate::protocol::forbidden_points(game.position()))
}

/// The stones that it takes to stop `color`'s threats, then the points that they need.
pub(super) fn threats(game: &Game, color: Color) -> String {
    let threats = Threats::of(game.position(), color);
    labelled(&threats.count.to_string(), threats.points)
}
