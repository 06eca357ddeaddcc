//! Positions as rows of numbers. An action is `row * width + column`, and one more is Renju's pass.

use numpy::ndarray::{Array, Dimension, IntoDimension};
use numpy::{Element, IntoPyArray, PyArray};
use pyo3::prelude::*;

use super::refusal;
use crate::rules::{Color, Point, PointSet, Position, Rules};

/// The observer's stones, the other side's, whether the observer is Black, and the stones left in the turn.
pub(super) const PLANES: usize = 4;

/// Hands `values` to NumPy with no copy.
pub(super) fn array<T: Element, D: Dimension>(
    py: Python<'_>,
    shape: impl IntoDimension<Dim = D>,
    values: Vec<T>,
) -> PyResult<Bound<'_, PyArray<T, D>>> {
    Ok(Array::from_shape_vec(shape.into_dimension(), values)
        .map_err(refusal)?
        .into_pyarray(py))
}

pub(super) fn action_count(rules: &Rules) -> usize {
    rules.area() + usize::from(rules.allows_pass())
}

pub(super) fn action(rules: &Rules, point: Option<Point>) -> usize {
    point.map_or(rules.area(), |point| point.y() * rules.width() + point.x())
}

pub(super) fn point_of(rules: &Rules, action: i64) -> Result<Option<Point>, String> {
    let count = action_count(rules);
    match usize::try_from(action) {
        Ok(action) if action < count => {
            Ok(rules.point(action % rules.width(), action / rules.width()))
        }
        _ => Err(format!(
            "{action} is not an action: they are 0 to {}",
            count - 1
        )),
    }
}

pub(super) fn legal_points(position: &Position) -> PointSet {
    match position.outcome() {
        None if !position.rules().has_fouls(position.to_move()) => position.empty(),
        _ => position.legal_points().collect(),
    }
}

/// Writes `value` at each point of a board.
pub(super) fn paint<T: Copy>(board: &mut [T], rules: &Rules, points: &PointSet, value: T) {
    points
        .iter()
        .for_each(|point| board[action(rules, Some(point))] = value);
}

/// Appends whether each action is legal.
pub(super) fn push_mask(mask: &mut Vec<bool>, position: &Position, legal: PointSet) {
    let (rules, start) = (position.rules(), mask.len());
    mask.resize(start + action_count(rules), position.outcome().is_none());
    paint(&mut mask[start..], rules, &(rules.board() - legal), false);
}

/// Appends the planes that `observer` sees.
pub(super) fn push_planes(planes: &mut Vec<i8>, position: &Position, observer: Color) {
    let (rules, area) = (position.rules(), position.rules().area());
    for color in [observer, !observer] {
        let start = planes.len();
        planes.resize(start + area, 0);
        paint(&mut planes[start..], rules, position.stones(color), 1);
    }
    for value in [
        i8::from(observer == Color::Black),
        position.stones_left() as i8,
    ] {
        planes.resize(planes.len() + area, value);
    }
}
