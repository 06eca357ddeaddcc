//! Colours and points as words.

use nom::Parser;
use nom::character::complete::{satisfy, usize as number};
use nom::combinator::all_consuming;

use super::quoted;
use crate::rules::{Color, Move, Point};

/// A word that names no point on any board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a vertex: {cause}", quoted(.word))]
pub struct VertexError {
    word: String,
    cause: &'static str,
}

/// Reads `b`, `black`, `x`, `w`, `white` or `o`, in any letter case.
pub fn parse_color(word: &str) -> Option<Color> {
    let is_any = |names: [&str; 3]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    if is_any(["b", "black", "x"]) {
        Some(Color::Black)
    } else {
        is_any(["w", "white", "o"]).then_some(Color::White)
    }
}

/// Reads a GTP vertex: `A1` is the bottom left, there is no column I, and case is ignored.
pub fn parse_vertex(word: &str) -> Result<Point, VertexError> {
    parse_point(word, |letter| {
        let column = Point::COLUMNS.iter().position(|&column| column == letter);
        column.ok_or("there is no column I")
    })
}

/// Reads a point whose columns include I, as game sites and Renju literature write them.
pub(crate) fn parse_lettered(word: &str) -> Result<Point, VertexError> {
    parse_point(word, |letter| Ok(usize::from(letter - b'A')))
}

fn parse_point(
    word: &str,
    column: impl Fn(u8) -> Result<usize, &'static str>,
) -> Result<Point, VertexError> {
    let letter = satisfy::<_, _, ()>(|c| c.is_ascii_alphabetic());
    all_consuming((letter, number))
        .parse(word)
        .map_err(|_| "expected a letter and a row number, as in D4")
        .and_then(|(_, (letter, row))| {
            let x = column(letter.to_ascii_uppercase() as u8)?;
            Point::new(x, row.wrapping_sub(1)).ok_or("it is off every board")
        })
        .map_err(|cause| VertexError {
            word: word.to_owned(),
            cause,
        })
}

/// GTP vertices separated by spaces.
pub fn vertices(points: impl IntoIterator<Item = Point>) -> String {
    let words: Vec<String> = points.into_iter().map(|point| point.to_string()).collect();
    words.join(" ")
}

/// Reads a GTP vertex, or `pass` as `None`.
pub(crate) fn parse_move(word: &str) -> Result<Option<Point>, VertexError> {
    let is_pass = word.eq_ignore_ascii_case("pass");
    (!is_pass).then(|| parse_vertex(word)).transpose()
}

/// A GTP vertex, or `pass` for `None`.
pub(crate) fn move_word(point: Option<Point>) -> String {
    point.map_or_else(|| "pass".to_owned(), |point| point.to_string())
}

/// The stones of a turn, or `pass` for none.
pub(crate) fn turn_words(stones: &[Point]) -> String {
    match stones {
        [] => move_word(None),
        _ => vertices(stones.iter().copied()),
    }
}

/// Stones and passes, parted by spaces.
pub(crate) fn move_words(moves: &[Move]) -> String {
    let words: Vec<String> = moves.iter().map(|played| move_word(played.point)).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn column_j_is_the_ninth_in_gtp_and_the_tenth_when_i_counts() {
        assert_eq!(parse_vertex("j8").ok(), Point::new(8, 7));
        assert_eq!(parse_lettered("i8").ok(), Point::new(8, 7));
        assert_eq!(parse_lettered("J3").ok(), Point::new(9, 2));
        assert_eq!(parse_vertex("z25").unwrap().to_string(), "Z25");
    }

    #[test]
    fn half_valid_words_are_refused() {
        let huge = "a99999999999999999999999";
        for word in ["", "a", "4", "i8", "a0", "a26", "d4x", "a+1", "é1", huge] {
            assert!(parse_vertex(word).is_err(), "{word}");
        }
    }
}
