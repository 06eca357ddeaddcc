//! Self-play data as it was recorded, for trainers other than ours.

use std::path::Path;

use super::data;
use super::shard::{point, thousandths};
use crate::files::FileError;
use crate::rules::{Point, Position};

/// A position that a game reached and the search judged.
pub(crate) struct Searched<'a> {
    pub(crate) game: u64,
    pub(crate) position: &'a Position,
    pub(crate) played: Point,
    pub(crate) policy: Vec<(Point, f32)>,
    /// For the side to move, from -1 to 1, as is `result`.
    pub(crate) value: f32,
    pub(crate) result: f32,
}

pub(crate) fn each_step(
    path: &Path,
    mut visit: impl FnMut(Searched) -> Result<(), String>,
) -> Result<(), FileError> {
    let read = data::read(path, |recipe, episode| {
        let rules = recipe.rules_of(&episode)?;
        let mut position = Position::new(rules);
        let steps = episode.steps.iter().map(|step| (step.0, Some(step)));
        for (code, step) in episode
            .opening
            .iter()
            .map(|&code| (code, None))
            .chain(steps)
        {
            let played = point(&rules, code)?;
            if let Some(data::Step(_, value, policy)) = step {
                let weighted = |&(code, weight): &(u16, u16)| {
                    point(&rules, code).map(|point| (point, weight.into()))
                };
                visit(Searched {
                    game: episode.number,
                    position: &position,
                    played,
                    policy: policy.iter().map(weighted).collect::<Result<_, _>>()?,
                    value: thousandths((*value).into()),
                    result: f32::from(episode.result.signum()) * [1.0, -1.0][position.to_move()],
                })?;
            }
            position.place(played).map_err(|error| error.to_string())?;
        }
        Ok(())
    });
    read.map(drop)
}
