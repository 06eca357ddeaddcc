//! A position as inline SVG.

use std::fmt::{self, Display, Formatter};

use super::star_points;
use crate::rules::{Color, Point, Position};

/// The distance between a board's lines.
const STEP: usize = 20;

/// Displays a board with its stones.
pub(crate) struct Picture<'a> {
    pub(crate) position: &'a Position,
    /// For screen readers, as HTML text.
    pub(crate) label: &'a str,
    /// Stones to come, which are numbered from 1.
    pub(crate) line: Vec<(Color, Point)>,
    /// Points in a green ring.
    pub(crate) best: Vec<Point>,
    /// Points in a red ring.
    pub(crate) played: Vec<Point>,
}

impl Picture<'_> {
    /// The style sheet that a page with pictures needs.
    pub(crate) const STYLE: &'static str = include_str!("picture.css");

    fn place(&self, point: Point) -> (usize, usize) {
        let rows = self.position.rules().height();
        ((point.x() + 2) * STEP - 8, (rows - point.y()) * STEP - 4)
    }

    fn circle(&self, f: &mut Formatter<'_>, point: Point, class: &str, radius: f32) -> fmt::Result {
        let (x, y) = self.place(point);
        write!(
            f,
            r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#
        )
    }

    fn write_grid(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rules = self.position.rules();
        let (left, bottom) = self.place(Point::at(0, 0));
        let (right, top) = self.place(Point::at(rules.width() - 1, rules.height() - 1));
        let mut lines = String::new();
        for column in 0..rules.width() {
            let (x, letter) = (left + column * STEP, char::from(Point::COLUMNS[column]));
            lines += &format!("M{x} {top}V{bottom}");
            write!(
                f,
                r#"<text x="{x}" y="{}">{letter}</text>"#,
                bottom + STEP - 1
            )?;
        }
        for row in 0..rules.height() {
            let y = bottom - row * STEP;
            lines += &format!("M{left} {y}H{right}");
            write!(f, r#"<text x="12" y="{y}">{}</text>"#, row + 1)?;
        }
        write!(f, r#"<path d="{lines}"/>"#)?;
        let mut stars = star_points(rules).into_iter();
        stars.try_for_each(|star| self.circle(f, star, Color::Black.name(), 2.0))
    }
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rules = self.position.rules();
        write!(
            f,
            r#"<svg class="board" viewBox="0 0 {} {}" role="img" aria-label="{}">"#,
            rules.width() * STEP + 28,
            rules.height() * STEP + 26,
            self.label
        )?;
        self.write_grid(f)?;
        for point in rules.points() {
            if let Some(color) = self.position.stone_at(point) {
                self.circle(f, point, color.name(), 9.3)?;
            }
        }
        for (number, &(color, point)) in (1..).zip(&self.line) {
            let ((x, y), color) = (self.place(point), color.name());
            self.circle(f, point, color, 8.0)?;
            write!(
                f,
                r#"<text class="on-{color}" x="{x}" y="{y}">{number}</text>"#
            )?;
        }
        for (points, class, radius) in [(&self.best, "best", 8.0), (&self.played, "played", 10.0)] {
            (points.iter()).try_for_each(|&point| self.circle(f, point, class, radius))?;
        }
        write!(f, "</svg>")
    }
}
