//! A search's findings, as `MESSAGE` lines and as what Yixin-Board draws on its board.

use super::command::Cell;
use crate::engine::{Analysis, Candidate, Verdict};
use crate::protocol::link::Link;
use crate::rules::{Point, Rules};

/// pygomo reads an evaluation back as this many times the log of the odds.
const SCALE: f32 = 400.0;

/// The win rate that an evaluation stands for.
pub(super) fn win_rate(evaluation: i32) -> f32 {
    1.0 / (1.0 + libm::expf(-evaluation as f32 / SCALE))
}

fn evaluation(candidate: &Candidate) -> i32 {
    let rate = candidate.win_rate.clamp(1e-4, 1.0 - 1e-4);
    (SCALE * libm::logf(rate / (1.0 - rate))).round() as i32
}

fn value(candidate: &Candidate) -> String {
    match candidate.verdict {
        Some(Verdict::Win(turns)) => format!("+M{}", (2 * turns).saturating_sub(1)),
        Some(Verdict::Loss(turns)) => format!("-M{}", 2 * turns),
        _ => evaluation(candidate).to_string(),
    }
}

/// What `INFO show_detail` has asked for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    #[default]
    None,
    /// Marks for the best and the losing points.
    Marks,
    /// `INFO` lines too, which the original Yixin-Board would take for moves.
    Labels,
}

#[derive(Clone, Copy)]
pub(super) struct Display {
    pub(super) rules: Rules,
    pub(super) detail: Detail,
    /// How many candidates are shown.
    pub(super) count: usize,
    /// The reports so far. The fork takes this for the depth, and clears labels of a lower one.
    pub(super) reports: usize,
}

impl Display {
    pub(super) fn send(&mut self, link: &mut Link, analysis: &Analysis) {
        self.reports += 1;
        let shown = &analysis.candidates[..self.count.min(analysis.candidates.len())];
        if self.detail >= Detail::Marks {
            self.send_marks(link, analysis);
        }
        if self.detail >= Detail::Labels {
            self.send_labels(link, shown);
        }
        let (nodes, ms) = (analysis.nodes, analysis.elapsed.as_millis());
        let speed = u128::from(nodes) / ms.max(1);
        // The best comes last.
        for (rank, candidate) in shown.iter().enumerate().rev() {
            let (depth, value) = (candidate.line.len(), value(candidate));
            let line = self.line(candidate, Display::name);
            let rank = match self.count {
                1 => String::new(),
                _ => format!(" multipv {}", rank + 1),
            };
            link.send(format_args!(
                "MESSAGE depth {depth}-{depth}{rank} ev {value} n {nodes} n/ms {speed} tm {ms} pv {line}"
            ));
        }
    }

    fn cell(self, point: Point) -> String {
        Cell::of(Some(point), &self.rules).to_string()
    }

    /// As the controller labels it. Yixin-Board sends the row first, and counts rows from below.
    fn name(self, point: Point) -> String {
        let Cell(x, y) = Cell::of(Some(point), &self.rules);
        match self.detail {
            Detail::None => format!("{}{}", char::from(b'a' + x as u8), y + 1),
            _ => format!(
                "{}{}",
                char::from(b'A' + y as u8),
                self.rules.width() as i32 - x
            ),
        }
    }

    fn line(self, candidate: &Candidate, word: fn(Display, Point) -> String) -> String {
        let words = candidate.line.iter().map(|&(_, point)| word(self, point));
        words.collect::<Vec<_>>().join(" ")
    }

    fn send_marks(self, link: &mut Link, analysis: &Analysis) {
        let Some(best) = analysis.candidates.first() else {
            return;
        };
        let mut send = |text: String| link.send(format_args!("MESSAGE REALTIME {text}"));
        for candidate in &analysis.candidates {
            if let Some(Verdict::Loss(_)) = candidate.verdict {
                send(format!("LOSE {}", self.cell(candidate.point)));
            }
        }
        send(format!("VAL {}", evaluation(best)));
        send(format!("PV {}", self.line(best, Display::name)));
        send(format!("BEST {}", self.cell(best.point)));
    }

    fn send_labels(self, link: &mut Link, shown: &[Candidate]) {
        for (index, candidate) in shown.iter().enumerate() {
            for text in [
                format!("PV {index}"),
                format!("NUMPV {}", shown.len()),
                format!("DEPTH {}", self.reports),
                format!("EVAL {}", value(candidate)),
                format!("WINRATE {:.4}", candidate.win_rate),
                format!("BESTLINE {}", self.line(candidate, Display::cell)),
                "PV DONE".to_owned(),
            ] {
                link.send(format_args!("INFO {text}"));
            }
        }
    }
}
