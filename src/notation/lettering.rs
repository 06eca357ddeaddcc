//! The letters of the columns, as people read and type them.

use super::{parse_lettered, parse_vertex};
use crate::rules::Point;

/// Protocols and files always have GTP's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub(crate) enum Lettering {
    /// With no column I, as in Go
    #[default]
    Gtp,
    /// With a column I, as in Renju books and on Gomoku sites
    WithI,
}

/// `text` with each word that `replace` knows replaced.
fn reworded(text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let is_gap = |c: char| !c.is_alphanumeric();
    let piece = |piece: &str| {
        let (word, gap) = piece.split_at(piece.find(is_gap).unwrap_or(piece.len()));
        replace(word).map_or_else(|| piece.to_owned(), |word| word + gap)
    };
    text.split_inclusive(is_gap).map(piece).collect()
}

impl Lettering {
    pub(crate) fn letter(self, column: usize) -> char {
        char::from(match self {
            Lettering::Gtp => Point::COLUMNS[column],
            Lettering::WithI => b'A' + column as u8,
        })
    }

    /// The engine's own words, with their vertices in this lettering. A user's text must not be in them.
    pub(crate) fn show(self, text: impl ToString) -> String {
        reworded(&text.to_string(), |word| {
            let point = parse_vertex(word)
                .ok()
                .filter(|point| point.to_string() == word)?;
            Some(format!("{}{}", self.letter(point.x()), point.y() + 1))
        })
    }

    /// What a person has typed, with its points as GTP vertices.
    pub(crate) fn read(self, text: &str) -> String {
        reworded(text, |word| match self {
            Lettering::Gtp => None,
            Lettering::WithI => Some(parse_lettered(word).ok()?.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_vertices_change() {
        let shown = "I9 threatens (H8, J10), not K10x, k9 or 15x15; I4 Suigetsu, Y25.";
        let text = "J9 threatens (H8, K10), not K10x, k9 or 15x15; I4 Suigetsu, Z25.";
        assert_eq!(Lettering::WithI.show(text), shown);
        assert_eq!(Lettering::Gtp.show(text), text);
        assert_eq!(
            Lettering::WithI.read("place i9,J10 declare 2"),
            "place J9,K10 declare 2"
        );
    }
}
