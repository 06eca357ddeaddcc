//! Which evaluation to use: the embedded networks, none, or one from a file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{MAX_MIB, WeightsError};
use super::network::Network;
use crate::files;
use crate::notation::game_name;
use crate::rules::Rules;

const EMBEDDED: [&[u8]; 4] = [
    include_bytes!("connect6.nn"),
    include_bytes!("gomoku.nn"),
    include_bytes!("gomoku-standard.nn"),
    include_bytes!("renju.nn"),
];

/// A choice of evaluation. It prints as `builtin`, `none` or its file's path.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Weights(Source);

#[derive(Clone, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Builtin,
    None,
    File(PathBuf, Arc<Network>),
}

impl Weights {
    /// The embedded network for the game, if there is one, else the general evaluation.
    pub const BUILTIN: Weights = Weights(Source::Builtin);
    /// The general, hand-written evaluation for every game.
    pub const NONE: Weights = Weights(Source::None);

    /// Reads and verifies a file that `inarow train fit` wrote.
    pub fn load(path: &Path) -> Result<Weights, WeightsError> {
        let network = Network::from_bytes(&files::read(path, MAX_MIB).map_err(WeightsError::Io)?)?;
        Ok(Weights(Source::File(path.to_owned(), Arc::new(network))))
    }

    /// Refuses a file that was trained for another game.
    pub fn check(&self, rules: &Rules) -> Result<(), WeightsError> {
        match &self.0 {
            Source::File(_, network) if !network.game.same_game(rules) => {
                Err(WeightsError::WrongGame {
                    trained: game_name(&network.game),
                    wanted: game_name(rules),
                })
            }
            _ => Ok(()),
        }
    }

    /// The game that a file was trained for.
    pub(crate) fn game(&self) -> Option<Rules> {
        match &self.0 {
            Source::File(_, network) => Some(network.game),
            Source::Builtin | Source::None => None,
        }
    }

    /// The network for `rules`, or `None` for the general evaluation.
    pub(crate) fn network(&self, rules: &Rules) -> Option<Arc<Network>> {
        match &self.0 {
            Source::Builtin => EMBEDDED
                .into_iter()
                .filter(|bytes| Network::game_of(bytes).is_ok_and(|game| game.same_game(rules)))
                .find_map(|bytes| Network::from_bytes(bytes).ok())
                .map(Arc::new),
            Source::None => None,
            Source::File(_, network) => network.game.same_game(rules).then(|| network.clone()),
        }
    }
}

/// Reads `builtin`, `none` or a path.
impl std::str::FromStr for Weights {
    type Err = WeightsError;

    fn from_str(text: &str) -> Result<Weights, WeightsError> {
        match text {
            "builtin" => Ok(Weights::BUILTIN),
            "none" => Ok(Weights::NONE),
            path => Weights::load(Path::new(path)),
        }
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Builtin => f.write_str("builtin"),
            Source::None => f.write_str("none"),
            Source::File(path, _) => path.display().fmt(f),
        }
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({self})")
    }
}
