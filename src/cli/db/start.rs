//! The game and the position that a command is about.

use anyhow::{Context, anyhow, bail};

use crate::db::Database;
use crate::engine::Options;
use crate::notation::{Lettering, Preset, parse_moves, rules_name};
use crate::rules::{Position, Rules};

/// The game that the flags name, or else the only one in the database.
pub(super) fn rules(database: &Database, options: &Options) -> anyhow::Result<Rules> {
    let mut held = database.read(|batch| batch.rules())?;
    match options.preset() {
        Preset::Game(rules) => return Ok(rules),
        Preset::Board(width, height) => {
            held.retain(|rules| (rules.width(), rules.height()) == (width, height))
        }
        Preset::Nothing => {}
    }
    match held[..] {
        [rules] => Ok(rules),
        [] => bail!("the database holds no such game yet: name one with --game"),
        _ => bail!(
            "the database holds {}: choose one with --game",
            Vec::from_iter(held.iter().map(rules_name)).join(", ")
        ),
    }
}

pub(super) fn position(
    rules: Rules,
    moves: &[String],
    lettering: Lettering,
) -> anyhow::Result<Position> {
    let mut position = Position::new(rules);
    for (number, point) in (1..).zip(parse_moves(moves, lettering)) {
        let place = || format!("move {number}");
        position
            .apply(point.with_context(place)?)
            .map_err(|error| anyhow!("{}: {}", place(), lettering.show(error)))?;
    }
    Ok(position)
}
