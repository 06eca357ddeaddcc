//! A position as a text diagram.

use std::fmt;

use super::Lettering;
use crate::rules::{Color, Game, Outcome, Point, Position, Rules};

/// The board with coordinates, star points (`+`) and Renju's forbidden points (`*`).
/// The last turn is in round brackets or, after a win, the winning line in square ones.
pub struct Diagram<'a>(pub &'a Game);

/// The points that a wooden board of this size marks with a dot.
pub(crate) fn star_points(rules: &Rules) -> Vec<Point> {
    let lines = |side: usize| {
        let inset = if side >= 13 { 3 } else { 2 };
        let middle = (side % 2 == 1 && side >= 17).then_some(side / 2);
        [Some(inset), middle, Some(side - 1 - inset)]
            .into_iter()
            .flatten()
    };
    if rules.width().min(rules.height()) < 9 {
        return Vec::new();
    }
    let mut stars: Vec<Point> = lines(rules.height())
        .flat_map(|y| lines(rules.width()).map(move |x| Point::at(x, y)))
        .collect();
    let has_centre = rules.width() % 2 == 1 && rules.height() % 2 == 1;
    if has_centre && !stars.contains(&rules.centre()) {
        stars.push(rules.centre());
    }
    stars
}

/// `White to play, stone 1 of 2`, `Black to play`, `Black wins` or `Draw`.
pub(crate) fn status_line(position: &Position) -> String {
    let (color, length) = (position.to_move(), position.turn_length());
    match position.outcome() {
        Some(Outcome::Win(winner, _)) => format!("{winner} wins"),
        Some(Outcome::Draw) => "Draw".to_owned(),
        None if length == 1 => format!("{color} to play"),
        None => {
            let stone = length - position.stones_left() + 1;
            format!("{color} to play, stone {stone} of {length}")
        }
    }
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.draw(f, Lettering::Gtp, |symbol, _| symbol)
    }
}

impl Diagram<'_> {
    /// Writes the diagram with each point passed through `paint`, which gets its usual
    /// symbol and whether it is in brackets, and must keep it one column wide.
    pub(crate) fn draw<T: fmt::Display>(
        &self,
        f: &mut impl fmt::Write,
        lettering: Lettering,
        paint: impl Fn(char, bool) -> T,
    ) -> fmt::Result {
        let (rules, position) = (self.0.rules(), self.0.position());
        let stars = star_points(rules);
        let (marked, open, close) = match position.outcome() {
            Some(Outcome::Win(_, line)) => (line.points().collect(), '[', ']'),
            _ => (self.0.last_turn(), '(', ')'),
        };
        let shows_fouls = position.outcome().is_none() && position.to_move() == Color::Black;
        let letters =
            String::from_iter((0..rules.width()).flat_map(|x| [' ', lettering.letter(x)]));
        writeln!(f, "  {letters}")?;
        for y in (0..rules.height()).rev() {
            write!(f, "{:>2}", y + 1)?;
            let mut inside = false;
            for x in 0..rules.width() {
                let point = Point::at(x, y);
                let is_marked = marked.contains(&point);
                let gap = match (inside, is_marked) {
                    (false, true) => open,
                    (true, false) => close,
                    _ => ' ',
                };
                inside = is_marked;
                let symbol = match position.stone_at(point) {
                    Some(Color::Black) => 'X',
                    Some(Color::White) => 'O',
                    None if shows_fouls && position.foul_at(point).is_some() => '*',
                    None if stars.contains(&point) => '+',
                    None => '.',
                };
                write!(f, "{gap}{}", paint(symbol, is_marked))?;
            }
            writeln!(f, "{}{}", if inside { close } else { ' ' }, y + 1)?;
        }
        write!(f, "  {letters}")
    }
}

/// As [`status_line`], for a game of Renju that Black's stone on `point` has lost.
pub(crate) fn foul_line(point: Point) -> String {
    format!("White wins by Black's foul at {point}")
}
