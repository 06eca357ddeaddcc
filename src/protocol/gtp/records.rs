//! Loading and saving game records.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::{Reply, Session};
use crate::files::Destination;
use crate::notation::{Collection, GameTree, Record, RecordError, RecordInfo, quoted};
use crate::protocol::Failure;

pub(super) fn unloadable(cause: impl std::fmt::Display) -> Failure {
    format!("cannot load file: {cause}").into()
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
        let mut record = self.read(Collection::open(Path::new(path)), game)?;
        if let Some(number) = stop {
            record.stop_before(number.into());
        }
        self.inputs.insert(path.into());
        Ok(self.adopt(record))
    }

    pub(super) fn load_bytes(&mut self, bytes: &[u8], game: Option<usize>) -> Reply {
        let record = self.read(Collection::from_bytes(bytes), game)?;
        Ok(self.adopt(record))
    }

    fn read(
        &self,
        file: Result<Collection, RecordError>,
        game: Option<usize>,
    ) -> Result<Record, Failure> {
        let record = file.and_then(|file| file.record(game, self.engine.game().rules()));
        let mut record = record.map_err(unloadable)?;
        if game.is_none() && record.games > 1 {
            let count = format!(
                "the file holds {} games, and this is the first",
                record.games
            );
            let warnings: Vec<String> = record.warning.into_iter().chain([count]).collect();
            record.warning = Some(warnings.join("; "));
        }
        Ok(record)
    }

    /// Whether the board is that of a loaded game whose next stone was Black's foul.
    pub(super) fn ended_by_foul(&self) -> bool {
        let has_foul = self
            .record
            .as_ref()
            .is_some_and(|record| record.foul.is_some());
        has_foul && self.info().result.is_some()
    }

    /// Returns the colour to play, as GNU Go does.
    fn adopt(&mut self, record: Record) -> String {
        self.engine.load(record.game.clone());
        self.record = Some(record);
        self.engine.game().position().to_move().name().to_owned()
    }

    /// What the loaded record says. Its result holds only for the position that it gave.
    fn info(&self) -> RecordInfo {
        let Some(record) = &self.record else {
            return RecordInfo::default();
        };
        let is_unchanged = record.game.position() == self.engine.game().position();
        RecordInfo {
            result: record.info.result.filter(|_| is_unchanged),
            ..record.info.clone()
        }
    }

    pub(super) fn record_info(&self, field: &str) -> Reply {
        let info = self.info();
        Ok(match field {
            "black" => info.black,
            "white" => info.white,
            "event" => info.event,
            "date" => info.date,
            "comment" => info.comment,
            "result" => info
                .result
                .map(|result| result.to_string())
                .unwrap_or_default(),
            "games" => self
                .record
                .iter()
                .map(|record| record.games.to_string())
                .collect(),
            "warning" => self
                .record
                .iter()
                .flat_map(|record| record.warning.clone())
                .collect(),
            _ => {
                return Err(
                    format!("unknown field {}; try help record_info", quoted(field)).into(),
                );
            }
        })
    }

    pub(super) fn print_sgf(&self, path: Option<&str>) -> Reply {
        let tree = GameTree::from_game(self.engine.game(), &self.info());
        let Some(path) = path else {
            return Ok(tree.to_sgf());
        };
        let guard = self.engine.options().guard().reading(&self.inputs);
        let saved = tree.save(&Destination::new(path), guard);
        saved.map_err(|cause| format!("cannot save file: {cause}"))?;
        Ok(String::new())
    }
}
