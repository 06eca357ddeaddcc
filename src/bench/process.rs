//! The executable as a client meets it: start-up, throughput, stopping and memory.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::Sheet;
use super::speed::middle_game_moves;
use crate::engine::{OptionSpec, Options};
use crate::rules::Rules;

const STARTS: usize = 20;
const STOPS: usize = 40;
const PLAYS: usize = 1_000_000;

/// This executable, running as a GTP engine.
struct Pipe {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Pipe {
    fn start(options: &Options) -> anyhow::Result<Pipe> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--protocol=gtp");
        for name in ["threads", "hash", "weights"] {
            let value = OptionSpec::find(name)?.text(options);
            command.arg(format!("--{name}={value}"));
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.context("the engine has no pipes")?;
        Ok(Pipe {
            child,
            input,
            output: BufReader::new(output),
        })
    }

    fn ask(&mut self, lines: &str) -> anyhow::Result<()> {
        self.input.write_all(lines.as_bytes())?;
        read_replies(&mut self.output, lines.lines().count())
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_replies(output: &mut impl BufRead, mut count: usize) -> anyhow::Result<()> {
    let mut line = String::new();
    while count > 0 {
        line.clear();
        let is_answered = output.read_line(&mut line)? > 0 && !line.starts_with('?');
        ensure!(is_answered, "the engine failed: {}", line.trim());
        count -= usize::from(line.trim().is_empty());
    }
    Ok(())
}

/// The commands that set up each middle game.
fn scripts() -> impl Iterator<Item = String> {
    middle_game_moves(&Rules::CONNECT6).map(|moves| {
        let play = |(i, vertex)| format!("play {} {vertex}\n", Rules::CONNECT6.turn_at(i).0.name());
        "clear_board\n".to_owned() + &moves.split(' ').enumerate().map(play).collect::<String>()
    })
}

fn to_move(script: &str) -> &'static str {
    Rules::CONNECT6.turn_at(script.lines().count() - 1).0.name()
}

fn latency(sheet: &mut Sheet, label: &str, mut times: Vec<Duration>) -> anyhow::Result<()> {
    times.sort();
    let [median, worst] = [times.len() / 2, times.len() - 1].map(|i| 1e3 * times[i].as_secs_f64());
    sheet.figure(
        label,
        format_args!("median {median:.1} ms, worst {worst:.1} ms"),
    )
}

pub(crate) fn responsiveness(sheet: &mut Sheet, options: &Options) -> anyhow::Result<()> {
    let first_reply = |_| {
        let start = Instant::now();
        let mut pipe = Pipe::start(options)?;
        pipe.ask("name\n").map(|()| start.elapsed())
    };
    latency(
        sheet,
        "first reply",
        (0..STARTS)
            .map(first_reply)
            .collect::<anyhow::Result<_>>()?,
    )?;

    let mut pipe = Pipe::start(options)?;
    let all: String = scripts().collect();
    let plays = all.matches("play").count();
    let rounds = PLAYS.div_ceil(plays);
    let start = Instant::now();
    let (input, output) = (&mut pipe.input, &mut pipe.output);
    thread::scope(|scope| {
        scope.spawn(|| input.write_all(all.repeat(rounds).as_bytes()));
        let read = read_replies(output, rounds * all.lines().count());
        // Frees the writer, which would otherwise wait on a full pipe.
        read.inspect_err(|_| drop(pipe.child.kill()))
    })?;
    let rate = (rounds * plays) as f64 / start.elapsed().as_secs_f64();
    sheet.figure("play commands/s through a pipe", rate.round())?;

    pipe.ask("set move-time 60\n")?;
    let scripts: Vec<String> = scripts().collect();
    let stop = |script: &String| {
        pipe.ask(script)?;
        writeln!(pipe.input, "genturn {}", to_move(script))?;
        thread::sleep(Duration::from_millis(50));
        let start = Instant::now();
        pipe.ask("# interrupt\n").map(|()| start.elapsed())
    };
    let times = scripts
        .iter()
        .cycle()
        .take(STOPS)
        .map(stop)
        .collect::<anyhow::Result<_>>()?;
    latency(sheet, "answer after a stop", times)
}

/// Analyses the middle games for `seconds` in all and reports the peak, which only Linux tells.
pub(crate) fn memory(sheet: &mut Sheet, options: &Options, seconds: f64) -> anyhow::Result<()> {
    let mut pipe = Pipe::start(options)?;
    let scripts: Vec<String> = scripts().collect();
    let each = seconds / scripts.len() as f64;
    pipe.ask(&format!("set move-time {each:.3}\n"))?;
    for script in &scripts {
        pipe.ask(&format!("{script}genturn {}\n", to_move(script)))?;
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", pipe.child.id()));
    let peak = status.ok().and_then(|status| {
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?;
        line.split_whitespace().next()?.parse::<f64>().ok()
    });
    let label = format!("peak memory with --hash {}", options.settings().hash_mb);
    match peak {
        Some(kib) => sheet.figure(&label, format_args!("{:.1} MiB", kib / 1024.0)),
        None => sheet.figure(&label, "unknown on this system"),
    }
}
