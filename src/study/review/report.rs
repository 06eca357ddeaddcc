//! A reviewed game as text and as JSON, and the wording that the web page shares.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::{Mark, Review, TurnReview, percent, words};
use crate::notation::{GameTree, Lettering, game_and_board, game_name, move_words, printable};
use crate::rules::Color;

/// Of the JSON's format.
const VERSION: u32 = 1;
/// The most moves of a line that the text shows.
const LINE_MOVES: usize = 8;

/// A game with its review. It displays as text for a terminal.
pub(crate) struct Report<'a> {
    /// Empty for a game that is in none.
    pub(crate) file: &'a str,
    /// The game's place in its file, from 1.
    pub(crate) number: usize,
    pub(crate) tree: &'a GameTree,
    pub(crate) review: &'a Review,
    /// For all but its JSON.
    pub(crate) lettering: Lettering,
}

#[derive(Serialize)]
struct GameJson<'a> {
    version: u32,
    file: &'a str,
    number: usize,
    game: String,
    width: usize,
    height: usize,
    black: &'a str,
    white: &'a str,
    result: Option<String>,
    last_even: Option<usize>,
    missed_wins: Vec<usize>,
    turns: Vec<TurnJson>,
}

#[derive(Serialize)]
struct TurnJson {
    at: usize,
    color: &'static str,
    played: Vec<String>,
    best: Vec<String>,
    line: Vec<String>,
    before: f32,
    after: f32,
    mark: Option<&'static str>,
}

impl Report<'_> {
    pub(crate) fn json(&self) -> String {
        let (rules, info, review) = (self.tree.rules(), &self.tree.info, self.review);
        let turn = |turn: &TurnReview| TurnJson {
            at: turn.at,
            color: turn.color().name(),
            played: words(&turn.played),
            best: words(&turn.best),
            line: words(&turn.line),
            before: turn.before,
            after: turn.after,
            mark: turn.mark.map(Mark::name),
        };
        let game = GameJson {
            version: VERSION,
            file: self.file,
            number: self.number,
            game: game_name(rules),
            width: rules.width(),
            height: rules.height(),
            black: &info.black,
            white: &info.white,
            result: info.result.map(|result| result.to_string()),
            last_even: review.last_even().map(|turn| turn.at),
            missed_wins: review.marked(Mark::MissedWin).map(|turn| turn.at).collect(),
            turns: review.turns.iter().map(turn).collect(),
        };
        serde_json::to_string(&game).expect("it has only strings and numbers")
    }

    /// `Name (Black) against Name (White)`.
    pub(super) fn players(&self) -> String {
        let names = [&self.tree.info.black, &self.tree.info.white];
        let [black, white] = Color::BOTH.map(|color| match &names[color][..] {
            "" => color.to_string(),
            name => format!("{name} ({color})"),
        });
        format!("{black} against {white}")
    }

    /// Where the game is from, and what its record says.
    pub(super) fn origin(&self) -> String {
        let (rules, info) = (self.tree.rules(), &self.tree.info);
        let result = info.result.map(|result| match result.winner() {
            Some(winner) => format!("{winner} won"),
            None => "a draw".to_owned(),
        });
        let mut parts = vec![
            match self.file {
                "" => String::new(),
                file => format!("{file}, game {}", self.number),
            },
            game_and_board(rules),
            info.event.clone(),
            info.date.clone(),
            result.unwrap_or_default(),
        ];
        parts.retain(|part| !part.is_empty());
        parts.join("; ")
    }

    /// The findings, a sentence each.
    pub(super) fn summary(&self) -> Vec<String> {
        let review = self.review;
        if review.turns.is_empty() {
            return vec!["The game has no turns.".to_owned()];
        }
        let tally = |color: Color| {
            let counts = Mark::ALL.into_iter().filter_map(|mark| {
                match (
                    review.marked(mark).filter(|t| t.color() == color).count(),
                    mark,
                ) {
                    (0, _) => None,
                    (1, _) => Some(format!("1 {}", mark.words())),
                    (count, Mark::Inaccuracy) => Some(format!("{count} inaccuracies")),
                    (count, _) => Some(format!("{count} {}s", mark.words())),
                }
            });
            match counts.collect::<Vec<_>>().join(", ") {
                counts if counts.is_empty() => format!("{color}: no mistake was found."),
                counts => format!("{color}: {counts}."),
            }
        };
        let mut lines = Color::BOTH.map(tally).to_vec();
        lines.push(match review.last_even() {
            Some(turn) => format!("The game was last even before {}.", turn.title()),
            None => "The game was never even.".to_owned(),
        });
        let missed = review.marked(Mark::MissedWin).map(|turn| {
            let (title, best) = (turn.title(), move_words(&turn.best));
            format!("A forced win was missed at {title}: {best} wins.")
        });
        lines.extend(missed);
        lines.iter().map(|line| self.lettering.show(line)).collect()
    }
}

pub(super) const HEADINGS: [&str; 7] = [
    "Move", "Side", "Played", "Before", "After", "Mark", "Better",
];

/// A turn under [`HEADINGS`]. The better turn is followed by its line.
pub(super) fn row(turn: &TurnReview, lettering: Lettering) -> [String; 7] {
    let mut better = String::new();
    if turn.best != turn.played && percent(turn.before) != percent(turn.after) {
        better = move_words(&turn.best);
        let shown = turn.line.len().min(LINE_MOVES);
        if let Some(rest @ [_, ..]) = turn.line.get(turn.best.len()..shown) {
            better += &format!(", then {}", move_words(rest));
        }
    }
    [
        (turn.at + 1).to_string(),
        turn.color().to_string(),
        move_words(&turn.played),
        percent(turn.before),
        percent(turn.after),
        turn.mark.map(Mark::words).unwrap_or_default(),
        better,
    ]
    .map(|cell| lettering.show(cell))
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}\n{}\n",
            printable(&self.players()),
            printable(&self.origin())
        )?;
        let turns = &self.review.turns;
        if !turns.is_empty() {
            let width = (4 * self.tree.rules().p().max(self.tree.rules().q()) - 1).max(6);
            let rows = [HEADINGS.map(str::to_owned)]
                .into_iter()
                .chain(turns.iter().map(|turn| row(turn, self.lettering)));
            for [number, side, played, before, after, mark, better] in rows {
                let line = format!(
                    "{number:>4} {side:<5} {played:<width$} {before:>6} {after:>5}  {mark:<10} {better}"
                );
                writeln!(f, "{}", line.trim_end())?;
            }
            writeln!(
                f,
                "\nBefore and After are the mover's win rate, with the best turn and with its own."
            )?;
        }
        self.summary()
            .iter()
            .try_for_each(|line| writeln!(f, "{line}"))
    }
}
