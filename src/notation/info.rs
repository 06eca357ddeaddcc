//! What a record says beside its moves.

use std::fmt;

use super::parse_color;
use crate::rules::{Color, Outcome};

/// Names, result and notes. An empty text is one that the record does not give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct RecordInfo {
    /// Who played Black.
    pub black: String,
    /// Who played White.
    pub white: String,
    /// The stated result. When there is none, the one on the board is written.
    pub result: Option<GameResult>,
    /// The tournament or match.
    pub event: String,
    /// When it was played; SGF prefers `YYYY-MM-DD`.
    pub date: String,
    /// A note on the whole game. It may have several lines.
    pub comment: String,
}

/// A stated result. It prints as in SGF: `B+1`, `W+R`, `B+T`, `W+F` or `0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameResult {
    /// This colour won.
    Win(Color, WinBy),
    /// Neither did.
    Draw,
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum WinBy {
    /// By a line, or the record does not say.
    Line,
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The loser broke a rule or failed to play.
    Forfeit,
}

impl GameResult {
    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            GameResult::Win(color, _) => Some(color),
            GameResult::Draw => None,
        }
    }

    /// Reads a result as SGF, tables and C6 records spell it.
    pub(crate) fn parse(text: &str) -> Option<GameResult> {
        let text = text.trim().to_lowercase().replace(['–', '—'], "-");
        let (side, how) = text.split_once('+').unwrap_or((&text, ""));
        let winner = match side.trim_end_matches("wins").trim_end_matches("win").trim() {
            "0" | "draw" | "tie" | "jigo" | "平局" | "和棋" => return Some(GameResult::Draw),
            side if is_half(side) || side.split('-').all(is_half) => return Some(GameResult::Draw),
            "1-0" | "先手胜" | "黑胜" => Color::Black,
            "0-1" | "后手胜" | "白胜" => Color::White,
            side => parse_color(side)?,
        };
        let by = match how.chars().next() {
            Some('r') => WinBy::Resignation,
            Some('t') => WinBy::Time,
            Some('f') => WinBy::Forfeit,
            _ => WinBy::Line,
        };
        Some(GameResult::Win(winner, by))
    }
}

/// Whether a score is half a point.
pub(super) fn is_half(score: &str) -> bool {
    matches!(score.trim(), "½" | "1/2" | "0,5") || score.trim().parse() == Ok(0.5)
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> GameResult {
        let win = |color| GameResult::Win(color, WinBy::Line);
        outcome.winner().map_or(GameResult::Draw, win)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GameResult::Win(color, by) = *self else {
            return f.write_str("0");
        };
        let by = match by {
            WinBy::Line => '1',
            WinBy::Resignation => 'R',
            WinBy::Time => 'T',
            WinBy::Forfeit => 'F',
        };
        write!(f, "{}+{by}", ['B', 'W'][color])
    }
}

impl GameResult {
    /// That of a Renju game in which Black has played a foul.
    pub(crate) const FOUL: GameResult = GameResult::Win(Color::White, WinBy::Forfeit);
}
