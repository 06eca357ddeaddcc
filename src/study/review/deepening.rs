//! Spending the effort where a verdict is in doubt: both sides of such a comparison are
//! searched again, deeper.

use std::ops::Range;

use super::judge::{Comparison, Judge, Valued};
use crate::engine::{EngineError, Verdict};
use crate::rules::{Move, Position};

/// The multiples of the effort for the second look and the third.
const DEEPER: [u32; 2] = [4, 20];
/// Few marks change beyond this, so no look is given more nodes.
const MOST_NODES: u64 = 2_000_000;
/// The drops that get a second look. A larger one is a blunder at any depth.
const SUSPECT: Range<f32> = 0.03..0.35;
/// The drops that get a third, as do larger ones that have changed by `UNSTEADY`.
const NEAR_A_MARK: Range<f32> = 0.07..0.22;
const UNSTEADY: f32 = 0.08;
/// So near to a sure loss or win, there is too little left to drop.
const DECIDED: f32 = 0.06;
/// A smaller drop is marked only if the look before marked it too, or a proof stands behind it.
const CLEAR: f32 = 0.13;

/// Judges `turn`. `verdict` is the position's, if the turn before has proved it, and `reply`
/// is the next position with the best turn there.
pub(super) fn settle(
    judge: &mut Judge<'_>,
    position: &Position,
    turn: &[Move],
    verdict: Option<Verdict>,
    reply: Option<(&Position, Valued)>,
) -> Result<Comparison, EngineError> {
    let mut played = judge.value_of(position, turn, reply, 1)?;
    if let (Some(lost @ Verdict::Loss(_)), None) = (verdict, played.verdict) {
        return Ok(Comparison::of_best(Valued::proved(turn, lost)));
    }
    let (mut latest, mut earlier) = (judge.compare(position, played, 1)?, None);
    for times in DEEPER {
        let is_allowed =
            (judge.effort.nodes).is_none_or(|nodes| nodes <= MOST_NODES / u64::from(times));
        let is_unfound = verdict.is_some() && latest.best.verdict.is_none();
        if !is_allowed || !(is_unfound || is_in_doubt(&latest, earlier.as_ref())) {
            break;
        }
        played = match latest.played.verdict {
            Some(_) => latest.played.clone(),
            None => judge.value_of(position, turn, None, times)?,
        };
        let deeper = judge.compare(position, played, times)?;
        earlier = Some(std::mem::replace(&mut latest, deeper));
    }
    let has_proof = latest.best.verdict.or(latest.played.verdict).is_some();
    let is_slight = latest.mark().is_some() && latest.drop() < CLEAR && !has_proof;
    let unmarked = earlier.filter(|earlier| is_slight && earlier.mark().is_none());
    Ok(unmarked.unwrap_or(latest))
}

fn is_in_doubt(latest: &Comparison, earlier: Option<&Comparison>) -> bool {
    let (drop, Comparison { best, played }) = (latest.drop(), latest);
    let is_proved = best.verdict.is_some() && played.verdict.is_some();
    let is_decided = best.score < DECIDED || played.score > 1.0 - DECIDED;
    let is_near = earlier.is_none_or(|earlier| {
        let is_unsteady = (drop - earlier.drop()).abs() > UNSTEADY;
        NEAR_A_MARK.contains(&drop) || (is_unsteady && drop >= NEAR_A_MARK.start)
    });
    !is_proved && !is_decided && SUSPECT.contains(&drop) && is_near
}
