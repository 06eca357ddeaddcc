//! Loading and saving game records.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::sandbox::NO_FILES;
use super::session::{Reply, Session};
use crate::files::Destination;
use crate::notation::{Collection, GameTree, Provenance, Record, RecordError, RecordInfo, quoted};
use crate::protocol::reply::Failure;

pub(super) fn unloadable(cause: impl std::fmt::Display) -> Failure {
    format!("cannot load file: {cause}").into()
}

/// Refuses a record whose game is only a guess.
pub(super) fn require_game(provenance: &Provenance) -> Result<(), Failure> {
    let refusal = |question| unloadable(format!("{question}: choose one with 'game' first"));
    provenance.question().map(refusal).map_or(Ok(()), Err)
}

pub(super) fn decode(text: &str) -> Result<Vec<u8>, Failure> {
    let bytes = BASE64_STANDARD.decode(text);
    bytes.map_err(|_| unloadable("the argument is not base64"))
}

impl Session<'_, '_> {
    pub(super) fn load_file(
        &mut self,
        path: &str,
        stop: Option<u32>,
        game: Option<usize>,
    ) -> Reply {
        let file = Collection::open_in(Path::new(path), self.engine.options().charset());
        let record = self.read(file, stop, game)?;
        self.inputs.insert(path.into());
        Ok(self.adopt(record))
    }

    pub(super) fn load_bytes(&mut self, bytes: &[u8], game: Option<usize>) -> Reply {
        let file = Collection::from_bytes_in(bytes, self.engine.options().charset());
        let record = self.read(file, None, game)?;
        Ok(self.adopt(record))
    }

    fn read(
        &self,
        file: Result<Collection, RecordError>,
        stop: Option<u32>,
        game: Option<usize>,
    ) -> Result<Record, Failure> {
        let file = file.map_err(unloadable)?;
        let stopped = |mut record: Record| {
            record.stop_before(stop.map_or(u64::MAX, u64::from));
            record
        };
        let record = file.record(game, self.engine.options().preset());
        let mut record = stopped(record.map_err(unloadable)?);
        // The rules no longer matter to a game that has ended alike under each.
        let end = |record: &Record| {
            let winner = record.game.position().outcome()?.winner();
            Some((winner, Vec::from_iter(record.game.moves())))
        };
        let mut ends = file
            .readings(game, &record)
            .map(|reading| end(&stopped(reading.ok()?)));
        let is_settled = ends.all(|other| other.is_some() && other == end(&record));
        drop(ends);
        if !is_settled {
            require_game(&record.provenance)?;
        }
        if game.is_none() && record.games > 1 {
            let games = record.games;
            record.warnings.push(format!(
                "the file holds {games} games, and this is the first"
            ));
        }
        Ok(record)
    }

    /// Returns the colour to play, as GNU Go does.
    fn adopt(&mut self, record: Record) -> String {
        self.engine.load(record.game.clone());
        (self.foul, self.provenance) = (record.foul.map(|foul| foul.0), record.provenance.clone());
        self.record = Some(record);
        self.engine.game().position().to_move().name().to_owned()
    }

    /// What the loaded record says. Its result holds only for the position that it gave.
    fn info(&self) -> RecordInfo {
        let Some(record) = &self.record else {
            return RecordInfo::default();
        };
        let is_unchanged = record.game.position() == self.engine.game().position()
            && record.foul.is_some() == self.foul.is_some();
        RecordInfo {
            result: record.info.result.filter(|_| is_unchanged),
            ..record.info.clone()
        }
    }

    pub(super) fn record_info(&self, field: &str) -> Reply {
        let (info, record) = (self.info(), self.record.iter());
        Ok(match field {
            "black" => info.black,
            "white" => info.white,
            "event" => info.event,
            "date" => info.date,
            "comment" => info.comment,
            "result" => info.result.iter().map(ToString::to_string).collect(),
            "games" => record.map(|record| record.games.to_string()).collect(),
            "warning" => record.map(|record| record.warnings.join("; ")).collect(),
            _ => Err(format!(
                "unknown field {}; try help record_info",
                quoted(field)
            ))?,
        })
    }

    pub(super) fn print_sgf(&self, path: Option<&str>) -> Reply {
        let tree = GameTree::of_board(
            self.engine.game(),
            &self.info(),
            &self.provenance,
            self.foul,
        );
        let Some(path) = path else {
            return Ok(tree.to_sgf());
        };
        self.sandbox.map_or(Ok(()), |_| Err(NO_FILES))?;
        let guard = self.engine.options().guard().reading(&self.inputs);
        let saved = tree.save(&Destination::new(path), guard);
        saved.map_err(|cause| format!("cannot save file: {cause}"))?;
        Ok(String::new())
    }
}
