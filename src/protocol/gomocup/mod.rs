//! The Gomocup (Piskvork) protocol, with Yixin's extensions. A turn is one stone.

mod command;
#[cfg(database)]
mod database;
mod display;
mod info;
mod lists;
mod opening;
mod thinking;

use std::collections::HashSet;
use std::time::Duration;

use super::link::Link;
use super::reply::{Failure, LINE_TOO_LONG, VERSION};
use crate::engine::{Engine, Setting};
use crate::notation::quoted;
use crate::rules::{Color, Game, Move, MoveError, Rules, SetupError};
pub(super) use command::urgency;
use command::{Cell, Command, Request};
use display::Detail;

/// The largest `hash_size` that Yixin-Board should offer, as a power of two: 16 GiB.
const MOST_HASH_BITS: u32 = 24;

/// The match clock, whose parts arrive in separate lines.
#[derive(Default)]
struct MatchClock {
    /// Zero for no limit; `None` until it is given.
    main: Option<Duration>,
    increment: Duration,
}

struct Session<'a, 'w> {
    engine: Engine,
    link: &'a mut Link<'w>,
    /// Every stone and pass. Any of them can be taken back, and the rule can change
    /// under them, so the engine's game is rebuilt from here.
    history: Vec<Move>,
    clock: MatchClock,
    /// The `move-time` that the engine was started with. `timeout_turn` can only shorten it.
    own_move_time: Option<Duration>,
    /// `INFO` has no reply, so a refused rule fails the moves that would be played under it.
    rule_failure: Option<String>,
    /// The controller has sent `YXSHOWINFO`, as Yixin-Board does.
    is_yixin: bool,
    detail: Detail,
    /// What `YXBLOCK` bars, in every game until it is freed.
    blocked: HashSet<Cell>,
    #[cfg(database)]
    database: database::Access,
}

pub(super) fn serve(mut engine: Engine, link: &mut Link) -> Result<(), Failure> {
    let rules = *engine.game().rules();
    if (rules.p(), rules.q()) != (1, 1) {
        return Err("the Gomocup protocol needs a game with one stone a turn".into());
    }
    // `BOARD` gives the engine the move whatever the counts of stones.
    engine.apply(Setting::FreeOrder(true))?;
    engine.load(Game::new(rules));
    let mut session = Session {
        own_move_time: engine.options().move_time(),
        engine,
        link,
        history: Vec::new(),
        clock: MatchClock::default(),
        rule_failure: None,
        is_yixin: false,
        detail: Detail::None,
        blocked: HashSet::new(),
        #[cfg(database)]
        database: Default::default(),
    };
    while let Some(line) = session.link.receive() {
        let command = match line.is_cut {
            true => Err(LINE_TOO_LONG.into()),
            false => command::parse(&line.text),
        };
        let result = match command {
            Ok(Command::End) => break,
            Ok(Command::List(after)) => match session.read_list(None) {
                Some(rows) => session.use_list(after, rows),
                None => break,
            },
            Ok(Command::Other(tail)) => match session.read_request(&line.text, tail) {
                Some(request) => session.answer(request, &line.text),
                None => break,
            },
            command => command.and_then(|command| session.execute(command)),
        };
        if let Err(Failure(cause)) = result {
            session.link.send(format_args!("ERROR {cause}"));
        }
    }
    Ok(())
}

impl Session<'_, '_> {
    fn execute(&mut self, command: Command) -> Result<(), Failure> {
        if let Command::Begin | Command::Turn(_) | Command::Best(_) | Command::Balance(..) = command
        {
            self.check_rule()?;
        }
        match command {
            Command::Nothing | Command::End | Command::List(_) | Command::Other(_) => {}
            Command::About => self.link.send(format_args!(
                r#"name="{0}", version="{VERSION}", author="the {0} project", country="""#,
                self.engine.name()
            )),
            Command::Start(width, height) => {
                let [width, height] =
                    [width, height].map(|side| usize::try_from(side).unwrap_or(0));
                self.start(self.rules().with_size(width, height)?)?;
            }
            Command::Restart => self.start(self.rules())?,
            Command::Info(key, value) => {
                if let Err(Failure(cause)) = self.info(&key, &value) {
                    self.link
                        .send(format_args!("MESSAGE cannot apply {key}: {cause}"));
                }
            }
            Command::Begin if !self.history.is_empty() => {
                return Err("the board is not empty".into());
            }
            Command::Begin => self.think(Color::Black, 1)?,
            Command::Turn(cell) => {
                self.place(cell)?;
                self.think(self.next_color(), 1)?;
            }
            Command::Play(cell) => {
                self.place(cell)?;
                self.link.send(cell);
            }
            Command::TakeBack(cell) => self.take_back(cell)?,
            Command::Best(count) => self.think(self.next_color(), count)?,
            Command::Balance(count, bias) => self.balance(count, bias)?,
            Command::ShowForbidden => self.show_forbidden(),
            Command::ShowInfo => self.show_info(),
            Command::Step(step) => self.answer_step(step, &[])?,
            Command::UnblockAll => self.blocked.clear(),
            Command::ClearHash => self.engine.forget(),
        }
        Ok(())
    }

    fn answer(&mut self, request: Request, line: &str) -> Result<(), Failure> {
        // The GUI sends queries unasked.
        let is_query = request.name.starts_with("YXQUERYDATABASE");
        #[cfg(database)]
        if self.use_database(request)? {
            return Ok(());
        }
        if !is_query {
            let line = quoted(line.trim());
            self.link.send(format_args!("UNKNOWN command {line}"));
        }
        Ok(())
    }

    /// Yixin-Board offers its settings for threads and memory up to the limits that it is told.
    fn show_info(&mut self) {
        self.is_yixin = true;
        if self.detail != Detail::None {
            let threads = std::thread::available_parallelism().map_or(1, usize::from);
            self.link.send(format_args!(
                "MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {MOST_HASH_BITS}"
            ));
        }
    }

    fn rules(&self) -> Rules {
        *self.engine.game().rules()
    }

    fn check_rule(&self) -> Result<(), Failure> {
        self.rule_failure
            .as_ref()
            .map_or(Ok(()), |cause| Err(cause.into()))
    }

    fn next_color(&self) -> Color {
        self.history.last().map_or(Color::Black, |last| !last.color)
    }

    fn start(&mut self, rules: Rules) -> Result<(), Failure> {
        self.engine.apply(Setting::Game(rules))?;
        // The controller conducts any opening rule.
        self.engine.load(Game::new(rules));
        self.history.clear();
        self.link.send("OK");
        Ok(())
    }

    /// Plays a move that the engine did not choose, for the colour to play.
    fn place(&mut self, cell: Cell) -> Result<(), Failure> {
        let (color, point) = (self.next_color(), cell.point(&self.rules())?);
        let played = match point {
            None if self.engine.game().is_filler(color) => Err(MoveError::GameOver),
            _ => self.engine.play_or_pass(color, point.as_slice()),
        };
        played.map_err(|error| match error {
            MoveError::Occupied(_) => format!("{cell} is occupied"),
            MoveError::Forbidden(_, foul) => format!("{cell} is forbidden ({foul})"),
            other => other.to_string(),
        })?;
        self.history.push(Move { color, point });
        Ok(())
    }

    fn take_back(&mut self, cell: Cell) -> Result<(), Failure> {
        let point = cell.point(&self.rules())?;
        let mut history = self.history.clone();
        let index = history.iter().rposition(|played| played.point == point);
        history.remove(index.ok_or_else(|| format!("{cell} holds no stone"))?);
        self.rebuild(self.rules(), history)?;
        self.link.send("OK");
        Ok(())
    }

    fn rebuild(&mut self, rules: Rules, history: Vec<Move>) -> Result<(), Failure> {
        let stones = history
            .iter()
            .filter_map(|played| Some((played.color, played.point?)));
        let game =
            Game::setup(rules, &stones.collect::<Vec<_>>()).map_err(|error| match error {
                SetupError::Repeated(point) => {
                    format!("{} is given twice", Cell::of(Some(point), &rules))
                }
                other => other.to_string(),
            })?;
        self.engine.load(game);
        self.history = history;
        Ok(())
    }

    /// Only the colour to play's fouls are listed, so none when that is White.
    fn show_forbidden(&mut self) {
        let rules = self.rules();
        let mut cells: Vec<(i32, i32)> = self
            .engine
            .game()
            .position()
            .forbidden_points()
            .into_iter()
            .filter(|_| self.next_color() == Color::Black)
            .map(|point| Cell::of(Some(point), &rules))
            .map(|Cell(x, y)| (y, x))
            .collect();
        cells.sort_unstable();
        let digits: String = cells.iter().map(|(y, x)| format!("{x:02}{y:02}")).collect();
        self.link.send(format_args!("FORBID {digits}."));
    }
}
