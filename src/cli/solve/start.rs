//! The position to solve: a record, and the moves after it.

use std::path::PathBuf;

use anyhow::{Context, anyhow};

use crate::cli::options::ColumnArgs;
use crate::cli::records::question;
use crate::engine::Options;
use crate::notation::{Collection, Record, parse_moves};
use crate::rules::{Game, Move, Point};

#[derive(clap::Args)]
#[group(id = "start")]
pub(super) struct StartArgs {
    /// Stones to play first, in order: GTP vertices ('pass' in Renju), or a list such as h8i9j10
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// Start from the end of this game record. If it names its game, that one is used
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// The game of the record's file, from 1 [default: the first]
    #[arg(long, value_name = "N", requires = "record")]
    number: Option<usize>,
    /// Stop the record before move N, counting each stone and each pass from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    before: Option<u64>,
    #[command(flatten)]
    pub(super) points: ColumnArgs,
}

pub(super) enum Start {
    /// The game, and the stone by which Black has lost it, if its record ends in a foul.
    Known(Box<Game>, Option<Point>),
    /// The position under each game that the record fits, and the refusal that names them.
    /// There are none if any of those games refuses a move.
    Doubtful(Vec<Game>, String),
}

impl StartArgs {
    pub(super) fn moves(&self) -> anyhow::Result<Vec<Option<Point>>> {
        let numbered = (1..).zip(parse_moves(&self.moves, self.points.columns));
        numbered
            .map(|(number, point)| point.with_context(|| format!("move {number}")))
            .collect()
    }

    pub(super) fn start(&self, options: &Options) -> anyhow::Result<Start> {
        let Some(path) = &self.record else {
            return Ok(Start::Known(
                self.played_on(Game::new(*options.rules()))?.into(),
                None,
            ));
        };
        let file = Collection::open_in(path, options.charset())?;
        let record = file.record(self.number, options.preset())?;
        let Some(question) = question(&record.provenance) else {
            let (game, foul) = self.end_of(record)?;
            return Ok(Start::Known(game.into(), foul));
        };
        let open = |reading: Result<Record, _>| match self.end_of(reading.ok()?) {
            Ok((game, None)) => Some(game),
            _ => None,
        };
        let games: Option<Vec<Game>> = file.readings(self.number, &record).map(open).collect();
        let question = format!("{}: {question}", path.display());
        Ok(Start::Doubtful(games.unwrap_or_default(), question))
    }

    fn end_of(&self, mut record: Record) -> anyhow::Result<(Game, Option<Point>)> {
        record.stop_before(self.before.unwrap_or(u64::MAX));
        // Moves that follow take the place of a foul.
        let foul = record.foul.filter(|_| self.moves.is_empty());
        Ok((self.played_on(record.game)?, foul.map(|(point, _)| point)))
    }

    fn played_on(&self, mut game: Game) -> anyhow::Result<Game> {
        for (number, point) in (1..).zip(self.moves()?) {
            let color = game.position().to_move();
            // A filler pass is no move here.
            let played = (game.position().clone().apply(point))
                .and_then(|()| game.apply(Move { color, point }));
            played
                .map_err(|error| anyhow!("move {number}: {}", self.points.columns.show(error)))?;
        }
        Ok(game)
    }
}
