//! GoGui's ruler commands, and its analyze commands that draw on the board.

use std::time::Duration;

use super::queries::labelled;
use super::session::{Session, lines};
use crate::engine::{Analysis, Decision, Query, Threats, Verdict, Watch};
use crate::notation::{game_name, game_title, status_line, vertices};
use crate::protocol::inbox::StopOn;
use crate::protocol::reply::Failure;
use crate::rules::{Color, Game, Outcome, Point, Position, Rules};

pub(super) const ANALYZE_COMMANDS: &str = "\
gfx/Threats/gfx threats
gfx/Candidates/gfx candidates
gfx/Forced Win/gfx win
gfx/Forbidden Points/gfx forbidden
string/Explain Last Turn/explain
string/Show Board/showboard";

const CANDIDATES_SHOWN: usize = 8;
/// For a drawing that needs a search, unless `move-time` is set.
const SEARCH_TIME: Duration = Duration::from_secs(1);

/// A game that has only numbers keeps the name that `game` takes.
pub(super) fn title(rules: &Rules) -> String {
    match game_name(rules) {
        name if name.contains(':') => name,
        _ => game_title(rules),
    }
}

pub(super) fn longer_side(game: &Game) -> usize {
    game.rules().width().max(game.rules().height())
}

/// A rectangle is padded above and to the right, so that vertices keep their meaning.
pub(super) fn board(game: &Game) -> String {
    let side = longer_side(game);
    let symbol = |x, y| match game.rules().point(x, y) {
        Some(point) => game
            .position()
            .stone_at(point)
            .map_or('.', |color| ['X', 'O'][color]),
        None => '?',
    };
    let row = |y| (0..side).map(|x| symbol(x, y)).collect::<String>();
    lines((0..side).rev().map(row))
}

/// One drawing line, or none if there are no points.
fn shape(kind: &str, points: impl IntoIterator<Item = Point>) -> Option<String> {
    Some(labelled(kind, points)).filter(|line| line != kind)
}

/// GoGui draws a rectangle's padding as ordinary grid, so it is greyed out here.
pub(super) fn board_marks(game: &Game) -> String {
    let (position, side) = (game.position(), longer_side(game));
    let square = (0..side * side).filter_map(|i| Point::new(i % side, i / side));
    let padding = square.filter(|&point| !game.rules().contains(point));
    let marks = match position.outcome() {
        Some(Outcome::Win(_, line)) => shape("CIRCLE", line.points()),
        None if position.to_move() == Color::Black => shape("MARK", position.forbidden_points()),
        _ => None,
    };
    lines(shape("COLOR #606060", padding).into_iter().chain(marks))
}

pub(super) fn legal_moves(game: &Game) -> String {
    let (position, opening) = (game.position(), game.opening());
    let points = vertices(opening.allowed(position));
    if opening.is_done() && position.clone().pass().is_ok() {
        format!("{points} pass").trim_start().to_owned()
    } else {
        points
    }
}

pub(super) fn result(game: &Game) -> String {
    match game.position().outcome() {
        Some(Outcome::Win(color, line)) => {
            format!("{color} wins with {}.", vertices(line.points()))
        }
        _ => format!("{}.", status_line(game.position())),
    }
}

impl Session<'_, '_> {
    /// `None` if no overlay has this name.
    pub(super) fn draw(&mut self, overlay: &str) -> Result<Option<String>, Failure> {
        let mover = self.game().position().to_move();
        Ok(Some(lines(match overlay {
            "threats" => threat_marks(self.game().position()),
            "forbidden" => foul_marks(self.game().position()),
            "candidates" => candidate_marks(mover, &self.study()?.analysis.unwrap_or_default()),
            "win" => win_marks(&self.study()?),
            _ => return Ok(None),
        })))
    }

    fn study(&mut self) -> Result<Decision, Failure> {
        self.check_no_foul()?;
        let color = self.game().position().to_move();
        let query = Query {
            time: self.engine.options().move_time().or(Some(SEARCH_TIME)),
            ..Query::default()
        };
        let stop = self.link.before_search(StopOn::UrgentLine);
        Ok(self.engine.query(color, &query, Watch::until(&stop))?)
    }
}

fn threat_marks(position: &Position) -> Vec<String> {
    let [black, white] = Color::BOTH.map(|color| Threats::of(position, color));
    let text = format!(
        "TEXT Black has {} (squares), White has {} (triangles)",
        black.count, white.count
    );
    let marks = [
        shape("SQUARE", black.points),
        shape("TRIANGLE", white.points),
    ];
    marks.into_iter().flatten().chain([text]).collect()
}

fn foul_marks(position: &Position) -> Vec<String> {
    let points = position.forbidden_points();
    let text = format!("TEXT Points forbidden to Black: {}", points.len());
    shape("MARK", points).into_iter().chain([text]).collect()
}

fn candidate_marks(mover: Color, analysis: &Analysis) -> Vec<String> {
    let shown = analysis.candidates.iter().take(CANDIDATES_SHOWN);
    let mut marks: Vec<String> = shown
        .map(|candidate| {
            format!(
                "LABEL {} {:.0}",
                candidate.point,
                100.0 * candidate.win_rate
            )
        })
        .collect();
    marks.extend(shape(
        "COLOR #60c060",
        analysis.candidates.first().map(|best| best.point),
    ));
    marks.push(format!(
        "TEXT Win rates for {mover}, in per cent, after {} nodes",
        analysis.nodes
    ));
    marks
}

fn win_marks(decision: &Decision) -> Vec<String> {
    let proved = decision.analysis.as_ref();
    let proved =
        proved.filter(|found| matches!(found.verdict, Some(Verdict::Win(_) | Verdict::Loss(_))));
    let Some(best) = proved.and_then(|found| found.candidates.first()) else {
        return vec!["TEXT No forced win was found.".to_owned()];
    };
    let stones = best.line.iter();
    let stones: String = stones
        .map(|&(color, point)| format!(" {} {point}", ["b", "w"][color]))
        .collect();
    vec![format!("VAR{stones}"), format!("TEXT {}", decision.reason)]
}
