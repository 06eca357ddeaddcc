//! The default strategy: the search, with its findings put into a reason.

use super::reason::{Finding, Grounds, Motive, Reason};
use super::{Decision, Strategy};
use crate::rules::{Point, Position};
use crate::search::{Found, Request, Searcher, Settings, Verdict};
use crate::threat::Threats;

/// On a larger empty board the search sees nothing that could beat the centre.
const SMALL_BOARD: usize = 49;

pub(super) struct Searching {
    settings: Settings,
    /// Made at the first search, so that an engine that only keeps the rules stays small.
    searcher: Option<Searcher>,
}

impl Searching {
    pub(super) fn new(settings: &Settings) -> Searching {
        Searching {
            settings: settings.clone(),
            searcher: None,
        }
    }
}

impl Strategy for Searching {
    fn decide(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        let rules = position.rules();
        if position.stone_count() == 0
            && position.stones_left() == 1
            && rules.area() > SMALL_BOARD
            && request.observer.is_none()
        {
            return Decision {
                turn: vec![rules.centre()],
                reason: Reason(Grounds::Stones(vec![(rules.centre(), Motive::Centre)])),
                analysis: None,
            };
        }
        let searcher = self
            .searcher
            .get_or_insert_with(|| Searcher::new(&self.settings));
        let found = searcher.search(position, request);
        Decision {
            reason: explain(position, &found.turn, finding(&found)),
            turn: found.turn,
            analysis: Some(found.analysis),
        }
    }
}

fn finding(found: &Found) -> Finding {
    let candidates = &found.analysis.candidates;
    let chosen = candidates
        .iter()
        .find(|c| found.turn.first() == Some(&c.point));
    let is_favourite = chosen.is_some() && chosen == candidates.first();
    match (found.analysis.verdict, chosen) {
        (Some(verdict), _) => Finding::Proved(verdict),
        _ if found.forced => Finding::OnlyTurn,
        (None, Some(chosen)) if chosen.verdict == Some(Verdict::Draw) => Finding::SafeDraw,
        (None, chosen) => Finding::Estimate {
            is_favourite,
            win_rate: chosen.map(|chosen| chosen.win_rate),
            nodes: found.analysis.nodes,
        },
    }
}

/// Adds to `finding` what the turn does on the board.
fn explain(position: &Position, turn: &[Point], finding: Finding) -> Reason {
    let color = position.to_move();
    let mut after = position.clone();
    for &point in turn {
        let placed = after.place(point);
        debug_assert_eq!(placed, Ok(()));
    }
    let stopped = Threats::of(position, !color).count;
    Reason(Grounds::Search {
        turn: turn.to_vec(),
        finding,
        blocks: if Threats::of(&after, !color).count == 0 {
            stopped
        } else {
            0
        },
        makes: Threats::of(&after, color),
    })
}
