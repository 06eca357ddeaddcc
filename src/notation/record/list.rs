//! Files of many games or openings, each a plain line from the empty board.

use super::draft::Draft;
use super::move_list::Lines;
use super::{Collection, GameResult, Parsed, RecordError};
use crate::notation::{GameTree, Replay, game_name};
use crate::rules::{Game, Point, Position, Rules};

/// Openings end to end, since a list for each would take many times the size of their file.
#[derive(Debug, Default)]
pub(crate) struct OpeningList {
    stones: Vec<Point>,
    ends: Vec<u32>,
}

/// A list of one opening.
impl From<Vec<Point>> for OpeningList {
    fn from(stones: Vec<Point>) -> OpeningList {
        let ends = vec![stones.len() as u32];
        OpeningList { stones, ends }
    }
}

impl OpeningList {
    /// Reads at least one. Each is the stones, in order, of a legal unfinished game of `rules`.
    pub(crate) fn read(file: &Collection, rules: &Rules) -> Result<OpeningList, RecordError> {
        let mut list = OpeningList::default();
        read_each(file, rules, |draft, replay, _| {
            if replay.game.position().outcome().is_some() || replay.foul.is_some() {
                return Err(draft.fault("this opening ends the game"));
            }
            for played in replay.game.moves() {
                let no_pass = || draft.fault("an opening cannot hold a pass");
                list.stones.push(played.point.ok_or_else(no_pass)?);
            }
            // A stone takes at least a byte of a file that is far below 4 GiB.
            list.ends.push(list.stones.len() as u32);
            Ok(())
        })?;
        Ok(list)
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn get(&self, index: usize) -> &[Point] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.stones[start as usize..self.ends[index] as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Point]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl Collection {
    /// Hands `visit` each game with its stated result. All must be legal games of `rules` from the
    /// empty board, and a list has one on each line.
    pub(crate) fn each_game(
        &self,
        rules: &Rules,
        mut visit: impl FnMut(&Game, Option<GameResult>),
    ) -> Result<(), RecordError> {
        read_each(self, rules, |draft, replay, result| {
            if let Some(named) = draft.named.filter(|named| !named.same_game(rules)) {
                let (named, wanted) = (game_name(&named), game_name(rules));
                return Err(draft.fault(format!("this is a game of {named}, not of {wanted}")));
            }
            visit(&replay.game, result);
            Ok(())
        })
    }

    /// Each game of a book, read under `rules` whatever game it names, with a move list on each
    /// line. Games on other boards are left out, and no move is judged.
    pub(crate) fn book_trees(
        &self,
        rules: Rules,
    ) -> impl Iterator<Item = Result<GameTree, RecordError>> + '_ {
        let mut locator = self.locator();
        let trees = self.drafts(&rules, Lines::GameEach).map(move |draft| {
            let mut draft = draft?;
            let fits = other_board(&draft, &rules).is_none();
            fits.then(|| draft.tree(&rules)).transpose()
        });
        trees.filter_map(move |tree| tree.map_err(|fault| locator.locate(fault)).transpose())
    }
}

/// The size of the draft's board, if it states one that `rules` do not have.
fn other_board(draft: &Draft<'_>, rules: &Rules) -> Option<(usize, usize)> {
    let size = |rules: &Rules| (rules.width(), rules.height());
    let stated = draft.size.or(draft.named.as_ref().map(size));
    stated.filter(|&stated| stated != size(rules))
}

/// Hands `keep` each game with its stated result. The first fault ends the reading.
fn read_each(
    file: &Collection,
    rules: &Rules,
    mut keep: impl for<'a> FnMut(&Draft<'a>, Replay, Option<GameResult>) -> Parsed<'a, ()>,
) -> Result<(), RecordError> {
    let (mut warning, mut is_empty) = (None, true);
    for draft in file.drafts(rules, Lines::GameEach) {
        let kept = draft.and_then(|mut draft| {
            let (replay, result) = replay_from_empty(&mut draft, rules)?;
            warning = draft.warnings.pop().or(warning.take());
            keep(&draft, replay, result)
        });
        kept.map_err(|fault| file.locator().locate(fault))?;
        is_empty = false;
    }
    if let Some(warning) = warning {
        log::warn!("{}", file.named(RecordError::new(warning)));
    }
    if is_empty {
        Err(file.no_game())
    } else {
        Ok(())
    }
}

/// The game under exactly these rules, when its moves alone must describe it.
fn replay_from_empty<'a>(
    draft: &mut Draft<'a>,
    rules: &Rules,
) -> Parsed<'a, (Replay, Option<GameResult>)> {
    let (width, height) = (rules.width(), rules.height());
    if let Some((w, h)) = other_board(draft, rules) {
        return Err(draft.fault(format!("its board is {w}x{h}, not {width}x{height}")));
    }
    let tree = draft.tree(rules)?;
    let replay = draft.replay(&tree)?;
    let is_plain = *replay.game.start() == Position::new(*rules)
        && replay.earlier.is_empty()
        && !tree.free_order;
    if !is_plain {
        return Err(draft.fault("set-up stones and moves out of turn cannot be used here"));
    }
    Ok((replay, tree.info.result))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{move_words, vertices};
    use crate::rules::Color;

    fn file(text: &str) -> Collection {
        Collection::from_bytes(text.as_bytes()).unwrap()
    }

    fn openings(text: &str, rules: Rules) -> Result<Vec<String>, RecordError> {
        let list = OpeningList::read(&file(text), &rules)?;
        Ok(list
            .iter()
            .map(|stones| vertices(stones.iter().copied()))
            .collect())
    }

    #[test]
    fn one_line_with_a_column_i_settles_it_for_the_whole_file() {
        assert_eq!(
            openings("k11\ni9\n", Rules::CONNECT6).unwrap(),
            ["L11", "J9"]
        );
    }

    #[test]
    fn openings_come_in_every_form() {
        for text in [
            "JJ IILL\nJJ AASS\n",
            "j10i9l12\n\n# the corners\nj10a1s19\n",
            "K10 J9 M12\nK10 A1 T19\n",
            "0,0, -1,1, 2,-2\n0,0,-9,9,9,-9",
            "stones\tgames\nj10,i9,l12\t3\nj10,a1,s19\t2\n",
            "Book\nid;Moves\n1;j10,i9,l12\n;\n2;\"j10,a1,s19\"\n",
            "(;B[jj];W[ik];W[lh])\n(;B[jj];W[as];B[];W[sa])",
        ] {
            assert_eq!(
                openings(text, Rules::CONNECT6).unwrap(),
                ["K10 J9 M12", "K10 A1 T19"],
                "{text}"
            );
            let first = file(text).record(None, &Rules::CONNECT6).unwrap().game;
            assert_eq!(
                move_words(&Vec::from_iter(first.moves())),
                "K10 J9 M12",
                "{text}"
            );
        }
    }

    #[test]
    fn unusable_openings_are_refused() {
        for (text, expected) in [
            ("# none yet\n", "it holds no game"),
            (
                "0,0\n-2,0\n",
                "line 2, column 1: the offset from the centre '-2,0' is off the 3x3 board",
            ),
            (
                "a1\na1 b1 a2 b2 a3",
                "line 2, column 1: this opening ends the game",
            ),
            ("(;SZ[15];B[aa])", "its board is 15x15, not 3x3"),
            ("(;AB[aa])", "set-up stones"),
            ("a1x\nb2", "line 1, column 1: 'a1x' is not a move"),
        ] {
            let error = openings(text, Rules::TICTACTOE).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn a_file_of_games_gives_each_with_its_stated_winner() {
        let games = |text: &str| {
            let mut found = Vec::new();
            let add = |game: &Game, result: Option<GameResult>| {
                found.push((game.moves().len(), result.unwrap().winner()))
            };
            file(text).each_game(&Rules::CONNECT6, add).map(|()| found)
        };
        for text in [
            "id,moves,winner,other\n1,\"j10,i9\",white,black\n2,j10,draw,\n",
            "result\trecord\nWWin\t(;B[j10];W[i9])\nDraw\t(;B[j10])\n",
            "(;RE[W+T];B[jj];W[ik]) and (;RE[0];B[jj])",
            "j10 i9 W+R\nj10 draw\n",
        ] {
            let found = games(text).unwrap();
            assert_eq!(found, [(2, Some(Color::White)), (1, None)], "{text}");
        }
        let error = games("(;SZ[19]RU[renju];B[jj])").unwrap_err();
        assert!(
            error
                .to_string()
                .contains("a game of renju, not of connect6")
        );
    }
}
