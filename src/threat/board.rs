//! The search's board: stones, turn and hash, with every window's count kept up to date.
//!
//! A set of windows in a lane is a `u32` with a bit at each window's first point,
//! so one operation counts a stone into all the windows that cover it.

use super::Turn;
use super::lane::{Lane, Lanes};
use crate::rules::{Color, Point, PointSet, Position, Rules, renju, zobrist};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct LaneState {
    stones: [u32; 2],
    open: [u32; 2],
    inside: u32,
    /// `within[color][n]`: the windows that lack at most `n` stones of `color`, open or not.
    within: [[u32; Rules::MAX_K + 1]; 2],
}

/// What [`Board::take_back`] needs to undo a turn.
#[derive(Clone, Copy)]
#[must_use]
pub(crate) struct PastTurn {
    color: Color,
    left: usize,
    stones: Turn,
}

/// Points that one turn may not use.
#[derive(Clone, Copy)]
struct Bar {
    points: PointSet,
    /// Whose turn it is, and the empty points that will be left after it.
    turn: (Color, usize),
    /// Tells the positions within that turn from the same ones with no bar.
    key: u64,
}

/// A position that can be changed and changed back quickly. It does not check
/// moves, and callers must stop before a line is completed.
#[derive(Clone)]
pub(crate) struct Board {
    rules: Rules,
    lanes: Box<[LaneState; Lane::COUNT]>,
    /// The lanes that are long enough to hold a window.
    playable: Lanes,
    /// The lanes with an open window that a colour could fill in one turn, and in two.
    hot: [Lanes; 2],
    warm: [Lanes; 2],
    /// The most stones that a warm window lacks.
    warm_gap: usize,
    /// All ones for a colour whose windows are closed by its own adjacent stone.
    exact: [u32; 2],
    /// All ones if a window is closed by an enemy stone at each end.
    caro: u32,
    /// Shifts that smear one bit over `k`.
    smear: [u32; 4],
    stones: [PointSet; 2],
    empty: PointSet,
    empty_count: usize,
    to_move: Color,
    left: usize,
    stones_key: u64,
    nodes: u64,
    bar: Option<Bar>,
}

impl Board {
    pub(crate) fn new(position: &Position) -> Board {
        let rules = *position.rules();
        let k = rules.k();
        let mut board = Board {
            rules,
            lanes: Box::new([LaneState::default(); Lane::COUNT]),
            playable: Lanes::default(),
            hot: Default::default(),
            warm: Default::default(),
            warm_gap: k.min(2 * rules.p()),
            exact: Color::BOTH.map(|color| if rules.needs_exact(color) { !0 } else { 0 }),
            caro: if rules.ends_block() { !0 } else { 0 },
            smear: [1, 2, 4, 8].map(|covered| k.saturating_sub(covered).min(covered) as u32),
            stones: [PointSet::EMPTY; 2],
            empty: rules.board(),
            empty_count: rules.area(),
            to_move: position.to_move(),
            left: position.stones_left(),
            stones_key: zobrist::game(&rules),
            nodes: 0,
            bar: None,
        };
        let mut lanes = Lanes::default();
        for (lane, bit) in rules.points().flat_map(Lane::through) {
            board.lanes[lane.index()].inside |= 1 << bit;
            lanes.set(lane, true);
        }
        for lane in lanes {
            let state = &mut board.lanes[lane.index()];
            let windows = state.inside & state.inside >> (k - 1);
            for within in &mut state.within {
                within[k..].fill(windows);
            }
            board.playable.set(lane, windows != 0);
            board.refresh(lane);
        }
        for color in Color::BOTH {
            for point in position.stones(color).iter() {
                board.add_stone(color, point);
            }
        }
        board
    }

    #[inline]
    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline]
    pub(crate) fn to_move(&self) -> Color {
        self.to_move
    }

    /// The stones left in the current turn.
    #[inline]
    pub(crate) fn left(&self) -> usize {
        self.left
    }

    #[inline]
    pub(crate) fn stones(&self, color: Color) -> &PointSet {
        &self.stones[color]
    }

    #[inline]
    pub(crate) fn empty(&self) -> &PointSet {
        &self.empty
    }

    /// A hash of the rules, the stones, the side to move and the stones left in its turn.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let key = self.stones_key ^ zobrist::turn(self.to_move, self.left);
        self.bar().map_or(key, |bar| key ^ bar.key)
    }

    /// The key that [`Board::place`] on `point` would give.
    pub(crate) fn key_after(&self, point: Point) -> u64 {
        let (color, left) = match self.left {
            1 => (!self.to_move, self.rules.p()),
            left => (self.to_move, left - 1),
        };
        let bar = self
            .bar()
            .filter(|_| self.left > 1)
            .map_or(0, |bar| bar.key);
        self.stones_key ^ zobrist::stone(self.to_move, point) ^ zobrist::turn(color, left) ^ bar
    }

    /// Keeps `points` from the rest of the present turn, unless one completes a line.
    pub(crate) fn bar_for_the_turn(&mut self, points: PointSet) {
        let mix = |key, point: Point| zobrist::scatter(key ^ point.index() as u64);
        self.bar = (!points.is_empty()).then(|| Bar {
            points,
            turn: self.turn(),
            key: points.iter().fold(u64::MAX, mix),
        });
    }

    fn turn(&self) -> (Color, usize) {
        (self.to_move, self.empty_count.wrapping_sub(self.left))
    }

    #[inline]
    fn bar(&self) -> Option<&Bar> {
        self.bar.as_ref().filter(|bar| bar.turn == self.turn())
    }

    /// Whether any of these points is barred from the present turn.
    #[inline]
    pub(super) fn bars(&self, points: &[Point]) -> bool {
        self.bar()
            .is_some_and(|bar| points.iter().any(|&point| bar.points.contains(point)))
    }

    /// How many stones [`Board::place`] has placed.
    #[inline]
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Places a stone of the side to move on the empty `point`.
    pub(crate) fn place(&mut self, point: Point) {
        self.add_stone(self.to_move, point);
        self.nodes += 1;
        self.left -= 1;
        if self.left == 0 {
            (self.to_move, self.left) = (!self.to_move, self.rules.p());
        }
    }

    /// Takes back the latest [`Board::place`], which was on `point`.
    pub(crate) fn remove(&mut self, point: Point) {
        if self.stones[self.to_move].contains(point) {
            self.left += 1;
        } else {
            (self.to_move, self.left) = (!self.to_move, 1);
        }
        self.take_stone(self.to_move, point);
    }

    /// Plays `stones` as the rest of the turn, however many they are.
    pub(crate) fn place_all(&mut self, stones: Turn) -> PastTurn {
        let color = self.to_move;
        stones
            .iter()
            .for_each(|&point| self.add_stone(color, point));
        self.nodes += stones.len() as u64;
        let past = PastTurn {
            color,
            left: self.left,
            stones,
        };
        (self.to_move, self.left) = (!color, self.rules.p());
        past
    }

    /// The null move: gives the opponent a whole turn now.
    pub(crate) fn skip_turn(&mut self) -> PastTurn {
        self.place_all(Turn::default())
    }

    pub(crate) fn take_back(&mut self, past: PastTurn) {
        past.stones
            .iter()
            .for_each(|&point| self.take_stone(past.color, point));
        (self.to_move, self.left) = (past.color, past.left);
    }

    #[inline]
    fn add_stone(&mut self, color: Color, point: Point) {
        assert!(!cfg!(test) || self.empty.contains(point));
        let k = self.rules.k();
        self.stones[color].insert(point);
        self.empty.remove(point);
        self.empty_count -= 1;
        self.stones_key ^= zobrist::stone(color, point);
        for (lane, bit) in Lane::through(point) {
            let covering = self.covering(bit);
            let state = &mut self.lanes[lane.index()];
            state.stones[color] |= 1 << bit;
            let mut emptier = state.within[color][k];
            for windows in state.within[color][..k].iter_mut().rev() {
                (*windows, emptier) = (*windows | emptier & covering, *windows);
            }
            self.refresh(lane);
        }
    }

    #[inline]
    fn take_stone(&mut self, color: Color, point: Point) {
        let k = self.rules.k();
        self.stones[color].remove(point);
        self.empty.insert(point);
        self.empty_count += 1;
        self.stones_key ^= zobrist::stone(color, point);
        for (lane, bit) in Lane::through(point) {
            let covering = self.covering(bit);
            let state = &mut self.lanes[lane.index()];
            state.stones[color] &= !(1 << bit);
            let mut fuller = 0;
            for windows in &mut state.within[color][..k] {
                (*windows, fuller) = (*windows & (fuller | !covering), *windows);
            }
            self.refresh(lane);
        }
    }

    #[inline(always)]
    fn refresh(&mut self, lane: Lane) {
        let (k, p) = (self.rules.k(), self.rules.p());
        let state = &mut self.lanes[lane.index()];
        for color in Color::BOTH {
            let (own, enemy) = (state.stones[color], state.stones[!color]);
            let overlong = (own << 1 | own >> k) & self.exact[color];
            let capped = enemy << 1 & enemy >> k & self.caro;
            let open = !(state.within[!color][k - 1] | overlong | capped);
            state.open[color] = open;
            self.hot[color].set(lane, state.within[color][p] & open != 0);
            self.warm[color].set(lane, state.within[color][self.warm_gap] & open != 0);
        }
    }

    /// The open windows of `color` in `lane` that lack at most `gap` stones.
    #[inline]
    pub(crate) fn windows(&self, color: Color, lane: Lane, gap: usize) -> u32 {
        let state = &self.lanes[lane.index()];
        state.within[color][gap.min(Rules::MAX_K)] & state.open[color]
    }

    /// The lanes that may hold an open window of `color` that lacks at most `gap` stones.
    #[inline]
    pub(crate) fn lanes(&self, color: Color, gap: usize) -> Lanes {
        if gap <= self.rules.p() {
            self.hot[color]
        } else if gap <= self.warm_gap {
            self.warm[color]
        } else {
            self.playable
        }
    }

    /// The windows that cover the point at `bit`.
    #[inline]
    pub(crate) fn covering(&self, bit: u32) -> u32 {
        let k = self.rules.k();
        (((1u64 << k) - 1) << bit >> (k - 1)) as u32
    }

    /// The empty points of `lane` in any of `windows`.
    #[inline]
    pub(crate) fn gaps(&self, lane: Lane, windows: u32) -> u32 {
        let covered = self.smear.iter().fold(windows, |all, by| all | all << by);
        covered & self.vacant(lane)
    }

    /// The empty points of `lane` that lie just beyond any of `windows`.
    #[inline]
    pub(crate) fn ends(&self, lane: Lane, windows: u32) -> u32 {
        (windows >> 1 | windows << self.rules.k()) & self.vacant(lane)
    }

    /// The empty points of `lane` where an enemy stone closes any of `color`'s `windows`: their
    /// gaps and, in Caro, the free end of one that is blocked at the other.
    #[inline]
    pub(super) fn stoppers(&self, color: Color, lane: Lane, windows: u32) -> u32 {
        let (k, enemy) = (self.rules.k(), self.lanes[lane.index()].stones[!color]);
        let caps = (windows & enemy << 1) << k | (windows & enemy >> k) >> 1;
        self.gaps(lane, windows) | caps & self.caro & self.vacant(lane)
    }

    /// The windows of `color` in `lane` that an enemy stone at `bit` would close.
    #[inline]
    pub(super) fn closed_by(&self, color: Color, lane: Lane, bit: u32) -> u32 {
        let enemy = self.lanes[lane.index()].stones[!color] | 1 << bit;
        self.covering(bit) | enemy << 1 & enemy >> self.rules.k() & self.caro
    }

    #[inline]
    pub(crate) fn vacant(&self, lane: Lane) -> u32 {
        let state = &self.lanes[lane.index()];
        state.inside & !(state.stones[0] | state.stones[1])
    }

    /// Each colour's stones in `lane`, and the bits that are on the board.
    #[inline]
    pub(crate) fn contents(&self, lane: Lane) -> ([u32; 2], u32) {
        let state = &self.lanes[lane.index()];
        (state.stones, state.inside)
    }

    /// The empty points of every open window of `color` that lacks at most `gap` stones.
    pub(crate) fn all_gaps(&self, color: Color, gap: usize) -> PointSet {
        self.gather(color, gap, |lane, windows| self.gaps(lane, windows))
    }

    /// The points that `select` takes from each lane, given its windows as in [`Board::all_gaps`].
    #[inline]
    pub(crate) fn gather(
        &self,
        color: Color,
        gap: usize,
        select: impl Fn(Lane, u32) -> u32,
    ) -> PointSet {
        self.lanes(color, gap)
            .flat_map(|lane| lane.points(select(lane, self.windows(color, lane, gap))))
            .collect()
    }

    /// Whether `color` could complete a line with a whole turn.
    #[inline]
    pub(crate) fn is_hot(&self, color: Color) -> bool {
        !self.hot[color].is_empty()
    }

    /// Whether the side to move is under threat: it must block, unless it can finish first.
    #[inline]
    pub(crate) fn is_under_threat(&self) -> bool {
        self.is_hot(!self.to_move())
    }

    /// Whether `color` has an open window that lacks at most `gap` stones.
    #[inline]
    pub(crate) fn has_window(&self, color: Color, gap: usize) -> bool {
        self.lanes(color, gap)
            .any(|lane| self.windows(color, lane, gap) != 0)
    }

    /// The fewest stones with which the side to move completes a line in this turn.
    pub(crate) fn finish(&self) -> Option<Turn> {
        let color = self.to_move;
        if !self.has_window(color, self.left) {
            return None;
        }
        (1..=self.left).find_map(|gap| {
            self.lanes(color, gap).find_map(|lane| {
                let windows = self.windows(color, lane, gap);
                let first = windows & windows.wrapping_neg();
                (first != 0).then(|| lane.points(self.gaps(lane, first)).collect())
            })
        })
    }

    /// Whether neither colour can ever make a line.
    pub(crate) fn is_dead(&self) -> bool {
        let can_win = |color| self.has_window(color, self.empty_count);
        !Color::BOTH.into_iter().any(can_win)
    }

    /// Whether the side to move may play the empty `point`.
    #[inline]
    pub(crate) fn allows(&self, point: Point) -> bool {
        self.ruling(point).foul.is_none() && !self.bars(&[point])
    }

    /// Those of the empty `points` that the side to move may play.
    pub(crate) fn allowed(&self, mut points: PointSet) -> PointSet {
        if let Some(bar) = self.bar() {
            points -= bar.points;
        }
        if self.rules.has_fouls(self.to_move) {
            for lane in self.playable {
                let [threes, fours, fives] = self.foul_windows(lane);
                let windows = threes & threes >> 1 | fours | fives;
                for point in lane.points(self.gaps(lane, windows)) {
                    if points.contains(point) && !self.allows(point) {
                        points.remove(point);
                    }
                }
            }
        }
        points
    }

    /// Renju's ruling on a stone of the side to move at the empty `point`.
    #[inline]
    pub(super) fn ruling(&self, point: Point) -> renju::Ruling {
        if self.rules.has_fouls(self.to_move) && self.might_be_foul(point) {
            renju::judge(&self.stones[Color::Black], &self.empty, point)
        } else {
            renju::Ruling::default()
        }
    }

    /// The windows of `lane` in which a black stone might make a three, a four, and a five
    /// or an overline.
    #[inline]
    fn foul_windows(&self, lane: Lane) -> [u32; 3] {
        let open = |gap| self.windows(Color::Black, lane, gap);
        let fives = self.lanes[lane.index()].within[Color::Black][1];
        [open(3), open(2), fives]
    }

    /// A foul needs an overline, two fours, or two lanes with a three. A three lies in
    /// two neighbouring windows.
    fn might_be_foul(&self, point: Point) -> bool {
        let (mut lanes_with_three, mut windows_with_four, mut overlines) = (0, 0, 0);
        for (lane, bit) in Lane::through(point) {
            let [threes, fours, fives] = self.foul_windows(lane).map(|w| w & self.covering(bit));
            lanes_with_three += u32::from(threes & threes >> 1 != 0);
            windows_with_four +=
                u32::from(fours != 0) + u32::from(fours & fours.wrapping_sub(1) != 0);
            overlines |= fives;
        }
        lanes_with_three > 1 || windows_with_four > 1 || overlines != 0
    }
}
