//! The texts that show a game: board, prompt, rules, help and result.

use super::Symbol;
use super::entry::has_cell_numbers;
use crate::notation::{Diagram, Lettering, choice_text, game_and_board, move_words, vertices};
use crate::rules::{Choice, Color, Game, Outcome, Point, Position, Rules, WinRule};

/// Of a terminal.
const COLUMNS: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) first_symbol: Symbol,
    pub(super) has_color: bool,
    pub(super) lettering: Lettering,
}

impl View {
    pub(super) fn symbol(self, color: Color) -> char {
        match self.first_symbol {
            Symbol::X => ['X', 'O'][color],
            Symbol::O => ['O', 'X'][color],
        }
    }

    /// `Black (X)`.
    pub(super) fn side(self, color: Color) -> String {
        format!("{color} ({})", self.symbol(color))
    }

    /// The diagram between blank lines, and the names of the fouls that it marks.
    pub(super) fn board(self, game: &Game) -> String {
        let position = game.position();
        let is_won = position.outcome().and_then(Outcome::winner).is_some();
        let paint = |symbol: char, is_marked: bool| {
            // Red and cyan stay apart on light and dark screens, and for the colour-blind.
            let (symbol, style) = match symbol {
                'X' => (self.symbol(Color::Black), "1;31"),
                'O' => (self.symbol(Color::White), "1;36"),
                '*' => (symbol, "1;35"),
                _ => (symbol, "2"),
            };
            let reverse = if is_marked && is_won { ";7" } else { "" };
            match self.has_color {
                true => format!("\x1b[{style}{reverse}m{symbol}\x1b[0m"),
                false => symbol.to_string(),
            }
        };
        let mut text = String::from("\n");
        // Writing to a string cannot fail.
        let _ = Diagram(game).draw(&mut text, self.lettering, paint);
        text.push('\n');
        if position.outcome().is_none() && position.to_move() == Color::Black {
            let named = |point| Some(format!("{point} {}", position.foul_at(point)?));
            let fouls: Vec<String> = game.rules().points().filter_map(named).collect();
            if !fouls.is_empty() {
                text += &format!("\nForbidden to Black (*): {}.", fouls.join(", "));
            }
        }
        if position.outcome().is_none() && position.just_passed() {
            let (next, last) = (position.to_move(), !position.to_move());
            text += &format!("\n{last} passed. If {next} passes too, the game is a draw.");
        }
        if let Some(name) = game
            .opening_name()
            .filter(|_| position.stone_count() == 3 && game.opening().is_done())
        {
            text += &format!("\nThe opening is {name}.");
        }
        self.lettering.show(text)
    }

    /// The turns, in as many columns as fit. Each has the number of its first move, as in a review.
    pub(super) fn moves(self, game: &Game) -> String {
        let (mut cells, mut number) = (Vec::new(), game.start().stone_count() + 1);
        for turn in game.turns() {
            let symbol = self.symbol(turn[0].color);
            cells.push(format!("{number:>3}. {symbol} {}", move_words(&turn)));
            number += turn.len();
        }
        let Some(width) = cells.iter().map(|cell| cell.len() + 2).max() else {
            return "No move has been played.".to_owned();
        };
        let row = |cells: &[String]| {
            let padded = cells.iter().map(|cell| format!("{cell:width$}"));
            padded.collect::<String>().trim_end().to_owned()
        };
        // An even count keeps each colour in its own columns.
        let rows: Vec<String> = cells.chunks(COLUMNS / width / 2 * 2).map(row).collect();
        rows.join("\n")
    }

    /// Who is to act in the opening, and how to type each choice.
    fn opening_prompt(self, game: &Game) -> String {
        let form = |choice: Choice| match choice {
            Choice::Place(count, most) => {
                let declared = most.map(|_| "declare N");
                let words: Vec<&str> = std::iter::repeat_n("VERTEX", count)
                    .chain(declared)
                    .collect();
                words.join(" ")
            }
            Choice::Offer(_) => "offer VERTEX...".to_owned(),
            Choice::Pick => "pick VERTEX".to_owned(),
            _ => choice.word().to_owned(),
        };
        let forms: Vec<String> = game.opening().choices().into_iter().map(form).collect();
        let side = self.side(game.opening().color_of(game.player_to_act()));
        format!("{side} [{}]> ", forms.join(", "))
    }

    /// Whose stone it is, and the ways to type it.
    pub(super) fn prompt(self, game: &Game) -> String {
        if !game.opening().is_done() {
            return self.opening_prompt(game);
        }
        let position = game.position();
        let (color, length) = (position.to_move(), position.turn_length());
        let stone = match length {
            1 => String::new(),
            _ => format!(
                ", stone {} of {length}",
                length - position.stones_left() + 1
            ),
        };
        let rules = position.rules();
        let centre = rules.centre();
        let mut forms = format!("vertex {centre}, row col {}", row_and_column(rules, centre));
        if has_cell_numbers(rules) {
            forms += ", cell 1-9";
        }
        if position.stones_left() > 1 {
            forms += &format!(", two {}", two_vertices(rules));
        }
        if rules.allows_pass() {
            forms += ", pass";
        }
        format!("{color}{stone} ({}) [{forms}]> ", self.symbol(color))
    }

    /// The last line about a game. `remark` gives the words for each winner.
    pub(super) fn result(
        self,
        position: &Position,
        remark: impl Fn(Color) -> &'static str,
    ) -> String {
        match position.outcome() {
            Some(Outcome::Win(color, line)) => {
                let (side, line) = (self.side(color), vertices(line.points()));
                format!("{side} wins with {line}. {}", remark(color))
            }
            _ if position.stone_count() == position.rules().area() => {
                "The board is full: the game is a draw.".to_owned()
            }
            _ => "Both sides passed: the game is a draw.".to_owned(),
        }
    }
}

fn two_vertices(rules: &Rules) -> String {
    let centre = rules.centre();
    vertices([centre, Point::at(centre.x() + 1, centre.y())])
}

fn row_and_column(rules: &Rules, point: Point) -> String {
    format!("{} {}", rules.height() - 1 - point.y(), point.x())
}

/// What the opening asks for now, with the opening's name and any offers.
pub(super) fn choices(game: &Game) -> String {
    let opening = game.opening();
    let texts = opening
        .choices()
        .into_iter()
        .map(|choice| choice_text(game, choice));
    let name = game.opening_name().map(|name| format!(", {name}"));
    let offers = match opening.offers() {
        [] => String::new(),
        offers => format!(": {}", vertices(offers.iter().copied())),
    };
    let texts = texts.collect::<Vec<_>>().join(",\n  or ");
    format!(
        "Opening ({}{}): {texts}{offers}.",
        opening.rule(),
        name.unwrap_or_default()
    )
}

/// The game's name and its rules in brief.
pub(super) fn summary(rules: &Rules) -> String {
    let (name, k) = (game_and_board(rules), rules.k());
    let goal = match rules.win_rule() {
        WinRule::Overline | WinRule::CaroOverline => format!("get {k} in a row"),
        WinRule::Exact | WinRule::Caro => format!("get exactly {k} in a row"),
        WinRule::Renju => format!(
            "get {k} in a row.\nBlack may not make a double three, a double four or an overline"
        ),
    };
    let mut text = format!("This is {name}: {goal}.");
    if rules.ends_block() {
        text += &format!("\nA line of {k} with an enemy stone at each end does not count.");
    }
    if (rules.p(), rules.q()) != (1, 1) {
        text += &format!(
            "\nStones a turn: {} in Black's first, then {}.",
            rules.q(),
            rules.p()
        );
    }
    text
}

pub(super) fn help(rules: &Rules) -> String {
    let centre = rules.centre();
    let mut moves = vec![
        (
            centre.to_string(),
            "a vertex: the column's letter and the row's number",
        ),
        (
            row_and_column(rules, centre),
            "the same point as row and column, from 0 at the top left",
        ),
    ];
    if has_cell_numbers(rules) {
        moves.push((
            "5".to_owned(),
            "the same point as a cell, 1 to 9 in reading order",
        ));
    }
    if rules.p().max(rules.q()) > 1 {
        moves.push((two_vertices(rules), "several stones of a turn at once"));
    }
    if rules.allows_pass() {
        moves.push((
            "pass".to_owned(),
            "give up the turn; two passes in a row end the game",
        ));
    }
    let commands = [
        ("undo", "take back your last turn"),
        ("redo", "play again what undo took back"),
        ("hint", "ask the engine what it would play"),
        (
            "level N",
            "set the engine's strength, from 1 (beginner) to 6 (full)",
        ),
        ("moves", "list the moves so far"),
        ("review", "find the mistakes in this game"),
        ("resign", "give up this game"),
        ("board", "show the board again"),
        ("save FILE", "save the game as SGF"),
        ("load FILE", "go on from a record, as the side to move"),
        ("new", "start another game"),
        ("help", "show this list"),
        ("quit", "leave; so do Ctrl-C and Ctrl-D"),
    ];
    let row = |form: &str, meaning: &str| format!("\n  {form:<10} {meaning}");
    let moves = String::from_iter(moves.iter().map(|(form, meaning)| row(form, meaning)));
    let commands = String::from_iter(commands.map(|(form, meaning)| row(form, meaning)));
    format!("Moves:{moves}\nCommands:{commands}")
}
