//! Values that are stored as their text, and checked when read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Collection, GameTree, Preset, RecordError, RecordInfo, parse_action, parse_game,
    parse_opening_rule, parse_vertex, rules_name,
};
use crate::rules::{Action, Game, OpeningRule, Point, Rules};

macro_rules! as_text {
    ($type:ty, $write:expr, $read:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&$write(self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(&String::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

fn write_game(game: &Game) -> String {
    GameTree::from_game(game, &RecordInfo::default()).to_sgf()
}

fn read_game(sgf: &str) -> Result<Game, RecordError> {
    let file = Collection::from_bytes(sgf.as_bytes())?;
    Ok(file.record(None, Preset::Nothing)?.game)
}

fn read_tree(sgf: &str) -> Result<GameTree, RecordError> {
    let file = Collection::from_bytes(sgf.as_bytes())?;
    Ok(file.tree(1, Preset::Nothing)?.tree)
}

as_text!(Point, Point::to_string, parse_vertex);
as_text!(Rules, rules_name, parse_game);
as_text!(Action, Action::to_string, parse_action);
as_text!(OpeningRule, OpeningRule::to_string, parse_opening_rule);
as_text!(Game, write_game, read_game);
as_text!(GameTree, GameTree::to_sgf, read_tree);
