//! The web page's pictures, as inline SVG: the win rate's course, and a turn on its board.

use maud::{Markup, Render, html};

use super::{TurnReview, for_black};
use crate::notation::{Lettering, Picture, move_words};
use crate::rules::Move;

/// The graph's drawing area, within a picture of 640 by 220.
const LEFT: f32 = 44.0;
const RIGHT: f32 = 626.0;
const TOP: f32 = 10.0;
const BOTTOM: f32 = 194.0;
/// The most stones of a better line that a diagram shows.
const LINE_STONES: usize = 9;

/// Black's win rate after each of `turns`, of which there is at least one. A marked turn links to its
/// diagram, by the index of the `game` on the page.
pub(super) fn graph(turns: &[TurnReview], game: usize, lettering: Lettering) -> Markup {
    let end = |turn: &TurnReview| turn.at + turn.played.len();
    let (first, last) = (&turns[0], end(&turns[turns.len() - 1]));
    let span = last - first.at;
    let x = |number: usize| LEFT + (RIGHT - LEFT) * (number - first.at) as f32 / span as f32;
    let y = |score: f32| BOTTOM - (BOTTOM - TOP) * score;
    let place = |turn: &TurnReview| (x(end(turn)), y(for_black(turn.color(), turn.after)));
    let mut spacings = [1, 2, 5, 10, 20, 50].into_iter();
    let spacing = spacings.find(|step| span <= step * 12).unwrap_or(100);
    let start = (LEFT, y(for_black(first.color(), first.before)));
    let places = [start].into_iter().chain(turns.iter().map(place));
    let curve: String = places.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    html! {
        svg.graph viewBox="0 0 640 220" {
            @for rate in [0.0, 0.25, 0.5, 0.75, 1.0] {
                path.grid d={"M" (LEFT) " " (y(rate)) "H" (RIGHT)} {}
                text x="38" y=(y(rate)) text-anchor="end" { (100.0 * rate) "%" }
            }
            @for number in (first.at + 1..=last).filter(|n| n % spacing == 0) {
                text x=(x(number)) y="210" { (number) }
            }
            polygon.area points={(LEFT) "," (y(0.5)) " " (curve) (RIGHT) "," (y(0.5))} {}
            polyline.curve points=(curve) {}
            @for (turn, mark) in turns.iter().filter_map(|turn| Some((turn, turn.mark?))) {
                a href={"#g" (game) "m" (turn.at)} class=(mark.name()) {
                    circle cx=(place(turn).0) cy=(place(turn).1) r="5" {}
                    title { (mark.words()) " at " (lettering.show(turn.title())) }
                }
            }
        }
    }
}

/// The position before a turn, with what was played and the better line.
pub(super) fn board(turn: &TurnReview, lettering: Lettering) -> Markup {
    let points = |moves: &[Move]| moves.iter().filter_map(|played| played.point).collect();
    let (line, title, best) = (
        turn.line.iter().take(LINE_STONES),
        turn.title(),
        move_words(&turn.best),
    );
    let picture = Picture {
        position: &turn.position,
        lettering,
        label: &lettering.show(format!(
            "The board before {title}, with the better turn {best}"
        )),
        line: line
            .filter_map(|next| Some((next.color, next.point?)))
            .collect(),
        best: points(&turn.best),
        played: points(&turn.played),
    };
    picture.render()
}
