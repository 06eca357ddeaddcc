//! The losses, each a Kullback-Leibler divergence from its target, and their gradients.

use super::vector::{Aligned, dot};
use crate::eval::Evaluation;
use crate::eval::network::CHANNELS;

/// The value's weight in the loss. The policy's is about 1 on average.
pub(super) const VALUE_WEIGHT: f32 = 4.0;

/// The policy's weight in a position that is no better than the network thought, and what
/// that gains for each unit by which it is better.
const PLAIN_WEIGHT: f32 = 0.25;
const OPTIMISM: f32 = 10.0;
const MAX_POLICY_WEIGHT: f32 = 8.0;

/// One example's losses, in nats.
#[derive(Clone, Copy, Default)]
pub(super) struct Losses {
    pub(super) value: f32,
    pub(super) policy: f32,
    /// The policy's weight in the gradient.
    pub(super) policy_weight: f32,
    /// The weighted sum over the heads that only training has.
    pub(super) spares: f32,
}

fn divergence(target: f32, predicted: f32) -> f32 {
    if target > 0.0 {
        target * libm::logf(target / predicted.max(1e-12))
    } else {
        0.0
    }
}

/// The loss over win, draw and loss, and the weighted gradient of the two outputs, of
/// which the first is `advantage`.
pub(super) fn value_loss(
    advantage: f32,
    predicted: Evaluation,
    target: Evaluation,
) -> (f32, [f32; 2]) {
    let chances =
        |Evaluation { value, draw }| [(1.0 - draw + value) / 2.0, draw, (1.0 - draw - value) / 2.0];
    let terms = chances(target).into_iter().zip(chances(predicted));
    let slopes = [
        (1.0 - target.draw) * libm::tanhf(advantage) - target.value,
        predicted.draw - target.draw,
    ];
    (
        terms.map(|(t, p)| divergence(t, p)).sum(),
        slopes.map(|slope| VALUE_WEIGHT * slope),
    )
}

/// The *optimistic policy*, as in KataGo: it learns most from the positions that proved better
/// than the network thought, whose stones are the ones that a search must not overlook.
pub(super) fn policy_weight(predicted: Evaluation, target: Evaluation) -> f32 {
    let surprise = target.value - predicted.value;
    (PLAIN_WEIGHT + OPTIMISM * surprise).clamp(PLAIN_WEIGHT, MAX_POLICY_WEIGHT)
}

/// The softmax loss. Leaves the gradient of each point's logit in `slopes`.
#[inline(always)]
pub(super) fn policy_loss(
    points: &[Aligned<CHANNELS>],
    slopes: &mut Vec<f32>,
    query: &[f32; CHANNELS],
    targets: &[f32],
) -> f32 {
    slopes.clear();
    if targets.is_empty() {
        slopes.resize(points.len(), 0.0);
        return 0.0;
    }
    slopes.extend(points.iter().map(|point| dot(&point.0, query)));
    let top = slopes.iter().copied().fold(f32::MIN, f32::max);
    let (mut total, mut loss) = (0.0, 0.0);
    for slope in slopes.iter_mut() {
        *slope = libm::expf((*slope - top).max(-30.0));
        total += *slope;
    }
    for (slope, &target) in slopes.iter_mut().zip(targets) {
        let chance = *slope / total;
        loss += divergence(target, chance);
        *slope = chance - target;
    }
    loss
}
