//! How a user describes an engine: `[KEY=VALUE...] [DIALECT:]COMMAND LINE`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::time::TimeControl;
use crate::files::{self, FileError};
use crate::notation::{Charset, decode_text, quoted};

const LIMIT_MIB: usize = 1;
const MAX_LISTED: usize = 1000;

/// The protocol that an engine speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    #[default]
    Gtp,
    Gomocup,
    Cloudict,
}

const PREFIXES: [(&str, Dialect); 3] = [
    ("gtp:", Dialect::Gtp),
    ("gomocup:", Dialect::Gomocup),
    ("cloudict:", Dialect::Cloudict),
];

/// An engine as given on the command line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EngineSpec {
    pub(crate) name: Option<String>,
    pub(crate) dialect: Dialect,
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    pub(crate) folder: Option<PathBuf>,
    /// Start-up commands, in the engine's dialect.
    pub(crate) init: Vec<String>,
    /// Its own time, in place of the match's.
    pub(crate) time: Option<TimeControl>,
    /// Whether it has been set up for what its dialect cannot tell it of the game.
    pub(crate) is_prepared: bool,
}

/// Splits words as a Unix shell does. Where a backslash parts a path, it escapes nothing.
fn split(text: &str, keeps_backslashes: bool) -> Result<Vec<String>, String> {
    // No argument can hold a zero, so one stands in for it meanwhile.
    let text = text.replace('\\', if keeps_backslashes { "\0" } else { "\\" });
    let words = shell_words::split(&text).map_err(|error| error.to_string())?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl FromStr for EngineSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<EngineSpec, String> {
        let words = split(text, cfg!(windows))?;
        let mut words = words.into_iter();
        let mut spec = EngineSpec::default();
        while spec.program.is_empty() {
            let word = words.next().ok_or("no program is given")?;
            let mut word = word.as_str();
            for (prefix, dialect) in PREFIXES {
                if let Some(rest) = word.strip_prefix(prefix) {
                    (spec.dialect, word) = (dialect, rest);
                }
            }
            let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
            match word.split_once('=') {
                Some((key, value)) if is_key(key) => spec.set(key, value)?,
                _ => word.clone_into(&mut spec.program),
            }
        }
        spec.arguments = words.collect();
        Ok(spec)
    }
}

impl EngineSpec {
    /// This executable, speaking GTP.
    pub(crate) fn own() -> std::io::Result<EngineSpec> {
        Ok(EngineSpec {
            program: std::env::current_exe()?.to_string_lossy().into_owned(),
            ..EngineSpec::default()
        })
    }

    /// Reads a file with one on each line, apart from blank lines and comments.
    pub(crate) fn read_all(path: &Path, charset: Charset) -> Result<Vec<EngineSpec>, FileError> {
        let bytes = files::read(path, LIMIT_MIB).map_err(|error| FileError::at(path, error))?;
        let text = decode_text(&bytes, charset);
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let read = |(number, line): (usize, &str)| match line.contains('\0') {
            true => Err(FileError::at(
                path,
                "it is binary, or UTF-16 without its mark, which needs --encoding",
            )),
            false => line
                .parse()
                .map_err(|cause| FileError::at(path, format!("line {number}: {cause}"))),
        };
        let specs: Vec<EngineSpec> = lines.map(read).collect::<Result<_, _>>()?;
        match specs.len() {
            1..=MAX_LISTED => Ok(specs),
            count => Err(FileError::at(
                path,
                format!("it names {count} engines, and must name 1 to {MAX_LISTED}"),
            )),
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        if value.trim().is_empty() || value.contains(char::is_control) {
            return Err(format!("{key}= needs one line of text"));
        }
        match key {
            "name" => self.name = Some(value.to_owned()),
            "dir" => self.folder = Some(value.into()),
            "init" => self.init.push(value.to_owned()),
            "time" => self.time = Some(value.parse()?),
            "prepared" if matches!(value, "yes" | "no") => self.is_prepared = value == "yes",
            "prepared" => return Err("prepared= takes yes or no".into()),
            _ => {
                return Err(format!(
                    "unknown setting {}: use name=, dir=, init=, time= or prepared=",
                    quoted(key)
                ));
            }
        }
        Ok(())
    }

    /// The program and its arguments.
    pub(crate) fn words(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.program).chain(&self.arguments)
    }

    /// The command to run, or why there is none.
    pub(crate) fn command(&self) -> Result<Command, String> {
        let mut program = PathBuf::from(&self.program);
        let mut folder = self.folder.clone();
        if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!("{} is not a folder", folder.display()));
        }
        // Systems disagree on where a relative path starts once the folder changes.
        if program.components().count() > 1 {
            let inside = folder.as_ref().map(|folder| folder.join(&program));
            program = inside.filter(|path| path.exists()).unwrap_or(program);
            program = std::path::absolute(program).map_err(|error| error.to_string())?;
            // Such engines are written for managers that start them beside their data files.
            if folder.is_none() && self.dialect != Dialect::Gtp && self.arguments.is_empty() {
                folder = program.parent().map(Path::to_owned);
            }
        }
        let mut command = Command::new(program);
        command.args(&self.arguments);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_a_shell_would() {
        let spec: EngineSpec = r#"gomocup:"my engines/bot one" --book "a b.txt" k=v"#
            .parse()
            .unwrap();
        assert_eq!(spec.dialect, Dialect::Gomocup);
        assert_eq!(spec.program, "my engines/bot one");
        assert_eq!(spec.arguments, ["--book", "a b.txt", "k=v"]);
    }

    #[test]
    fn a_backslash_escapes_except_on_windows() {
        let text = r#"C:\bots\a.exe "\\host\my bots\" 'b\c'"#;
        assert_eq!(
            split(text, true).unwrap(),
            [r"C:\bots\a.exe", r"\\host\my bots\", r"b\c"]
        );
        assert_eq!(split(r"a\ b", false).unwrap(), ["a b"]);
    }

    #[test]
    fn settings_stand_before_the_program_on_either_side_of_the_dialect() {
        let before = "name=C time=none init='depth 4' init=vcf cloudict:./c";
        let after = "cloudict: name=C time=none init='depth 4' init=vcf ./c";
        let spec: EngineSpec = before.parse().unwrap();
        assert_eq!(spec.init, ["depth 4", "vcf"]);
        assert_eq!(spec.time, Some(TimeControl::None));
        assert_eq!(after.parse(), Ok(spec));
    }

    #[test]
    fn malformed_specs_are_refused() {
        for text in [
            "", "gtp:", "name=a", "nmae=a x", "name= x", "time=x y", "'x",
        ] {
            assert!(text.parse::<EngineSpec>().is_err(), "{text}");
        }
    }
}
