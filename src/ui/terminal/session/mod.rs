//! The conversation: one game after another, until the person leaves.

mod history;
mod records;
mod steps;

use std::io;
use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::console::Console;
use super::entry::{self, Entry, yes_or_no};
use super::view::{self, View};
use super::{First, Preferences};
use crate::engine::{Engine, MAX_LEVEL, Options, Setting, StrategyKind};
use crate::notation::Provenance;
use crate::rules::{Color, Foul, Game, MoveError, Player, Point};

/// What follows an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    /// The position is the same.
    Ask,
    Show,
    Leave,
}

struct Session {
    engine: Engine,
    console: Console,
    view: View,
    preferences: Preferences,
    /// The seat of the person or, with two, of player 1.
    mine: Player,
    /// Tosses for the first move, apart from the engine's choices.
    coin: Xoshiro256PlusPlus,
    /// The file that this game was last saved to, which may be replaced without asking.
    saved: Option<PathBuf>,
    /// The game before each undo, the latest last.
    undone: Vec<Game>,
    conceded: Option<Concession>,
    /// What a loaded record said of its rules.
    provenance: Provenance,
}

/// A loss that the board does not show.
#[derive(Clone, Copy)]
enum Concession {
    Resignation(Color),
    /// Black's last stone in a loaded Renju record, which is not on the board.
    Foul(Point, Foul),
}

/// Plays games until the person quits or the input ends.
pub(crate) fn play(options: Options, preferences: Preferences, console: Console) -> io::Result<()> {
    let seed = options.seed();
    let mut session = Session {
        engine: Engine::new(options),
        view: View {
            first_symbol: preferences.first_symbol,
            has_color: console.has_color(),
            lettering: preferences.lettering,
        },
        console,
        preferences,
        mine: Player::First,
        coin: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or_else(rand::random)),
        saved: None,
        undone: Vec::new(),
        conceded: None,
        provenance: Provenance::default(),
    };
    session
        .console
        .say("Welcome to inarow. Type help for the commands, or quit to leave.")?;
    session
        .console
        .say(view::summary(session.engine.game().rules()))?;
    let mut next = session.new_game()?;
    while next != Next::Leave {
        next = match next {
            Next::Show => session.show_and_reply()?,
            _ => session.ask()?,
        };
    }
    Ok(())
}

impl Session {
    fn is_persons_turn(&self, game: &Game) -> bool {
        self.preferences.two_players || game.player_to_act() == self.mine
    }

    fn my_color(&self) -> Color {
        self.engine.game().opening().color_of(self.mine)
    }

    /// Says something that leaves the position as it is.
    fn tell(&mut self, text: impl std::fmt::Display) -> io::Result<Next> {
        self.console.say(text).map(|()| Next::Ask)
    }

    /// As [`Session::tell`], for words that name points and hold no text of the person's.
    fn tell_points(&mut self, text: impl std::fmt::Display) -> io::Result<Next> {
        self.tell(self.view.lettering.show(text))
    }

    fn new_game(&mut self) -> io::Result<Next> {
        let goes_first = match self.preferences.first {
            First::Me => Some(true),
            First::Engine => Some(false),
            First::Random => Some(self.coin.random()),
            First::Ask if self.preferences.two_players => {
                self.confirm("Does player 1 move first?")?
            }
            First::Ask => self.confirm("Do you want to move first?")?,
        };
        let Some(goes_first) = goes_first else {
            return Ok(Next::Leave);
        };
        self.mine = if goes_first {
            Player::First
        } else {
            Player::Second
        };
        self.engine.clear();
        self.forget_history();
        self.say_sides().map(|()| Next::Show)
    }

    fn say_sides(&mut self) -> io::Result<()> {
        let (mine, other) = (
            self.view.side(self.my_color()),
            self.view.side(!self.my_color()),
        );
        self.console.say(match self.preferences.two_players {
            true => format!("Player 1 is {mine} and player 2 is {other}."),
            false => format!("You are {mine} and the engine is {other}."),
        })
    }

    /// Asks until it gets a yes or a no; `None` if the person leaves.
    fn confirm(&mut self, question: &str) -> io::Result<Option<bool>> {
        while let Some(line) = self.console.ask(&format!("{question} [y/n]> "))? {
            if let Some(answer) = yes_or_no(&line) {
                return Ok(Some(answer));
            }
            if entry::parse(&line, self.engine.game().rules(), self.view.lettering)
                == Ok(Entry::Quit)
            {
                break;
            }
            self.console.say("Please answer y or n.")?;
        }
        Ok(None)
    }

    /// Shows the board, then the result or the engine's turn, if either is due.
    fn show_and_reply(&mut self) -> io::Result<Next> {
        self.console.say(self.view.board(self.engine.game()))?;
        self.reply()
    }

    fn reply(&mut self) -> io::Result<Next> {
        let position = self.engine.game().position();
        if let Some(concession) = self.conceded {
            let (loser, deed) = match concession {
                Concession::Resignation(loser) => (loser, "resigns".to_owned()),
                Concession::Foul(point, foul) => {
                    (Color::Black, format!("played {point}, a foul ({foul})"))
                }
            };
            let (loser, winner) = (self.view.side(loser), self.view.side(!loser));
            return self.tell_points(format!("{loser} {deed}, so {winner} wins."));
        }
        if position.outcome().is_some() {
            let remark = |winner| match (self.preferences.two_players, winner == self.my_color()) {
                (true, true) => "Well played, player 1!",
                (true, false) => "Well played, player 2!",
                (false, true) => "Well played!",
                (false, false) => "The engine takes this one.",
            };
            return self.tell_points(self.view.result(position, remark));
        }
        let game = self.engine.game();
        match self.is_persons_turn(game) {
            true if game.opening().is_done() => Ok(Next::Ask),
            true => self.tell_points(view::choices(game)),
            false => self.engine_turn(),
        }
    }

    /// Reads one entry and carries it out.
    fn ask(&mut self) -> io::Result<Next> {
        let position = self.engine.game().position();
        let (rules, color, is_over) = (
            *position.rules(),
            position.to_move(),
            position.outcome().is_some() || self.conceded.is_some(),
        );
        let prompt = match is_over {
            true => "Another game? [y/n, or undo, review, save FILE]> ".to_owned(),
            false => self
                .view
                .lettering
                .show(self.view.prompt(self.engine.game())),
        };
        let entry = match self.console.ask(&prompt)? {
            None => Ok(Entry::Quit),
            Some(line) if line.is_empty() => return Ok(Next::Ask),
            Some(line) => match yes_or_no(&line).filter(|_| is_over) {
                Some(again) => Ok(if again { Entry::New } else { Entry::Quit }),
                None => entry::parse(&line, &rules, self.view.lettering),
            },
        };
        match entry {
            Err(error) => self.tell_points(error),
            Ok(Entry::Stones(_) | Entry::Action(_) | Entry::Pass | Entry::Hint | Entry::Resign)
                if is_over =>
            {
                self.tell("Please answer y or n.")
            }
            Ok(Entry::Action(action)) => self.act(&action),
            Ok(Entry::Stones(points)) if !self.engine.game().opening().is_done() => {
                self.act_with(points)
            }
            Ok(Entry::Stones(points)) => {
                let played = self.engine.play(color, &points);
                self.after_move(played.err())
            }
            Ok(Entry::Pass) => {
                let passed = self.engine.play_or_pass(color, &[]);
                self.after_move(passed.err())
            }
            Ok(Entry::Undo) => self.undo(),
            Ok(Entry::Redo) => self.redo(),
            Ok(Entry::Resign) => self.resign(),
            Ok(Entry::Level(level)) => self.level(level.as_deref()),
            Ok(Entry::Moves) => self.tell_points(self.view.moves(self.engine.game())),
            Ok(Entry::Review) => self.review(),
            Ok(Entry::Hint) => self.hint(),
            Ok(Entry::Board) => Ok(Next::Show),
            Ok(Entry::Save(path)) => self.save(path),
            Ok(Entry::Load(path, number)) => self.load(&path, number),
            Ok(Entry::New) => self.new_game(),
            Ok(Entry::Help) => self.tell_points(view::help(&rules)),
            Ok(Entry::Quit) => Ok(Next::Leave),
        }
    }

    fn after_move(&mut self, refusal: Option<MoveError>) -> io::Result<Next> {
        if let Some(error) = refusal {
            return self.tell_points(format!("Not played: {error}."));
        }
        self.undone.clear();
        Ok(Next::Show)
    }

    /// Sets the level, which only the search has, or says what it is.
    fn level(&mut self, level: Option<&str>) -> io::Result<Next> {
        if let Some(level) = level {
            let set = Setting::parse("level", level).and_then(|level| self.engine.apply(level));
            let search = Setting::Strategy(StrategyKind::Search);
            if let Err(error) = set.and_then(|()| self.engine.apply(search)) {
                return self.tell(format!("Not changed: {error}."));
            }
        }
        let player = match self.engine.options().strategy() {
            StrategyKind::Search => format!("at level {}", self.engine.options().level()),
            strategy => format!("the strategy '{}'", strategy.name()),
        };
        self.tell(format!(
            "The engine plays {player}. Levels go from 1 (beginner) to {MAX_LEVEL} (full)."
        ))
    }
}
