//! Which games the format, the board and the turns of a record allow.

use std::cmp::{Ordering, Reverse};

use super::draft::{Cell, Draft, Family};
use crate::notation::game_for_size;
use crate::rules::{Color, Point, Rules, RulesError};

/// The games of five in a row, which no turns tell apart. The likeliest is first.
const FIVES: [Rules; 5] = [
    Rules::GOMOKU,
    Rules::GOMOKU_STANDARD,
    Rules::RENJU,
    Rules::CARO,
    Rules::CARO_OVERLINE,
];

/// How a record's rules were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSource {
    /// The record names its game.
    Named,
    /// Its turns or its board rule out the current game and show another, or several: see
    /// [`GameTree::choices`](crate::notation::GameTree::choices).
    Shown,
    /// It says nothing against the current game, which is kept, on the record's board.
    Current,
}

/// What the user has chosen, for a record that does not name its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// No choice: a record that fits several games lists them.
    Nothing,
    /// Only the width and the height.
    Board(usize, usize),
    /// The game, unless the record rules it out.
    Game(Rules),
}

impl From<&Rules> for Preset {
    fn from(rules: &Rules) -> Preset {
        Preset::Game(*rules)
    }
}

impl Preset {
    /// The rules by whose board the letters of a list of moves are judged.
    pub(super) fn for_lists(self) -> Rules {
        match self {
            Preset::Nothing => Rules::CONNECT6,
            Preset::Board(width, height) => game_for_size(width, height).unwrap_or(Rules::CONNECT6),
            Preset::Game(rules) => rules,
        }
    }
}

/// The likeliest game, before its rule of winning is held against the moves.
pub(super) struct Candidate {
    pub(super) rules: Rules,
    pub(super) source: GameSource,
    /// Connect6, if the record fits that as well as one stone a turn.
    pub(super) rival: Option<Rules>,
}

pub(super) fn is_five(rules: &Rules) -> bool {
    (rules.k(), rules.p(), rules.q()) == (5, 1, 1)
}

/// Each game of five in a row on the board of `rules`.
pub(super) fn fives(rules: Rules) -> impl Iterator<Item = Rules> {
    let sized = move |five: Rules| five.with_size(rules.width(), rules.height()).ok();
    FIVES.into_iter().filter_map(sized)
}

pub(super) fn candidate(draft: &Draft<'_>, preset: Preset) -> Result<Candidate, RulesError> {
    let alone = |rules, source| Candidate {
        rules,
        source,
        rival: None,
    };
    let go_side = (draft.size.is_none() && needs_go_board(draft)).then_some(19);
    if let Some(named) = draft.named {
        let grown = go_side.filter(|_| is_five(&named)).map(|side| (side, side));
        let (width, height) = draft
            .size
            .or(grown)
            .unwrap_or((named.width(), named.height()));
        return Ok(alone(named.with_size(width, height)?, GameSource::Named));
    }
    let (chosen, size) = match preset {
        Preset::Game(rules) => (Some(rules), draft.size),
        Preset::Board(w, h) if draft.usual_side.is_none() => (None, draft.size.or(Some((w, h)))),
        _ => (None, draft.size),
    };
    let sized = |rules: Rules| {
        let usual = go_side.or(draft.usual_side);
        let usual = usual.map(|side| if rules.p() > 1 { 19 } else { side });
        let size = size.or(usual.map(|side| (side, side)));
        size.map_or(Ok(rules), |(width, height)| rules.with_size(width, height))
    };
    if matches!(draft.family, Family::Five | Family::FiveWithPasses) {
        let passes = draft.family == Family::FiveWithPasses;
        return Ok(
            match chosen.filter(|r| is_five(r) && (r.allows_pass() || !passes)) {
                Some(rules) => alone(sized(rules)?, GameSource::Current),
                None if passes => alone(sized(Rules::RENJU)?, GameSource::Shown),
                None => alone(sized(Rules::GOMOKU)?, GameSource::Shown),
            },
        );
    }
    // Three in a row is tic-tac-toe on its own board only.
    let kept = chosen.and_then(|chosen| {
        (sized(chosen).ok()).filter(|&rules| chosen != Rules::TICTACTOE || rules == chosen)
    });
    let one_stone = match size {
        Some((w, h)) if w.max(h) <= 5 => game_for_size(w, h),
        _ => sized(roomy_gomoku(draft)),
    }?;
    Ok(by_turns(
        draft,
        kept,
        one_stone,
        sized(Rules::CONNECT6).ok(),
    ))
}

/// Whether an SGF record has a point that needs more than 15x15, as Go's 19x19 gives it.
fn needs_go_board(draft: &Draft<'_>) -> bool {
    let stones = draft.moves.iter().filter(|entry| entry.text != "tt");
    let mut cells = stones
        .map(|entry| entry.cell)
        .chain(draft.setup.iter().copied());
    draft.usual_side.is_some()
        && cells.any(|cell| {
            matches!(cell, Cell::FromTop(x, y) | Cell::FromBottom(x, y) if (15..19).contains(&x.max(y)))
        })
}

/// Gomoku on the least of its usual boards that holds the moves.
fn roomy_gomoku(draft: &Draft<'_>) -> Rules {
    let holds = |rules: &Rules| {
        draft
            .moves
            .iter()
            .all(|m| draft.point(m.text, m.cell, rules).is_ok())
    };
    let boards = [15, 19, 20].map(|side| Rules::GOMOKU.with_size(side, side));
    boards
        .into_iter()
        .flatten()
        .find(holds)
        .unwrap_or(Rules::GOMOKU)
}

/// The user's game if it is `kept`, or that of `one_stone` a turn, or Connect6.
fn by_turns(
    draft: &Draft<'_>,
    kept: Option<Rules>,
    one_stone: Rules,
    six: Option<Rules>,
) -> Candidate {
    let turns = turns(draft);
    let mut games = Vec::from_iter(kept.map(|rules| (rules, GameSource::Current)));
    games.push((one_stone, GameSource::Shown));
    games.extend(six.map(|rules| (rules, GameSource::Shown)));
    if draft.family == Family::LikelyFive {
        games.sort_by_key(|(rules, _)| rules.p() > 1);
    }
    // The first of the best: if none fits, its error is at the move that is really wrong.
    let fit = |rules: &Rules| fitting_turns(rules, &turns, !draft.setup.is_empty());
    let best = games.iter().min_by_key(|(rules, _)| Reverse(fit(rules)));
    let (mut rules, mut source) = *best.unwrap_or(&games[0]);
    // Renju's passes spoil the pattern. Fillers, which would also be legal there, do not.
    let has_pass = draft.moves.iter().any(|entry| entry.cell == Cell::Pass);
    if has_pass && fit(&rules) < turns.len() {
        (rules, source) = match kept {
            Some(kept) if kept.allows_pass() => (kept, GameSource::Current),
            None => (one_stone, GameSource::Shown),
            Some(_) => (rules, source),
        };
    }
    let is_open = (rules, source, draft.family) == (one_stone, GameSource::Shown, Family::Any);
    let mut rival = six.filter(|six| is_open && fit(six) == turns.len());
    if let Some(six) = rival.filter(|_| draft.lacks_colors()) {
        match weigh(draft, one_stone, six) {
            Ordering::Greater => rival = None,
            Ordering::Less => (rules, rival) = (six, None),
            Ordering::Equal => {}
        }
    }
    Candidate {
        rules,
        source,
        rival,
    }
}

/// Whether a list without colours shows `five` more than `six`: by being legal, else by ending
/// the game, else by opening on the centre of five's board alone.
fn weigh(draft: &Draft<'_>, five: Rules, six: Rules) -> Ordering {
    let ends = |rules: Rules| {
        Some(
            draft
                .line(&rules)
                .ok()?
                .main_line()
                .ok()?
                .result()
                .is_some(),
        )
    };
    let opens_on_centre = |rules: &Rules| {
        let first: Option<Point> =
            (draft.moves.first()).and_then(|m| draft.point(m.text, m.cell, rules).ok()?);
        first == Some(rules.centre())
    };
    let by_ending = fives(five).map(ends).max().flatten().cmp(&ends(six));
    by_ending.then((opens_on_centre(&five) && !opens_on_centre(&six)).cmp(&false))
}

/// The runs of stones of one colour, passes left out. Empty if the record gives no colours.
fn turns(draft: &Draft<'_>) -> Vec<usize> {
    let is_small = draft.size.map_or(19, |(w, h)| w.max(h)) <= 19;
    // A set-up may break a turn off, so the longer stretch on either side of it is looked at.
    let (before, after) = draft.moves.split_at(draft.moves_before_setup);
    let stretch = if before.len() > after.len() {
        before
    } else {
        after
    };
    let colors: Option<Vec<Color>> = (stretch.iter())
        .filter(|entry| entry.cell != Cell::Pass && !(is_small && entry.text == "tt"))
        .map(|entry| entry.color)
        .collect();
    let mut colors = &colors.unwrap_or_default();
    // Two stones show nothing, and a variation may have more.
    if colors.len() <= 2 && before.is_empty() && draft.longest_line.len() > colors.len() {
        colors = &draft.longest_line;
    }
    colors.chunk_by(|a, b| a == b).map(<[Color]>::len).collect()
}

/// How many turns, from the first, have the lengths that `rules` asks for.
fn fitting_turns(rules: &Rules, turns: &[usize], after_setup: bool) -> usize {
    let fits = |&(index, &stones): &(usize, &usize)| {
        let length = if index == 0 && !after_setup {
            rules.q()
        } else {
            rules.p()
        };
        let may_be_short = index + 1 == turns.len() || (index == 0 && after_setup);
        stones == length || (stones < length && may_be_short)
    };
    turns.iter().enumerate().take_while(fits).count()
}
