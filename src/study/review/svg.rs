//! The web page's pictures, as inline SVG: the win rate's course, and a turn on its board.

use std::fmt::{self, Display, Formatter};

use super::{TurnReview, for_black};
use crate::notation::{Picture, move_words};
use crate::rules::Move;

/// The graph's drawing area, within a picture of 640 by 220.
const LEFT: f32 = 44.0;
const RIGHT: f32 = 626.0;
const TOP: f32 = 10.0;
const BOTTOM: f32 = 194.0;
/// The most stones of a better line that a diagram shows.
const LINE_STONES: usize = 9;

/// Black's win rate after each turn. A marked turn links to its diagram.
pub(super) struct Graph<'a> {
    /// At least one.
    pub(super) turns: &'a [TurnReview],
    /// The game's index on the page.
    pub(super) game: usize,
}

impl Display for Graph<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let end = |turn: &TurnReview| turn.at + turn.played.len();
        let (first, last) = (&self.turns[0], end(&self.turns[self.turns.len() - 1]));
        let span = last - first.at;
        let x = |number: usize| LEFT + (RIGHT - LEFT) * (number - first.at) as f32 / span as f32;
        let y = |score: f32| BOTTOM - (BOTTOM - TOP) * score;
        let place = |turn: &TurnReview| (x(end(turn)), y(for_black(turn.color(), turn.after)));
        writeln!(f, r#"<svg class="graph" viewBox="0 0 640 220">"#)?;
        for percent in [0_u8, 25, 50, 75, 100] {
            let y = y(f32::from(percent) / 100.0);
            writeln!(
                f,
                r#"<path class="grid" d="M{LEFT} {y}H{RIGHT}"/><text x="38" y="{y}" text-anchor="end">{percent}%</text>"#
            )?;
        }
        let spacing = [1, 2, 5, 10, 20, 50]
            .into_iter()
            .find(|step| span <= step * 12);
        for number in (first.at + 1..=last).filter(|n| n % spacing.unwrap_or(100) == 0) {
            writeln!(f, r#"<text x="{:.1}" y="210">{number}</text>"#, x(number))?;
        }
        let start = (LEFT, y(for_black(first.color(), first.before)));
        let places = [start].into_iter().chain(self.turns.iter().map(place));
        let curve: String = places.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        let half = y(0.5);
        writeln!(
            f,
            r#"<polygon class="area" points="{LEFT},{half} {curve}{RIGHT},{half}"/>"#
        )?;
        writeln!(f, r#"<polyline class="curve" points="{curve}"/>"#)?;
        for turn in self.turns {
            let (Some(mark), (x, y)) = (turn.mark, place(turn)) else {
                continue;
            };
            writeln!(
                f,
                r##"<a href="#g{}m{}" class="{}"><circle cx="{x:.1}" cy="{y:.1}" r="5"/><title>{} at {}</title></a>"##,
                self.game,
                turn.at,
                mark.name(),
                mark.words(),
                turn.title()
            )?;
        }
        write!(f, "</svg>")
    }
}

/// The position before a turn, with what was played and the better line.
pub(super) struct Board<'a>(pub(super) &'a TurnReview);

impl Display for Board<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let turn = self.0;
        let points = |moves: &[Move]| moves.iter().filter_map(|played| played.point).collect();
        let line = turn.line.iter().take(LINE_STONES);
        let picture = Picture {
            position: &turn.position,
            label: &format!(
                "The board before {}, with the better turn {}",
                turn.title(),
                move_words(&turn.best)
            ),
            line: line
                .filter_map(|next| Some((next.color, next.point?)))
                .collect(),
            best: points(&turn.best),
            played: points(&turn.played),
        };
        picture.fmt(f)
    }
}
