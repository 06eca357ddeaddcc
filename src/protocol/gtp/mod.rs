//! The Go Text Protocol, version 2, with the extensions that protocol.md describes.

mod analysis;
mod args;
mod command;
mod commands;
mod ending;
mod framing;
mod gogui;
mod moves;
mod opening;
mod queries;
mod records;
mod sandbox;
mod tree;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;

use super::inbox::Line;
use super::link::Link;
use super::{Failure, LINE_TOO_LONG};
use crate::engine::{Engine, OptionSpec, whole};
use crate::notation::{Provenance, Record};
use crate::rules::Point;
use crate::usage;
use command::Command;
use commands::{Entry, TABLE};
pub(super) use framing::urgency;
pub(crate) use sandbox::Sandbox;

type Reply = Result<String, Failure>;

fn illegal(cause: impl Display) -> Failure {
    format!("illegal move: {cause}").into()
}

fn unacceptable(cause: impl Display) -> Failure {
    format!("unacceptable size: {cause}").into()
}

struct Session<'a, 'w> {
    engine: Engine,
    link: &'a mut Link<'w>,
    sandbox: Option<Sandbox>,
    /// The record from which the game came, for its names and notes.
    record: Option<Record>,
    /// What the record or the tree that set the board said of its rules.
    provenance: Provenance,
    /// The stone by which Black has lost there. It is not on the board.
    foul: Option<Point>,
    /// Every file that has been loaded.
    inputs: HashSet<PathBuf>,
    desk: tree::Desk,
    /// The controller is GoGui, which knows only square boards.
    is_gogui: bool,
}

pub(super) fn serve(
    mut engine: Engine,
    link: &mut Link,
    sandbox: Option<Sandbox>,
) -> Result<(), Failure> {
    if let Some(sandbox) = sandbox {
        sandbox.confine(&mut engine)?;
    }
    let mut session = Session {
        engine,
        link,
        sandbox,
        record: None,
        provenance: Provenance::default(),
        foul: None,
        inputs: HashSet::new(),
        desk: tree::Desk::default(),
        is_gogui: false,
    };
    while let Some(line) = session.link.receive() {
        if !session.answer(&line) {
            break;
        }
    }
    Ok(())
}

impl Session<'_, '_> {
    /// Gives a line its one reply, unless it is blank. Returns whether to go on.
    fn answer(&mut self, line: &Line) -> bool {
        let text = framing::clean(&line.text);
        if text.bytes().all(|byte| byte == b' ') && !line.is_cut {
            return true;
        }
        let (id, command) = match framing::split_id(&text) {
            (id, _) if !id.is_empty() && whole(id, 0..=framing::MAX_NUMBER).is_err() => {
                ("", Err("invalid id: the largest is 2147483647".into()))
            }
            (id, _) if line.is_cut => (id, Err(LINE_TOO_LONG.into())),
            (id, rest) => (id, self.parse(rest)),
        };
        let goes_on = !matches!(command, Ok(Command::Quit));
        if let Some(reply) = command.and_then(|c| self.execute(id, c)).transpose() {
            framing::send_reply(self.link, id, reply);
        }
        goes_on
    }

    fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        let is_open = self.sandbox.is_none();
        let offered = move |entry: &&Entry| is_open || !Sandbox::hides(entry.name);
        TABLE.iter().filter(offered)
    }

    fn entry(&self, name: &str) -> Result<&'static Entry, Failure> {
        let found = self.entries().find(|entry| entry.name == name);
        found.ok_or_else(|| "unknown command".into())
    }

    fn parse(&self, text: &str) -> Result<Command, Failure> {
        let (arguments, name) = framing::first_word(text).ok_or("missing command")?;
        let command = self.entry(name)?.parse(arguments)?;
        if let Some(sandbox) = self.sandbox {
            sandbox.admit(&command)?;
        }
        Ok(command)
    }

    /// The reply's text, or `None` from a command that has streamed its own reply.
    fn execute(&mut self, id: &str, command: Command) -> Result<Option<String>, Failure> {
        if let Some(reply) = self.after_end(&command) {
            return reply.map(Some);
        }
        let done = |()| String::new();
        Ok(Some(match command {
            Command::Nothing | Command::Quit => String::new(),
            Command::Constant(text) => text.to_owned(),
            Command::Query(query) | Command::Status(query, _) => query(self.engine.game()),
            Command::IsKnown(name) => self.entry(&name).is_ok().to_string(),
            Command::ListCommands => lines(self.entries().map(|entry| entry.name)),
            Command::Help(name) => self.help(name.as_deref())?,
            Command::CpuTime => cpu_time()?,
            Command::Set(name, value) => done(self.set(&name, &value)?),
            Command::Get(name) => self.engine.options().get(&name)?,
            Command::NameGame(rules) => {
                self.new_game().set_rules(rules);
                String::new()
            }
            Command::BoardSize(width, height) => done(self.resize(width, height)?),
            Command::ClearBoard => {
                self.new_game().clear();
                String::new()
            }
            Command::Setup(stones) => done(self.setup(&stones)?),
            Command::Threats(color) => queries::threats(self.engine.game(), color),
            Command::Play(color, points) => done(self.play(color, &points)?),
            Command::PlaySequence(moves) => done(self.play_sequence(&moves)?),
            Command::Undo(count) => done(self.undo(count)?),
            Command::Generate(color, order) => self.generate(color, order)?,
            Command::Act(action) => self.act(&action)?,
            Command::GenerateAction => self.generate_action()?,
            Command::Owner(color) => self.engine.game().opening().owner(color).name().to_owned(),
            Command::Explain(wording) => self.explain(wording)?,
            Command::Solve(time) => self.solve(time),
            Command::FinalScore => queries::score(self.engine.game())?,
            Command::TimeSettings(control) => {
                self.engine.set_time_control(control);
                String::new()
            }
            Command::TimeLeft(color, left, stones) => {
                self.engine.set_time_left(color, left, stones);
                String::new()
            }
            Command::LoadFile(path, stop, game) => self.load_file(&path, stop, game)?,
            Command::LoadBytes(bytes, game) => self.load_bytes(&bytes, game)?,
            Command::RecordInfo(field) => self.record_info(&field)?,
            Command::PrintSgf(path) => self.print_sgf(path.as_deref())?,
            Command::Tree(command) => self.tree(command)?,
            Command::GoguiGameId => {
                self.is_gogui = true;
                gogui::title(self.engine.game().rules())
            }
            Command::Draw(overlay) => self.draw(overlay)?,
            Command::Analyze(stream) => return self.analyze(id, &stream).map(|()| None),
            Command::GenerateAnalyze(stream) => {
                return self.generate_analyze(id, &stream).map(|()| None);
            }
        }))
    }

    /// Forgets the loaded record, for a caller that is about to clear the board.
    fn new_game(&mut self) -> &mut Engine {
        (self.record, self.foul, self.provenance) = (None, None, Provenance::default());
        &mut self.engine
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        self.engine.set(name, value)?;
        if OptionSpec::starts_game(name) {
            self.new_game();
        }
        Ok(())
    }

    fn help(&self, name: Option<&str>) -> Reply {
        let Some(name) = name else {
            let summary = |entry: &Entry| format!("{:25} {}", entry.name, entry.help);
            let summaries = lines(self.entries().map(summary));
            return Ok(format!(
                "Commands; 'help COMMAND' gives the arguments.\n{summaries}"
            ));
        };
        let entry = self.entry(name)?;
        let usage = format!("{} {}", entry.name, entry.usage);
        let mut text = vec![usage.trim_end().to_owned(), format!("{}.", entry.help)];
        if matches!(name, "set" | "get") {
            let options = OptionSpec::all().iter();
            text.extend(options.map(|spec| format!("  {:12} {}", spec.name, spec.help)));
        }
        Ok(lines(text))
    }
}

fn lines(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join("\n")
}

fn cpu_time() -> Reply {
    let time = usage::cpu_time().ok_or("CPU time is not available on this system")?;
    Ok(format!("{:.3}", time.as_secs_f64()))
}
