//! A position: the stones, whose turn it is, and the result once there is one.

use super::{Color, Direction, Foul, OpeningError, Point, PointSet, Rules, renju};

/// A whole winning run of stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    start: Point,
    direction: Direction,
    length: u8,
}

impl Line {
    /// The stones from end to end: left to right, or upwards in a column.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..isize::from(self.length)).filter_map(move |i| self.start.step(self.direction, i))
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// A side made a line.
    Win(Color, Line),
    /// The board is full or, in Renju, both sides passed in a row.
    Draw,
}

impl Outcome {
    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::Win(color, _) => Some(color),
            Outcome::Draw => None,
        }
    }
}

/// Why a move was refused. The position is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// It is the turn of this colour, not of the one that moved.
    #[error("{0} is to play")]
    OutOfTurn(Color),
    /// The point is outside the board.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// The point holds a stone.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// Renju forbids the point to Black.
    #[error("{0} is forbidden ({1})")]
    Forbidden(Point, Foul),
    /// More stones were given than this colour has left in its turn.
    #[error("too many stones: {0} has {1} left in this turn")]
    TooMany(Color, usize),
    /// No stone was given.
    #[error("no stone was given")]
    NoStones,
    /// This colour is to play, and the game has no pass.
    #[error("{0} is to play and may not pass")]
    CannotPass(Color),
    /// The game's opening rule does not allow it.
    #[error(transparent)]
    Opening(#[from] OpeningError),
}

/// Why a set of stones is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The point is outside the board.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// The point was listed more than once.
    #[error("{0} is given twice")]
    Repeated(Point),
    /// No single winner can be named.
    #[error("both colours have a winning line")]
    TwoWinners,
}

/// The stones on a board and the state of the turn. It alone judges moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    rules: Rules,
    stones: [PointSet; 2],
    count: u16,
    to_move: Color,
    /// Stones in the current turn, and how many of them are on the board.
    turn_length: u8,
    placed: u8,
    /// No real game has these stones, so either colour may start a turn.
    open_turn: bool,
    passed: bool,
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board.
    pub fn new(rules: Rules) -> Position {
        Position {
            rules,
            stones: [PointSet::EMPTY; 2],
            count: 0,
            to_move: Color::Black,
            turn_length: rules.q() as u8,
            placed: 0,
            open_turn: false,
            passed: false,
            outcome: None,
        }
    }

    /// A position from stones in any order and number.
    ///
    /// If a real game can have these counts, it goes on from there. If not,
    /// Black is shown to play and either colour may start a whole turn.
    pub fn setup(rules: Rules, stones: &[(Color, Point)]) -> Result<Position, SetupError> {
        let mut position = Position::new(rules);
        for &(color, point) in stones {
            if !rules.contains(point) {
                return Err(SetupError::OffBoard(point));
            }
            if position.stone_at(point).is_some() {
                return Err(SetupError::Repeated(point));
            }
            position.stones[color].insert(point);
            position.count += 1;
        }
        let count = stones.len();
        let black_in_real_game = (0..count)
            .filter(|&i| rules.turn_at(i).0 == Color::Black)
            .count();
        if position.stones[Color::Black].len() == black_in_real_game {
            let (color, left) = rules.turn_at(count);
            let length = if count < rules.q() {
                rules.q()
            } else {
                rules.p()
            };
            position.to_move = color;
            position.turn_length = length as u8;
            position.placed = (length - left) as u8;
        } else {
            position.start_turn(Color::Black);
            position.open_turn = true;
        }
        let wins = Color::BOTH.map(|color| {
            let mut stones = position.stones[color].iter();
            let line = stones.find_map(|point| position.line_through(color, point));
            line.map(|line| Outcome::Win(color, line))
        });
        position.outcome = match wins {
            [Some(_), Some(_)] => return Err(SetupError::TwoWinners),
            [black, white] => black
                .or(white)
                .or((count == rules.area()).then_some(Outcome::Draw)),
        };
        Ok(position)
    }

    /// The game being played.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The colour of the stone on `point`, if there is one.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        Color::BOTH
            .into_iter()
            .find(|&color| self.stones[color].contains(point))
    }

    /// The number of stones on the board.
    pub fn stone_count(&self) -> usize {
        usize::from(self.count)
    }

    /// The colour to play. After the end, the one that would have been.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// The stones that the current turn has in all.
    pub fn turn_length(&self) -> usize {
        usize::from(self.turn_length)
    }

    /// The stones still to place in the current turn; at least 1.
    pub fn stones_left(&self) -> usize {
        usize::from(self.turn_length - self.placed)
    }

    /// Whether the colour to play has placed some, but not all, of its stones.
    pub fn is_mid_turn(&self) -> bool {
        self.placed > 0
    }

    /// The result, once the game has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The Renju foul that Black would commit on the empty `point`, whoever is to play.
    pub fn foul_at(&self, point: Point) -> Option<Foul> {
        let applies = self.rules.has_fouls(Color::Black)
            && self.rules.contains(point)
            && self.stone_at(point).is_none();
        applies
            .then(|| renju::judge(&self.stones[Color::Black], &self.empty(), point).foul)
            .flatten()
    }

    /// The points that Renju forbids to Black, whoever is to play.
    pub fn forbidden_points(&self) -> Vec<Point> {
        let points = self.rules.points();
        points
            .filter(|&point| self.foul_at(point).is_some())
            .collect()
    }

    /// The points on which the colour to play may place a stone; none after the end.
    pub fn legal_points(&self) -> impl Iterator<Item = Point> + '_ {
        self.rules
            .points()
            .filter(|&point| self.check(point).is_ok())
    }

    /// Whether the colour to play may place a stone on `point`.
    pub fn check(&self, point: Point) -> Result<(), MoveError> {
        if self.outcome.is_some() {
            Err(MoveError::GameOver)
        } else if !self.rules.contains(point) {
            Err(MoveError::OffBoard(point))
        } else if self.stone_at(point).is_some() {
            Err(MoveError::Occupied(point))
        } else if self.to_move == Color::Black
            && let Some(foul) = self.foul_at(point)
        {
            Err(MoveError::Forbidden(point, foul))
        } else {
            Ok(())
        }
    }

    /// Places one stone for the colour to play.
    pub fn place(&mut self, point: Point) -> Result<(), MoveError> {
        self.check(point)?;
        let color = self.to_move;
        self.stones[color].insert(point);
        self.count += 1;
        self.placed += 1;
        self.open_turn = false;
        self.passed = false;
        if self.placed == self.turn_length {
            self.start_turn(!color);
        }
        self.outcome = match self.line_through(color, point) {
            Some(line) => Some(Outcome::Win(color, line)),
            None => (self.stone_count() == self.rules.area()).then_some(Outcome::Draw),
        };
        Ok(())
    }

    /// Passes for the colour to play. Only Renju allows it; two in a row draw.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        if self.outcome.is_some() {
            return Err(MoveError::GameOver);
        }
        if !self.rules.allows_pass() {
            return Err(MoveError::CannotPass(self.to_move));
        }
        self.outcome = self.passed.then_some(Outcome::Draw);
        self.passed = true;
        self.open_turn = false;
        self.start_turn(!self.to_move);
        Ok(())
    }

    /// Places `stones` or, with none, passes. After an error some of them may be on the board.
    pub(crate) fn play_stones(&mut self, stones: &[Point]) -> Result<(), MoveError> {
        match stones {
            [] => self.pass(),
            _ => stones.iter().try_for_each(|&point| self.place(point)),
        }
    }

    /// Places a stone or, with `None`, passes.
    pub(crate) fn apply(&mut self, point: Option<Point>) -> Result<(), MoveError> {
        self.play_stones(point.as_slice())
    }

    /// Whether the last move was a real pass, so that another would draw.
    pub(crate) fn just_passed(&self) -> bool {
        self.passed
    }

    /// Whether either colour may start the next turn.
    pub(crate) fn is_open_turn(&self) -> bool {
        self.open_turn
    }

    /// Gives `color` a whole turn, whoever was to play.
    pub(crate) fn start_turn(&mut self, color: Color) {
        let is_first = self.count == 0 && color == Color::Black;
        self.to_move = color;
        self.turn_length = if is_first {
            self.rules.q()
        } else {
            self.rules.p()
        } as u8;
        self.placed = 0;
    }

    /// Gives `color` a turn with `left` stones still to place, at most [`Rules::MAX_TURN`].
    pub(crate) fn hand_over(&mut self, color: Color, left: usize) {
        self.start_turn(color);
        self.turn_length = self.turn_length.max(left as u8);
        self.placed = self.turn_length - left as u8;
    }

    /// Whether the side to move could copy any winning plan of its opponent's, and so cannot
    /// lose: the board is empty, its turn is no shorter, and a spare stone never hurts.
    pub(crate) fn can_steal(&self) -> bool {
        self.count == 0 && self.stones_left() >= self.rules.p() && self.rules.is_monotone()
    }

    pub(crate) fn stones(&self, color: Color) -> &PointSet {
        &self.stones[color]
    }

    pub(crate) fn empty(&self) -> PointSet {
        self.rules.board() - self.stones[Color::Black] - self.stones[Color::White]
    }

    /// The winning line that `color` has, or would have, with a stone on `point`.
    pub(crate) fn line_through(&self, color: Color, point: Point) -> Option<Line> {
        Direction::ALL.into_iter().find_map(|direction| {
            let run = |sign: isize| {
                (1..)
                    .map_while(|i| point.step(direction, sign * i))
                    .take_while(|&next| self.stones[color].contains(next))
                    .count()
            };
            let (before, after) = (run(-1), run(1));
            let (length, k) = (before + 1 + after, self.rules.k());
            let is_blocked = |steps: isize| {
                let end = point.step(direction, steps);
                end.is_some_and(|end| self.stones[!color].contains(end))
            };
            let wins = if length == k {
                let ends = [-(before as isize) - 1, after as isize + 1];
                !(self.rules.ends_block() && ends.into_iter().all(is_blocked))
            } else {
                length > k && !self.rules.needs_exact(color)
            };
            wins.then_some(Line {
                start: point.step(direction, -(before as isize))?,
                direction,
                length: length as u8,
            })
        })
    }
}
