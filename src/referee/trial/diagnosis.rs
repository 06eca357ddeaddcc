//! The likely cause of a bot's failure.

use crate::referee::process::{Channel, Lines};
use crate::referee::record::Reason;
use crate::referee::spec::Dialect;

/// So many lines in answer to one command are a flood.
const FLOOD: usize = 1000;

/// `reason` is how a tournament would score it, or `None` if the program did not run.
pub(super) fn likely_cause(
    reason: Option<Reason>,
    fault: &str,
    lines: &Lines,
    dialect: Dialect,
    has_started: bool,
) -> &'static str {
    let is_late = lines.kept.iter().any(|line| line.0 == Channel::Late);
    // A bare "=" is only the reply to `quit`.
    let is_held_back = |line: &(Channel, String)| line.0 == Channel::AtExit && line.1 != "=";
    let Some(reason) = reason else {
        return "The program was not found or may not be run. Check its path, and put its interpreter first, as in \"python3 bot.py\".";
    };
    match reason {
        _ if lines.heard >= FLOOD || fault.contains("over 1 MiB") => {
            "It floods its output. Stdout is for the protocol alone: write debugging text to stderr."
        }
        Reason::Crash => "It crashed or exited. Its last lines on stderr are the place to start.",
        Reason::Time if lines.heard == 0 && lines.kept.iter().any(is_held_back) => {
            "Its output was not flushed: the reply came only when it exited. Flush after each reply, as in print(text, flush=True)."
        }
        Reason::Time if is_late && has_started => {
            "It is too slow: the reply came after its time was up."
        }
        Reason::Time if is_late => "It is slow to start. Raise --startup-limit, or load less.",
        Reason::Time if fault.contains("blank line") => {
            "A GTP reply must end with a blank line, and be flushed after that."
        }
        Reason::Time | Reason::Protocol if lines.heard > 0 && !has_started => match dialect {
            Dialect::Gtp => {
                "It does not answer as GTP asks, with '= ' and a blank line. If it speaks Gomocup, put gomocup: before its command."
            }
            _ => {
                "It does not answer as its dialect asks. Without a prefix before the command, the referee speaks GTP."
            }
        },
        Reason::Time if lines.heard > 0 => {
            "It wrote something, but no reply that the protocol knows."
        }
        Reason::Time => {
            "It hangs: it loops, or waits for input that is not due, or its output was not flushed."
        }
        Reason::Illegal if fault.contains("occupied") => {
            "It played on a stone. It must keep its own moves, the opponent's and the opening's, and agree with the referee on coordinates."
        }
        Reason::Illegal if fault.contains("forbidden") => {
            "It does not avoid Black's fouls, which are illegal moves in Renju."
        }
        Reason::Illegal if dialect == Dialect::Gomocup => {
            "Its answer is no legal move. Gomocup wants x,y, counted from 0 at the top left."
        }
        Reason::Illegal => {
            "Its answer is no legal move. A GTP vertex is like H8, with no column I and rows from 1."
        }
        _ => "It refused a command that a tournament needs. Its reply may say why.",
    }
}
