//! Names of games and board sizes.

use nom::Parser;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::quoted;
use crate::rules::{Color, Rules, RulesError, WinRule};

/// Each game that has a name, with its title for people.
const NAMED: [(&str, &str, Rules); 7] = [
    ("connect6", "Connect6", Rules::CONNECT6),
    ("tictactoe", "Tic-tac-toe", Rules::TICTACTOE),
    ("gomoku", "Gomoku", Rules::GOMOKU),
    ("gomoku-standard", "Standard Gomoku", Rules::GOMOKU_STANDARD),
    ("renju", "Renju", Rules::RENJU),
    ("caro", "Caro", Rules::CARO),
    ("caro-overline", "Caro with overlines", Rules::CARO_OVERLINE),
];

/// The forms that [`parse_game`] reads, for help texts and errors.
pub(crate) fn game_forms() -> String {
    let names = NAMED.map(|(name, ..)| name).join(", ");
    format!("{names}, mnk:M,N,K or connect:M,N,K,P,Q")
}

/// Why a text names no game or size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameNameError {
    /// The name has none of the known forms.
    #[error("unknown game {}: use {}", quoted(.0), game_forms())]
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

/// Reads a game's name, `mnk:M,N,K` or `connect:M,N,K,P,Q`, in any letter case. The last
/// two may end in a win rule: `,exact`, `,renju`, `,caro` or `,caro-overline`.
pub fn parse_game(text: &str) -> Result<Rules, GameNameError> {
    let name = text.to_ascii_lowercase();
    if let Some((.., rules)) = NAMED.iter().find(|(known, ..)| *known == name) {
        return Ok(*rules);
    }
    let unknown = || GameNameError::Unknown(text.to_owned());
    let (family, parts) = name.split_once(':').unwrap_or_default();
    let parts = (
        separated_list1(char(','), number),
        opt(preceded(char(','), rest)),
    )
        .parse(parts);
    let Ok(("", (numbers, win_name))) = parts else {
        return Err(unknown());
    };
    let rules = match (family, &numbers[..]) {
        ("mnk", &[m, n, k]) => Rules::new(m, n, k, 1, 1)?,
        ("connect", &[m, n, k, p, q]) => Rules::new(m, n, k, p, q)?,
        _ => return Err(unknown()),
    };
    let win_rule = win_name.map_or(Ok(WinRule::Overline), str::parse);
    Ok(rules.with_win_rule(win_rule.map_err(|_| unknown())?)?)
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

/// The name and the title of the game, on whatever board, if it has them.
fn named(rules: &Rules) -> Option<(&'static str, &'static str)> {
    // Three in a row is tic-tac-toe on its own board only.
    let fits = |game: &Rules| game.same_game(rules) && (*game != Rules::TICTACTOE || game == rules);
    let found = NAMED.iter().find(|(.., game)| fits(game));
    found.map(|&(name, title, _)| (name, title))
}

fn in_numbers(rules: &Rules) -> String {
    let (m, n, k) = (rules.width(), rules.height(), rules.k());
    let numbers = match (rules.p(), rules.q()) {
        (1, 1) => format!("mnk:{m},{n},{k}"),
        (p, q) => format!("connect:{m},{n},{k},{p},{q}"),
    };
    match rules.is_monotone() {
        true => numbers,
        false => format!("{numbers},{}", rules.win_rule()),
    }
}

/// The name that gives these rules once the board size is applied to it.
pub(crate) fn game_name(rules: &Rules) -> String {
    named(rules).map_or_else(|| in_numbers(rules), |(name, _)| name.to_owned())
}

/// The name that [`parse_game`] reads back as these very rules, board included:
/// `gomoku`, or `mnk:20,20,5,exact` for standard Gomoku on 20x20.
pub fn rules_name(rules: &Rules) -> String {
    let name = Some(game_name(rules)).filter(|name| parse_game(name) == Ok(*rules));
    name.unwrap_or_else(|| in_numbers(rules))
}

/// The game's name for people: `Standard Gomoku`, or `6 in a row, 3 stones a turn`.
pub(crate) fn game_title(rules: &Rules) -> String {
    if let Some((_, title)) = named(rules) {
        return title.to_owned();
    }
    let exactly = if rules.needs_exact(Color::White) {
        "Exactly "
    } else {
        ""
    };
    let rest = match (rules.p(), rules.q()) {
        _ if rules.ends_block() => ", not blocked at both ends".to_owned(),
        (1, 1) => String::new(),
        (1, q) => format!(", {q} stones to open"),
        (p, 1) => format!(", {p} stones a turn"),
        (p, q) => format!(", {p} stones a turn, {q} to open"),
    };
    format!("{exactly}{} in a row{rest}", rules.k())
}

/// `gomoku on 20x20`.
pub(crate) fn game_and_board(rules: &Rules) -> String {
    format!(
        "{} on {}x{}",
        game_name(rules),
        rules.width(),
        rules.height()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{random_rules, rng};

    #[test]
    fn names_read_back() {
        for name in ["connect6", "renju", "mnk:4,3,3", "connect:9,7,6,3,2"] {
            assert_eq!(game_name(&parse_game(name).unwrap()), name);
        }
        assert_eq!(parse_game("Connect:19,19,6,2,1"), Ok(Rules::CONNECT6));
        let mut rng = rng(1);
        for rules in (0..500).map(|_| random_rules(&mut rng, 20)) {
            assert_eq!(parse_game(&rules_name(&rules)), Ok(rules));
            assert!(parse_game(&game_name(&rules)).unwrap().same_game(&rules));
        }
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
