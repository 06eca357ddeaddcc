//! Limits for a controller that must not reach files or exhaust the machine.

use super::command::Command;
use crate::engine::Engine;
use crate::protocol::Failure;

/// A session with no access to files, and with caps on two options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sandbox {
    pub(crate) max_threads: usize,
    pub(crate) max_hash_mb: usize,
}

impl Sandbox {
    fn caps(self) -> [(&'static str, usize); 2] {
        [("threads", self.max_threads), ("hash", self.max_hash_mb)]
    }

    /// Whether a command is useless without files, and so not offered.
    pub(super) fn hides(name: &str) -> bool {
        name == "loadsgf"
    }

    /// Brings the engine's starting options within the caps.
    pub(super) fn confine(self, engine: &mut Engine) -> Result<(), Failure> {
        for (name, cap) in self.caps() {
            if exceeds(&engine.options().get(name)?, cap) {
                engine.set(name, &cap.to_string())?;
            }
        }
        Ok(())
    }

    pub(super) fn admit(self, command: &Command) -> Result<(), Failure> {
        let takes_path = match command {
            Command::LoadFile(..) | Command::PrintSgf(Some(_)) => true,
            Command::Set(name, value) => {
                let over = |&(capped, cap): &(&str, usize)| capped == name && exceeds(value, cap);
                if let Some((_, cap)) = self.caps().into_iter().find(over) {
                    return Err(format!("invalid {name}: the limit here is {cap}").into());
                }
                match name.as_str() {
                    "weights" => !matches!(value.as_str(), "builtin" | "none"),
                    "book" => value != "none",
                    _ => false,
                }
            }
            _ => false,
        };
        if takes_path {
            return Err("files are not available here".into());
        }
        Ok(())
    }
}

/// Other texts are left for the option to refuse.
fn exceeds(value: &str, cap: usize) -> bool {
    value.parse::<u64>().is_ok_and(|number| number > cap as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;
    use crate::protocol::Protocol;

    #[test]
    fn files_are_out_of_reach_and_resources_are_capped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sgf");
        let save = format!("printsgf {}", path.display());
        let conversation = [
            ("get hash", "= 16"),
            ("set hash 17", "? invalid hash: the limit here is 16"),
            ("set threads 0003", "? invalid threads: the limit here is 2"),
            ("set threads 2", "= "),
            ("known_command loadsgf", "= false"),
            ("loadsgf game.sgf", "? unknown command"),
            ("set weights game.weights", "? files are not available here"),
            ("set book game.sgf", "? files are not available here"),
            (&save, "? files are not available here"),
            ("game connect6", "= "),
            ("load_record KDtCW2pqXSk=", "= white"),
        ];
        let protocol = Protocol::SandboxedGtp(Sandbox {
            max_threads: 2,
            max_hash_mb: 16,
        });
        let (feed, inbox) = protocol.channel();
        assert!(conversation.iter().all(|(command, _)| feed.offer(command)) && feed.offer("quit"));
        let mut output = Vec::new();
        protocol
            .serve(Engine::new(Options::default()), inbox, &mut output)
            .unwrap();
        let replies = conversation
            .map(|(_, reply)| format!("{reply}\n\n"))
            .concat();
        assert_eq!(String::from_utf8(output).unwrap(), replies + "= \n\n");
        assert!(!path.exists());
    }
}
