//! The commands that search: ordinary moves, and the balanced ones that openings need.

use std::time::Duration;

use super::Session;
use super::command::Cell;
use crate::engine::{Analysis, Candidate, Decision, Verdict, Watch};
use crate::protocol::Failure;
use crate::protocol::inbox::StopOn;
use crate::protocol::link::Link;
use crate::rules::{Color, Move, Rules};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
/// For choosing an opening, unless `timeout_turn` is given.
const OPENING_TIME: Duration = Duration::from_secs(1);

/// A win rate on the scale that pygomo reads back: 400 times the log of the odds.
fn evaluation(candidate: &Candidate) -> i32 {
    let rate = candidate.win_rate.clamp(1e-4, 1.0 - 1e-4);
    (400.0 * (rate / (1.0 - rate)).ln()).round() as i32
}

/// One `MESSAGE` for each of the best `count` candidates, the best last.
fn send_candidates(link: &mut Link, rules: &Rules, analysis: &Analysis, count: usize) {
    let (nodes, ms) = (analysis.nodes, analysis.elapsed.as_millis());
    for (rank, candidate) in analysis.candidates.iter().enumerate().take(count).rev() {
        let value = match candidate.verdict {
            Some(Verdict::Win(turns)) => format!("+M{}", (2 * turns).saturating_sub(1)),
            Some(Verdict::Loss(turns)) => format!("-M{}", 2 * turns),
            _ => evaluation(candidate).to_string(),
        };
        let lettered = |&(_, point): &(Color, _)| {
            let Cell(x, y) = Cell::of(Some(point), rules);
            format!(" {}{}", char::from(b'a' + x as u8), y + 1)
        };
        let line: String = candidate.line.iter().map(lettered).collect();
        let depth = candidate.line.len();
        let rank = if count > 1 {
            format!(" multipv {}", rank + 1)
        } else {
            String::new()
        };
        let speed = u128::from(nodes) / ms.max(1);
        link.send(format_args!(
            "MESSAGE depth {depth}-{depth}{rank} ev {value} n {nodes} n/ms {speed} tm {ms} pv{line}"
        ));
    }
}

impl Session<'_, '_> {
    /// Plays and prints a move for `color`, after reporting `shown` candidates.
    pub(super) fn think(&mut self, color: Color, shown: usize) -> Result<(), Failure> {
        let rules = self.rules();
        let stop = self.link.before_search(StopOn::UrgentLine);
        let mut report = |found: &Analysis| {
            send_candidates(self.link, &rules, found, shown);
            self.link.flush();
        };
        let mut watch = Watch::until(&stop);
        if self.is_yixin {
            watch = watch.reporting(PROGRESS_INTERVAL, &mut report);
        }
        let decision = self.engine.play_turn_for(color, watch)?;
        let point = decision.turn.first().copied();
        if let Some(mut analysis) = decision.analysis {
            // Openings vary among near equals, and readers take the first line for the move's.
            analysis
                .candidates
                .sort_by_key(|candidate| Some(candidate.point) != point);
            send_candidates(self.link, &rules, &analysis, shown);
        }
        self.history.push(Move { color, point });
        self.link.send(Cell::of(point, &rules));
        Ok(())
    }

    /// Searches the next move for one of `parts` equal shares of a turn's time.
    fn study(&mut self, parts: usize) -> Result<Decision, Failure> {
        let time = self.engine.options().move_time().unwrap_or(OPENING_TIME) / parts as u32;
        let stop = self.link.before_search(StopOn::UrgentLine);
        Ok(self
            .engine
            .analyze(self.next_color(), Some(time), Watch::until(&stop))?)
    }

    /// Plays and prints `count` stones, each the candidate that is nearest to giving the
    /// first mover the evaluation `bias`.
    pub(super) fn balance(&mut self, count: usize, bias: i32) -> Result<(), Failure> {
        let mut cells = Vec::new();
        for aim in [i64::from(bias), -i64::from(bias)]
            .into_iter()
            .cycle()
            .take(count)
        {
            if !cells.is_empty() && self.engine.game().position().outcome().is_some() {
                break;
            }
            let decision = self.study(count)?;
            let candidates = decision.analysis.iter().flat_map(|found| &found.candidates);
            let nearest = candidates
                .filter(|candidate| candidate.visits > 0)
                .min_by_key(|candidate| i64::from(evaluation(candidate)).abs_diff(aim));
            let point = nearest.map(|candidate| candidate.point);
            let cell = Cell::of(point.or(decision.turn.first().copied()), &self.rules());
            self.place(cell)?;
            cells.push(cell.to_string());
        }
        self.link.send(cells.join(" "));
        Ok(())
    }

    /// Opens with three stones or, after three or five, takes the better colour.
    pub(super) fn swap2(&mut self) -> Result<(), Failure> {
        if self.history.is_empty() {
            return self.balance(3, 0);
        }
        let decision = self.study(1)?;
        let best = decision
            .analysis
            .as_ref()
            .and_then(|found| found.candidates.first());
        if best.is_some_and(|best| best.win_rate < 0.5) {
            self.link.send("SWAP");
        } else {
            let cell = Cell::of(decision.turn.first().copied(), &self.rules());
            self.place(cell)?;
            self.link.send(cell);
        }
        Ok(())
    }
}
