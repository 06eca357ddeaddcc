//! A scripted engine that knows no rules: it plays the first empty point, at once.
//!
//! Arguments, each `KEY` or `KEY=VALUE`:
//!
//! | Argument | Effect |
//! |---|---|
//! | `gomocup`, `cloudict` | the dialect; else GTP's required commands |
//! | `name=N`, `lists=A,B` | its name, and further commands that it lists and accepts |
//! | `refuses=A`, `ignores=A` | a command that fails; one that gets no answer |
//! | `template` | as Piskvork's sample brain, keeps its stones after a second `START` |
//! | `resumes` | goes on with its answers after a `RESTART` |
//! | `suggests` | offers each Gomocup move by `SUGGEST` first |
//! | `cr`, `terse` | ends lines with CR alone; leaves out GTP's blank line |
//! | `seed=N` | plays random empty points |
//! | `says=A/B` | its first answers in each game, verbatim |
//! | `crash=N`, `hang=N`, `babble=N` | what it does on its Nth request for a move |
//! | `quitter` | exits when asked to start a second game |
//! | `slow=MS`, `sleepy=MS` | a delay for each move, and at start-up |
//! | `busy=MS` | drops Gomocup commands for this long after each move |
//! | `gate=FILE` | from its third game on, waits while FILE exists |
//! | `chatty` | a banner, chatter, CRLF and much stderr |
//! | `deaf` | ignores the command to quit, and end of input |
//! | `wrapped` | runs as the child of another process |
//! | `log=FILE` | appends every line received |
//! | `alive=FILE` | holds a shared lock on FILE while it lives |
//! | `census=FILE` | appends its parent's counts of descriptors and children (Linux) |

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

const GTP_COLUMNS: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
/// Longer than any test waits, and still an end if the referee fails to kill it.
const FOREVER: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Mock {
    options: HashMap<String, String>,
    /// Width and height.
    size: (usize, usize),
    /// Column and row, in the dialect's own direction.
    empty: Vec<(usize, usize)>,
    random: u64,
    games: usize,
    moves_in_game: usize,
    moves: u64,
    busy_until: Option<Instant>,
}

impl Mock {
    fn text(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }

    fn has(&self, key: &str) -> bool {
        self.options.contains_key(key)
    }

    fn number(&self, key: &str) -> Option<u64> {
        self.text(key).map(|text| text.parse().unwrap())
    }

    fn append(&self, key: &str, line: &str) {
        if let Some(path) = self.text(key) {
            let mut file = File::options()
                .create(true)
                .append(true)
                .open(path)
                .unwrap();
            file.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
    }

    fn say(&self, text: &str) {
        let ending = match (self.has("chatty"), self.has("cr")) {
            (true, _) => "\r\n",
            (_, true) => "\r",
            _ => "\n",
        };
        let last = if self.has("terse") { "" } else { "\n" };
        let text = format!("{text}{last}").replace('\n', ending);
        let mut stdout = io::stdout();
        let _ = stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush());
    }

    fn clear(&mut self) {
        let (width, height) = self.size;
        self.empty = (0..width * height)
            .map(|i| (i % width, i / width))
            .collect();
    }

    fn new_game(&mut self) {
        self.games += usize::from(self.games == 0 || self.moves_in_game > 0);
        self.moves_in_game = 0;
        if self.has("quitter") && self.games > 1 {
            process::exit(0);
        }
        self.clear();
    }

    fn take(&mut self, point: (usize, usize)) {
        self.empty.retain(|&other| other != point);
    }

    /// Misbehaves as told, and returns the scripted answer if there is one.
    fn ponder(&mut self) -> Option<String> {
        self.moves += 1;
        self.moves_in_game += 1;
        let is_now = |key| self.number(key) == Some(self.moves);
        if is_now("crash") {
            eprintln!("out of cheese");
            process::exit(3);
        }
        if is_now("hang") {
            sleep(FOREVER);
        }
        if is_now("babble") {
            while writeln!(io::stdout(), "MESSAGE thinking").is_ok() {}
        }
        while self.games > 2
            && self
                .text("gate")
                .is_some_and(|gate| fs::metadata(gate).is_ok())
        {
            sleep(Duration::from_millis(10));
        }
        sleep(Duration::from_millis(self.number("slow").unwrap_or(0)));
        if self.has("chatty") {
            self.say("MESSAGE depth 4, 5 nodes\n move XXXX - how to move");
            eprintln!("{}", "x".repeat(200_000));
        }
        let answer = self.text("says")?.split('/').nth(self.moves_in_game - 1);
        answer.map(str::to_owned)
    }

    fn choose(&mut self) -> (usize, usize) {
        // A multiplicative generator, so that without a seed it stays at 0.
        self.random = self.random.wrapping_mul(0xd134_2543_de82_ef95);
        self.empty
            .remove((self.random >> 33) as usize % self.empty.len())
    }

    fn gtp(&mut self, words: &[&str]) {
        let lists = self.text("lists").unwrap_or_default().replace(',', "\n");
        let answer = match *words {
            [command, ..] if Some(command) == self.text("refuses") => return self.say("? no\n"),
            [] | ["#", ..] => return,
            ["name"] => self.text("name").unwrap_or("mock").to_owned(),
            ["list_commands"] => format!("name\nboardsize\nclear_board\nplay\ngenmove\n{lists}"),
            ["boardsize", ref sides @ ..] => {
                self.size = (
                    sides[0].parse().unwrap(),
                    sides[sides.len() - 1].parse().unwrap(),
                );
                String::new()
            }
            ["clear_board"] => {
                self.new_game();
                String::new()
            }
            ["play", _, "pass"] | ["quit"] => String::new(),
            ["play", _, vertex] => {
                let (column, row) = vertex.split_at(1);
                self.take((
                    GTP_COLUMNS.find(column).unwrap(),
                    row.parse::<usize>().unwrap() - 1,
                ));
                String::new()
            }
            ["genmove", _] => self.ponder().unwrap_or_else(|| {
                let (x, y) = self.choose();
                format!("{}{}", &GTP_COLUMNS[x..=x], y + 1)
            }),
            [command, ..] if lists.lines().any(|name| name == command) => {
                format!("move {}", self.moves_in_game)
            }
            _ => return self.say("? unknown command\n"),
        };
        self.say(&format!("= {}\n", answer.trim_end()));
    }

    fn gomocup(&mut self, words: &[&str]) {
        let numbers = words.last().unwrap_or(&"").split(',');
        let numbers: Vec<usize> = numbers.filter_map(|number| number.parse().ok()).collect();
        match *words {
            _ if self.busy_until.is_some_and(|end| Instant::now() < end) => {}
            [command, ..] if Some(command) == self.text("refuses") => self.say("ERROR no"),
            [command, ..] if Some(command) == self.text("ignores") => {}
            ["START", _] if self.has("template") && self.games > 0 => self.say("OK"),
            ["RESTART"] => {
                match self.has("resumes") {
                    true => self.clear(),
                    false => self.new_game(),
                }
                self.say("OK");
            }
            ["PLAY", cell] => self.say(cell),
            ["START" | "RECTSTART", _] => {
                self.size = (numbers[0], numbers[numbers.len() - 1]);
                self.new_game();
                self.say("OK");
            }
            ["ABOUT"] if self.has("name") => self.say(&format!("name={:?}", self.options["name"])),
            ["BOARD"] => self.clear(),
            [_] if numbers.len() == 3 => self.take((numbers[0], numbers[1])),
            ["BEGIN" | "DONE" | "TURN", ..] => {
                if let [x, y] = numbers[..] {
                    self.take((x, y));
                }
                let answer = self.ponder().unwrap_or_else(|| {
                    let (x, y) = self.choose();
                    let prefix = if self.has("suggests") { "SUGGEST " } else { "" };
                    format!("{prefix}{x},{y}")
                });
                let busy = self.number("busy").map(Duration::from_millis);
                self.busy_until = busy.map(|time| Instant::now() + time);
                self.say(&answer);
            }
            _ => {}
        }
    }

    fn cloudict(&mut self, words: &[&str]) {
        match *words {
            ["name"] => {
                self.size = (19, 19);
                self.new_game();
                self.say(&format!("name {}", self.text("name").unwrap_or("mock")));
            }
            ["new", _] => self.clear(),
            ["black" | "white", stones] => {
                for stone in stones.as_bytes().chunks(2) {
                    self.take(((stone[0] - b'A').into(), (stone[1] - b'A').into()));
                }
            }
            ["next"] => {
                let answer = self.ponder().unwrap_or_else(|| {
                    let count = if self.empty.len() == 361 { 1 } else { 2 };
                    let stones = (0..count).flat_map(|_| <[usize; 2]>::from(self.choose()));
                    stones.map(|index| char::from(b'A' + index as u8)).collect()
                });
                self.say(&format!("move {answer}"));
            }
            _ => {}
        }
    }
}

/// The parent's open descriptors and its children, zombies included.
fn census() -> Option<String> {
    let parent_of = |process: &std::path::Path| {
        let stat = fs::read_to_string(process.join("stat")).ok()?;
        Some(stat.rsplit_once(") ")?.1.split(' ').nth(1)?.to_owned())
    };
    let parent = parent_of("/proc/self".as_ref())?;
    let descriptors = fs::read_dir(format!("/proc/{parent}/fd")).ok()?.count();
    let processes = fs::read_dir("/proc").ok()?.flatten();
    let processes = processes.filter(|entry| !entry.path().is_symlink());
    let children = processes.filter(|entry| parent_of(&entry.path()).as_ref() == Some(&parent));
    Some(format!("{descriptors} {}", children.count()))
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut mock = Mock::default();
    for argument in &arguments {
        let (key, value) = argument.split_once('=').unwrap_or((argument, ""));
        mock.options.insert(key.to_owned(), value.to_owned());
    }
    if mock.has("wrapped") {
        let inner = arguments.iter().filter(|&argument| argument != "wrapped");
        return Command::new(std::env::current_exe()?)
            .args(inner)
            .status()
            .map(drop);
    }
    let alive = mock.text("alive").map(File::create).transpose()?;
    alive.iter().try_for_each(File::lock_shared)?;
    if let Some(counts) = mock.has("census").then(census).flatten() {
        mock.append("census", &counts);
    }
    mock.random = mock.number("seed").map_or(0, |seed| 2 * seed + 1);
    sleep(Duration::from_millis(mock.number("sleepy").unwrap_or(0)));
    if mock.has("chatty") {
        mock.say("==== Mock 1.0 ====\n\n name - prints the name");
    }
    for line in io::stdin().lines() {
        let line = line?;
        mock.append("log", &line);
        let words: Vec<&str> = line.split_whitespace().collect();
        match (mock.has("gomocup"), mock.has("cloudict")) {
            (true, _) => mock.gomocup(&words),
            (_, true) => mock.cloudict(&words),
            _ => mock.gtp(&words),
        }
        if matches!(words[..], ["quit" | "END"]) {
            break;
        }
    }
    if mock.has("deaf") {
        sleep(FOREVER);
    }
    Ok(())
}
