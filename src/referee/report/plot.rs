//! A figure's course over a match, as inline SVG.

use maud::{Markup, Render, html};

use super::summary::{Pairing, Sample};

/// The drawing area within a 480 by 240 picture.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 460.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 216.0;

/// Games played, and a value.
type Reading = (f64, f64);

pub(super) struct Plot {
    caption: &'static str,
    curve: Vec<Reading>,
    /// The outline of a shaded region.
    band: Vec<Reading>,
    /// Dashed levels, with their labels.
    marks: Vec<(f64, &'static str)>,
    games: f64,
    /// The values at the bottom and the top.
    range: (f64, f64),
}

fn readings(pairing: &Pairing, value: impl Fn(&Sample) -> Option<f64>) -> Vec<Reading> {
    let samples = pairing.history.iter();
    samples
        .filter_map(|s| Some((s.games as f64, value(s)?)))
        .collect()
}

impl Plot {
    pub(super) fn elo(pairing: &Pairing) -> Option<Plot> {
        let mut band = readings(pairing, |s| s.estimate.elo_error.and(s.estimate.elo_high));
        let low = readings(pairing, |s| s.estimate.elo_error.and(s.estimate.elo_low));
        band.extend(low.into_iter().rev());
        let curve = readings(pairing, |sample| sample.estimate.elo);
        let caption = "Elo and its 95% interval, by games played";
        // The first games swing widely, and would flatten the rest.
        Plot::new(caption, curve, band, vec![(0.0, "")], 0.15)
    }

    pub(super) fn llr(pairing: &Pairing) -> Option<Plot> {
        let [lower, upper] = pairing.sprt?.bounds;
        let marks = vec![(lower, "accept H0"), (upper, "accept H1")];
        let curve = [vec![(0.0, 0.0)], readings(pairing, |sample| sample.llr)].concat();
        let caption = "Log-likelihood ratio, by games played";
        Plot::new(caption, curve, Vec::new(), marks, 0.0)
    }

    /// The first `unscaled` share of the games may run off the picture.
    fn new(
        caption: &'static str,
        curve: Vec<Reading>,
        band: Vec<Reading>,
        marks: Vec<(f64, &'static str)>,
        unscaled: f64,
    ) -> Option<Plot> {
        let games = curve.last()?.0.max(1.0);
        let scaled = curve
            .iter()
            .chain(&band)
            .filter(|(x, _)| *x >= games * unscaled);
        let values = scaled.map(|&(_, y)| y).chain(marks.iter().map(|&(y, _)| y));
        let (low, high) = values.fold((-1.0_f64, 1.0_f64), |(l, h), y| (l.min(y), h.max(y)));
        let padding = (high - low) * 0.1;
        Some(Plot {
            caption,
            curve,
            band,
            marks,
            games,
            range: (low - padding, high + padding),
        })
    }

    fn x(&self, games: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * games / self.games
    }

    fn y(&self, value: f64) -> f64 {
        let (low, high) = self.range;
        (BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low)).clamp(TOP, BOTTOM)
    }

    fn points(&self, readings: &[Reading]) -> String {
        let point = |&(x, y): &Reading| format!("{:.1},{:.1} ", self.x(x), self.y(y));
        readings.iter().map(point).collect()
    }
}

/// Up to about seven round whole numbers from `low` to `high`.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = i64> {
    let steps = (0..15).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps
        .into_iter()
        .find(|&step| step as f64 * 7.0 >= high - low);
    let step = step.unwrap_or(i64::MAX);
    let [first, last] = [(low / step as f64).ceil(), (high / step as f64).floor()];
    (first as i64..=last as i64).map(move |count| count * step)
}

impl Render for Plot {
    fn render(&self) -> Markup {
        let level =
            |class, y: f64| html! { path class=(class) d={"M" (LEFT) " " (y) "H" (RIGHT)} {} };
        html! {
            figure {
                figcaption { (self.caption) }
                svg viewBox="0 0 480 240" role="img" aria-label=(self.caption) {
                    @for value in ticks(self.range.0, self.range.1) {
                        (level("grid", self.y(value as f64)))
                        text x=(LEFT - 6.0) y=(self.y(value as f64) + 4.0) text-anchor="end" { (value) }
                    }
                    @for games in ticks(0.0, self.games) {
                        text x=(self.x(games as f64)) y=(BOTTOM + 18.0) text-anchor="middle" { (games) }
                    }
                    @for &(value, name) in &self.marks {
                        (level("mark", self.y(value)))
                        text x=(LEFT + 4.0) y=(self.y(value) - 4.0) { (name) }
                    }
                    polygon.band points=(self.points(&self.band)) {}
                    polyline.curve points=(self.points(&self.curve)) {}
                }
            }
        }
    }
}
