//! Names of games and board sizes.

use nom::Parser;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::quoted;
use crate::rules::{Rules, RulesError};

const NAMED: [(&str, Rules); 5] = [
    ("connect6", Rules::CONNECT6),
    ("tictactoe", Rules::TICTACTOE),
    ("gomoku", Rules::GOMOKU),
    ("gomoku-standard", Rules::GOMOKU_STANDARD),
    ("renju", Rules::RENJU),
];

/// The forms that [`parse_game`] reads, for help texts and errors.
pub(crate) const GAME_FORMS: &str =
    "connect6, tictactoe, gomoku, gomoku-standard, renju, mnk:M,N,K or connect:M,N,K,P,Q";

/// Why a text names no game or size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameNameError {
    /// The name has none of the known forms.
    #[error("unknown game {}: use {GAME_FORMS}", quoted(.0))]
    Unknown(String),
    /// The size is neither `N` nor `WxH`.
    #[error("{} is not a size: use N or WxH", quoted(.0))]
    Size(String),
    /// The form is right and the numbers are not.
    #[error(transparent)]
    Rules(#[from] RulesError),
}

/// A number that saturates, so that a huge one is reported as out of range.
fn number(input: &str) -> nom::IResult<&str, usize, ()> {
    digit1
        .map(|digits: &str| digits.parse().unwrap_or(usize::MAX))
        .parse(input)
}

/// Reads a game's name, `mnk:M,N,K` or `connect:M,N,K,P,Q`, in any letter case.
pub fn parse_game(text: &str) -> Result<Rules, GameNameError> {
    let name = text.to_ascii_lowercase();
    if let Some((_, rules)) = NAMED.iter().find(|(known, _)| *known == name) {
        return Ok(*rules);
    }
    let (family, numbers) = name.split_once(':').unwrap_or_default();
    let numbers = all_consuming(separated_list1(char(','), number)).parse(numbers);
    match (family, &numbers.unwrap_or_default().1[..]) {
        ("mnk", &[m, n, k]) => Ok(Rules::new(m, n, k, 1, 1)?),
        ("connect", &[m, n, k, p, q]) => Ok(Rules::new(m, n, k, p, q)?),
        _ => Err(GameNameError::Unknown(text.to_owned())),
    }
}

/// Reads `N` or `WxH` as width and height. [`Rules::with_size`] checks the range.
pub fn parse_size(text: &str) -> Result<(usize, usize), GameNameError> {
    all_consuming((number, opt(preceded(one_of("xX"), number))))
        .parse(text)
        .map(|(_, (width, height))| (width, height.unwrap_or(width)))
        .map_err(|_| GameNameError::Size(text.to_owned()))
}

/// The game that a board suggests when none is named.
pub(crate) fn game_for_size(width: usize, height: usize) -> Result<Rules, RulesError> {
    match width.max(height) {
        ..=3 => Rules::new(width, height, 3, 1, 1),
        4 | 5 => Rules::new(width, height, 4, 1, 1),
        _ => Rules::CONNECT6.with_size(width, height),
    }
}

/// The name that gives these rules once the board size is applied to it.
///
/// Exact-k games other than five in a row have no name of their own and get
/// that of their overline form.
pub fn game_name(rules: &Rules) -> String {
    let fits = |named: &Rules| {
        // Three in a row is tic-tac-toe on its own board only.
        named.same_game(rules) && (*named != Rules::TICTACTOE || named == rules)
    };
    let (m, n, k) = (rules.width(), rules.height(), rules.k());
    match (
        NAMED.iter().find(|(_, named)| fits(named)),
        rules.p(),
        rules.q(),
    ) {
        (Some((name, _)), _, _) => (*name).to_owned(),
        (None, 1, 1) => format!("mnk:{m},{n},{k}"),
        (None, p, q) => format!("connect:{m},{n},{k},{p},{q}"),
    }
}

/// The game's name for people: `Standard Gomoku`, or `6 in a row, 3 stones a turn`.
pub(crate) fn game_title(rules: &Rules) -> String {
    let named = match game_name(rules).as_str() {
        "connect6" => "Connect6",
        "tictactoe" => "Tic-tac-toe",
        "gomoku" => "Gomoku",
        "gomoku-standard" => "Standard Gomoku",
        "renju" => "Renju",
        _ => {
            let (k, p, q) = (rules.k(), rules.p(), rules.q());
            return match (p, q) {
                (1, 1) => format!("{k} in a row"),
                (1, _) => format!("{k} in a row, {q} stones to open"),
                (_, 1) => format!("{k} in a row, {p} stones a turn"),
                _ => format!("{k} in a row, {p} stones a turn, {q} to open"),
            };
        }
    };
    named.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back() {
        for name in ["connect6", "renju", "mnk:4,3,3", "connect:9,7,6,3,2"] {
            assert_eq!(game_name(&parse_game(name).unwrap()), name);
        }
        assert_eq!(parse_game("Connect:19,19,6,2,1"), Ok(Rules::CONNECT6));
    }

    #[test]
    fn malformed_names_and_sizes_are_refused() {
        for name in ["go", "mnk:3,3", "mnk:3,3,3,", "connect:3,3,3", "mnk:-3,3,3"] {
            assert_eq!(parse_game(name), Err(GameNameError::Unknown(name.into())));
        }
        assert_eq!(
            parse_game("mnk:99999999999999999999999,3,3"),
            Err(RulesError::Side.into())
        );
        assert_eq!(parse_size("7x5"), Ok((7, 5)));
        assert!(parse_size("7x").is_err());
    }
}
