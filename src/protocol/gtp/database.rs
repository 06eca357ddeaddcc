//! The `db_` commands: the explorer of the position database.

use super::args::{Args, Parsed};
use super::session::{Reply, Session, json};
use crate::db::{Batch, DbError, Filter};
use crate::notation::{parse_opening_rule, quoted};
use crate::protocol::reply::Failure;

pub(super) fn filter(args: &mut Args) -> Parsed<Filter> {
    let mut filter = Filter::default();
    while let Some(key) = args.optional(Args::word)? {
        match key {
            "player" => filter.player = Some(args.encoded_text()?),
            "since" => filter.years[0] = Some(args.count()?),
            "until" => filter.years[1] = Some(args.count()?),
            "opening-rule" => filter.opening_rule = Some(parse_opening_rule(args.word()?)?),
            _ => return Err(args.misuse(&format!("unknown argument {}", quoted(key)))),
        }
    }
    Ok(filter)
}

impl Session<'_, '_> {
    fn look_up<T>(&self, work: impl FnOnce(Batch) -> Result<T, DbError>) -> Result<T, Failure> {
        let database = self.engine.options().database.as_ref();
        Ok(database
            .ok_or("no database is open: give --db")?
            .lock()
            .read(work)?)
    }

    pub(super) fn explore(&self, filter: &Filter) -> Reply {
        json(&self.look_up(|batch| batch.explore(self.game().position(), filter))?)
    }

    pub(super) fn stored_game(&self, id: u32) -> Reply {
        let tree = self.look_up(|batch| batch.game(id.into()))?;
        Ok(tree
            .ok_or(format!("the database has no game {id}"))?
            .to_sgf()
            + "\n")
    }
}
