//! A position as inline SVG.

use maud::{Markup, Render, html};

use super::{Lettering, star_points};
use crate::rules::{Color, Point, Position};

/// The distance between a board's lines.
const STEP: usize = 20;

/// Renders as a board with its stones.
pub(crate) struct Picture<'a> {
    pub(crate) position: &'a Position,
    pub(crate) lettering: Lettering,
    /// For screen readers.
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

    fn circle(&self, point: Point, class: &str, radius: f32) -> Markup {
        let (x, y) = self.place(point);
        html! { circle class=(class) cx=(x) cy=(y) r=(radius) {} }
    }
}

impl Render for Picture<'_> {
    fn render(&self) -> Markup {
        let rules = self.position.rules();
        let (left, bottom) = self.place(Point::at(0, 0));
        let (right, top) = self.place(Point::at(rules.width() - 1, rules.height() - 1));
        let view = format!(
            "0 0 {} {}",
            rules.width() * STEP + 28,
            rules.height() * STEP + 26
        );
        html! {
            svg.board viewBox=(view) role="img" aria-label=(self.label) {
                @for (column, x) in (left..=right).step_by(STEP).enumerate() {
                    path d={"M" (x) " " (top) "V" (bottom)} {}
                    text x=(x) y=(bottom + STEP - 1) { (self.lettering.letter(column)) }
                }
                @for row in 0..rules.height() {
                    path d={"M" (left) " " (bottom - row * STEP) "H" (right)} {}
                    text x="12" y=(bottom - row * STEP) { (row + 1) }
                }
                @for star in star_points(rules) { (self.circle(star, "black", 2.0)) }
                @for color in Color::BOTH {
                    @for point in self.position.stones(color).iter() { (self.circle(point, color.name(), 9.3)) }
                }
                @for (number, &(color, point)) in (1..).zip(&self.line) {
                    @let (x, y) = self.place(point);
                    (self.circle(point, color.name(), 8.0))
                    text class={"on-" (color.name())} x=(x) y=(y) { (number) }
                }
                @for &point in &self.best { (self.circle(point, "best", 8.0)) }
                @for &point in &self.played { (self.circle(point, "played", 10.0)) }
            }
        }
    }
}
