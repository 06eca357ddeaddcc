//! Which game a record is of.

use super::candidates::{Candidate, GameSource, Preset, candidate, fives, is_five};
use super::draft::{Body, Cell, Draft, Family};
use super::{Fault, GameResult, Parsed, WinBy};
use crate::notation::{GameTree, Replay, game_name};
use crate::rules::{Color, Rules};

/// What depends on the guess at a record's game, beside the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Nothing,
    Colors,
    /// The points too, since they count from the centre.
    Points,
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
    pub(crate) doubt: Doubt,
    /// Whether one of the warnings is that it may be cut short.
    pub(crate) is_cut: bool,
}

/// The draft's tree, and its main line or why that is illegal.
pub(super) type Judged<'a> = (TreeRecord, Parsed<'a, Replay>);

/// An illegal main line is forgiven in a study: where it is one line of many, or where inarow
/// saved it, perhaps after the others were deleted.
pub(super) fn judge<'a>(mut draft: Draft<'a>, preset: Preset) -> Parsed<'a, Judged<'a>> {
    let Candidate {
        rules,
        mut source,
        rival,
    } = candidate(&draft, preset).map_err(|e| draft.fault(e))?;
    let is_named = source == GameSource::Named;
    let explain = |mut fault: Fault<'a>| {
        if !is_named {
            let name = game_name(&rules);
            fault.cause += &format!(" (the record names no game and was read as {name})");
        }
        fault
    };
    let is_sgf = matches!(draft.body, Body::Text(..));
    let mut tree = draft.tree(&rules).map_err(explain)?;
    let mut replay = draft.replay(&tree).map_err(explain);
    let mut result = replay.as_ref().ok().and_then(Replay::result);
    // Play that goes on after an overline, or a pass, shows that the user's game is not this one.
    let is_refuted = !is_named && replay.is_err() && draft.family != Family::Any;
    if (source == GameSource::Shown || is_refuted) && is_five(&rules) && !rules.allows_pass() {
        let fitting = legal_fives(&mut tree);
        let games: Vec<Rules> = fitting.iter().map(|line| *line.game.rules()).collect();
        result = fitting.first().and_then(Replay::result);
        result = result
            .filter(|_| rival.is_none() && fitting.iter().all(|line| line.result() == result));
        if let Some(first) = fitting.into_iter().next() {
            (replay, source) = (Ok(first), GameSource::Shown);
            tree.guess(games.into_iter().chain(rival).collect());
        } else if source == GameSource::Shown {
            tree.guess(fives(rules).chain(rival).collect());
        }
    }
    match &replay {
        Ok(Replay {
            foul: Some((point, foul)),
            ..
        }) => draft.warnings.push(format!(
            "Black's last stone, {point}, is a foul ({foul}), so White has won"
        )),
        Ok(_) => {}
        Err(fault) if draft.is_ours || tree.has_variations() => {
            draft
                .warnings
                .push(format!("on the main line, {}", fault.cause));
        }
        Err(fault) => return Err(fault.clone()),
    }
    if !tree.has_variations() {
        tree.info.result = completed(tree.info.result, result, is_sgf);
    }
    let is_from_centre = draft
        .moves
        .iter()
        .any(|m| matches!(m.cell, Cell::FromCentre(..)));
    let doubt = match rival.filter(|_| draft.lacks_colors()) {
        None => Doubt::Nothing,
        Some(six) if is_from_centre && six.width() != rules.width() => Doubt::Points,
        Some(_) => Doubt::Colors,
    };
    let (warnings, is_cut) = (draft.warnings, draft.is_cut);
    Ok((
        TreeRecord {
            tree,
            source,
            warnings,
            doubt,
            is_cut,
        },
        replay,
    ))
}

/// The main line under each game of five in a row that allows it.
fn legal_fives(tree: &mut GameTree) -> Vec<Replay> {
    let own = tree.rules;
    let line = |rules| {
        tree.rules = rules;
        tree.main_line().ok()
    };
    let lines = fives(own).filter_map(line).collect();
    tree.rules = own;
    lines
}

/// The `stated` result, or else the one that the moves show. SGF has a place for one, and so is
/// left to say none, unless the game ends in a foul, which few readers would see.
fn completed(
    stated: Option<GameResult>,
    shown: Option<GameResult>,
    is_sgf: bool,
) -> Option<GameResult> {
    match (stated, shown) {
        (None | Some(GameResult::Win(Color::White, WinBy::Line)), Some(GameResult::FOUL)) => shown,
        (None, _) if !is_sgf => shown,
        _ => stated,
    }
}
