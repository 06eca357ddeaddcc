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

/// Each game that has a built-in network, with the network's name and the [`calibration`] that fits
/// its games. Overlines are so rare that one network serves both of Caro's rules.
const BUILTIN_GAMES: [(Rules, &str, f32); 6] = [
    (Rules::CONNECT6, "connect6", 1.3),
    (Rules::GOMOKU, "gomoku", 1.45),
    (Rules::GOMOKU_STANDARD, "gomoku-standard", 1.3),
    (Rules::RENJU, "renju", 1.4),
    (Rules::CARO, "caro", 0.95),
    (Rules::CARO_OVERLINE, "caro", 0.95),
];

#[cfg(not(worker))]
macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".nn")))),*]
    };
}

/// Each built-in network's name and *planes*: its file's even bytes, then its odd ones.
#[cfg(not(worker))]
pub(crate) static EMBEDDED: [(&str, &[u8]); 5] =
    embed!("connect6", "gomoku", "gomoku-standard", "renju", "caro");

const TESTED: &str = "a test reads each embedded network";

fn builtin_game(rules: &Rules) -> Option<(Rules, &'static str, f32)> {
    (BUILTIN_GAMES.into_iter()).find(|(game, ..)| game.same_game(rules))
}

fn builtin_name(rules: &Rules) -> Option<&'static str> {
    builtin_game(rules).map(|(_, name, _)| name)
}

/// The factor that stretches the log-odds of a searched value into a win rate.
pub(crate) fn calibration(rules: &Rules) -> f32 {
    builtin_game(rules).map_or(1.2, |(.., stretch)| stretch)
}

/// The file that has these planes.
fn joined(planes: &[u8]) -> Vec<u8> {
    let (even, odd) = planes.split_at(planes.len().div_ceil(2));
    let mut bytes = vec![0; planes.len()];
    let (pairs, rest) = bytes.as_chunks_mut();
    for (pair, (&even, &odd)) in pairs.iter_mut().zip(even.iter().zip(odd)) {
        *pair = [even, odd];
    }
    rest.copy_from_slice(&even[odd.len()..]);
    bytes
}

#[cfg(not(worker))]
fn embedded(rules: &Rules) -> Option<&'static [u8]> {
    let found = EMBEDDED
        .iter()
        .find(|&&(name, _)| Some(name) == builtin_name(rules));
    found.map(|&(_, bytes)| bytes)
}

/// The site's engine has none in it. It fetches each once, when that is first needed.
#[cfg(worker)]
fn embedded(rules: &Rules) -> Option<&'static [u8]> {
    use std::io::Read;
    static FETCHED: std::sync::Mutex<Vec<(&str, &[u8])>> = std::sync::Mutex::new(Vec::new());
    let (name, mut fetched) = (builtin_name(rules)?, FETCHED.lock().ok()?);
    if fetched.iter().all(|known| known.0 != name) {
        let (packed, mut planes) = (
            crate::host::fetch(&format!("networks/{name}.bin"))?,
            Vec::new(),
        );
        flate2::read::GzDecoder::new(&packed[..])
            .read_to_end(&mut planes)
            .ok()?;
        Network::from_bytes(&joined(&planes)).ok()?;
        fetched.push((name, planes.leak()));
    }
    fetched
        .iter()
        .find(|known| known.0 == name)
        .map(|known| known.1)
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

    /// As [`Weights::check`], for a search that is about to start.
    pub(crate) fn check_ready(&self, rules: &Rules) -> Result<(), WeightsError> {
        if self.0 == Source::Builtin && builtin_name(rules).is_some() && embedded(rules).is_none() {
            let cause = "this game's network has not been downloaded; go online and try again";
            return Err(WeightsError::Io(std::io::Error::other(cause)));
        }
        self.check(rules)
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
            Source::Builtin => embedded(rules).map(|planes| checksum(&joined(planes))),
            Source::None => None,
            Source::File(_, network, sum) => network.game.same_game(rules).then_some(*sum),
        };
        sum.map(|sum| format!("{sum:016x}"))
    }

    /// The network for `rules`, or `None` for the hand-written evaluation.
    pub(crate) fn network(&self, rules: &Rules) -> Option<Arc<Network>> {
        match &self.0 {
            Source::Builtin => {
                let network = Network::from_bytes(&joined(embedded(rules)?));
                Some(network.expect(TESTED).into())
            }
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
