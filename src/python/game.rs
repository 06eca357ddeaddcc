//! One game.

use std::collections::BTreeMap;

use maud::Render;
use numpy::{PyArray1, PyArray2, PyArray3};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use super::arrays::{self, PLANES, array, legal_points, paint, push_mask, push_planes};
use super::{Object, parsed, refusal, rules, text};
use crate::engine::Threats;
use crate::notation::{
    Collection, Diagram, GameTree, Lettering, Picture, Preset, RecordInfo, choice_text, game_name,
    move_word, parse_action, parse_color, parse_move, parse_opening_rule, quoted, rules_name,
    status_line,
};
use crate::rules::{
    self as core, Color, MoveError, OpeningRule, Outcome, Point, PointSet, Position,
};

/// A game of k in a row, from its first stone to its result.
#[pyclass(module = "inarow")]
#[derive(Clone)]
pub(super) struct Game {
    pub(super) game: core::Game,
    pub(super) info: RecordInfo,
}

impl From<core::Game> for Game {
    fn from(game: core::Game) -> Game {
        Game {
            game,
            info: RecordInfo::default(),
        }
    }
}

fn words(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

impl Game {
    fn position(&self) -> &Position {
        self.game.position()
    }

    fn color(&self, word: Option<&Object>) -> PyResult<Color> {
        let parse = |word: &str| {
            parse_color(word)
                .ok_or_else(|| format!("{} is no colour: use black or white", quoted(word)))
        };
        word.map_or(Ok(self.position().to_move()), |word| parsed(word, parse))
    }

    /// A vertex, `pass` or an action.
    fn point(&self, given: &Object) -> PyResult<Option<Point>> {
        parsed(given, |word| match word.parse() {
            Ok(action) => arrays::point_of(self.game.rules(), action),
            Err(_) => parse_move(word.trim()).map_err(|error| error.to_string()),
        })
    }

    fn legal(&self) -> PointSet {
        let points = legal_points(self.position());
        if self.game.opening().is_done() {
            return points;
        }
        let is_action = |point: &Point| {
            self.game
                .clone()
                .play(self.position().to_move(), &[*point])
                .is_ok()
        };
        points.iter().filter(is_action).collect()
    }

    fn may_pass(&self) -> bool {
        self.game.rules().allows_pass()
            && self.game.opening().is_done()
            && self.position().outcome().is_none()
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (game=None, *, size=None, opening_rule=None, moves=None))]
    fn new(
        game: Option<&Object>,
        size: Option<&Object>,
        opening_rule: Option<&Object>,
        moves: Option<&Object>,
    ) -> PyResult<Game> {
        let rule = opening_rule.map_or(Ok(OpeningRule::Free), |rule| {
            parsed(rule, parse_opening_rule)
        })?;
        let mut made =
            Game::from(core::Game::with_opening(rules(game, size)?, rule).map_err(refusal)?);
        if let Some(moves) = moves {
            let moves = if moves.is_instance_of::<PyString>() {
                &moves.call_method0("split")?
            } else {
                moves
            };
            moves
                .try_iter()
                .map_err(refusal)?
                .try_for_each(|played| made.play(&played?))?;
        }
        Ok(made)
    }

    /// The first game of a record's text.
    #[staticmethod]
    fn from_sgf(sgf: &Object) -> PyResult<Game> {
        let file = Collection::from_bytes(text(sgf)?.as_bytes()).map_err(refusal)?;
        super::records::game_of(file.tree(1, Preset::Nothing)).map_err(refusal)
    }

    /// As `Game` takes it, such as "renju".
    #[getter]
    fn name(&self) -> String {
        game_name(self.game.rules())
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.game.rules().width(), self.game.rules().height())
    }

    /// "black" or "white".
    #[getter]
    fn to_move(&self) -> &'static str {
        self.position().to_move().name()
    }

    /// How many stones this turn still has.
    #[getter]
    fn stones_left(&self) -> usize {
        self.position().stones_left()
    }

    /// On the board: None, "black", "white" or "draw".
    #[getter]
    fn result(&self) -> Option<&'static str> {
        Some(
            self.position()
                .outcome()?
                .winner()
                .map_or("draw", Color::name),
        )
    }

    /// The stones that won, from end to end.
    #[getter]
    fn winning_line(&self) -> Vec<String> {
        match self.position().outcome() {
            Some(Outcome::Win(_, line)) => words(line.points()),
            _ => Vec::new(),
        }
    }

    /// The vertex of each stone so far, or "pass".
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.game
            .moves()
            .map(|played| move_word(played.point))
            .collect()
    }

    /// What a record says of it: any of black, white, result, event, date and comment.
    #[getter]
    fn info(&self) -> BTreeMap<&'static str, String> {
        let RecordInfo {
            black,
            white,
            result,
            event,
            date,
            comment,
        } = self.info.clone();
        let result = result.map(|result| result.to_string()).unwrap_or_default();
        let fields = [
            ("black", black),
            ("white", white),
            ("result", result),
            ("event", event),
            ("date", date),
            ("comment", comment),
        ];
        fields
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }

    /// Which of Renju's 26 openings it has, such as "D4 Kagetsu".
    #[getter]
    fn opening_name(&self) -> Option<&'static str> {
        self.game.opening_name()
    }

    /// What the opening rule lets the next player do, in words. It is empty once the opening is over.
    #[getter]
    fn choices(&self) -> Vec<String> {
        (self.game.opening().choices().into_iter())
            .map(|choice| choice_text(&self.game, choice))
            .collect()
    }

    /// "first" or "second": who acts next, whatever colour a swap has given them.
    #[getter]
    fn player(&self) -> &'static str {
        self.game.player_to_act().name()
    }

    /// The fifth moves on offer.
    #[getter]
    fn offers(&self) -> Vec<String> {
        words(self.game.opening().offers().iter().copied())
    }

    /// Places one stone, given as a vertex or an action. Renju also takes "pass".
    #[pyo3(signature = (r#move, /))]
    fn play(&mut self, r#move: &Object) -> PyResult<()> {
        let color = self.position().to_move();
        match self.point(r#move)? {
            Some(point) => self.game.play(color, &[point]).map(drop),
            None if self.position().outcome().is_some() => Err(MoveError::GameOver),
            None if self.may_pass() => self.game.pass(color).map(drop),
            None => Err(MoveError::CannotPass(color)),
        }
        .map_err(refusal)?;
        self.info.result = None;
        Ok(())
    }

    /// Makes an action of the opening rule: "place H8 H9 J9", "swap", "keep", "offer ..." or "pick V".
    fn act(&mut self, action: &Object) -> PyResult<()> {
        self.game
            .act(&parsed(action, parse_action)?)
            .map_err(refusal)
    }

    /// Takes back one stone, pass or action.
    fn undo(&mut self) -> PyResult<()> {
        self.game
            .undo()
            .then(|| self.info.result = None)
            .ok_or_else(|| refusal("there is no move to take back"))
    }

    /// The vertices where the next stone may go. "pass" is listed only when nothing else is legal.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        static WORDS: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
        let word = |index| {
            PyString::new(
                py,
                &Point::at(index % Point::MAX_SIDE, index / Point::MAX_SIDE).to_string(),
            )
            .unbind()
        };
        let all = WORDS.get_or_init(py, || (0..Point::MAX_SIDE.pow(2)).map(word).collect());
        let legal = Vec::from_iter(
            self.legal()
                .iter()
                .map(|point| &all[point.y() * Point::MAX_SIDE + point.x()]),
        );
        match legal.is_empty() && self.may_pass() {
            true => PyList::new(py, ["pass"]),
            false => PyList::new(py, legal),
        }
    }

    /// bool [actions]: whether each action is legal.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let mut mask = Vec::new();
        push_mask(&mut mask, self.position(), self.legal());
        mask[self.game.rules().area()..].fill(self.may_pass());
        PyArray1::from_vec(py, mask)
    }

    /// The action of a vertex: row * width + column. In Renju, that of "pass" is width * height.
    fn action(&self, vertex: &Object) -> PyResult<usize> {
        let rules = self.game.rules();
        match self.point(vertex)? {
            Some(point) if !rules.contains(point) => Err(refusal(MoveError::OffBoard(point))),
            None if !rules.allows_pass() => Err(refusal("this game has no pass")),
            point => Ok(arrays::action(rules, point)),
        }
    }

    /// The vertex of an action.
    fn vertex(&self, action: &Object) -> PyResult<String> {
        self.point(action).map(move_word)
    }

    /// int8 [row from the bottom, column]: 0, 1 for Black, 2 for White.
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let rules = self.game.rules();
        let mut board = vec![0; rules.area()];
        for color in Color::BOTH {
            paint(
                &mut board,
                rules,
                self.position().stones(color),
                [1, 2][color],
            );
        }
        array(py, [rules.height(), rules.width()], board)
    }

    /// int8 [4, height, width], as a colour sees it, by default the one to move: its stones, the
    /// other's, 1 everywhere if it is Black, and the stones left in the turn everywhere.
    #[pyo3(signature = (color=None))]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        color: Option<&Object>,
    ) -> PyResult<Bound<'py, PyArray3<i8>>> {
        let rules = self.game.rules();
        let mut planes = Vec::with_capacity(PLANES * rules.area());
        push_planes(&mut planes, self.position(), self.color(color)?);
        array(py, [PLANES, rules.height(), rules.width()], planes)
    }

    /// The points forbidden to Black, each with its foul.
    fn fouls(&self) -> BTreeMap<String, String> {
        let foul = |point: Point| {
            Some((
                point.to_string(),
                self.position().foul_at(point)?.to_string(),
            ))
        };
        self.game.rules().points().filter_map(foul).collect()
    }

    /// How many stones it takes to stop the lines that a colour could finish in one turn, and their
    /// empty points. By default it is the colour to move.
    #[pyo3(signature = (color=None))]
    fn threats(&self, color: Option<&Object>) -> PyResult<(usize, Vec<String>)> {
        let threats = Threats::of(self.position(), self.color(color)?);
        Ok((threats.count, words(threats.points)))
    }

    /// The game as SGF.
    fn sgf(&self) -> String {
        GameTree::from_game(&self.game, &self.info).to_sgf()
    }

    /// Another game with the same history.
    fn copy(&self) -> Game {
        self.clone()
    }

    fn __copy__(&self) -> Game {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Object) -> Game {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((py.get_type::<Game>().getattr("from_sgf")?, (self.sgf(),)))
    }

    fn __eq__(&self, other: &Game) -> bool {
        let [own, other] = [&self.game, &other.game];
        own.start() == other.start()
            && own.moves().eq(other.moves())
            && own.opening().rule() == other.opening().rule()
            && own.opening().actions().eq(other.opening().actions())
    }

    fn __str__(&self) -> String {
        Diagram(&self.game)
            .to_string()
            .trim_matches('\n')
            .to_owned()
    }

    fn __repr__(&self) -> String {
        if self.game.start().stone_count() > 0 || self.game.opening().rule() != OpeningRule::Free {
            return format!(
                "Game.from_sgf({:?})",
                GameTree::from_game(&self.game, &RecordInfo::default()).to_sgf()
            );
        }
        format!(
            "Game('{}', moves='{}')",
            rules_name(self.game.rules()),
            self.moves().join(" ")
        )
    }

    fn _repr_svg_(&self) -> String {
        let picture = Picture {
            position: self.position(),
            lettering: Lettering::Gtp,
            label: &status_line(self.position()),
            line: Vec::new(),
            best: Vec::new(),
            played: self.game.last_turn(),
        };
        let svg = picture.render().0.replacen(
            "<svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="400""#,
            1,
        );
        svg.replace(
            "</svg>",
            &format!("<style>{}</style></svg>", Picture::STYLE),
        )
    }
}
