//! Why a turn was chosen, as data and as a sentence.

use std::fmt;

use crate::rules::{Direction, Point};
use crate::search::Verdict;
use crate::solve::Value;
use crate::threat::Threats;

/// Why a turn was chosen. It prints as one plain sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason(pub(super) Grounds);

/// What a [`Reason`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    /// A proof that the position has this value for the mover.
    Proved(Value),
    /// Every other turn is illegal, or is proved to lose.
    Forced,
    /// The search's estimate.
    Estimate,
    /// The opening book.
    Book,
    /// A rule of thumb, or chance.
    Simple,
}

impl Reason {
    /// What it rests on.
    pub fn kind(&self) -> ReasonKind {
        match self.0 {
            Grounds::Search { finding, .. } => match finding {
                Finding::Proved(Verdict::Win(_)) => ReasonKind::Proved(Value::Win),
                Finding::Proved(Verdict::Loss(_)) => ReasonKind::Proved(Value::Loss),
                Finding::Proved(Verdict::Draw) => ReasonKind::Proved(Value::Draw),
                Finding::Solved(value) => ReasonKind::Proved(value),
                Finding::OnlyTurn => ReasonKind::Forced,
                Finding::SafeDraw | Finding::Estimate { .. } => ReasonKind::Estimate,
            },
            Grounds::NoLegalPoint => ReasonKind::Forced,
            Grounds::Opening(Purpose::Book) => ReasonKind::Book,
            Grounds::Opening(Purpose::Best(_) | Purpose::Even(_)) => ReasonKind::Estimate,
            Grounds::Opening(Purpose::Any | Purpose::Random | Purpose::Bot)
            | Grounds::Stones(_) => ReasonKind::Simple,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Grounds {
    /// Each stone had a motive of its own.
    Stones(Vec<(Point, Motive)>),
    NoLegalPoint,
    Opening(Purpose),
    Search {
        turn: Vec<Point>,
        finding: Finding,
        /// The threat count that the turn answers in full.
        blocks: usize,
        /// The mover's threats after it.
        makes: Threats,
    },
}

/// Why an opening's action or stones were chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Book,
    /// With the player's win rate.
    Best(f32),
    /// With Black's win rate.
    Even(f32),
    /// A later swap makes up for any choice.
    Any,
    Random,
    Bot,
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Purpose::Book => f.write_str("It follows the book."),
            Purpose::Best(rate) => {
                write!(f, "It looks best, with a win rate of {:.0}%.", 100.0 * rate)
            }
            Purpose::Even(rate) => write!(
                f,
                "A swap follows, and it looks the most even: Black's win rate is {:.0}%.",
                100.0 * rate
            ),
            Purpose::Any => f.write_str("It is a random choice, since colours can change later."),
            Purpose::Bot => f.write_str("The bot chose it."),
            Purpose::Random => f.write_str("It is a random choice."),
        }
    }
}

/// What a search concluded about its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Finding {
    Proved(Verdict),
    /// Proved by the solver, which does not count turns.
    Solved(Value),
    /// Every other turn is proved to lose.
    OnlyTurn,
    /// The turn is proved to draw, and no other looked better.
    SafeDraw,
    Estimate {
        is_favourite: bool,
        win_rate: Option<f32>,
        nodes: u64,
    },
}

/// Why a simple strategy placed one stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motive {
    Completes,
    /// It belongs to a line that a later stone of the turn completes.
    Prepares,
    Blocks,
    Centre,
    /// It lies in the opponent's most advanced open line, which has this many stones.
    Hinders(usize),
    /// It lies in the mover's best open line, which had this many stones.
    Extends(usize),
    Random,
}

/// `1 stone`, `2 stones`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn threat(count: usize) -> String {
    match count {
        1 => "a threat".to_owned(),
        2 => "a double threat".to_owned(),
        3 => "a triple threat".to_owned(),
        _ => counted(count, "threat"),
    }
}

/// `a double threat on row 10`.
fn placed_threats(threats: &Threats) -> String {
    let lanes = threats
        .lanes
        .iter()
        .map(|&(direction, point)| match direction {
            Direction::Row => format!("row {}", point.y() + 1),
            Direction::Column => format!("column {}", char::from(Point::COLUMNS[point.x()])),
            Direction::Rising => format!("the rising diagonal through {point}"),
            Direction::Falling => format!("the falling diagonal through {point}"),
        });
    format!("{} on {}", threat(threats.count), listed(lanes))
}

fn search_sentence(turn: &[Point], finding: Finding, blocks: usize, makes: &Threats) -> String {
    let stones = if turn.is_empty() {
        "A pass".to_owned()
    } else {
        listed(turn)
    };
    let verb = |one: &'static str, many: &'static str| if turn.len() > 1 { many } else { one };
    let turns = |count: u32| counted(count as usize, "turn");
    let mut deeds = Vec::new();
    if blocks > 0 {
        deeds.push(format!("{} {}", verb("blocks", "block"), threat(blocks)));
    }
    if makes.count > 0 {
        deeds.push(format!(
            "{} {}",
            verb("makes", "make"),
            placed_threats(makes)
        ));
    }
    let (conclusion, detail) = match finding {
        Finding::Proved(Verdict::Win(1)) => {
            return format!("{stones} {} a line.", verb("completes", "complete"));
        }
        Finding::Proved(Verdict::Win(count)) => {
            let start = if makes.count > 0 {
                placed_threats(makes)
            } else {
                stones
            };
            return format!("Forced win in {}, starting with {start}.", turns(count));
        }
        Finding::Proved(Verdict::Loss(count)) => {
            return format!(
                "The opponent has a forced win within {}, whatever is played.",
                turns(count)
            );
        }
        Finding::Solved(Value::Loss) => {
            return "The opponent wins with best play, whatever is played.".to_owned();
        }
        Finding::Solved(Value::Win) => (
            verb("keeps", "keep"),
            "the win that best play gives".to_owned(),
        ),
        Finding::Proved(Verdict::Draw) | Finding::Solved(Value::Draw) => (
            verb("keeps", "keep"),
            "the draw that best play gives".to_owned(),
        ),
        Finding::SafeDraw => (verb("secures", "secure"), "a draw".to_owned()),
        Finding::OnlyTurn => (
            verb("is", "are"),
            "the only turn that is not proved to lose".to_owned(),
        ),
        Finding::Estimate {
            is_favourite,
            win_rate,
            nodes,
        } => {
            let rank = if is_favourite { "best" } else { "playable" };
            let rate = win_rate.map(|rate| format!(", with a win rate of {:.0}%", 100.0 * rate));
            let nodes = counted(nodes as usize, "node");
            (
                verb("looks", "look"),
                format!("{rank} after {nodes}{}", rate.unwrap_or_default()),
            )
        }
    };
    deeds.push(format!("{conclusion} {detail}"));
    format!("{stones} {}.", listed(deeds))
}

impl fmt::Display for Motive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Motive::Completes => f.write_str("completes a line"),
            Motive::Prepares => f.write_str("extends a line that this turn can finish"),
            Motive::Blocks => f.write_str("blocks a line that the opponent could finish"),
            Motive::Centre => f.write_str("takes the centre"),
            Motive::Hinders(stones) => write!(
                f,
                "blocks the opponent's most advanced open line ({})",
                counted(stones, "stone")
            ),
            Motive::Extends(0) => f.write_str("starts an open line"),
            Motive::Extends(stones) => {
                let stones = counted(stones, "stone");
                write!(f, "extends the best open line ({stones})")
            }
            Motive::Random => f.write_str("is a random choice"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Grounds::Stones(stones) => {
                let clauses: Vec<String> = stones
                    .iter()
                    .map(|(point, motive)| format!("{point} {motive}"))
                    .collect();
                write!(f, "{}.", clauses.join("; "))
            }
            Grounds::Search {
                turn,
                finding,
                blocks,
                makes,
            } => f.write_str(&search_sentence(turn, *finding, *blocks, makes)),
            Grounds::Opening(purpose) => purpose.fmt(f),
            Grounds::NoLegalPoint => f.write_str("Every empty point is forbidden."),
        }
    }
}
