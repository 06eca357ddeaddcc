//! A game: a position with its history, and the passes that Go controllers add.

use super::opening::{self, Action, Opening, OpeningError, OpeningRule, Player};
use super::{Color, MoveError, Point, Position, Rules, SetupError};

/// One stone, or a real (Renju) pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Move {
    /// Who moved.
    pub color: Color,
    /// Where, or `None` for a pass.
    pub point: Option<Point>,
}

/// What an accepted pass meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
    /// It changed nothing: the other colour is mid-turn, or the game is over.
    Filler,
    /// It gave up a turn.
    Real,
}

#[derive(Clone, Debug)]
struct Step {
    played: Move,
    before: Position,
    fillers_before: u64,
}

/// A position and the moves that led to it from the start or from a set-up.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    steps: Vec<Step>,
    /// Filler passes since the last move. A count, so that no number of them uses memory.
    fillers: u64,
    free_order: bool,
    /// Its actions have placed the first of `steps`.
    opening: Opening,
}

impl From<Position> for Game {
    fn from(position: Position) -> Game {
        Game {
            position,
            steps: Vec::new(),
            fillers: 0,
            free_order: false,
            opening: Opening::default(),
        }
    }
}

impl Game {
    /// A game on the empty board.
    pub fn new(rules: Rules) -> Game {
        Position::new(rules).into()
    }

    /// A game on the empty board, which starts by an opening rule.
    pub fn with_opening(rules: Rules, rule: OpeningRule) -> Result<Game, OpeningError> {
        let game = rule.fits(&rules).then(|| Game::under(rules, rule));
        game.ok_or(OpeningError::Unfit(rule))
    }

    /// As [`Game::with_opening`], even if the game may end before the rule does.
    pub(crate) fn under(rules: Rules, rule: OpeningRule) -> Game {
        Game {
            opening: Opening::new(rule),
            ..Game::new(rules)
        }
    }

    /// A game that starts from [`Position::setup`].
    pub fn setup(rules: Rules, stones: &[(Color, Point)]) -> Result<Game, SetupError> {
        Position::setup(rules, stones).map(Game::from)
    }

    /// Allows or refuses moves out of turn. An allowed one starts a whole turn for its colour.
    pub fn set_free_order(&mut self, free_order: bool) {
        self.free_order = free_order;
    }

    /// The game being played.
    pub fn rules(&self) -> &Rules {
        self.position.rules()
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The state of its opening rule. Without one, that is done from the start.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    /// Who is to make the opening's next action or, after those, the next move.
    pub fn player_to_act(&self) -> Player {
        let mover = self.opening.owner(self.position.to_move());
        self.opening.actor().unwrap_or(mover)
    }

    /// Which of Renju's 26 openings the first three stones make, as in `D4 Kagetsu`.
    /// Other games have none, unless they start by one of Renju's opening rules.
    pub fn opening_name(&self) -> Option<&'static str> {
        let is_renju = self.rules().allows_pass() || self.opening.fifths().is_some();
        let stones: Vec<Point> = self.moves().take(3).filter_map(|m| m.point).collect();
        let name = opening::name(self.rules().centre(), stones.try_into().ok()?);
        name.filter(|_| is_renju && self.start().stone_count() == 0)
    }

    /// Makes the opening's next action, whole or not at all.
    pub fn act(&mut self, action: &Action) -> Result<(), MoveError> {
        self.opening.advance(&self.position, action)?;
        for &point in action.stones() {
            let (color, mut after) = (self.position.to_move(), self.position.clone());
            after.place(point)?;
            self.advance(color, Some(point), after);
        }
        Ok(())
    }

    /// The same moves with no opening rule.
    pub(crate) fn into_free(self) -> Game {
        Game {
            opening: Opening::default(),
            ..self
        }
    }

    /// The position before the first move: the empty board or the set-up.
    pub fn start(&self) -> &Position {
        self.steps
            .first()
            .map_or(&self.position, |step| &step.before)
    }

    /// The moves since the start, without filler passes.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator + '_ {
        self.steps.iter().map(|step| step.played)
    }

    /// The stones of the latest turn, finished or not, in the order played.
    pub fn last_turn(&self) -> Vec<Point> {
        let turn = self.turns().next_back().into_iter().flatten();
        turn.filter_map(|played| played.point).collect()
    }

    /// The moves since the start, turn by turn.
    pub(crate) fn turns(&self) -> impl DoubleEndedIterator<Item = Vec<Move>> + '_ {
        let goes_on = |_: &Step, step: &Step| {
            step.before.is_mid_turn() && step.before.to_move() == step.played.color
        };
        let turns = self.steps.chunk_by(goes_on);
        turns.map(|turn| turn.iter().map(|step| step.played).collect())
    }

    /// The position in which `color` would move now, if it may.
    pub fn position_for(&self, color: Color) -> Result<Position, MoveError> {
        let mut position = self.position.clone();
        if position.outcome().is_some() {
            return Err(MoveError::GameOver);
        }
        if color != position.to_move() {
            let is_free = self.free_order && self.opening.is_done();
            if !is_free && !position.is_open_turn() {
                return Err(MoveError::OutOfTurn(position.to_move()));
            }
            position.start_turn(color);
        }
        Ok(position)
    }

    /// Places up to the stones left in `color`'s turn, all or none, and returns
    /// how many were placed. Stones of the turn that follow a winning one are dropped.
    /// During an opening, the stone is an [`Action::Place`].
    pub fn play(&mut self, color: Color, points: &[Point]) -> Result<usize, MoveError> {
        let mut position = self.position_for(color)?;
        if points.is_empty() {
            return Err(MoveError::NoStones);
        }
        if points.len() > position.stones_left() {
            return Err(MoveError::TooMany(color, position.stones_left()));
        }
        if !self.opening.is_done() {
            return self.act(&Action::Place(points.to_vec(), None)).map(|()| 1);
        }
        let mut results = Vec::with_capacity(points.len());
        for &point in points {
            position.place(point)?;
            results.push((point, position.clone()));
            if position.outcome().is_some_and(|end| end.winner().is_some()) {
                break;
            }
        }
        let placed = results.len();
        for (point, after) in results {
            self.advance(color, Some(point), after);
        }
        Ok(placed)
    }

    /// Whether a pass by `color` would be a [`Pass::Filler`].
    pub fn is_filler(&self, color: Color) -> bool {
        let position = &self.position;
        position.outcome().is_some() || (position.is_mid_turn() && position.to_move() != color)
    }

    /// Passes for `color`. Either kind of pass takes one [`Game::undo`].
    pub fn pass(&mut self, color: Color) -> Result<Pass, MoveError> {
        if self.is_filler(color) {
            self.fillers += 1;
            return Ok(Pass::Filler);
        }
        if !self.opening.is_done() {
            return Err(self.opening.expected().into());
        }
        if !self.rules().allows_pass() && color != self.position.to_move() {
            return Err(MoveError::OutOfTurn(self.position.to_move()));
        }
        let mut position = self.position_for(color)?;
        position.pass()?;
        self.advance(color, None, position);
        Ok(Pass::Real)
    }

    /// Places `stones` as [`Game::play`] does or, with none, passes.
    pub fn play_or_pass(&mut self, color: Color, stones: &[Point]) -> Result<(), MoveError> {
        match stones {
            [] => self.pass(color).map(drop),
            _ => self.play(color, stones).map(drop),
        }
    }

    /// Plays one stone, or passes.
    pub fn apply(&mut self, played: Move) -> Result<(), MoveError> {
        self.play_or_pass(played.color, played.point.as_slice())
    }

    /// How many times [`Game::undo`] would succeed.
    pub fn undoable(&self) -> u64 {
        self.length() + self.opening.actions().len() as u64 - self.opening.stone_count() as u64
    }

    /// The number of stones and passes since the start, filler passes included.
    pub(crate) fn length(&self) -> u64 {
        let earlier = self.steps.iter().map(|step| step.fillers_before + 1);
        self.fillers + earlier.sum::<u64>()
    }

    /// Takes back one stone, one pass or one action of the opening. Returns `false` at the start.
    pub fn undo(&mut self) -> bool {
        if self.fillers > 0 {
            self.fillers -= 1;
            return true;
        }
        let stones = if self.steps.len() > self.opening.stone_count() {
            1
        } else if let Some(action) = self.opening.retreat() {
            action.stones().len()
        } else {
            return false;
        };
        if let Some(step) = self.steps.drain(self.steps.len() - stones..).next() {
            self.position = step.before;
            self.fillers = step.fillers_before;
        }
        true
    }

    fn advance(&mut self, color: Color, point: Option<Point>, after: Position) {
        self.steps.push(Step {
            played: Move { color, point },
            before: std::mem::replace(&mut self.position, after),
            fillers_before: std::mem::take(&mut self.fillers),
        });
    }
}
