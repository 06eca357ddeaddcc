//! Files of many games or openings, each a plain line from the empty board.

use std::path::Path;

use super::draft::Draft;
use super::move_list::Lines;
use super::{Collection, GameResult, LOST_BY_FOUL, Parsed, RecordError};
use crate::notation::{GameTree, Replay, game_name};
use crate::rules::{Move, Point, Position, Rules};

/// One game of a many-game file, in a form that is cheap to hold by the thousand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ListedGame {
    /// The legal moves from the empty board, without filler passes.
    pub moves: Vec<Move>,
    /// The result that the file states, which the moves need not show.
    pub result: Option<GameResult>,
}

/// Reads every game of an SGF collection, a table or a file with one move list a line.
///
/// There is at least one, and each is a legal game of `rules` from the empty board.
pub fn read_games_file(path: &Path, rules: &Rules) -> Result<Vec<ListedGame>, RecordError> {
    Collection::open(path)?.listed_games(rules)
}

impl Collection {
    /// As [`read_games_file`].
    pub(crate) fn listed_games(&self, rules: &Rules) -> Result<Vec<ListedGame>, RecordError> {
        let mut games = Vec::new();
        read_each(self, rules, |draft, replay, result| {
            if let Some(named) = draft.named.filter(|named| !named.same_game(rules)) {
                let (named, wanted) = (game_name(&named), game_name(rules));
                return Err(draft.fault(format!("this is a game of {named}, not of {wanted}")));
            }
            games.push(ListedGame {
                moves: replay.game.moves().collect(),
                result: replay.foul.map(|_| LOST_BY_FOUL).or(result),
            });
            Ok(())
        })?;
        Ok(games)
    }
}

/// Reads the openings of a file in any form that [`read_games_file`] knows.
///
/// There is at least one. Each is the stones, in order, of a legal unfinished game of `rules`.
pub fn read_openings_file(path: &Path, rules: &Rules) -> Result<Vec<Vec<Point>>, RecordError> {
    let list = OpeningList::read(&Collection::open(path)?, rules)?;
    Ok(list.iter().map(<[Point]>::to_vec).collect())
}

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
    /// As [`read_openings_file`].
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
