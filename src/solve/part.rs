//! The verified certificate of a later position, which goes into a larger one.

use std::io;
use std::path::PathBuf;

use super::Value;
use super::tape::Tape;
use crate::files;
use crate::notation::parse_color;
use crate::proof::{Reader, Step, Verified};
use crate::rules::{Color, Point, PointSet, Position};

/// A certificate that has been verified, of a position that follows from the one to solve.
pub(crate) struct Part {
    path: PathBuf,
    pub(super) position: Position,
    value: Value,
}

/// Whether `later` has all the stones of `position`.
pub(super) fn leads_to(position: &Position, later: &Position) -> bool {
    let is_kept = |color| (*position.stones(color) - *later.stones(color)).is_empty();
    Color::BOTH.into_iter().all(is_kept)
}

/// The next stone that the side to move has in most of the `parts` that it wins.
pub(super) fn winning_stone(parts: &[Part], position: &Position) -> Option<Point> {
    let mover = position.to_move();
    let is_won = |p: &&Part| leads_to(position, &p.position) && p.value_for(mover) == Value::Win;
    let won = parts.iter().filter(is_won);
    let later = Vec::from_iter(won.map(|p| *p.position.stones(mover) - *position.stones(mover)));
    let count = |&point: &Point| later.iter().filter(|set| set.contains(point)).count();
    let all = later.iter().fold(PointSet::EMPTY, |all, &set| all | set);
    all.iter().max_by_key(count)
}

impl Part {
    /// The part in the file at `path`, unless it does not follow from `whole`.
    pub(crate) fn new(path: PathBuf, verified: Verified, whole: &Position) -> Option<Part> {
        let Verified {
            position, value, ..
        } = verified;
        let follows = position.rules().same_game(whole.rules()) && leads_to(whole, &position);
        follows.then_some(Part {
            path,
            position,
            value,
        })
    }

    pub(super) fn value_for(&self, color: Color) -> Value {
        match self.position.to_move() == color {
            true => self.value,
            false => -self.value,
        }
    }

    /// Whether it shows that `claimant` gets at least `goal` in `position`.
    pub(super) fn proves(&self, position: &Position, claimant: Color, goal: Value) -> bool {
        let turn = |p: &Position| {
            (
                p.stone_count(),
                p.to_move(),
                p.stones_left(),
                p.just_passed(),
            )
        };
        turn(position) == turn(&self.position)
            && leads_to(position, &self.position)
            && self.value_for(claimant) >= goal
    }

    /// Copies its proof for `claimant`, which uses the checker's slots as it likes.
    pub(super) fn splice(&self, claimant: Color, tape: &mut Tape) -> io::Result<()> {
        let named = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {cause}", self.path.display()))
        };
        let mut file = files::open(&self.path).map_err(|error| named(&error))?;
        let (mut reader, mut is_wanted) = (Reader::new(&mut file), false);
        reader.header().map_err(|error| named(&error))?;
        while let Some(step) = reader.step().map_err(|error| named(&error))? {
            match step {
                Step::Claim(name) => is_wanted = parse_color(&name) == Some(claimant),
                step if is_wanted => tape.write(&step),
                _ => {}
            }
        }
        Ok(())
    }
}
