//! What defines a game: board size, line length, stones per turn and win rule.

use super::{Color, Direction, Point, PointSet};

/// Which runs of stones win.
// The numbers are part of a position's key, which the solver's state files hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum WinRule {
    /// `k` or more in a row.
    Overline = 0,
    /// Exactly `k` in a row; a longer run is legal and does not win.
    Exact = 1,
    /// RIF Renju: Black needs exactly five and has fouls, White needs five or
    /// more, and either side may pass.
    Renju = 2,
    /// Exactly `k` in a row, unless the opponent has a stone at each end. The edge blocks nothing.
    Caro = 17,
    /// As [`WinRule::Caro`], and a longer run also wins.
    CaroOverline = 16,
}

/// Why a set of parameters is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// A side of the board is out of range.
    #[error("each side must be 3 to 25 points")]
    Side,
    /// The line length is out of range.
    #[error("the line length must be 3 to 12")]
    Length,
    /// No line of this length fits the board.
    #[error("a line of {0} does not fit the board")]
    LineTooLong(usize),
    /// The number of stones in a turn is out of range.
    #[error("a turn must have 1 to 4 stones, and fewer than the line length")]
    Stones,
    /// Renju's fouls are defined for one game only.
    #[error("Renju is five in a row with one stone a turn")]
    Renju,
    /// Caro's rule is defined for some games only.
    #[error("Caro has one stone a turn, and no fouls")]
    Caro,
}

/// A valid Connect(m,n,k,p,q) game with its win rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    width: u8,
    height: u8,
    k: u8,
    p: u8,
    q: u8,
    win_rule: WinRule,
}

impl Rules {
    /// The longest winning line that a game may ask for.
    pub const MAX_K: usize = 12;
    /// The most stones that a turn may have.
    pub const MAX_TURN: usize = 4;

    /// 19x19, six or more; one stone, then two a turn.
    pub const CONNECT6: Rules = Rules::square(19, 6, 2, WinRule::Overline);
    /// 3x3, three in a row.
    pub const TICTACTOE: Rules = Rules::square(3, 3, 1, WinRule::Overline);
    /// 15x15, five or more.
    pub const GOMOKU: Rules = Rules::square(15, 5, 1, WinRule::Overline);
    /// 15x15, exactly five.
    pub const GOMOKU_STANDARD: Rules = Rules::square(15, 5, 1, WinRule::Exact);
    /// 15x15 under the RIF rules, without an opening protocol.
    pub const RENJU: Rules = Rules::square(15, 5, 1, WinRule::Renju);
    /// 15x15, exactly five, not blocked at both ends.
    pub const CARO: Rules = Rules::square(15, 5, 1, WinRule::Caro);
    /// As [`Rules::CARO`], and six or more also wins.
    pub const CARO_OVERLINE: Rules = Rules::square(15, 5, 1, WinRule::CaroOverline);

    const fn square(side: u8, k: u8, p: u8, win_rule: WinRule) -> Rules {
        Rules {
            width: side,
            height: side,
            k,
            p,
            q: 1,
            win_rule,
        }
    }

    /// `k` or more in a row on `width` x `height`, with `p` stones a turn and
    /// `q` in Black's first.
    pub fn new(
        width: usize,
        height: usize,
        k: usize,
        p: usize,
        q: usize,
    ) -> Result<Rules, RulesError> {
        if ![width, height]
            .iter()
            .all(|side| (3..=Point::MAX_SIDE).contains(side))
        {
            return Err(RulesError::Side);
        }
        if !(3..=Rules::MAX_K).contains(&k) {
            return Err(RulesError::Length);
        }
        if k > width.max(height) {
            return Err(RulesError::LineTooLong(k));
        }
        if ![p, q]
            .iter()
            .all(|&stones| (1..=Rules::MAX_TURN).contains(&stones) && stones < k)
        {
            return Err(RulesError::Stones);
        }
        Ok(Rules {
            width: width as u8,
            height: height as u8,
            k: k as u8,
            p: p as u8,
            q: q as u8,
            win_rule: WinRule::Overline,
        })
    }

    /// The same game under another win rule.
    pub fn with_win_rule(self, win_rule: WinRule) -> Result<Rules, RulesError> {
        let rules = Rules { win_rule, ..self };
        if win_rule == WinRule::Renju && (self.k, self.p, self.q) != (5, 1, 1) {
            return Err(RulesError::Renju);
        }
        if rules.ends_block() && (self.p, self.q) != (1, 1) {
            return Err(RulesError::Caro);
        }
        Ok(rules)
    }

    /// The same game under whichever of Caro's two rules treats overlines as it does.
    pub fn with_caro(self) -> Result<Rules, RulesError> {
        match self.win_rule {
            WinRule::Renju => Err(RulesError::Caro),
            WinRule::Exact | WinRule::Caro => self.with_win_rule(WinRule::Caro),
            _ => self.with_win_rule(WinRule::CaroOverline),
        }
    }

    /// The same game on another board.
    pub fn with_size(self, width: usize, height: usize) -> Result<Rules, RulesError> {
        let sized = Rules::new(width, height, self.k(), self.p(), self.q())?;
        Ok(Rules {
            width: sized.width,
            height: sized.height,
            ..self
        })
    }

    /// Whether `other` is this game, whatever its board size.
    pub fn same_game(&self, other: &Rules) -> bool {
        let game = |rules: &Rules| (rules.k, rules.p, rules.q, rules.win_rule);
        game(self) == game(other)
    }

    /// The number of columns.
    #[inline]
    pub const fn width(&self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(&self) -> usize {
        self.height as usize
    }

    /// The length of a winning line.
    #[inline]
    pub const fn k(&self) -> usize {
        self.k as usize
    }

    /// The stones in every turn but the first.
    #[inline]
    pub const fn p(&self) -> usize {
        self.p as usize
    }

    /// The stones in Black's first turn.
    #[inline]
    pub const fn q(&self) -> usize {
        self.q as usize
    }

    /// Which lengths of run win.
    #[inline]
    pub const fn win_rule(&self) -> WinRule {
        self.win_rule
    }

    /// The number of points on the board.
    pub const fn area(&self) -> usize {
        self.width() * self.height()
    }

    /// The point in column `x` and row `y` (from the bottom), if it is on the board.
    pub fn point(&self, x: usize, y: usize) -> Option<Point> {
        Point::new(x, y).filter(|&point| self.contains(point))
    }

    /// Whether `point` is on the board.
    #[inline]
    pub const fn contains(&self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    /// Every point, row by row from the bottom left.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width();
        (0..self.area()).map(move |i| Point::at(i % width, i / width))
    }

    /// The centre, rounded up and to the right on an even side.
    pub const fn centre(&self) -> Point {
        Point::at(self.width() / 2, self.height() / 2)
    }

    /// Whether a run longer than `k` fails to win for `color`.
    #[inline]
    pub(crate) fn needs_exact(&self, color: Color) -> bool {
        matches!(self.win_rule, WinRule::Exact | WinRule::Caro) || self.has_fouls(color)
    }

    /// Whether a run of `k` fails to win between two enemy stones.
    #[inline]
    pub(crate) fn ends_block(&self) -> bool {
        matches!(self.win_rule, WinRule::Caro | WinRule::CaroOverline)
    }

    /// Whether a stone never hurts its owner, and matters only to the windows that it is in.
    #[inline]
    pub(crate) fn is_monotone(&self) -> bool {
        self.win_rule == WinRule::Overline
    }

    /// Whether a stone also matters to the windows that it lies just beyond, and to no others.
    pub(crate) fn ends_matter(&self) -> bool {
        self.win_rule == WinRule::Exact || self.ends_block()
    }

    /// Whether some empty points can be forbidden to `color`.
    #[inline]
    pub(crate) fn has_fouls(&self, color: Color) -> bool {
        self.win_rule == WinRule::Renju && color == Color::Black
    }

    /// Whether the side to move may pass.
    #[inline]
    pub(crate) fn allows_pass(&self) -> bool {
        self.win_rule == WinRule::Renju
    }

    pub(crate) fn board(&self) -> PointSet {
        PointSet::rectangle(self.width(), self.height())
    }

    /// The colour of stone `index` (from 0) in a game without passes, and the
    /// stones left in its turn, itself included.
    pub(crate) fn turn_at(&self, index: usize) -> (Color, usize) {
        match index.checked_sub(self.q()) {
            None => (Color::Black, self.q() - index),
            Some(later) => (
                [Color::White, Color::Black][later / self.p() % 2],
                self.p() - later % self.p(),
            ),
        }
    }

    /// Every window: `k` consecutive points on which a line can be made.
    pub(crate) fn windows(&self) -> impl Iterator<Item = Vec<Point>> + use<> {
        let rules = *self;
        rules.points().flat_map(move |start| {
            Direction::ALL.into_iter().filter_map(move |direction| {
                (0..rules.k() as isize)
                    .map(|i| start.step(direction, i).filter(|&p| rules.contains(p)))
                    .collect()
            })
        })
    }
}
