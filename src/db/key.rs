//! What makes two positions one entry: the same game, turn and stones, under some symmetry.

use crate::rules::{Color, Point, Position, Rules, Symmetry, WinRule, zobrist};

/// The bytes of a key that name the game, and with them those that give the turn.
pub(super) const RULES_BYTES: usize = 6;
const HEAD_BYTES: usize = RULES_BYTES + 1;
/// In a stone's code, above its point's index.
const WHITE: u16 = 1 << 10;
/// The index of no point.
const PASS: u16 = WHITE - 1;

/// A stone or a pass in two bytes.
pub(super) fn encode(color: Color, point: Option<Point>) -> [u8; 2] {
    ([0, WHITE][color] | point.map_or(PASS, |point| point.index() as u16)).to_be_bytes()
}

/// `None` if the bytes are no move of this game.
pub(super) fn decode(rules: &Rules, bytes: [u8; 2]) -> Option<(Color, Option<Point>)> {
    let code = u16::from_be_bytes(bytes);
    let color = *Color::BOTH.get(usize::from(code / WHITE))?;
    let point = (code & PASS != PASS).then(|| Point::from_index(usize::from(code & PASS)));
    point
        .is_none_or(|point| rules.contains(point))
        .then_some((color, point))
}

pub(super) fn rules_bytes(rules: &Rules) -> [u8; RULES_BYTES] {
    let win_rule = rules.win_rule() as usize;
    [
        rules.width(),
        rules.height(),
        rules.k(),
        rules.p(),
        rules.q(),
        win_rule,
    ]
    .map(|n| n as u8)
}

pub(super) fn rules_of(bytes: &[u8]) -> Option<Rules> {
    use WinRule::*;
    let [width, height, k, p, q, code] = bytes.first_chunk()?.map(usize::from);
    let mut all = [Overline, Exact, Renju, Caro, CaroOverline].into_iter();
    let win_rule = all.find(|&rule| rule as usize == code)?;
    Rules::new(width, height, k, p, q)
        .ok()?
        .with_win_rule(win_rule)
        .ok()
}

pub(super) fn turn_byte(position: &Position) -> u8 {
    position.to_move() as u8
        | u8::from(position.just_passed()) << 1
        | (position.stones_left() as u8) << 2
}

/// A position as `symmetry` shows it: its game, its turn, then its stones in order.
pub(super) fn image(position: &Position, symmetry: Symmetry) -> Vec<u8> {
    let (rules, mut stones) = (position.rules(), Vec::with_capacity(position.stone_count()));
    for color in Color::BOTH {
        let points = position.stones(color).iter();
        stones.extend(points.map(|point| encode(color, Some(symmetry.apply(rules, point)))));
    }
    stones.sort_unstable_by_key(|&bytes| u16::from_be_bytes(bytes));
    [
        &rules_bytes(rules)[..],
        &[turn_byte(position)],
        stones.as_flattened(),
    ]
    .concat()
}

/// The position that has this [`image`], if any has.
pub(super) fn position_of(bytes: &[u8]) -> Option<Position> {
    let (rules, turn) = (rules_of(bytes)?, *bytes.get(RULES_BYTES)?);
    let stone = |&bytes| decode(&rules, bytes).and_then(|(color, point)| Some((color, point?)));
    let stones: Option<Vec<_>> = bytes[HEAD_BYTES..]
        .as_chunks()
        .0
        .iter()
        .map(stone)
        .collect();
    let mut position = Position::setup(rules, &stones?).ok()?;
    let (color, left) = (Color::BOTH[usize::from(turn & 1)], usize::from(turn >> 2));
    if turn & 2 != 0 {
        position.start_turn(!color);
        position.pass().ok()?;
    } else if (1..=rules.p().max(rules.q())).contains(&left) {
        position.hand_over(color, left);
    }
    Some(position)
}

/// The least of a position's images, which is the whole position and so is no other's.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(crate) bytes: Vec<u8>,
    rules: Rules,
    symmetry: Symmetry,
}

impl Key {
    pub(crate) fn of(position: &Position) -> Key {
        let rules = *position.rules();
        let images = Symmetry::all(&rules).map(|symmetry| (image(position, symmetry), symmetry));
        let least = images.min_by(|a, b| a.0.cmp(&b.0));
        let (bytes, symmetry) = least.expect("every board has the identity");
        Key {
            bytes,
            rules,
            symmetry,
        }
    }

    /// Where a point of the position is in the stored orientation.
    pub(crate) fn to_stored(&self, point: Point) -> Point {
        self.symmetry.apply(&self.rules, point)
    }

    /// The point of the position that is stored as `point`, if that is on the board.
    pub(crate) fn to_shown(&self, point: Point) -> Option<Point> {
        // Any symmetry done four times is the identity.
        (self.rules.contains(point)).then(|| (0..3).fold(point, |point, _| self.to_stored(point)))
    }
}

/// The Zobrist key of some stones under each symmetry, kept up as they are placed.
#[derive(Clone, Copy, Default)]
pub(super) struct Hashes([u64; 8]);

impl Hashes {
    pub(super) fn of(position: &Position) -> Hashes {
        let mut hashes = Hashes::default();
        for color in Color::BOTH {
            for point in position.stones(color).iter() {
                hashes = hashes.with(position.rules(), color, Some(point));
            }
        }
        hashes
    }

    pub(super) fn with(mut self, rules: &Rules, color: Color, point: Option<Point>) -> Hashes {
        for (hash, symmetry) in self.0.iter_mut().zip(Symmetry::all(rules)) {
            *hash ^= point.map_or(0, |point| {
                zobrist::stone(color, symmetry.apply(rules, point))
            });
        }
        self
    }

    /// Where the search for `position`, which has these stones, starts in the index of games.
    pub(super) fn slot(self, position: &Position) -> i64 {
        let rules = position.rules();
        let stones = self.0[..Symmetry::all(rules).len()].iter().min();
        let turn = zobrist::game(rules) ^ u64::from(turn_byte(position));
        zobrist::scatter(stones.unwrap_or(&0) ^ turn) as i64
    }
}
