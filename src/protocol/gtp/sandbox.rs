//! Limits for a controller that must not reach files or exhaust the machine.

use crate::engine::Options;
use crate::protocol::reply::Failure;

pub(super) const NO_FILES: &str = "files are not available here";

/// A session with no access to files, and with caps on two options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sandbox {
    max_threads: usize,
    max_hash_mb: usize,
}

impl Sandbox {
    /// One in which no option may rise above its value in `options`.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub(crate) fn of(options: &Options) -> Sandbox {
        Sandbox {
            max_threads: options.threads(),
            max_hash_mb: options.hash_mib(),
        }
    }

    /// Refuses an option that names a file or is over its cap. Other faults are the option's to name.
    pub(super) fn admit(self, name: &str, value: &str) -> Result<(), Failure> {
        let cap = match name {
            "weights" | "book" if !matches!(value, "builtin" | "none") => {
                return Err(NO_FILES.into());
            }
            "db" if value != "none" => return Err(NO_FILES.into()),
            "threads" => self.max_threads,
            "hash" => self.max_hash_mb,
            _ => return Ok(()),
        };
        match value.parse::<u64>().is_ok_and(|number| number > cap as u64) {
            true => Err(format!("invalid {name}: the limit here is {cap}").into()),
            false => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Setting};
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
        let options = Options::of([Setting::Threads(2), Setting::Hash(16)]).unwrap();
        let protocol = Protocol::Gtp(Some(Sandbox::of(&options)));
        let (feed, inbox) = protocol.channel();
        assert!(conversation.iter().all(|(command, _)| feed.offer(command)) && feed.offer("quit"));
        let mut output = Vec::new();
        protocol
            .serve(Engine::new(options), inbox, &mut output)
            .unwrap();
        let replies = conversation
            .map(|(_, reply)| format!("{reply}\n\n"))
            .concat();
        assert_eq!(String::from_utf8(output).unwrap(), replies + "= \n\n");
        assert!(!path.exists());
    }
}
