//! Fixed hash keys. A position's key is the XOR of its stones, its turn and its rules.

use super::{Color, Point, Rules};

/// SplitMix64's output function: a bijection that scatters consecutive numbers.
pub(crate) const fn scatter(n: u64) -> u64 {
    let mut z = n.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

#[inline]
pub(crate) fn stone(color: Color, point: Point) -> u64 {
    scatter((2 * point.index() + color as usize) as u64)
}

#[inline]
pub(crate) fn turn(color: Color, stones_left: usize) -> u64 {
    scatter((2 * (Point::INDICES + stones_left) + color as usize) as u64)
}

/// Keeps apart the positions of different games in one table.
pub(crate) fn game(rules: &Rules) -> u64 {
    let parts = [
        rules.width(),
        rules.height(),
        rules.k(),
        rules.p(),
        rules.win_rule() as usize,
    ];
    scatter(parts.iter().fold(0, |key, &part| key << 8 | part as u64))
}

/// Keeps apart the positions of a search that asks only whether `color` wins.
#[inline]
pub(crate) fn attacker(color: Color) -> u64 {
    scatter(1 << 48 | color as u64)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_parts_of_a_key_are_equal_and_none_is_zero() {
        let mut parts = vec![0, game(&Rules::TICTACTOE), game(&Rules::CONNECT6)];
        for color in Color::BOTH {
            parts.extend((0..Point::INDICES).map(|i| stone(color, Point::from_index(i))));
            parts.extend((1..=Rules::MAX_TURN).map(|left| turn(color, left)));
            parts.push(attacker(color));
        }
        assert_eq!(parts.iter().collect::<HashSet<_>>().len(), parts.len());
    }
}
