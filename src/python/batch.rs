//! Many games that step together.

use numpy::{
    AllowTypeChange, PyArray1, PyArray2, PyArray4, PyArrayDescrMethods, PyArrayLike1,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use super::arrays::{PLANES, action_count, array, legal_points, point_of, push_mask, push_planes};
use super::{Object, parsed, refusal, rules};
use crate::engine::whole;
use crate::rules::{Position, Rules};

const MAX_GAMES: u64 = 1 << 20;

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Many games of one kind that step together, for reinforcement learning.
#[pyclass(module = "inarow")]
pub(super) struct Batch {
    rules: Rules,
    positions: Vec<Position>,
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (game, n, *, size=None))]
    fn new(game: &Object, n: &Object, size: Option<&Object>) -> PyResult<Batch> {
        let rules = rules(Some(game), size)?;
        let count = parsed(n, |n| {
            whole(n, 1..=MAX_GAMES).map_err(|cause| format!("invalid n: {cause}"))
        })?;
        Ok(Batch {
            rules,
            positions: vec![Position::new(rules); count as usize],
        })
    }

    fn __len__(&self) -> usize {
        self.positions.len()
    }

    /// Empties every board.
    fn reset(&mut self) {
        self.positions.fill(Position::new(self.rules));
    }

    /// int8 [n]: 1 where Black is to move, and 2 where White is.
    fn to_move<'py>(&self, py: Python<'py>) -> Column<'py, i8> {
        PyArray1::from_iter(
            py,
            self.positions
                .iter()
                .map(|position| [1, 2][position.to_move()]),
        )
    }

    /// bool [n, actions]: whether each action is legal.
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let shape = [self.positions.len(), action_count(&self.rules)];
        let mut mask = Vec::with_capacity(shape.iter().product());
        self.positions
            .iter()
            .for_each(|position| push_mask(&mut mask, position, legal_points(position)));
        array(py, shape, mask)
    }

    /// int8 [n, 4, height, width]: each game as `Game.observe` gives it.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<i8>>> {
        let shape = [
            self.positions.len(),
            PLANES,
            self.rules.height(),
            self.rules.width(),
        ];
        let mut planes = Vec::with_capacity(shape.iter().product());
        self.positions
            .iter()
            .for_each(|position| push_planes(&mut planes, position, position.to_move()));
        array(py, shape, planes)
    }

    /// Plays one action in each game, or none at all if one is illegal. Returns float32 rewards for
    /// the side that moved, and which games ended. Those start again.
    fn step<'py>(
        &mut self,
        actions: &Object<'py>,
    ) -> PyResult<(Column<'py, f32>, Column<'py, bool>)> {
        let (py, count) = (actions.py(), self.positions.len());
        let given = py.import("numpy")?.call_method1("asarray", (actions,))?;
        let untyped = given.cast::<PyUntypedArray>()?;
        if untyped.shape() != [count] || !b"iu".contains(&untyped.dtype().kind()) {
            let (shape, kind) = (untyped.shape(), untyped.dtype());
            return Err(refusal(format!(
                "expected {count} whole numbers, not {kind} of shape {shape:?}"
            )));
        }
        let actions: PyArrayLike1<i64, AllowTypeChange> = given.extract()?;
        let checked = |(number, (position, &action)): (usize, (&Position, &i64))| {
            let point = point_of(&self.rules, action);
            let legal = point.and_then(|point| {
                point
                    .map_or(Ok(()), |point| position.check(point))
                    .map(|()| point)
                    .map_err(|e| e.to_string())
            });
            legal.map_err(|cause| refusal(format!("game {number}: {cause}")))
        };
        let moves: Vec<_> = (self
            .positions
            .iter()
            .zip(actions.as_array())
            .enumerate()
            .map(checked))
        .collect::<PyResult<_>>()?;
        let (mut rewards, mut done) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (position, point) in self.positions.iter_mut().zip(moves) {
            position.apply(point).map_err(refusal)?;
            let outcome = position.outcome();
            rewards.push(f32::from(
                outcome.is_some_and(|outcome| outcome.winner().is_some()),
            ));
            done.push(outcome.is_some());
            if outcome.is_some() {
                *position = Position::new(self.rules);
            }
        }
        Ok((
            PyArray1::from_vec(py, rewards),
            PyArray1::from_vec(py, done),
        ))
    }
}
