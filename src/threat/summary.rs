//! One colour's threats, for showing to a person.

use super::Board;
use crate::rules::{Color, Direction, Point, Position};

/// The lines that one colour could complete with a whole turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Threats {
    /// The least number of stones that stop them all, up to one more than a turn has.
    pub count: usize,
    /// The empty points of those lines.
    pub points: Vec<Point>,
    /// One empty point of each row, column or diagonal that holds any.
    #[serde(skip)]
    pub(crate) lanes: Vec<(Direction, Point)>,
}

impl Threats {
    /// The threats of `color`, whoever is to move; none once the game is over.
    pub fn of(position: &Position, color: Color) -> Threats {
        if position.outcome().is_some() {
            return Threats::default();
        }
        let (board, p) = (Board::new(position), position.rules().p());
        let lanes = board.lanes(color, p).filter_map(|lane| {
            let gaps = board.gaps(lane, board.windows(color, lane, p));
            Some((lane.direction(), lane.points(gaps).next()?))
        });
        Threats {
            count: board.threats(color),
            points: board.all_gaps(color, p).iter().collect(),
            lanes: lanes.collect(),
        }
    }
}
