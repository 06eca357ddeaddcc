//! Golden transcripts: replays the commands in a text and revises its replies.

mod pattern;
mod transcript;

use std::ops::Range;
use std::time::{Duration, Instant};

pub(crate) use self::transcript::CheckError;
use self::transcript::{Conversation, Exchange};
use super::fault::Fault;
use super::gtp_link::{self, Reply};
use super::process::{Interrupt, Process};
use super::spec::EngineSpec;

/// Replays transcripts against one GTP engine.
pub(crate) struct Checker {
    pub(crate) engine: EngineSpec,
    /// The longest wait for one reply.
    pub(crate) timeout: Duration,
}

/// The result of a replay.
pub(crate) struct Replay {
    pub(crate) commands: usize,
    /// The text with the engine's replies in place of those that differ; `None` if none does.
    pub(crate) revised: Option<String>,
}

/// Lines of a transcript and the reply that the engine gave in their place.
type Answer = (Range<usize>, Vec<String>);

impl Checker {
    pub(crate) fn replay(&self, text: &str, is_markdown: bool) -> Result<Replay, CheckError> {
        let lines: Vec<&str> = text.lines().collect();
        let blocks = if is_markdown {
            transcript::fenced_blocks(&lines)?
        } else {
            std::iter::once(0..lines.len()).collect()
        };
        let mut conversations = Vec::new();
        for block in blocks {
            conversations.extend(transcript::conversations(&lines, block)?);
        }
        if conversations.is_empty() {
            return Err(CheckError::Empty);
        }
        let (mut revised, mut copied, mut commands) = (Vec::new(), 0, 0);
        for conversation in &conversations {
            for (place, reply) in self.converse(conversation)? {
                revised.extend(lines[copied..place.start].iter().map(|&l| l.to_owned()));
                copied = place.end;
                revised.extend(pattern::revise(&lines[place], &reply));
                commands += 1;
            }
        }
        revised.extend(lines[copied..].iter().map(|&line| line.to_owned()));
        Ok(Replay {
            commands,
            revised: (revised != lines).then(|| revised.join("\n") + "\n"),
        })
    }

    fn converse(&self, conversation: &Conversation) -> Result<Vec<Answer>, CheckError> {
        let exchanges = &conversation.exchanges;
        let blame = |exchange: &Exchange| {
            let line = exchange.line;
            move |fault| CheckError::at(line, format!("the engine {fault}"))
        };
        let mut process = self
            .start(&conversation.arguments)
            .map_err(blame(&exchanges[0]))?;
        let mut answers = Vec::new();
        for batch in exchanges.split_inclusive(|exchange| !exchange.is_open_ended) {
            for exchange in batch {
                let sent = process.send(exchange.command, self.deadline());
                sent.map_err(blame(exchange))?;
            }
            for exchange in batch {
                let mut lines = Vec::new();
                if gets_reply(exchange.command) {
                    let reply = Reply::read(&mut process, self.deadline());
                    lines = reply.map_err(blame(exchange))?.lines;
                }
                answers.push((exchange.expected.clone(), lines));
            }
        }
        Ok(answers)
    }

    fn start(&self, arguments: &[String]) -> Result<Process, Fault> {
        let mut spec = self.engine.clone();
        spec.arguments.extend_from_slice(arguments);
        let mut process = Process::start(&spec, "quit", None, Interrupt::default())?;
        for command in &spec.init {
            gtp_link::require(&mut process, command, self.deadline())?;
        }
        Ok(process)
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }
}

/// GTP answers every line but one that is blank once its comment is cut.
fn gets_reply(command: &str) -> bool {
    let mut before_comment = command.chars().take_while(|&c| c != '#');
    before_comment.any(|c| c != ' ' && !c.is_ascii_control())
}
