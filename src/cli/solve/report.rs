//! The solver's answer as text and as JSON.

use std::fmt::{self, Display};

use serde_json::json;

use crate::engine::{Solution, Value};
use crate::notation::{foul_line, game_name, move_word, status_line};
use crate::rules::{Point, Position, Rules};

/// The version of the JSON output.
const FORMAT_VERSION: u32 = 1;

pub(super) struct Report {
    pub(super) position: Position,
    pub(super) solution: Solution,
    pub(super) all: bool,
    /// With `--only`, the most turns that the win takes, and its main line.
    pub(super) turns: Option<u8>,
    pub(super) line: Option<Vec<Option<Point>>>,
    /// With `--only`, whether no such win, or no shorter one, is left to find.
    pub(super) exhausted: Option<bool>,
    /// The stone by which Black has lost. It is not in `position`.
    pub(super) foul: Option<Point>,
    /// For a record that names no game, each in which the answer holds.
    pub(super) games: Vec<Rules>,
}

fn value_name(value: Option<Value>) -> &'static str {
    value.map_or("unknown", Value::name)
}

impl Report {
    pub(super) fn new(position: &Position, solution: Solution, all: bool) -> Report {
        Report {
            position: position.clone(),
            solution,
            all,
            turns: None,
            line: None,
            exhausted: None,
            foul: None,
            games: Vec::new(),
        }
    }

    /// Whether a higher limit would change nothing but the length of a win.
    pub(super) fn is_complete(&self) -> bool {
        let Solution { value, moves, .. } = &self.solution;
        (value.is_some() || self.exhausted == Some(true)) && moves.iter().all(|m| m.value.is_some())
    }

    pub(super) fn add_work(&mut self, other: &Report) {
        self.solution.nodes += other.solution.nodes;
        self.solution.elapsed += other.solution.elapsed;
    }

    /// What is known of a position without a value.
    fn remark(&self) -> Option<String> {
        let Solution {
            value,
            at_least,
            at_most,
            ..
        } = self.solution;
        match (self.exhausted, at_least, at_most) {
            _ if value.is_some() => None,
            (Some(true), ..) => Some("no such win: the search has ended".to_owned()),
            (Some(false), ..) => Some("stopped before the search had ended".to_owned()),
            (None, Value::Loss, Value::Win) => None,
            (None, ..) => Some(format!("at least {at_least}, at most {at_most}")),
        }
    }

    /// The words of the turn that achieves the value; none if there is no such turn.
    fn turn(&self) -> Vec<String> {
        let is_due = self.position.outcome().is_none() && self.solution.value > Some(Value::Loss);
        match &self.solution.turn[..] {
            [] if is_due => vec![move_word(None)],
            points => points.iter().map(Point::to_string).collect(),
        }
    }

    fn line(&self) -> Option<Vec<String>> {
        Some(self.line.clone()?.into_iter().map(move_word).collect())
    }

    pub(super) fn json(&self) -> serde_json::Value {
        let (rules, solution) = (self.position.rules(), &self.solution);
        let moves = solution.moves.iter();
        let moves =
            moves.map(|m| json!({"move": move_word(m.point), "value": value_name(m.value)}));
        let mut object = json!({
            "version": FORMAT_VERSION,
            "game": game_name(rules),
            "width": rules.width(),
            "height": rules.height(),
            "to_move": self.position.to_move().name(),
            "value": value_name(solution.value),
            "at_least": solution.at_least.name(),
            "at_most": solution.at_most.name(),
            "turn": self.turn(),
            "moves": self.all.then(|| moves.collect::<Vec<_>>()),
            "nodes": solution.nodes,
            "seconds": solution.elapsed.as_secs_f64(),
        });
        if let Some(turns) = self.turns {
            object["turns"] = json!(turns);
            object["line"] = json!(self.line());
        }
        if let Some(exhausted) = self.exhausted {
            object["exhausted"] = json!(exhausted);
        }
        if !self.games.is_empty() {
            object["games"] = self.games.iter().map(game_name).collect();
        }
        object
    }
}

/// The first line reads like GTP's `solve`: the value, then the turn.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, solution) = (self.position.rules(), &self.solution);
        let mut words = self.turn();
        words.insert(0, value_name(solution.value).to_owned());
        writeln!(f, "{}", words.join(" "))?;
        let game = match &self.games[..] {
            [] => game_name(rules),
            games => Vec::from_iter(games.iter().map(game_name)).join(", "),
        };
        let status = self
            .foul
            .map_or_else(|| status_line(&self.position), foul_line);
        writeln!(
            f,
            "{game} on {}x{}: {status}",
            rules.width(),
            rules.height()
        )?;
        let seconds = solution.elapsed.as_secs_f64();
        writeln!(f, "{} nodes in {seconds:.3} s", solution.nodes)?;
        if let Some(remark) = self.remark() {
            writeln!(f, "{remark}")?;
        }
        if let Some(turns) = self.turns {
            let line = self.line().map(|words| format!(": {}", words.join(" ")));
            let plural = if turns == 1 { "" } else { "s" };
            writeln!(f, "within {turns} turn{plural}{}", line.unwrap_or_default())?;
        }
        for value in [Some(Value::Win), Some(Value::Draw), Some(Value::Loss), None] {
            let moves = solution.moves.iter().filter(|entry| entry.value == value);
            let names: Vec<String> = moves.map(|entry| move_word(entry.point)).collect();
            if !names.is_empty() {
                writeln!(f, "{}: {}", value_name(value), names.join(" "))?;
            }
        }
        Ok(())
    }
}
