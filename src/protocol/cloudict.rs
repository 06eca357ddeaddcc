//! Cloudict's protocol, which the ConnectMore GUI speaks. Most commands have no reply.

use super::inbox::StopOn;
use super::link::Link;
use super::reply::{Failure, LINE_TOO_LONG};
use crate::engine::{Engine, Query, Setting, Watch, whole};
use crate::notation::{Diagram, quoted, status_line};
use crate::rules::{Color, Point};

const HELP: &str = "commands: name, new [black|white], black XXXX, white XXXX, next, \
                    move XXXX, depth N, vcf, unvcf, print, help, quit";

enum Command {
    Nothing,
    Name,
    Help,
    Print,
    Quit,
    /// A new game, and whether the engine opens it.
    New(bool),
    Place(Color, Vec<Point>),
    Next,
    /// The opponent's turn, to be answered.
    Answer(Vec<Point>),
    Depth(u64),
}

fn parse(line: &str) -> Result<Command, Failure> {
    let line = line.to_ascii_lowercase();
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    Ok(match words[..] {
        [] | ["vcf" | "unvcf"] => Command::Nothing,
        ["name"] => Command::Name,
        ["help"] => Command::Help,
        ["print"] => Command::Print,
        ["quit" | "exit"] => Command::Quit,
        ["new", "black"] => Command::New(true),
        ["new"] | ["new", _] => Command::New(false),
        ["black", turn] => Command::Place(Color::Black, parse_turn(turn)?),
        ["white", turn] => Command::Place(Color::White, parse_turn(turn)?),
        ["next"] => Command::Next,
        ["move", turn] => Command::Answer(parse_turn(turn)?),
        ["depth", depth] => Command::Depth(whole(depth, 1..=9)?),
        _ => return Err(format!("cannot read {}; try help", quoted(line.trim())).into()),
    })
}

/// Two letters a stone: the column, then the row from the bottom. A single stone may be doubled.
fn parse_turn(word: &str) -> Result<Vec<Point>, Failure> {
    let index = |letter: u8| usize::from(letter.wrapping_sub(b'a'));
    let stone = |pair: &[u8]| Point::new(index(pair[0]), index(*pair.get(1)?));
    let points: Option<Vec<Point>> = word.as_bytes().chunks(2).map(stone).collect();
    let malformed = || format!("{} is not a turn: use two letters a stone", quoted(word));
    let mut points = points.ok_or_else(malformed)?;
    points.dedup();
    Ok(points)
}

fn turn_text(turn: &[Point]) -> String {
    let indices = turn.iter().flat_map(|point| [point.x(), point.y()]);
    indices
        .map(|index| char::from(b'A' + index as u8))
        .collect()
}

struct Session<'a, 'w> {
    engine: Engine,
    link: &'a mut Link<'w>,
    /// No limit was given at the start, so `depth` may set the time.
    obeys_depth: bool,
}

pub(super) fn serve(mut engine: Engine, link: &mut Link) -> Result<(), Failure> {
    // `black` and `white` also set up positions.
    engine.apply(Setting::FreeOrder(true))?;
    let obeys_depth = !Query::within(engine.options()).is_limited();
    let mut session = Session {
        engine,
        link,
        obeys_depth,
    };
    while let Some(line) = session.link.receive() {
        let command = match line.is_cut {
            true => Err(LINE_TOO_LONG.into()),
            false => parse(&line.text),
        };
        if matches!(command, Ok(Command::Quit)) {
            break;
        }
        if let Err(Failure(cause)) = command.and_then(|command| session.execute(command)) {
            session.link.send(format_args!("error: {cause}"));
        }
    }
    Ok(())
}

impl Session<'_, '_> {
    fn execute(&mut self, command: Command) -> Result<(), Failure> {
        match command {
            Command::Nothing | Command::Quit => {}
            Command::Name => self.link.send(format_args!("name {}", self.engine.name())),
            Command::Help => self.link.send(HELP),
            Command::Print => {
                let game = self.engine.game();
                self.link.send(Diagram(game));
                self.link.send(status_line(game.position()));
            }
            Command::New(opens) => {
                self.engine.clear();
                if opens {
                    self.think()?;
                }
            }
            Command::Place(color, points) => drop(self.engine.play(color, &points)?),
            Command::Next => self.think()?,
            Command::Answer(points) => {
                self.engine.play(self.next_color(), &points)?;
                match self.engine.game().position() {
                    end if end.outcome().is_some() => self.link.send(status_line(end)),
                    _ => self.think()?,
                }
            }
            // ConnectMore cannot pass flags, so its three depths are the user's only dial.
            Command::Depth(depth) if self.obeys_depth => {
                let seconds = 3f64.powi(depth as i32 - 5);
                self.engine
                    .apply(Setting::parse("move-time", &seconds.to_string())?)?;
            }
            Command::Depth(_) => {}
        }
        Ok(())
    }

    /// Every command gives a whole turn, so the other colour always follows.
    fn next_color(&self) -> Color {
        let last = self.engine.game().moves().next_back();
        last.map_or(Color::Black, |played| !played.color)
    }

    fn think(&mut self) -> Result<(), Failure> {
        let stop = self.link.before_search(StopOn::UrgentLine);
        let decision = self.engine.play_turn_with(
            self.next_color(),
            &Query::default(),
            Watch::until(&stop),
        )?;
        self.link
            .send(format_args!("move {}", turn_text(&decision.turn)));
        Ok(())
    }
}
