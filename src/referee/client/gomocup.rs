//! Drives a Gomocup (Piskvork) engine.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use super::driver::{Answer, Client, TimeLeft};
use crate::notation::quoted;
use crate::referee::fault::Fault;
use crate::referee::process::Process;
use crate::referee::time::TimeControl;
use crate::rules::{Action, Game, Point, Rules, WinRule};

/// A match time that never runs out, in milliseconds. Rapfi 2021 takes the protocol's own word
/// for that, 0, for no time left.
const AMPLE: u128 = 100_000_000;
/// Embryo 2021 misses a command that comes within about 3 ms of an `INFO` line.
const INFO_PAUSE: Duration = Duration::from_millis(10);
/// An `ERROR` may be about something else, so `OK` is awaited this much longer.
const AFTER_ERROR: Duration = Duration::from_secs(2);
/// A brain that does not know `RESTART` may just ignore it.
const RESTART_LIMIT: Duration = Duration::from_secs(2);
/// Some brains never answer `ABOUT`.
const ABOUT_LIMIT: Duration = Duration::from_millis(200);
/// The most complaints that are remembered.
const MAX_HARMLESS: usize = 64;
/// An engine that searches on a thread of its own may drop commands until that thread has ended,
/// a moment after it has printed its move.
const MOVE_PAUSE: Duration = Duration::from_millis(50);
/// Engines that are known to do so, however quickly they move.
const THREADED: [&str; 2] = ["Rapfi", "Embryo"];

const SWAP2: &str = "SWAP2BOARD";

pub(super) struct Gomocup {
    process: Process,
    init: Vec<String>,
    rules: Rules,
    time: TimeControl,
    /// How many moves of the game the engine has. The protocol leaves that open after a swap2.
    known: Option<usize>,
    /// Until a `RESTART` has got no `OK`.
    can_restart: bool,
    /// The lines that will ask for the next move.
    request: String,
    /// Its complaints about the settings, which it may repeat in each game.
    harmless: HashSet<String>,
    is_threaded: bool,
    /// The time that its answers have taken, and their number.
    thinking: (Duration, u32),
    /// Nothing is sent before this moment.
    deaf_until: Option<Instant>,
}

impl Gomocup {
    pub(super) fn new(
        mut process: Process,
        init: &[String],
        rules: Rules,
        time: TimeControl,
    ) -> Self {
        process.splits_at_cr = true;
        Gomocup {
            process,
            init: init.to_vec(),
            rules,
            time,
            known: Some(0),
            can_restart: true,
            request: String::new(),
            harmless: HashSet::new(),
            is_threaded: false,
            thinking: (Duration::ZERO, 0),
            deaf_until: None,
        }
    }

    fn pause(&mut self) {
        if let Some(moment) = self.deaf_until.take() {
            thread::sleep(moment.saturating_duration_since(Instant::now()));
        }
    }

    fn await_ok(&mut self, command: &str, mut deadline: Instant) -> Result<(), Fault> {
        let mut refusal = None;
        loop {
            match (self.process.read_line(deadline), &refusal) {
                (Ok(line), _) if is_ok(&line) => return Ok(()),
                (Ok(line), _) if is_complaint(&line) => {
                    deadline = deadline.min(Instant::now() + AFTER_ERROR);
                    refusal = Some(Fault::refused(command, &line));
                }
                (Ok(_), _) => {}
                (Err(Fault::Timeout), Some(refusal)) => return Err(refusal.clone()),
                (Err(fault), _) => return Err(fault),
            }
        }
    }

    /// Asks for its name. What it says until then is about the settings, and not about a move.
    fn introduce(&mut self, deadline: Instant) -> Result<(), Fault> {
        self.process.send("ABOUT", deadline)?;
        let deadline = Instant::now() + ABOUT_LIMIT;
        while let Some(line) = self.process.overhear(deadline)? {
            if self.hears_name(&line) {
                break;
            }
            if is_complaint(&line) && self.harmless.len() < MAX_HARMLESS {
                self.harmless.insert(line);
            }
        }
        Ok(())
    }

    fn hears_name(&mut self, line: &str) -> bool {
        let name = line.strip_prefix("name=\"").unwrap_or_default();
        self.is_threaded |= THREADED.iter().any(|known| name.starts_with(known));
        line.starts_with("name=")
    }

    /// The wait after a move that took `time`. Other engines than the known ones get no more than
    /// their mean time, in whole milliseconds, so that quick bots keep their pace.
    fn pause_after(&mut self, time: Duration) -> Duration {
        let (total, count) = &mut self.thinking;
        (*total, *count) = (*total + time, count.saturating_add(1));
        let mean = Duration::from_millis(milliseconds(*total / *count) as u64);
        match self.is_threaded {
            true => MOVE_PAUSE,
            false => mean.min(MOVE_PAUSE),
        }
    }

    /// Waits for the move that `command` has asked for.
    fn await_move(&mut self, command: &str, deadline: Instant) -> Result<Answer, Fault> {
        // An UNKNOWN may be a late reply to ABOUT, and any other line may be chatter, so they count
        // only if no move comes.
        let mut last_word: Option<Result<Answer, Fault>> = None;
        loop {
            let line = match self.process.read_line(deadline) {
                Err(Fault::Timeout) => return last_word.unwrap_or(Err(Fault::Timeout)),
                line => line?,
            };
            let answer = match command {
                SWAP2 => self.parse_action(&line),
                _ => self.parse_move(&line),
            };
            if let Some(answer) = answer {
                return Ok(answer);
            } else if let Some(cell) = line.strip_prefix("SUGGEST ") {
                self.process
                    .send(&format!("PLAY {}", cell.trim()), deadline)?;
            } else if is_complaint(&line) && !self.harmless.contains(&line) {
                let fault = Fault::refused(command, &line);
                if line.starts_with("ERROR") {
                    return Err(self.process.give_up(fault));
                }
                last_word = Some(Err(fault));
            } else if !self.hears_name(&line) && !is_remark(&line) {
                let cause = format!("{} is not a move: expected x,y", quoted(&line));
                last_word = Some(Ok(Answer::Unreadable(cause)));
            }
        }
    }

    /// Whether the user's own lines set this key, which is then left to them.
    fn is_given(&self, key: &str) -> bool {
        let key_of = |line: &String| Some(line.split_whitespace().nth(1)?.to_ascii_lowercase());
        self.init
            .iter()
            .filter_map(key_of)
            .any(|given| given == key)
    }

    /// Sends the rule, the time and the user's lines. An engine with no clock is told no time.
    fn send_settings(&mut self, deadline: Instant) -> Result<(), Fault> {
        let rule = match self.rules.win_rule() {
            WinRule::Overline => 0,
            WinRule::Exact => 1,
            WinRule::Renju => 4,
            WinRule::CaroOverline => 8,
            WinRule::Caro => 9,
        };
        let mut settings = Vec::from_iter((self.rules.k() == 5).then_some(("rule", rule)));
        match self.time {
            TimeControl::None => {}
            TimeControl::PerTurn(time) => {
                settings.extend([
                    ("timeout_turn", milliseconds(time)),
                    ("timeout_match", AMPLE),
                ]);
                settings.extend((!self.is_given("timeout_match")).then_some(("time_left", AMPLE)));
            }
            TimeControl::Clock { base, cap, .. } => settings.extend([
                ("timeout_turn", milliseconds(cap.unwrap_or(base))),
                ("timeout_match", milliseconds(base)),
            ]),
        }
        settings.retain(|(key, _)| !self.is_given(key));
        let own = settings
            .iter()
            .map(|(key, value)| format!("INFO {key} {value}"));
        let lines: Vec<String> = own.chain(self.init.iter().cloned()).collect();
        match lines.is_empty() {
            true => Ok(()),
            false => self.inform(&lines.join("\n"), deadline),
        }
    }

    fn inform(&mut self, lines: &str, deadline: Instant) -> Result<(), Fault> {
        self.process.send(lines, deadline)?;
        self.deaf_until = Some(Instant::now() + INFO_PAUSE);
        Ok(())
    }

    /// Rows count from the top.
    fn coordinates(&self, point: Point) -> String {
        format!("{},{}", point.x(), self.rules.height() - 1 - point.y())
    }

    fn position_command(&self, game: &Game) -> String {
        if game.opening().swaps_left() > 0 {
            let stones = game.moves().filter_map(|played| played.point);
            let lines: String = stones.map(|point| self.coordinates(point) + "\n").collect();
            return format!("{SWAP2}\n{lines}DONE");
        }
        let last = game.moves().next_back();
        let is_one_behind = self
            .known
            .is_some_and(|known| game.moves().len() == known + 1);
        match last.map(|last| last.point) {
            None => "BEGIN".to_owned(),
            Some(Some(point)) if is_one_behind => format!("TURN {}", self.coordinates(point)),
            // An opening, or a pass, for which the protocol has no word.
            Some(_) => {
                let stones = game.moves().filter_map(|played| {
                    let owner = 1 + u8::from(played.color != game.position().to_move());
                    Some(format!("{},{owner}\n", self.coordinates(played.point?)))
                });
                format!("BOARD\n{}DONE", stones.collect::<String>())
            }
        }
    }

    /// The answer in a line that is `SWAP`, or moves with spaces between.
    fn parse_action(&self, line: &str) -> Option<Answer> {
        if line.trim().eq_ignore_ascii_case("SWAP") {
            return Some(Answer::Action(Action::Swap));
        }
        let mut stones = Vec::new();
        for word in line.replace(", ", ",").split_whitespace() {
            match self.parse_move(word)? {
                Answer::Turn(points) => stones.extend(points),
                other => return Some(other),
            }
        }
        (!stones.is_empty()).then_some(Answer::Action(Action::Place(stones, None)))
    }

    /// The answer in a line that is two numbers. Any other line is chatter.
    fn parse_move(&self, line: &str) -> Option<Answer> {
        let (x, y) = line.split_once(',')?;
        let (x, y): (i64, i64) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
        if (x, y) == (-1, -1) {
            return Some(Answer::Pass);
        }
        let point = || {
            let row = (self.rules.height() - 1).checked_sub(y.try_into().ok()?)?;
            self.rules.point(x.try_into().ok()?, row)
        };
        Some(match point() {
            Some(point) => Answer::Turn(vec![point]),
            None => Answer::Unreadable(format!("{} is off the board", quoted(line))),
        })
    }
}

fn is_ok(line: &str) -> bool {
    line.trim().eq_ignore_ascii_case("OK")
}

fn is_complaint(line: &str) -> bool {
    line.starts_with("ERROR") || line.starts_with("UNKNOWN")
}

/// Whether a line is plainly no attempt at a move.
fn is_remark(line: &str) -> bool {
    let is_marked = ["MESSAGE", "DEBUG", "INFO"]
        .iter()
        .any(|word| line.starts_with(word));
    is_marked || is_ok(line) || is_complaint(line) || line.trim().is_empty()
}

fn milliseconds(time: Duration) -> u128 {
    time.as_millis().min(i32::MAX as u128)
}

impl Client for Gomocup {
    fn new_game(&mut self, deadline: Instant) -> Result<(), Fault> {
        let start = match (self.rules.width(), self.rules.height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        self.process.send(&start, deadline)?;
        self.await_ok(&start, deadline)?;
        self.send_settings(deadline)?;
        self.introduce(deadline)
    }

    /// A second `START` would leave the stones on the board of Piskvork's sample brain.
    fn restart(&mut self, deadline: Instant) -> Result<bool, Fault> {
        if !self.can_restart {
            return Ok(false);
        }
        self.pause();
        self.process.send("RESTART", deadline)?;
        let limit = deadline.min(Instant::now() + RESTART_LIMIT);
        while let Some(line) = self.process.overhear(limit)? {
            if is_ok(&line) {
                self.known = Some(0);
                return self.send_settings(deadline).map(|()| true);
            } else if is_complaint(&line) {
                break;
            }
        }
        self.can_restart = false;
        Ok(false)
    }

    fn prepare(
        &mut self,
        game: &Game,
        left: Option<TimeLeft>,
        deadline: Instant,
    ) -> Result<(), Fault> {
        self.request = self.position_command(game);
        // Piskvork's sample brain adds the stones of a BOARD to those that it has.
        if self.request.starts_with("BOARD") && self.known != Some(0) {
            self.restart(deadline)?;
        }
        self.pause();
        let is_clocked = matches!(self.time, TimeControl::Clock { .. });
        if let Some(left) = left.filter(|_| is_clocked && !self.is_given("time_left")) {
            self.inform(
                &format!("INFO time_left {}", milliseconds(left.now())),
                deadline,
            )?;
            self.pause();
        }
        Ok(())
    }

    fn think(&mut self, game: &Game, deadline: Instant) -> Result<Answer, Fault> {
        let start = Instant::now();
        self.process.send(&self.request, deadline)?;
        let command = self.request.lines().next().unwrap_or_default().to_owned();
        let answer = self.await_move(&command, deadline)?;
        self.known = (command != SWAP2).then_some(game.moves().len() + 1);
        let pause = self.pause_after(start.elapsed());
        self.deaf_until = Some(Instant::now() + pause);
        Ok(answer)
    }
}
