//! Shapes, whichever way they are turned: symmetric offers, and the 26 named openings.

use crate::rules::{Color, Point, Position};

type Offset = (isize, isize);

/// The eight rotations and reflections of an offset.
fn images((x, y): Offset) -> [Offset; 8] {
    let mirrors = [(x, y), (-x, y), (x, -y), (-x, -y)];
    std::array::from_fn(|i| match mirrors[i % 4] {
        (x, y) if i < 4 => (x, y),
        (x, y) => (y, x),
    })
}

/// Whether a rotation or reflection maps the stones onto themselves and `a` onto `b`.
/// It turns about the stones' own centroid, which need not be the board's centre.
pub(super) fn are_symmetric(position: &Position, a: Point, b: Point) -> bool {
    let stones = || {
        Color::BOTH
            .into_iter()
            .flat_map(|c| position.stones(c).iter())
    };
    let sum = |of: fn(Point) -> usize| stones().map(of).sum::<usize>() as isize;
    // Scaled by the number of stones, so that the centroid is whole.
    let (count, x, y) = (
        position.stone_count() as isize,
        sum(Point::x),
        sum(Point::y),
    );
    let offset = |p: Point| (count * p.x() as isize - x, count * p.y() as isize - y);
    let maps = |turn: usize, from, to| images(offset(from))[turn] == offset(to);
    let keeps = |turn, color| {
        let own = position.stones(color);
        own.iter()
            .all(|from| own.iter().any(|to| maps(turn, from, to)))
    };
    (0..8).any(|turn| maps(turn, a, b) && Color::BOTH.into_iter().all(|c| keeps(turn, c)))
}

/// Stone 2 and stone 3 from the centre, right and up, and the name.
#[rustfmt::skip]
const NAMES: [(Offset, [(Offset, &str); 13]); 2] = [
    ((0, 1), [
        ((0, 2), "D1 Kansei"), ((1, 2), "D2 Keigetsu"), ((2, 2), "D3 Sosei"),
        ((1, 1), "D4 Kagetsu"), ((2, 1), "D5 Zangetsu"), ((1, 0), "D6 Ugetsu"),
        ((2, 0), "D7 Kinsei"), ((0, -1), "D8 Shogetsu"), ((1, -1), "D9 Kyugetsu"),
        ((2, -1), "D10 Shingetsu"), ((0, -2), "D11 Zuisei"), ((1, -2), "D12 Sangetsu"),
        ((2, -2), "D13 Yusei"),
    ]),
    ((1, 1), [
        ((2, 2), "I1 Chosei"), ((2, 1), "I2 Kyogetsu"), ((2, 0), "I3 Kosei"),
        ((2, -1), "I4 Suigetsu"), ((2, -2), "I5 Ryusei"), ((1, 0), "I6 Ungetsu"),
        ((1, -1), "I7 Hogetsu"), ((1, -2), "I8 Rangetsu"), ((0, -1), "I9 Gingetsu"),
        ((0, -2), "I10 Myojo"), ((-1, -1), "I11 Shagetsu"), ((-1, -2), "I12 Meigetsu"),
        ((-2, -2), "I13 Suisei"),
    ]),
];

/// The code and name of the opening that three stones make, if the first is on `centre`.
pub(in crate::rules) fn name(centre: Point, stones: [Point; 3]) -> Option<&'static str> {
    let offset = |p: Point| {
        let from = |of: fn(Point) -> usize| of(p) as isize - of(centre) as isize;
        (from(Point::x), from(Point::y))
    };
    let [_, second, third] = stones.map(|stone| images(offset(stone)));
    let mut turned = second
        .into_iter()
        .zip(third)
        .filter(|_| stones[0] == centre);
    turned.find_map(|(second, third)| {
        let (_, names) = NAMES.iter().find(|(known, _)| *known == second)?;
        Some(names.iter().find(|(known, _)| *known == third)?.1)
    })
}
