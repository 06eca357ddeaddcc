//! `inarow solve`.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::json;

use super::interrupt;
use crate::engine::{Options, seconds};
use crate::notation::{game_name, parse_vertex, read_record_file, status_line};
use crate::rules::{Point, Position};
use crate::search::{Limits, TimeBudget};
use crate::solve::{Progress, Solution, Solver, Value};

/// The version of the JSON output.
const FORMAT_VERSION: u32 = 1;

#[derive(clap::Args)]
#[group(id = "solve")]
#[command(after_help = "Examples:
  inarow solve --game mnk:7,7,5
  inarow solve --game mnk:5,5,4 --all c3
  inarow solve --record game.sgf --before 31 --time 60 --json")]
pub(super) struct Args {
    /// Stones to play first, in order, as GTP vertices (or 'pass' in Renju)
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// connect6, tictactoe, gomoku, gomoku-standard, renju, mnk:M,N,K or connect:M,N,K,P,Q
    /// [default: connect6, or what the size suggests]
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    /// Board size, 3 to 25 a side [default: the game's]
    #[arg(long, value_name = "N|WxH", allow_negative_numbers = true)]
    size: Option<String>,
    /// Start from the end of this game record. If it names its game, that one is used
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop the record before move N, counting each stone and each pass from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    before: Option<u64>,
    /// Also prove the value of every legal move
    #[arg(long)]
    all: bool,
    /// Give up after this long [default: never]
    #[arg(long, value_name = "SECS", allow_negative_numbers = true, value_parser = |text: &str| seconds(text, 0.0001..=1e9))]
    time: Option<Duration>,
    /// Give up after this many nodes [default: never]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    nodes: Option<String>,
    /// Search threads [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<String>,
    /// The most memory for the solver's tables, in MiB [default: 64]
    #[arg(long, value_name = "MB", allow_negative_numbers = true)]
    hash: Option<String>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Show no progress on stderr
    #[arg(long, short)]
    quiet: bool,
}

impl Args {
    /// The flags shared with the engine go through its options, to be checked in the same way.
    fn options(&self) -> anyhow::Result<Options> {
        let mut options = Options::default();
        for (name, value) in [
            ("game", &self.game),
            ("size", &self.size),
            ("nodes", &self.nodes),
            ("threads", &self.threads),
            ("hash", &self.hash),
        ] {
            if let Some(value) = value {
                options.set(name, value)?;
            }
        }
        Ok(options)
    }

    fn position(&self, options: &Options) -> anyhow::Result<Position> {
        let mut position = Position::new(*options.rules());
        if let Some(path) = &self.record {
            let mut record = read_record_file(path, options.rules())?;
            record.stop_before(self.before.unwrap_or(u64::MAX));
            position = record.game.position().clone();
        }
        let words = self
            .moves
            .iter()
            .flat_map(|text| text.split([' ', ',', '\t', '\r', '\n']));
        for (index, word) in words.filter(|word| !word.is_empty()).enumerate() {
            play(&mut position, word).with_context(|| format!("move {}", index + 1))?;
        }
        Ok(position)
    }
}

fn play(position: &mut Position, word: &str) -> anyhow::Result<()> {
    if word.eq_ignore_ascii_case("pass") {
        Ok(position.pass()?)
    } else {
        Ok(position.place(parse_vertex(word)?)?)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.options()?;
    let position = args.position(&options)?;
    let mut solver = Solver::new(options.settings());
    let limits = Limits {
        time: args.time.map(TimeBudget::fixed),
        nodes: options.nodes(),
    };
    let stop = interrupt::flag()?;
    let mut ticker = Ticker::new();
    let mut on_progress = |progress: &Progress| {
        if !args.quiet {
            ticker.show(progress);
        }
    };
    let solve = if args.all {
        Solver::solve_moves
    } else {
        Solver::solve
    };
    let start = Instant::now();
    let solution = solve(
        &mut solver,
        &position,
        limits,
        start,
        &stop,
        &mut on_progress,
    );
    ticker.clear();
    let report = Report {
        position,
        solution,
        all: args.all,
    };
    let mut out = io::stdout().lock();
    let written = if args.json {
        writeln!(out, "{}", report.json())
    } else {
        write!(out, "{report}")
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Progress on stderr: one line rewritten on a terminal, else a line now and then.
/// It is only a courtesy, so errors in writing it are ignored.
struct Ticker {
    is_terminal: bool,
    next: Duration,
    /// The characters on the terminal's line.
    width: usize,
}

impl Ticker {
    fn new() -> Ticker {
        Ticker {
            is_terminal: io::stderr().is_terminal(),
            next: Duration::from_secs(1),
            width: 0,
        }
    }

    fn show(&mut self, progress: &Progress) {
        if progress.elapsed < self.next {
            return;
        }
        let known = match (progress.at_least, progress.at_most) {
            (Value::Loss, Value::Win) => "nothing proved yet".to_owned(),
            (low, high) if low < high => format!("{low} or {high}"),
            (value, _) if progress.moves_proved == 0 => value.to_string(),
            (value, _) => format!("{value}, {} moves proved", progress.moves_proved),
        };
        let seconds = progress.elapsed.as_secs();
        let line = format!("{seconds} s, {} nodes: {known}", progress.nodes);
        if self.is_terminal {
            self.width = self.width.max(line.len());
            let _ = write!(io::stderr(), "\r{line:0$}", self.width);
        } else {
            self.next = progress.elapsed + Duration::from_secs(10);
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    fn clear(&self) {
        if self.width > 0 {
            // Two more for the echo of Ctrl-C.
            let _ = write!(io::stderr(), "\r{:1$}\r", "", self.width + 2);
        }
    }
}

struct Report {
    position: Position,
    solution: Solution,
    all: bool,
}

fn value_name(value: Option<Value>) -> &'static str {
    value.map_or("unknown", Value::name)
}

fn move_name(point: Option<Point>) -> String {
    point.map_or_else(|| "pass".to_owned(), |point| point.to_string())
}

impl Report {
    /// The words of the turn that achieves the value; none if there is no such turn.
    fn turn(&self) -> Vec<String> {
        let is_due = self.position.outcome().is_none() && self.solution.value > Some(Value::Loss);
        match &self.solution.turn[..] {
            [] if is_due => vec![move_name(None)],
            points => points.iter().map(Point::to_string).collect(),
        }
    }

    fn json(&self) -> serde_json::Value {
        let (rules, solution) = (self.position.rules(), &self.solution);
        let moves = solution.moves.iter();
        let moves =
            moves.map(|m| json!({"move": move_name(m.point), "value": value_name(m.value)}));
        json!({
            "version": FORMAT_VERSION,
            "game": game_name(rules),
            "width": rules.width(),
            "height": rules.height(),
            "to_move": self.position.to_move().name(),
            "value": value_name(solution.value),
            "turn": self.turn(),
            "moves": self.all.then(|| moves.collect::<Vec<_>>()),
            "nodes": solution.nodes,
            "seconds": solution.elapsed.as_secs_f64(),
        })
    }
}

/// The first line reads like GTP's `solve`: the value, then the turn.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, solution) = (self.position.rules(), &self.solution);
        let mut words = self.turn();
        words.insert(0, value_name(solution.value).to_owned());
        writeln!(f, "{}", words.join(" "))?;
        let (game, status) = (game_name(rules), status_line(&self.position));
        writeln!(
            f,
            "{game} on {}x{}: {status}",
            rules.width(),
            rules.height()
        )?;
        let seconds = solution.elapsed.as_secs_f64();
        writeln!(f, "{} nodes in {seconds:.3} s", solution.nodes)?;
        for value in [Some(Value::Win), Some(Value::Draw), Some(Value::Loss), None] {
            let moves = solution.moves.iter().filter(|entry| entry.value == value);
            let names: Vec<String> = moves.map(|entry| move_name(entry.point)).collect();
            if !names.is_empty() {
                writeln!(f, "{}: {}", value_name(value), names.join(" "))?;
            }
        }
        Ok(())
    }
}
