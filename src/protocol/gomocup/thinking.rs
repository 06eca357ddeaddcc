//! The commands that search: ordinary moves, and balanced ones.

use std::time::Duration;

use super::Session;
use super::command::Cell;
use super::display::{Display, win_rate};
use crate::engine::{Analysis, Query, Watch};
use crate::protocol::inbox::StopOn;
use crate::protocol::reply::Failure;
use crate::rules::{Color, Move, Point};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

impl Session<'_, '_> {
    /// Plays and prints a move for `color`, after reporting `count` candidates.
    pub(super) fn think(&mut self, color: Color, count: usize) -> Result<(), Failure> {
        let (rules, detail) = (self.rules(), self.detail);
        let mut display = Display {
            reports: 0,
            rules,
            detail,
            count,
        };
        let query = Query {
            avoid: self.barred(color)?,
            candidates: if count > 1 { count } else { 0 },
            ..Query::default()
        };
        let stop = self.link.before_search(StopOn::UrgentLine);
        let mut report = |found: &Analysis| {
            display.send(self.link, found);
            self.link.flush();
        };
        let mut watch = Watch::until(&stop);
        if self.is_yixin {
            watch = watch.reporting(PROGRESS_INTERVAL, &mut report);
        }
        #[cfg(database)]
        let position = self.engine.game().position_for(color)?;
        let decision = self.engine.play_turn_with(color, &query, watch)?;
        #[cfg(database)]
        if self.keeps_searches() && query.avoid.is_empty() {
            self.engine.keep(&position, &decision, query.candidates);
        }
        let mut point = decision.turn.first().copied();
        if point.is_none() {
            point = self.replace_pass(color, decision.analysis.as_ref())?;
        }
        if let Some(mut analysis) = decision.analysis {
            // Openings vary among near equals, and readers take the first line for the move's.
            analysis
                .candidates
                .sort_by_key(|candidate| Some(candidate.point) != point);
            display.send(self.link, &analysis);
        }
        self.history.push(Move { color, point });
        self.link.send(Cell::of(point, &rules));
        Ok(())
    }

    /// What `YXBLOCK` and the opening rule's areas bar, unless that leaves no move.
    fn barred(&self, color: Color) -> Result<Vec<Point>, Failure> {
        let position = self.engine.game().position_for(color)?;
        let mut barred = self.engine.options().new_game().opening().barred(&position);
        let blocked = self.blocked.iter().map(|cell| cell.point(position.rules()));
        barred |= blocked.filter_map(|point| point.ok()?).collect();
        let has_move = position.legal_points().any(|point| !barred.contains(point));
        Ok(barred.iter().filter(|_| has_move).collect())
    }

    /// Controllers take a pass for a forfeit, so the best stone is played, if any is legal.
    fn replace_pass(
        &mut self,
        color: Color,
        analysis: Option<&Analysis>,
    ) -> Result<Option<Point>, Failure> {
        self.engine.undo();
        let best = analysis.and_then(|found| Some(found.candidates.first()?.point));
        let position = self.engine.game().position_for(color)?;
        let point = best.or_else(|| position.legal_points().next());
        self.engine.play_or_pass(color, point.as_slice())?;
        Ok(point)
    }

    /// Plays and prints `count` stones that give the colour to play an evaluation near `bias`.
    pub(super) fn balance(&mut self, count: usize, bias: i32) -> Result<(), Failure> {
        let stop = self.link.before_search(StopOn::UrgentLine);
        let (color, watch) = (self.next_color(), Watch::until(&stop));
        let (stones, _) = self.engine.balance(color, count, win_rate(bias), watch)?;
        self.place_and_send(&stones)
    }

    pub(super) fn place_and_send(&mut self, stones: &[Point]) -> Result<(), Failure> {
        let mut cells = Vec::new();
        for &point in stones {
            let cell = Cell::of(Some(point), &self.rules());
            self.place(cell)?;
            cells.push(cell.to_string());
        }
        self.link.send(cells.join(" "));
        Ok(())
    }
}
