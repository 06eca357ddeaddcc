//! The default strategy: the search, with its findings put into a reason.

use super::decision::Decision;
use super::reason::{Finding, Grounds, Motive, Reason};
use crate::rules::{Point, Position};
use crate::search::{Found, Limits, MAX_LEVEL, Request, Searcher, Settings, TimeBudget, Verdict};
use crate::solve::{Order, Solver, Value, is_worth_trying};
use crate::threat::Threats;

/// On a larger empty board the search sees nothing that could beat the centre.
const SMALL_BOARD: usize = 49;
/// The solver's table, in MiB, beside the search's.
const SOLVER_MB: usize = 4;
/// The search before the solver: enough to pick a natural turn and to see short wins.
const GLANCE_NODES: u64 = 10_000;
/// The most nodes that the solver gets before an analysis starts to report.
const ANALYSIS_NODES: u64 = 300_000;

pub(crate) struct Searching {
    pub(crate) settings: Settings,
    /// Made at the first search, so that an engine that only keeps the rules stays small.
    searcher: Option<Searcher>,
    solver: Solver,
}

impl Searching {
    /// Cheap: tables are allocated as a search needs them.
    pub(crate) fn new(settings: &Settings) -> Searching {
        Searching {
            settings: settings.clone(),
            searcher: None,
            solver: Solver::new(&Settings {
                hash_mb: settings.hash_mb.min(SOLVER_MB),
                ..settings.clone()
            }),
        }
    }

    pub(crate) fn decide(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        // Pondering has no limits, and analysis has a scope.
        let must_answer = request.limits != Limits::default() && request.scope.is_none();
        let is_first_stone = position.stone_count() == 0 && position.stones_left() == 1;
        let may_solve = || self.settings.level == MAX_LEVEL && is_worth_trying(position);
        if must_answer && is_first_stone && position.rules().area() > SMALL_BOARD {
            self.open_in_centre(position, request)
        } else if must_answer && may_solve() {
            self.solve_or_search(position, request)
        } else if may_solve() {
            self.solve_and_search(position, request)
        } else {
            let found = self.search(position, request, request.limits);
            decision(position, finding(position, &found), found)
        }
    }

    fn search(&mut self, position: &Position, request: &mut Request<'_>, limits: Limits) -> Found {
        let searcher = self
            .searcher
            .get_or_insert_with(|| Searcher::new(&self.settings));
        let whole = std::mem::replace(&mut request.limits, limits);
        let found = searcher.search(position, request);
        request.limits = whole;
        found
    }

    fn open_in_centre(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        // A single playout gives front ends a candidate to show, and it is always the centre.
        let mut analysis = self
            .search(position, request, share(request.limits, 1, 1))
            .analysis;
        analysis.candidates.truncate(1);
        let centre = analysis
            .candidates
            .first()
            .map_or(position.rules().centre(), |c| c.point);
        Decision {
            turn: vec![centre],
            reason: Reason(Grounds::Stones(vec![(centre, Motive::Centre)])),
            analysis: Some(analysis),
        }
    }

    /// Plays perfectly if half of the turn's allowance settles the position, else searches on.
    fn solve_or_search(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        let limits = request.limits;
        let mut glance = self.search(position, request, share(limits, 8, GLANCE_NODES));
        if glance.analysis.verdict.is_some() || glance.forced {
            return decision(position, finding(position, &glance), glance);
        }
        let mut spent = glance.analysis.nodes;
        let mut solve = |position: &Position, limits: Limits| {
            let solution = self.solver.solve(position, Order::silent(request, limits));
            spent += solution.nodes;
            solution
        };
        let solution = solve(position, share(limits, 2, u64::MAX));
        let Some(value) = solution.value else {
            let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(spent));
            let found = self.search(position, request, Limits { nodes, ..limits });
            return decision(position, finding(position, &found), found);
        };
        // The solver takes any turn that keeps the value; the search's gives the opponent more to go wrong in.
        let mut second_look = share(limits, 2, solution.nodes.max(GLANCE_NODES));
        second_look.time = limits
            .time
            .map(|time| TimeBudget::fixed(time.target * 3 / 4));
        if value != Value::Loss
            && solve(&after(position, &glance.turn), second_look).value != Some(-value)
        {
            glance.turn = solution.turn;
        }
        if value == Value::Loss && glance.turn.is_empty() {
            let best = glance.analysis.candidates.first();
            glance.turn.extend(best.map(|candidate| candidate.point));
        }
        decision(position, Finding::Solved(value), glance)
    }

    /// Analyses with the results that the solver proves in half of the allowance.
    fn solve_and_search(&mut self, position: &Position, request: &mut Request<'_>) -> Decision {
        let (limits, observer) = (request.limits, request.observer.take());
        // The search's own proofs come first, since they know how long a win takes.
        let glance = self.search(position, request, share(limits, 8, GLANCE_NODES));
        request.observer = observer;
        let order = Order::silent(request, share(limits, 2, ANALYSIS_NODES));
        let solution = self.solver.solve_moves(position, order);
        let scope = request.scope.get_or_insert_default();
        for entry in &solution.moves {
            if let Some((point, value)) = entry.point.zip(entry.value) {
                scope.solved[value as usize].insert(point);
            }
        }
        let is_unbarred = scope.barred.is_empty();
        let spent = glance.analysis.nodes + solution.nodes;
        let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(spent).max(1));
        let mut found = self.search(position, request, Limits { nodes, ..limits });
        // The search does not know how a turn goes on from a stone that the solver has proved.
        if is_unbarred
            && found.turn.len() > 1
            && glance.analysis.verdict.is_none()
            && solution.value > Some(Value::Loss)
        {
            found.turn = solution.turn;
        }
        decision(position, finding(position, &found), found)
    }
}

/// One part in `parts` of `limits`, and no more than `most` nodes.
fn share(limits: Limits, parts: u32, most: u64) -> Limits {
    let nodes = limits
        .nodes
        .map_or(most, |nodes| most.min(nodes / u64::from(parts)));
    Limits::fixed(limits.time.map(|time| time.target / parts), Some(nodes))
}

fn finding(position: &Position, found: &Found) -> Finding {
    let candidates = &found.analysis.candidates;
    let chosen = candidates
        .iter()
        .find(|c| found.turn.first() == Some(&c.point));
    let is_favourite = chosen.is_some() && chosen == candidates.first();
    match (found.analysis.verdict, chosen) {
        (Some(verdict), _) => Finding::Proved(verdict),
        _ if found.turn.is_empty() && position.just_passed() => Finding::SafeDraw,
        _ if found.forced => Finding::OnlyTurn,
        (None, Some(chosen)) if chosen.verdict == Some(Verdict::Draw) => Finding::SafeDraw,
        (None, chosen) => Finding::Estimate {
            is_favourite,
            win_rate: chosen.map(|chosen| chosen.win_rate),
            nodes: found.analysis.nodes,
        },
    }
}

fn after(position: &Position, turn: &[Point]) -> Position {
    let mut after = position.clone();
    let played = after.play_stones(turn);
    assert_eq!(played, Ok(()));
    after
}

/// Adds to `finding` what the turn does on the board.
fn decision(position: &Position, finding: Finding, found: Found) -> Decision {
    let (color, after) = (position.to_move(), after(position, &found.turn));
    // A finished game has no threats, though a pass that ends it has blocked none.
    let stops_all = !found.turn.is_empty() && Threats::of(&after, !color).count == 0;
    Decision {
        reason: Reason(Grounds::Search {
            turn: found.turn.clone(),
            finding,
            blocks: if stops_all {
                Threats::of(position, !color).count
            } else {
                0
            },
            makes: Threats::of(&after, color),
        }),
        turn: found.turn,
        analysis: Some(found.analysis),
    }
}

impl Decision {
    /// That of an earlier search, whose `turn` must be legal in `position`.
    #[cfg(database)]
    pub(crate) fn recalled(
        position: &Position,
        turn: Vec<Point>,
        analysis: crate::search::Analysis,
    ) -> Decision {
        let forced = false;
        let found = Found {
            turn,
            analysis,
            forced,
        };
        decision(position, finding(position, &found), found)
    }
}
