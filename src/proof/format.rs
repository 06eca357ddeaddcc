//! The lines of a certificate.

use std::fmt;

use serde::{Deserialize, Serialize, de};
use smallvec::SmallVec;

use super::Value;
use crate::notation::{game_name, move_word, parse_color, parse_game, parse_move, parse_vertex};
use crate::rules::{Color, Point, Position, Rules};

pub(crate) const FORMAT: &str = "inarow-proof";
pub(super) const VERSION: u32 = 2;
/// Lemmas are kept in slots numbered below this.
pub(crate) const MAX_SLOTS: u32 = 1 << 22;

/// The first line: a position, and its value for the side to move.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    game: String,
    width: usize,
    height: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setup: Option<Setup>,
    pub(super) moves: Vec<String>,
    #[serde(with = "ValueName")]
    pub(crate) value: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value", rename_all = "lowercase")]
enum ValueName {
    Loss,
    Draw,
    Win,
}

/// The position that the moves start from, if it is not the empty board.
#[derive(Serialize, Deserialize)]
struct Setup {
    black: Points,
    white: Points,
    to_move: String,
    left: usize,
}

impl Header {
    /// The header for `position`, which lists `moves` if they lead to it from the empty board.
    pub(crate) fn new(position: &Position, moves: &[Option<Point>], value: Value) -> Header {
        let rules = position.rules();
        let mut replayed = Position::new(*rules);
        let is_played = moves.iter().all(|&m| replayed.apply(m).is_ok()) && replayed == *position;
        let is_full = position.empty().is_empty();
        let passes = usize::from(position.just_passed())
            + usize::from(position.just_passed() && position.outcome().is_some() && !is_full);
        let setup = (!is_played).then(|| Setup {
            black: position.stones(Color::Black).iter().collect(),
            white: position.stones(Color::White).iter().collect(),
            to_move: [position.to_move(), !position.to_move()][passes % 2]
                .name()
                .to_owned(),
            left: position.stones_left(),
        });
        let moves = if is_played {
            moves
        } else {
            &[None; 2][..passes]
        };
        Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: game_name(rules),
            width: rules.width(),
            height: rules.height(),
            setup,
            moves: moves.iter().map(|&point| move_word(point)).collect(),
            value,
        }
    }

    pub(super) fn position(&self) -> Result<Position, Box<dyn std::error::Error>> {
        let rules = parse_game(&self.game)?.with_size(self.width, self.height)?;
        let mut position = Position::new(rules);
        if let Some(setup) = &self.setup {
            let black = setup.black.iter().map(|&point| (Color::Black, point));
            let white = setup.white.iter().map(|&point| (Color::White, point));
            position = Position::setup(rules, &black.chain(white).collect::<Vec<_>>())?;
            let color = parse_color(&setup.to_move).ok_or("`to_move` is no colour")?;
            if !(1..=rules.p().max(rules.q())).contains(&setup.left) {
                return Err("`left` is more than a turn, or nothing".into());
            }
            position.hand_over(color, setup.left);
        }
        for word in &self.moves {
            position.apply(parse_move(word)?)?;
        }
        Ok(position)
    }
}

/// Every line after the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    /// Starts the proof for this colour, the *claimant*.
    Claim(String),
    /// The claimant's stones; none for a pass.
    Play(Points),
    /// A next stone of the opponent's, or none for a pass. Its refutation follows.
    Reply(Points),
    /// Stones that the opponent is given as a whole turn of blocks. Their refutation follows.
    Block(Points),
    /// The null move. A win follows, by continuous threats unless the rules are monotone.
    Skip(()),
    /// The replies so far are enough. The position is kept as a lemma if a slot is given.
    End(Option<u32>),
    /// The lemma in this slot applies.
    See(u32),
    /// Strategy stealing.
    Steal(()),
    /// What follows is a proof in the Maker-Breaker game, as are all the steps below.
    Hold(()),
    Potential(()),
    /// Sets of p + 1 points, one inside every edge.
    Pairing(Points),
    /// Pairs of points that defend some edges, and are given up to Maker in the others.
    Pairs(Points),
    /// Maker's stones that are no better than its latest reply.
    Dominated(Points),
    /// Maker's stones that are mirror images of its latest reply.
    Mirror(Points),
}

/// Vertices, written as one string with spaces between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points(SmallVec<[Point; 2 * Rules::MAX_TURN]>);

impl std::ops::Deref for Points {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Points {
        Points(points.into_iter().collect())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gaps = std::iter::once("").chain(std::iter::repeat(" "));
        (gaps.zip(self.iter())).try_for_each(|(gap, point)| write!(f, "{gap}{point}"))
    }
}

impl Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Points, D::Error> {
        let text = String::deserialize(deserializer)?;
        let points = text.split_ascii_whitespace().map(parse_vertex);
        points.collect::<Result<_, _>>().map_err(de::Error::custom)
    }
}
