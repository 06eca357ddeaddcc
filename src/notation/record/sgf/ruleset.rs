//! The value of `RU`: a game's name, and the words that may follow it.

use crate::notation::action::NamedOpening;
use crate::notation::{GameNameError, GameTree, game_name, parse_game, parse_size};
use crate::rules::{Rules, RulesError, WinRule};

const EXACT: &str = "exact";
const FREE_ORDER: &str = "free-order";

/// Names beside those of [`parse_game`], in lower case. The numbers are Gomocup's rule codes.
const ALIASES: [(Rules, &[&str]); 6] = [
    (Rules::GOMOKU, &["0", "freestyle", "无禁手", "無禁手"]),
    (Rules::GOMOKU_STANDARD, &["1", "standard"]),
    (Rules::RENJU, &["4"]),
    (Rules::CARO_OVERLINE, &["8"]),
    (Rules::CARO, &["9"]),
    (Rules::CONNECT6, &["connect-6", "六子棋", "육목"]),
];
const RENJU: [&str; 10] = [
    "renju",
    "рэндзю",
    "рендзю",
    "连珠",
    "連珠",
    "聯珠",
    "れんじゅ",
    "렌주",
    "有禁手",
    "렌쥬",
];

/// What the value says. Rules of other games, such as the `Japanese` of Go editors, say nothing.
#[derive(Default)]
pub(super) struct Ruleset {
    pub(super) rules: Option<Rules>,
    /// The width and the height.
    pub(super) board: Option<(usize, usize)>,
    pub(super) free_order: bool,
    /// Whether any word is not known, so that [`text_of`] would lose it.
    pub(super) has_unknown_word: bool,
}

impl Ruleset {
    pub(super) fn parse(text: &str) -> Result<Ruleset, RulesError> {
        let (text, mut found) = (text.to_lowercase(), Ruleset::default());
        let words = text.split_whitespace();
        for (index, word) in words.enumerate() {
            let word = word.trim_matches(|c| "()（）,;.\\".contains(c));
            match index {
                0 => found.read_name(word)?,
                _ => found.read_addition(word)?,
            }
        }
        if NamedOpening::find(&text).is_some_and(|named| named.is_renju) {
            found.rules.get_or_insert(Rules::RENJU);
        }
        Ok(found)
    }

    fn read_name(&mut self, name: &str) -> Result<(), RulesError> {
        let alias = ALIASES.iter().find(|(_, names)| names.contains(&name));
        self.rules = match (parse_game(name), alias) {
            (Ok(rules), _) | (_, Some(&(rules, _))) => Some(rules),
            (Err(GameNameError::Rules(error)), _) => return Err(error),
            _ => return self.read_addition(name),
        };
        let sized = self.rules.filter(|_| name.contains(':'));
        self.board = sized.map(|rules| (rules.width(), rules.height()));
        Ok(())
    }

    fn read_addition(&mut self, word: &str) -> Result<(), RulesError> {
        let board = parse_size(word).ok().filter(|_| word.contains('x'));
        let is_five = self.rules.is_none_or(|rules| rules.k() == 5) && self.board.is_none();
        match (word, self.rules) {
            (EXACT, Some(rules)) | ("standard", Some(rules @ Rules::GOMOKU)) => {
                self.rules = Some(rules.with_win_rule(WinRule::Exact)?);
            }
            (FREE_ORDER, Some(_)) => self.free_order = true,
            (_, Some(_)) if board.is_some() => self.board = board,
            _ if is_five && RENJU.iter().any(|name| word.starts_with(name)) => {
                self.rules = Some(Rules::RENJU);
                self.has_unknown_word |= !RENJU.contains(&word);
            }
            _ => self.has_unknown_word |= NamedOpening::find(word).is_none_or(|n| n.word != word),
        }
        Ok(())
    }
}

/// Whether [`text_of`] would lose some of a value.
pub(super) fn is_foreign(text: &str) -> bool {
    !Ruleset::parse(text).is_ok_and(|found| !found.has_unknown_word)
}

/// The game's name, then whatever the name and `SZ` leave unsaid.
pub(super) fn text_of(tree: &GameTree) -> String {
    let rules = tree.rules();
    let mut words = vec![game_name(rules)];
    let carries_size = words[0].contains(':');
    if rules.width() != rules.height() && !carries_size {
        words.push(format!("{}x{}", rules.width(), rules.height()));
    }
    if tree.free_order {
        words.push(FREE_ORDER.to_owned());
    }
    // After the game's name, older readers skip it.
    words.extend(tree.named_opening().map(|named| named.word.to_owned()));
    words.join(" ")
}
