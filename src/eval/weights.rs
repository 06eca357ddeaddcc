//! Which evaluation to use: the embedded networks, none, or one from a file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::features::{head_count, table_count};
use super::file::{MAX_MIB, WeightsError, checksum};
use super::network::Network;
use crate::files;
use crate::notation::game_name;
use crate::rules::Rules;

/// Overlines are so rare that one network serves both rules.
static CARO: &[u8] = include_bytes!("networks/caro.nn");

static EMBEDDED: [(Rules, &[u8]); 6] = [
    (Rules::CONNECT6, include_bytes!("networks/connect6.nn")),
    (Rules::GOMOKU, include_bytes!("networks/gomoku.nn")),
    (
        Rules::GOMOKU_STANDARD,
        include_bytes!("networks/gomoku-standard.nn"),
    ),
    (Rules::RENJU, include_bytes!("networks/renju.nn")),
    (Rules::CARO, CARO),
    (Rules::CARO_OVERLINE, CARO),
];

const TESTED: &str = "a test reads each embedded network";

fn embedded(rules: &Rules) -> Option<&'static [u8]> {
    let found = EMBEDDED.iter().find(|(game, _)| game.same_game(rules));
    found.map(|&(_, bytes)| bytes)
}

/// A choice of evaluation. It prints as `builtin`, `none` or its file's path.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Weights(Source);

#[derive(Clone, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Builtin,
    None,
    /// With the checksum of its bytes.
    File(PathBuf, Arc<Network>, u64),
}

impl Weights {
    /// The embedded network for the game, if there is one, else the hand-written evaluation.
    pub const BUILTIN: Weights = Weights(Source::Builtin);
    /// The hand-written evaluation for every game.
    pub const NONE: Weights = Weights(Source::None);

    /// Reads and verifies a file that `inarow train fit` wrote.
    pub fn load(path: &Path) -> Result<Weights, WeightsError> {
        let bytes = files::read(path, MAX_MIB).map_err(WeightsError::Io)?;
        let network = Arc::new(Network::from_bytes(&bytes)?);
        let source = Source::File(path.to_owned(), network, checksum(&bytes));
        Ok(Weights(source))
    }

    /// Refuses a file that was trained for another game.
    pub fn check(&self, rules: &Rules) -> Result<(), WeightsError> {
        match self.file() {
            Some((_, game)) if !game.same_game(rules) => Err(WeightsError::WrongGame {
                trained: game_name(&game),
                wanted: game_name(rules),
            }),
            _ => Ok(()),
        }
    }

    /// The path and the game of a file.
    pub(crate) fn file(&self) -> Option<(&Path, Rules)> {
        match &self.0 {
            Source::File(path, network, _) => Some((path, network.game)),
            Source::Builtin | Source::None => None,
        }
    }

    /// A network for `game` to learn from: its own, or that of a file for any other game.
    pub(crate) fn adapted(&self, game: &Rules) -> Option<Network> {
        let network = match &self.0 {
            Source::File(_, network, _) => network.clone(),
            Source::Builtin | Source::None => self.network(game)?,
        };
        let tables = network.tables.iter().cycle().take(table_count(game));
        let heads = network.heads.iter().cycle().take(head_count(game));
        Some(Network {
            game: *game,
            tables: tables.cloned().collect(),
            heads: heads.cloned().collect(),
        })
    }

    /// A short text that tells the network for `rules` from others, if there is one.
    pub(crate) fn fingerprint(&self, rules: &Rules) -> Option<String> {
        let sum = match &self.0 {
            Source::Builtin => embedded(rules).map(checksum),
            Source::None => None,
            Source::File(_, network, sum) => network.game.same_game(rules).then_some(*sum),
        };
        sum.map(|sum| format!("{sum:016x}"))
    }

    /// The network for `rules`, or `None` for the hand-written evaluation.
    pub(crate) fn network(&self, rules: &Rules) -> Option<Arc<Network>> {
        match &self.0 {
            Source::Builtin => Some(Network::from_bytes(embedded(rules)?).expect(TESTED).into()),
            Source::None => None,
            Source::File(_, network, _) => network.game.same_game(rules).then(|| network.clone()),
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
            Source::File(path, ..) => path.display().fmt(f),
        }
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({self})")
    }
}
