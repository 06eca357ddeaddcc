//! Lines in and text out, with editing and colour on a terminal.

use std::collections::VecDeque;
use std::env;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::notation::printable;

/// The most of one line that is kept, in bytes: room for any path.
const MAX_LINE: usize = 8192;

enum Input {
    Editor(Box<DefaultEditor>),
    /// With `echo`, each line is written after its prompt, as a terminal would show it.
    Stream {
        lines: Box<dyn BufRead>,
        echo: bool,
    },
}

/// The person at the other end.
pub(crate) struct Console {
    input: Input,
    /// The later lines of a paste, which the editor returns in one piece.
    pasted: VecDeque<String>,
    output: Box<dyn Write>,
    /// Whether the output understands escape codes.
    is_screen: bool,
}

impl Console {
    /// Standard input and output.
    pub(crate) fn standard() -> Console {
        let is_typed = io::stdin().is_terminal();
        let is_screen =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
        let config = Config::builder().auto_add_history(true).build();
        let editor = (is_typed && is_screen).then(|| DefaultEditor::with_config(config).ok());
        let input = match editor.flatten() {
            Some(editor) => Input::Editor(Box::new(editor)),
            None => Input::Stream {
                lines: Box::new(io::stdin().lock()),
                echo: !is_typed,
            },
        };
        Console {
            input,
            pasted: VecDeque::new(),
            output: Box::new(io::stdout()),
            is_screen,
        }
    }

    pub(super) fn has_color(&self) -> bool {
        self.is_screen && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    pub(super) fn say(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.output, "{text}")?;
        self.output.flush()
    }

    /// Runs `work`, showing `notice` on a screen until it is done.
    pub(super) fn during<T>(&mut self, notice: &str, work: impl FnOnce() -> T) -> io::Result<T> {
        if !self.is_screen {
            return Ok(work());
        }
        write!(self.output, "{notice}")?;
        self.output.flush()?;
        let result = work();
        write!(self.output, "\r\x1b[K")?;
        Ok(result)
    }

    /// One trimmed line, or `None` after Ctrl-C or at the end of input.
    pub(super) fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(line) = self.pasted.pop_front() {
            self.say(format!("{prompt}{}", printable(&line)))?;
            return Ok(Some(line));
        }
        let line = match &mut self.input {
            Input::Editor(editor) => match editor.readline(prompt) {
                Ok(text) => {
                    self.pasted = text.lines().map(|line| line.trim().to_owned()).collect();
                    Some(self.pasted.pop_front().unwrap_or_default())
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => None,
                // A key in another encoding is a malformed entry, not the end of the game.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Some(char::REPLACEMENT_CHARACTER.into())
                }
                Err(error) => return Err(io::Error::other(error)),
            },
            Input::Stream { lines, echo } => {
                write!(self.output, "{prompt}")?;
                self.output.flush()?;
                let line = read_line(lines)?;
                if *echo || line.is_none() {
                    let shown = line.as_deref().unwrap_or_default().trim();
                    writeln!(self.output, "{}", printable(shown))?;
                }
                line
            }
        };
        Ok(line.map(|line| line.trim().to_owned()))
    }
}

/// An overlong line is replaced, so that no part of it is obeyed.
fn read_line(lines: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if lines.take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() == MAX_LINE && !bytes.ends_with(b"\n") {
        lines.skip_until(b'\n')?;
        return Ok(Some("(an overlong line)".to_owned()));
    }
    Ok(Some(
        String::from_utf8_lossy(&bytes).replace('\u{feff}', ""),
    ))
}
