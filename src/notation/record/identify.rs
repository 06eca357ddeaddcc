//! Which game a record is of.

use std::cmp::Reverse;

use super::draft::{Cell, Draft, Family};
use super::{Fault, GameResult, LOST_BY_FOUL, Parsed, WinBy};
use crate::notation::{GameTree, Replay, game_for_size, game_name};
use crate::rules::{Color, Rules, RulesError, WinRule};

/// How a record's rules were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSource {
    /// The record names its game.
    Named,
    /// Its turns or its board rule out the current game and show another.
    Shown,
    /// It says nothing against the current game, which is kept, on the record's board.
    Current,
}

/// A game tree that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeRecord {
    /// The game with its variations and notes.
    pub tree: GameTree,
    /// How the rules were chosen.
    pub source: GameSource,
    /// Guesses and flaws that the user should hear of.
    pub warnings: Vec<String>,
}

/// The draft's tree, and its main line or why that is illegal.
type Judged<'a> = (TreeRecord, Parsed<'a, Replay>);

/// The draft as a tree. An illegal main line is forgiven where it is only one line of many.
pub(super) fn tree<'a>(draft: Draft<'a>, current: &Rules) -> Parsed<'a, TreeRecord> {
    match judge(draft, current)? {
        (read, Ok(_)) => Ok(read),
        (mut read, Err(fault)) if read.tree.has_variations() => {
            let warning = format!("on the main line, {}", fault.cause);
            read.warnings.push(warning);
            Ok(read)
        }
        (_, Err(fault)) => Err(fault),
    }
}

/// The draft as a tree whose main line is legal.
pub(super) fn main_line<'a>(draft: Draft<'a>, current: &Rules) -> Parsed<'a, (TreeRecord, Replay)> {
    let (read, replay) = judge(draft, current)?;
    Ok((read, replay?))
}

fn judge<'a>(mut draft: Draft<'a>, current: &Rules) -> Parsed<'a, Judged<'a>> {
    let (rules, mut source) = choose(&draft, current).map_err(|error| draft.fault(error))?;
    let is_named = source == GameSource::Named;
    let explain = |mut fault: Fault<'a>| {
        if !is_named {
            let name = game_name(&rules);
            fault.cause += &format!(" (the record names no game and was read as {name})");
        }
        fault
    };
    let mut tree = draft.tree(&rules).map_err(explain)?;
    let mut replay = draft.replay(&tree).map_err(explain);
    // Play that goes on after an overline, or a pass, shows another game of five in a row.
    if !is_named && draft.family != Family::Any && is_five(&rules) && !rules.allows_pass() {
        let others = [WinRule::Exact, WinRule::Renju].map(|rule| rules.with_win_rule(rule));
        for other in others.into_iter().flatten() {
            if replay.is_ok() {
                break;
            }
            tree.rules = other;
            match draft.replay(&tree) {
                Ok(legal) => (replay, source) = (Ok(legal), GameSource::Shown),
                Err(_) => tree.rules = rules,
            }
        }
    }
    let mut warnings = draft.warnings;
    if let Some((point, foul)) = replay.as_ref().ok().and_then(|replay| replay.foul) {
        warnings.push(format!(
            "Black's last stone, {point}, is a foul ({foul}), so White has won"
        ));
        let is_vague = |result| result == GameResult::Win(Color::White, WinBy::Line);
        if tree.info.result.is_none_or(is_vague) && !tree.has_variations() {
            tree.info.result = Some(LOST_BY_FOUL);
        }
    }
    let read = TreeRecord {
        tree,
        source,
        warnings,
    };
    Ok((read, replay))
}

fn is_five(rules: &Rules) -> bool {
    (rules.k(), rules.p(), rules.q()) == (5, 1, 1)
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

fn choose(draft: &Draft<'_>, current: &Rules) -> Result<(Rules, GameSource), RulesError> {
    let go_side = (draft.size.is_none() && needs_go_board(draft)).then_some(19);
    if let Some(named) = draft.named {
        let grown = go_side.filter(|_| is_five(&named)).map(|side| (side, side));
        let (width, height) = draft
            .size
            .or(grown)
            .unwrap_or((named.width(), named.height()));
        return Ok((named.with_size(width, height)?, GameSource::Named));
    }
    let sized = |rules: Rules| {
        let usual = go_side.or(draft.usual_side);
        let usual = usual.map(|side| if rules.p() > 1 { 19 } else { side });
        let size = draft.size.or(usual.map(|side| (side, side)));
        size.map_or(Ok(rules), |(width, height)| rules.with_size(width, height))
    };
    if matches!(draft.family, Family::Five | Family::FiveWithPasses) {
        let passes = draft.family == Family::FiveWithPasses;
        return Ok(if is_five(current) && (current.allows_pass() || !passes) {
            (sized(*current)?, GameSource::Current)
        } else {
            let shown = if passes { Rules::RENJU } else { Rules::GOMOKU };
            (sized(shown)?, GameSource::Shown)
        });
    }
    // Three in a row is tic-tac-toe on its own board only.
    let kept = sized(*current).ok();
    let kept = kept.filter(|rules| *current != Rules::TICTACTOE || rules == current);
    let one_stone = match draft.size {
        Some((w, h)) if w.max(h) <= 5 => game_for_size(w, h),
        _ => sized(Rules::GOMOKU),
    }?;
    let turns = turns(draft);
    let mut candidates = Vec::from_iter(kept.map(|rules| (rules, GameSource::Current)));
    candidates.push((one_stone, GameSource::Shown));
    candidates.extend(sized(Rules::CONNECT6).map(|rules| (rules, GameSource::Shown)));
    if draft.family == Family::LikelyFive {
        candidates.sort_by_key(|(rules, _)| rules.p() > 1);
    }
    // The first of the best: if none fits, its error is at the move that is really wrong.
    let fit = |rules: &Rules| fitting_turns(rules, &turns, !draft.setup.is_empty());
    let best = candidates
        .iter()
        .min_by_key(|(rules, _)| Reverse(fit(rules)));
    let best = *best.unwrap_or(&candidates[0]);
    // Renju's passes spoil the pattern. Fillers, which would also be legal there, do not.
    let has_pass = draft.moves.iter().any(|entry| entry.cell == Cell::Pass);
    Ok(match kept {
        Some(rules) if rules.allows_pass() && has_pass && fit(&best.0) < turns.len() => {
            (rules, GameSource::Current)
        }
        _ => best,
    })
}

/// The runs of stones of one colour, passes left out. Empty if the record gives no colours.
fn turns(draft: &Draft<'_>) -> Vec<(Color, usize)> {
    let is_small = draft.size.map_or(19, |(w, h)| w.max(h)) <= 19;
    // A set-up may break a turn off, so the longer stretch on either side of it is looked at.
    let (before, after) = draft.moves.split_at(draft.moves_before_setup);
    let stones = if before.len() > after.len() {
        before
    } else {
        after
    }
    .iter();
    let colors: Option<Vec<Color>> = stones
        .filter(|entry| entry.cell != Cell::Pass && !(is_small && entry.text == "tt"))
        .map(|entry| entry.color)
        .collect();
    let colors = colors.unwrap_or_default();
    let runs = colors.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len())).collect()
}

/// How many turns, from the first, have the lengths that `rules` asks for.
fn fitting_turns(rules: &Rules, turns: &[(Color, usize)], after_setup: bool) -> usize {
    let fits = |&(index, &(color, stones)): &(usize, &(Color, usize))| {
        let is_opening = index == 0 && color == Color::Black && !after_setup;
        let length = if is_opening { rules.q() } else { rules.p() };
        let may_be_short = index + 1 == turns.len() || (index == 0 && after_setup);
        stones == length || (stones < length && may_be_short)
    };
    turns.iter().enumerate().take_while(fits).count()
}
