//! Which game a record is of.

use std::cmp::Reverse;

use super::draft::{Cell, Draft};
use super::{Parsed, Record};
use crate::notation::{game_for_size, game_name};
use crate::rules::{Color, Rules, RulesError};

/// How a record's rules were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameSource {
    /// The record names its game.
    Named,
    /// Its turns or its board rule out the current game and show another.
    Shown,
    /// It says nothing against the current game, which is kept, on the record's board.
    Current,
}

/// Chooses the draft's game and replays it.
pub(super) fn record<'a>(draft: Draft<'a>, current: &Rules) -> Parsed<'a, Record> {
    let (rules, source) = choose(&draft, current).map_err(|error| draft.fault(error))?;
    let game = draft.replay(&rules).map_err(|mut fault| {
        if source != GameSource::Named {
            let name = game_name(&rules);
            fault.cause += &format!(" (the record names no game and was read as {name})");
        }
        fault
    })?;
    Ok(Record {
        game,
        info: draft.info,
        source,
        warning: draft.warning,
    })
}

fn choose(draft: &Draft<'_>, current: &Rules) -> Result<(Rules, GameSource), RulesError> {
    if let Some(named) = draft.named {
        let (width, height) = draft.size.unwrap_or((named.width(), named.height()));
        return Ok((named.with_size(width, height)?, GameSource::Named));
    }
    let sized = |rules: Rules| {
        let usual = draft
            .usual_side
            .map(|side| if rules.p() > 1 { 19 } else { side });
        let size = draft.size.or(usual.map(|side| (side, side)));
        size.map_or(Ok(rules), |(width, height)| rules.with_size(width, height))
    };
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
    let stones = draft.moves.iter();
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
