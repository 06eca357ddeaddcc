//! A scratch folder in which the executable is run against mock engines.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;

pub const INAROW: &str = env!("CARGO_BIN_EXE_inarow");

/// The mock engine, compiled here because `cargo test --test it` builds no examples.
/// Where there is no compiler, as under Wine, `MOCK_ENGINE` names it.
pub fn mock_path() -> PathBuf {
    if let Some(path) = env::var_os("MOCK_ENGINE") {
        return path.into();
    }
    let mut hasher = DefaultHasher::new();
    include_str!("mock_engine.rs").hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mock-{:x}", hasher.finish()));
    let program = folder
        .join("mock")
        .with_extension(env::consts::EXE_EXTENSION);
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !program.exists() {
        let draft = folder.join("draft");
        let status = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .args(["--edition=2024", "tests/it/referee/mock_engine.rs", "-o"])
            .arg(&draft)
            .status();
        assert!(status.unwrap().success());
        fs::rename(draft, &program).unwrap();
    }
    lock.unlock().unwrap();
    program
}

/// The SPEC of a mock with this name. It may start with settings, ended by `--`.
pub fn mock(name: &str, arguments: &str) -> String {
    let (settings, arguments) = arguments.split_once("--").unwrap_or(("", arguments));
    let mut dialects = ["gomocup", "cloudict"].into_iter();
    let dialect = dialects
        .find(|dialect| arguments.contains(dialect))
        .unwrap_or("gtp");
    let [name, path] =
        [name, mock_path().to_str().unwrap()].map(|word| shell_words::quote(word).into_owned());
    // It knows no rules, and so needs to be told none.
    format!("name={name} prepared=yes {settings} {dialect}:{path} {arguments}")
}

/// Waits for something that must happen, however loaded the machine.
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "still waiting until {what}"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

/// What a run printed.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) {
        let output = self.stdout + &self.stderr;
        assert!(matches!(self.status, Some(1 | 2)), "{output}");
        assert!(output.contains(cause), "{output}");
    }
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Empty if the file is missing.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Starts `inarow` with these words and engines.
    pub fn spawn(&self, words: &str, engines: &[String]) -> Child {
        Command::new(INAROW)
            .current_dir(self.0.path())
            .args(shell_words::split(words).unwrap())
            .args(engines.iter().flat_map(|spec| ["--engine", spec]))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn run(&self, words: &str, engines: &[String]) -> Run {
        self.spawn(words, engines)
            .wait_with_output()
            .unwrap()
            .into()
    }

    /// Plays a match between mocks named A and B into the folder `out`, and returns its games.
    #[track_caller]
    pub fn duel(&self, flags: &str, a: &str, b: &str) -> Vec<Value> {
        let words = format!("match --out out {flags}");
        self.run(&words, &[mock("A", a), mock("B", b)]).succeeds();
        self.games("out")
    }

    /// The games in a folder, by id.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        games.sort_by_key(|game| game["id"].as_u64());
        games
    }

    #[track_caller]
    pub fn report(&self, words: &str) -> Value {
        let run = self.run(&format!("report --json {words}"), &[]);
        run.succeeds().stdout.parse().unwrap()
    }

    /// Whether a mock with the argument `alive=alive` is running.
    pub fn has_live_mock(&self) -> bool {
        File::open(self.path("alive")).unwrap().try_lock().is_err()
    }
}

pub fn moves(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter();
    let words: Vec<&str> = moves.map(|word| word.as_str().unwrap()).collect();
    words.join(" ")
}

/// Asserts a game's result and reason, and that its detail holds `detail`.
#[track_caller]
pub fn assert_ended(game: &Value, result: &str, reason: &str, detail: &str) {
    assert!(
        game["result"] == result && game["reason"] == reason,
        "{game}"
    );
    assert!(
        game["detail"].as_str().unwrap_or_default().contains(detail),
        "{game}"
    );
}
